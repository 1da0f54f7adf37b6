//! Plays the gateway to one device, and reports each rule of the protocol that the device breaks.

mod frames;
mod report;
mod script;
mod wire;

use std::net::SocketAddr;

use anyhow::{Context, Result};
use stackchan_gateway::{DEVICE_PATH, reachable_addresses};
use tokio::net::TcpListener;

use self::{script::Examination, wire::Source};
use crate::{addresses, process::say, robots::address, words::words};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[arg(long, value_name = "ADDR", value_parser = addresses::parse_address, default_value = "0.0.0.0:8780")]
    listen: SocketAddr,
    #[arg(long, value_name = "URL", conflicts_with = "listen")]
    dial: Option<String>,
    #[arg(long, requires = "dial")]
    code: Option<String>,
    #[arg(long, value_name = "SECONDS", default_value_t = 15, value_parser = clap::value_parser!(u8).range(1..))]
    patience: u8,
}

pub(crate) async fn run(args: Args) -> Result<()> {
    let source = match args.dial {
        Some(url) => Source::Dial(address::resolved(address::socket_url(&url)?, true).await, args.code),
        None => {
            let in_use = || words!("cli-check-cannot-listen", address = args.listen);
            let listener = TcpListener::bind(args.listen).await.with_context(in_use)?;
            let address = reachable_addresses(listener.local_addr()?)[0];
            say(words!("cli-check-point-device", address, device_path = DEVICE_PATH))?;
            Source::Listen(listener)
        }
    };
    Examination::run(source, std::time::Duration::from_secs(args.patience.into())).await?.conclude()
}
