//! Venues with robots, joined by a room, in simulated time.

mod liar;
mod observe;
mod recording;

mod robot;
mod room;

use std::{collections::BTreeMap, ops::RangeInclusive};

pub(crate) use liar::{LIAR, Liar};
use rand::{SeedableRng, rngs::StdRng};
pub(crate) use robot::{Answer, Robot, robot};
pub(crate) use room::global;
use serde_json::{Value, json};
use stackchan_conversation::{
    Control, Conversation, Cue, Effect, Entry, Input, Millis, Question, Refusal, Request, Setup, Shells,
};
use stackchan_protocol::{
    AgentId, Alive, Charter, ConversationEvent, Draft, EventId, GatewayFrame, ParticipantId, Play, PlayId, RequestId,
    RoomAgent, RoomVenue, Turn,
};

pub(crate) const HOME: usize = 0;
pub(crate) const AWAY: usize = 1;

pub(crate) struct Sim {
    pub(crate) now: Millis,
    pub(crate) delay: RangeInclusive<Millis>,
    pub(crate) venues: Vec<Venue>,
    pub(crate) may_move_host: bool,
    /// The home's operator says yes to whatever another venue's agent asks for.
    pub(crate) says_yes: bool,
    /// Each speaker's name, with a person whom its line mentions beyond its targets.
    pub(crate) mentions: Vec<(String, ParticipantId)>,
    home: usize,
    charter: Charter,
    rng: StdRng,
    jobs: BTreeMap<(Millis, u64), Job>,
    numbers: u64,
    members: Vec<RoomAgent>,
    strange_venues: Vec<RoomVenue>,
    last_arrival: BTreeMap<(String, usize), Millis>,
}

pub(crate) struct Venue {
    pub(crate) conversation: Conversation,
    pub(crate) robots: BTreeMap<AgentId, Robot>,
    pub(crate) record: Vec<(Millis, Entry)>,
    pub(crate) frames: Vec<(Millis, AgentId, GatewayFrame)>,
    pub(crate) drafts: Vec<(AgentId, Draft)>,
    pub(crate) sounds: Vec<Sound>,
    pub(crate) cues: Vec<(Millis, Cue)>,
    pub(crate) alives: Vec<Millis>,
    pub(crate) invited: Vec<AgentId>,
    pub(crate) thinkers: Vec<Option<AgentId>>,
    pace: Millis,
    next_send: Millis,
    requests: BTreeMap<RequestId, Request>,
    pub(crate) shells: Shells,
    cut: bool,
    outbox: Vec<room::Packet>,
    inbox: Vec<room::Packet>,
    unsent_alive: Option<Alive>,
}

/// A shell making noise.
#[derive(Debug, Clone)]
pub(crate) struct Sound {
    pub(crate) shell: AgentId,
    pub(crate) play: Play,
    pub(crate) start: Millis,
    pub(crate) end: Millis,
}

enum Job {
    Tick(usize),
    Arrive(usize, Box<room::Packet>),
    Answer(usize, AgentId, Box<Turn>),
    Send(usize, AgentId, Value),
    Finish(usize, AgentId, PlayId),
}

impl Sim {
    /// One venue for each list of robots, the first being the home. `charter` holds the keys besides `band`.
    pub(crate) fn new(mut charter: Value, venues: &[&[Robot]]) -> Self {
        charter["band"] = "lobby".into();
        let charter: Charter = serde_json::from_value(charter).unwrap();
        charter.validate().unwrap();
        let mut sim = Self {
            now: 1000,
            delay: 80..=80,
            venues: Vec::new(),
            may_move_host: true,
            says_yes: true,
            mentions: Vec::new(),
            home: HOME,
            charter,
            rng: StdRng::seed_from_u64(0),
            jobs: BTreeMap::new(),
            numbers: 0,
            members: Vec::new(),
            strange_venues: Vec::new(),
            last_arrival: BTreeMap::new(),
        };
        for venue in 0..venues.len() {
            let conversation = Conversation::new(sim.setup(venue), sim.now);
            sim.venues.push(Venue::new(conversation));
        }
        for venue in 0..venues.len() {
            sim.link_up(venue);
        }
        for (venue, robots) in venues.iter().enumerate() {
            robots.iter().for_each(|robot| sim.join(venue, robot.clone()));
        }
        sim
    }

    /// Two robots at each of two venues, which never rest.
    pub(crate) fn two_venues() -> Self {
        let venues: [&[Robot]; 2] = [&[robot("midori"), robot("ao")], &[robot("sakura"), robot("max")]];
        Self::new(json!({"limits": {"robot_turns": 1000}}), &venues)
    }

    /// Lets the venues meet, and has the home wait for the other's agents as for old friends.
    pub(crate) fn vouch_for_all(&mut self) {
        self.run(200);
        for agent in self.status(HOME).agents.into_iter().filter(|agent| agent.venue.is_some()) {
            self.control(HOME, Control::Allow { agent: agent.participant.id.to_string() }).unwrap();
        }
    }

