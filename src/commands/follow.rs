use anyhow::Result;
use stackchan_gateway::api::Command;

use crate::{operator_client::GatewayArg, process::say};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The room's alias or id, or a matrix.to link to it
    room: String,
    #[command(flatten)]
    gateway: GatewayArg,
}

pub(crate) async fn run(args: Args) -> Result<()> {
    args.gateway.connect()?.command(Command::Follow { room: args.room }).await?;
    say("The venue enters the room as soon as it is admitted. `status` shows how that stands.")
}
