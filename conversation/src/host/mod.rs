//! Who speaks next, and why. The host passes each event to its parts; `selection` says whom it picks.

pub(crate) mod addressing;
mod bids;
pub(crate) mod choice;
pub(crate) mod course;
pub(crate) mod decision;
mod freshness;
mod patience;
mod people;
mod selection;
pub(crate) mod topics;
mod turns;
mod waiting;

use std::collections::BTreeSet;

use stackchan_protocol::{
    CancelReason, ConversationEvent, EventId, EventKey, HostDecision, HostType, Intent, ParticipantId, Phase,
    ReasonCode,
};

use self::{
    bids::{Bids, Tender},
    choice::{Choice, Silence},
    course::{Cause, Course, Kept, OpenTurn, is_a_contribution, is_a_miss},
    freshness::Freshness,
    patience::Patience,
    people::People,
    selection::Selection,
    topics::Topics,
    turns::Turns,
    waiting::{Lapse, Waiting},
};
use crate::{Millis, air::Air, recent::Line, roster::member::Member, scene::Scene, step::Step};
/// One that was waited for only because it took a free seat needs a yes, once it has kept a turn so long for nothing.
const LONGEST_AWAITED: Millis = 60_000;

#[derive(Debug)]
pub(crate) struct Host {
    pub(crate) course: Course,
    pub(crate) topics: Topics,
    pub(crate) turns: Turns,
    people: People,
    bids: Bids,
    patience: Patience,
    freshness: Freshness,
}

impl Host {
    /// `proven` are the venues that have answered a turn before.
    pub(crate) fn new(now: Millis, kept: Kept, topics: Topics, proven: BTreeSet<ParticipantId>) -> Self {
        Self {
            course: Course::new(now, kept),
            topics,
            turns: Turns::default(),
            people: People::default(),
            bids: Bids::default(),
            patience: Patience::knowing(proven),
            freshness: Freshness::default(),
        }
    }

    pub(crate) fn people(&self) -> &People {
        &self.people
    }

    pub(crate) fn proven_venues(&self) -> &BTreeSet<ParticipantId> {
        self.patience.proven()
    }

    pub(crate) fn turn_timeout_of(&self, scene: &Scene, member: &Member) -> Millis {
        self.waiting(scene).turn_timeout_of(member)
    }

    /// Whether an answer to this line of a person is still to come.
    pub(crate) fn owes_an_answer(&self, scene: &Scene, now: Millis, line: &EventId) -> bool {
        self.people.still_waits(line, now, self.longest_turn(scene))
    }

    fn longest_turn(&self, scene: &Scene) -> Millis {
        let longest = scene.roster.iter().map(|member| self.turn_timeout_of(scene, member)).max();
        longest.unwrap_or(scene.charter().limits.turn_timeout_ms)
    }

    /// A choice that is to become a decision now.
    pub(crate) fn choose(&mut self, scene: &Scene, step: &mut Step, air: Air) -> Option<Choice> {
        let limits = &scene.charter().limits;
        self.people.forget_stale(step.now, self.longest_turn(scene));
        if scene.free_seats().next().is_none() {
            self.course.note_seats_filled();
        }
        if !scene.venues.hosting() {
            self.course.set_due(None);
            return None;
        }
        if let Some(open) = self.course.open()
            && self.course.due().is_none()
        {
            let must_give_way = !open.answers_person && self.selection(scene, air).answer_people(step).is_some();
            if !must_give_way {
                return None;
            }
        }
        if let Some((since, rest)) = self.course.resting_since().zip(limits.rest_ms)
            && step.reached(since + rest)
        {
            self.course.wake();
        }
        let choice = self.selection(scene, air).choose(step);
        self.course.calls_for_a_decision(&choice).then_some(choice)
    }

