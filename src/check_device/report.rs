//! The rules, and how a device has fared with each.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};

use crate::process::{printable, say};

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
    fn text(self) -> &'static str {
        match self {
            Self::Hello => "The first frame is a valid hello, within 10 s",
            Self::ValidFrames => "Every frame is valid JSON text, of a known type",
            Self::WaitsWhilePending => "It waits for welcome while it is pending",
            Self::Pings => "It answers WebSocket pings",
            Self::IgnoresUnknown => "It ignores unknown frames and fields",
            Self::Joins => "It answers invite with join",
            Self::StaysQuiet => "It sends no line without a turn, and no played without a play",
            Self::AnswersTurn => "It answers a turn with one event that has the decisionId",
            Self::EventIds => "Event ids start with the boot's nonce, and are not reused",
            Self::Plays => "It answers play with played, and prepare with prepared",
            Self::SurvivesCancel => "It goes on after a cancel, also of what it does not have",
            Self::SurvivesError => "It stays connected after an error that does not close the socket",
            Self::LargeFrames => "It takes a frame as large as its card allows",
            Self::Reconnects => "It reconnects when the gateway has gone",
            Self::BacksOff => "It waits before it reconnects",
            Self::KeepsIdentity => "It comes back with the same agentId and secret",
            Self::Resends => "It resends an unanswered event unchanged after reconnecting, and at no other time",
        }
    }
}

impl Report {
    pub(super) fn tried(&mut self, rule: Rule) {
        self.0.entry(rule).or_default();
    }

    pub(super) fn broken(&mut self, rule: Rule, how: impl Into<String>) {
        self.0.entry(rule).or_default().get_or_insert(how.into());
    }

    /// Returns whether it holds.
    pub(super) fn check(&mut self, rule: Rule, holds: bool, otherwise: &str) -> bool {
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
        ensure!(broken == 0, "the device breaks {broken} of the {} rules that could be tried", self.0.len());
        say(format_args!("The device keeps all {} rules that apply to it.", self.0.len()))
    }
}
