//! Under a tight rate limit: which of the waiting items go into the room as one event, and when.

use std::time::Duration;

use stackchan_protocol::{EventId, ToRoom};
use stackchan_store::{Queued, Result};
use tokio::time::Instant;

use super::{Errands, dress::Dresser};
use crate::mapping::{MESSAGE, Outgoing, Relation};

/// It leaves a margin under ten seconds, and is longer than the usual limit's interval, so the burst can refill.
const LONGEST_HOLD: Duration = Duration::from_secs(7);
/// Further behind than this, lines give up their replies and threads to catch up.
const BEHIND: Duration = Duration::from_secs(9);
const MOST_ITEMS: usize = 64;
/// Counted as single events. A bundle has its words twice more, and must fit into one.
const MOST_BYTES: usize = 20_000;

/// The items at the head of the queue that can share an event.
pub(super) struct Gathered {
    /// The number of the last of them.
    pub(super) through: u64,
    has_words: bool,
    /// Its message is a reply, in a thread or the root of one, and so can share its event with no other.
    stands_alone: bool,
    /// Nothing more can join them, or someone waits for them.
    is_urgent: bool,
    age: Option<Duration>,
}

/// `None` if the first item cannot be bundled.
pub(super) async fn gather(errands: &Errands) -> Result<Option<Gathered>> {
    let dresser = Dresser::new(errands, false).await;
    let waiting = errands.fixtures().queues.to_room.peek(0, MOST_ITEMS + 1)?;
    let outlines =
        waiting.iter().map(|queued| dresser.outline(&queued.message, Some(0))).collect::<Result<Vec<_>>>()?;
    Ok(Gathered::of(waiting.iter().zip(outlines)))
}

impl Gathered {
    fn of<'a>(waiting: impl Iterator<Item = (&'a Queued<ToRoom>, Option<Outgoing>)>) -> Option<Self> {
        let mut gathered = None::<Self>;
        let mut bytes = 0;
        for (count, (queued, outgoing)) in waiting.enumerate() {
            bytes += outgoing.as_ref().map_or(0, |outgoing| outgoing.content.to_string().len());
            let fits = bytes <= MOST_BYTES && count < MOST_ITEMS;
            let Some(outgoing) = outgoing.filter(|outgoing| fits && !Relation::is_an_edit(&outgoing.content)) else {
                return gathered.map(|gathered| Self { is_urgent: true, ..gathered });
            };
            let is_behind = gathered
                .as_ref()
                .map_or(queued.age_ms.map(Duration::from_millis), |it| it.age)
                .is_none_or(|age| age > BEHIND);
            let is_a_card = matches!(&queued.message, ToRoom::Event { event, .. } if event.event_id.request().is_some() && event.quotes.as_ref().and_then(EventId::request).is_none());
            let stands_alone = is_a_card || (Relation::is_in(&outgoing.content) && !is_behind);
            if let Some(earlier) =
                gathered.take_if(|it| outgoing.kind == MESSAGE && it.has_words && (stands_alone || it.stands_alone))
            {
                return Some(Self { is_urgent: true, ..earlier });
            }
            let age = queued.age_ms.map(Duration::from_millis);
            let gathered = gathered.get_or_insert(Self {
                through: 0,
                has_words: false,
                stands_alone: false,
                is_urgent: false,
                age,
            });
            gathered.through = queued.number;
            gathered.has_words |= outgoing.kind == MESSAGE;
            gathered.stands_alone |= stands_alone;
            gathered.is_urgent |= outgoing.is_awaited();
        }
        gathered
    }

    /// Lines go as soon as that leaves the owner most of the burst. Decisions alone wait for a line to go with.
    pub(super) fn due_at(&self, ample_at: Instant, now: Instant) -> Instant {
        let latest = now + self.age.map_or(Duration::ZERO, |age| LONGEST_HOLD.saturating_sub(age));
        match self {
            Self { is_urgent: true, .. } => now,
            Self { has_words: true, .. } => ample_at.min(latest),
            _ => latest,
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::mapping::DECISION;

    /// In seconds from now, with the burst ample after four. Each item is a second old.
    fn plan(items: &[&str]) -> Option<(u64, u64)> {
        let queued: Vec<_> = (1..)
            .take(items.len())
            .map(|number| Queued { number, message: ToRoom::Close, age_ms: Some(1000) })
            .collect();
        let outgoing = |item: &&str| {
            let (kind, content) = match *item {
                "decision" => (DECISION, json!({})),
                "line" => (MESSAGE, json!({})),
                "reply" => (MESSAGE, json!({"m.relates_to": {"m.in_reply_to": {}}})),
                "answer" => (MESSAGE, json!({"m.mentions": {"user_ids": ["@a:example.org"]}})),
                "essay" => (MESSAGE, json!({"body": "a".repeat(MOST_BYTES)})),
                _ => return None,
            };
            Some(Outgoing { sender: "@a:example.org".parse().unwrap(), kind, content })
        };
        let gathered = Gathered::of(queued.iter().zip(items.iter().map(outgoing)))?;
        let now = Instant::now();
        Some((gathered.through, (gathered.due_at(now + Duration::from_secs(4), now) - now).as_secs()))
    }

    #[test]
    fn lines_wait_for_the_burst_decisions_for_a_line_and_an_answer_for_nothing() {
        assert_eq!(plan(&["decision"]), Some((1, 6)));
        assert_eq!(plan(&["decision", "line", "decision"]), Some((3, 4)));
        assert_eq!(plan(&["line", "answer"]), Some((2, 0)));
        assert_eq!(
            [plan(&["line", "reply"]), plan(&["decision", "reply", "decision", "line"])],
            [Some((1, 0)), Some((3, 0))]
        );
        assert_eq!([plan(&["line", "card", "line"]), plan(&["line", "essay"])], [Some((1, 0)); 2]);
        assert_eq!([plan(&["card", "line"]), plan(&["essay"])], [None; 2]);
    }
}
