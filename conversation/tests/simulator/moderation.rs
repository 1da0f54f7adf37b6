//! What a room does to the talk, and what the talk shows in the room.

use serde_json::json;
use stackchan_conversation::{Control, Hosting, Input};
use stackchan_protocol::{CancelReason, ErrorCode, EventId, FromRoom, GatewayFrame, RoomView};

use crate::sim::{AWAY, HOME, Robot, Sim, robot};

fn redact(sim: &mut Sim, sender: &str, event_id: &EventId) {
    sim.room_tells(FromRoom::Redacted { sender: sender.parse().unwrap(), event_id: event_id.clone() });
}

fn is_anywhere(sim: &Sim, words: &str) -> bool {
    sim.venues.iter().any(|venue| format!("{:?}{:?}", venue.record, venue.conversation).contains(words))
}

#[test]
fn a_deleted_line_that_waits_is_never_played_or_answered() {
    let mut sim = Sim::two_venues();
    sim.run_until(|sim| !sim.venues[HOME].sounds.is_empty());
    let id = sim.person_says("my address is 1 Secret Street", None);
    sim.run(200);
    assert!(is_anywhere(&sim, "Secret Street"));
    redact(&mut sim, "@guest:example.org", &id);
    sim.run(30_000);
    for venue in [HOME, AWAY] {
        assert!(!sim.was_played(venue, "my address is 1 Secret Street") && sim.answer_to(venue, &id).is_none());
    }
    assert!(!is_anywhere(&sim, "Secret Street") && sim.lines(AWAY).len() > 5);
    assert!(
        sim.frames_to(AWAY, "max")
            .iter()
            .any(|frame| matches!(frame, GatewayFrame::Redact { event_id, .. } if *event_id == id))
    );
}

#[test]
fn a_deleted_line_that_is_sounding_is_cut_off() {
    let mut sim = Sim::new(json!({}), &[&[robot("midori")]]);
    let id = sim.person_says("a long and regrettable sentence", None);
    sim.run_until(|sim| sim.was_played(HOME, "a long and regrettable sentence"));
    redact(&mut sim, "@guest:example.org", &id);
    sim.run(200);
    assert!(
        sim.cancels_to(HOME, "midori")
            .iter()
            .any(|cancel| cancel.play_id.is_some() && cancel.reason == CancelReason::Redacted)
    );
}

#[test]
fn deleting_an_ask_takes_its_words_out_of_the_request_too() {
    let mut sim = Sim::two_venues();
    sim.run(1000);
    let id = sim.person_commands(" ask sakura call 555-0100", false);
    assert!(is_anywhere(&sim, "555-0100"));
    redact(&mut sim, "@boss:example.org", &id);
    sim.run(300);
    assert!(!is_anywhere(&sim, "555-0100"));
}

#[test]
fn a_robot_that_is_put_out_stays_out_until_it_is_invited() {
    let mut sim = Sim::new(json!({}), &[&[robot("midori"), robot("ao"), robot("max")]]);
    sim.run(5000);
    let view = RoomView { removed: vec!["ao".parse().unwrap()], ..RoomView::default() };
    sim.input(HOME, Input::Room { news: FromRoom::View { view: Box::new(view) }, age: None });
    sim.restart(HOME);
    sim.join(HOME, robot("ao"));
    assert_eq!(sim.errors_to(HOME, "ao"), [ErrorCode::Removed; 2]);
    assert_eq!(sim.status(HOME).agents.len(), 2);

    sim.input(
        HOME,
        Input::Room { news: FromRoom::Invited { agent: "ao".parse().unwrap(), room: "!r".into() }, age: None },
    );
    assert_eq!(sim.venues[HOME].invited, ["ao".parse().unwrap()]);
    // What is said between the invitation and its joining is meant for it.
    let id = sim.person_says("are you there?", None);
    sim.run(1000);
    sim.join(HOME, robot("ao"));
    sim.run(100);
    assert_eq!(sim.turns_of(HOME, "ao").last().unwrap().reply_to.as_ref().unwrap().event_id, id);
}

