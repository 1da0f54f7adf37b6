use anyhow::{Context, Result};
use stackchan_conversation::Control;
use stackchan_gateway::api::Command;
use stackchan_protocol::{ConversationId, GrantChange};

use crate::operator_client::GatewayArg;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,
    /// [default: the first]
    #[arg(long, value_name = "ID", global = true)]
    conversation: Option<ConversationId>,
    #[command(flatten)]
    gateway: GatewayArg,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Speak as a person
    Say {
        text: String,
        /// Whom it is for
        #[arg(long, value_name = "NAME")]
        to: Vec<String>,
        /// The name that the robots hear
        #[arg(long)]
        name: Option<String>,
    },
    /// Start the talk, or end a rest, a pause or a stop
    Start {
        /// Also if it has ended
        #[arg(long)]
        again: bool,
    },
    /// Let the current line finish, and give no more turns
    Pause,
    /// Pause, and cut off the current line
    Stop,
    /// Cut off the current line, and go on
    Skip,
    /// End the conversation
    End,
    /// Give the floor to an agent now
    Next { agent: String },
    /// Change the topic
    Topic { topic: String },
    /// Keep an agent from speaking
    Mute { agent: String },
    /// Let it speak again
    Unmute { agent: String },
    /// Let another venue's agent have the seat with powers, or the long turns, that it asks for
    Allow { agent: String },
    /// Refuse that, or take it back
    Disallow { agent: String },
    /// Change an agent's grant
    Grant {
        agent: String,
        /// Such as canAccessHostTools=true or transcriptVisibility=none
        #[arg(required = true, value_name = "KEY=VALUE", value_parser = parse_change)]
        changes: Vec<GrantChange>,
    },
}

pub(crate) async fn run(args: Args) -> Result<()> {
    let control = match args.action {
        Action::Say { text, to, name } => Control::Say { text, name, to },
        Action::Start { again: false } => Control::Start,
        Action::Start { again: true } => Control::Reopen,
        Action::Pause => Control::Pause,
        Action::Stop => Control::Stop,
        Action::Skip => Control::Skip,
        Action::End => Control::End,
        Action::Next { agent } => Control::Next { agent },
        Action::Topic { topic } => Control::Topic { topic },
        Action::Mute { agent } => Control::Mute { agent },
        Action::Unmute { agent } => Control::Unmute { agent },
        Action::Allow { agent } => Control::Allow { agent },
        Action::Disallow { agent } => Control::Disallow { agent },
        Action::Grant { agent, changes } => {
            Control::Grant { agent, grant: changes.iter().fold(GrantChange::default(), GrantChange::then) }
        }
    };
    args.gateway.connect()?.command(Command::Control { conversation: args.conversation, control }).await
}

fn parse_change(text: &str) -> Result<GrantChange> {
    let (key, value) = text.split_once('=').context("write it as KEY=VALUE")?;
    let value = value.parse::<bool>().map_or(value.into(), serde_json::Value::from);
    Ok(serde_json::from_value(serde_json::json!({ key: value }))?)
}
