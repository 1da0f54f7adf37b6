//! Taking a line's words out of the queues in which it still waits.

use std::time::{Duration, SystemTime};

use stackchan_protocol::{ConversationEvent, EventKey, FromRoom, ToRoom};

/// What asks for this event to be deleted from the room.
pub fn deletion_of(event: &ConversationEvent) -> ToRoom {
    let id = event.event_id.clone();
    let sender = event.sender.clone();
    let mut bare = ConversationEvent::new(event.conversation_id.clone(), id, sender, event.act, "".into());
    bare.redact();
    ToRoom::Event { event: Box::new(bare), mentions: Vec::new() }
}

/// Empties a waiting event that `is_due`, and keeps it from being sent. Returns whether it did.
pub fn withdraw(item: &mut ToRoom, is_due: impl FnOnce(&ConversationEvent) -> bool) -> bool {
    let ToRoom::Event { event, .. } = item else { return false };
    let has_words = event.topic.is_some() || !(event.content.is_null() || event.content == "");
    if !has_words || !is_due(event) {
        return false;
    }
    event.redact();
    // Every venue must learn of a request's move, so that still goes, without its words.
    if event.request.is_some() {
        event.redacted = false;
    } else {
        event.private = true;
    }
    true
}

/// The same for news on its way to a gateway, which records it as deleted.
pub fn blank(news: &mut FromRoom, is_due: impl FnOnce(&EventKey) -> bool) -> bool {
    let key = match news {
        FromRoom::Event { event, .. } if !event.redacted => {
            // An edit goes with the line that it corrects.
            EventKey { event_id: event.replaces.as_ref().unwrap_or(&event.event_id).clone(), ..event.key() }
        }
        FromRoom::Command { by, event_id: Some(event_id), text, .. } if !text.is_empty() => {
            EventKey { sender: by.id.clone(), event_id: event_id.clone() }
        }
        _ => return false,
    };
    if !is_due(&key) {
        return false;
    }
    match news {
        FromRoom::Event { event, .. } => event.redact(),
        _ => *news = FromRoom::Redacted { sender: key.sender, event_id: key.event_id },
    }
    true
}

/// Whether what was queued then is older than the operator wants anything kept.
pub fn has_outlived(queued_at: Option<SystemTime>, keep_for: Duration) -> bool {
    // A machine with no clock of its own starts in 1970, which says nothing of a line's age.
    let start_of_2020 = SystemTime::UNIX_EPOCH + Duration::from_secs(1_577_836_800);
    queued_at.is_some_and(|at| at >= start_of_2020 && at.elapsed().is_ok_and(|age| age > keep_for))
}