    /// Also returns what the system voice says first.
    pub(crate) fn draw_up(
        &mut self,
        scene: &Scene,
        now: Millis,
        air: Air,
        choice: &Choice,
    ) -> (HostDecision, Option<String>) {
        let (number, cause) = self.course.begin_decision();
        if let Some(topic) = &choice.topic {
            self.topics.open_planned(topic, speakers(scene));
        } else if choice.moves_on_from.is_some() {
            self.topics.change(self.freshness.spare_topic(scene.language()), speakers(scene));
        }
        if choice.moves_on_from.is_some() || choice.topic.is_some() {
            self.freshness.start_afresh();
        }
        let mut decision = decision::draw_up(scene, now, choice, number, cause);
        decision.topic = self.topics.current().cloned();
        let spoken = decision::words_of_system_voice(
            scene,
            air,
            choice,
            decision.reason_code,
            self.topics.unannounced(),
            self.course.last_number(),
        );
        if choice.speaker.is_some() && choice.answers.is_empty() {
            self.topics.set_announced(true);
        }
        if choice.silence == Some(Silence::Finale) {
            self.topics.start_over();
        }
        self.course.note_silence(choice.silence.clone());
        (decision, spoken.map(|words| words.in_language(scene.language())))
    }

    /// The lasting effects of a decision, which apply however late it comes.
    pub(crate) fn enter_phase(&mut self, scene: &Scene, now: Millis, decision: &HostDecision) {
        self.course.enter_phase(now, decision);
        if !scene.venues.hosting() {
            self.topics.follow(&scene.charter().topics, decision.topic.as_ref());
        }
        if self.course.has_ended() {
            self.people.clear();
        }
    }

    /// Takes in a decision that is in force, and among the recent ones. Returns whether a turn is open now.
    pub(crate) fn adopt(&mut self, scene: &Scene, step: &mut Step, decision: &HostDecision) -> bool {
        self.people.pick_up(decision);
        if let Some(bidders) = self.bids.open(step, decision) {
            for member in scene.roster.iter().filter(|member| member.card.takes_part_in_calls()) {
                if let Some(venue) = member.venue_host() {
                    self.patience.note_bid(venue, bidders.contains(&member.id));
                }
            }
        }
        let Some(speaker) = decision.selected_speaker.as_ref().map(|speaker| speaker.id.clone()) else { return false };
        self.turns.give(&speaker, step.next_number(), scene.roster.iter().map(|member| &member.id));
        // A line can overtake its own decision on the way here.
        if scene.recent.has_line_of(decision) {
            self.people.answered(&decision.answers);
            return false;
        }
        self.course.open_turn(OpenTurn {
            id: decision.decision_id.clone(),
            venue: scene.roster.get(&speaker).and_then(|member| member.venue_host().cloned()),
            speaker,
            answers_person: !decision.answers.is_empty(),
            was_named: decision.reason_code == ReasonCode::ManualOverride,
            since: step.now,
        });
        true
    }

    /// It is not obeyed. But what its turn answered must not be answered again, should this venue come to host.
    pub(crate) fn hear_overtaken(&mut self, scene: &mut Scene, decision: &HostDecision) {
        scene.recent.note_overtaken(decision);
        if scene.recent.has_line_of(decision) {
            self.people.answered(&decision.answers);
        }
    }

    /// With whom it is for, and its place among the turns.
    pub(crate) fn read_line(
        &self,
        scene: &Scene,
        step: &mut Step,
        event: &ConversationEvent,
        heard_at: Millis,
    ) -> Line {
        Line {
            address: addressing::address_of(scene, &self.turns, event),
            number: step.next_number(),
            event: event.clone(),
            heard_at,
        }
    }

