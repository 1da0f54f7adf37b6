use serde_json::json;
use stackchan_conversation::Input;
use stackchan_protocol::{
    Act, CancelReason, ConversationEvent, FromRoom, GatewayFrame, ParticipantKind, Phase, ReasonCode,
};

use crate::sim::{AWAY, Answer, HOME, Sim, robot};

#[test]
fn a_person_cuts_in_and_the_mentioned_robot_answers() {
    let mut sim = Sim::two_venues();
    sim.run_until(|sim| sim.venues[HOME].drafts.len() == 2);
    let dropped = sim.venues[HOME].drafts[1].1.clone();
    let question = sim.person_says("what do you think?", Some((AWAY, "max")));
    sim.run_until(|sim| sim.answer_to(HOME, &question).is_some());

    assert_eq!(sim.speakers(HOME), ["midori", "guest", "max"]);
    let cancel = sim.cancels_to(HOME, "ao")[0];
    assert_eq!((cancel.reason, cancel.event_id.as_ref()), (CancelReason::PersonSpoke, Some(&dropped.event_id)));
    let turn = sim.turns_of(AWAY, "max")[0];
    assert_eq!(turn.decision.reason_code, ReasonCode::ExplicitAddress);
    assert_eq!(turn.reply_to.as_ref().unwrap().event_id, question);
    for venue in [HOME, AWAY] {
        assert!(sim.was_played(venue, "what do you think?"));
        assert!(!sim.was_played(venue, dropped.content.as_str().unwrap()));
    }
}

#[test]
fn a_turn_that_answers_a_person_is_kept_and_the_next_answers_all_who_wait() {
    let mut sim = Sim::two_venues();
    let first = sim.person_says("one", Some((HOME, "ao")));
    sim.run(500);
    let later = [sim.person_says("two", None), sim.person_says("three", Some((AWAY, "max")))];
    sim.run_until(|sim| sim.answer_to(HOME, &later[0]).is_some());
    assert!(sim.cancels_to(HOME, "ao").is_empty());
    assert_eq!(sim.answer_to(HOME, &first).unwrap().sender.name, "ao");
    assert_eq!(sim.answer_to(HOME, &later[0]), sim.answer_to(HOME, &later[1]));
    assert_eq!(sim.answer_to(HOME, &later[0]).unwrap().sender.name, "max");
}

#[test]
fn another_robot_answers_when_the_mentioned_one_passes() {
    let mut sim = Sim::two_venues();
    sim.robot(AWAY, "max").answer = Answer::Pass;
    let question = sim.person_says("anyone?", Some((AWAY, "max")));
    sim.run_until(|sim| sim.answer_to(HOME, &question).is_some());
    assert_eq!(sim.turns_of(AWAY, "max").len(), 1);
}

#[test]
fn a_venue_holds_its_draft_for_a_person_whom_the_host_has_not_seen_but_for_eight_seconds_at_most() {
    let mut sim = Sim::two_venues();
    sim.vouch_for_all();
    sim.run_until(|sim| sim.has_picked(AWAY, "sakura"));
    let mut sender = sim.lines(AWAY)[0].sender.clone();
    sender.id = "@visitor:example.org".parse().unwrap();
    sender.kind = ParticipantKind::Person;
    let line =
        ConversationEvent::new("lobby".parse().unwrap(), "$x".parse().unwrap(), sender, Act::Inform, "hi".into());
    let spoke_at = sim.now;
    sim.input(AWAY, Input::Room { news: FromRoom::Event { venue: None, event: Box::new(line) }, age: Some(0) });
    sim.run_until(|sim| sim.speakers(AWAY).contains(&"sakura"));
    assert_eq!(sim.now - spoke_at, 8000);
}

#[test]
fn one_agent_alone_answers_people_and_then_waits() {
    let mut sim = Sim::new(json!({}), &[&[robot("a")]]);
    sim.person_says("hello?", None);
    sim.run(60_000);
    assert_eq!(sim.speakers(HOME), ["guest", "a"]);
}

#[test]
fn a_person_ends_a_rest() {
    let mut sim = Sim::new(json!({"limits": {"robot_turns": 2}}), &[&[robot("a")], &[robot("b")]]);
    sim.run(120_000);
    assert_eq!((sim.lines(HOME).len(), sim.status(HOME).phase), (2, Phase::Resting));
    sim.person_says("@b wake up", None);
    sim.run(120_000);
    assert_eq!(sim.speakers(HOME)[2..], ["guest", "b", "a"]);
}

#[test]
fn an_old_line_or_one_of_unknown_age_is_shown_but_never_spoken_or_answered() {
    for age in [Some(15_001), None] {
        let mut sim = Sim::new(json!({}), &[&[robot("a")]]);
        sim.run(20_000);
        sim.restart(HOME);
        sim.reconnect(HOME, "a");
        let mut sender = sim.status(HOME).agents[0].participant.clone();
        sender.id = "@visitor:example.org".parse().unwrap();
        sender.kind = ParticipantKind::Person;
        let line =
            ConversationEvent::new("lobby".parse().unwrap(), "$x".parse().unwrap(), sender, Act::Inform, "hi".into());
        sim.input(HOME, Input::Room { news: FromRoom::Event { venue: None, event: Box::new(line) }, age });
        sim.run(60_000);
        assert!(sim.lines(HOME)[0].history && sim.events_to(HOME, "a")[0].history);
        assert!(sim.venues[HOME].sounds.is_empty() && sim.turns_of(HOME, "a").is_empty());
    }
}

#[test]
fn each_robot_that_waiting_people_have_named_gets_its_turn() {
    let mut sim = Sim::new(json!({"limits": {"robot_turns": 0}}), &[&[robot("midori"), robot("ao"), robot("sakura")]]);
    for name in ["midori", "sakura", "ao"] {
        sim.person_says(&format!("{name}, how are you?"), None);
        sim.run(200);
    }
    sim.run(60_000);
    assert_eq!(sim.picks(), ["midori", "sakura", "ao"].map(|name| format!("{name} explicitAddress")));
}

#[test]
fn in_a_private_chat_a_robot_answers_and_its_shell_shows_nothing() {
    let mut sim = Sim::new(json!({"limits": {"robot_turns": 0}}), &[&[robot("midori")]]);
    sim.run(1000);
    sim.input(HOME, Input::Private { on: true });
    let question = sim.person_says("just between us", None);
    sim.run_until(|sim| sim.answer_to(HOME, &question).is_some());
    sim.run(10_000);
    let is_for_the_shell = |frame: &&GatewayFrame| {
        matches!(frame, GatewayFrame::Play(_) | GatewayFrame::Prepare(_) | GatewayFrame::React(_))
    };
    assert_eq!(sim.frames_to(HOME, "midori").into_iter().find(is_for_the_shell), None);
}
