//! Noticing a talk that goes round in circles, and having something else to talk about.

use std::collections::VecDeque;

use stackchan_protocol::{ConversationEvent, HostType, Language, Staleness, text};
use stackchan_speech::{repeats, sentences};

use crate::{bounded::push_bounded, scene::Scene};

/// The talk is stale once so many of its last [`LOOKED_AT`] lines are.
const STALE_LINES: usize = 3;
const LOOKED_AT: usize = 4;
/// How far back a line may find what it repeats.
const REMEMBERED: usize = 8;
/// A sentence that is no longer, such as "Oh, Ao!", adds nothing to a compliment.
const ASIDE_BYTES: usize = 18;
const COMPLIMENTS: &str = "thank|you're welcome|you too|so kind|too kind|so sweet|you're the best|you're right|\
    you are right|you're amazing|you are amazing|you're great|you are great|you're wonderful|you are wonderful|\
    great point|good point|great idea|well said|i agree|agree more|appreciate|my pleasure|glad you|means a lot|\
    ありがと|こちらこそ|どういたしまして|さすが|すごいね|すごいです|素敵|すてき|その通り|そのとおり|同感|優しいね|やさしいね|いいね|照れ|感謝";

#[derive(Debug, Default)]
pub(super) struct Freshness {
    /// How the last lines of small talk were stale, if they were, oldest first.
    verdicts: VecDeque<Option<Staleness>>,
    topics_used: usize,
}

impl Freshness {
    /// For an agent's line, which is the newest of the recent ones.
    pub(super) fn hear(&mut self, scene: &Scene, line: &ConversationEvent) {
        let Some(text) = line.spoken_text() else { return };
        if line.request.is_some() || !line.answers.is_empty() {
            return self.start_afresh();
        }
        let mut earlier = scene.recent.lines().skip(1).take(REMEMBERED).filter_map(|earlier| earlier.event.text());
        let verdict = if is_only_a_compliment(text) {
            Some(Staleness::Compliments)
        } else {
            earlier.any(|earlier| repeats(text, earlier)).then_some(Staleness::Repetition)
        };
        push_bounded(&mut self.verdicts, verdict, LOOKED_AT);
    }

    pub(super) fn staleness(&self, scene: &Scene) -> Option<Staleness> {
        let picks_topics = matches!(scene.charter().host.kind, HostType::Policy | HostType::SystemVoice);
        // A game repeats itself by its rules.
        let is_a_game = scene.charter().members.iter().any(|seat| seat.needs_no_turn());
        if !scene.charter().manners.move_on || !picks_topics || is_a_game || scene.venues.standing_in() {
            return None;
        }
        let stale = self.verdicts.iter().flatten().count();
        let compliments = self.verdicts.iter().filter(|verdict| **verdict == Some(Staleness::Compliments)).count();
        (stale >= STALE_LINES).then_some(if compliments * 2 > stale {
            Staleness::Compliments
        } else {
            Staleness::Repetition
        })
    }

    /// What has been said so far no longer counts.
    pub(super) fn start_afresh(&mut self) {
        self.verdicts.clear();
    }

    pub(super) fn spare_topic(&mut self, language: Language) -> String {
        let topics = text!("host-spare-topics").in_language(language);
        self.topics_used += 1;
        topics.split(" / ").cycle().nth(self.topics_used - 1).unwrap_or_default().to_owned()
    }
}

fn is_only_a_compliment(text: &str) -> bool {
    let praises = |words: &str| {
        let words = words.to_lowercase().replace('’', "'");
        COMPLIMENTS.split('|').any(|compliment| words.contains(compliment))
    };
    praises(text)
        && !text.contains(['?', '？'])
        && !text.contains(char::is_numeric)
        && sentences(text).iter().all(|sentence| sentence.len() <= ASIDE_BYTES || praises(sentence))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn praise_with_a_question_or_a_remark_of_its_own_is_more_than_a_compliment() {
        let cases = [
            ("Oh, Ao! You're the best.", true),
            ("こちらこそ、ありがとう！", true),
            ("Thanks! Have you ever seen snow?", false),
            ("いいね。ぼくは海より山のほうが好きだな。", false),
            ("Yes.", false),
        ];
        cases.iter().for_each(|(text, is_it)| assert_eq!(is_only_a_compliment(text), *is_it, "{text}"));
    }
}