    /// Returns whether the line has woken the talk.
    pub(crate) fn hear_person(&mut self, scene: &Scene, line: Line) -> bool {
        // Even one that keeps failing is tried again, if it is the one asked or there is no other.
        let has_other = scene
            .roster
            .iter()
            .any(|member| scene.can_be_asked(member) && self.turns.of(&member.id).retry_at <= line.heard_at);
        for member in scene.roster.iter().filter(|member| !has_other || line.address.agents.contains(&member.id)) {
            self.turns.retry(&member.id);
        }
        let is_picked_up = self.people.hear(line, &scene.recent);
        self.course.note_line_of_person();
        self.turns.forget_passes();
        let wakes = !is_picked_up && matches!(self.course.phase(), Phase::Resting | Phase::Waiting);
        if wakes {
            self.course.wake();
        }
        wakes
    }

    /// Counts a fresh event of an agent: a line, data that it gives in its turn, or a bid.
    pub(crate) fn hear_agent(&mut self, scene: &Scene, now: Millis, event: &ConversationEvent) {
        let member = scene.roster.get(&event.sender.id);
        if is_a_contribution(event) {
            self.course.count_contribution(event);
            self.topics.count_line();
            self.freshness.hear(scene, event);
            self.turns.forget_passes();
            if let Some(decision) = scene.recent.decision_behind(event) {
                self.people.answered(&decision.answers);
                // A line counts for its venue even if it comes after the host has moved on.
                let is_a_repeat = scene
                    .recent
                    .lines()
                    .any(|line| line.event.decision_id == event.decision_id && line.event.key() != event.key());
                if event.is_line()
                    && !is_a_repeat
                    && let Some(venue) = member.and_then(Member::venue_host)
                {
                    self.patience.note_answer(venue);
                }
            }
        }
        if let Some(bidder) = member {
            let travel = self.waiting(scene).time_to_bid(bidder);
            self.bids.note(now, event, travel);
        }
    }

    /// Closes the open turn, if `event` is its speaker's answer.
    pub(crate) fn close_turn_ended_by(&mut self, scene: &mut Scene, now: Millis, air: Air, event: &ConversationEvent) {
        let Some(turn) = self.course.close_turn_ended_by(event) else { return };
        if is_a_miss(event) && self.people.take_correction(&answered_in(scene, &turn)) {
            return scene.venues.expect_decision(now);
        }
        // Another venue's word for that would let it hold up the talk at no cost.
        let is_cut_off = matches!(event.failure_reason(), Some(CancelReason::Stopped | CancelReason::Muted));
        if is_cut_off && turn.venue.is_none() && event.event_id.as_str().starts_with('~') {
            return scene.venues.expect_decision(now);
        }
        if !is_a_contribution(event) {
            if !is_cut_off {
                self.people.let_down(&answered_in(scene, &turn), &turn.speaker);
            }
            self.note_empty_turn(scene, now, air, &turn);
        }
        scene.venues.expect_decision(now);
        if scene.roster.get(&turn.speaker).is_none() {
            return;
        }
        if is_a_miss(event) {
            self.turns.note_miss(&turn.speaker, now);
        } else {
            self.turns.note_answer(&turn.speaker, !is_a_contribution(event));
        }
    }

    /// Returns whether it is a judge's result. Every venue then stops at once, so that no move slips in while the host's decision travels.
    pub(crate) fn take_result(&mut self, scene: &Scene, event: &ConversationEvent) -> bool {
        let is_from_a_judge =
            scene.roster.get(&event.sender.id).is_some_and(|member| scene.is_judge(member) && !scene.is_muted(member));
        if event.intent != Some(Intent::Result) || !event.is_line() || !is_from_a_judge || self.course.is_over() {
            return false;
        }
        self.course.note_result(event.key());
        if scene.venues.is_home() {
            self.course.close();
        }
        true
    }

