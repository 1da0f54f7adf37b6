//! The venue's conversations, and all the ways in which one is looked up.

use std::collections::{BTreeMap, BTreeSet};

use stackchan_conversation::{Conversation, Millis, Shells, Snapshot};
use stackchan_link::{RoomInfo, Way};
use stackchan_protocol::{AgentId, ConversationId, Phase, StackChanAgentCard};
use stackchan_store::Batch;
use tokio::sync::watch;

use super::index::Index;
use crate::{data::Origin, denial::Denial, snapshots::Snapshots, transcript::Transcript};

/// A gateway with more conversations than this serves more than one room.
const MOST_IN_ONE_ROOM: usize = 8;

pub(super) struct Talks {
    by_id: BTreeMap<ConversationId, Talk>,
    /// The order in which they were opened.
    order: Vec<ConversationId>,
    opened: u64,
    wakes: BTreeSet<(Millis, ConversationId)>,
    members: Index<AgentId>,
    guests: Index<AgentId>,
    /// By the names and aliases of their charters' seats.
    seats: Index<String>,
    /// Those that take any agent, by their place in the order.
    open_to_all: BTreeMap<u64, ConversationId>,
    /// Those that wait for the way into their room to be clear.
    sending: BTreeSet<ConversationId>,
    shells: Shells,
    /// As the owner has set it.
    one_voice: Option<bool>,
}

pub(super) struct Talk {
    conversation: Conversation,
    transcript: Transcript,
    origin: Origin,
    room: RoomInfo,
    way: Option<Way>,
    /// Changes whenever the conversation has moved.
    news: watch::Sender<()>,
    /// It starts at a random number, so that it also differs from before a restart.
    deletions: u64,
    place_in_order: u64,
    stored: Option<Snapshot>,
    wake_at: Option<Millis>,
    has_ended: bool,
}

impl Talk {
    pub(super) fn id(&self) -> &ConversationId {
        self.conversation.id()
    }

    pub(super) fn conversation(&self) -> &Conversation {
        &self.conversation
    }

    pub(super) fn transcript(&self) -> &Transcript {
        &self.transcript
    }

    pub(super) fn origin(&self) -> &Origin {
        &self.origin
    }

    pub(super) fn room(&self) -> &RoomInfo {
        &self.room
    }

    pub(super) fn way(&self) -> Option<&Way> {
        self.way.as_ref()
    }

    pub(super) fn deletions(&self) -> u64 {
        self.deletions
    }

    pub(super) fn watch(&self) -> watch::Receiver<()> {
        self.news.subscribe()
    }

    pub(super) fn is_hosted(&self) -> bool {
        matches!(self.origin, Origin::Hosted { .. })
    }

    /// People have opened it by inviting a robot, and it may be private.
    pub(super) fn is_by_invitation(&self) -> bool {
        matches!(self.origin, Origin::Invited { .. })
    }

    /// Whether it is one that the operator has chosen, and still goes on.
    pub(super) fn takes_agents(&self) -> bool {
        !self.is_by_invitation() && self.conversation.phase() != Phase::Ended
    }
}

impl Talks {
    pub(super) fn new() -> Self {
        Self {
            by_id: BTreeMap::new(),
            order: Vec::new(),
            opened: 0,
            wakes: BTreeSet::new(),
            members: Index::new(),
            guests: Index::new(),
            seats: Index::new(),
            open_to_all: BTreeMap::new(),
            sending: BTreeSet::new(),
            shells: Shells::default(),
            one_voice: None,
        }
    }

    pub(super) fn get(&self, id: &ConversationId) -> Option<&Talk> {
        self.by_id.get(id)
    }

