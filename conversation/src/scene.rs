//! The facts that every rule may read, and what follows from several of them. Each part guards its own state.

use stackchan_protocol::{
    Act, CapabilityGrant, Charter, ConversationEvent, ConversationId, EndpointKind, HostRuntime, HostType, Language,
    ParticipantId, ParticipantKind, ParticipantRef, Seat, Text, ToRoom,
};

use crate::{
    Effect, Entry, Millis, Named, Objection, Setup,
    clock::WallClock,
    digest::Digest,
    federation::{lane::Lane, pace::Pace, venues::Venues},
    hush::Hush,
    recent::Recent,
    requests::ledger::Requests,
    roster::{
        member::Member,
        members::Roster,
        names::Names,
        seating::{Seating, moderates},
    },
    step::Step,
    terms::Terms,
    text::wording,
};

#[derive(Debug)]
pub(crate) struct Scene {
    pub(crate) terms: Terms,
    pub(crate) clock: WallClock,
    pub(crate) roster: Roster,
    pub(crate) seating: Seating,
    pub(crate) names: Names,
    pub(crate) venues: Venues,
    pub(crate) pace: Pace,
    pub(crate) lane: Lane,
    pub(crate) hush: Hush,
    pub(crate) recent: Recent,
    pub(crate) digest: Digest,
    pub(crate) requests: Requests,
}

impl Scene {
    pub(crate) fn new(setup: Setup, now: Millis) -> Self {
        Self {
            venues: Venues::new(setup.charter.is_some(), now),
            terms: Terms::new(setup),
            clock: WallClock::default(),
            roster: Roster::default(),
            seating: Seating::default(),
            names: Names::default(),
            pace: Pace::default(),
            lane: Lane::default(),
            hush: Hush::default(),
            recent: Recent::default(),
            digest: Digest::default(),
            requests: Requests::default(),
        }
    }

    pub(crate) fn id(&self) -> &ConversationId {
        self.terms.id()
    }

    pub(crate) fn charter(&self) -> &Charter {
        self.terms.charter()
    }

    /// That of the host's own words.
    pub(crate) fn language(&self) -> Language {
        let said = self.recent.lines().filter(|line| line.event.sender.kind != ParticipantKind::Host);
        let mut texts = said.filter_map(|line| line.event.text());
        let telling = texts.clone().find(|text| shows_its_language(text));
        let sample = telling.or(self.charter().purpose.as_deref()).or_else(|| texts.next());
        let sample = sample.or_else(|| self.roster.iter().next().map(|member| member.card.display_name.as_str()));
        self.charter().language.unwrap_or_else(|| Language::of(sample.unwrap_or_default()))
    }

    pub(crate) fn host_ref(&self) -> ParticipantRef {
        let name = wording::host_name(self.language());
        ParticipantRef { id: ParticipantId::host(), name, kind: ParticipantKind::Host }
    }

    /// Who decides, and where that runs.
    pub(crate) fn host_kind(&self) -> (HostType, HostRuntime) {
        let chair = self.chair().map(|chair| chair.card.endpoint_kind);
        let usual = if self.charter().host.kind == HostType::Operator {
            HostRuntime::OperatorConsole
        } else {
            match chair {
                Some(EndpointKind::PhoneCompanion | EndpointKind::BrowserSimulator) => HostRuntime::Companion,
                Some(EndpointKind::CloudProxy) => HostRuntime::Cloud,
                _ => HostRuntime::Edge,
            }
        };
        (self.charter().host.kind, self.charter().host.runtime.unwrap_or(usual))
    }

    /// A stand-in has no voice, since other venues would not take its words for the host's.
    pub(crate) fn has_system_voice(&self) -> bool {
        self.charter().host.kind == HostType::SystemVoice && self.venues.is_home()
    }

    /// The agent in the seat that hosts.
    pub(crate) fn chair(&self) -> Option<&Member> {
        let host = &self.charter().host;
        if host.kind != HostType::AgentParticipant {
            return None;
        }
        self.roster.in_seat(host.seat.as_deref()?)
    }

    pub(crate) fn free_seats(&self) -> impl Iterator<Item = &Seat> {
        self.charter().members.iter().filter(|seat| self.roster.in_seat(&seat.name).is_none())
    }

    pub(crate) fn seat_of(&self, member: &Member) -> Option<&Seat> {
        self.charter().seat(member.seat.as_deref()?)
    }

    pub(crate) fn role_of(&self, member: &Member) -> Option<&str> {
        self.seat_of(member)?.role.as_deref()
    }

