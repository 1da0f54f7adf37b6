//! Feeds a conversation, and routes its effects to the parts that they concern.

use std::{convert::Infallible, sync::Arc, time::Instant};

use stackchan_conversation::{Conversation, Cue, Effect, Entry, Input, Millis, Sending, Setup, Shells};
use stackchan_link::{AnySignal, Binding, ExtraSignal, Signal, Up};
use stackchan_protocol::{
    AgentId, ConversationEvent, ConversationId, GatewayFrame, Phase, Play, Prepare, ProtocolError, StackChanAgentCard,
    Text, ToRoom, VenueName, text,
};
use stackchan_speech::Readings;
use stackchan_store::Result;

use super::{
    courier::Courier,
    devices::Devices,
    doors::Doors,
    ghosts::Ghosts,
    ids::{is_visitor, you},
    invitations::{Invitations, Terms},
    meetings::Meetings,
    minds::Minds,
    pending::Pending,
    privacy::Privacy,
    robots::Robots,
    scene,
    seats::Seats,
    signatures::Signatures,
    stage::Stage,
    talks::{Talk, Talks},
    uplink::Uplink,
    voice_mail::VoiceMail,
};
use crate::{
    Speech,
    api::ApiErrorCode,
    data::{Data, Origin},
    deletion::Erasures,
    denial::Denial,
    line::Line,
    metrics,
    transcript::{Transcript, unix_ms},
};

/// The parts that an effect can reach. Each guards its own state.
pub(super) struct Venue {
    pub(super) data: Arc<Data>,
    pub(super) pending: Pending,
    pub(super) talks: Talks,
    pub(super) devices: Devices,
    pub(super) ghosts: Ghosts,
    pub(super) minds: Minds,
    pub(super) readings: Readings,
    pub(super) robots: Robots,
    pub(super) invitations: Invitations,
    pub(super) seats: Seats,
    pub(super) stage: Stage,
    /// `None` at a LAN-only venue.
    pub(super) uplink: Option<Uplink>,
    pub(super) erasures: Erasures,
    pub(super) courier: Courier,
    pub(super) doors: Doors,
    pub(super) privacy: Privacy,
    pub(super) voice_mail: VoiceMail,
    pub(super) signatures: Signatures,
    pub(super) meetings: Meetings,
    name: VenueName,
    started: Instant,
    is_silenced: bool,
}

impl Venue {
    pub(super) fn new(
        data: Arc<Data>,
        name: VenueName,
        robots: Robots,
        stage: Stage,
        uplink: Option<Uplink>,
    ) -> Result<Self> {
        Ok(Self {
            pending: Pending::default(),
            talks: Talks::new(),
            devices: Devices::default(),
            ghosts: Ghosts::default(),
            minds: Minds::new(&data.store),
            readings: Readings::default(),
            robots,
            invitations: Invitations::default(),
            seats: Seats::new(data.store.clone()),
            stage,
            uplink,
            erasures: Erasures::default(),
            courier: Courier::open(&data.store)?,
            doors: Doors::open(&data.store)?,
            privacy: Privacy::new(&data.store),
            voice_mail: VoiceMail::default(),
            signatures: Signatures::open(&data)?,
            meetings: Meetings::default(),
            name,
            started: Instant::now(),
            is_silenced: data.is_silenced()?,
            data,
        })
    }

    pub(super) fn name(&self) -> &VenueName {
        &self.name
    }

    /// The appservice has the last word on it.
    pub(super) fn set_name(&mut self, name: VenueName) {
        self.name = name;
    }

    /// The link, or why there is none.
    pub(super) fn line(&self) -> std::result::Result<Line, Denial> {
        let uplink = self.uplink.as_ref().ok_or_else(|| Denial::refused(text!("refusal-lan-only")))?;
        uplink.line().cloned().ok_or_else(|| {
            let why = uplink.status().problem.map_or_else(|| text!("refusal-still-connecting"), Text::verbatim);
            Denial::new(ApiErrorCode::Unavailable, text!("refusal-no-link", why))
        })
    }

    pub(super) fn now(&self) -> Millis {
        self.started.elapsed().as_millis() as Millis
    }

    pub(super) fn instant_of(&self, time: Millis) -> Instant {
        self.started + std::time::Duration::from_millis(time)
    }

    pub(super) fn is_silenced(&self) -> bool {
        self.is_silenced
    }

    pub(super) fn silence(&mut self, on: bool) {
        self.is_silenced = on;
        self.data.set_silenced(self.pending.batch(), on);
        self.feed_all(&Input::Silence { on });
    }

