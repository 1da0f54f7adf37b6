mod number;
mod plan;
mod public;

use std::{collections::BTreeSet, ops::RangeInclusive};

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::{
    plan::{Safety, Tool, Topic, check_topic, vet_topic},
    public::PublicCharter,
};
use crate::{ConversationId, GrantChange, HostRuntime, HostType, Language, Text, is_default, limits, text, vet_name};

/// The most that a charter's public part may take, so that it fits one state event.
const PUBLIC_BYTES: usize = 32_000;
/// With the public part, it still fits a frame.
const BRIEF_BYTES: usize = 24_000;
const DAY_MS: u64 = 24 * 60 * 60 * 1000;

/// What a conversation is for, who sits in it, and how it is run.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Charter {
    /// The conversation's id.
    pub band: ConversationId,
    /// What the talk is for. It goes into every agent's briefing.
    #[serde(default, skip_serializing_if = "is_default")]
    pub purpose: Option<String>,
    /// Told to every agent in its briefing. The gateway does not enforce them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rules: Vec<String>,
    /// Seats. With none, the conversation is open.
    #[serde(default, skip_serializing_if = "is_default")]
    pub members: Vec<Seat>,
    /// Who picks the speakers. Left out, the built-in rules do.
    #[serde(default)]
    pub host: HostSpec,
    /// How long the talk runs, and how long it waits.
    #[serde(default)]
    pub limits: Limits,
    /// What the host does to make the robots good company.
    #[serde(default, skip_serializing_if = "is_default")]
    pub manners: Manners,
    /// Who may enter its room, if the venue is on Matrix.
    #[serde(default, skip_serializing_if = "is_default")]
    pub matrix: MatrixSpec,
    /// The language of the host's own words. Left out, it follows the talk.
    #[serde(default, skip_serializing_if = "is_default")]
    pub language: Option<Language>,
    /// The plan of the talk, in order.
    #[serde(default, skip_serializing_if = "is_default")]
    pub topics: Vec<Topic>,
    /// Changes to the default grant, for every agent.
    #[serde(default, skip_serializing_if = "is_default")]
    pub grants: GrantChange,
    /// What may not be said.
    #[serde(default, skip_serializing_if = "is_default")]
    pub safety: Safety,
    /// The kinds of request that only a person can approve.
    #[serde(default, skip_serializing_if = "is_default")]
    pub approvals: Vec<String>,
    /// The host's tools, which a request may name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tools: Vec<Tool>,
    /// What the demo's simulated robots do. Nothing else reads it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub demo: Option<Value>,
}

/// A named place in a conversation, which one agent holds at a time.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Seat {
    /// Unique in the charter. An agent with this id or name is invited to it.
    pub name: String,
    /// What its holder is there for. A `judge`, a `facilitator` or a `moderator` has powers.
    #[serde(default, skip_serializing_if = "is_default")]
    pub role: Option<String>,
    /// For the seat's holder alone.
    #[serde(default, skip_serializing_if = "is_default")]
    pub brief: Option<String>,
    /// Other names that its holder answers to.
    #[serde(default, skip_serializing_if = "is_default")]
    pub aliases: Vec<String>,
    /// On top of the charter's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub grants: GrantChange,
}

/// A charter's `host`: who picks the speakers.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct HostSpec {
    /// Written as `type`.
    #[serde(rename = "type")]
    pub kind: HostType,
    /// The seat that hosts, for `agentParticipant`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub seat: Option<String>,
    /// Where the host runs, if not where its type and its card suggest.
    #[serde(default, skip_serializing_if = "is_default")]
    pub runtime: Option<HostRuntime>,
}

