//! What a conversation keeps across a restart. It holds no line's text, so that the record alone decides what is kept.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use stackchan_protocol::{EventId, EventKey, ParticipantId, PublicCharter};

use crate::{
    Millis,
    floor::{Cancelled, Floor},
    host::{Host, course::Kept, topics::Topics},
    roster::{member::Member, members::Roster, seating::Seating},
    scene::Scene,
};

/// All that [`Conversation::restore`](crate::Conversation::restore) needs beside the record.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Snapshot {
    roster: Roster,
    #[serde(flatten)]
    terms: Terms,
    #[serde(flatten)]
    progress: Progress,
    cancelled: Vec<Cancelled>,
}

/// What seldom changes.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Terms {
    /// A follower's copy, so that it knows the rules with no room in reach.
    charter: Option<PublicCharter>,
    home: Option<ParticipantId>,
    series: Vec<ParticipantId>,
    /// `None` in format 1.
    seating: Option<Seating>,
    proven: BTreeSet<ParticipantId>,
    /// A follower's, by seat.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    briefs: BTreeMap<String, String>,
}

/// What a turn changes.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Progress {
    #[serde(flatten)]
    course: Kept,
    hushed: bool,
    topics: Topics,
    /// The agents that joined after the last line, and so must not be told of it.
    newcomers: Vec<ParticipantId>,
    interrupted: Option<Cancelled>,
    /// People's lines that wait for an answer.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unanswered: Vec<(ParticipantId, EventId)>,
}

impl Snapshot {
    /// For a new conversation that goes on in this one's record, where no number may be given twice.
    pub fn afresh(self) -> Self {
        Self {
            terms: Terms { series: self.terms.series, ..Terms::default() },
            progress: Progress { course: self.progress.course.afresh(), ..Progress::default() },
            ..Self::default()
        }
    }

    /// For a conversation that does not run, when the line that set this topic is deleted.
    pub fn forget_topic(&mut self, topic: &str) {
        self.progress.topics.forget(topic);
    }

    /// The lines of people who were waiting for an answer, oldest first. See [`Input::Unanswered`](crate::Input::Unanswered).
    pub fn unanswered(&self) -> Vec<EventKey> {
        self.progress.unanswered.iter().cloned().map(|(sender, event_id)| EventKey { sender, event_id }).collect()
    }

    /// The named parts that differ from those of `stored`, with `None` for one that has gone.
    pub fn changes_since(&self, stored: Option<&Self>) -> Vec<(String, Option<Value>)> {
        let mut changes = Vec::new();
        if stored.is_none_or(|stored| stored.progress != self.progress) {
            changes.push(("progress".to_owned(), Some(json!(self.progress))));
        }
        if stored.is_none_or(|stored| stored.terms != self.terms) {
            changes.push(("terms".to_owned(), Some(json!(self.terms))));
        }
        if stored.is_none_or(|stored| stored.cancelled != self.cancelled) {
            changes.push(("cancelled".to_owned(), Some(json!({ "cancelled": self.cancelled }))));
        }
        if stored.is_some_and(|stored| stored.roster == self.roster) {
            return changes;
        }
        let mut roster = json!(self.roster);
        roster["members"] = self.roster.iter().map(|member| member_part(&member.id)).collect();
        changes.push(("roster".to_owned(), Some(json!({ "roster": roster }))));
        for member in self.roster.iter() {
            if stored.and_then(|stored| stored.roster.get(&member.id)) != Some(member) {
                changes.push((member_part(&member.id), Some(json!(member))));
            }
        }
        let members_before = stored.iter().flat_map(|stored| stored.roster.iter());
        changes.extend(
            members_before.filter(|it| self.roster.get(&it.id).is_none()).map(|it| (member_part(&it.id), None)),
        );
        changes
    }

    /// Puts together the parts that [`Snapshot::changes_since`] has given.
    pub fn from_parts(mut parts: BTreeMap<String, Value>) -> Result<Self, serde_json::Error> {
        let mut whole = Map::new();
        for name in ["progress", "terms", "cancelled", "roster"] {
            if let Some(Value::Object(fields)) = parts.remove(name) {
                whole.extend(fields);
            }
        }
        if let Some(Value::Array(members)) = whole.get_mut("roster").and_then(|roster| roster.get_mut("members")) {
            *members = members.iter().filter_map(|name| parts.remove(name.as_str()?)).collect();
        }
        serde_json::from_value(whole.into())
    }

    pub(crate) fn of(scene: &Scene, host: &Host, floor: &Floor) -> Self {
        let last_line_at = scene.recent.lines().next().map(|line| line.heard_at);
        let is_newcomer = |member: &&Member| last_line_at.is_some_and(|said_at| member.joined_at > said_at);
        Self {
            roster: scene.roster.as_stored(),
            terms: Terms {
                charter: (!scene.terms.has_own_charter()).then(|| scene.charter().public()),
                home: scene.venues.home().cloned(),
                series: scene.venues.series().to_vec(),
                seating: Some(scene.seating.clone()),
                proven: host.proven_venues().clone(),
                briefs: scene.terms.briefs().clone(),
            },
            progress: Progress {
                course: host.course.kept().clone(),
                hushed: scene.hush.is_of_conversation(),
                topics: host.topics.clone(),
                newcomers: scene.roster.local().filter(is_newcomer).map(|member| member.id.clone()).collect(),
                interrupted: floor.as_interrupted(),
                unanswered: host
                    .people()
                    .waiting()
                    .map(|line| (line.event.sender.id.clone(), line.event.event_id.clone()))
                    .collect(),
            },
            cancelled: floor.cancelled().cloned().collect(),
        }
    }

    /// Fills a new scene. Also returns the turn that the stop has cut short.
    pub(crate) fn unpack(self, scene: &mut Scene, now: Millis) -> (Host, Floor, Option<Cancelled>) {
        let Self { roster, terms, progress, cancelled } = self;
        let topics = if progress.topics.current().is_some() { progress.topics } else { Topics::new(scene.charter()) };
        if !scene.terms.has_own_charter()
            && let Some(charter) = terms.charter
        {
            scene.terms.adopt(charter.charter().clone());
            terms.briefs.into_iter().for_each(|(seat, brief)| scene.terms.note_brief(seat, Some(brief)));
            scene.terms.adopt(scene.terms.with_briefs(charter.charter().clone()));
        }
        scene.roster = roster;
        scene.seating = terms.seating.unwrap_or_else(|| Seating::of_older(&mut scene.roster));
        scene.roster.after_restart(now, scene.terms.charter(), &progress.newcomers);
        scene.venues.recall(terms.home, terms.series);
        scene.hush.set_of_conversation(progress.hushed);
        (Host::new(now, progress.course, topics, terms.proven), Floor::remembering(cancelled), progress.interrupted)
    }
}

fn member_part(id: &ParticipantId) -> String {
    format!("member {id}")
}
