use serde_json::json;
use stackchan_conversation::Input;
use stackchan_protocol::{
    Act, CancelReason, DecisionId, ErrorCode, FromRoom, GatewayFrame, HostDecision, Phase, ReasonCode,
};

use crate::sim::{AWAY, Answer, HOME, Sim, robot};

fn one_venue(robots: &[crate::sim::Robot]) -> Sim {
    Sim::new(json!({}), &[robots])
}

#[test]
fn the_longest_silent_speaks_next() {
    let mut sim = one_venue(&[robot("a"), robot("b"), robot("c")]);
    sim.run_until(|sim| sim.lines(HOME).len() == 6);
    assert_eq!(sim.speakers(HOME), ["a", "b", "c", "a", "b", "c"]);
    assert_eq!(sim.last_decision(HOME).reason_code, ReasonCode::LongestSilent);
}

#[test]
fn a_target_speaks_next_and_is_told_what_it_answers() {
    let mut sim = one_venue(&[robot("a").answering(Answer::LineTo("c")), robot("b"), robot("c")]);
    sim.run_until(|sim| sim.lines(HOME).len() == 2);
    assert_eq!(sim.speakers(HOME), ["a", "c"]);
    let turn = sim.turns_of(HOME, "c")[0];
    let first = sim.lines(HOME)[0];
    assert_eq!(turn.decision.reason_code, ReasonCode::ExplicitAddress);
    assert_eq!((turn.reply_to.as_ref(), turn.decision.after.as_ref()), (Some(first), Some(&first.event_id)));
}

#[test]
fn thinking_hides_behind_speech_at_both_venues() {
    let mut sim = Sim::two_venues();
    sim.run_until(|sim| sim.venues[AWAY].sounds.len() == 25);
    for venue in [HOME, AWAY] {
        let gaps = sim.gaps(venue);
        assert!(gaps[2..].iter().all(|gap| *gap == 200), "{gaps:?}");
    }
    assert!(sim.venues.iter().all(|venue| venue.alives.iter().all(|at| *at < 2000)), "a turn costs two events");
}

#[test]
fn a_draft_is_seen_by_nobody_until_the_line_before_has_been_played() {
    let mut sim = one_venue(&[robot("a"), robot("b").thinking(100)]);
    sim.run_until(|sim| sim.venues[HOME].drafts.len() == 2);
    sim.run(2000);
    assert_eq!(sim.speakers(HOME), ["a"]);
    assert!(sim.events_to(HOME, "a").is_empty());
    assert!(!sim.frames_to(HOME, "b").iter().any(|frame| matches!(frame, GatewayFrame::Ack { .. })));

    sim.run_until(|sim| sim.lines(HOME).len() == 2);
    assert_eq!(sim.now, sim.venues[HOME].sounds[0].end);
    assert_eq!(sim.events_to(HOME, "a")[0].previous_event_id.as_ref(), Some(&sim.lines(HOME)[0].event_id));
}

#[test]
fn a_pass_does_not_let_the_talk_run_two_lines_ahead() {
    let mut sim = one_venue(&[robot("a"), robot("b").thinking(10).answering(Answer::Pass), robot("c").thinking(10)]);
    sim.run_until(|sim| sim.lines(HOME).len() == 2);
    assert_eq!(sim.speakers(HOME), ["a", "c"]);
    assert_eq!(sim.now, sim.venues[HOME].sounds[0].end);
}

