//! Calling the appservice.

use stackchan_link::{Answer, AnySignal, Call, ExtraSignal, Favour, FullGatewayEnd, Peer};
use stackchan_protocol::text;

/// A link that is up.
#[derive(Clone)]
pub(crate) struct Line {
    pub(crate) peer: Peer<FullGatewayEnd>,
    pub(crate) has_extras: bool,
}

impl Line {
    pub(crate) fn new(peer: Peer<FullGatewayEnd>, has_extras: bool) -> Self {
        Self { peer, has_extras }
    }

    pub(crate) async fn call(&self, call: Call) -> Answer {
        self.peer.call(call).await
    }

    pub(crate) async fn ask(&self, favour: Favour) -> Answer {
        if !self.has_extras {
            return Answer::Failed { why: text!("link-unknown-favour").in_process_language() };
        }
        self.peer.ask(|id| AnySignal::Extra(ExtraSignal::Favour { id, favour })).await
    }
}
