//! Whom the host picks, and why. The rules stand in the order of their rank.

use stackchan_protocol::{HostType, ParticipantId, ParticipantKind, Phase, ReasonCode};

use crate::{
    Conversation, Millis,
    addressing::How,
    choice::{Choice, Silence},
    host::{BENCHED_AFTER, Cause},
    language::Folded,
    people::PATIENCE,
    recent::Line,
    roster::Member,
    speech_time,
    step::Step,
};

/// Turns in a row with no line that are always allowed, however few lines are.
pub(crate) const FEWEST_EMPTY_TURNS: u64 = 8;

/// Those who could take a turn and have not just let one go.
pub(crate) type Candidates<'a> = [&'a Member];

impl Conversation {
    pub(crate) fn choose(&self, step: &mut Step) -> Choice {
        if let Some(choice) = self.obey_steering() {
            return choice;
        }
        let candidates = self.candidates(step);
        let for_people = self.answer_people(step).or_else(|| self.owed_to_people(step.now, &candidates));
        if let Some(choice) = for_people.or_else(|| self.wait_for_person(step)) {
            return choice;
        }
        let limit = self.charter.limits.robot_turns;
        if limit == 0 {
            return Choice::nobody(Silence::OnlyAnswers);
        }
        let is_spent = self.host.robot_lines >= limit || self.host.empty_turns >= limit.max(FEWEST_EMPTY_TURNS);
        if self.host.phase == Phase::Resting || is_spent {
            return Choice::nobody(Silence::Resting);
        }
        if !self.host.started {
            return Choice::nobody(Silence::EmptySeats(self.free_seats().map(|seat| seat.name.clone()).collect()));
        }
        self.continue_talk(step, candidates)
    }

    /// The turn that answers everyone who waits, if anyone waits and anyone can.
    pub(crate) fn answer_people(&self, step: &mut Step) -> Option<Choice> {
        let newest = self.people.waiting().last()?;
        if self.host.phase == Phase::Paused || self.host.is_closing || self.charter.host.kind == HostType::Operator {
            return None;
        }
        let candidates = self.candidates(step);
        // Where agents have jobs, each question must find its own. Otherwise one turn answers all who wait.
        let has_experts = candidates.iter().any(|member| member.card.takes_part_in_calls());
        let addressed = self.people.waiting().find_map(|line| Some((line, addressee_of(line, &candidates)?)));
        let (line, choice) = addressed.or_else(|| {
            let line = self.people.waiting().next().filter(|_| has_experts).unwrap_or(newest);
            let reason = if line.address.is_question { ReasonCode::OpenQuestion } else { ReasonCode::LongestSilent };
            let choice = self.find_expert(step, line, &candidates).or_else(|| self.chair_among(&candidates));
            Some((line, choice.or_else(|| Some(Choice::of(longest_silent(&candidates)?, reason)))?))
        })?;
        let others = self.people.waiting().filter(|_| !has_experts);
        Some(choice.answering([line].into_iter().chain(others).map(|line| &line.event)))
    }

    /// Whether the member could be given a turn now.
    pub(crate) fn can_take_turn(&self, member: &Member) -> bool {
        member.card.capabilities.has_ghost()
            && !self.is_muted(member)
            && self.is_reachable(member)
            && !self.lacks_a_seat(member)
    }

    pub(crate) fn is_reachable(&self, member: &Member) -> bool {
        member.online && member.venue_host().is_none_or(|venue| self.venues.can_reach(venue))
    }

    /// The agent in the seat that hosts.
    pub(crate) fn chair(&self) -> Option<&Member> {
        let seat = self.charter.host.seat.as_deref().filter(|_| self.charter.host.kind == HostType::AgentParticipant);
        self.roster.in_seat(seat?)
    }