#[test]
fn the_speaker_s_gateway_reports_a_timeout_and_the_talk_moves_on() {
    let mut sim = Sim::new(json!({}), &[&[robot("a")], &[robot("slow").thinking(16_000), robot("b")]]);
    sim.run_until(|sim| sim.speakers(HOME).contains(&"b"));
    let (_, failure) = sim.events(HOME).find(|(_, event)| event.act == Act::Failure).unwrap();
    assert_eq!((failure.sender.name.as_str(), &failure.content), ("slow", &json!({"reason": "timeout"})));
    assert_eq!(sim.turns_of(AWAY, "b")[0].decision.reason_code, ReasonCode::Timeout);

    let cancels = sim.cancels_to(AWAY, "slow");
    assert_eq!(cancels.iter().map(|cancel| cancel.reason).collect::<Vec<_>>(), [CancelReason::Timeout; 2]);
    assert!(cancels[0].event_id.is_none() && cancels[1].event_id.is_some(), "the late draft gets its own answer");
    assert!(!sim.speakers(AWAY).contains(&"slow"));
}

#[test]
fn an_agent_that_keeps_failing_is_left_alone_for_a_while() {
    let mut sim = one_venue(&[robot("a"), robot("b"), robot("broken").thinking(0).answering(Answer::Fail)]);
    sim.run(60_000);
    assert_eq!(sim.turns_of(HOME, "broken").len(), 3);
    sim.robot(HOME, "broken").answer = Answer::Line;
    sim.run_until(|sim| sim.speakers(HOME).contains(&"broken"));
}

#[test]
fn when_all_pass_the_host_says_so_and_waits() {
    let mut sim = one_venue(&[robot("a").answering(Answer::Pass), robot("b").answering(Answer::Pass)]);
    sim.run(60_000);
    let last = sim.last_decision(HOME);
    assert_eq!((sim.timed_decisions(HOME).count(), last.phase, &last.selected_speaker), (3, Phase::Waiting, &None));
    assert_eq!(last.visible_utterance.as_deref(), Some("Nobody has anything to say just now."));
}

#[test]
fn speech_out_of_turn_is_refused_and_the_first_draft_wins() {
    let mut sim = one_venue(&[robot("a").answering(Answer::Never), robot("b").answering(Answer::Never)]);
    let first = sim.last_decision(HOME).decision_id.clone();
    sim.send(HOME, "b", json!({"content": "me!"}));
    sim.send(HOME, "b", json!({"content": "me!", "decisionId": first}));
    assert_eq!(sim.errors_to(HOME, "b"), [ErrorCode::NotYourTurn; 2]);

    sim.send(HOME, "a", json!({"content": "one", "decisionId": first}));
    let second = sim.last_decision(HOME).decision_id.clone();
    sim.send(HOME, "b", json!({"eventId": "x", "content": "two", "decisionId": second}));
    sim.send(HOME, "b", json!({"eventId": "x", "content": "two", "decisionId": second}));
    sim.send(HOME, "b", json!({"eventId": "x", "content": "other", "decisionId": second}));
    sim.send(HOME, "b", json!({"eventId": "y", "content": "three", "decisionId": second}));
    sim.run(5000);
    assert_eq!(sim.errors_to(HOME, "b")[2..], [ErrorCode::EventIdReused, ErrorCode::NotYourTurn]);
    assert_eq!(sim.lines(HOME).iter().map(|line| line.text().unwrap()).collect::<Vec<_>>(), ["one", "two"]);
}

#[test]
fn a_line_too_big_for_a_room_is_refused_and_the_turn_stays_open() {
    let mut sim = one_venue(&[robot("a").answering(Answer::Never), robot("b")]);
    let turn = sim.last_decision(HOME).decision_id.clone();
    sim.send(HOME, "a", json!({"content": "あ".repeat(7000), "decisionId": turn}));
    sim.send(HOME, "a", json!({"content": "short", "decisionId": turn}));
    assert_eq!(sim.errors_to(HOME, "a"), [ErrorCode::EventTooLarge]);
    assert_eq!(sim.lines(HOME)[0].text(), Some("short"));
}

