//! The link between venues. It delays, reorders across senders, and can be cut, but loses nothing.

use rand::Rng;
use stackchan_conversation::{Control, Input, Millis, Sending};
use stackchan_protocol::{
    Act, Alive, ConversationEvent, EventId, FromRoom, NamesParticipants, ParticipantId, ParticipantKind,
    ParticipantRef, RoomAgent, RoomVenue, RoomView, ToRoom, Venue,
};

use super::{HOME, Job, Sim};

/// News in the room's own ids.
#[derive(Clone)]
pub(super) struct Packet {
    news: FromRoom,
    from: Option<usize>,
    born: Millis,
}

impl Sim {
    /// A person in the room says `text` to the agent `to`, given with its venue.
    pub(crate) fn person_says(&mut self, text: &str, to: Option<(usize, &str)>) -> EventId {
        let id: EventId = format!("$p{}", self.next_number()).parse().unwrap();
        let person = ParticipantRef {
            id: "@guest:example.org".parse().unwrap(),
            name: "guest".into(),
            kind: ParticipantKind::Person,
        };
        let mut event = ConversationEvent::new(self.charter.band.clone(), id.clone(), person, Act::Inform, text.into());
        event.targets.extend(to.map(|(venue, agent)| ParticipantRef {
            id: global(venue, &agent.parse().unwrap()),
            name: agent.into(),
            kind: ParticipantKind::Agent,
        }));
        self.post(Packet { news: FromRoom::Event { venue: None, event: Box::new(event) }, from: None, born: self.now });
        id
    }

    /// A person in the room types `!sc` and `text`.
    pub(crate) fn person_commands(&mut self, text: &str, is_moderator: bool) -> EventId {
        let id: EventId = format!("$c{}", self.next_number()).parse().unwrap();
        let by = ParticipantRef {
            id: "@boss:example.org".parse().unwrap(),
            name: "boss".into(),
            kind: ParticipantKind::Person,
        };
        let news = FromRoom::Command {
            by,
            is_moderator,
            is_admin: false,
            text: text.to_owned(),
            mentioned: Vec::new(),
            event_id: Some(id.clone()),
        };
        self.post(Packet { news, from: None, born: self.now });
        self.run(300);
        id
    }

    /// Something else happens in the room, which every venue hears of.
    pub(crate) fn room_tells(&mut self, news: FromRoom) {
        self.post(Packet { news, from: None, born: self.now });
    }

    /// From now on the venue gets one event into the room each `pace`, as an ordinary account does.
    pub(crate) fn limit(&mut self, venue: usize, pace: Millis) {
        self.venues[venue].pace = pace;
        (0..self.venues.len()).for_each(|venue| self.show_room(venue));
    }

    pub(super) fn sending(&self, venue: usize) -> Sending {
        match &self.venues[venue] {
            venue if venue.pace == 0 || venue.cut => Sending::Free,
            venue if self.now < venue.next_send => Sending::Busy,
            _ => Sending::Clear,
        }
    }

    /// Cuts the venue off without its knowing, as a homeserver outage does.
    pub(crate) fn cut(&mut self, venue: usize) {
        self.venues[venue].cut = true;
    }

    pub(crate) fn heal(&mut self, venue: usize) {
        self.venues[venue].cut = false;
        for packet in std::mem::take(&mut self.venues[venue].outbox) {
            self.post(packet);
        }
        if let Some(alive) = self.venues[venue].unsent_alive.take() {
            self.post_alive(venue, alive);
        }
        for packet in std::mem::take(&mut self.venues[venue].inbox) {
            self.arrive(venue, packet);
        }
    }

    pub(super) fn publish(&mut self, venue: usize, item: ToRoom) {
        let to_global = |id: &ParticipantId| global(venue, id);
        let news = match item {
            ToRoom::Close => return,
            ToRoom::MoveHost { venue: wanted } => {
                let wanted = (0..self.venues.len()).find(|other| host_of(*other) == to_global(&wanted)).unwrap();
                if venue == self.home && self.may_move_host {
                    self.home = wanted;
                }
                FromRoom::View { view: Box::default() }
            }
            ToRoom::Event { mut event, mentions } => {
                self.mentions.extend(mentions.into_iter().map(|person| (event.sender.name.clone(), person)));
                event.rename(&to_global);
                FromRoom::Event { venue: Some(host_of(venue)), event }
            }
            ToRoom::Decision { mut decision } => {
                if venue != self.home {
                    assert_ne!(self.home, HOME, "only the home's decisions go to the room");
                    return;
                }
                decision.rename(&to_global);
                FromRoom::Decision { decision }
            }
            ToRoom::Joined { card, seat } => {
                let id = to_global(&(&card.agent_id).into());
                let venue = Venue { host: host_of(venue), name: format!("venue-{venue}") };
                self.members.retain(|member| member.id != id);
                self.members.push(RoomAgent { id, venue, card: *card, seat });
                FromRoom::View { view: Box::default() }
            }
            ToRoom::Left { agent } => {
                self.members.retain(|member| member.id != to_global(&(&agent).into()));
                FromRoom::View { view: Box::default() }
            }
        };
        self.post(Packet { news, from: Some(venue), born: self.now });
    }

