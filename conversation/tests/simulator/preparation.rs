use serde_json::json;
use stackchan_conversation::Input;
use stackchan_protocol::{GatewayFrame, Prepare, limits};

use crate::sim::{HOME, Robot, Sim, robot};

fn preparing(mut robot: Robot) -> Robot {
    robot.card.capabilities.prepares = true;
    robot
}

fn prepares_to(sim: &Sim, agent: &str) -> Vec<Prepare> {
    let frames = sim.frames_to(HOME, agent).into_iter();
    frames.filter_map(|frame| if let GatewayFrame::Prepare(it) = frame { Some(it.clone()) } else { None }).collect()
}

#[test]
fn a_draft_is_made_into_sound_while_the_last_line_is_heard_and_adds_no_gap() {
    let mut sim = Sim::new(json!({}), &[&[robot("a"), preparing(robot("b"))]]);
    sim.run_until(|sim| !prepares_to(sim, "b").is_empty());
    assert_eq!((sim.lines(HOME).len(), prepares_to(&sim, "a").len()), (1, 0));
    sim.run(800);
    let prepare = prepares_to(&sim, "b").remove(0);
    sim.input(HOME, Input::Prepared { agent: "b".parse().unwrap(), prepare_id: prepare.prepare_id });
    sim.run_until(|sim| sim.venues[HOME].sounds.len() == 2);
    assert_eq!((sim.gaps(HOME), &sim.venues[HOME].sounds[1].play.text), (vec![200], &prepare.text));
}

#[test]
fn a_shell_that_never_answers_prepare_delays_its_own_line_and_no_more() {
    let mut sim = Sim::new(json!({}), &[&[preparing(robot("a")), robot("b")]]);
    sim.run_until(|sim| !prepares_to(sim, "a").is_empty());
    let asked_at = sim.now;
    sim.run_until(|sim| sim.venues[HOME].sounds.len() == 2);
    assert_eq!((sim.venues[HOME].sounds[0].start - asked_at, sim.gaps(HOME)), (limits::PREPARE_MS, vec![200]));
}

#[test]
fn a_draft_that_a_safety_rule_stops_never_reaches_the_voice() {
    let charter = json!({"safety": {"blocked": ["password"]}});
    let mut sim = Sim::new(charter, &[&[preparing(robot("a").saying("my password")), robot("b")]]);
    sim.run_until(|sim| !sim.venues[HOME].sounds.is_empty());
    assert_eq!((sim.speakers(HOME), prepares_to(&sim, "a").len()), (vec!["b"], 0));
}
