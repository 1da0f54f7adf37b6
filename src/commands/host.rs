//! `host` and `unhost`, for a venue that is running.

use std::path::PathBuf;

use anyhow::Result;
use stackchan_gateway::api::Command;
use stackchan_protocol::ConversationId;

use crate::{charter_file, operator_client::GatewayArg, process::say, text_file, words::words};

#[derive(clap::Args)]
pub(crate) struct Args {
    file: PathBuf,
    #[command(flatten)]
    gateway: GatewayArg,
}

#[derive(clap::Args)]
pub(crate) struct UnhostArgs {
    conversation: ConversationId,
    #[command(flatten)]
    gateway: GatewayArg,
}

pub(crate) async fn run(args: Args) -> Result<()> {
    // Read here first, so that a mistake is named with its file.
    let id = charter_file::read(&args.file)?.band;
    args.gateway.connect()?.command(Command::CreateConversation { charter: text_file::read(&args.file)? }).await?;
    say(words!("cli-follow-hosted", id))
}

pub(crate) async fn unhost(args: UnhostArgs) -> Result<()> {
    let id = args.conversation;
    args.gateway.connect()?.command(Command::CloseConversation { conversation: id.clone() }).await?;
    say(words!("cli-follow-unhosted", id))
}
