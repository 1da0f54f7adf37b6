//! Whom the host picks, and why.

use stackchan_protocol::{ConversationEvent, EventId, HostType, ParticipantRef, Phase, ReasonCode};

use crate::{
    Conversation,
    host::{BENCHED_AFTER, Cause},
    roster::Member,
    step::Step,
};

/// Lines in a row between two agents, after which a third gets a turn whoever is named.
const LONGEST_DUET: usize = 6;

#[derive(Debug)]
pub(crate) struct Choice {
    pub(crate) speaker: Option<ParticipantRef>,
    pub(crate) reason: ReasonCode,
    pub(crate) phase: Phase,
    pub(crate) addressees: Vec<ParticipantRef>,
    pub(crate) answers: Vec<EventId>,
    pub(crate) silence: Option<Silence>,
}

/// Why nobody is picked.
#[derive(Debug)]
pub(crate) enum Silence {
    Ended,
    Paused,
    Resting,
    OperatorPicks,
    EmptySeats(Vec<String>),
    TooFewAgents,
    NothingToSay,
}

impl Conversation {
    pub(crate) fn choose(&self, step: &mut Step) -> Choice {
        let limit = self.charter.limits.robot_turns;
        let nominee = self.host.nominee.as_ref().and_then(|id| self.roster.get(id));
        let phase = self.host.wanted_phase.unwrap_or(self.host.phase);
        if phase == Phase::Ended {
            return Choice::nobody(Silence::Ended);
        }
        if let Some(nominee) = nominee.filter(|nominee| self.can_take_turn(nominee)) {
            let phase = if phase == Phase::Paused { Phase::Paused } else { Phase::Talking };
            return Choice { phase, ..Choice::answering(nominee, ReasonCode::ManualOverride, self.people.waiting()) };
        }
        if phase == Phase::Paused {
            return Choice::nobody(Silence::Paused);
        }
        if self.charter.host.kind == HostType::Operator {
            return Choice::nobody(Silence::OperatorPicks);
        }
        if let Some(choice) = self.answer_people(step) {
            return choice;
        }
        if self.host.phase == Phase::Resting || self.host.robot_lines >= limit || self.host.empty_turns >= limit.max(8)
        {
            return Choice::nobody(Silence::Resting);
        }
        if !self.host.started {
            return Choice::nobody(Silence::EmptySeats(self.free_seats().map(|seat| seat.name.clone()).collect()));
        }
        self.continue_talk(step)
    }

    /// The turn that answers everyone who waits, if anyone waits and anyone can.
    pub(crate) fn answer_people(&self, step: &mut Step) -> Option<Choice> {
        let waiting = self.people.waiting();
        waiting.clone().next()?;
        if self.host.phase == Phase::Paused || self.charter.host.kind == HostType::Operator {
            return None;
        }
        let candidates = self.candidates(step);
        for line in waiting.clone() {
            if let Some(addressed) = self.addressed_among(line, &candidates) {
                // The line that picked the speaker comes first, since it becomes the turn's `replyTo`.
                let lines = [line].into_iter().chain(waiting.filter(|other| other.event_id != line.event_id));
                return Some(Choice::answering(addressed, ReasonCode::ExplicitAddress, lines));
            }
        }
        longest_silent(&candidates).map(|member| Choice::answering(member, ReasonCode::LongestSilent, waiting))
    }

    /// Whether the member could be given a turn now.
    pub(crate) fn can_take_turn(&self, member: &Member) -> bool {
        member.card.capabilities.has_ghost() && !self.is_muted(member) && self.is_reachable(member)
    }

    pub(crate) fn is_reachable(&self, member: &Member) -> bool {
        member.online && member.venue_host().is_none_or(|venue| self.venues.can_reach(venue))
    }

    fn continue_talk(&self, step: &mut Step) -> Choice {
        let mut candidates = self.candidates(step);
        let is_benched = |member: &Member| member.record.misses >= BENCHED_AFTER && step.now < member.record.retry_at;
        let present = self.roster.iter().filter(|member| self.can_take_turn(member) && !is_benched(member)).count();
        if present < 2 && self.host.due != Some(Cause::Operator) {
            return Choice::nobody(Silence::TooFewAgents);
        }
        let last_line = self.recent.last_line();
        if let Some(line) = last_line.filter(|_| candidates.len() > 1) {
            candidates.retain(|member| member.id != line.sender.id);
        }
        let addressed = last_line.and_then(|line| self.addressed_among(line, &candidates));
        let picked = match addressed.filter(|_| !self.is_long_duet() || candidates.len() == 1) {
            Some(member) => Some((member, ReasonCode::ExplicitAddress)),
            None => longest_silent(&candidates).map(|member| (member, ReasonCode::LongestSilent)),
        };
        let Some((member, reason)) = picked else { return Choice::nobody(Silence::NothingToSay) };
        let addressees = last_line.map(|line| line.sender.clone()).filter(|sender| sender.id != member.id);
        Choice { addressees: addressees.into_iter().collect(), ..Choice::answering(member, reason, []) }
    }

    /// Those who could take a turn and have not just let one go.
    fn candidates(&self, step: &mut Step) -> Vec<&Member> {
        let able = self.roster.iter().filter(|member| self.can_take_turn(member) && !member.record.passed);
        able.filter(|member| step.reached(member.record.retry_at)).collect()
    }

    fn addressed_among<'a>(&self, line: &ConversationEvent, candidates: &[&'a Member]) -> Option<&'a Member> {
        let addressed = self.addressees_of(line);
        addressed.iter().find_map(|id| candidates.iter().copied().find(|member| member.id == *id))
    }

    fn is_long_duet(&self) -> bool {
        let senders: Vec<_> = self.recent.lines().take(LONGEST_DUET).map(|line| &line.event.sender.id).collect();
        senders.len() == LONGEST_DUET && senders.windows(3).all(|three| three[0] == three[2])
    }
}

impl Choice {
    fn answering<'a>(
        speaker: &Member,
        reason: ReasonCode,
        people: impl IntoIterator<Item = &'a ConversationEvent>,
    ) -> Self {
        let (mut addressees, mut answers) = (Vec::new(), Vec::new());
        for line in people {
            answers.push(line.event_id.clone());
            if !addressees.contains(&line.sender) {
                addressees.push(line.sender.clone());
            }
        }
        Self { speaker: Some(speaker.to_ref()), reason, phase: Phase::Talking, addressees, answers, silence: None }
    }

    fn nobody(silence: Silence) -> Self {
        let (reason, phase) = match silence {
            Silence::Ended => (ReasonCode::ManualOverride, Phase::Ended),
            Silence::Paused => (ReasonCode::ManualOverride, Phase::Paused),
            Silence::Resting => (ReasonCode::Resting, Phase::Resting),
            _ => (ReasonCode::Resting, Phase::Waiting),
        };
        Self { speaker: None, reason, phase, addressees: Vec::new(), answers: Vec::new(), silence: Some(silence) }
    }
}

fn longest_silent<'a>(candidates: &[&'a Member]) -> Option<&'a Member> {
    candidates.iter().copied().min_by_key(|member| member.record.last_turn)
}
