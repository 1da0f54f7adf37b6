//! `pages` and `silence`.

use anyhow::Result;
use stackchan_gateway::api::{Command, StageChange};

use crate::{
    operator_client::GatewayArg,
    process::{say, say_in_colour},
    qr,
    words::words,
};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[arg(long)]
    renew: bool,
    #[command(flatten)]
    gateway: GatewayArg,
}

#[derive(clap::Args)]
pub(crate) struct SilenceArgs {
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
    say(format_args!("{}\n  {}", words!("cli-pages-stage"), links.stage.url))?;
    let robot = links.robot.map_or_else(|| words!("cli-pages-visitors-shut-out"), |link| link.url);
    say(format_args!("{}\n  {robot}", words!("cli-pages-visitors")))?;
    say(format_args!("{}\n  {}", words!("cli-pages-console"), links.console.url))?;
    if links.is_local {
        return say(words!("cli-pages-local"));
    }
    say_in_colour(&qr::draw(&links.console.url)?)
}

pub(crate) async fn silence(args: SilenceArgs) -> Result<()> {
    args.gateway.connect()?.command(Command::Silence { on: !args.off }).await?;
    say(if args.off { words!("cli-silence-off") } else { words!("cli-silence-on") })
}
