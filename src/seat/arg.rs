//! The flags that name a seat.

use stackchan_protocol::ConversationId;

use crate::operator_client::GatewayArg;

#[derive(Debug, Clone, clap::Args)]
pub(crate) struct SeatArg {
    /// Your seat in the charter, or any name where there are no seats
    #[arg(long = "as", env = "STACKCHAN_SEAT", value_name = "SEAT", hide_env_values = true)]
    pub(super) seat: String,
    /// [default: the one that has the seat]
    #[arg(long, value_name = "ID")]
    pub(super) conversation: Option<ConversationId>,
    #[command(flatten)]
    pub(super) gateway: GatewayArg,
}
