//! Requests for the operator, with their words from the record.

use stackchan_protocol::{ConversationId, RequestId};

use super::Engine;
use crate::api::{ApiError, ApiErrorCode, TracedRequest};

impl Engine {
    /// With `only`, that request with the event of every move. Otherwise each with its opening event alone.
    pub(crate) fn requests(
        &self,
        conversation: Option<ConversationId>,
        only: Option<RequestId>,
        with_closed: bool,
    ) -> Result<Vec<TracedRequest>, ApiError> {
        let id = self.running(conversation)?;
        let talk = self.talks.get(&id).expect("it is running");
        let mut traced = Vec::new();
        for status in talk.conversation.requests(self.now()) {
            if only.as_ref().map_or(with_closed || !status.closed, |only| *only == status.id) {
                let moves = status.moves.iter().take(if only.is_some() { usize::MAX } else { 1 });
                let events =
                    moves.map(|made| talk.transcript.event(&made.sender, &made.event_id)).collect::<Result<_, _>>()?;
                traced.push(TracedRequest { status, events });
            }
        }
        traced.sort_by_key(|request| request.status.id.number());
        match only {
            Some(only) if traced.is_empty() => {
                Err(ApiError::new(ApiErrorCode::NotFound, format!("{id} has no request {only}")))
            }
            _ => Ok(traced),
        }
    }
}