/// A charter's `limits`. Each key that is left out has a default.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Limits {
    /// Lines with no person, after which the talk rests. With 0, agents only answer people.
    #[serde(deserialize_with = "number::whole")]
    pub robot_turns: u64,
    /// How long an agent has to answer a turn.
    #[serde(deserialize_with = "number::whole")]
    pub turn_timeout_ms: u64,
    /// The same for a seat at a command line, and for other slow agents.
    #[serde(deserialize_with = "number::whole")]
    pub seat_timeout_ms: u64,
    /// The silence between two lines.
    #[serde(deserialize_with = "number::whole")]
    pub pause_ms: u64,
    /// How long a rest lasts. Left out, it lasts until someone speaks.
    #[serde(deserialize_with = "number::whole_or_none", skip_serializing_if = "is_default")]
    pub rest_ms: Option<u64>,
    /// How long a person who is asked something has to answer.
    #[serde(deserialize_with = "number::whole")]
    pub answer_ms: u64,
    /// How long the host waits for bids.
    #[serde(deserialize_with = "number::whole")]
    pub bid_ms: u64,
    /// How long an invitation is good for.
    #[serde(deserialize_with = "number::whole")]
    pub invite_ms: u64,
}

/// A charter's `manners`. Each is on unless it is turned off.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Manners {
    /// When a person speaks, a robot stops at the end of its sentence.
    pub yield_to_people: bool,
    /// A robot whose answer is late says a word or two meanwhile.
    pub fillers: bool,
    /// The host changes the topic of a talk that has gone stale.
    pub move_on: bool,
}

/// A charter's `matrix`: how its room is set up. Other venues never see it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct MatrixSpec {
    /// Whether entering takes an invitation.
    pub access: Access,
    /// The Matrix IDs of users to invite.
    pub invite: Vec<String>,
    /// Invited too, and given the power to steer the talk.
    #[serde(skip_serializing_if = "is_default")]
    pub moderators: Vec<String>,
    /// A room can never go back from this.
    #[serde(skip_serializing_if = "is_default")]
    pub encrypted: bool,
}

/// Who may enter a room.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Access {
    /// Only those whom a member has invited.
    #[default]
    Invite,
    /// Anyone.
    Public,
}

impl Charter {
    /// An open conversation with every default.
    pub fn open(band: ConversationId) -> Self {
        Self {
            band,
            purpose: None,
            rules: Vec::new(),
            members: Vec::new(),
            host: HostSpec::default(),
            limits: Limits::default(),
            manners: Manners::default(),
            matrix: MatrixSpec::default(),
            language: None,
            topics: Vec::new(),
            grants: GrantChange::default(),
            safety: Safety::default(),
            approvals: Vec::new(),
            tools: Vec::new(),
            demo: None,
        }
    }

    /// The seat with exactly this name. Aliases are not searched.
    pub fn seat(&self, name: &str) -> Option<&Seat> {
        self.members.iter().find(|seat| seat.name == name)
    }

    /// [`Charter::check`], with the error in English.
    pub fn validate(&self) -> Result<(), String> {
        self.check().map_err(|why| why.in_english())
    }

    /// Checks the rules that the types do not express. The error names the key.
    pub fn check(&self) -> Result<(), Text> {
        self.check_seats()?;
        check_range("limits.robot_turns", self.limits.robot_turns, 0..=1_000_000_000)?;
        check_range("limits.answer_ms", self.limits.answer_ms, 0..=DAY_MS)?;
        check_range("limits.invite_ms", self.limits.invite_ms, 100..=DAY_MS)?;
        check_range("limits.bid_ms", self.limits.bid_ms, 10..=5_000)?;
        check_range("limits.turn_timeout_ms", self.limits.turn_timeout_ms, 100..=DAY_MS)?;
        check_range("limits.seat_timeout_ms", self.limits.seat_timeout_ms, 100..=DAY_MS)?;
        check_range("limits.pause_ms", self.limits.pause_ms, 0..=60_000)?;
        if let Some(rest) = self.limits.rest_ms {
            check_range("limits.rest_ms", rest, 100..=DAY_MS)?;
        }
        for (key, users) in [("invite", &self.matrix.invite), ("moderators", &self.matrix.moderators)] {
            if let Some((at, user)) =
                users.iter().enumerate().find(|(_, user)| !user.starts_with('@') || !user.contains(':'))
            {
                return Err(text!("charter-not-a-user-id", key, at, user = format!("{user:?}")));
            }
        }
        if let Some(at) =
            self.members.iter().position(|seat| seat.brief.as_ref().is_some_and(|it| it.len() > BRIEF_BYTES))
        {
            return Err(text!("charter-brief-too-long", at, most = BRIEF_BYTES));
        }
        self.check_plan()?;
        let bytes = serde_json::to_vec(&self.public()).map_or(usize::MAX, |json| json.len());
        if bytes > PUBLIC_BYTES {
            return Err(text!("charter-too-large", bytes, most = PUBLIC_BYTES));
        }
        Ok(())
    }

