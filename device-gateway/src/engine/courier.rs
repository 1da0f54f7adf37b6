//! Asides for other venues. The lane may lose one, so each is kept and sent again until its receipt has come.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use stackchan_conversation::Millis;
use stackchan_protocol::{Aside, ConversationId, EventId, ParticipantId};
use stackchan_store::{Batch, Result, Store, Table};

const MOST_WAITING: usize = 1000;
const FIRST_WAIT: Millis = 2_000;
const LONGEST_WAIT: Millis = 300_000;
const HAND_LASTS_MS: u64 = 15_000;
const LASTS_MS: u64 = 24 * 60 * 60 * 1000;

pub(super) struct Courier {
    stored: Table<Errand>,
    /// By the envelope's number, which is also their order.
    waiting: BTreeMap<u64, Waiting>,
    last_number: u64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Errand {
    pub(super) conversation: ConversationId,
    pub(super) to: ParticipantId,
    pub(super) load: Load,
    unix_ms: u64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Load {
    /// A private event's words stay in the record alone, where deletion and retention find them.
    Event(ParticipantId, EventId),
    Other(Aside),
}

struct Waiting {
    errand: Errand,
    due: Millis,
    wait: Millis,
}

impl Courier {
    pub(super) fn open(store: &Store) -> Result<Self> {
        let stored: Table<Errand> = Table::new(store, "asides");
        let numbered = stored.all()?.into_iter().filter_map(|(number, errand)| Some((number.parse().ok()?, errand)));
        let waiting: BTreeMap<_, _> = numbered.map(|(number, errand)| (number, Waiting::new(errand))).collect();
        // A receipt from before a restart must not be taken for that of a new one.
        let last_number = waiting.keys().max().copied().unwrap_or(0) + u64::from(rand::random::<u32>());
        Ok(Self { stored, waiting, last_number })
    }

    pub(super) fn add(
        &mut self,
        batch: &mut Batch,
        unix_ms: u64,
        conversation: &ConversationId,
        to: ParticipantId,
        aside: Aside,
    ) {
        let load = match aside {
            Aside::Private { event } => Load::Event(event.sender.id, event.event_id),
            other => Load::Other(other),
        };
        self.remove(batch, |errand| errand.conversation == *conversation && errand.load.is_replaced_by(&load));
        if self.waiting.len() >= MOST_WAITING
            && let Some((number, oldest)) = self.waiting.pop_first()
        {
            self.stored.remove(batch, &number.to_string());
            tracing::warn!(
                "{MOST_WAITING} private messages wait for other venues, so the oldest, for {}, is given up",
                oldest.errand.to
            );
        }
        self.last_number += 1;
        let errand = Errand { conversation: conversation.clone(), to, load, unix_ms };
        self.stored.put(batch, &self.last_number.to_string(), &errand);
        self.waiting.insert(self.last_number, Waiting::new(errand));
    }

    /// Only the venue that it is for can say that it has arrived.
    pub(super) fn note_receipt(&mut self, batch: &mut Batch, from: &ParticipantId, number: u64) {
        if self.waiting.get(&number).is_some_and(|waiting| waiting.errand.to == *from) {
            self.waiting.remove(&number);
            self.stored.remove(batch, &number.to_string());
        }
    }

    /// The way to the other venues has changed, so it is worth a try now.
    pub(super) fn hurry(&mut self, id: &ConversationId) {
        for waiting in self.waiting.values_mut().filter(|waiting| waiting.errand.conversation == *id) {
            *waiting = Waiting::new(waiting.errand.clone());
        }
    }

    pub(super) fn close(&mut self, batch: &mut Batch, id: &ConversationId) {
        self.give_up(batch, |errand| errand.conversation == *id);
    }

    pub(super) fn wake_at(&self) -> Option<Millis> {
        self.waiting.values().map(|waiting| waiting.due).min()
    }

    pub(super) fn take_due(&mut self, batch: &mut Batch, now: Millis, unix_ms: u64) -> Vec<(u64, Errand)> {
        self.give_up(batch, |errand| {
            let lasts = if matches!(errand.load, Load::Other(Aside::Hand { .. })) { HAND_LASTS_MS } else { LASTS_MS };
            unix_ms.saturating_sub(errand.unix_ms) > lasts
        });
        let mut due = Vec::new();
        for (number, waiting) in self.waiting.iter_mut().filter(|(_, waiting)| waiting.due <= now) {
            waiting.due = now + waiting.wait;
            waiting.wait = LONGEST_WAIT.min(2 * waiting.wait);
            due.push((*number, waiting.errand.clone()));
        }
        due
    }

    pub(super) fn private_waiting(&self, id: &ConversationId) -> usize {
        let errands = self.waiting.values().map(|waiting| &waiting.errand);
        errands.filter(|errand| errand.conversation == *id && matches!(errand.load, Load::Event(..))).count()
    }

    fn give_up(&mut self, batch: &mut Batch, is_due: impl Fn(&Errand) -> bool) {
        for Errand { to, load, .. } in self.remove(batch, is_due) {
            if let Load::Event(sender, _) = load {
                tracing::warn!("a private message of {sender} has not reached {to}, and is given up");
            }
        }
    }

    fn remove(&mut self, batch: &mut Batch, is_due: impl Fn(&Errand) -> bool) -> Vec<Errand> {
        let removed = self.waiting.extract_if(.., |_, waiting| is_due(&waiting.errand));
        let forget = |(number, waiting): (u64, Waiting)| {
            self.stored.remove(batch, &number.to_string());
            waiting.errand
        };
        removed.map(forget).collect()
    }
}

impl Load {
    fn is_replaced_by(&self, new: &Self) -> bool {
        match (self, new) {
            (Self::Other(Aside::Brief { seat, .. }), Self::Other(Aside::Brief { seat: same, .. })) => seat == same,
            (Self::Other(old), Self::Other(new)) => old == new,
            _ => false,
        }
    }
}

impl Waiting {
    fn new(errand: Errand) -> Self {
        Self { errand, due: 0, wait: FIRST_WAIT }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::testing::data;

    #[test]
    fn the_newest_brief_goes_again_also_after_a_restart_until_its_own_venue_has_it() {
        let (_folder, data) = data();
        let mut batch = Batch::default();
        let lobby = "lobby".parse().unwrap();
        let [osaka, nara] = ["@osaka", "@nara"].map(|id| id.parse::<ParticipantId>().unwrap());
        let brief = |words: &str| Aside::Brief { seat: "baker".into(), brief: Some(words.into()) };
        let mut courier = Courier::open(&data.store).unwrap();
        courier.add(&mut batch, 0, &lobby, osaka.clone(), brief("old"));
        courier.add(&mut batch, 0, &lobby, osaka.clone(), brief("new"));
        courier.add(&mut batch, 0, &lobby, osaka.clone(), Aside::Hand { agent: "ao".parse().unwrap() });
        data.store.apply(batch).unwrap();

        let mut courier = Courier::open(&data.store).unwrap();
        let batch = &mut Batch::default();
        assert_eq!([0, 1999, 2000].map(|now| courier.take_due(batch, now, now).len()), [2, 0, 2]);
        let [(number, errand)] = &courier.take_due(batch, 20_000, 20_000)[..] else { panic!("the hand is stale") };
        assert_eq!(errand.load, Load::Other(brief("new")));
        courier.note_receipt(batch, &nara, *number);
        assert!(courier.wake_at().is_some());
        courier.note_receipt(batch, &osaka, *number);
        assert_eq!(courier.wake_at(), None);
    }
}
