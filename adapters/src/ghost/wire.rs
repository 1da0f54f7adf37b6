//! A ghost's way to its gateway, shared by all that it does at once.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use stackchan_protocol::{DeviceFrame, Draft, ErrorCode, EventId, ProtocolError, RequestId};
use tokio::sync::{mpsc, oneshot};

/// With the request that the event has opened or moved.
pub(super) type Outcome = Result<Option<RequestId>, ProtocolError>;

#[derive(Clone)]
pub(super) struct Wire {
    to_gateway: mpsc::Sender<DeviceFrame>,
    unanswered: Arc<Mutex<Vec<Unanswered>>>,
}

struct Unanswered {
    /// As it was last sent.
    draft: Draft,
    outcome: oneshot::Sender<Outcome>,
}

impl Wire {
    pub(super) fn new(to_gateway: mpsc::Sender<DeviceFrame>) -> Self {
        Self { to_gateway, unanswered: Arc::default() }
    }

    /// If the gateway has gone, the ghost ends anyway.
    pub(super) async fn send(&self, frame: DeviceFrame) {
        if let DeviceFrame::Event { event } | DeviceFrame::Partial { event } = &frame
            && let Some(known) = self.unanswered().iter_mut().find(|known| known.draft.event_id == event.event_id)
        {
            known.draft = (**event).clone();
        }
        let _ = self.to_gateway.send(frame).await;
    }

    /// Waits for the answer to an event with this draft's id, which may come before all of that has been sent.
    pub(super) fn answer_to(&self, draft: &Draft) -> impl Future<Output = Outcome> + use<> {
        let (outcome, answered) = oneshot::channel();
        let mut unanswered = self.unanswered();
        unanswered.retain(|other| !other.outcome.is_closed());
        unanswered.push(Unanswered { draft: draft.clone(), outcome });
        async { answered.await.unwrap_or_else(|_| Err(ProtocolError::new(ErrorCode::NotJoined, ""))) }
    }

    pub(super) async fn submit(&self, draft: Draft) -> Outcome {
        let answer = self.answer_to(&draft);
        self.send(DeviceFrame::Event { event: Box::new(draft) }).await;
        answer.await
    }

    /// Returns the draft that has been answered.
    pub(super) fn settle(&self, id: &EventId, outcome: Outcome) -> Option<Draft> {
        let known = self.unanswered().extract_if(.., |known| known.draft.event_id == *id).next()?;
        let _ = known.outcome.send(outcome);
        Some(known.draft)
    }

    fn unanswered(&self) -> MutexGuard<'_, Vec<Unanswered>> {
        self.unanswered.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
