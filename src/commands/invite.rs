use anyhow::Result;
use stackchan_gateway::api::Command;
use stackchan_protocol::ConversationId;

use crate::{operator_client::GatewayArg, process::say, words::words};

#[derive(clap::Args)]
pub(crate) struct Args {
    user: String,
    #[arg(long)]
    moderator: bool,
    #[arg(long, value_name = "ID")]
    conversation: Option<ConversationId>,
    #[command(flatten)]
    gateway: GatewayArg,
}

pub(crate) async fn run(args: Args) -> Result<()> {
    let user = args.user.trim().replace('＠', "@");
    args.gateway
        .connect()?
        .command(Command::InviteUser { conversation: args.conversation, user: user.clone(), moderator: args.moderator })
        .await?;
    say(words!("cli-invite-done", user))
}
