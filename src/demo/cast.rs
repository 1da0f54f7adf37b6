//! Who is in the demo.

use std::time::Duration;

use stackchan_adapters::{Pace, SimulatedRobot};
use stackchan_protocol::{Charter, Language, StackChanAgentCard};

use super::venues::Venue;

/// The first is the home.
pub(super) const VENUES: [&str; 2] = ["tokyo", "osaka"];
const PACE: Pace = Pace { thinking: Duration::from_millis(1500), speaking: Duration::from_millis(2500) };

pub(super) struct Character {
    pub(super) venue: &'static str,
    pub(super) id: &'static str,
    /// In Japanese and in English. It answers to both.
    pub(super) names: [&'static str; 2],
}

pub(super) const CHARACTERS: [Character; 4] = [
    Character { venue: VENUES[0], id: "midori", names: ["みどり", "Midori"] },
    Character { venue: VENUES[0], id: "ao", names: ["あお", "Ao"] },
    Character { venue: VENUES[1], id: "sakura", names: ["さくら", "Sakura"] },
    Character { venue: VENUES[1], id: "kiiro", names: ["きいろ", "Kiiro"] },
];

pub(super) fn charter(language: Language, turns: Option<u64>) -> Charter {
    let mut charter = Charter::open("lobby".parse().expect("it is a valid id"));
    charter.purpose = Some(language.pick("ロボットと人の雑談", "Small talk between robots and people").to_owned());
    charter.language = Some(language);
    // With a margin, since a line that people talk over is not heard.
    charter.limits.robot_turns = charter.limits.robot_turns.max(turns.unwrap_or(0) + 10);
    charter
}

pub(super) fn robots(venue: &Venue, language: Language) -> impl Iterator<Item = SimulatedRobot> {
    CHARACTERS.iter().filter(|character| character.venue == venue.name).map(move |character| {
        let [japanese, english] = character.names;
        let mut card =
            StackChanAgentCard::new(character.id.parse().expect("it is valid"), language.pick(japanese, english));
        card.aliases = vec![language.pick(english, japanese).to_owned()];
        (card.capabilities.ghost, card.capabilities.shell) = (Some(true), true);
        let secret = hex::encode(rand::random::<[u8; 16]>());
        SimulatedRobot { card, secret, join_code: Some(venue.join_code.clone()), language, pace: PACE }
    })
}

pub(super) fn invitation_to_type(language: Language) -> &'static str {
    language.pick(
        "文字を打って Enter を押すと会話に入れます。例:「@あお 元気？」 終了は Ctrl-C です。\n",
        "Type a line and press Enter to join in, such as \"@Ao how are you?\". Ctrl-C ends the demo.\n",
    )
}