    pub(super) fn post_alive(&mut self, venue: usize, mut alive: Alive) {
        if self.venues[venue].cut {
            self.venues[venue].unsent_alive = Some(alive);
            return;
        }
        self.venues[venue].alives.push(self.now);
        alive.rename(&|id| global(venue, id));
        self.post(Packet { news: FromRoom::Alive { venue: host_of(venue), alive }, from: Some(venue), born: self.now });
    }

    pub(super) fn show_room(&mut self, venue: usize) {
        let agents = self.members.iter().filter(|member| member.venue.host != host_of(venue)).cloned().collect();
        let host = Some(local(venue, &host_of(self.home)));
        let describe = |(other, known): (usize, &super::Venue)| RoomVenue {
            host: local(venue, &host_of(other)),
            name: format!("venue-{other}"),
            pace_ms: known.pace,
        };
        let venues = self.venues.iter().enumerate().map(describe).chain(self.strange_venues.clone()).collect();
        let view = RoomView { host, charter: Some(self.charter.public()), agents, venues, ..RoomView::default() };
        self.input(venue, Input::Room { news: FromRoom::View { view: Box::new(view) }, age: Some(0) });
        for agent in self.status(venue).agents.into_iter().filter(|agent| agent.awaits_a_yes) {
            if self.says_yes {
                self.control(venue, Control::Allow { agent: agent.participant.id.to_string() }).unwrap();
            }
        }
    }

    pub(super) fn arrive(&mut self, venue: usize, mut packet: Packet) {
        if self.venues[venue].cut {
            return self.venues[venue].inbox.push(packet);
        }
        let to_local = |id: &ParticipantId| local(venue, id);
        match &mut packet.news {
            FromRoom::View { .. } => return self.show_room(venue),
            FromRoom::Event { event, .. } => event.rename(&to_local),
            FromRoom::Decision { decision } => decision.rename(&to_local),
            FromRoom::Alive { alive, .. } => alive.rename(&to_local),
            FromRoom::Redacted { sender, .. } => *sender = to_local(sender),
            FromRoom::Command { .. } | FromRoom::Invited { .. } => {}
        }
        self.input(venue, Input::Room { news: packet.news, age: Some(self.now - packet.born) });
    }

    fn post(&mut self, packet: Packet) {
        if let Some(from) = packet.from.filter(|from| self.venues[*from].cut) {
            return self.venues[from].outbox.push(packet);
        }
        let sender = match &packet.news {
            FromRoom::Event { event, .. } => event.sender.id.to_string(),
            FromRoom::Decision { .. } => format!("decision {}", self.next_number()),
            _ => format!("{:?}", packet.from),
        };
        let mut sent = self.now;
        if let Some(from) = packet.from.filter(|from| self.venues[*from].pace > 0) {
            sent = sent.max(self.venues[from].next_send);
            self.venues[from].next_send = sent + self.venues[from].pace;
            self.schedule(self.venues[from].next_send, Job::Tick(from));
        }
        for to in (0..self.venues.len()).filter(|to| Some(*to) != packet.from) {
            let earliest = sent + self.rng.random_range(self.delay.clone());
            let last = self.last_arrival.entry((sender.clone(), to)).or_default();
            *last = earliest.max(*last);
            let at = *last;
            self.schedule(at, Job::Arrive(to, Box::new(packet.clone())));
        }
    }
}

fn host_of(venue: usize) -> ParticipantId {
    format!("@{venue}").parse().unwrap()
}

/// The id by which the other venues know a participant of `venue`.
pub(crate) fn global(venue: usize, id: &ParticipantId) -> ParticipantId {
    match id.as_str() {
        "@host" => host_of(venue),
        own @ ("@operator" | "@bystander") => format!("@{venue}/{own}").parse().unwrap(),
        other if other.starts_with('@') => id.clone(),
        agent => format!("@{venue}/{agent}").parse().unwrap(),
    }
}

fn local(venue: usize, id: &ParticipantId) -> ParticipantId {
    if *id == host_of(venue) {
        return ParticipantId::host();
    }
    id.as_str().strip_prefix(&format!("@{venue}/")).map_or(id.clone(), |own| own.parse().unwrap())
}
