use std::collections::BTreeSet;

use serde_json::json;
use stackchan_conversation::{Control, Hosting, Input};
use stackchan_protocol::{Alive, DecisionId, FromRoom, ParticipantState, Phase, ReasonCode};

use crate::sim::{AWAY, HOME, Sim, global, robot};

fn texts(sim: &Sim, venue: usize) -> BTreeSet<&str> {
    sim.lines(venue).iter().map(|line| line.text().unwrap()).collect()
}

#[test]
fn a_slow_thinker_s_venue_shows_life_every_five_seconds_and_keeps_the_turn() {
    let mut sim = Sim::new(json!({}), &[&[robot("a")], &[robot("slow").thinking(14_000)]]);
    sim.run_until(|sim| sim.speakers(HOME).contains(&"slow"));
    assert_eq!(sim.venues[AWAY].alives, [1000, 7660, 12_660]);
    assert!(sim.timed_decisions(HOME).all(|(_, decision)| decision.reason_code != ReasonCode::Timeout));
}

#[test]
fn a_stand_in_that_is_heard_but_cannot_hear_does_not_keep_a_turn_for_ever() {
    let mut sim = Sim::two_venues();
    sim.run_until(|sim| sim.speakers(HOME).contains(&"sakura"));
    let mut line = (*sim.lines(HOME).last().unwrap()).clone();
    sim.cut(AWAY);
    assert!(sim.has_picked(HOME, "max"));
    for number in 0..5 {
        line.event_id = format!("own-{number}").parse().unwrap();
        line.content = format!("Own line {number}.").into();
        line.decision_id = Some(DecisionId::new(number, 1));
        let news =
            FromRoom::Event { venue: Some(global(AWAY, &"@host".parse().unwrap())), event: Box::new(line.clone()) };
        sim.input(HOME, Input::Room { news, age: Some(80) });
        sim.run(2500);
    }
    assert!(sim.picks().contains(&"midori timeout".to_owned()), "{:?}", sim.picks());
}

#[test]
fn the_host_gives_up_on_a_silent_venue_after_eight_seconds() {
    let mut sim = Sim::two_venues();
    sim.vouch_for_all();
    sim.run_until(|sim| sim.has_picked(HOME, "sakura"));
    sim.cut(AWAY);
    let picked_at = sim.now;
    sim.run_until(|sim| !sim.has_picked(HOME, "sakura"));
    assert_eq!((sim.now - picked_at, sim.last_decision(HOME).reason_code), (8000, ReasonCode::Timeout));
    assert_eq!(sim.status(HOME).agents[2].state, ParticipantState::Offline);
    sim.run(30_000);
    assert!(sim.speakers(HOME).len() > 10 && sim.speakers(HOME).iter().all(|name| ["midori", "ao"].contains(name)));
}

#[test]
fn the_host_does_not_pick_other_venues_while_its_link_is_down() {
    let mut sim = Sim::two_venues();
    sim.input(HOME, Input::Link { up: false });
    sim.run(20_000);
    assert!(sim.gaps(HOME).iter().all(|gap| *gap == 200) && sim.turns_of(AWAY, "sakura").is_empty());
}

#[test]
fn a_follower_stands_in_and_hands_back_with_nothing_lost_or_stale() {
    let mut sim = Sim::two_venues();
    sim.run_until(|sim| sim.has_picked(AWAY, "ao"));
    sim.cut(AWAY);
    let cut_at = sim.now;
    sim.run_until(|sim| sim.status(AWAY).hosting == Hosting::StandIn);
    assert_eq!(sim.now - cut_at, 12_000);
    sim.run(60_000);
    let said_while_cut: Vec<String> = sim.lines(AWAY)[1..10].iter().map(|line| line.text().unwrap().into()).collect();

    sim.heal(AWAY);
    sim.run(10_000);
    assert_eq!(sim.status(AWAY).hosting, Hosting::Follower);
    sim.run_until(|sim| sim.has_picked(HOME, "max"));
    sim.control(HOME, Control::Pause).unwrap();
    sim.run(10_000);
    assert_eq!(texts(&sim, HOME), texts(&sim, AWAY));
    assert!(said_while_cut.iter().all(|text| !sim.was_played(HOME, text)));
    assert!(sim.timed_decisions(HOME).all(|(_, decision)| !decision.stand_in));
}