    /// Gives up on a turn at another venue that will not be answered. Returns whether it did.
    pub(crate) fn watch_speaker(&mut self, scene: &mut Scene, step: &mut Step, air: Air) -> bool {
        let Some(open) = self.course.open().filter(|open| open.speaker.local_agent().is_none()) else { return false };
        let speaker = scene.roster.get(&open.speaker).filter(|speaker| !speaker.muted && !scene.lacks_a_seat(speaker));
        let mut cause = Cause::TurnEnded;
        if let Some(speaker) = speaker
            && let Some(venue) = speaker.venue_host().cloned()
        {
            match self.waiting(scene).lapse_of(step, air, open, speaker, &venue) {
                None => return false,
                Some(Lapse::Unheard) => scene.venues.lose(venue),
                Some(Lapse::Stalled) => {
                    self.patience.distrust(&venue);
                    for member in scene.roster.iter().filter(|member| member.venue_host() == Some(&venue)) {
                        self.turns.bench(&member.id, step.now);
                    }
                }
                Some(Lapse::TrialOver) => {}
            }
            cause = Cause::Timeout;
        }
        if let Some(open) = self.course.give_up_turn() {
            self.people.let_down(&answered_in(scene, &open), &open.speaker);
            self.note_empty_turn(scene, step.now, air, &open);
        }
        self.course.owe_a_decision(cause);
        true
    }

    /// Whether a fresh line of an agent elsewhere is voiced. One that is not is still recorded, and passed on as history.
    pub(crate) fn lets_speak(&mut self, scene: &Scene, line: &ConversationEvent) -> bool {
        let Some(member) = scene.roster.get(&line.sender.id) else { return false };
        if scene.venues.is_home() && (member.muted || !scene.grant_of(member).can_speak || scene.lacks_a_seat(member)) {
            return false;
        }
        let has_the_floor = scene.recent.decision_behind(line).is_some_and(|decision| {
            scene.recent.lines().all(|earlier| earlier.event.decision_id.as_ref() != Some(&decision.decision_id))
        });
        match member.venue_host().filter(|venue| scene.venues.home() != Some(venue)) {
            Some(venue) if !has_the_floor && !scene.seating.vouches_for(member) && !scene.is_judge(member) => {
                self.patience.lets_speak_unasked(venue)
            }
            _ => true,
        }
    }

    pub(crate) fn raise_hand(&mut self, scene: &Scene, step: &mut Step, agent: &ParticipantId) {
        let number = step.next_number();
        if !scene.roster.get(agent).is_some_and(|member| scene.can_take_turn(member)) {
            return;
        }
        self.turns.raise_hand(agent, number);
        if self.course.phase() == Phase::Resting {
            self.course.wake();
        }
    }

    /// A question that a turn has left unanswered, and whose turn that was.
    pub(crate) fn take_let_down(&mut self) -> Option<(ConversationEvent, ParticipantId)> {
        self.people.take_untold()
    }

    pub(crate) fn take_tender(&mut self, scene: &Scene, now: Millis) -> Option<Tender> {
        self.bids.take_tender(now, &scene.recent)
    }

    pub(crate) fn mark_bid(&self, scene: &Scene, now: Millis, event: &mut ConversationEvent) {
        self.bids.mark(now, &scene.recent, event);
    }

    /// For a talk that is opened again. One with seats is a game or a meeting, and opens as it first did.
    pub(crate) fn begin_again(&mut self, scene: &mut Scene) {
        if !scene.charter().members.is_empty() {
            scene.recent.forget_lines();
            self.turns.forget_all();
            self.course.forget_data();
        }
    }

    pub(crate) fn change_topic(&mut self, scene: &Scene, title: String) {
        self.topics.change(title, speakers(scene));
        self.freshness.start_afresh();
    }

    /// Like a person's line, a person's move gets an answer: from whoever must move next.
    pub(crate) fn call_on_next_party(&mut self, scene: &Scene, made: &ConversationEvent) {
        let Some(next) = scene.requests.standing_of(made).and_then(|standing| standing.waits_for()) else { return };
        if self.course.phase() != Phase::Paused && scene.charter().host.kind != HostType::Operator && !made.private {
            self.course.wake();
            self.course.nominate(next.id.clone(), ReasonCode::ExplicitAddress);
        }
    }