#[test]
fn private_messages_bids_and_reactions_need_no_floor() {
    let mut sim = Sim::two_venues();
    sim.run(200);
    sim.send(AWAY, "max", json!({"content": "psst", "private": true, "targets": ["sakura"]}));
    sim.send(AWAY, "max", json!({"content": "psst", "private": true, "targets": ["midori"]}));
    sim.send(AWAY, "max", json!({"act": "propose", "content": "I can", "confidence": 0.8}));
    sim.send(AWAY, "max", json!({"act": "reaction", "content": "nod"}));
    sim.run(200);
    let acts = |venue, agent| sim.events_to(venue, agent).iter().map(|event| event.act).collect::<Vec<_>>();
    assert_eq!(acts(AWAY, "sakura"), [Act::Inform, Act::Propose, Act::Reaction]);
    assert_eq!(acts(HOME, "midori"), [Act::Propose, Act::Reaction]);
    assert_eq!(sim.errors_to(AWAY, "max"), [ErrorCode::PrivateAcrossVenues]);
    assert!(sim.venues[AWAY].sounds.is_empty());
}

#[test]
fn robots_rest_after_their_turns_and_rest_ms_wakes_them() {
    let mut sim = Sim::new(json!({"limits": {"robot_turns": 4, "rest_ms": 30_000}}), &[&[robot("a")], &[robot("b")]]);
    sim.run_until(|sim| sim.status(AWAY).phase == Phase::Resting);
    sim.run(29_000);
    assert_eq!((sim.lines(AWAY).len(), sim.last_decision(AWAY).reason_code), (4, ReasonCode::Resting));
    assert!(sim.events_to(AWAY, "b").iter().any(|event| event.notice && event.text().unwrap().contains("rest")));
    sim.run(25_000);
    assert_eq!((sim.lines(AWAY).len(), sim.status(AWAY).phase), (8, Phase::Resting));
}

#[test]
fn talk_waits_for_two_agents_or_for_every_seat() {
    let mut open = one_venue(&[robot("a"), robot("body").without_ghost()]);
    open.run(60_000);
    assert!(open.lines(HOME).is_empty());
    open.join(HOME, robot("b"));
    open.run_until(|sim| sim.lines(HOME).len() == 2);

    let seats = json!({"members": [{"name": "one"}, {"name": "two"}, {"name": "three"}]});
    let mut seated = Sim::new(seats, &[&[robot("a").in_seat("one"), robot("two")], &[]]);
    seated.run(60_000);
    assert!(seated.lines(HOME).is_empty());
    seated.join(AWAY, robot("c").in_seat("three"));
    seated.run_until(|sim| sim.speakers(HOME).contains(&"c"));
}

#[test]
fn an_overtaken_decision_is_not_obeyed() {
    let mut sim = Sim::two_venues();
    sim.run_until(|sim| sim.has_picked(AWAY, "sakura"));
    let mut old = HostDecision::new(DecisionId::new(0, 0), "lobby".parse().unwrap(), ReasonCode::ManualOverride);
    old.phase = Phase::Paused;
    sim.input(AWAY, Input::Room { news: FromRoom::Decision { decision: Box::new(old) }, age: Some(0) });
    assert!(sim.cancels_to(AWAY, "sakura").is_empty());
    assert_eq!(sim.status(AWAY).phase, Phase::Talking);
}

#[test]
fn a_turn_waits_two_seconds_at_most_for_the_line_that_it_follows() {
    let mut sim = Sim::new(json!({"host": {"type": "operator"}}), &[&[], &[robot("b")]]);
    sim.run(1000);
    let mut decision = HostDecision::new(DecisionId::new(50, 0), "lobby".parse().unwrap(), ReasonCode::LongestSilent);
    decision.selected_speaker = Some(sim.status(AWAY).agents[0].participant.clone());
    decision.after = Some("never-arrives".parse().unwrap());
    let sent = sim.now;
    sim.input(AWAY, Input::Room { news: FromRoom::Decision { decision: Box::new(decision) }, age: Some(0) });
    sim.run_until(|sim| !sim.lines(AWAY).is_empty());
    assert_eq!(sim.now - sent, 2000 + 1500);
}
