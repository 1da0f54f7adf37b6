//! Whatever a device or a person sends, the talk neither panics nor hangs.

use serde_json::{Value, json};
use stackchan_conversation::{Audience, Input};
use stackchan_protocol::DeviceFrame;

use crate::{
    fuzz,
    sim::{Answer, HOME, Sim, robot},
};

fn talk() -> Sim {
    let robots =
        [robot("ao").named("あお").answering(Answer::Never).in_seat("judge"), robot("max").named("Max").in_seat("p")];
    let members = json!([{"name": "judge", "role": "moderator"}, {"name": "p", "role": "受付"}]);
    let mut sim = Sim::new(json!({"members": members, "safety": {"blocked": ["ひみつ", "İt"]}}), &[&robots]);
    sim.input(HOME, Input::Stage { audience: Audience::Screen });
    sim
}

#[test]
fn fuzz_device_frames() {
    let page = include_str!("../../../docs/protocol.md");
    let frame =
        |rest| serde_json::Deserializer::from_str(rest).into_iter::<Value>().next().unwrap().unwrap().to_string();
    let seeds: Vec<_> = page.split("\n→ ").skip(1).map(frame).collect();
    fuzz::with_text(&seeds, |text| {
        let Ok(frame) = DeviceFrame::parse(text) else { return false };
        let mut sim = talk();
        let agent = "ao".parse().unwrap();
        let input = match frame {
            DeviceFrame::Hello(hello) => Input::Connected { card: Box::new(hello.card), has_rebooted: true },
            DeviceFrame::Heard(heard) => Input::Heard { agent, heard },
            DeviceFrame::Event { event: mut draft } => {
                let turn = sim.venues[HOME].conversation.turn_of(&agent).unwrap();
                draft.decision_id = draft.decision_id.map(|_| turn.decision_id);
                Input::Draft { agent, draft }
            }
            _ => return true,
        };
        sim.input(HOME, input);
        sim.run(5000);
        true
    });
}

#[test]
fn fuzz_what_people_type() {
    let lines = [
        "あおちゃん、Maxさんと受付はどう思う？",
        "@Max: see **this** <b>and</b> [that](https://example.org/a_(b)) `now`, @ao:example.org?",
        "Hey everyone, what does max think? ＠あお　おねがい",
    ];
    fuzz::with_text(&lines, |text| {
        let mut sim = talk();
        sim.person_says(text, None);
        sim.run(5000);
        sim.lines(HOME).iter().any(|line| line.text() == Some(text))
    });
    let commands = [
        "ｎｅｘｔ　あお",
        "ask Max to check the door",
        "approve ｒ－００１ fine",
        "topic 「お茶」",
        "mute @ao:example.org",
        "why 3",
    ];
    fuzz::with_text(&commands, |text| {
        let mut sim = talk();
        sim.person_commands(text, true);
        !sim.notices(HOME).is_empty()
    });
}
