use serde_json::json;
use stackchan_conversation::{Control, Input, Question};
use stackchan_protocol::{Aside, ErrorCode, NamesParticipants, ParticipantId, Phase};

use crate::sim::{AWAY, HOME, Sim, global, robot};

fn host_of(venue: usize) -> ParticipantId {
    global(venue, &ParticipantId::host())
}

fn open_lane(sim: &mut Sim, delay_ms: Option<u64>) {
    for (venue, other) in [(HOME, AWAY), (AWAY, HOME)] {
        sim.input(venue, Input::Lane { venues: vec![host_of(other)], delay_ms });
    }
}

#[test]
fn a_line_leaves_early_for_a_far_venue_so_that_neither_falls_silent() {
    let longest_gap = |known_delay| {
        let mut sim = Sim::new(json!({"limits": {"robot_turns": 1000}}), &[&[robot("a")], &[robot("b")]]);
        sim.delay = 450..=450;
        open_lane(&mut sim, known_delay);
        sim.run(60_000);
        [HOME, AWAY].map(|venue| sim.gaps(venue).into_iter().skip(3).max().unwrap())
    };
    assert!(longest_gap(Some(450)).iter().all(|gap| (200..=250).contains(gap)));
    assert!(longest_gap(None).iter().all(|gap| *gap >= 450));
}

#[test]
fn a_private_event_crosses_only_by_the_lane_and_moves_nothing_there() {
    let mut sim = Sim::two_venues();
    sim.run(200);
    let whisper = json!({"private": true, "targets": ["midori"], "content": "psst"});
    sim.send(AWAY, "sakura", whisper.clone());
    assert_eq!(sim.last_error(AWAY, "sakura").code, ErrorCode::PrivateAcrossVenues);
    open_lane(&mut sim, None);
    sim.send(AWAY, "sakura", whisper);
    let [(to, Aside::Private { event })] = &mut sim.venues[AWAY].conversation.take_asides()[..] else { panic!() };
    assert_eq!(*to, host_of(HOME));

    event.rename(&|id| global(AWAY, id));
    event.targets[0].id = "midori".parse().unwrap();
    event.steer = Some(stackchan_protocol::Steer::End);
    event.private = false;
    sim.input(HOME, Input::Aside { venue: host_of(AWAY), aside: Aside::Private { event: event.clone() }, age: 80 });
    sim.run(10_000);
    let is_told = |agent| sim.events_to(HOME, agent).iter().any(|event| event.content == "psst");
    assert_eq!((is_told("midori"), is_told("ao"), sim.was_played(HOME, "psst")), (true, false, false));
    assert_eq!(sim.status(HOME).phase, Phase::Talking);
}

#[test]
fn a_brief_is_taken_from_the_home_alone_and_a_hand_only_for_the_sender_s_own_agent() {
    let charter = json!({"members": [{"name": "a"}, {"name": "b", "brief": "the real one"}]});
    let mut sim = Sim::new(charter, &[&[robot("a")], &[robot("b")]]);
    sim.control(HOME, Control::Pause).unwrap();
    sim.run(1000);
    open_lane(&mut sim, None);
    let [(_, brief)] = &sim.venues[HOME].conversation.take_asides()[..] else { panic!() };
    let forged = Aside::Brief { seat: "b".into(), brief: Some("a forged one".into()) };
    sim.input(AWAY, Input::Aside { venue: host_of(HOME), aside: brief.clone(), age: 80 });
    sim.input(AWAY, Input::Aside { venue: host_of(7), aside: forged, age: 80 });
    assert!(sim.venues[AWAY].conversation.briefing_of(&"b".parse().unwrap()).unwrap().ends_with("the real one"));

    let hand = Aside::Hand { agent: global(AWAY, &"b".parse().unwrap()) };
    sim.input(HOME, Input::Aside { venue: host_of(7), aside: hand.clone(), age: 80 });
    sim.input(HOME, Input::Aside { venue: host_of(AWAY), aside: hand, age: 15_001 });
    sim.control(HOME, Control::Start).unwrap();
    assert!(sim.has_picked(HOME, "a"));
}

#[test]
fn after_a_restart_a_person_is_answered_only_if_their_line_is_still_fresh() {
    for (age, is_answered) in [(15_000, true), (15_001, false)] {
        let mut sim = Sim::new(json!({"limits": {"robot_turns": 0}}), &[&[robot("a")]]);
        let question = sim.ask_as(HOME, "key", Question { text: "Still there?".into(), name: None, to: None });
        let line = Box::new(sim.lines(HOME)[0].clone());
        assert_eq!(sim.venues[HOME].conversation.snapshot().unanswered(), [line.key()]);
        sim.restart(HOME);
        sim.input(HOME, Input::Unanswered { line, age });
        sim.reconnect(HOME, "a");
        sim.run(30_000);
        assert_eq!(sim.answer_to(HOME, &question).is_some(), is_answered);
    }
}
