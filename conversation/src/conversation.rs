use serde_json::Value;
use stackchan_protocol::{
    Act, Charter, ConversationEvent, ConversationId, EventId, GatewayFrame, Language, ParticipantId, ParticipantKind,
    ParticipantRef, Phase, ToRoom,
};

use crate::{
    Audience, Control, Effect, Entry, Input, Millis, Refusal, Shells,
    bids::Call,
    bystanders::Bystanders,
    chat::Replies,
    floor::Floor,
    host::{Host, is_a_contribution},
    names::Names,
    pace::Pace,
    patience::Patience,
    people::People,
    playout::Playout,
    recent::{Line, Recent},
    requests::Requests,
    roster::Roster,
    seating::Seating,
    status::Announced,
    step::Step,
    topics::Topics,
    unheard::Unheard,
    venues::Venues,
    wording,
};

/// One conversation, as one venue sees it.
#[derive(Debug)]
pub struct Conversation {
    pub(crate) setup: Setup,
    /// The venue's own charter, or else the one that the room shows.
    pub(crate) charter: Charter,
    pub(crate) roster: Roster,
    pub(crate) seating: Seating,
    pub(crate) names: Names,
    pub(crate) patience: Patience,
    pub(crate) host: Host,
    pub(crate) floor: Floor,
    pub(crate) playout: Playout,
    pub(crate) audience: Audience,
    pub(crate) people: People,
    pub(crate) bystanders: Bystanders,
    pub(crate) venues: Venues,
    pub(crate) recent: Recent,
    pub(crate) announced: Announced,
    pub(crate) topics: Topics,
    pub(crate) call: Option<Call>,
    pub(crate) requests: Requests,
    pub(crate) pace: Pace,
    pub(crate) replies: Replies,
    pub(crate) unheard: Unheard,
    pub(crate) unix_ms_at_zero: u64,
    ids_made: u64,
    wake_at: Option<Millis>,
}

/// What a conversation is told each time the gateway starts.
#[derive(Debug, Clone)]
pub struct Setup {
    pub id: ConversationId,
    /// The charter at the conversation's home. A follower has none.
    pub charter: Option<Charter>,
    /// Random, and kept for the life of the venue's store: it tells this venue's decisions from those of others.
    pub host_mark: u32,
    /// Random for each start, so that ids made now differ from those made before.
    pub boot_mark: u32,
}

impl Conversation {
    pub fn new(setup: Setup, now: Millis) -> Self {
        let charter = setup.charter.clone().unwrap_or_else(|| Charter::open(setup.id.clone()));
        let mut this = Self {
            roster: Roster::default(),
            seating: Seating::default(),
            names: Names::default(),
            patience: Patience::default(),
            host: Host::new(),
            floor: Floor::default(),
            playout: Playout::default(),
            audience: Audience::Absent,
            people: People::default(),
            bystanders: Bystanders::default(),
            venues: Venues::new(setup.charter.is_some(), now),
            recent: Recent::default(),
            announced: Announced::default(),
            topics: Topics::new(&charter),
            call: None,
            requests: Requests::default(),
            pace: Pace::default(),
            replies: Replies::default(),
            unheard: Unheard::default(),
            unix_ms_at_zero: 0,
            ids_made: 0,
            wake_at: Some(now),
            charter,
            setup,
        };
        this.review_seats_and_names();
        this
    }

    pub fn id(&self) -> &ConversationId {
        &self.setup.id
    }

    pub fn charter(&self) -> &Charter {
        &self.charter
    }

    /// When to send [`Input::Tick`], unless another input comes first.
    pub fn wake_at(&self) -> Option<Millis> {
        self.wake_at
    }

    /// `shells` is shared by all the conversations of a venue.
    pub fn handle(&mut self, now: Millis, shells: &mut Shells, input: Input) -> Vec<Effect> {
        let mut step = Step::new(now, shells);
        match input {
            Input::Join { card, seat } => self.join(&mut step, *card, seat),
            Input::Connected { card, has_rebooted } => self.resume(&mut step, *card, has_rebooted),
            Input::Disconnected { agent } => self.drop_out(&mut step, &agent),
            Input::Removed { agent } => {
                self.roster.guests.remove(&agent);
                self.remove(&mut step, &agent);
            }
            Input::Draft { agent, draft } => self.submit(&mut step, &agent, *draft),
            Input::Played { agent, play_id } => self.played(&mut step, &agent, &play_id),
            Input::Prepared { agent, prepare_id } => self.floor.note_prepared(&agent, &prepare_id),
            Input::Hearing { agent } => self.wait_for_bystander(now, &agent),
            Input::Heard { agent, heard } => self.hear_bystander(&mut step, &agent, &heard),
            Input::RaiseHand { agent } => self.raise_hand(&agent),
            Input::Stage { audience } => self.seat_audience(&mut step, audience),
            Input::StagePlayed { play_id } => self.played_on_stage(&mut step, &play_id),
            Input::Silence { on } => self.silence_venue(&mut step, on),
            Input::Room { news, age } => self.hear_room(&mut step, news, age),
            Input::Link { up } => self.venues.set_link(up),
            Input::Charter { charter } => self.amend(&mut step, *charter),
            Input::Close => {
                self.close(&mut step);
                return step.effects;
            }
            Input::Delete { key } => self.redact(&mut step, &key),
            Input::ForgetTopic { topic } => {
                self.topics.forget(&topic);
                self.recent.forget_topic(&topic);
            }
            Input::Tick => {}
        }
        self.settle(step)
    }