    pub(crate) fn seed(&mut self, seed: u64) {
        self.rng = StdRng::seed_from_u64(seed);
    }

    pub(crate) fn join(&mut self, venue: usize, robot: Robot) {
        let input = Input::Join { card: Box::new(robot.card.clone()), seat: robot.seat.clone() };
        self.venues[venue].robots.insert(robot.card.agent_id.clone(), robot);
        self.input(venue, input);
    }

    pub(crate) fn robot(&mut self, venue: usize, agent: &str) -> &mut Robot {
        self.venues[venue].robots.get_mut(&agent.parse().unwrap()).unwrap()
    }

    pub(crate) fn disconnect(&mut self, venue: usize, agent: &str) {
        self.robot(venue, agent).connected = false;
        self.input(venue, Input::Disconnected { agent: agent.parse().unwrap() });
    }

    pub(crate) fn reconnect(&mut self, venue: usize, agent: &str) {
        let robot = self.robot(venue, agent);
        robot.connected = true;
        let card = Box::new(robot.card.clone());
        self.input(venue, Input::Connected { card, has_rebooted: false });
    }

    /// Restarts the gateway from what it had stored. Its robots stay disconnected until told otherwise.
    pub(crate) fn restart(&mut self, venue: usize) {
        let stored = serde_json::to_string(&self.venues[venue].conversation.snapshot()).unwrap();
        let events: Vec<ConversationEvent> = self.events(venue).map(|(_, event)| event.clone()).collect();
        let (conversation, effects) = Conversation::restore(
            self.setup(venue),
            self.now,
            serde_json::from_str(&stored).unwrap(),
            &events,
            self.venues[venue].requests.values().cloned().collect(),
        );
        self.venues[venue].conversation = conversation;
        self.venues[venue].shells = Shells::default();
        self.venues[venue].robots.values_mut().for_each(|robot| robot.connected = false);
        self.carry_out(venue, effects);
        self.link_up(venue);
    }

    /// Sends an event from `agent`. `event` holds the keys besides `conversationId`; the id may be left out.
    pub(crate) fn send(&mut self, venue: usize, agent: &str, mut event: Value) {
        event["conversationId"] = "lobby".into();
        if event["eventId"].is_null() {
            event["eventId"] = format!("e{}", self.next_number()).into();
        }
        let draft: Draft = serde_json::from_value(event).unwrap();
        draft.validate().unwrap();
        let agent: AgentId = agent.parse().unwrap();
        self.venues[venue].drafts.push((agent.clone(), draft.clone()));
        self.input(venue, Input::Draft { agent, draft: Box::new(draft) });
    }

    pub(crate) fn control(&mut self, venue: usize, control: Control) -> Result<(), Refusal> {
        let Venue { conversation, shells, .. } = &mut self.venues[venue];
        let effects = conversation.control(self.now, shells, control)?;
        self.carry_out(venue, effects);
        Ok(())
    }

    pub(crate) fn ask_as(&mut self, venue: usize, key: &str, question: Question) -> EventId {
        let Venue { conversation, shells, .. } = &mut self.venues[venue];
        let (id, effects) = conversation
            .ask_as(self.now, shells, Some(stackchan_conversation::Asker { key, question_id: None }), question)
            .unwrap();
        self.carry_out(venue, effects);
        id
    }

    pub(crate) fn input(&mut self, venue: usize, input: Input) {
        let sending = self.sending(venue);
        let Venue { conversation, shells, .. } = &mut self.venues[venue];
        conversation.set_sending(self.now, sending);
        let effects = conversation.handle(self.now, shells, input);
        self.carry_out(venue, effects);
    }

    pub(crate) fn run(&mut self, duration: Millis) {
        let end = self.now + duration;
        while self.advance(end) {}
        self.now = end;
    }

    /// Runs to the first moment at which `condition` holds, which must come within five minutes.
    pub(crate) fn run_until(&mut self, condition: impl Fn(&Self) -> bool) {
        let end = self.now + 300_000;
        while !condition(self) {
            assert!(self.advance(end), "the condition never came true");
        }
    }

    fn advance(&mut self, end: Millis) -> bool {
        let wakes = self.venues.iter().enumerate().filter_map(|(i, venue)| Some((venue.conversation.wake_at()?, i)));
        let next_job = self.jobs.first_key_value().map(|((at, _), _)| *at).filter(|at| *at <= end);
        if let Some((at, venue)) = wakes.min().filter(|(at, _)| *at <= next_job.unwrap_or(end)) {
            self.now = self.now.max(at);
            self.input(venue, Input::Tick);
            return true;
        }
        let Some(at) = next_job else { return false };
        self.now = at;
        match self.jobs.pop_first().unwrap().1 {
            Job::Arrive(venue, packet) => self.arrive(venue, *packet),
            Job::Answer(venue, agent, turn) => self.answer(venue, agent.as_str(), &turn),
            Job::Finish(venue, agent, play_id) if self.venues[venue].robots[&agent].connected => {
                self.input(venue, Input::Played { agent, play_id });
            }
            Job::Send(venue, agent, event) => self.send(venue, agent.as_str(), event),
            Job::Tick(venue) => self.input(venue, Input::Tick),
            Job::Finish(..) => {}
        }
        true
    }

