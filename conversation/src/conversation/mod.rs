//! The conversation's public face. It holds the parts and routes between them: `turns` for events and decisions,
//! and `company` for the room and for commands.

mod company;
mod turns;

use stackchan_protocol::{
    AgentId, Aside, CapabilityGrant, Charter, ConversationEvent, ConversationId, EventId, HostRuntime, HostType,
    Language, ParticipantId, ParticipantRef, Phase, ProtocolError, Seat, StackChanAgentCard, ToRoom,
};

use crate::{
    Actor, Asker, Caption, Control, Effect, Entry, HeldTurn, Input, Millis, Objection, OtherVenue, Question, Reader,
    Refusal, Request, RequestStatus, Said, Sending, Setup, Shells, Snapshot, Status,
    announcer::{self, Announcer},
    asides, claims,
    commands::deeds,
    floor::Floor,
    host::{
        Host,
        course::{Cause, Kept},
        topics::Topics,
    },
    live::LiveLine,
    membership,
    replies::Replies,
    rules::{reading, safety},
    scene::Scene,
    signs,
    status::request_status,
    step::{Ids, Step},
    unheard::Unheard,
    visitors::Visitors,
    voice::{self, Voice},
};

/// One conversation, as one venue sees it.
#[derive(Debug)]
pub struct Conversation {
    scene: Scene,
    host: Host,
    floor: Floor,
    live: Option<LiveLine>,
    voice: Voice,
    visitors: Visitors,
    announcer: Announcer,
    replies: Replies,
    unheard: Unheard,
    ids: Ids,
    wake_at: Option<Millis>,
}

impl Conversation {
    /// One that has never run.
    pub fn new(setup: Setup, now: Millis) -> Self {
        let ids = Ids::new(setup.id.clone(), setup.boot_mark);
        let mut scene = Scene::new(setup, now);
        let mut host = Host::new(now, Kept::default().afresh(), Topics::new(scene.charter()), Default::default());
        claims::review(&mut scene, &mut host.course);
        Self {
            scene,
            host,
            floor: Floor::default(),
            live: None,
            voice: Voice::default(),
            visitors: Visitors::default(),
            announcer: Announcer::default(),
            replies: Replies::default(),
            unheard: Unheard::default(),
            ids,
            wake_at: Some(now),
        }
    }

    /// Picks up after a restart. `last_events` is the end of the record, oldest first; none of it is played again.
    pub fn restore(
        setup: Setup,
        now: Millis,
        snapshot: Snapshot,
        last_events: &[ConversationEvent],
        requests: Vec<Request>,
    ) -> (Self, Vec<Effect>) {
        let mut new = Self::new(setup, now);
        let (host, floor, interrupted) = snapshot.unpack(&mut new.scene, now);
        let mut this = Self { host, floor, ..new };
        requests.into_iter().for_each(|request| this.scene.requests.insert(request));
        claims::review(&mut this.scene, &mut this.host.course);
        let ((), effects) = this.in_step(now, &mut Shells::default(), |this, step| {
            last_events.iter().for_each(|event| this.recall(step, event));
            if this.phase() == Phase::Talking
                && let Some(line) = this.scene.recent.last_line()
            {
                this.voice.outlast(now, line);
            }
            if let Some(turn) = interrupted {
                this.report_failure(step, &turn.agent, turn.decision_id.clone(), turn.reason);
                this.floor.remember(turn);
            }
            if this.phase() == Phase::Talking {
                this.host.course.set_due(Some(Cause::Reminder));
            }
        });
        (this, effects)
    }

