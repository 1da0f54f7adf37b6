//! `invite`: a user by their ID, or a friend's venue by a link.

use std::time::Duration;

use anyhow::Result;
use stackchan_gateway::api::Command;
use stackchan_protocol::ConversationId;

use super::status::local_time;
use crate::{
    config::parse_span,
    operator_client::{GatewayArg, OperatorClient},
    process::{say, say_in_colour},
    qr,
    words::words,
};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[arg(required_unless_present_any = ["link", "revoke"])]
    user: Option<String>,
    #[arg(long, conflicts_with_all = ["link", "revoke"])]
    moderator: bool,
    #[arg(long, conflicts_with_all = ["link", "revoke", "moderator"])]
    refuse: bool,
    #[arg(long, conflicts_with = "user")]
    link: bool,
    #[arg(long, value_name = "TIME", conflicts_with_all = ["user", "revoke"], value_parser = parse_span)]
    expires: Option<Duration>,
    #[arg(long, value_name = "LINK_ID", conflicts_with_all = ["user", "link"])]
    revoke: Option<String>,
    #[arg(long, value_name = "ID")]
    conversation: Option<ConversationId>,
    #[command(flatten)]
    gateway: GatewayArg,
}

pub(crate) async fn run(args: Args) -> Result<()> {
    let client = args.gateway.connect()?;
    let conversation = args.conversation;
    if let Some(id) = args.revoke {
        client.command(Command::RevokeLink { id }).await?;
        return say(words!("cli-invite-revoked"));
    }
    let Some(user) = args.user.map(|user| user.trim().replace('＠', "@")) else {
        return make_link(&client, conversation, args.expires).await;
    };
    if args.refuse {
        client.command(Command::TurnAway { conversation, user: user.clone() }).await?;
        return say(words!("cli-invite-refused", user));
    }
    client.command(Command::InviteUser { conversation, user: user.clone(), moderator: args.moderator }).await?;
    say(words!("cli-invite-done", user))
}

async fn make_link(
    client: &OperatorClient,
    conversation: Option<ConversationId>,
    lasts: Option<Duration>,
) -> Result<()> {
    let valid_ms = lasts.map(|lasts| lasts.as_millis().try_into().unwrap_or(u64::MAX));
    let made = client.make_link(conversation, valid_ms).await?;
    let url = &made.link.url;
    say_in_colour(&qr::draw(url)?)?;
    say(format_args!("{}\n\n  {url}\n", words!("cli-invite-link")))?;
    let until = local_time(made.status.expires_unix_ms);
    say(words!("cli-invite-link-lasts", until, id = made.status.id))
}
