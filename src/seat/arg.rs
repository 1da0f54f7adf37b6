//! The flags that name a seat.

use stackchan_protocol::ConversationId;

use crate::operator_client::GatewayArg;

#[derive(Debug, Clone, clap::Args)]
pub(crate) struct SeatArg {
    #[arg(long = "as", env = "STACKCHAN_SEAT", value_name = "SEAT", hide_env_values = true)]
    pub(super) seat: String,
    #[arg(long, value_name = "ID")]
    pub(super) conversation: Option<ConversationId>,
    #[command(flatten)]
    pub(super) gateway: GatewayArg,
}
