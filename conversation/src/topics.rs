//! The topic, and the charter's plan of topics.

use serde::{Deserialize, Serialize};
use stackchan_protocol::{Charter, HostType, ReasonCode, Topic};

use crate::{
    Conversation,
    choice::{Choice, Silence},
    roster::Member,
    selection::{Candidates, longest_silent},
};

/// A topic's lines, where the charter gives no number and few agents are in.
const FEWEST_LINES: u64 = 4;
/// How far a topic may overrun, so that a question is answered before the next.
const OVERRUN: i64 = 2;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(crate) struct Topics {
    pub(crate) current: Option<String>,
    /// The place in the plan of the topic to come.
    next: usize,
    /// `None` before any topic has been opened.
    lines_left: Option<i64>,
    /// Someone has changed the topic, and the system voice has yet to say so.
    pub(crate) is_unannounced: bool,
}

impl Topics {
    pub(crate) fn new(charter: &Charter) -> Self {
        Self { current: charter.topics.first().map(|topic| topic.title.clone()), ..Self::default() }
    }

    pub(crate) fn count_line(&mut self) {
        self.lines_left = self.lines_left.map(|left| left - 1);
    }

    pub(crate) fn forget(&mut self, topic: &str) {
        self.current.take_if(|current| current == topic);
    }

    pub(crate) fn start_over(&mut self) {
        (self.next, self.lines_left) = (0, None);
    }
}

impl Conversation {
    /// The plan's next topic, once the current one has had its lines; with `only_if_overrun`, a few more.
    pub(crate) fn open_next_topic(&self, candidates: &Candidates, only_if_overrun: bool) -> Option<Choice> {
        let is_due = self.topics.lines_left.is_none_or(|left| left <= if only_if_overrun { -OVERRUN } else { 0 });
        let follows_plan = matches!(self.charter.host.kind, HostType::Policy | HostType::SystemVoice);
        if !is_due || !follows_plan || self.charter.topics.is_empty() || self.venues.standing_in() {
            return None;
        }
        let Some(topic) = self.charter.topics.get(self.topics.next) else {
            return self.has_system_voice().then(|| Choice::nobody(Silence::Finale));
        };
        let is_meant = |member: &&&Member| {
            topic.first.as_deref().is_some_and(|first| {
                self.role_of(member) == Some(first)
                    || self.roster.find(first).is_some_and(|found| found.id == member.id)
            })
        };
        let meant: Vec<_> = candidates.iter().filter(is_meant).copied().collect();
        let speaker = longest_silent(&meant).or_else(|| longest_silent(candidates))?;
        Some(Choice { topic: Some(topic.clone()), ..Choice::of(speaker, ReasonCode::TopicPlan) })
    }

    pub(crate) fn open_planned_topic(&mut self, topic: &Topic) {
        self.change_topic(topic.title.clone());
        self.topics.lines_left = topic.turns.map(|turns| turns as i64).or(self.topics.lines_left);
        self.topics.next += 1;
    }

    /// The plan goes on once this topic has had its lines.
    pub(crate) fn change_topic(&mut self, title: String) {
        let one_each = self.roster.iter().filter(|member| self.can_take_turn(member)).count() as u64;
        self.topics.current = Some(title);
        self.topics.lines_left = Some(one_each.max(FEWEST_LINES) as i64);
        self.topics.is_unannounced = true;
    }

    /// Takes the home's word for the topic, and keeps its place in the plan in case this venue comes to host.
    pub(crate) fn follow_topic(&mut self, title: Option<&String>) {
        if let Some(place) = self.charter.topics.iter().position(|topic| Some(&topic.title) == title) {
            (self.topics.next, self.topics.lines_left) = (place + 1, Some(FEWEST_LINES as i64));
        }
        self.topics.current = title.cloned();
    }
}