    /// What an operator or a moderator has asked for comes before every rule, under every type of host.
    fn obey_steering(&self) -> Option<Choice> {
        let phase = self.host.wanted_phase.unwrap_or(self.host.phase);
        if phase == Phase::Ended || (self.host.is_closing && self.playout.is_idle()) {
            return Some(Choice::nobody(Silence::Ended));
        }
        if self.host.is_closing {
            return Some(Choice::nobody(Silence::Closing));
        }
        let nominee = self.host.nominee.as_ref().and_then(|(id, reason)| Some((self.roster.get(id)?, *reason)));
        if let Some((nominee, reason)) = nominee.filter(|(nominee, _)| self.can_take_turn(nominee)) {
            let choice = Choice::of(nominee, reason).answering(self.people.waiting().map(|line| &line.event));
            return Some(if phase == Phase::Paused { Choice { phase, ..choice } } else { choice });
        }
        if phase == Phase::Paused {
            return Some(Choice::nobody(Silence::Paused));
        }
        (self.charter.host.kind == HostType::Operator).then(|| Choice::nobody(Silence::OperatorPicks))
    }

    fn continue_talk(&self, step: &mut Step, mut candidates: Vec<&Member>) -> Choice {
        let is_benched = |member: &Member| {
            (member.record.misses >= BENCHED_AFTER && step.now < member.record.retry_at)
                || step.now < self.back_at(member)
        };
        let present = self.roster.iter().filter(|member| self.can_take_turn(member) && !is_benched(member)).count();
        if present < 2 && self.host.due != Some(Cause::Operator) {
            let is_failing = self.roster.iter().any(|member| self.can_take_turn(member) && is_benched(member));
            let why = if is_failing { Silence::Failing } else { Silence::TooFewAgents };
            return Choice::nobody(if self.playout.is_hushed() { Silence::Hushed } else { why });
        }
        // Data given in a turn answers the last line as a line would.
        let last = self.recent.last_said().filter(|_| self.host.gave_data.is_none());
        let last_speaker = self.host.gave_data.as_ref().or(last.map(|line| &line.event.sender.id));
        let chair_spoke_last = self.chair().is_some_and(|chair| Some(&chair.id) == last_speaker);
        // A judge is called on only by name, or as the host.
        let mut everyone: Vec<_> = candidates.iter().copied().filter(|member| !self.is_judge(member)).collect();
        // Of those who have not spoken yet, the charter's first seat goes first, whoever came first.
        everyone.sort_by_key(|member| {
            self.charter.members.iter().position(|seat| member.seat.as_ref() == Some(&seat.name))
        });
        let mut players = everyone.clone();
        for some in [&mut candidates, &mut players].into_iter().filter(|some| some.len() > 1) {
            some.retain(|member| Some(&member.id) != last_speaker);
        }
        // A hosting seat takes every other turn itself.
        let longest_wait = present * if self.chair().is_some() { 4 } else { 2 };
        let starving = longest_silent(&players).filter(|member| {
            member.record.turns_waited >= longest_wait && !self.chair().is_some_and(|chair| self.is_judge(chair))
        });
        let choice = (self.open_next_topic(&everyone, true))
            .or_else(|| starving.map(|member| Choice::of(member, ReasonCode::LongestSilent)))
            .or_else(|| first_hand(&candidates))
            .or_else(|| self.next_of_several(&candidates))
            .or_else(|| self.chair_among(&candidates).filter(|_| !chair_spoke_last))
            .or_else(|| addressee_of(last?, &candidates))
            .or_else(|| self.answer_open_question(step, last?, &players))
            .or_else(|| self.open_next_topic(&everyone, false))
            .or_else(|| Some(Choice::of(longest_silent(&players)?, ReasonCode::LongestSilent)));
        let Some(mut choice) = choice else { return Choice::nobody(Silence::NothingToSay) };
        let replies = choice.topic.is_none() && choice.speaker.is_some();
        choice.addressees.extend(
            last.map(|line| line.event.sender.clone())
                .filter(|sender| replies && Some(sender) != choice.speaker.as_ref()),
        );
        choice
    }

    fn candidates(&self, step: &mut Step) -> Vec<&Member> {
        let able = self.roster.iter().filter(|member| self.can_take_turn(member) && !member.record.passed);
        able.filter(|member| step.reached(member.record.retry_at.max(self.back_at(member)))).collect()
    }

    /// Everyone whom a person has named gets a turn, even if another has answered. A round of everyone ends with the
    /// next person's line.
    fn owed_to_people(&self, now: Millis, candidates: &Candidates) -> Option<Choice> {
        let of_people = self.recent.lines().filter(|line| line.event.sender.kind == ParticipantKind::Person);
        let still_owed = of_people.enumerate().filter(|(newer, line)| {
            (*newer == 0 || line.address.how != How::Everyone) && now < line.heard_at + PATIENCE
        });
        let choice =
            still_owed.filter_map(|(_, line)| Some(next_addressee(line, candidates)?.answering([&line.event]))).last();
        choice.filter(|_| self.host.phase != Phase::Resting)
    }

