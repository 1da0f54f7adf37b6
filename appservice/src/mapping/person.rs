//! A message that a person typed in a Matrix client.

use ruma::UserId;
use stackchan_protocol::{Act, ConversationEvent, ConversationId, ParticipantKind, ParticipantRef, limits};

use super::{RoomEvent, RoomState};

/// Its targets are those whom it mentions, and then the speaker that it replies to.
pub(super) fn line(
    state: &RoomState,
    conversation: &ConversationId,
    event: &RoomEvent,
    replied_to: Option<ParticipantRef>,
) -> Option<ConversationEvent> {
    let content = &event.content;
    if !matches!(content["msgtype"].as_str()?, "m.text" | "m.emote") {
        return None;
    }
    let body = content["body"].as_str()?;
    let body = if event.reply_to().is_some() { without_fallback(body) } else { body };
    let text = body.trim().replace('\0', "");
    let (id, sender) = (event.event_id.parse().ok()?, state.person(&event.sender));
    let mut line = ConversationEvent::new(conversation.clone(), id, sender, Act::Inform, text.into());

    let mentioned = content["m.mentions"]["user_ids"].as_array().into_iter().flatten().take(limits::TARGETS);
    let mentioned = mentioned.filter_map(|user| <&UserId>::try_from(user.as_str()?).ok());
    // A client also mentions whom it replies to, and one that was named on purpose comes before that.
    let mut targets: Vec<_> = mentioned.flat_map(|user| participants_of(state, user)).collect();
    targets.retain(|target| replied_to.as_ref().is_none_or(|replied_to| replied_to.id != target.id));
    targets.extend(replied_to);
    targets.truncate(limits::TARGETS);
    line.targets = targets;
    line.is_line().then_some(line)
}

/// What follows `!sc`, also as a Japanese keyboard or a phone's capitals give it.
pub(super) fn command(line: &ConversationEvent) -> Option<&str> {
    let text = line.text()?.strip_prefix(['!', '！'])?;
    let rest = text.strip_prefix(['s', 'S', 'ｓ', 'Ｓ'])?.strip_prefix(['c', 'C', 'ｃ', 'Ｃ'])?;
    rest.chars().next().is_none_or(char::is_whitespace).then_some(rest)
}

impl RoomEvent {
    /// The event that this one replies to. A thread's stand-in for a reply is none.
    pub(crate) fn reply_to(&self) -> Option<&str> {
        let relation = &self.content["m.relates_to"];
        relation["m.in_reply_to"]["event_id"].as_str().filter(|_| relation["is_falling_back"] != true)
    }
}

fn participants_of(state: &RoomState, user: &UserId) -> Vec<ParticipantRef> {
    let agents = state.agents_of(user);
    if agents.is_empty() {
        return state.is_joined(user).then(|| state.person(user)).into_iter().collect();
    }
    let named = agents.into_iter().map(|agent| (agent.id, agent.card.display_name));
    named.map(|(id, name)| ParticipantRef { id, name, kind: ParticipantKind::Agent }).collect()
}

/// Older clients quote the line that they reply to.
fn without_fallback(mut body: &str) -> &str {
    while body.starts_with("> ") || body.starts_with(">\n") {
        body = body.split_once('\n').map_or("", |(_, rest)| rest);
    }
    body
}
