//! What a ghost answers to a turn.

use serde_json::{Value, json};
use stackchan_protocol::{
    Act, ConversationId, Draft, Emotion, EventId, ParticipantId, RequestRef, Steer, Target, Turn,
};

pub(crate) struct Reply {
    pub(crate) act: Act,
    pub(crate) text: String,
    pub(crate) to: Option<String>,
    pub(crate) emotion: Emotion,
    pub(crate) request: Option<RequestRef>,
    pub(crate) steer: Option<Steer>,
}

impl Reply {
    pub(crate) fn saying(text: String, to: Option<String>) -> Self {
        Self { act: Act::Inform, text, to, emotion: Emotion::Neutral, request: None, steer: None }
    }

    pub(crate) fn pass() -> Self {
        Self { act: Act::Refuse, ..Self::saying(String::new(), None) }
    }

    pub(crate) fn into_draft(self, turn: Turn) -> Draft {
        let mut draft = draft_for(turn, self.act, self.text.into());
        draft.emotion = Some(self.emotion);
        draft.request = self.request;
        draft.steer = self.steer;
        draft.targets.extend(self.to.map(Target::NameOrId));
        draft
    }
}

pub(crate) fn draft_for(turn: Turn, act: Act, content: Value) -> Draft {
    let mut draft = Draft::new(turn.conversation_id, new_id(), act, content);
    draft.decision_id = Some(turn.decision.decision_id);
    draft
}

pub(crate) fn failure_for(turn: Turn) -> Draft {
    draft_for(turn, Act::Failure, json!({ "reason": "unavailable" }))
}

/// For the record, and for no other agent or venue.
pub(crate) fn private_draft(conversation: ConversationId, you: &ParticipantId, act: Act, content: Value) -> Draft {
    let mut draft = Draft::new(conversation, new_id(), act, content);
    draft.private = true;
    draft.targets.push(Target::NameOrId(you.to_string()));
    draft
}

fn new_id() -> EventId {
    format!("g-{:016x}", rand::random::<u64>()).parse().expect("it is a valid id")
}