    pub(crate) fn names_of(&self, member: &Member) -> Named {
        let seat = self.seat_of(member).into_iter().flat_map(|seat| seat.aliases.iter().chain([&seat.name]));
        let names = member.card.aliases.iter().chain([&member.card.display_name]).chain(seat).cloned();
        Named { names: names.chain([member.card.agent_id.to_string()]).collect() }
    }

    pub(crate) fn grant_of(&self, member: &Member) -> CapabilityGrant {
        self.terms.offered_grant(self.seat_of(member)).changed_by(&member.grant).narrowed_by(&member.grant_from_home)
    }

    pub(crate) fn is_muted(&self, member: &Member) -> bool {
        let is_kept_quiet = (member.is_local() && self.hush.is_on()) || !self.grant_of(member).can_speak;
        member.muted || member.muted_there || is_kept_quiet
    }

    pub(crate) fn is_reachable(&self, member: &Member) -> bool {
        member.online && member.venue_host().is_none_or(|venue| self.venues.can_reach(venue))
    }

    /// Whether the member could be given a turn now.
    pub(crate) fn can_take_turn(&self, member: &Member) -> bool {
        member.card.capabilities.has_ghost()
            && !self.is_muted(member)
            && self.is_reachable(member)
            && !self.lacks_a_seat(member)
    }

    /// Whether it could be given a turn that it has not asked for.
    pub(crate) fn can_be_asked(&self, member: &Member) -> bool {
        self.can_take_turn(member) && !member.card.capabilities.only_by_hand
    }

    /// Where the charter has seats, an agent of another venue takes no part without one.
    pub(crate) fn lacks_a_seat(&self, member: &Member) -> bool {
        !member.is_local() && member.seat.is_none() && !self.charter().members.is_empty()
    }

    pub(crate) fn awaits_a_yes(&self, member: &Member) -> bool {
        let is_free =
            member.seat.is_some() || member.claim.as_deref().is_none_or(|it| self.roster.in_seat(it).is_none());
        self.venues.is_home() && is_free && self.seating.awaits_a_yes(member, self.charter())
    }

    /// The name of a member's venue, if that is another.
    pub(crate) fn venue_of(&self, member: &Member) -> Option<String> {
        self.names.of_venue(member.venue_host()?)
    }

    pub(crate) fn is_judge(&self, member: &Member) -> bool {
        self.seat_of(member).is_some_and(Seat::needs_no_turn) && self.seating.has_its_powers(member)
    }

    pub(crate) fn may_steer(&self, member: &Member) -> bool {
        let hosts = self.chair().is_some_and(|chair| chair.id == member.id);
        (hosts || self.seat_of(member).is_some_and(moderates))
            && self.seating.has_its_powers(member)
            && !self.is_muted(member)
    }

    /// Any speaker may pass a topic on, unless a seat or the operator hosts.
    pub(crate) fn hands_off_topic(&self, event: &ConversationEvent) -> bool {
        event.act == Act::Handoff
            && event.is_line()
            && matches!(self.charter().host.kind, HostType::Policy | HostType::SystemVoice)
    }

    pub(crate) fn venue_name(&self, host: &ParticipantId) -> &str {
        self.pace.venues().iter().find(|venue| venue.host == *host).map_or("?", |venue| &venue.name)
    }

    /// An agent, a person in the room, the host, or someone who has spoken lately.
    pub(crate) fn find_participant(&self, name_or_id: &str) -> Option<ParticipantRef> {
        let host = self.host_ref();
        let speakers = self.recent.lines().map(|line| &line.event.sender);
        let mut others = speakers.chain(self.roster.people()).chain([&host]);
        let other = others.find(|other| other.id.as_str() == name_or_id || other.name == name_or_id).cloned();
        self.roster.find(name_or_id).map(Member::to_ref).or(other)
    }

    pub(crate) fn member_called(&self, name: &str) -> Result<&Member, Objection> {
        self.roster.find(name).ok_or_else(|| Objection::nobody_called(name))
    }

    pub(crate) fn slack_of_home(&self) -> Millis {
        if self.venues.hosting() { 0 } else { self.pace.slack_of(self.venues.home()) }
    }

    /// Words of the host that are shown but not spoken.
    pub(crate) fn new_notice(&self, step: &mut Step, text: &Text) -> ConversationEvent {
        let mut event = step.new_event(self.host_ref(), Act::HostPrompt, text.in_language(self.language()).into());
        event.notice = true;
        event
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
        step.push(Effect::Publish(item));
    }
}

/// A word or two in Latin letters, such as "start" or "OK", is as much Japanese as English.
fn shows_its_language(text: &str) -> bool {
    Language::of(text) == Language::Ja || text.split_whitespace().count() > 2
}
