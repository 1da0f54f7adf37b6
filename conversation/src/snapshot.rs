//! What a conversation keeps across a restart. It holds no line's text, so that the record alone decides what is kept.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use stackchan_protocol::{ConversationEvent, ParticipantId, Phase, PublicCharter};

use crate::{
    Conversation, Effect, Millis, Request, Setup, Shells,
    floor::Cancelled,
    host::Cause,
    patience::Patience,
    roster::{Member, Roster},
    seating::Seating,
    step::Step,
    topics::Topics,
};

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
}

/// What a turn changes.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Progress {
    phase: Phase,
    started: bool,
    hushed: bool,
    closing: bool,
    topics: Topics,
    /// The agents that joined after the last line, and so must not be told of it.
    newcomers: Vec<ParticipantId>,
    last_number: u64,
    last_of_home: Option<(u64, u32)>,
    robot_lines: u64,
    interrupted: Option<Cancelled>,
}

impl Snapshot {
    /// For a new conversation that goes on in this one's record, where no number may be given twice.
    pub fn afresh(self) -> Self {
        Self {
            terms: Terms { series: self.terms.series, ..Terms::default() },
            progress: Progress { phase: Phase::Waiting, last_number: self.progress.last_number, ..Progress::default() },
            ..Self::default()
        }
    }

    /// For a conversation that does not run, when the line that set this topic is deleted.
    pub fn forget_topic(&mut self, topic: &str) {
        self.progress.topics.forget(topic);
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
}

fn member_part(id: &ParticipantId) -> String {
    format!("member {id}")
}

impl Conversation {
    pub fn snapshot(&self) -> Snapshot {
        let last_line_at = self.recent.lines().next().map(|line| line.heard_at);
        let is_newcomer = |member: &&Member| last_line_at.is_some_and(|said_at| member.joined_at > said_at);
        Snapshot {
            roster: self.roster.as_stored(),
            terms: Terms {
                charter: self.setup.charter.is_none().then(|| self.charter.public()),
                home: self.venues.home.clone(),
                series: self.venues.series.clone(),
                seating: Some(self.seating.clone()),
                proven: self.patience.proven().clone(),
            },
            progress: Progress {
                phase: self.host.phase,
                started: self.host.started,
                hushed: self.playout.hushed,
                closing: self.host.is_closing,
                topics: self.topics.clone(),
                newcomers: self.roster.local().filter(is_newcomer).map(|member| member.id.clone()).collect(),
                last_number: self.host.last_number,
                last_of_home: self.host.last_of_home,
                robot_lines: self.host.robot_lines,
                interrupted: self.floor.as_interrupted(),
            },
            cancelled: self.floor.cancelled.iter().cloned().collect(),
        }
    }

    /// Picks up after a restart. `last_events` is the end of the record, oldest first; none of it is played again.
    pub fn restore(
        setup: Setup,
        now: Millis,
        snapshot: Snapshot,
        last_events: &[ConversationEvent],
        requests: Vec<Request>,
    ) -> (Self, Vec<Effect>) {
        let Snapshot { roster, terms, progress, cancelled } = snapshot;
        let mut this = Self::new(setup, now);
        if let Some(charter) = terms.charter.filter(|_| this.setup.charter.is_none()) {
            this.charter = charter.charter().clone();
        }
        this.roster = roster;
        this.seating = terms.seating.unwrap_or_else(|| Seating::of_older(&mut this.roster));
        this.patience = Patience::knowing(terms.proven);
        for member in this.roster.iter_mut() {
            member.seat.take_if(|seat| this.charter.seat(seat).is_none());
            if member.is_local() {
                (member.online, member.dropped_out_at) = (false, now);
                // What is restored was said at time 0.
                member.joined_at = progress.newcomers.contains(&member.id).into();
            }
        }
        this.venues.home = terms.home.or(this.venues.home.take());
        this.playout.hushed = progress.hushed;
        this.host.phase = progress.phase;
        this.host.started = progress.started;
        this.host.is_closing = progress.closing;
        if progress.topics.current.is_some() {
            this.topics = progress.topics;
        }
        if !terms.series.is_empty() {
            this.venues.series = terms.series;
        }
        requests.into_iter().for_each(|request| this.requests.insert(request));
        this.host.last_number = progress.last_number;
        this.host.last_of_home = progress.last_of_home;
        this.host.robot_lines = progress.robot_lines;
        this.host.resting_since = now;
        this.floor.cancelled = cancelled.into();
        this.review_seats_and_names();
        for event in last_events {
            this.recent.note_event(event);
            if event.redacted {
                // It may have been deleted while the gateway was stopped.
                this.owe_a_deletion(&event.key());
            }
            if event.is_line() && !event.history && !event.late {
                this.note_line(event, 0);
                let turn_number = this.next_number();
                this.roster.get_mut(&event.sender.id).into_iter().for_each(|m| m.record.last_turn = turn_number);
            }
        }

        if let Some(line) = this.recent.last_line().filter(|_| this.host.phase == Phase::Talking) {
            this.playout.outlast(now, line);
        }

        let mut shells = Shells::default();
        let mut step = Step::new(now, &mut shells);
        if let Some(turn) = progress.interrupted {
            this.report_failure(&mut step, &turn.agent, turn.decision_id.clone(), turn.reason);
            this.floor.remember(turn);
        }
        if this.host.phase == Phase::Talking {
            this.host.due = Some(Cause::Reminder);
        }
        (this, step.effects)
    }
}
