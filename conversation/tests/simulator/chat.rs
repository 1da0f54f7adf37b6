//! `!sc` commands.

use serde_json::json;
use stackchan_conversation::{Control, Hosting};
use stackchan_protocol::{ParticipantState, Phase, RequestMove};

use crate::sim::{AWAY, HOME, Sim, robot};

/// Returns the one reply that the room gets.
fn reply_to(sim: &mut Sim, text: &str, is_moderator: bool) -> String {
    let before = sim.notices(AWAY).len();
    sim.person_commands(text, is_moderator);
    let [reply] = sim.notices(AWAY)[before..] else { panic!("{text}: {:?}", &sim.notices(AWAY)[before..]) };
    reply.to_owned()
}

fn talking() -> Sim {
    let mut max = robot("max");
    max.card.display_name = "Big Max".into();
    let venues: [&[_]; 2] = [&[robot("みどり"), robot("Ao")], &[robot("サクラ"), max]];
    let mut sim = Sim::new(json!({"language": "en", "limits": {"robot_turns": 1000}}), &venues);
    sim.run(10_000);
    sim
}

#[test]
fn commands_are_read_as_phones_and_japanese_keyboards_give_them() {
    let mute = || Control::Mute { agent: "ao".into() };
    let approve =
        || Control::MoveRequest { request: "R-001".parse().unwrap(), action: RequestMove::Approve, text: "".into() };
    let cases = [
        (" Pause.", Control::Pause),
        ("　ＰＡＵＳＥ。", Control::Pause),
        ("一時停止", Control::Pause),
        (" Start again", Control::Reopen),
        (" mute @ao:", mute()),
        (" Mute “ao”.", mute()),
        ("　ﾐｭｰﾄ　ao", mute()),
        (" aoをミュートして。", mute()),
        ("いちじていし", Control::Pause),
        (" ミュート　解除　ao", Control::Unmute { agent: "ao".into() }),
        ("ミュート解除 ao", Control::Unmute { agent: "ao".into() }),
        (" topic: What's for lunch?", Control::Topic { topic: "What's for lunch?".into() }),
        ("話題「お昼ごはん」", Control::Topic { topic: "お昼ごはん".into() }),
        (" Approve r1.", approve()),
        ("　ａｐｐｒｏｖｅ　Ｒー００１", approve()),
        ("承認Ｒ−001", approve()),
    ];
    for (typed, meant) in cases {
        assert_eq!(Control::from_chat(typed), Ok(meant), "{typed}");
    }
    for typed in [" ending", " end of story", " nextao", " mute", " approve", " topic", " dance"] {
        assert!(Control::from_chat(typed).is_err(), "{typed}");
    }
}

#[test]
fn a_robot_is_found_by_any_spelling_of_its_name() {
    let cases = [("ミドリちゃん", "みどり"), ("ａｏ。", "Ao"), ("さくら (venue-1):", "サクラ"), ("big max", "Big Max")];
    for (typed, name) in cases {
        let mut sim = talking();
        assert_eq!(reply_to(&mut sim, &format!(" mute {typed}"), true), format!("{name} is muted."));
        let agents = sim.status(HOME).agents.into_iter();
        let muted: Vec<_> =
            agents.filter(|agent| agent.state == ParticipantState::Muted).map(|a| a.participant.name).collect();
        assert_eq!(muted, [name]);
    }
    assert!(reply_to(&mut talking(), " mute Aoi", true).contains("No robot here is called \"Aoi\""));
}

#[test]
fn anyone_may_ask_how_things_stand_but_only_moderators_steer() {
    let mut sim = talking();
    assert!(reply_to(&mut sim, "", false).contains("!sc next NAME"));
    assert!(reply_to(&mut sim, " who?", false).contains("サクラ (venue-1): "));
    assert!(reply_to(&mut sim, " status", false).contains("Host: venue-0\nRobots connected: 4 of 4"));
    assert!(reply_to(&mut sim, " why", false).contains("had been silent longest"));
    assert!(reply_to(&mut sim, " dance", false).contains("!sc help"));
    for command in [" pause", " end", " next Ao", " mute Ao", " topic x", " host venue-1"] {
        assert!(reply_to(&mut sim, command, false).starts_with("Only the room's moderators"), "{command}");
    }
    assert_eq!((sim.status(HOME).phase, sim.status(HOME).hosting), (Phase::Talking, Hosting::Home));
    assert!(sim.events_to(HOME, "Ao").iter().all(|event| !event.notice), "replies are for people");

    sim.person_commands(" end", true);
    assert!(reply_to(&mut sim, " status", false).contains("is over"));
    sim.person_commands(" start again", true);
    assert_eq!(sim.status(AWAY).phase, Phase::Talking);
}

#[test]
fn a_command_in_japanese_is_answered_in_japanese() {
    let mut sim = Sim::two_venues();
    sim.run(1000);
    assert!(reply_to(&mut sim, "ヘルプ", false).contains("モデレーター用"));
}

#[test]
fn replies_to_a_flood_of_commands_are_limited_but_not_a_moderator_s() {
    let mut sim = talking();
    (0..50).for_each(|_| drop(sim.person_commands(" who", false)));
    assert_eq!(sim.notices(AWAY).len(), 30);
    reply_to(&mut sim, " who", true);
}

#[test]
fn ask_is_a_line_to_that_robot_and_a_numbered_request() {
    let mut sim = talking();
    let id = sim.person_commands(" 依頼 サクラさんに、お茶をください", false);
    sim.run_until(|sim| sim.answer_to(HOME, &id).is_some());
    assert_eq!(sim.answer_to(HOME, &id).unwrap().sender.name, "サクラ");
    assert_eq!(sim.turns_of(AWAY, "サクラ").last().unwrap().reply_to.as_ref().unwrap().content, "お茶をください");
    assert_eq!(reply_to(&mut sim, " requests", false), "R-001 boss → サクラ: pending, waits for サクラ");
    sim.send(AWAY, "サクラ", json!({"act": "agree", "request": {"id": "R-001"}}));
    sim.run(300);
    assert!(reply_to(&mut sim, " requests", false).contains("approved"));
    assert!(reply_to(&mut sim, " ask サクラ", false).contains("ask NAME TEXT"));
}