    /// What [`Conversation::restore`] needs.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot::of(&self.scene, &self.host, &self.floor)
    }

    /// `shells` is shared by all the conversations of a venue.
    pub fn handle(&mut self, now: Millis, shells: &mut Shells, input: Input) -> Vec<Effect> {
        let ((), effects) = self.in_step(now, shells, |this, step| this.route(step, input));
        effects
    }

    /// Carries out an operator's command. A refused one changes nothing.
    pub fn command(&mut self, now: Millis, shells: &mut Shells, control: Control) -> Result<Vec<Effect>, Objection> {
        let (obeyed, effects) = self.in_step(now, shells, |this, step| {
            this.obey(step, Actor::Operator, None, control).map(|()| this.settle(step))
        });
        obeyed.map(|()| effects)
    }

    /// [`Conversation::command`], with a refusal in English.
    pub fn control(&mut self, now: Millis, shells: &mut Shells, control: Control) -> Result<Vec<Effect>, Refusal> {
        Ok(self.command(now, shells, control)?)
    }

    /// Takes a visitor's question. A refused one changes nothing.
    pub fn ask(
        &mut self,
        now: Millis,
        shells: &mut Shells,
        question: Question,
    ) -> Result<(EventId, Vec<Effect>), Objection> {
        self.ask_as(now, shells, None, question)
    }

    /// The same for a visitor who is known again. The caller has checked that the record has no [`Asker::event_id`].
    pub fn ask_as(
        &mut self,
        now: Millis,
        shells: &mut Shells,
        asker: Option<Asker>,
        question: Question,
    ) -> Result<(EventId, Vec<Effect>), Objection> {
        let (asked, effects) = self.in_step(now, shells, |this, step| {
            let line = this.visitors.line_for(&this.scene, &this.host.course, step, asker, question)?;
            let id = line.event_id.clone();
            this.commit(step, line);
            this.settle(step);
            Ok(id)
        });
        asked.map(|id| (id, effects))
    }

    /// [`Conversation::ask`], with a refusal in English.
    pub fn take_question(
        &mut self,
        now: Millis,
        shells: &mut Shells,
        question: Question,
    ) -> Result<(EventId, Vec<Effect>), Refusal> {
        Ok(self.ask(now, shells, question)?)
    }

    /// Only `expiresAt` and requests' deadlines go by it. Taking turns never does.
    pub fn set_wall_clock(&mut self, now: Millis, unix_ms: u64) {
        self.scene.clock.set(now, unix_ms);
    }

    /// Call it before each input, since a venue's conversations share one limit. It takes effect with that input.
    pub fn set_sending(&mut self, now: Millis, sending: Sending) {
        self.scene.pace.set_sending(now, sending);
    }

    /// What is to go by the lane, each with the host of the venue that it is for.
    pub fn take_asides(&mut self) -> Vec<(ParticipantId, Aside)> {
        self.scene.lane.take_outgoing()
    }

    /// Whether something of it waits for [`Sending::Clear`].
    pub fn waits_to_send(&self) -> bool {
        self.scene.pace.sent_by().is_none() || self.floor.held_since().is_some()
    }

    fn in_step<T>(
        &mut self,
        now: Millis,
        shells: &mut Shells,
        act: impl FnOnce(&mut Self, &mut Step) -> T,
    ) -> (T, Vec<Effect>) {
        let mut step = Step::new(now, shells, self.ids.clone());
        let outcome = act(self, &mut step);
        let (effects, ids) = step.finish();
        self.ids = ids;
        (outcome, effects)
    }

    fn route(&mut self, step: &mut Step, input: Input) {
        let Self { scene, host, floor, voice, .. } = self;
        match input {
            Input::Join { card, seat } => membership::join(scene, host, step, *card, seat),
            Input::Connected { card, has_rebooted } => self.resume(step, *card, has_rebooted),
            Input::Disconnected { agent } => {
                if membership::drop_out(scene, step, &agent) {
                    voice.expect_end_soon(step.now, &agent);
                }
            }
            Input::Removed { agent } => {
                scene.roster.forget_guests(|guest| *guest == agent);
                self.remove(step, &agent);
            }
            Input::Draft { agent, draft } => {
                let event_id = draft.event_id.clone();
                if let Err(why) = self.submit(step, &agent, *draft) {
                    step.refuse(&agent, why.about_event(&event_id));
                }
            }
            Input::Partial { agent, draft } => {
                let event_id = draft.event_id.clone();
                if let Err(why) = self.submit_partial(step, &agent, *draft) {
                    step.refuse(&agent, why.about_event(&event_id));
                }
            }
            Input::Played { agent, play_id } => voice.played(scene, step, &agent, &play_id),
            Input::Prepared { agent, prepare_id } => floor.note_prepared(&agent, &prepare_id),
            Input::Hearing { agent } => voice.wait_for_bystander(scene, step.now, &agent, host.course.is_over()),
            Input::Heard { agent, heard } => {
                if let Some(line) = voice.hear_bystander(scene, step, &agent, &heard, host.course.is_over()) {
                    self.commit(step, line);
                }
            }
            Input::RaiseHand { agent } if scene.venues.hosting() => host.raise_hand(scene, step, &(&agent).into()),
            Input::RaiseHand { agent } => asides::pass_hand_on(scene, &agent),
            Input::Stage { audience } => voice.seat_audience(scene, step, audience),
            Input::StagePlayed { play_id } => voice.played_on_stage(scene, step, &play_id),
            Input::Silence { on } => self.steering(Actor::Operator).silence(step, on),
            Input::Room { news, age } => self.hear_room(step, news, age),
            Input::Lane { venues, delay_ms } => scene.lane.set(venues, delay_ms),
            Input::Aside { venue, aside, age } => self.hear_aside(step, &venue, aside, age),
            Input::Unanswered { line, age } => {
                if age <= signs::FRESH && line.is_line() && !host.course.is_over() {
                    host.hear_person(scene, host.read_line(scene, step, &line, step.now));
                }
            }
            Input::Corrected { line } => self.hear_edit(step, *line),
            Input::Transcribed { line } => self.hear_transcript(step, *line),
            Input::Tell { words, about } => self.tell(step, &words, about),
            Input::Deed { words } => deeds::record(scene, step, &words),
            Input::Private { on } => scene.hush.set_private(on),
            Input::Link { up } => scene.venues.set_link(up),
            Input::Charter { charter } => self.amend(step, *charter),
            Input::Delete { key } => self.redact(step, &key),
            Input::ForgetTopic { topic } => {
                host.topics.forget(&topic);
                scene.recent.forget_topic(&topic);
                scene.digest.forget_topic(&topic);
            }
            Input::Close => return self.close(step),
            Input::Tick => {}
        }
        self.settle(step);
    }

    /// Applies every rule until none has anything left to do.
    fn settle(&mut self, step: &mut Step) {
        loop {
            // Only what the last round waits for counts.
            step.take_wake();
            step.take_wait_to_sound();
            // The host comes before the floor, so that a draft which a decision would cancel is never released first.
            let has_moved = self.expire_lease(step)
                || self.weigh_changed_claims(step)
                || self.watch_venues(step)
                || self.watch_deadlines(step)
                || self.run_live(step)
                || self.tell_let_down(step)
                || self.run_call(step)
                || self.run_host(step)
                || self.voice.run(&self.scene, step, self.host.course.phase())
                || self.run_floor(step)
                || self.voice.fill(&self.scene, step, self.floor.silent_turn())
                || signs::watch_handover(&mut self.scene, step)
                || self.tell_unheard(step)
                || signs::keep_alive(
                    &mut self.scene,
                    &self.host.course,
                    step,
                    self.floor.held_since(),
                    self.voice.has_a_screen(),
                );
            if !has_moved {
                break;
            }
        }
        asides::send_briefs(&mut self.scene);
        self.announcer.announce(&self.scene, &self.host, step);
        self.floor.announce_thinker(step);
        self.wake_at = step.take_wake();
        let waits = step.take_wait_to_sound();
        step.shells.set_waiting(self.scene.id(), waits);
    }
}