#[test]
fn the_talk_goes_on_under_another_venue_s_host() {
    let mut sim = Sim::two_venues();
    sim.run(10_000);
    sim.person_commands(" host Venue-1", true);
    sim.run(300);
    assert_eq!([sim.status(HOME).hosting, sim.status(AWAY).hosting], [Hosting::Follower, Hosting::Home]);
    assert_eq!(sim.notices(HOME), ["venue-1 hosts from now on."]);
    let before = sim.speakers(HOME).len();
    sim.run(30_000);
    assert!(["midori", "ao", "sakura", "max"].iter().all(|name| sim.speakers(HOME)[before..].contains(name)));
    assert!(sim.control(HOME, Control::End).is_err() && sim.control(AWAY, Control::End).is_ok());
}

#[test]
fn a_new_host_does_not_answer_again_in_whatever_order_question_turn_and_answer_reached_it() {
    for seed in 0..60 {
        let quick = |name| robot(name).thinking(20);
        let venues: [&[Robot]; 2] = [&[quick("midori"), quick("ao")], &[quick("sakura")]];
        let mut sim = Sim::new(json!({"limits": {"robot_turns": 4}}), &venues);
        sim.vouch_for_all();
        if seed % 2 == 0 {
            // In a silence the answer's decision is soon followed by the next, which can overtake it.
            sim.run(40_000);
        }
        sim.seed(seed);
        sim.delay = 10..=6000;
        let question = sim.person_says("Who hosts?", Some((HOME, "midori")));
        sim.run_until(|sim| sim.answer_to(HOME, &question).is_some());
        sim.run(6000);
        sim.person_commands(" host venue-1", true);
        sim.run(20_000);
        assert_eq!(sim.status(AWAY).hosting, Hosting::Home);
        let turns = sim.timed_decisions(HOME).filter(|(_, decision)| decision.answers.contains(&question));
        assert_eq!(turns.count(), 1, "seed {seed}");
    }
}

#[test]
fn a_move_that_nobody_has_the_power_for_is_reported_with_its_fix() {
    let mut sim = Sim::two_venues();
    sim.may_move_host = false;
    sim.run(1000);
    sim.person_commands(" host venue-1", true);
    sim.run(15_000);
    assert!(matches!(sim.notices(AWAY)[..], [notice] if notice.contains("sender a moderator")));
}

#[test]
fn the_room_is_told_once_that_no_robot_hears_it() {
    let mut sim = Sim::new(json!({}), &[&[robot("midori")]]);
    for told in 1..=2 {
        sim.disconnect(HOME, "midori");
        for _ in 0..3 {
            sim.person_says("hello?", None);
            sim.run(6000);
        }
        assert_eq!(sim.notices(HOME), vec!["No robot is connected just now, so your message has reached none."; told]);
        sim.reconnect(HOME, "midori");
        sim.run(20_000);
    }
    sim.control(HOME, Control::End).unwrap();
    (0..3).for_each(|_| drop(sim.person_says("hello?", None)));
    sim.run(1000);
    assert_eq!(sim.notices(HOME).iter().filter(|notice| notice.contains("do not hear you")).count(), 1);
}

#[test]
fn a_robot_shows_as_thinking_for_its_turn_and_mentions_whom_it_answers() {
    let mut sim = Sim::new(json!({}), &[&[robot("midori")]]);
    sim.person_says("**Look**: https://example.org/a_b", None);
    sim.run(20_000);
    assert_eq!(sim.venues[HOME].thinkers, [Some("midori".parse().unwrap()), None]);
    assert_eq!(sim.mentions, [("midori".to_owned(), "@guest:example.org".parse().unwrap())]);
    assert!(sim.was_played(HOME, "Look: a link"));
}