    /// Makes one message's changes visible to the next.
    pub(super) fn apply(&mut self) -> Result<()> {
        let erased = self.erasures.carry_out(&self.data, self.pending.batch())?;
        if erased.has_any {
            self.minds.forget_prompts();
        }
        for Up { conversation, item } in erased.for_rooms {
            self.publish(&conversation, item);
        }
        for (id, topic) in erased.topics {
            // The erasure has written its snapshot from what was on disk.
            self.talks.forget_stored(&id);
            self.feed(&id, Input::ForgetTopic { topic });
        }
        self.pending.apply(&self.data.store)
    }

    pub(super) fn open_talk(&mut self, id: &ConversationId, origin: Origin) -> Result<()> {
        let transcript = Transcript::open(&self.data.store, id)?;
        let setup = Setup {
            id: id.clone(),
            charter: origin.charter(),
            host_mark: self.data.host_mark()?,
            boot_mark: rand::random(),
        };
        let (conversation, mut effects) = self.data.snapshots.restore(setup, self.now(), &transcript)?;
        let unanswered = self.data.snapshots.unanswered(&transcript, unix_ms())?;
        self.data.snapshots.clear(self.pending.batch(), id)?;
        // The venue may have had no room, or another appservice, when these agents joined.
        effects.splice(0..0, conversation.public_members().map(Effect::Publish));
        self.data.conversations.put(self.pending.batch(), id.as_str(), &origin);
        let held_seats = self.seats.open(&transcript)?;
        self.talks.insert(conversation, transcript, origin);
        if self.data.put_first()?.as_ref() == Some(id) {
            self.talks.put_first(id);
        }
        if let Some(uplink) = &mut self.uplink {
            uplink.set_dormant(id, None);
        }
        self.data.set_running(self.pending.batch(), self.talks.ids().to_vec());
        self.carry_out(id, effects);
        self.settle_privacy(id);
        if self.is_silenced {
            self.feed(id, Input::Silence { on: true });
        }
        for (line, age) in unanswered {
            self.feed(id, Input::Unanswered { line: Box::new(line), age });
        }
        for desk in held_seats {
            self.feed(id, Input::Connected { card: desk.card(), has_rebooted: true });
        }
        self.apply()
    }

    pub(super) fn settle_privacy(&mut self, id: &ConversationId) {
        let on = self.privacy.is_private(self.talks.found(id));
        self.feed(id, Input::Private { on });
    }

    pub(super) fn presence_of(&self, agent: &AgentId) -> ExtraSignal {
        let online = self.talks.of_agent(agent).iter().any(|id| self.talks.found(id).conversation().is_present(agent));
        ExtraSignal::Presence { agent: agent.clone(), online }
    }

    pub(super) fn set_origin(&mut self, id: &ConversationId, origin: Origin) {
        self.data.conversations.put(self.pending.batch(), id.as_str(), &origin);
        self.talks.set_origin(id, origin);
    }

    /// Leaves the room. The record stays.
    pub(super) fn close_talk(&mut self, id: &ConversationId) {
        self.feed(id, Input::Close);
        self.publish(id, ToRoom::Close);
        self.talks.remove(id);
        self.seats.close(id);
        self.courier.close(self.pending.batch(), id);
        self.doors.close(self.pending.batch(), id);
        self.privacy.forget(self.pending.batch(), id);
        self.stage.take_off(&self.data, &mut self.pending, id);
        self.invitations.withdraw_those_to(id);
        self.data.set_running(self.pending.batch(), self.talks.ids().to_vec());
        self.invite_all_idle();
    }

    /// Tells the appservice which room each is.
    pub(super) fn connect_talks(&mut self, ids: &[ConversationId]) {
        let Some(uplink) = self.uplink.as_ref().filter(|uplink| uplink.line().is_some()) else { return };
        let bind = |talk: &Talk| {
            let binding = match talk.origin() {
                Origin::Hosted { charter } => {
                    Binding::Host { charter: Box::new(charter.public()), matrix: charter.matrix.clone() }
                }
                Origin::Followed { room, .. } | Origin::Invited { room } => Binding::Follow { room: room.clone() },
            };
            AnySignal::Basic(Signal::Bind { conversation: talk.id().clone(), binding })
        };
        uplink.deliver(&mut self.pending, ids.iter().filter_map(|id| self.talks.get(id)).map(bind).collect());
        ids.iter().for_each(|id| self.feed(id, Input::Link { up: true }));
    }

    pub(super) fn feed(&mut self, id: &ConversationId, input: Input) {
        let Ok(()) = self.step(id, |talk, now, shells| Ok::<_, Infallible>(talk.handle(now, shells, input)));
    }

    pub(super) fn feed_talks_of(&mut self, agent: &AgentId, input: &Input) {
        self.talks.of_agent(agent).iter().for_each(|id| self.feed(id, input.clone()));
    }

