//! The topic, and the place in the charter's plan of topics.

use serde::{Deserialize, Serialize};
use stackchan_protocol::{Charter, Topic};
/// A topic's lines, where the charter gives no number and few agents are in.
const FEWEST_LINES: u64 = 4;
/// How far a topic may overrun, so that a question is answered before the next.
const OVERRUN: i64 = 2;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(crate) struct Topics {
    current: Option<String>,
    /// The place in the plan of the topic to come.
    next: usize,
    /// `None` before any topic has been opened.
    lines_left: Option<i64>,
    /// Someone has changed the topic, and the system voice has yet to say so.
    is_unannounced: bool,
}

impl Topics {
    pub(crate) fn new(charter: &Charter) -> Self {
        Self { current: charter.topics.first().map(|topic| topic.title.clone()), ..Self::default() }
    }

    pub(crate) fn current(&self) -> Option<&String> {
        self.current.as_ref()
    }

    /// The place in the plan of the topic to come.
    pub(super) fn next(&self) -> usize {
        self.next
    }

    /// The topic, if the system voice has yet to say that it has changed.
    pub(super) fn unannounced(&self) -> Option<&str> {
        if self.is_unannounced { self.current.as_deref() } else { None }
    }

    /// The place of the plan's next topic, once the current one has had its lines; with `only_if_overrun`, a few more.
    pub(super) fn due(&self, only_if_overrun: bool) -> Option<usize> {
        let least = if only_if_overrun { -OVERRUN } else { 0 };
        self.lines_left.is_none_or(|left| left <= least).then_some(self.next)
    }

    /// The plan goes on once this topic has had a line from each of the `speakers`.
    pub(crate) fn change(&mut self, title: String, speakers: usize) {
        self.current = Some(title);
        self.lines_left = Some((speakers as u64).max(FEWEST_LINES) as i64);
        self.is_unannounced = true;
    }

    /// A speaker has passed the talk on to another topic, within the lines of the planned one.
    pub(crate) fn hand_off(&mut self, title: String) {
        self.current = Some(title);
    }

    pub(crate) fn set_announced(&mut self, is_announced: bool) {
        self.is_unannounced = !is_announced;
    }

    pub(super) fn open_planned(&mut self, topic: &Topic, speakers: usize) {
        self.change(topic.title.clone(), speakers);
        self.lines_left = topic.turns.map(|turns| turns as i64).or(self.lines_left);
        self.next += 1;
    }

    /// Takes the home's word for the topic, and keeps its place in the plan in case this venue comes to host.
    pub(super) fn follow(&mut self, plan: &[Topic], title: Option<&String>) {
        if let Some(place) = plan.iter().position(|topic| Some(&topic.title) == title) {
            self.next = place + 1;
            self.lines_left = Some(FEWEST_LINES as i64);
        }
        self.current = title.cloned();
    }

    pub(crate) fn count_line(&mut self) {
        self.lines_left = self.lines_left.map(|left| left - 1);
    }

    pub(crate) fn forget(&mut self, topic: &str) {
        self.current.take_if(|current| current == topic);
    }

    pub(super) fn start_over(&mut self) {
        self.next = 0;
        self.lines_left = None;
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::testing::charter;

    #[test]
    fn the_next_topic_is_due_after_the_planned_lines_and_pressing_two_later() {
        let charter = charter(json!({"topics": [{"title": "tea", "turns": 1}, {"title": "cake"}]}));
        let mut topics = Topics::new(&charter);
        topics.open_planned(&charter.topics[0], 2);
        let due = [(); 4].map(|()| {
            let due = (topics.due(false), topics.due(true));
            topics.count_line();
            due
        });
        assert_eq!(due, [(None, None), (Some(1), None), (Some(1), None), (Some(1), Some(1))]);
    }
}
