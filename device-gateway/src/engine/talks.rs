//! The venue's conversations: opening them, feeding them, and carrying out their effects.

use std::{
    collections::{BTreeMap, BTreeSet},
    convert::Infallible,
};

use stackchan_conversation::{Control, Conversation, Effect, Input, Millis, Refusal, Setup, Shells, Snapshot};
use stackchan_link::{RoomInfo, Signal};
use stackchan_protocol::{AgentId, Charter, ConversationId, EventKey, Phase, shorten};
use stackchan_store::Result;

use tokio::sync::watch;

use super::{Engine, places::Places, room::Link, seats::Desks};
use crate::{
    data::Origin,
    metrics,
    transcript::{Transcript, unix_ms},
};

pub(super) struct Talks {
    by_id: BTreeMap<ConversationId, Talk>,
    /// The order in which they were opened.
    order: Vec<ConversationId>,
    wakes: BTreeSet<(Millis, ConversationId)>,
    places: Places,
    /// Seats whose turn has just run out.
    pub(super) lapsed_seats: Vec<(ConversationId, AgentId)>,
    pub(super) shells: Shells,
    host_mark: u32,
}

pub(super) struct Talk {
    pub(super) conversation: Conversation,
    pub(super) transcript: Transcript,
    pub(super) origin: Origin,
    pub(super) room: RoomInfo,
    pub(super) desks: Desks,
    /// Changes whenever the conversation has moved.
    pub(super) news: watch::Sender<()>,
    /// It starts at a random number, so that it also differs from before a restart.
    pub(super) deletions: u64,
    stored: Option<Snapshot>,
    wake_at: Option<Millis>,
    has_ended: bool,
}

impl Talks {
    pub(super) fn new(host_mark: u32) -> Self {
        Self {
            by_id: BTreeMap::new(),
            order: Vec::new(),
            wakes: BTreeSet::new(),
            places: Places::default(),
            lapsed_seats: Vec::new(),
            shells: Shells::default(),
            host_mark,
        }
    }

    pub(super) fn get(&self, id: &ConversationId) -> Option<&Talk> {
        self.by_id.get(id)
    }

    pub(super) fn get_mut(&mut self, id: &ConversationId) -> Option<&mut Talk> {
        self.by_id.get_mut(id)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Talk> {
        self.order.iter().map(|id| &self.by_id[id])
    }

    pub(super) fn ids(&self) -> Vec<ConversationId> {
        self.order.clone()
    }

    /// The conversations in which the agent holds a place.
    pub(super) fn of_agent(&self, agent: &AgentId) -> Vec<ConversationId> {
        let searched = || self.by_id.iter().filter(|(_, talk)| talk.conversation.has_member(agent)).map(|(id, _)| id);
        debug_assert!(self.places.of(agent).eq(searched()), "the places of {agent} are out of date");
        self.places.of(agent).cloned().collect()
    }

    pub(super) fn remove(&mut self, id: &ConversationId) {
        self.set_wake(id, None);
        self.by_id.remove(id);
        self.places.forget(id);
        self.order.retain(|other| other != id);
    }

    pub(super) fn forget_stored(&mut self, id: &ConversationId) {
        if let Some(talk) = self.by_id.get_mut(id) {
            talk.stored = None;
        }
    }

    pub(super) fn next_wake(&self) -> Option<Millis> {
        self.wakes.first().map(|(at, _)| *at)
    }

    fn set_wake(&mut self, id: &ConversationId, at: Option<Millis>) {
        let Some(talk) = self.by_id.get_mut(id) else { return };
        if let Some(old) = std::mem::replace(&mut talk.wake_at, at) {
            self.wakes.remove(&(old, id.clone()));
        }
        self.wakes.extend(at.map(|at| (at, id.clone())));
    }
}

impl Engine {
    /// `wanted`, or that with a number, so that no other conversation's record is taken over.
    pub(super) fn free_id(&self, wanted: &ConversationId, is_same: impl Fn(&Origin) -> bool) -> Result<ConversationId> {
        let mut id = wanted.clone();
        for number in 2.. {
            if self.data.conversations.get(id.as_str())?.is_none_or(|origin| is_same(&origin)) {
                break;
            }
            id = format!("{}-{number}", shorten(wanted.as_str(), 14)).parse().expect("14 characters leave room");
        }
        Ok(id)
    }

    pub(super) fn open_talk(&mut self, id: ConversationId, origin: Origin) -> Result<()> {
        let transcript = Transcript::open(&self.data.store, &id)?;
        let setup = Setup {
            id: id.clone(),
            charter: origin.charter(),
            host_mark: self.talks.host_mark,
            boot_mark: rand::random(),
        };
        let (conversation, mut effects) = self.data.snapshots.restore(setup, self.now(), &transcript)?;
        self.data.snapshots.clear(&mut self.batch, &id)?;
        // The venue may have had no room, or another appservice, when these agents joined.
        effects.splice(0..0, conversation.public_members().map(Effect::Publish));

        self.data.conversations.put(&mut self.batch, id.as_str(), &origin);
        let desks = Desks::open(&self.data.store, &id, &transcript)?;
        let talk = Talk {
            conversation,
            transcript,
            origin,
            room: RoomInfo::default(),
            desks,
            news: watch::Sender::default(),
            deletions: rand::random::<u32>().into(),
            stored: None,
            wake_at: None,
            has_ended: false,
        };
        self.talks.by_id.insert(id.clone(), talk);
        self.talks.order.push(id.clone());
        self.link.iter_mut().for_each(|link| link.status.dormant_rooms.retain(|other, _| *other != id));
        self.data.set_running(&mut self.batch, self.talks.ids());
        self.carry_out(&id, effects);
        if self.sound.is_silenced {
            self.feed(&id, Input::Silence { on: true });
        }
        self.resume_seats(&id);
        self.apply()
    }