    pub(super) fn feed_all(&mut self, input: &Input) {
        Vec::from(self.talks.ids()).iter().for_each(|id| self.feed(id, input.clone()));
    }

    pub(super) fn step<E>(
        &mut self,
        id: &ConversationId,
        act: impl FnOnce(&mut Conversation, Millis, &mut Shells) -> std::result::Result<Vec<Effect>, E>,
    ) -> std::result::Result<(), E> {
        let now = self.now();
        let is_free = self.talks.get(id).and_then(Talk::way).is_some_and(|way| !way.is_paced);
        let sending =
            if is_free { Sending::Free } else { self.uplink.as_ref().map(Uplink::sending).unwrap_or_default() };
        let Some((conversation, shells)) = self.talks.lend(id) else { return Ok(()) };
        conversation.set_wall_clock(now, unix_ms());
        conversation.set_sending(now, sending);
        let effects = act(conversation, now, shells)?;
        for (to, aside) in conversation.take_asides() {
            self.courier.add(self.pending.batch(), unix_ms(), id, to, aside);
        }
        self.carry_out(id, effects);
        Ok(())
    }

    pub(super) fn publish(&mut self, id: &ConversationId, item: ToRoom) {
        if let Some(uplink) = &mut self.uplink {
            uplink.publish(self.pending.batch(), id, item);
        }
    }

    pub(super) fn is_a_device(&self, agent: &AgentId) -> Result<bool> {
        Ok(self.devices.get(agent).is_some() || self.data.pairings.contains(agent.as_str())?)
    }

    /// The card of a paired, connected device, with what the operator has changed and what its ghost can do.
    pub(super) fn card_of(&self, agent: &AgentId) -> Option<Box<StackChanAgentCard>> {
        Some(self.as_settled(self.devices.paired(agent)?.card.clone()))
    }

    pub(super) fn as_settled(&self, mut card: StackChanAgentCard) -> Box<StackChanAgentCard> {
        let settings = self.robots.get(&card.agent_id);
        card.display_name = settings.name.unwrap_or(card.display_name);
        card.position = settings.position.or(card.position);
        self.ghosts.lend_mind(&mut card);
        Box::new(card)
    }

    pub(super) fn show_new_card(&mut self, shell: &AgentId) {
        let Some(card) = self.card_of(shell) else { return };
        // This is how a ghost learns whose mind it is.
        self.ghosts.send(
            &mut self.pending,
            shell,
            &GatewayFrame::Welcome { session_nonce: String::new(), you: you(&card) },
        );
        self.feed_talks_of(shell, &Input::Connected { card, has_rebooted: false });
    }

    pub(super) fn send_to_agent(&mut self, agent: &AgentId, mut frame: GatewayFrame) {
        if let GatewayFrame::Play(Play { text, already_sounding: false, .. })
        | GatewayFrame::Prepare(Prepare { text, .. }) = &mut frame
        {
            *text = self.readings.apply(text);
        }
        if self.ghosts.send(&mut self.pending, agent, &frame)
            && let Some(device) = self.devices.get(agent)
        {
            self.pending.send(&device.outlet, frame);
        }
    }

    /// Closes the agent's socket, if it has one, and leaves its places as they are.
    pub(super) fn hang_up(&mut self, agent: &AgentId, why: ProtocolError) {
        self.invitations.forget(agent);
        if let Some(device) = self.devices.remove(agent) {
            self.pending.send(&device.outlet, GatewayFrame::Error(why));
        }
    }

    /// Does nothing for an agent that is not connected.
    pub(super) fn invite(&mut self, agent: &AgentId, id: &ConversationId, terms: Terms) {
        let Some((talk, card)) = self.talks.get(id).zip(self.card_of(agent)) else { return };
        let invite = self.invitations.issue(self.now(), talk, &card, terms);
        self.send_to_agent(agent, GatewayFrame::Invite(invite));
    }

    pub(super) fn invite_if_idle(&mut self, agent: &AgentId) {
        let Some(card) = self.card_of(agent) else { return };
        let for_visitors = self.open_to_visitors();
        let is_for_it = |talk: &Talk| !is_visitor(agent) || for_visitors.as_ref() == Some(talk.id());
        if let Some(id) = self.invitations.choose(&self.talks, &card, is_for_it) {
            self.invite(agent, &id, Terms::default());
        }
    }

    pub(super) fn invite_all_idle(&mut self) {
        self.invitations.maybe_idle().iter().for_each(|agent| self.invite_if_idle(agent));
    }

    pub(super) fn staged(&self) -> Option<&Conversation> {
        self.stage.staged(&self.talks).map(Talk::conversation)
    }

