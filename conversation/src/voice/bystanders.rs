//! People who speak aloud near the robots. Several microphones hear them, and hear the robots too.

use std::collections::{BTreeSet, VecDeque};

use stackchan_protocol::{AgentId, ErrorCode, ProtocolError, text};

use crate::{Millis, bounded::push_bounded, language::Folded, rules::drafts, scene::Scene, step::Step};
/// How long the robots wait for a sentence that has begun.
const LONGEST_WAIT: Millis = 10_000;
/// How much later than the first another microphone's version may come, and an echo after its line.
const REMEMBERED_FOR: Millis = 10_000;
/// Sentences that ended this close together are one, however differently they were understood.
const SAME_END: Millis = 700;
/// What ended longer ago than this would only puzzle.
const STALE: Millis = 15_000;
/// A sentence that ended this long after a line is no echo of it.
const ECHO_ENDS: Millis = 1_000;
/// Fewer letter pairs than this are in any line by chance.
const SHORTEST_ECHO: usize = 5;
const KEPT: usize = 8;

#[derive(Debug, Default)]
pub(super) struct Bystanders {
    /// Since when one has been speaking, and the agents that have yet to tell what they said.
    speaking: Option<(Millis, BTreeSet<AgentId>)>,
    /// The robots wait once between two lines, so that a noisy hall cannot silence them.
    has_waited: bool,
    heard: VecDeque<Sentence>,
    /// The robots' own lines, each with when it ended, if it has.
    spoken: VecDeque<(Option<Millis>, Pairs)>,
}

#[derive(Debug)]
struct Sentence {
    told_by: BTreeSet<AgentId>,
    told_at: Millis,
    ended_at: Option<Millis>,
    pairs: Pairs,
}

/// A text's pairs of neighbouring letters, which compare alike in both languages.
#[derive(Debug)]
struct Pairs(BTreeSet<(char, char)>);

impl Bystanders {
    pub(super) fn is_speaking(&self, step: &mut Step) -> bool {
        self.speaking.as_ref().is_some_and(|(since, _)| !step.reached(since + LONGEST_WAIT))
    }

    pub(super) fn note_spoken(&mut self, text: &str) {
        self.speaking = None;
        self.has_waited = false;
        push_bounded(&mut self.spoken, (None, Pairs::of(text)), 2);
    }

    pub(super) fn note_silence(&mut self, now: Millis) {
        self.spoken.iter_mut().for_each(|(over_at, _)| *over_at = over_at.or(Some(now)));
    }

    /// The agent's microphone has picked up the start of a sentence.
    pub(super) fn wait_for(&mut self, now: Millis, agent: &AgentId) {
        if !std::mem::replace(&mut self.has_waited, true) {
            self.speaking = Some((now, BTreeSet::new()));
        }
        if let Some((_, listeners)) = &mut self.speaking {
            listeners.insert(agent.clone());
        }
    }

    pub(super) fn stop_waiting_for(&mut self, agent: &AgentId) {
        self.speaking.take_if(|(_, listeners)| listeners.remove(agent) && listeners.is_empty());
    }

    /// Returns whether it is a person's new sentence.
    pub(super) fn hear(&mut self, now: Millis, agent: &AgentId, text: &str, age_ms: Option<u64>) -> bool {
        let sentence = Sentence {
            told_by: [agent.clone()].into(),
            told_at: now,
            ended_at: age_ms.map(|age| now.saturating_sub(age)),
            pairs: Pairs::of(text),
        };
        let is_stale = age_ms.is_some_and(|age| age > STALE);
        if is_stale || sentence.pairs.0.is_empty() || !self.note_if_new(agent, sentence) {
            return false;
        }
        self.speaking = None;
        true
    }

    /// Whether it is neither a robot's line nor another microphone's sentence over again.
    fn note_if_new(&mut self, agent: &AgentId, sentence: Sentence) -> bool {
        if self.spoken.iter().any(|(over_at, line)| sentence.echoes(line, *over_at)) {
            return false;
        }
        // One that the same microphone tells again has been said again.
        let mut of_others = self.heard.iter_mut().rev().filter(|earlier| !earlier.told_by.contains(agent));
        if let Some(earlier) = of_others.find(|earlier| sentence.repeats(earlier)) {
            earlier.told_by.insert(agent.clone());
            return false;
        }
        push_bounded(&mut self.heard, sentence, KEPT);
        true
    }
}

impl Sentence {
    /// An answer often repeats a part of the question, so after the line that alone makes no echo.
    fn echoes(&self, line: &Pairs, over_at: Option<Millis>) -> bool {
        let shared = self.pairs.shared_with(line);
        let could_be_it = match (over_at, self.ended_at) {
            (None, _) => true,
            (Some(over_at), Some(ended_at)) => ended_at < over_at + ECHO_ENDS,
            (Some(over_at), None) => self.told_at < over_at + REMEMBERED_FOR && shared * 2 >= line.0.len(),
        };
        could_be_it && self.pairs.0.len() >= SHORTEST_ECHO && shared * 10 >= self.pairs.0.len() * 8
    }

    fn repeats(&self, earlier: &Self) -> bool {
        let ended_together = self.ended_at.zip(earlier.ended_at).is_some_and(|(a, b)| a.abs_diff(b) <= SAME_END);
        let shorter = self.pairs.0.len().min(earlier.pairs.0.len());
        let sounds_alike = self.pairs.shared_with(&earlier.pairs) * 10 >= shorter * 6;
        ended_together || (sounds_alike && self.told_at < earlier.told_at + REMEMBERED_FOR)
    }
}

impl Pairs {
    fn of(text: &str) -> Self {
        let folded = Folded::new(text).into_text();
        let letters = folded.chars().filter(|c| c.is_alphanumeric());
        Self([' '].into_iter().chain(letters.clone()).zip(letters).collect())
    }

    fn shared_with(&self, other: &Self) -> usize {
        self.0.intersection(&other.0).count()
    }
}

/// Whether the agent may pass on what it hears.
pub(super) fn check_ears(scene: &Scene, agent: &AgentId, is_over: bool) -> Result<(), ProtocolError> {
    match scene.roster.agent(agent) {
        _ if is_over => Err(drafts::ended()),
        None => Err(ProtocolError::because(ErrorCode::NotJoined, text!("refusal-join-to-hear"))),
        Some(member) if scene.is_muted(member) => {
            Err(ProtocolError::because(ErrorCode::NotGranted, text!("refusal-muted")))
        }
        Some(_) => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::agent;

    #[test]
    fn a_sentence_counts_once_across_microphones_and_a_robot_s_echo_never() {
        let mut bystanders = Bystanders::default();
        bystanders.note_spoken("The kit costs eighty dollars.");
        let mut hears = |microphone, text| bystanders.hear(1000, &agent(microphone), text, None);
        assert!(!hears("a", "the kit costs eighty"));
        assert!(hears("a", "Where can I buy one?"));
        assert!(!hears("b", "where can i buy one"));
        assert!(hears("a", "Where can I buy one?"), "the same microphone has heard it said again");
    }
}
