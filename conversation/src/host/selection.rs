//! Whom the host picks, and why. The rules stand in the order of their rank.

use stackchan_protocol::{HostType, ParticipantId, ParticipantKind, Phase, ReasonCode};

use super::{
    bids::Bids,
    choice::{Choice, Silence},
    course::{Cause, Course},
    freshness::Freshness,
    people::{PATIENCE, People},
    topics::Topics,
    turns::Turns,
    waiting::Waiting,
};
use crate::{
    Millis,
    air::Air,
    language::Folded,
    recent::{How, Line},
    roster::member::Member,
    scene::Scene,
    speech_time,
    step::Step,
};

/// Those who could take a turn and have not just let one go.
type Candidates<'a> = [&'a Member];

/// All that a choice goes by. It changes none of it.
pub(super) struct Selection<'a> {
    pub(super) scene: &'a Scene,
    pub(super) air: Air,
    pub(super) course: &'a Course,
    pub(super) turns: &'a Turns,
    pub(super) topics: &'a Topics,
    pub(super) freshness: &'a Freshness,
    pub(super) people: &'a People,
    pub(super) bids: &'a Bids,
    pub(super) waiting: Waiting<'a>,
}

impl Selection<'_> {
    pub(super) fn choose(&self, step: &mut Step) -> Choice {
        if let Some(choice) = self.obey_steering() {
            return choice;
        }
        let choice = self.choose_by_the_rules(step);
        let is_idle = matches!(
            choice.silence,
            Some(
                Silence::OnlyAnswers
                    | Silence::Resting
                    | Silence::TooFewAgents
                    | Silence::Failing
                    | Silence::NothingToSay
            )
        );
        if is_idle && let Some(by_hand) = self.first_hand(&self.those_by_hand()) {
            return by_hand;
        }
        choice
    }

    fn choose_by_the_rules(&self, step: &mut Step) -> Choice {
        let candidates = self.candidates(step);
        let for_people = self.answer_people(step).or_else(|| self.owed_to_people(step.now, &candidates));
        if let Some(choice) = for_people.or_else(|| self.wait_for_person(step)) {
            return choice;
        }
        let limit = self.scene.charter().limits.robot_turns;
        if limit == 0 {
            return Choice::nobody(Silence::OnlyAnswers);
        }
        if self.course.phase() == Phase::Resting || self.course.must_rest(limit) {
            return Choice::nobody(Silence::Resting);
        }
        if !self.course.has_started() {
            return Choice::nobody(Silence::EmptySeats(
                self.scene.free_seats().map(|seat| seat.name.clone()).collect(),
            ));
        }
        self.continue_talk(step, candidates)
    }

    /// The turn that answers the next person, if anyone waits and anyone can.
    pub(super) fn answer_people(&self, step: &mut Step) -> Option<Choice> {
        let first = self.people.first()?;
        if self.course.phase() == Phase::Paused
            || self.course.is_closing()
            || self.scene.charter().host.kind == HostType::Operator
        {
            return None;
        }
        let candidates = self.candidates(step);
        // Where agents have jobs, each question must find its own. Otherwise one turn answers all of one person's.
        let has_experts = candidates.iter().any(|member| member.card.takes_part_in_calls());
        let addressed = self.people.waiting().find_map(|line| Some((line, self.addressee_of(line, &candidates)?)));
        let (line, choice) = addressed.or_else(|| {
            let line = if has_experts { first } else { self.people.with_author_of(first).last()? };
            let reason = if line.address.is_question { ReasonCode::OpenQuestion } else { ReasonCode::LongestSilent };
            let choice = (self.seer_among(line, &candidates))
                .or_else(|| self.find_expert(step, line, &candidates))
                .or_else(|| self.chair_among(&candidates));
            Some((line, choice.or_else(|| Some(Choice::of(self.longest_silent(&candidates)?, reason)))?))
        })?;
        let choice = choice.answering([&line.event]);
        Some(if has_experts {
            choice
        } else {
            choice.answering(self.people.with_author_of(line).map(|line| &line.event))
        })
    }

    /// What an operator or a moderator has asked for comes before every rule, under every type of host.
    fn obey_steering(&self) -> Option<Choice> {
        let phase = self.course.wanted_phase();
        if phase == Phase::Ended || (self.course.is_closing() && self.air.idle_since.is_some()) {
            return Some(Choice::nobody(Silence::Ended));
        }
        if self.course.is_closing() {
            return Some(Choice::nobody(Silence::Closing));
        }
        let nominee = self.course.nominee().and_then(|(id, reason)| Some((self.scene.roster.get(id)?, *reason)));
        if let Some((nominee, reason)) = nominee.filter(|(nominee, _)| self.scene.can_take_turn(nominee)) {
            let waiting = self.people.first().into_iter().flat_map(|first| self.people.with_author_of(first));
            let choice = Choice::of(nominee, reason).answering(waiting.map(|line| &line.event));
            return Some(if phase == Phase::Paused { Choice { phase, ..choice } } else { choice });
        }
        if phase == Phase::Paused {
            return Some(Choice::nobody(Silence::Paused));
        }
        (self.scene.charter().host.kind == HostType::Operator).then(|| Choice::nobody(Silence::OperatorPicks))
    }

    fn continue_talk(&self, step: &mut Step, mut candidates: Vec<&Member>) -> Choice {
        let is_benched =
            |member: &Member| self.turns.is_benched(&member.id, step.now) || step.now < self.waiting.back_at(member);
        // One that speaks only by hand is someone to talk with for as long as it has the last word.
        let is_in_the_talk = |member: &Member| {
            !member.card.capabilities.only_by_hand
                || self.scene.recent.last_said().is_some_and(|line| line.event.sender.id == member.id)
        };
        let able = self.scene.roster.iter().filter(|member| self.scene.can_take_turn(member));
        let present = able.filter(|member| !is_benched(member) && is_in_the_talk(member)).count();
        if present < 2 && self.course.due() != Some(Cause::Operator) {
            let is_failing =
                self.scene.roster.iter().any(|member| self.scene.can_take_turn(member) && is_benched(member));
            let why = if is_failing { Silence::Failing } else { Silence::TooFewAgents };
            return Choice::nobody(if self.scene.hush.is_on() { Silence::Hushed } else { why });
        }
        // Data given in a turn answers the last line as a line would.
        let last = if self.course.gave_data().is_some() { None } else { self.scene.recent.last_said() };
        let last_speaker = self.course.gave_data().or(last.map(|line| &line.event.sender.id));
        let chair_spoke_last = self.scene.chair().is_some_and(|chair| Some(&chair.id) == last_speaker);
        // A judge is called on only by name, or as the host.
        let mut everyone: Vec<_> = candidates.iter().copied().filter(|member| !self.scene.is_judge(member)).collect();
        // Of those who have not spoken yet, the charter's first seat goes first, whoever came first.
        everyone.sort_by_key(|member| {
            self.scene.charter().members.iter().position(|seat| member.seat.as_ref() == Some(&seat.name))
        });
        let mut players = everyone.clone();
        for some in [&mut candidates, &mut players].into_iter().filter(|some| some.len() > 1) {
            some.retain(|member| Some(&member.id) != last_speaker);
        }
        let mut by_hand = self.those_by_hand();
        by_hand.retain(|member| Some(&member.id) != last_speaker);
        // A hosting seat takes every other turn itself.
        let longest_wait = present * if self.scene.chair().is_some() { 4 } else { 2 };
        let starving = self.longest_silent(&players).filter(|member| {
            self.turns.of(&member.id).turns_waited >= longest_wait
                && !self.scene.chair().is_some_and(|chair| self.scene.is_judge(chair))
        });
        let choice = (self.move_on(&players))
            .or_else(|| self.open_next_topic(&everyone, true))
            .or_else(|| starving.map(|member| Choice::of(member, ReasonCode::LongestSilent)))
            .or_else(|| self.first_hand(&[&candidates[..], &by_hand].concat()))
            .or_else(|| self.next_of_several(&candidates))
            .or_else(|| if chair_spoke_last { None } else { self.chair_among(&candidates) })
            .or_else(|| self.addressee_of(last?, &candidates))
            .or_else(|| self.answer_open_question(step, last?, &players))
            .or_else(|| self.open_next_topic(&everyone, false))
            .or_else(|| Some(Choice::of(self.longest_silent(&players)?, ReasonCode::LongestSilent)));
        let Some(mut choice) = choice else { return Choice::nobody(Silence::NothingToSay) };
        let replies = choice.topic.is_none() && choice.moves_on_from.is_none() && choice.speaker.is_some();
        choice.addressees.extend(
            last.map(|line| line.event.sender.clone())
                .filter(|sender| replies && Some(sender) != choice.speaker.as_ref()),
        );
        choice
    }

    fn candidates(&self, step: &mut Step) -> Vec<&Member> {
        let able = self
            .scene
            .roster
            .iter()
            .filter(|member| self.scene.can_take_turn(member) && !self.turns.of(&member.id).passed)
            .filter(|member| !member.card.capabilities.only_by_hand);
        able.filter(|member| step.reached(self.turns.of(&member.id).retry_at.max(self.waiting.back_at(member))))
            .collect()
    }

    /// No rule but a raised hand picks these.
    fn those_by_hand(&self) -> Vec<&Member> {
        let able = self.scene.roster.iter().filter(|member| self.scene.can_take_turn(member));
        able.filter(|member| member.card.capabilities.only_by_hand).collect()
    }

    /// Everyone whom a person has named gets a turn, even if another has answered. A round of everyone ends with the
    /// next person's line.
    fn owed_to_people(&self, now: Millis, candidates: &Candidates) -> Option<Choice> {
        if self.course.phase() == Phase::Resting {
            return None;
        }
        let of_people = self.scene.recent.lines().filter(|line| line.event.sender.kind == ParticipantKind::Person);
        let still_owed = of_people.enumerate().filter(|(newer, line)| {
            (*newer == 0 || line.address.how != How::Everyone) && now < line.heard_at + PATIENCE
        });
        still_owed.filter_map(|(_, line)| Some(self.next_addressee(line, candidates)?.answering([&line.event]))).last()
    }

    /// When a robot has addressed several, each gets a turn before the talk moves on, unless a person speaks.
    fn next_of_several(&self, candidates: &Candidates) -> Option<Choice> {
        let mut since_person =
            self.scene.recent.lines().take_while(|line| line.event.sender.kind != ParticipantKind::Person);
        self.next_addressee(since_person.find(|line| line.address.agents.len() > 1)?, candidates)
    }

    /// A robot has asked a person something, or for their approval.
    fn wait_for_person(&self, step: &mut Step) -> Option<Choice> {
        let line = self.scene.recent.last_said().filter(|line| line.event.sender.kind == ParticipantKind::Agent)?;
        let asks_a_person = line.address.is_question && line.address.person.is_some() && line.address.agents.is_empty();
        let saying = if self.air.has_voices { line.event.spoken_text().map_or(0, speech_time) } else { 0 };
        let until = line.heard_at + saying + self.scene.charter().limits.answer_ms;
        let waits = (asks_a_person || self.scene.requests.awaits_approval(&line.event))
            && self.course.due() != Some(Cause::Operator);
        (waits && self.course.phase() != Phase::Resting && !step.reached(until))
            .then(|| Choice::nobody(Silence::Asking { until }))
    }

    fn answer_open_question(&self, step: &mut Step, line: &Line, candidates: &Candidates) -> Option<Choice> {
        if !line.address.is_question || line.address.person.is_some() {
            return None;
        }
        self.find_expert(step, line, candidates)
            .or_else(|| Some(Choice::of(self.longest_silent(candidates)?, ReasonCode::OpenQuestion)))
    }

    /// For a line that addresses nobody who can answer: the role that it asks about, or else the best bidder.
    fn find_expert(&self, step: &mut Step, line: &Line, candidates: &Candidates) -> Option<Choice> {
        let text = Folded::new(line.event.text().unwrap_or_default());
        let is_asked_for = |member: &&Member| {
            line.address.is_question && self.scene.role_of(member).is_some_and(|role| text.has_word(role))
        };
        match self.longest_silent(&candidates.iter().copied().filter(is_asked_for).collect::<Vec<_>>()) {
            Some(holder) => Some(Choice::of(holder, ReasonCode::RoleMatch)),
            None => self.award(step, line, candidates),
        }
    }

    /// One that can be shown a picture of this line's author, if they wait with one.
    fn seer_among(&self, line: &Line, candidates: &Candidates) -> Option<Choice> {
        self.people.with_author_of(line).find(|line| line.event.has_picture)?;
        let seers: Vec<_> = candidates.iter().copied().filter(|member| member.card.capabilities.sees).collect();
        Some(Choice::of(self.longest_silent(&seers)?, ReasonCode::CapabilityMatch))
    }

    fn chair_among(&self, candidates: &Candidates) -> Option<Choice> {
        let chair = self.scene.chair().filter(|chair| candidates.iter().any(|member| member.id == chair.id))?;
        Some(Choice::of(chair, ReasonCode::RoleMatch))
    }

    /// A call, or the best bidder that is still a candidate. `None` if nobody bids, or all who did have failed.
    fn award(&self, step: &mut Step, question: &Line, candidates: &Candidates) -> Option<Choice> {
        let key = question.event.key();
        let mut bidders =
            candidates.iter().filter(|member| member.card.takes_part_in_calls() && member.id != key.sender);
        let Some(call) = self.bids.call_for(&key) else {
            return bidders.next().map(|_| Choice::nobody(Silence::Calling(key)));
        };
        if bidders.any(|member| {
            !call.bids.contains_key(&member.id)
                && !step.reached(call.closes_at.saturating_add(self.waiting.time_to_bid(member)))
        }) {
            return Some(Choice::nobody(Silence::Calling(key)));
        }
        // One that has had its turn at this question is not awarded it again.
        let untried = candidates.iter().filter(|member| self.last_turn(member) < call.number);
        let bids =
            untried.filter_map(|member| Some((*call.bids.get(&member.id)?, *member))).filter(|(bid, _)| *bid > 0.0);
        let (_, best) =
            bids.max_by(|(a, one), (b, other)| a.total_cmp(b).then(self.last_turn(other).cmp(&self.last_turn(one))))?;
        Some(Choice::of(best, ReasonCode::CapabilityMatch))
    }

    /// For a talk that has gone stale: the plan's next topic before its time, or else one of the host's own.
    fn move_on(&self, candidates: &Candidates) -> Option<Choice> {
        let staleness = self.freshness.staleness(self.scene)?;
        let choice = Choice::of(self.longest_silent(candidates)?, ReasonCode::TopicPlan);
        let topic = self.scene.charter().topics.get(self.topics.next()).cloned();
        Some(Choice { topic, moves_on_from: Some(staleness), ..choice })
    }

    /// The plan's next topic, once the current one has had its lines; with `only_if_overrun`, a few more.
    fn open_next_topic(&self, candidates: &Candidates, only_if_overrun: bool) -> Option<Choice> {
        let next = self.topics.due(only_if_overrun)?;
        let follows_plan = matches!(self.scene.charter().host.kind, HostType::Policy | HostType::SystemVoice);
        if !follows_plan || self.scene.charter().topics.is_empty() || self.scene.venues.standing_in() {
            return None;
        }
        let Some(topic) = self.scene.charter().topics.get(next) else {
            return self.scene.has_system_voice().then(|| Choice::nobody(Silence::Finale));
        };
        let is_meant = |member: &&&Member| {
            topic.first.as_deref().is_some_and(|first| {
                self.scene.role_of(member) == Some(first)
                    || self.scene.roster.find(first).is_some_and(|found| found.id == member.id)
            })
        };
        let meant: Vec<_> = candidates.iter().filter(is_meant).copied().collect();
        let speaker = self.longest_silent(&meant).or_else(|| self.longest_silent(candidates))?;
        Some(Choice { topic: Some(topic.clone()), ..Choice::of(speaker, ReasonCode::TopicPlan) })
    }

    fn longest_silent<'a>(&self, candidates: &Candidates<'a>) -> Option<&'a Member> {
        candidates.iter().copied().min_by_key(|member| self.last_turn(member))
    }

    fn first_hand(&self, candidates: &Candidates) -> Option<Choice> {
        let raised = candidates.iter().filter(|member| self.turns.of(&member.id).hand.is_some());
        Some(Choice::of(raised.min_by_key(|member| self.turns.of(&member.id).hand)?, ReasonCode::RaisedHand))
    }

    /// The first addressee that has had no turn since. A line from before a restart has none.
    fn next_addressee(&self, line: &Line, candidates: &Candidates) -> Option<Choice> {
        // Under another venue's host, the turn can have got here before the line.
        let has_had_its_turn = |member: &Member| {
            self.last_turn(member) >= line.number || self.scene.recent.gave_a_turn_for(&member.id, &line.event.event_id)
        };
        let is_owed = |member: &&Member| line.heard_at > 0 && !has_had_its_turn(member);
        self.addressee_of(line, &candidates.iter().copied().filter(is_owed).collect::<Vec<_>>())
    }

    fn addressee_of(&self, line: &Line, candidates: &Candidates) -> Option<Choice> {
        let find = |id: &ParticipantId| candidates.iter().copied().find(|member| member.id == *id);
        let addressed: Vec<_> = line.address.agents.iter().filter_map(find).collect();
        Some(match line.address.how {
            How::ByName => Choice::of(addressed.first()?, ReasonCode::ExplicitAddress),
            How::ByRole => Choice::of(addressed.first()?, ReasonCode::RoleMatch),
            How::Everyone => Choice::of(self.longest_silent(&addressed)?, ReasonCode::OpenQuestion),
        })
    }

    fn last_turn(&self, member: &Member) -> u64 {
        self.turns.of(&member.id).last_turn
    }
}