    /// The conversation on stage, if it has no seats and goes on.
    pub(super) fn open_to_visitors(&self) -> Option<ConversationId> {
        let talk = self.staged()?;
        (talk.charter().members.is_empty() && talk.phase() != Phase::Ended).then(|| talk.id().clone())
    }

    /// Tells the conversation who is watching, and the screens what has changed.
    pub(super) fn run_stage(&mut self) {
        let staged = self.staged().map(|talk| talk.id().clone());
        if let Some(shift) = self.stage.shift(staged.as_ref()) {
            if let Some((id, audience)) = shift.before {
                self.feed(&id, Input::Stage { audience });
            }
            self.show_scene();
            if let Some((id, audience)) = shift.after {
                self.feed(&id, Input::Stage { audience });
            }
        }
        self.show_scene();
    }

    fn carry_out(&mut self, id: &ConversationId, effects: Vec<Effect>) {
        for agent in self.talks.reindex(id).into_iter().filter(|agent| self.devices.paired(agent).is_some()) {
            self.invitations.note_maybe_idle(agent);
        }
        let has_moved = !effects.is_empty();
        effects.into_iter().for_each(|effect| self.route(id, effect));
        if self.talks.store(&self.data.snapshots, self.pending.batch(), id, has_moved) {
            self.invite_all_idle();
        }
    }

    fn route(&mut self, id: &ConversationId, mut effect: Effect) {
        // With no room, nothing is published, and so need not be signed for that.
        if self.uplink.is_some() || !matches!(effect, Effect::Publish(_)) {
            self.signatures.apply_to(&mut effect);
        }
        let talk = self.talks.found(id);
        match effect {
            Effect::Record(entry) => {
                metrics::count_entry(&entry);
                if let (Entry::Presence { participant, .. }, Some(uplink)) = (&entry, &self.uplink)
                    && let Some(agent) = participant.id.local_agent()
                {
                    let presence = self.presence_of(&agent);
                    uplink.signal_extra(&mut self.pending, presence);
                }
                talk.transcript().append(self.pending.batch(), entry);
            }
            Effect::StoreRequest(request) => {
                talk.transcript().requests.put(self.pending.batch(), request.id.as_str(), &request)
            }
            Effect::Redact(key) => {
                self.talks.count_deletion(id);
                self.erasures.add(id, key);
            }
            Effect::Publish(item) => {
                if let ToRoom::Event { event, .. } = &item
                    && self.voice_mail.wants_a_voice_for(event)
                {
                    self.give_a_voice(event);
                }
                self.publish(id, item);
            }
            Effect::Thinking(agent) => self.signal(Signal::Thinking { conversation: id.clone(), agent }),
            Effect::Alive(alive) => self.signal(Signal::Alive { conversation: id.clone(), alive }),
            Effect::Send { agent, frame } if self.seats.holds(id, &agent) => {
                self.seats.take_frame(&mut self.pending, talk, &agent, frame)
            }
            Effect::Send { agent, frame } => self.send_to_agent(&agent, frame),
            Effect::Invite(agent) => self.invite(&agent, id, Terms::default()),
            Effect::Stage(mut cue) => {
                if let Cue::Prepare(line) | Cue::Begin { line, is_voiced: true, .. } = &mut *cue {
                    line.reading = Some(self.readings.apply(&line.text)).filter(|reading| *reading != line.text);
                }
                // The scene goes first, so that a speaker who has just come has a face by the time of their line.
                self.show_scene();
                let now = self.now();
                self.stage.cue(&mut self.pending, &self.robots, now, *cue);
            }
            Effect::ShellFreed(agent) => self.talks.wake_those_of(&agent, self.now()),
        }
    }

    fn give_a_voice(&mut self, line: &ConversationEvent) {
        let Some((agent, way)) = line.sender.id.local_agent().zip(self.line().ok()) else { return };
        // A seat has no voice of its own.
        let Some(robot) = self.robots.find(&agent) else { return };
        let speech = Speech {
            text: self.readings.apply(line.text().unwrap_or_default()),
            voice: robot.voice,
            number: robot.number,
        };
        self.voice_mail.give_a_voice(way, agent, line, speech);
    }

    fn signal(&mut self, signal: Signal) {
        if let Some(uplink) = &mut self.uplink {
            uplink.signal(&mut self.pending, signal);
        }
    }

    fn show_scene(&mut self) {
        let talk = self.stage.staged(&self.talks).map(Talk::conversation);
        self.stage.follow(talk.filter(|talk| !self.is_silenced && !talk.is_hushed()).map(Conversation::id));
        if self.stage.is_watched() {
            let mut scene = scene::of(talk, &self.name, self.is_silenced, self.stage.pass());
            scene.met = scene::names_of(talk, self.meetings.shown());
            self.stage.show(&mut self.pending, scene);
        }
    }
}
