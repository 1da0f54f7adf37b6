//! Seats that need no turn, slow seats, and a charter that changes.

use serde_json::{Value, json};
use stackchan_conversation::{Control, Input};
use stackchan_protocol::{CancelReason, ErrorCode, GatewayFrame, Phase};

use crate::sim::{AWAY, HOME, Robot, Sim, robot};

fn charter() -> Value {
    json!({"band": "lobby", "members": [{"name": "a"}, {"name": "b"}, {"name": "judge", "role": "Judge"}]})
}

fn agent(name: &str) -> Robot {
    robot(name).without_shell()
}

fn game() -> Sim {
    Sim::new(charter(), &[&[agent("a")], &[agent("b"), agent("judge")]])
}

#[test]
fn a_judge_gets_no_turn_unless_it_is_named_and_speaks_without_one() {
    let mut sim = game();
    sim.run(20_000);
    sim.send(AWAY, "judge", json!({"content": "keep it short"}));
    sim.send(AWAY, "b", json!({"content": "out of turn"}));
    sim.run(200);
    assert!(sim.turns_of(AWAY, "judge").is_empty() && sim.speakers(HOME).contains(&"judge"));
    assert_eq!(sim.errors_to(AWAY, "b"), [ErrorCode::NotYourTurn]);
    sim.person_says("judge, who leads?", None);
    sim.run_until(|sim| !sim.turns_of(AWAY, "judge").is_empty());

    sim.control(HOME, Control::Pause).unwrap();
    sim.run(200);
    sim.send(AWAY, "judge", json!({"content": "I go on", "intent": "result"}));
    assert_eq!(sim.errors_to(AWAY, "judge"), [ErrorCode::NotYourTurn], "a person's pause holds for it too");
}

#[test]
fn a_result_ends_the_talk_and_no_move_gets_in_after_it() {
    for delay in (0..3400).step_by(40) {
        let mut sim = game();
        sim.run(5000 + delay);
        sim.send(AWAY, "judge", json!({"content": "b wins", "intent": "result"}));
        sim.run(10_000);
        for venue in [HOME, AWAY] {
            let last = sim.events(venue).rfind(|(_, event)| event.is_line() && !event.late).unwrap().1;
            assert_eq!((last.text(), sim.status(venue).phase), (Some("b wins"), Phase::Ended), "after {delay} ms");
        }
    }
}

#[test]
fn a_player_s_result_is_only_a_line() {
    let mut sim = game();
    sim.robot(HOME, "a").answer = crate::sim::Answer::Script(vec![json!({"content": "I win", "intent": "result"})]);
    sim.run(10_000);
    assert!(sim.lines(AWAY).iter().any(|line| line.content == "I win") && sim.status(HOME).phase == Phase::Talking);
}

#[test]
fn a_slow_agent_gets_minutes_at_any_venue() {
    let mut slow = agent("b");
    slow.card.capabilities.slow = true;
    slow.thinks = 290_000;
    let mut sim = Sim::new(charter(), &[&[agent("a"), agent("judge")], &[slow]]);
    sim.run(295_000);
    assert_eq!(sim.speakers(HOME)[..2], ["a", "b"]);
    sim.robot(AWAY, "b").thinks = 400_000;
    sim.run(620_000);
    assert!(sim.cancels_to(AWAY, "b").iter().any(|cancel| cancel.reason == CancelReason::Timeout));
}

#[test]
fn an_edited_charter_briefs_those_whom_it_concerns_and_unseats_one_whose_seat_has_gone() {
    let mut sim = Sim::new(charter(), &[&[agent("a"), agent("b"), agent("judge")]]);
    let briefings = |sim: &Sim, name| {
        sim.frames_to(HOME, name).iter().filter(|frame| matches!(frame, GatewayFrame::Joined(_))).count()
    };
    let mut edited = charter();
    edited["members"][0]["brief"] = "for a alone".into();
    sim.input(HOME, Input::Charter { charter: serde_json::from_value(edited.clone()).unwrap() });
    assert_eq!((briefings(&sim, "a"), briefings(&sim, "b"), sim.notices(HOME).len()), (2, 1, 0));

    edited["members"].as_array_mut().unwrap().remove(1);
    sim.input(HOME, Input::Charter { charter: serde_json::from_value(edited).unwrap() });
    assert_eq!((sim.errors_to(HOME, "b"), sim.notices(HOME).len()), (vec![ErrorCode::Removed], 1));
}