    /// For an id that was found running in the same step.
    pub(super) fn found(&self, id: &ConversationId) -> &Talk {
        self.get(id).expect("it was found running")
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Talk> {
        self.order.iter().map(|id| &self.by_id[id])
    }

    pub(super) fn ids(&self) -> &[ConversationId] {
        &self.order
    }

    /// The conversation named, or by default the first.
    pub(super) fn running(&self, id: Option<ConversationId>) -> Result<ConversationId, Denial> {
        match id.or_else(|| self.order.first().cloned()) {
            Some(id) if self.by_id.contains_key(&id) => Ok(id),
            id => Err(Denial::no_conversation(id.as_ref(), &self.order)),
        }
    }

    /// The conversations in which the agent holds a place.
    pub(super) fn of_agent(&self, agent: &AgentId) -> Vec<ConversationId> {
        self.members.of(agent).cloned().collect()
    }

    /// Those to which people have invited it.
    pub(super) fn of_guest(&self, agent: &AgentId) -> Vec<&Talk> {
        self.in_order(self.guests.of(agent))
    }

    /// Those with a seat that bears this name or alias.
    pub(super) fn with_seat(&self, name: &str) -> Vec<&Talk> {
        self.in_order(self.seats.of(name))
    }

    pub(super) fn with_seat_for(&self, card: &StackChanAgentCard) -> Vec<&Talk> {
        self.in_order(self.seats.of(card.agent_id.as_str()).chain(self.seats.of(&card.display_name)))
    }

    pub(super) fn open_to_all(&self) -> impl Iterator<Item = &Talk> {
        self.open_to_all.values().map(|id| &self.by_id[id])
    }

    pub(super) fn in_order<'a>(&self, ids: impl Iterator<Item = &'a ConversationId>) -> Vec<&Talk> {
        let mut talks: Vec<_> = ids.filter_map(|id| self.get(id)).collect();
        talks.sort_by_key(|talk| talk.place_in_order);
        talks
    }

    pub(super) fn waiting_to_send(&self) -> Vec<ConversationId> {
        self.sending.iter().cloned().collect()
    }

    pub(super) fn next_wake(&self) -> Option<Millis> {
        self.wakes.first().map(|(at, _)| *at)
    }

    pub(super) fn due(&self, now: Millis) -> Vec<ConversationId> {
        self.wakes.iter().take_while(|(at, _)| *at <= now).map(|(_, id)| id.clone()).collect()
    }

    pub(super) fn shells(&self) -> &Shells {
        &self.shells
    }

    pub(super) fn set_one_voice(&mut self, on: Option<bool>) {
        self.one_voice = on;
        self.settle_one_voice();
    }

    fn settle_one_voice(&mut self) {
        let is_one_room = || self.iter().filter(|talk| !talk.is_by_invitation()).nth(MOST_IN_ONE_ROOM).is_none();
        let on = self.one_voice.unwrap_or_else(is_one_room);
        self.shells.set_one_voice(on);
    }

    pub(super) fn wake_next_to_sound(&mut self, now: Millis) {
        if let Some(id) = self.shells.next_to_sound().cloned() {
            self.set_wake(&id, Some(now));
        }
    }

    /// While a shell is tried out, its conversations start no line.
    pub(super) fn set_on_trial(&mut self, shell: Option<AgentId>) {
        self.shells.on_trial = shell;
    }

    pub(super) fn insert(&mut self, conversation: Conversation, transcript: Transcript, origin: Origin) {
        self.opened += 1;
        self.order.push(conversation.id().clone());
        let talk = Talk {
            conversation,
            transcript,
            origin,
            room: RoomInfo::default(),
            way: None,
            news: watch::Sender::default(),
            deletions: rand::random::<u32>().into(),
            place_in_order: self.opened,
            stored: None,
            wake_at: None,
            has_ended: false,
        };
        self.by_id.insert(talk.id().clone(), talk);
        self.settle_one_voice();
    }

    pub(super) fn remove(&mut self, id: &ConversationId) {
        self.set_wake(id, None);
        let Some(talk) = self.by_id.remove(id) else { return };
        self.order.retain(|other| other != id);
        self.members.forget(id);
        self.guests.forget(id);
        self.seats.forget(id);
        self.open_to_all.remove(&talk.place_in_order);
        self.sending.remove(id);
        self.settle_one_voice();
    }

    /// [`Talks::reindex`] and [`Talks::store`] must follow.
    pub(super) fn lend(&mut self, id: &ConversationId) -> Option<(&mut Conversation, &mut Shells)> {
        Some((&mut self.by_id.get_mut(id)?.conversation, &mut self.shells))
    }

    /// Returns the agents that no longer have a place in it.
    pub(super) fn reindex(&mut self, id: &ConversationId) -> Vec<AgentId> {
        let Some(talk) = self.by_id.get(id) else { return Vec::new() };
        let conversation = &talk.conversation;
        let seats = &conversation.charter().members;
        self.guests.set(id, conversation.guests());
        self.seats.set(id, seats.iter().flat_map(|seat| seat.aliases.iter().chain([&seat.name])));
        if talk.takes_agents() && (seats.is_empty() || !talk.is_hosted()) {
            self.open_to_all.entry(talk.place_in_order).or_insert_with(|| id.clone());
        } else {
            self.open_to_all.remove(&talk.place_in_order);
        }
        if conversation.waits_to_send() {
            self.sending.insert(id.clone());
        } else {
            self.sending.remove(id);
        }
        self.members.set(id, conversation.members())
    }

