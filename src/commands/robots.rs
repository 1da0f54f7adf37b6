use anyhow::{Result, ensure};
use stackchan_gateway::api::Command;
use stackchan_protocol::{AgentId, ConversationId, wire_name};

use crate::{
    operator_client::{Contact, GatewayArg},
    process::say,
};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    #[command(flatten)]
    gateway: GatewayArg,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Print each device with its state (the default)
    List,
    /// Print the join code
    Code,
    /// Admit a device that came with no join code
    Approve { agent: AgentId },
    /// Drop a device and forget its secret
    Revoke { agent: AgentId },
    /// Invite a connected device to a conversation
    Invite {
        agent: AgentId,
        /// [default: the first]
        #[arg(long, value_name = "ID")]
        conversation: Option<ConversationId>,
        #[arg(long)]
        seat: Option<String>,
    },
}

pub(crate) async fn run(args: Args) -> Result<()> {
    let client = args.gateway.connect()?;
    let command = match args.action.unwrap_or(Action::List) {
        Action::Approve { agent } => Command::Approve { agent },
        Action::Revoke { agent } => Command::Revoke { agent },
        Action::Invite { agent, conversation, seat } => Command::InviteAgent { conversation, agent, seat },
        Action::Code => {
            ensure!(args.gateway.gateway.is_none(), "only the gateway's own folder has the code; run this there");
            return Contact::in_folder(&args.gateway.dir.nearest()?)?.join_code.iter().try_for_each(say);
        }
        Action::List => {
            let devices = client.status().await?.devices;
            if devices.is_empty() {
                eprintln!("No device has connected yet.");
            }
            return devices.iter().try_for_each(|device| {
                say(format_args!("{:<9}  {}  {}", wire_name(&device.state), device.agent, device.name))
            });
        }
    };
    client.command(command).await
}
