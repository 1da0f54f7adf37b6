//! `widget`: the stage, inside the room.

use anyhow::Result;
use stackchan_gateway::api::Command;

use crate::{operator_client::GatewayArg, process::say, words::words};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[arg(long, value_name = "URL", conflicts_with = "revoke")]
    address: Option<String>,
    #[arg(long)]
    revoke: bool,
    #[command(flatten)]
    gateway: GatewayArg,
}

pub(crate) async fn run(args: Args) -> Result<()> {
    let client = args.gateway.connect()?;
    if args.revoke {
        client.command(Command::RevokeWidget).await?;
        return say(words!("cli-widget-revoked"));
    }
    let url = client.add_widget(args.address).await?.url;
    say(format_args!("{}\n  {url}", words!("cli-widget-added")))?;
    if url.starts_with("http:") {
        say(words!("cli-widget-plain"))?;
    }
    Ok(())
}