#[test]
fn two_lone_robots_find_each_other_again_after_a_long_cut() {
    let mut sim = Sim::new(json!({"limits": {"robot_turns": 1000}}), &[&[robot("a")], &[robot("b")]]);
    sim.run(10_000);
    sim.cut(AWAY);
    sim.run(600_000);
    let before = sim.lines(HOME).len();
    sim.heal(AWAY);
    sim.run(15_000);
    assert!(sim.lines(HOME).len() >= before + 3, "{:?}", sim.speakers(HOME));
}

#[test]
fn nobody_stands_in_while_resting_paused_or_ended_or_with_seats_or_an_operator_as_host() {
    let seats = json!({"members": [{"name": "a"}, {"name": "b"}, {"name": "c"}]});
    let cases = [
        (json!({"limits": {"robot_turns": 1}}), None),
        (json!({}), Some(Control::Pause)),
        (json!({}), Some(Control::End)),
        (seats, None),
        (json!({"host": {"type": "operator"}}), Some(Control::Next { agent: "a".into() })),
    ];
    for (charter, control) in cases {
        let mut sim = Sim::new(charter.clone(), &[&[robot("a").thinking(3000)], &[robot("b"), robot("c")]]);
        sim.run(if charter["limits"].is_null() { 1000 } else { 5000 });
        control.into_iter().for_each(|control| sim.control(HOME, control).unwrap());
        sim.run(200);
        sim.cut(AWAY);
        sim.run(120_000);
        assert_eq!(sim.status(AWAY).hosting, Hosting::Follower, "{charter}");
    }
}

#[test]
fn a_person_is_answered_by_a_stand_in_when_the_home_is_gone() {
    let mut sim = Sim::new(json!({"limits": {"robot_turns": 2}}), &[&[robot("a")], &[robot("b")]]);
    sim.run(30_000);
    sim.cut(HOME);
    let question = sim.person_says("anyone there?", None);
    sim.run(15_000);
    assert_eq!(sim.answer_to(AWAY, &question).unwrap().sender.name, "b");
}

#[test]
fn an_end_that_comes_late_still_applies_and_lines_that_crossed_it_are_kept() {
    let mut sim = Sim::two_venues();
    sim.run(5000);
    sim.cut(AWAY);
    sim.control(HOME, Control::End).unwrap();
    sim.run(40_000);
    let played_at_home = sim.venues[HOME].sounds.len();
    sim.heal(AWAY);
    sim.run(40_000);
    assert_eq!(sim.status(AWAY).phase, Phase::Ended);
    assert_eq!(texts(&sim, HOME), texts(&sim, AWAY));
    assert!(sim.lines(HOME).last().unwrap().late);
    assert_eq!(sim.venues[HOME].sounds.len(), played_at_home);
}

#[test]
fn a_venue_that_comes_during_a_rest_is_told_of_it() {
    let mut sim = Sim::new(json!({"limits": {"robot_turns": 2}}), &[&[robot("a"), robot("b")], &[]]);
    sim.run(30_000);
    let before = sim.timed_decisions(AWAY).count();
    sim.join(AWAY, robot("c"));
    sim.run(1000);
    assert_eq!((sim.timed_decisions(AWAY).count(), sim.last_decision(AWAY).phase), (before + 1, Phase::Resting));
}

#[test]
fn a_venue_that_shows_life_but_never_ends_its_turn_is_left_out_for_a_while() {
    let mut sim = Sim::two_venues();
    sim.vouch_for_all();
    sim.run_until(|sim| sim.has_picked(HOME, "sakura"));
    sim.cut(AWAY);
    for _ in 0..15 {
        let news = FromRoom::Alive { venue: "@1".parse().unwrap(), alive: Alive::default() };
        sim.input(HOME, Input::Room { news, age: Some(0) });
        sim.run(4000);
    }
    assert!(sim.lines(HOME).len() > 10 && sim.picks().iter().all(|pick| !pick.starts_with("max")), "{:?}", sim.picks());
}