    /// Writes what a step has changed, and sets its timer. Returns whether it has just ended or opened again.
    pub(super) fn store(
        &mut self,
        snapshots: &Snapshots,
        batch: &mut Batch,
        id: &ConversationId,
        has_moved: bool,
    ) -> bool {
        let Some(talk) = self.by_id.get_mut(id) else { return false };
        if has_moved {
            talk.news.send_replace(());
        }
        let snapshot = talk.conversation.snapshot();
        if talk.stored.as_ref() != Some(&snapshot) {
            snapshots.put(batch, id, &snapshot, talk.stored.as_ref());
            talk.stored = Some(snapshot);
        }
        let wake_at = talk.conversation.wake_at();
        let has_ended = talk.conversation.phase() == Phase::Ended;
        let had_ended = std::mem::replace(&mut talk.has_ended, has_ended);
        self.set_wake(id, wake_at);
        had_ended != has_ended
    }

    /// Its next snapshot is then written whole.
    pub(super) fn forget_stored(&mut self, id: &ConversationId) {
        self.change(id, |talk| talk.stored = None);
    }

    pub(super) fn set_way(&mut self, id: &ConversationId, way: Option<Way>) {
        self.change(id, |talk| talk.way = way);
    }

    /// Idle robots, the stage and commands then take it before any other.
    pub(super) fn put_first(&mut self, id: &ConversationId) {
        self.order.sort_by_key(|other| other != id);
        let were_open: BTreeSet<_> = std::mem::take(&mut self.open_to_all).into_values().collect();
        for (place, id) in (1..).zip(self.order.clone()) {
            self.change(&id, |talk| talk.place_in_order = place);
            if were_open.contains(&id) {
                self.open_to_all.insert(place, id);
            }
        }
    }

    pub(super) fn set_origin(&mut self, id: &ConversationId, origin: Origin) {
        self.change(id, |talk| talk.origin = origin);
        self.reindex(id);
    }

    pub(super) fn set_room(&mut self, id: &ConversationId, room: RoomInfo) {
        self.change(id, |talk| talk.room = room);
    }

    pub(super) fn count_deletion(&mut self, id: &ConversationId) {
        self.change(id, |talk| talk.deletions += 1);
    }

    /// They may be waiting for its shell.
    pub(super) fn wake_those_of(&mut self, agent: &AgentId, now: Millis) {
        self.of_agent(agent).iter().for_each(|id| self.set_wake(id, Some(now)));
    }

    fn set_wake(&mut self, id: &ConversationId, at: Option<Millis>) {
        let Some(talk) = self.by_id.get_mut(id) else { return };
        if let Some(old) = std::mem::replace(&mut talk.wake_at, at) {
            self.wakes.remove(&(old, id.clone()));
        }
        if let Some(at) = at {
            self.wakes.insert((at, id.clone()));
        }
    }

    fn change(&mut self, id: &ConversationId, change: impl FnOnce(&mut Talk)) {
        if let Some(talk) = self.by_id.get_mut(id) {
            change(talk);
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;
    use stackchan_conversation::{Control, Input};

    use super::*;
    use crate::engine::testing::{card, data, talks};

    #[test]
    fn an_ended_talk_keeps_its_members_and_takes_no_more() {
        let (_folder, data) = data();
        let mut talks = talks(
            &data,
            &[json!({"band": "z"}), json!({"band": "game", "members": [{"name": "a"}]}), json!({"band": "b"})],
        );
        let open = |talks: &Talks| Vec::from_iter(talks.open_to_all().map(|talk| talk.id().to_string()));
        assert_eq!(open(&talks), ["z", "b"]);
        assert_eq!(talks.with_seat_for(&card("a"))[0].id().as_str(), "game");

        let id = talks.running(None).unwrap();
        let (conversation, shells) = talks.lend(&id).unwrap();
        conversation.handle(0, shells, Input::Join { card: Box::new(card("a")), seat: None });
        conversation.control(0, shells, Control::End).unwrap();
        assert_eq!(talks.reindex(&id), []);
        assert_eq!((open(&talks), talks.of_agent(&card("a").agent_id)), (vec!["b".to_owned()], vec![id]));
    }
}