/// Questions, which change nothing.
impl Conversation {
    /// Its id at this venue.
    pub fn id(&self) -> &ConversationId {
        self.scene.id()
    }

    /// The venue's own, or else the one that the room shows.
    pub fn charter(&self) -> &Charter {
        self.scene.charter()
    }

    /// When to send [`Input::Tick`], unless another input comes first.
    pub fn wake_at(&self) -> Option<Millis> {
        self.wake_at
    }

    /// That of the host's own words.
    pub fn language(&self) -> Language {
        self.scene.language()
    }

    /// As the decision in force has it.
    pub fn phase(&self) -> Phase {
        self.host.course.phase()
    }

    /// It has ended, or a result has been given and the host's word is all that is missing.
    pub fn is_over(&self) -> bool {
        self.host.course.is_over()
    }

    /// Whether the operator has silenced it at this venue.
    pub fn is_hushed(&self) -> bool {
        self.scene.hush.is_on()
    }

    /// Whether anything has been said. One with seats starts afresh when it is opened again.
    pub fn has_lines(&self) -> bool {
        self.scene.recent.last_line().is_some()
    }

    /// Where it stands, for the operator.
    pub fn status(&self) -> Status {
        self.overview().status()
    }

    /// The venues in its room.
    pub fn other_venues(&self, now: Millis) -> Vec<OtherVenue> {
        self.overview().other_venues(now)
    }

    /// The closed and the private ones too.
    pub fn requests(&self, now: Millis) -> impl Iterator<Item = RequestStatus> {
        self.scene.requests.iter().filter_map(move |request| request_status(&self.scene, now, request))
    }

    /// A follower does not, until it has seen its room.
    pub fn knows_its_home(&self) -> bool {
        self.scene.venues.home().is_some()
    }

    /// Whether it picks the speakers for the whole room.
    pub fn is_home(&self) -> bool {
        self.scene.venues.is_home()
    }

    /// Whether that other venue does.
    pub fn has_as_home(&self, venue: &ParticipantId) -> bool {
        self.scene.venues.home() == Some(venue)
    }

    /// Who decides, and where that runs.
    pub fn host_kind(&self) -> (HostType, HostRuntime) {
        self.scene.host_kind()
    }

    /// Who has the open turn.
    pub fn thinker(&self) -> Option<&ParticipantId> {
        self.host.course.open().map(|open| &open.speaker)
    }

