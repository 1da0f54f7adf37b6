//! The rules, and how a device has fared with each.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};

use crate::{
    process::{printable, say},
    words::words,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rule {
    Hello,
    ValidFrames,
    WaitsWhilePending,
    Pings,
    IgnoresUnknown,
    Joins,
    StaysQuiet,
    AnswersTurn,
    EventIds,
    Plays,
    SurvivesCancel,
    SurvivesError,
    LargeFrames,
    Reconnects,
    BacksOff,
    KeepsIdentity,
    Resends,
}

/// A rule that was never tried has no entry. The first breach of each is kept.
#[derive(Default)]
pub(super) struct Report(BTreeMap<Rule, Option<String>>);

impl Rule {
    fn text(self) -> String {
        match self {
            Self::Hello => words!("cli-rule-hello"),
            Self::ValidFrames => words!("cli-rule-valid-frames"),
            Self::WaitsWhilePending => words!("cli-rule-waits-while-pending"),
            Self::Pings => words!("cli-rule-pings"),
            Self::IgnoresUnknown => words!("cli-rule-ignores-unknown"),
            Self::Joins => words!("cli-rule-joins"),
            Self::StaysQuiet => words!("cli-rule-stays-quiet"),
            Self::AnswersTurn => words!("cli-rule-answers-turn"),
            Self::EventIds => words!("cli-rule-event-ids"),
            Self::Plays => words!("cli-rule-plays"),
            Self::SurvivesCancel => words!("cli-rule-survives-cancel"),
            Self::SurvivesError => words!("cli-rule-survives-error"),
            Self::LargeFrames => words!("cli-rule-large-frames"),
            Self::Reconnects => words!("cli-rule-reconnects"),
            Self::BacksOff => words!("cli-rule-backs-off"),
            Self::KeepsIdentity => words!("cli-rule-keeps-identity"),
            Self::Resends => words!("cli-rule-resends"),
        }
    }
}

impl Report {
    pub(super) fn tried(&mut self, rule: Rule) {
        self.0.entry(rule).or_default();
    }

    pub(super) fn broken(&mut self, rule: Rule, how: String) {
        self.0.entry(rule).or_default().get_or_insert(how);
    }

    /// Returns whether it holds.
    pub(super) fn check(&mut self, rule: Rule, holds: bool, otherwise: String) -> bool {
        if holds {
            self.tried(rule)
        } else {
            self.broken(rule, otherwise)
        }
        holds
    }

    pub(super) fn conclude(self) -> Result<()> {
        for (rule, breach) in &self.0 {
            say(printable(&match breach {
                None => format!("ok    {}", rule.text()),
                Some(how) => format!("FAIL  {}: {how}", rule.text()),
            }))?;
        }
        let broken = self.0.values().flatten().count();
        ensure!(broken == 0, words!("cli-check-failed", broken, tried = self.0.len()));
        say(words!("cli-check-passed", tried = self.0.len()))
    }
}
