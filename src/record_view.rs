//! A conversation's record as lines for people to read.

use std::collections::VecDeque;

use stackchan_conversation::{Entry, Movement};
use stackchan_protocol::{
    Act, CancelReason, ContentType, ConversationEvent, HostDecision, ParticipantKind, Phase, Signed, wire_name,
};

use crate::{process::printable, words::words};

const DECISIONS_KEPT: usize = 32;

/// Shows each line with the reason for its turn, which it takes from the decisions that went before.
pub(crate) struct RecordView {
    own_venue: String,
    decisions: VecDeque<HostDecision>,
}

impl RecordView {
    pub(crate) fn new(own_venue: &str) -> Self {
        Self { own_venue: own_venue.to_owned(), decisions: VecDeque::new() }
    }

    /// `None` for an entry that shows only through others.
    pub(crate) fn show(&mut self, entry: &Entry) -> Option<String> {
        let text = match entry {
            Entry::Event { event, .. } if event.redacted => {
                format!("-- {}", words!("cli-log-deleted", name = event.sender.name))
            }
            Entry::Event { event, .. } if event.notice => format!("-- {}", event.text()?),
            Entry::Event { event, .. }
                if event.call_id.is_some() && event.confidence.is_none() && event.text().is_none() =>
            {
                return None;
            }
            Entry::Event { event, .. }
                if event.private && event.targets == [event.sender.clone()] && event.content["passages"].is_array() =>
            {
                let passages = event.content["passages"].as_array()?.iter();
                let places = passages.map(|it| {
                    format!(
                        "{} {}",
                        it["source"].as_str().unwrap_or_default(),
                        it["heading"].as_str().unwrap_or_default()
                    )
                });
                let places: Vec<_> = places.map(|place| place.trim_end().to_owned()).collect();
                format!("-- {}", words!("cli-log-passages", name = event.sender.name, places = places.join("; ")))
            }
            Entry::Event { event, .. } if let Some(news) = empty_turn(event) => format!("-- {news}"),
            Entry::Event { event, venue } => self.show_event(event, venue.as_deref()),
            Entry::Presence { participant, movement } => {
                let name = &participant.name;
                let news = match movement {
                    Movement::Joined => words!("cli-log-joined", name),
                    Movement::DroppedOut => words!("cli-log-dropped-out", name),
                    Movement::Resumed => words!("cli-log-back", name),
                    Movement::Left => words!("cli-log-left", name),
                };
                format!("-- {news}")
            }
            Entry::Decision { decision } => {
                self.decisions.push_front((**decision).clone());
                self.decisions.truncate(DECISIONS_KEPT);
                // The other silences have a notice of their own.
                let is_untold =
                    decision.selected_speaker.is_none() && matches!(decision.phase, Phase::Waiting | Phase::Talking);
                if !is_untold {
                    return None;
                }
                format!("-- {}", decision.visible_utterance.as_ref()?)
            }
        };
        Some(printable(&text))
    }

    fn show_event(&self, event: &ConversationEvent, venue: Option<&str>) -> String {
        let is_from_room = event.sender.id.as_str().starts_with('@') && event.sender.id.as_str().contains(':');
        let place = venue.unwrap_or(if is_from_room { "matrix" } else { &self.own_venue });
        let decision = self.decisions.iter().find(|decision| event.decision_id.as_ref() == Some(&decision.decision_id));
        // Anyone can name a decision, and only the one whom it picked has its reason.
        let decision =
            decision.filter(|decision| decision.selected_speaker.as_ref().is_some_and(|it| it.id == event.sender.id));
        let mut notes: Vec<String> = decision.iter().map(|decision| wire_name(&decision.reason_code)).collect();
        notes.extend(event.confidence.map(|confidence| words!("cli-log-confidence", confidence)));
        let request = event.request.as_ref();
        notes.extend(
            request.and_then(|request| Some(format!("{} {}", request.id.as_ref()?, wire_name(&request.state?)))),
        );
        notes.extend(request.and_then(|request| request.tool.clone()));
        notes.extend(decision.and_then(|decision| decision.moves_on_from).map(|staleness| wire_name(&staleness)));
        if event.sender.kind == ParticipantKind::Person {
            notes.push(words!("cli-log-person"));
        }
        if decision.is_some_and(|decision| decision.stand_in) {
            notes.push(words!("cli-log-stand-in"));
        }
        if event.private {
            notes.push(words!("cli-log-private"));
        }
        if event.history {
            notes.push(words!("cli-log-history"));
        }
        if event.late {
            notes.push(words!("cli-log-late"));
        }
        // A line that its venue has signed is the usual kind, and has no note.
        match event.signed {
            Some(Signed::Robot) => notes.push(words!("cli-log-signed-robot")),
            Some(Signed::Wrong) => notes.push(words!("cli-log-signed-wrong")),
            None if event.sender.kind == ParticipantKind::Agent && event.is_a_message() => {
                notes.push(words!("cli-log-unsigned"))
            }
            _ => {}
        }
        let notes = if notes.is_empty() { String::new() } else { format!(" ({})", notes.join(", ")) };
        let what = event.spoken_text().map_or_else(
            || {
                let data = event
                    .text()
                    .map(str::to_owned)
                    .or((event.content_type != ContentType::Text && !event.content.is_null())
                        .then(|| event.content.to_string()));
                format!("<{}> {}", wire_name(&event.act), data.unwrap_or_default())
            },
            str::to_owned,
        );
        format!("[{place}] {}{notes}: {}", event.speaker().name, what.trim_end())
    }
}

/// `None` unless it is a pass with no words, or a turn that the gateway has ended.
fn empty_turn(event: &ConversationEvent) -> Option<String> {
    let name = &event.sender.name;
    if event.act == Act::Refuse && event.request.is_none() && event.text().is_none() {
        return Some(words!("cli-log-passed", name));
    }
    Some(match event.failure_reason()? {
        CancelReason::Stopped => words!("cli-log-turn-stopped", name),
        CancelReason::Muted => words!("cli-log-turn-muted", name),
        CancelReason::Restarted => words!("cli-log-turn-restarted", name),
        CancelReason::Timeout => words!("cli-log-turn-timeout", name),
        reason => words!("cli-log-turn-ended", name, reason = wire_name(&reason)),
    })
}