    /// Carries out an operator's command. A refused one changes nothing.
    pub fn control(&mut self, now: Millis, shells: &mut Shells, control: Control) -> Result<Vec<Effect>, Refusal> {
        let mut step = Step::new(now, shells);
        self.obey(&mut step, control)?;
        Ok(self.settle(step))
    }

    /// Applies every rule until none has anything left to do.
    pub(crate) fn settle(&mut self, mut step: Step) -> Vec<Effect> {
        loop {
            step.wake_at = None;
            // The host comes before the floor, so that a draft which a decision would cancel is never released first.
            let moved = self.expire_leases(&mut step)
                || self.weigh_changed_claims(&mut step)
                || self.watch_venues(&mut step)
                || self.watch_deadlines(&mut step)
                || self.run_call(&mut step)
                || self.run_host(&mut step)
                || self.run_playout(&mut step)
                || self.run_floor(&mut step)
                || self.watch_handover(&mut step)
                || self.tell_unheard(&mut step)
                || self.keep_alive(&mut step);
            if !moved {
                break;
            }
        }
        self.announce_grants(&mut step);
        self.announce_changes(&mut step);
        self.announce_thinker(&mut step);
        self.wake_at = step.wake_at;
        step.effects
    }

    /// Takes in an event of this venue: records it, sends it to the room, and lets it take its course.
    pub(crate) fn commit(&mut self, step: &mut Step, mut event: ConversationEvent) {
        event.previous_event_id = self.recent.last_event_id().cloned();
        event.age_ms = Some(0);
        let stays_here = event.private || (event.notice && self.venues.standing_in());
        if !stays_here {
            let mentions = self.people_spoken_to(&event);
            self.publish(step, ToRoom::Event { event: Box::new(event.clone()), mentions });
        }
        self.record(step, &event, None);
        self.note_move(step, &event);
        self.deliver(step, &event, step.now);
        self.take_effect(step, &event);
        self.follow_up_move(step, &event);
    }

    pub(crate) fn record(&mut self, step: &mut Step, event: &ConversationEvent, venue: Option<String>) {
        self.recent.note_event(event);
        step.record(Entry::Event { event: Box::new(event.clone()), venue });
    }

    pub(crate) fn publish(&mut self, step: &mut Step, item: ToRoom) {
        if matches!(item, ToRoom::Event { .. } | ToRoom::Decision { .. }) {
            self.venues.note_sent(step.now);
        }
        self.pace.note_sent();
        step.effects.push(Effect::Publish(item));
    }

    /// Passes an event to the agents here that may know of it.
    pub(crate) fn deliver(&self, step: &mut Step, event: &ConversationEvent, said_at: Millis) {
        for member in self.roster.connected().filter(|member| member.id != event.sender.id) {
            if self.may_know(&member.id, event, said_at) {
                step.send(&member.card.agent_id, GatewayFrame::Event { event: Box::new(event.clone()) });
            }
        }
    }

    /// What a fresh event does to the talk, wherever it came from.
    pub(crate) fn take_effect(&mut self, step: &mut Step, event: &ConversationEvent) {
        if event.is_line() {
            let line = self.note_line(event, step.now);
            self.queue_line(step, event);
            if event.sender.kind == ParticipantKind::Person {
                self.hear_person(line);
            }
        }
        if event.sender.kind == ParticipantKind::Agent {
            if is_a_contribution(event) {
                self.count_contribution(event);
                self.note_answer(event);
            }
            self.note_bid(step.now, event);
            self.show_reaction(step, event);
            self.close_turn_ended_by(step.now, event);
            self.obey_agent(step, event);
            self.note_result(step, event);
        }
    }

    pub(crate) fn note_line(&mut self, event: &ConversationEvent, heard_at: Millis) -> Line {
        let line = Line { address: self.address_of(event), number: self.next_number(), event: event.clone(), heard_at };
        self.recent.note_line(line.clone());
        line
    }

    /// Tells everyone where the talk stands, in words that are shown but not spoken.
    pub(crate) fn commit_notice(&mut self, step: &mut Step, text: &str) {
        let mut event = self.new_event(self.host_ref(), Act::HostPrompt, text.into());
        event.notice = true;
        self.commit(step, event);
    }

    pub(crate) fn new_event(&mut self, sender: ParticipantRef, act: Act, content: Value) -> ConversationEvent {
        let event_id = EventId::of_gateway(self.setup.boot_mark, self.next_number());
        ConversationEvent::new(self.setup.id.clone(), event_id, sender, act, content)
    }

    pub(crate) fn next_number(&mut self) -> u64 {
        self.ids_made += 1;
        self.ids_made
    }

    pub(crate) fn host_ref(&self) -> ParticipantRef {
        let name = wording::host_name(self.language()).to_owned();
        ParticipantRef { id: ParticipantId::host(), name, kind: ParticipantKind::Host }
    }

    /// That of the host's own words.
    pub fn language(&self) -> Language {
        let last_line = self.recent.last_said().and_then(|line| line.event.text());
        let sample = last_line.or(self.charter.purpose.as_deref());
        let sample = sample.or_else(|| self.roster.iter().next().map(|member| member.card.display_name.as_str()));
        self.charter.language.unwrap_or_else(|| Language::of(sample.unwrap_or_default()))
    }

    pub fn has_lines(&self) -> bool {
        self.recent.last_line().is_some()
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.host.phase == Phase::Ended
    }
}
