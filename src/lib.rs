//! The `stackchan-bridge` command.

mod account_names;
mod addresses;
mod archive;
mod browser;
mod certificate;
mod charter_file;
mod check_device;
mod cli;
mod commands;
mod config;
mod config_draft;
mod demo;
mod folder;
#[cfg(test)]
#[path = "../tests/fuzz/mod.rs"]
mod fuzz;
mod help;
mod live;
/// Shared by the demo and the end-to-end tests. It is not for other programs, and may change at any time.
#[doc(hidden)]
pub mod local_synapse;
mod matrix_side;
mod node;
mod operator_client;
mod pages;
mod phone_host;
mod ports;
mod process;
mod qr;
mod record_search;
mod record_view;
mod rehearsal;
mod robot_settings;
mod robots;
mod room_services;
mod seat;
mod service_keys;
mod set_up;
mod snapshot;
mod stored_data;
mod text_file;
mod verification;
mod words;

use std::process::ExitCode;

/// Runs the command that the process was given. It exits 0 on success, 1 on failure, and 2 on wrong usage. A seat's commands have more codes.
pub fn main() -> ExitCode {
    stackchan_protocol::set_process_language(words::language());
    let command = cli::Cli::of_this_process();
    // One thread would do for the load; the second keeps sockets moving while the first waits for a file.
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build();
    let outcome = runtime.map_err(Into::into).and_then(|runtime| {
        let outcome = runtime.block_on(Box::pin(command.run()));
        // A read of standard input that is still open must not keep the process.
        runtime.shutdown_timeout(std::time::Duration::from_secs(1));
        outcome
    });
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if process::is_broken_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => match error.downcast_ref() {
            Some(seat::Exit(code)) => ExitCode::from(*code),
            None => {
                process::complain(&error);
                ExitCode::FAILURE
            }
        },
    }
}