    pub(super) fn feed(&mut self, id: &ConversationId, input: Input) {
        let Ok(()) = self.step(id, |talk, now, shells| Ok::<_, Infallible>(talk.handle(now, shells, input)));
    }

    pub(super) fn set_charter(&mut self, charter: Box<Charter>) -> std::result::Result<(), String> {
        charter.validate()?;
        let id = charter.band.clone();
        let Some(talk) = self.talks.get_mut(&id).filter(|talk| matches!(talk.origin, Origin::Hosted { .. })) else {
            return Err(format!("this venue runs no charter with the band {id}; a new band takes a restart"));
        };
        talk.origin = Origin::Hosted { charter: charter.clone() };
        self.data.conversations.put(&mut self.batch, id.as_str(), &talk.origin);
        self.connect_talks(vec![id.clone()]);
        self.feed(&id, Input::Charter { charter });
        self.invite_all_idle();
        Ok(())
    }

    /// With `tells_agents` it also leaves the talk that is going on, and what the agents remember of it.
    pub(crate) fn delete(&mut self, id: &ConversationId, keys: Vec<EventKey>, tells_agents: bool) {
        self.talks.get_mut(id).into_iter().for_each(|talk| talk.deletions += 1);
        for key in keys {
            self.erasures.add(id, key.clone());
            if tells_agents {
                self.feed(id, Input::Delete { key });
            }
        }
    }

    pub(super) fn feed_talks_of(&mut self, agent: &AgentId, input: &Input) {
        self.talks.of_agent(agent).iter().for_each(|id| self.feed(id, input.clone()));
    }

    pub(super) fn control(&mut self, id: &ConversationId, control: Control) -> std::result::Result<(), Refusal> {
        self.step(id, |talk, now, shells| talk.control(now, shells, control))
    }

    pub(super) fn step<E>(
        &mut self,
        id: &ConversationId,
        act: impl FnOnce(&mut Conversation, Millis, &mut Shells) -> std::result::Result<Vec<Effect>, E>,
    ) -> std::result::Result<(), E> {
        let (now, sending) = (self.now(), self.link.as_ref().map(|link| link.sending).unwrap_or_default());
        if let Some(talk) = self.talks.by_id.get_mut(id) {
            talk.conversation.set_wall_clock(now, unix_ms());
            talk.conversation.set_sending(now, sending);
            let effects = act(&mut talk.conversation, now, &mut self.talks.shells)?;
            self.carry_out(id, effects);
        }
        Ok(())
    }

    pub(super) fn tick_due_talks(&mut self) {
        let now = self.now();
        let due: Vec<_> = self.talks.wakes.iter().take_while(|(at, _)| *at <= now).map(|(_, id)| id.clone()).collect();
        due.iter().for_each(|id| self.feed(id, Input::Tick));
    }

    fn carry_out(&mut self, id: &ConversationId, effects: Vec<Effect>) {
        self.talks.places.set(id, self.talks.by_id[id].conversation.members());
        let has_moved = !effects.is_empty();
        for effect in effects {
            match effect {
                Effect::Record(entry) => {
                    metrics::count_entry(&entry);
                    self.talks.by_id[id].transcript.append(&mut self.batch, entry);
                }
                Effect::Redact(key) => {
                    self.talks.by_id.get_mut(id).into_iter().for_each(|talk| talk.deletions += 1);
                    self.erasures.add(id, key);
                }
                Effect::Thinking(agent) => self.signal(Signal::Thinking { conversation: id.clone(), agent }),
                Effect::Publish(item) => self.publish(id, item),
                Effect::Alive(alive) => {
                    self.link.iter_mut().for_each(Link::note_sent);
                    self.signal(Signal::Alive { conversation: id.clone(), alive });
                }
                Effect::Send { agent, frame } if self.talks.by_id[id].desks.has(&agent) => {
                    self.send_to_seat(id, &agent, frame)
                }
                Effect::Send { agent, frame } => self.send_to_agent(&agent, frame),
                Effect::StoreRequest(request) => {
                    self.talks.by_id[id].transcript.requests.put(&mut self.batch, request.id.as_str(), &request);
                }
                Effect::Invite(agent) if self.devices.paired(&agent).is_some() => self.invite(&agent, id, None),
                Effect::Invite(_) => {}
                Effect::Stage(cue) => self.cue_stage(*cue),
                Effect::ShellFreed(agent) => {
                    let now = self.now();
                    self.talks.of_agent(&agent).iter().for_each(|other| self.talks.set_wake(other, Some(now)));
                }
            }
        }
        let Some(talk) = self.talks.by_id.get_mut(id) else { return };
        if has_moved {
            talk.news.send_replace(());
        }
        let snapshot = talk.conversation.snapshot();
        if talk.stored.as_ref() != Some(&snapshot) {
            self.data.snapshots.put(&mut self.batch, id, &snapshot, talk.stored.as_ref());
            talk.stored = Some(snapshot);
        }
        let wake_at = talk.conversation.wake_at();
        let has_ended = talk.conversation.phase() == Phase::Ended;
        let has_opened_or_closed = std::mem::replace(&mut talk.has_ended, has_ended) != has_ended;
        self.talks.set_wake(id, wake_at);
        if has_opened_or_closed {
            self.invite_all_idle();
        }
    }
}
