//! How a rehearsal went.

use std::{collections::BTreeMap, time::Duration};

use stackchan_protocol::{Act, ConversationEvent, ParticipantKind};
use stackchan_speech::repeats;

use crate::words::words;

#[derive(Default)]
pub(super) struct Report {
    pub(super) events: Vec<ConversationEvent>,
    /// For each question that expects a fact.
    pub(super) facts: Vec<bool>,
    pub(super) waits: Vec<Duration>,
    pub(super) unanswered: usize,
    pub(super) tokens: u64,
    pub(super) requests: u64,
}

impl Report {
    /// Each with its label.
    pub(super) fn rows(&mut self) -> Vec<(String, String)> {
        let of_robots = || {
            self.events
                .iter()
                .filter(|event| event.sender.kind == ParticipantKind::Agent && event.decision_id.is_some())
        };
        let lines: Vec<_> = of_robots().filter_map(ConversationEvent::spoken_text).collect();
        let lost = of_robots().filter(|event| matches!(event.act, Act::Failure | Act::Refuse)).count();
        let repeated =
            (0..lines.len()).filter(|at| lines[..*at].iter().any(|earlier| repeats(lines[*at], earlier))).count();
        let mut shares = BTreeMap::<&str, usize>::new();
        of_robots().filter(|event| event.is_line()).for_each(|line| *shares.entry(&line.sender.name).or_default() += 1);
        let shares: Vec<_> =
            shares.iter().map(|(name, count)| format!("{name} {}%", count * 100 / lines.len())).collect();
        self.waits.sort();
        let seconds =
            |wait: Option<&Duration>| wait.map_or("-".to_owned(), |wait| format!("{:.1}", wait.as_secs_f32()));
        let median = seconds(self.waits.get(self.waits.len() / 2));
        let longest = seconds(self.waits.last());
        vec![
            (words!("cli-rehearse-first-sound"), words!("cli-rehearse-waits", median, longest)),
            (
                words!("cli-rehearse-facts"),
                share(self.facts.iter().filter(|is_held| **is_held).count(), self.facts.len()),
            ),
            (words!("cli-rehearse-unanswered"), self.unanswered.to_string()),
            (words!("cli-rehearse-lost"), share(lost, of_robots().count())),
            (words!("cli-rehearse-repeated"), share(repeated, lines.len())),
            (words!("cli-rehearse-shares"), shares.join(", ")),
            (words!("cli-rehearse-tokens"), words!("cli-rehearse-use", tokens = self.tokens, requests = self.requests)),
        ]
    }
}

fn share(some: usize, all: usize) -> String {
    format!("{some}/{all} ({}%)", some * 100 / all.max(1))
}
