//! `pages` and `silence`.

use anyhow::Result;
use stackchan_gateway::api::{Command, StageChange};

use crate::{
    operator_client::GatewayArg,
    process::{say, say_in_colour},
    qr,
};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// First make new links for the stage and for visitors, and drop all who came by the old ones
    #[arg(long)]
    renew: bool,
    #[command(flatten)]
    gateway: GatewayArg,
}

#[derive(clap::Args)]
pub(crate) struct SilenceArgs {
    /// Let the venue speak again
    #[arg(long)]
    off: bool,
    #[command(flatten)]
    gateway: GatewayArg,
}

pub(crate) async fn run(args: Args) -> Result<()> {
    let client = args.gateway.connect()?;
    if args.renew {
        let mut change = StageChange::default();
        change.renew_key = true;
        client.command(Command::SetStage(change)).await?;
    }
    let links = client.links().await?;
    say(format_args!("Stage, for a monitor:\n  {}", links.stage.url))?;
    let robot = links.robot.map_or("shut out; the console lets them in".to_owned(), |link| link.url);
    say(format_args!("Visitors, as in the stage's QR code:\n  {robot}"))?;
    say(format_args!(
        "Console. This link runs the venue, so keep it and its code to yourself:\n  {}",
        links.console.url
    ))?;
    if links.is_local {
        return say("The gateway listens on this machine alone. For phones, start it with --listen 0.0.0.0:8780.");
    }
    say_in_colour(&qr::draw(&links.console.url)?)
}

pub(crate) async fn silence(args: SilenceArgs) -> Result<()> {
    args.gateway.connect()?.command(Command::Silence { on: !args.off }).await?;
    say(if args.off { "The venue may speak again." } else { "The venue is silent until `silence --off`." })
}
