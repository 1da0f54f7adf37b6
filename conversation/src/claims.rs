//! Weighing what members of the room say of themselves, before anything acts on it or passes it on.

use stackchan_protocol::{
    Act, ConversationEvent, ErrorCode, GatewayFrame, MessageKind, ParticipantId, ParticipantKind, ParticipantRef,
    ProtocolError,
};

use crate::{
    Conversation, Refusal,
    names::Names,
    roster::Member,
    seating::{Holders, Table},
    step::Step,
    wording,
};

impl Conversation {
    /// Whether a stranger who took this name could be mistaken for someone in the conversation.
    pub fn is_another_s_name(&self, id: &ParticipantId, name: &str) -> bool {
        self.names.is_another_s(id, name)
    }

    pub(crate) fn weigh_changed_claims(&mut self, step: &mut Step) -> bool {
        let has_changed = self.roster.take_change();
        if has_changed {
            self.weigh_claims(step);
        }
        has_changed
    }

    fn weigh_claims(&mut self, step: &mut Step) {
        while let Some(agent) = self.seating.displaced(&self.roster).cloned() {
            self.remove(step, &agent);
            let why = ProtocolError::new(ErrorCode::SeatTaken, "the hosting venue has given your seat to another");
            step.send(&agent, GatewayFrame::Error(why.in_conversation(self.id())));
        }
        self.review_seats_and_names();
        self.ask_for_a_yes(step);
    }

    pub(crate) fn hear_holders(&mut self, step: &mut Step, holders: Holders) {
        self.host.result.take_if(|result| holders.values().all(|holder| *holder != result.sender));
        if self.seating.hear_home(holders) {
            self.weigh_claims(step);
        }
    }

    /// A person's yes or no to what an agent of another venue asks for.
    pub(crate) fn answer_claim(&mut self, name: &str, is_yes: bool) -> Result<(), Refusal> {
        if !self.venues.is_home() {
            return Err(Refusal::NotHome);
        }
        let is_called = |member: &&Member| {
            let card = &member.card;
            let names = [member.id.as_str(), member.name(), &card.display_name, card.agent_id.as_str()];
            !member.is_local() && names.contains(&name)
        };
        let called: Vec<_> = self.roster.iter().filter(is_called).collect();
        let member = match called[..] {
            [] => self.member_called(name)?.clone(),
            [member] => member.clone(),
            _ => {
                let ids: Vec<_> = called.iter().take(8).map(|member| member.id.as_str()).collect();
                return Err(Refusal::Invalid(format!("several have that name; give one of {}", ids.join(", "))));
            }
        };
        let name = member.name().to_owned();
        if member.is_local() {
            return Err(Refusal::Invalid(format!("{name} is at this venue, and needs no yes")));
        }
        let holder = member.claim.as_deref().and_then(|seat| Some((seat, self.roster.in_seat(seat)?)));
        match holder.filter(|(_, holder)| holder.id != member.id) {
            _ if !is_yes => self.seating.refuse(&member),
            Some((seat, holder)) => {
                return Err(Refusal::Invalid(format!("{} holds the seat {seat} already", holder.name())));
            }
            // Its card may have changed since the person last looked.
            None if member.seat.is_none()
                && !member.was_announced
                && self.awaits_a_yes(&member)
                && member.claim.is_some() =>
            {
                self.roster.get_mut(&member.id).into_iter().for_each(|member| member.was_announced = true);
                let seat = member.claim.unwrap_or_default();
                return Err(Refusal::Invalid(format!(
                    "{name} asks for the seat {seat}; say yes again to give it that"
                )));
            }
            None => self.seating.allow(&member),
        }
        self.roster.note_change();
        Ok(())
    }

    /// Takes out of an event from the room what its sender has no right to say.
    pub(crate) fn vet(&mut self, event: &mut ConversationEvent, venue: Option<&ParticipantId>) {
        if event.sender.kind == ParticipantKind::Host && self.venues.home.as_ref() != Some(&event.sender.id) {
            event.sender.kind = ParticipantKind::Person;
            event.history = true;
        }
        if event.sender.kind != ParticipantKind::Host {
            event.sender = self.as_known(&event.sender, venue);
            self.strip_powers(event);
            if event.request.is_some() && self.requests.has_its_quote_already(&event.key()) {
                event.request = None;
            }
        } else {
            event.sender.name = self.names.shown(&event.sender, venue);
        }
        event.targets = event.targets.iter().map(|target| self.as_target(target)).collect();
        if event.sender.kind == ParticipantKind::Agent && event.is_line() && !event.history && !event.late {
            event.history = !self.is_voiced(event);
        }
    }

    /// Someone of the room under the name that this venue shows for them.
    pub(crate) fn as_known(&self, named: &ParticipantRef, venue: Option<&ParticipantId>) -> ParticipantRef {
        let stated = || ParticipantRef { name: self.names.shown(named, venue), ..named.clone() };
        self.roster.get(&named.id).map_or_else(stated, Member::to_ref)
    }

