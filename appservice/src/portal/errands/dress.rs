//! From a queued item to the event that people are to see.

use ruma::UserId;
use stackchan_link::Level;
use stackchan_protocol::{ConversationEvent, EventId, Intent, ToRoom};
use stackchan_store::Result;

use super::Errands;
use crate::{
    mapping::Outgoing,
    portal::room::placing::{Readers, relation_of},
};

const MOST_CALLED: usize = 32;

pub(super) struct Dresser<'a> {
    errands: &'a Errands,
    readers: Readers,
    /// A homeserver refuses a thread or an edit of an event that it does not have, as after an upgrade.
    is_second_try: bool,
}

impl<'a> Dresser<'a> {
    pub(super) async fn new(errands: &'a Errands, is_second_try: bool) -> Self {
        Self { errands, readers: errands.ask(Readers::of).await, is_second_try }
    }

    /// `None` for an item that is no timeline event.
    pub(super) fn outline(&self, item: &ToRoom, age: Option<u64>) -> Result<Option<Outgoing>> {
        let names = self.errands.names();
        let ToRoom::Event { event, mentions } = item else { return Ok(Outgoing::of(names, item, age)) };
        if event.private || event.redacted {
            return Ok(None);
        }
        let relation = if self.is_second_try {
            None
        } else {
            relation_of(self.errands.fixtures(), &self.readers, event, mentions)?
        };
        let outgoing = match &event.replaces {
            Some(card) if relation.is_none() => Outgoing::event(names, &as_new_card(event, card), mentions, age),
            _ => {
                let shown = if self.readers.are_new { Outgoing::written_move(names, event, age) } else { None };
                shown.unwrap_or_else(|| Outgoing::event(names, event, mentions, age))
            }
        };
        Ok(Some(outgoing.related(relation)))
    }

    /// The same with its speaker's face, and with the moderators mentioned if it waits for one.
    pub(super) async fn dress(&self, item: &ToRoom, age: Option<u64>) -> Result<Option<Outgoing>> {
        let Some(mut outgoing) = self.outline(item, age)? else { return Ok(None) };
        let ToRoom::Event { event, .. } = item else { return Ok(Some(outgoing)) };
        if event.notice && event.intent == Some(Intent::Question) && event.event_id.request().is_none() {
            let moderators = self.errands.ask(|room| {
                let is_an_admin = |user: &&UserId| {
                    room.fixtures.venue.level_of(user) == Level::Admin && room.state().is_a_person(user)
                };
                let called = room.state().moderators().chain(room.state().joined_users().filter(is_an_admin));
                Vec::from_iter(called.take(MOST_CALLED).map(ToOwned::to_owned))
            });
            outgoing.mention(moderators.await);
        }
        let face = event.sender.id.local_agent().map(|agent| self.errands.venue().profiles.face_of(&agent));
        Ok(Some(outgoing.with_face(face.transpose()?.flatten())))
    }
}

/// For an edit of a card that this venue has not posted in this room.
fn as_new_card(edit: &ConversationEvent, card: &EventId) -> ConversationEvent {
    let mut new = edit.clone();
    new.event_id = card.clone();
    new.replaces = None;
    new
}