    fn carry_out(&mut self, venue: usize, effects: Vec<Effect>) {
        recording::note_step(self.now, venue, &self.venues[venue].conversation, &effects);
        for effect in effects {
            match effect {
                Effect::Record(entry) => self.venues[venue].record.push((self.now, entry)),
                Effect::Publish(item) => self.publish(venue, item),
                Effect::Alive(alive) => self.post_alive(venue, alive),
                Effect::Send { agent, frame } => self.receive(venue, agent, frame),
                Effect::StoreRequest(request) => drop(self.venues[venue].requests.insert(request.id.clone(), request)),
                Effect::Invite(agent) => self.venues[venue].invited.push(agent),
                Effect::Thinking(agent) => self.venues[venue].thinkers.push(agent),
                Effect::Redact(key) => {
                    for (_, entry) in &mut self.venues[venue].record {
                        match entry {
                            Entry::Event { event, .. } if event.key() == key => event.redact(),
                            _ => {}
                        }
                    }
                }
                Effect::Stage(cue) => self.venues[venue].cues.push((self.now, *cue)),
                Effect::ShellFreed(_) => {}
            }
        }
    }

    fn receive(&mut self, venue: usize, agent: AgentId, frame: GatewayFrame) {
        let Some(robot) = self.venues[venue].robots.get(&agent).filter(|robot| robot.connected).cloned() else {
            return;
        };
        self.venues[venue].frames.push((self.now, agent.clone(), frame.clone()));
        match frame {
            GatewayFrame::Turn(turn) => self.schedule(self.now + robot.thinks, Job::Answer(venue, agent, turn)),
            GatewayFrame::Call { decision_id, .. } if robot.bid.is_some() => {
                let bid = json!({"act": "propose", "confidence": robot.bid, "decisionId": decision_id});
                self.schedule(self.now + 100, Job::Send(venue, agent, bid));
            }
            GatewayFrame::Play(play) => {
                let end = self.now + robot.speaks.unwrap_or(0);
                if robot.speaks.is_some() {
                    self.schedule(end, Job::Finish(venue, agent.clone(), play.play_id.clone()));
                }
                self.venues[venue].sounds.push(Sound { shell: agent, play, start: self.now, end });
            }
            GatewayFrame::Cancel(cancel) if !robot.card.capabilities.cannot_stop => {
                let sounds = self.venues[venue].sounds.iter_mut();
                for sound in sounds.filter(|sound| cancel.play_id.as_ref() == Some(&sound.play.play_id)) {
                    sound.end = sound.end.min(self.now);
                }
            }
            _ => {}
        }
    }

    /// Robots answer even a cancelled turn, as one does whose `cancel` is still on the way.
    fn answer(&mut self, venue: usize, agent: &str, turn: &Turn) {
        let text = format!("Line {} of this talk, said at an easy pace.", self.next_number());
        let robot = self.robot(venue, agent);
        let mut event = match robot.answer {
            _ if !robot.connected => return,
            Answer::Never => return,
            Answer::Script(ref mut events) if !events.is_empty() => events.remove(0),
            Answer::Line | Answer::Script(_) => json!({"content": text}),
            Answer::LineTo(target) => json!({"content": text, "targets": [target]}),
            Answer::Pass => json!({"act": "refuse"}),
            Answer::Fail => json!({"act": "failure", "content": "out of ideas"}),
        };
        event["decisionId"] = turn.decision.decision_id.as_str().into();
        self.send(venue, agent, event);
    }

    fn link_up(&mut self, venue: usize) {
        self.input(venue, Input::Link { up: true });
        self.show_room(venue);
    }

    fn setup(&mut self, venue: usize) -> Setup {
        let charter = (venue == HOME).then(|| self.charter.clone());
        Setup { id: self.charter.band.clone(), charter, host_mark: venue as u32, boot_mark: self.next_number() as u32 }
    }

    fn schedule(&mut self, at: Millis, job: Job) {
        let number = self.next_number();
        self.jobs.insert((at, number), job);
    }

    fn next_number(&mut self) -> u64 {
        self.numbers += 1;
        self.numbers
    }
}

impl Venue {
    fn new(conversation: Conversation) -> Self {
        Self {
            conversation,
            robots: BTreeMap::new(),
            record: Vec::new(),
            frames: Vec::new(),
            drafts: Vec::new(),
            sounds: Vec::new(),
            cues: Vec::new(),
            alives: Vec::new(),
            invited: Vec::new(),
            thinkers: Vec::new(),
            pace: 0,
            next_send: 0,
            requests: BTreeMap::new(),
            shells: Shells::default(),
            cut: false,
            outbox: Vec::new(),
            inbox: Vec::new(),
            unsent_alive: None,
        }
    }
}