    fn check_seats(&self) -> Result<(), Text> {
        if self.members.len() > limits::AGENTS_PER_CONVERSATION {
            return Err(text!("charter-too-many-seats", most = limits::AGENTS_PER_CONVERSATION));
        }
        let mut names = BTreeSet::new();
        for (at, seat) in self.members.iter().enumerate() {
            let key = |field: &str| Text::verbatim(format!("members[{at}].{field}"));
            vet_name(key("name"), &seat.name)?;
            if let Some(role) = &seat.role {
                vet_name(key("role"), role)?;
            }
            for alias in &seat.aliases {
                vet_name(key("aliases"), alias)?;
            }
            if !names.insert(&seat.name) {
                return Err(text!("charter-seat-named-twice", at, name = format!("{:?}", seat.name)));
            }
        }
        match (&self.host.seat, self.host.kind) {
            (None, HostType::AgentParticipant) => Err(text!("charter-host-needs-seat")),
            (Some(seat), _) if !names.contains(seat) => {
                Err(text!("charter-host-seat-unknown", name = format!("{seat:?}")))
            }
            _ => Ok(()),
        }
    }
}

impl Seat {
    /// A judge or a facilitator speaks when it likes, and its result ends the talk.
    pub fn needs_no_turn(&self) -> bool {
        const ROLES: [&str; 5] = ["judge", "facilitator", "審判", "ジャッジ", "ファシリテーター"];
        self.role.as_ref().is_some_and(|role| ROLES.iter().any(|known| known.eq_ignore_ascii_case(role.trim())))
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            robot_turns: 30,
            turn_timeout_ms: 15_000,
            seat_timeout_ms: 300_000,
            pause_ms: 200,
            rest_ms: None,
            answer_ms: 10_000,
            bid_ms: 800,
            invite_ms: 60_000,
        }
    }
}

impl Default for Manners {
    fn default() -> Self {
        Self { yield_to_people: true, fillers: true, move_on: true }
    }
}

fn check_range(key: &str, value: u64, range: RangeInclusive<u64>) -> Result<(), Text> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(text!("charter-out-of-range", key, value, least = range.start(), most = range.end()))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_mistake_is_named_by_its_key_in_both_languages() {
        let cases = [
            (json!({"band": "b", "limits": {"bid_ms": 1}}), "limits.bid_ms: 1 is outside 10 to 5000"),
            (json!({"band": "b", "topics": ["t", " "]}), "topics[1]: a topic has 1 to 200 characters"),
            (
                json!({"band": "b", "members": [{"name": "a"}, {"name": "a"}]}),
                "members[1].name: two seats are named \"a\"",
            ),
            (
                json!({"band": "b", "members": [{"name": ""}]}),
                "members[0].name must be 1 to 64 characters, with no control characters",
            ),
        ];
        for (charter, english) in cases {
            let charter: Charter = serde_json::from_value(charter).unwrap();
            assert_eq!(charter.validate().unwrap_err(), english);
            let japanese = charter.check().unwrap_err().in_language(Language::Ja);
            assert_eq!(Language::of(&japanese), Language::Ja);
            assert_eq!(japanese.split(' ').next(), english.split(' ').next());
        }
    }
}