    pub(crate) fn review_seats_and_names(&mut self) {
        let table = Table { charter: &self.charter, home: self.venues.home.as_ref(), has_started: self.host.started };
        if self.seating.review(&mut self.roster, &table) {
            self.host.remind();
        }

        let agents = self.roster.iter().map(|member| (&member.id, member.card.display_name.as_str()));
        let people = self.roster.people.iter().map(|person| (&person.id, person.name.as_str()));
        // A seat's holder is often named for it.
        let nobody = ParticipantId::host();
        let seats = self
            .charter
            .members
            .iter()
            .map(|seat| (self.roster.in_seat(&seat.name).map_or(&nobody, |holder| &holder.id), seat.name.as_str()));
        let of_cards = self.roster.iter().filter_map(|member| member.venue.as_ref());
        let venues = self.pace.venues.iter().map(|venue| (&venue.host, venue.name.as_str()));
        let venues = venues.chain(of_cards.map(|venue| (&venue.host, venue.name.as_str())));
        self.names = Names::of(agents.chain(people).chain(seats), venues);
        for member in self.roster.iter_mut().filter(|member| !member.is_local()) {
            member.shown_name = None;
            member.shown_name = Some(self.names.shown(&member.to_ref(), member.venue_host()));
        }
    }

    /// The name of a member's venue, if that is another.
    pub(crate) fn venue_of(&self, member: &Member) -> Option<String> {
        self.names.of_venue(member.venue_host()?)
    }

    fn as_target(&self, target: &ParticipantRef) -> ParticipantRef {
        // What the sender calls a person or an agent of this venue is no claim about itself.
        let person = self.roster.people.iter().find(|person| person.id == target.id);
        if target.id.is_local_person() { target.clone() } else { self.as_known(person.unwrap_or(target), None) }
    }

    fn strip_powers(&self, event: &mut ConversationEvent) {
        if std::mem::take(&mut event.notice) {
            // Only the host gives notices. It stays unspoken, under its sender's name.
            event.decision_id = None;
            event.message_kind = Some(MessageKind::Broadcast);
        }
        if self.roster.get(&event.sender.id).is_some_and(|member| self.may_steer(member)) {
            return;
        }
        event.steer = None;
        if event.act == Act::HostPrompt {
            event.act = Act::Inform;
        }
        if !self.hands_off_topic(event) {
            event.topic = None;
        }
    }

    /// A line that is not voiced is still recorded, and passed to the agents as history.
    fn is_voiced(&mut self, line: &ConversationEvent) -> bool {
        let Some(member) = self.roster.get(&line.sender.id) else { return false };
        if self.venues.is_home() && (member.muted || !self.grant_of(member).can_speak || self.lacks_a_seat(member)) {
            return false;
        }
        let has_the_floor = self.recent.decision_behind(line).is_some_and(|decision| {
            self.recent.lines().all(|earlier| earlier.event.decision_id.as_ref() != Some(&decision.decision_id))
        });
        let venue = member.venue_host().filter(|venue| self.venues.home.as_ref() != Some(venue));
        match venue.cloned() {
            Some(venue) if !has_the_floor && !self.seating.vouches_for(member) && !self.is_judge(member) => {
                self.patience.lets_speak_unasked(&venue)
            }
            _ => true,
        }
    }

    /// Says once for each agent what it waits for. Anyone can bring a card, so these count among the replies to strangers.
    fn ask_for_a_yes(&mut self, step: &mut Step) {
        let is_due = |member: &&Member| !member.was_announced && self.awaits_a_yes(member);
        for id in self.roster.iter().filter(is_due).map(|member| member.id.clone()).collect::<Vec<_>>() {
            if self.has_ended() || !self.may_reply(step.now) {
                return;
            }
            let member = self.roster.get(&id).expect("it was just listed");
            let seat = if self.lacks_a_seat(member) { member.claim.as_deref() } else { None };
            let venue = self.venue_of(member).unwrap_or_default();
            let text =
                wording::asks_for_a_yes(self.language(), member.name(), &venue, seat, member.card.capabilities.slow);
            self.roster.get_mut(&id).expect("it was just listed").was_announced = true;
            self.commit_reply(step, &text);
        }
    }

    pub(crate) fn awaits_a_yes(&self, member: &Member) -> bool {
        let is_free =
            member.seat.is_some() || member.claim.as_deref().is_none_or(|it| self.roster.in_seat(it).is_none());
        self.venues.is_home() && is_free && self.seating.awaits_a_yes(member, &self.charter)
    }

    /// Where the charter has seats, an agent of another venue takes no part without one.
    pub(crate) fn lacks_a_seat(&self, member: &Member) -> bool {
        !member.is_local() && member.seat.is_none() && !self.charter.members.is_empty()
    }
}
