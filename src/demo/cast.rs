//! What the demo plays, and who is in it.

use std::{
    collections::{BTreeMap, VecDeque},
    time::Duration,
};

use anyhow::{Context, Result};
use serde::Deserialize;
use stackchan_adapters::{Pace, Role, Scene, SimulatedRobot};
use stackchan_protocol::{AgentId, Charter, HostType, JobProfile, Language, MatrixSpec, StackChanAgentCard, text};

use super::args::Args;
use crate::words::words;

/// The first is the home.
pub(super) const VENUES: [&str; 2] = ["tokyo", "osaka"];
const PACE: Pace = Pace { thinking: Duration::from_millis(1500), speaking: Duration::from_millis(2500) };
/// An id, and names in Japanese and in English. A robot answers to both.
const USUAL_CAST: [[&str; 3]; 4] = [
    ["midori", "みどり", "Midori"],
    ["ao", "あお", "Ao"],
    ["sakura", "さくら", "Sakura"],
    ["kiiro", "きいろ", "Kiiro"],
];

pub(super) struct Production {
    pub(super) charter: Charter,
    pub(super) language: Language,
    pub(super) characters: Vec<Character>,
    /// What the guest asks by itself, each once the last has been answered.
    pub(super) questions: Vec<String>,
}

#[derive(Clone)]
pub(super) struct Character {
    pub(super) card: StackChanAgentCard,
    role: Role,
}

/// A charter's `demo` key.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Directions {
    /// By seat, or by id in an open conversation.
    robots: BTreeMap<String, Part>,
    guest: Vec<String>,
    scenes: VecDeque<Scene>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Part {
    name: Option<String>,
    /// Makes the keys of `answers` its job's keywords.
    job: Option<String>,
    answers: BTreeMap<String, String>,
}

impl Production {
    pub(super) fn new(args: &Args) -> Result<Self> {
        let mut charter = match &args.charter {
            Some(file) => crate::charter_file::read(file)?,
            None => small_talk(args.language(None), args.turns),
        };
        // The demo's homeservers can reach nobody whom a charter might invite.
        charter.matrix = MatrixSpec::default();
        let language = args.language(charter.language.or(charter.purpose.as_deref().map(Language::of)));
        let directions = charter
            .demo
            .take()
            .map(Directions::deserialize)
            .transpose()
            .with_context(|| words!("cli-demo-bad-directions"))?;
        let Directions { mut robots, guest, scenes } = directions.unwrap_or_default();

        let seats: Vec<_> = charter.members.iter().map(|seat| seat.name.clone()).collect();
        let parts = if seats.is_empty() { USUAL_CAST.map(|[id, ..]| id.to_owned()).to_vec() } else { seats };
        let mut characters = Vec::new();
        for (place, seat) in parts.into_iter().enumerate() {
            let part = robots.remove(&seat).unwrap_or_default();
            let mut card = card(&seat, place, part.name, language)?;
            card.job = part.job.map(|title| {
                let mut job = JobProfile::default();
                job.title = title;
                job.keywords = part.answers.keys().cloned().collect();
                job
            });
            characters.push(Character { card, role: Role { answers: part.answers, scenes: scenes.clone(), seat } });
        }
        anyhow::ensure!(
            robots.is_empty(),
            words!("cli-demo-no-such-seat", seats = format!("{:?}", robots.keys().collect::<Vec<_>>()))
        );
        Ok(Self { charter, language, characters, questions: guest })
    }

    /// The first half is at the first venue.
    pub(super) fn venue_of(&self, place: usize, venues: usize) -> usize {
        place * venues / self.characters.len()
    }

    pub(super) fn invitation_to_type(&self) -> String {
        let name =
            self.characters.get(1).or(self.characters.first()).map_or("", |character| &character.card.display_name);
        if self.charter.host.kind == HostType::Operator {
            return format!("{}\n", words!("cli-demo-you-are-host", name));
        }
        format!("{}\n", text!("cli-demo-type-a-line", name).in_language(self.language))
    }
}

impl Character {
    pub(super) fn into_robot(self, join_code: &str, language: Language) -> SimulatedRobot {
        let secret = hex::encode(rand::random::<[u8; 16]>());
        let join_code = Some(join_code.to_owned());
        SimulatedRobot { card: self.card, role: self.role, secret, join_code, language, pace: PACE }
    }
}

fn small_talk(language: Language, turns: Option<u64>) -> Charter {
    let mut charter = Charter::open("lobby".parse().expect("it is a valid id"));
    charter.purpose = Some(text!("cli-demo-purpose").in_language(language));
    charter.language = Some(language);
    // With a margin, since a line that people talk over is not heard.
    charter.limits.robot_turns = charter.limits.robot_turns.max(turns.unwrap_or(0) + 10);
    charter
}

fn card(seat: &str, place: usize, name: Option<String>, language: Language) -> Result<StackChanAgentCard> {
    let id: AgentId = seat.parse().or_else(|_| format!("robot-{place}").parse())?;
    let usual = USUAL_CAST.into_iter().find(|[id, ..]| *id == seat);
    let mut card = match (name, usual) {
        (Some(name), _) => StackChanAgentCard::new(id, name),
        (None, Some([_, japanese, english])) => {
            let mut card = StackChanAgentCard::new(id, language.pick(japanese, english).to_owned());
            card.aliases.push(language.pick(english, japanese).to_owned());
            card
        }
        (None, None) => StackChanAgentCard::new(id, seat.to_owned()),
    };
    card.capabilities.ghost = Some(true);
    card.capabilities.shell = true;
    Ok(card)
}
