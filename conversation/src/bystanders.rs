//! People who speak aloud near the robots. Several microphones hear them, and hear the robots too.

use std::collections::{BTreeSet, VecDeque};

use stackchan_protocol::{
    Act, AgentId, ErrorCode, GatewayFrame, Heard, Language, ParticipantId, ParticipantKind, ParticipantRef,
    ProtocolError,
};

use crate::{Conversation, Millis, language::Folded, recent::push_bounded, step::Step, wording};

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
pub(crate) struct Bystanders {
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
    pub(crate) fn is_speaking(&self, step: &mut Step) -> bool {
        self.speaking.as_ref().is_some_and(|(since, _)| !step.reached(since + LONGEST_WAIT))
    }

    pub(crate) fn note_spoken(&mut self, text: &str) {
        (self.speaking, self.has_waited) = (None, false);
        push_bounded(&mut self.spoken, (None, Pairs::of(text)), 2);
    }

    pub(crate) fn note_silence(&mut self, now: Millis) {
        self.spoken.iter_mut().for_each(|(over_at, _)| *over_at = over_at.or(Some(now)));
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

impl Conversation {
    pub(crate) fn wait_for_bystander(&mut self, now: Millis, agent: &AgentId) {
        if self.check_ears(agent).is_err() {
            return;
        }
        if !std::mem::replace(&mut self.bystanders.has_waited, true) {
            self.bystanders.speaking = Some((now, BTreeSet::new()));
        }
        if let Some((_, listeners)) = &mut self.bystanders.speaking {
            listeners.insert(agent.clone());
        }
    }

    pub(crate) fn hear_bystander(&mut self, step: &mut Step, agent: &AgentId, heard: &Heard) {
        self.bystanders.speaking.take_if(|(_, listeners)| listeners.remove(agent) && listeners.is_empty());
        let text = heard.text.replace(char::is_control, " ").trim().to_owned();
        if text.is_empty() {
            return;
        }
        if let Err(error) = self.check_ears(agent) {
            return step.send(agent, GatewayFrame::Error(error.in_conversation(self.id())));
        }
        let sentence = Sentence {
            told_by: [agent.clone()].into(),
            told_at: step.now,
            ended_at: heard.age_ms.map(|age| step.now.saturating_sub(age)),
            pairs: Pairs::of(&text),
        };
        let is_stale = heard.age_ms.is_some_and(|age| age > STALE);
        if is_stale || sentence.pairs.0.is_empty() || !self.bystanders.note_if_new(agent, sentence) {
            return;
        }
        self.bystanders.speaking = None;
        let name = wording::bystander_name(Language::of(&text)).to_owned();
        let sender = ParticipantRef { id: ParticipantId::bystander(), name, kind: ParticipantKind::Person };
        let event = self.new_event(sender, Act::Inform, text.into());
        self.commit(step, event);
    }

    fn check_ears(&self, agent: &AgentId) -> Result<(), ProtocolError> {
        let (code, message) = match self.roster.agent(agent) {
            _ if self.is_over() => (ErrorCode::ConversationEnded, "the conversation has ended"),
            None => (ErrorCode::NotJoined, "join the conversation before passing on what you hear"),
            Some(member) if self.is_muted(member) => {
                (ErrorCode::NotGranted, "you are muted, or your grant lacks canSpeak")
            }
            Some(_) => return Ok(()),
        };
        Err(ProtocolError::new(code, message))
    }
}
