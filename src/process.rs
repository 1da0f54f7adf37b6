//! The process's own affairs: output, logging and signals.

use std::{
    fmt::Display,
    io::{self, IsTerminal, Write},
};

use anyhow::{Context, Result};
use tokio_util::sync::CancellationToken;
use tracing::level_filters::LevelFilter;
use tracing_subscriber::{filter::Targets, prelude::*};

/// Prints a line. Unlike `println!`, it does not panic when the reader has gone.
pub(crate) fn say(line: impl Display) -> Result<()> {
    Ok(writeln!(io::stdout(), "{line}")?)
}

pub(crate) fn is_broken_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// Makes others' text safe for a terminal, which would obey its control characters.
pub(crate) fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// Logs to standard error. Libraries log errors only, since their details can hold tokens and lines.
pub(crate) fn start_logging(level: &str) -> Result<()> {
    let level: LevelFilter = level.parse().context("log.level must be error, warn, info, debug or off")?;
    let targets = Targets::new().with_default(LevelFilter::ERROR.min(level)).with_target("stackchan", level);
    let format = tracing_subscriber::fmt::layer().with_writer(io::stderr).with_ansi(io::stderr().is_terminal());
    Ok(tracing_subscriber::registry().with(format.with_target(false)).with(targets).try_init()?)
}

/// A token that is cancelled by Ctrl-C, or by the system's request to stop.
pub(crate) fn stop_signal() -> Result<CancellationToken> {
    let stop = CancellationToken::new();
    #[cfg(unix)]
    let signals = {
        use tokio::signal::unix::{SignalKind, signal};
        [signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?]
    };
    #[cfg(windows)]
    let signals = [tokio::signal::windows::ctrl_c()?];
    for mut signal in signals {
        let stop = stop.clone();
        tokio::spawn(async move {
            signal.recv().await;
            stop.cancel();
        });
    }
    Ok(stop)
}
