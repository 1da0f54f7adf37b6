//! What the gateway's own ghosts have used, and what their models were last sent.

use std::collections::BTreeMap;

use serde_json::Value;
use stackchan_conversation::Millis;
use stackchan_protocol::AgentId;
use stackchan_store::{Batch, Result, Store, Table};

use crate::{api::GhostUse, metrics};

/// A prompt holds lines of the talk, which must not outlive the record by much.
const PROMPT_KEPT: Millis = 60 * 60 * 1000;

pub(super) struct Minds {
    stored: Table<GhostUse>,
    /// Of the ghosts that have been counted since the start.
    used: BTreeMap<String, GhostUse>,
    prompts: BTreeMap<AgentId, (Millis, Vec<Value>)>,
}

impl Minds {
    pub(super) fn new(store: &Store) -> Self {
        Self { stored: Table::new(store, "ghost-use"), used: BTreeMap::new(), prompts: BTreeMap::new() }
    }

    pub(super) fn used(&self) -> Vec<GhostUse> {
        self.used.values().cloned().collect()
    }

    /// Returns the day's sum.
    pub(super) fn count(&mut self, batch: &mut Batch, more: GhostUse) -> Result<GhostUse> {
        metrics::count_use(&more);
        let before = self.stored.get(&more.ghost)?.filter(|before| before.day == more.day).unwrap_or_default();
        let sum = GhostUse {
            tokens: before.tokens.saturating_add(more.tokens),
            requests: before.requests + more.requests,
            lost_turns: before.lost_turns + more.lost_turns,
            ..more
        };
        if sum.is_spent() && !before.is_spent() {
            tracing::warn!("the ghost {} has used its tokens for today", sum.ghost);
        }
        if sum != before {
            self.stored.put(batch, &sum.ghost, &sum);
        }
        self.used.insert(sum.ghost.clone(), sum.clone());
        Ok(sum)
    }

    pub(super) fn note_prompt(&mut self, now: Millis, agent: AgentId, messages: Vec<Value>) {
        self.prompts.insert(agent, (now, messages));
    }

    pub(super) fn last_prompt(&self, now: Millis, agent: &AgentId) -> Vec<Value> {
        let fresh = self.prompts.get(agent).filter(|(at, _)| now < at + PROMPT_KEPT);
        fresh.map(|(_, messages)| messages.clone()).unwrap_or_default()
    }

    pub(super) fn forget_prompts(&mut self) {
        self.prompts.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::testing::data;

    #[test]
    fn a_day_s_use_outlasts_a_restart_and_the_next_day_starts_at_nothing() {
        let (_folder, data) = data();
        let is_spent = ["mon", "mon", "tue"].map(|day| {
            let mut batch = Batch::default();
            let more = GhostUse {
                ghost: "g".into(),
                day: day.into(),
                tokens: 6,
                daily_tokens: Some(10),
                ..GhostUse::default()
            };
            let sum = Minds::new(&data.store).count(&mut batch, more).unwrap();
            data.store.apply(batch).unwrap();
            sum.is_spent()
        });
        assert_eq!(is_spent, [false, true, false]);
    }
}
