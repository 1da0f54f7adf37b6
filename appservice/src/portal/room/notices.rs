//! What the appservice itself tells a room.

use stackchan_protocol::{
    Act, ConversationEvent, EventId, Language, ParticipantId, ParticipantKind, ParticipantRef, ToRoom, text,
};
use stackchan_store::{Batch, Result};

use super::Room;

/// What holds for every venue, only the host says.
pub(super) fn speaks_for_all(room: &Room) -> bool {
    room.state().host() == Some(&room.names().host)
}

/// The charter's, or else the one that people have `used`, or else that of the robots' names.
pub(super) fn language(room: &Room, used: Option<Language>) -> Language {
    let stated = room.told.view.as_ref().and_then(|view| view.charter.as_ref()?.charter().language);
    let own_names = || room.puppets.iter().map(|puppet| puppet.card.display_name.as_str()).collect::<String>();
    stated.or(used).unwrap_or_else(|| Language::of(&own_names()))
}

pub(super) fn queue(room: &mut Room, batch: &mut Batch, words: String) {
    let name = text!("host-name").in_language(Language::of(&words));
    let host = ParticipantRef { id: ParticipantId::host(), name, kind: ParticipantKind::Host };
    let id = EventId::of_gateway(rand::random(), 0);
    let mut notice =
        ConversationEvent::new(room.fixtures.conversation.clone(), id, host, Act::HostPrompt, words.into());
    notice.notice = true;
    room.queue(batch, ToRoom::Event { event: Box::new(notice), mentions: Vec::new() }, Some(0));
}

pub(crate) fn tell(room: &mut Room, words: String) -> Result<()> {
    let mut batch = Batch::default();
    queue(room, &mut batch, words);
    room.fixtures.store.apply(batch)
}