    /// When a robot has addressed several, each gets a turn before the talk moves on, unless a person speaks.
    fn next_of_several(&self, candidates: &Candidates) -> Option<Choice> {
        let mut since_person = self.recent.lines().take_while(|line| line.event.sender.kind != ParticipantKind::Person);
        next_addressee(since_person.find(|line| line.address.agents.len() > 1)?, candidates)
    }

    /// A robot has asked a person something, or for their approval.
    fn wait_for_person(&self, step: &mut Step) -> Option<Choice> {
        let line = self.recent.last_said().filter(|line| line.event.sender.kind == ParticipantKind::Agent)?;
        let asks_a_person = line.address.is_question && line.address.person.is_some() && line.address.agents.is_empty();
        let saying = if self.has_voices() { line.event.spoken_text().map_or(0, speech_time) } else { 0 };
        let until = line.heard_at + saying + self.charter.limits.answer_ms;
        let waits = (asks_a_person || self.awaits_approval(&line.event)) && self.host.due != Some(Cause::Operator);
        (waits && self.host.phase != Phase::Resting && !step.reached(until))
            .then(|| Choice::nobody(Silence::Asking { until }))
    }

    fn answer_open_question(&self, step: &mut Step, line: &Line, candidates: &Candidates) -> Option<Choice> {
        let is_open = line.address.is_question && line.address.person.is_none();
        is_open.then(|| {
            self.find_expert(step, line, candidates)
                .or_else(|| Some(Choice::of(longest_silent(candidates)?, ReasonCode::OpenQuestion)))
        })?
    }

    /// For a line that addresses nobody who can answer: the role that it asks about, or else the best bidder.
    fn find_expert(&self, step: &mut Step, line: &Line, candidates: &Candidates) -> Option<Choice> {
        let text = Folded::new(line.event.text().unwrap_or_default());
        let is_asked_for =
            |member: &&Member| line.address.is_question && self.role_of(member).is_some_and(|role| text.has_word(role));
        match longest_silent(&candidates.iter().copied().filter(is_asked_for).collect::<Vec<_>>()) {
            Some(holder) => Some(Choice::of(holder, ReasonCode::RoleMatch)),
            None => self.award(step, line, candidates),
        }
    }

    fn chair_among(&self, candidates: &Candidates) -> Option<Choice> {
        let chair = self.chair().filter(|chair| candidates.iter().any(|member| member.id == chair.id))?;
        Some(Choice::of(chair, ReasonCode::RoleMatch))
    }
}

pub(crate) fn longest_silent<'a>(candidates: &Candidates<'a>) -> Option<&'a Member> {
    candidates.iter().copied().min_by_key(|member| member.record.last_turn)
}

fn first_hand(candidates: &Candidates) -> Option<Choice> {
    let raised = candidates.iter().filter(|member| member.record.hand.is_some());
    Some(Choice::of(raised.min_by_key(|member| member.record.hand)?, ReasonCode::RaisedHand))
}

/// The first addressee that has had no turn since. A line from before a restart has none.
fn next_addressee(line: &Line, candidates: &Candidates) -> Option<Choice> {
    let is_owed = |member: &&Member| line.heard_at > 0 && member.record.last_turn < line.number;
    addressee_of(line, &candidates.iter().copied().filter(is_owed).collect::<Vec<_>>())
}

fn addressee_of(line: &Line, candidates: &Candidates) -> Option<Choice> {
    let find = |id: &ParticipantId| candidates.iter().copied().find(|member| member.id == *id);
    let addressed: Vec<_> = line.address.agents.iter().filter_map(find).collect();
    Some(match line.address.how {
        How::ByName => Choice::of(addressed.first()?, ReasonCode::ExplicitAddress),
        How::ByRole => Choice::of(addressed.first()?, ReasonCode::RoleMatch),
        How::Everyone => Choice::of(longest_silent(&addressed)?, ReasonCode::OpenQuestion),
    })
}
