use anyhow::Result;
use stackchan_gateway::api::Command;

use crate::{operator_client::GatewayArg, process::say, words::words};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The room's alias or id, or a matrix.to link to it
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
    /// The conversation's id as `status` shows it, or the room as it was given to `follow`
    conversation: String,
    #[command(flatten)]
    gateway: GatewayArg,
}

pub(crate) async fn unfollow(args: UnfollowArgs) -> Result<()> {
    args.gateway.connect()?.command(Command::Unfollow { conversation: args.conversation }).await?;
    say(words!("cli-unfollow-done"))
}
