//! What a venue's items look like in a room.

use ruma::OwnedUserId;
use serde_json::{Value, json};
use stackchan_protocol::{
    Alive, ConversationEvent, HostDecision, NamesParticipants, ParticipantKind, PublicCharter, StackChanAgentCard,
};

use super::{ALIVE, CARDS, DECISION, EVENT, HOST_CLAIM, MESSAGE, PREVIOUS, RoomState, numbers};
use crate::names::{self, Names};

/// A timeline event to send.
#[derive(Debug)]
pub(crate) struct Outgoing {
    pub(crate) sender: OwnedUserId,
    pub(crate) kind: &'static str,
    pub(crate) content: Value,
}

impl Outgoing {
    pub(crate) fn event(names: &Names, event: &ConversationEvent, age: Option<u64>) -> Self {
        let sender = names.user_of(&event.sender.id);
        let mut event = event.clone();
        event.rename(&|id| names.to_room(id));
        let mut structured = json!(event);
        structured["ageMs"] = numbers::age_value(age);
        numbers::pack(&mut structured);

        let Some(body) = event.spoken_text().or(event.text().filter(|_| event.notice)) else {
            return Self { sender, kind: EVENT, content: structured };
        };
        let addressed = event.targets.iter().filter(|target| target.kind != ParticipantKind::Host);
        let mut mentioned: Vec<_> = addressed.filter_map(|target| Some(names::split(&target.id)?.0)).collect();
        mentioned.sort();
        mentioned.dedup();
        let content = json!({
            "msgtype": if event.notice { "m.notice" } else { "m.text" },
            "body": body,
            "m.mentions": if mentioned.is_empty() { json!({}) } else { json!({ "user_ids": mentioned }) },
            EVENT: structured,
        });
        Self { sender, kind: MESSAGE, content }
    }

    pub(crate) fn decision(names: &Names, decision: &HostDecision, age: Option<u64>) -> Self {
        Self::of_host(names, DECISION, decision.clone(), age)
    }

    pub(crate) fn alive(names: &Names, alive: &Alive) -> Self {
        Self::of_host(names, ALIVE, alive.clone(), Some(0))
    }

    pub(crate) fn after(mut self, previous: Option<String>) -> Self {
        if let Some(previous) = previous {
            self.content[PREVIOUS] = previous.into();
        }
        self
    }

    fn of_host(
        names: &Names,
        kind: &'static str,
        mut body: impl NamesParticipants + serde::Serialize,
        age: Option<u64>,
    ) -> Self {
        body.rename(&|id| names.to_room(id));
        let mut content = json!(body);
        content["ageMs"] = numbers::age_value(age);
        Self { sender: names.host.clone(), kind, content }
    }
}

pub(crate) fn host_name(names: &Names) -> String {
    format!("Host ({})", names.venue)
}

pub(crate) fn puppet_name(names: &Names, card: &StackChanAgentCard) -> String {
    format!("{} ({})", card.display_name, names.venue)
}

/// A puppet's member event, keeping what else `state` has in it, such as an avatar.
pub(crate) fn puppet_content(names: &Names, state: &RoomState, card: &StackChanAgentCard, seat: Option<&str>) -> Value {
    let mut entry = json!(card.public());
    entry["venue"] = json!({ "name": names.venue, "host": names.host });
    if let Some(seat) = seat {
        entry["seat"] = seat.into();
    }
    let mut content = state.joined_content(&names.puppet(&card.agent_id));
    content["displayname"] = puppet_name(names, card).into();
    content[CARDS] = json!([entry]);
    content
}

/// The host's member event with a claim to host the room.
pub(crate) fn host_content(names: &Names, state: &RoomState) -> Value {
    let mut content = state.joined_content(&names.host);
    content[HOST_CLAIM] = json!({ "venue": names.venue });
    content
}

pub(crate) fn conversation_content(names: &Names, charter: &PublicCharter) -> Value {
    json!({ "host": names.host, "charter": charter, "grants": charter.charter().grants })
}