    /// The turn that the agent has been offered, and has not yet answered.
    pub fn turn_of(&self, agent: &AgentId) -> Option<HeldTurn> {
        self.floor.held_by(agent)
    }

    /// Whether its seat is a judge's.
    pub fn needs_no_turn(&self, agent: &AgentId) -> bool {
        self.scene.roster.agent(agent).and_then(|member| self.scene.seat_of(member)).is_some_and(Seat::needs_no_turn)
    }

    /// Whether the agent holds a place here, connected or not.
    pub fn has_member(&self, agent: &AgentId) -> bool {
        self.scene.roster.has_agent(agent)
    }

    /// Whether it holds a place, and is connected.
    pub fn is_present(&self, agent: &AgentId) -> bool {
        self.scene.roster.agent(agent).is_some_and(|member| member.online)
    }

    /// Whether a moderator has put the agent, or this whole venue, out of the room.
    pub fn is_barred(&self, agent: &AgentId) -> bool {
        self.scene.roster.is_barred(agent)
    }

    /// This venue's agents that hold a place.
    pub fn members(&self) -> impl Iterator<Item = &AgentId> + Clone {
        self.scene.roster.local().map(|member| &member.card.agent_id)
    }

    /// This venue's agents as a room should show them.
    pub fn public_members(&self) -> impl Iterator<Item = ToRoom> {
        self.scene.roster.local().map(membership::joined_room)
    }

    /// This venue's agents that people in the room have invited.
    pub fn guests(&self) -> impl Iterator<Item = &AgentId> {
        self.scene.roster.guests()
    }

    /// An agent, a person in the room, the host, or someone who has spoken lately.
    pub fn find_participant(&self, name_or_id: &str) -> Option<ParticipantRef> {
        self.scene.find_participant(name_or_id)
    }

    /// Whether a stranger who took this name could be mistaken for someone in the conversation.
    pub fn is_another_s_name(&self, id: &ParticipantId, name: &str) -> bool {
        self.scene.names.is_another_s(id, name)
    }

    /// The charter's seats that nobody holds.
    pub fn free_seats(&self) -> impl Iterator<Item = &Seat> {
        self.scene.free_seats()
    }

    /// The free seat that bears the agent's id or name.
    pub fn seat_meant_for(&self, card: &StackChanAgentCard) -> Option<&Seat> {
        membership::seat_meant_for(&self.scene, card)
    }

    /// The seat that a newcomer takes, if the conversation has seats.
    pub fn admit(&self, card: &StackChanAgentCard, seat: Option<String>) -> Result<Option<String>, ProtocolError> {
        membership::admit(&self.scene, &self.host, card, seat)
    }

    /// The grant of an agent that joins now.
    pub fn offered_grant(&self, seat: Option<&Seat>) -> CapabilityGrant {
        self.scene.terms.offered_grant(seat)
    }

    /// What the agent is told as it joins, and again when that changes.
    pub fn briefing_of(&self, agent: &AgentId) -> Option<String> {
        Some(announcer::briefing_of(&self.scene, self.scene.roster.agent(agent)?))
    }

    /// Whether the text has a blocked word or a secret of the charter.
    pub fn blocks(&self, text: &str) -> bool {
        self.scene.terms.blocks(text)
    }

    /// A line as the public may see it. `None` if it may not, or has no words to show.
    pub fn caption_of(&self, line: &ConversationEvent) -> Option<Caption> {
        voice::caption(&self.scene, line)
    }

    /// Whether an answer to this line of a person is still to come.
    pub fn owes_an_answer(&self, now: Millis, line: &EventId) -> bool {
        self.host.owes_an_answer(&self.scene, now, line)
    }

    /// With another name, if the public may not see its own.
    pub fn as_shown(&self, participant: &ParticipantRef) -> ParticipantRef {
        safety::as_shown(&self.scene, participant)
    }

    /// `None` for an agent that holds no place.
    pub fn reader(&self, agent: &AgentId) -> Option<Reader> {
        Some(reading::reader_of(&self.scene, self.scene.roster.agent(agent)?))
    }

    /// An agent that has left, with the rights that it `last` had, less what has been taken from it since.
    pub fn former_reader(&self, agent: &AgentId, seat: &str, last: Option<&Reader>) -> Reader {
        reading::former_reader(&self.scene, agent, seat, last)
    }

    /// Whether this entry of the record is for the reader's eyes.
    pub fn may_see(&self, reader: &Reader, entry: &Entry, said: Said) -> bool {
        reading::may_see(&self.scene, reader, entry, said)
    }

    /// Whether an agent that holds a place may see an event that was said while it did.
    pub fn may_read(&self, agent: &AgentId, event: &ConversationEvent) -> bool {
        reading::may_know(&self.scene, &agent.into(), event, Millis::MAX)
    }
}
