use anyhow::Result;
use stackchan_gateway::api::Command;

use crate::{operator_client::GatewayArg, process::say, words::words};

#[derive(clap::Args)]
pub(crate) struct Args {
    room: String,
    #[command(flatten)]
    gateway: GatewayArg,
}

pub(crate) async fn run(args: Args) -> Result<()> {
    args.gateway.connect()?.command(Command::Follow { room: args.room }).await?;
    say(words!("cli-follow-done"))
}

#[derive(clap::Args)]
pub(crate) struct UnfollowArgs {
    conversation: String,
    #[command(flatten)]
    gateway: GatewayArg,
}

pub(crate) async fn unfollow(args: UnfollowArgs) -> Result<()> {
    args.gateway.connect()?.command(Command::Unfollow { conversation: args.conversation }).await?;
    say(words!("cli-unfollow-done"))
}