    /// For an edited line. Returns the speaker of the open turn, if that is to answer its old words.
    pub(crate) fn correct_line(&mut self, scene: &mut Scene, event: &ConversationEvent) -> Option<ParticipantId> {
        let address = addressing::address_of(scene, &self.turns, event);
        let waits = scene.recent.correct(event, address).is_some_and(|line| self.people.correct(line));
        let open = self.course.open().filter(|open| waits && answered_in(scene, open).contains(&event.event_id))?;
        Some(open.speaker.clone())
    }

    /// For a deleted line. Returns whether the open turn answers it, and so could repeat it.
    pub(crate) fn forget_line(&mut self, scene: &Scene, key: &EventKey) -> bool {
        self.people.answered(std::slice::from_ref(&key.event_id));
        let open = self
            .course
            .open()
            .and_then(|open| scene.recent.decisions().find(|decision| decision.decision_id == open.id));
        open.is_some_and(|decision| decision.follows(key) || decision.answers.contains(&key.event_id))
    }

    /// It counts against the speaker's venue only if others were kept waiting.
    fn note_empty_turn(&mut self, scene: &mut Scene, now: Millis, air: Air, turn: &OpenTurn) {
        if now.saturating_sub(turn.since) >= LONGEST_AWAITED {
            scene.seating.stop_awaiting(&turn.speaker);
        }
        let speaker = scene.roster.get(&turn.speaker);
        if !scene.venues.is_home() || speaker.is_some_and(|speaker| !self.waiting(scene).holds_up_others(speaker, turn))
        {
            return;
        }
        let silent_since = air.idle_since.zip(scene.pace.sent_by()).map(|(idle, sent)| idle.max(sent));
        if let Some((venue, silent_since)) = turn.venue.as_ref().zip(silent_since) {
            self.patience.note_empty_turn(venue, now, now.saturating_sub(silent_since.max(turn.since)));
        }
    }

    fn waiting<'a>(&'a self, scene: &'a Scene) -> Waiting<'a> {
        Waiting { scene, patience: &self.patience }
    }

    fn selection<'a>(&'a self, scene: &'a Scene, air: Air) -> Selection<'a> {
        let Self { course, topics, turns, people, bids, freshness, .. } = self;
        Selection { scene, air, course, turns, topics, freshness, people, bids, waiting: self.waiting(scene) }
    }
}

/// The people's lines that the turn is to answer.
fn answered_in(scene: &Scene, turn: &OpenTurn) -> Vec<EventId> {
    let decision = scene.recent.decisions().find(|decision| decision.decision_id == turn.id);
    decision.map(|decision| decision.answers.clone()).unwrap_or_default()
}

fn speakers(scene: &Scene) -> usize {
    scene.roster.iter().filter(|member| scene.can_be_asked(member)).count()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::testing::{at, line, scene};

    #[test]
    fn an_open_turn_gives_way_to_a_person_but_not_once_it_answers_one() {
        let scene = scene(json!({}), &["ao", "midori"]);
        let air = Air { idle_since: Some(0), has_voices: true };
        let mut host = Host::new(0, Kept::default(), Topics::default(), BTreeSet::new());
        let mut pick_after = |said: Option<&str>| {
            let mut picked = None;
            at(1000, |step| {
                if let Some(text) = said {
                    let line = host.read_line(&scene, step, &line("@p", text), step.now);
                    host.hear_person(&scene, line);
                }
                let Some(choice) = host.choose(&scene, step, air) else { return };
                let (decision, _) = host.draw_up(&scene, step.now, air, &choice);
                host.adopt(&scene, step, &decision);
                picked = Some((decision.selected_speaker.unwrap().name, decision.reason_code));
            });
            picked
        };
        assert_eq!(pick_after(None), Some(("ao".into(), ReasonCode::LongestSilent)));
        assert_eq!(pick_after(None), None);
        assert_eq!(pick_after(Some("midori, how are you?")), Some(("midori".into(), ReasonCode::ExplicitAddress)));
        assert_eq!(pick_after(Some("ao, and you?")), None);
    }
}
