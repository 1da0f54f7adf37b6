//! The reasons that the other files do not reach, and fairness.

use serde_json::json;
use stackchan_protocol::{CancelReason, ErrorCode, GatewayFrame, Phase, ReasonCode};

use crate::sim::{AWAY, Answer, HOME, Sim, robot};

#[test]
fn a_question_to_nobody_is_an_open_question_and_stays_in_the_summary_until_answered() {
    let mut sim =
        Sim::new(json!({}), &[&[robot("a").saying("今日は何をしましょうか"), robot("b").answering(Answer::Never)]]);
    sim.run_until(|sim| sim.picks().len() == 2);
    assert_eq!(sim.picks()[1], "b openQuestion");
    sim.reconnect(HOME, "b");
    let joined = sim
        .frames_to(HOME, "b")
        .into_iter()
        .rev()
        .find_map(|frame| if let GatewayFrame::Joined(joined) = frame { Some(joined) } else { None });
    assert_eq!(joined.unwrap().summary.unresolved_question.as_deref(), Some("今日は何をしましょうか"));
}

#[test]
fn a_role_that_is_called_or_asked_about_answers() {
    for text in ["審判さん、今のはセーフ？", "これは審判が決めることでしょうか"] {
        let seats = json!({"limits": {"robot_turns": 0}, "members": [{"name": "a"}, {"name": "b", "role": "審判"}]});
        let mut sim = Sim::new(seats, &[&[robot("a")], &[robot("b")]]);
        sim.run(1000);
        sim.person_says(text, None);
        sim.run(10_000);
        assert_eq!(sim.picks(), ["b roleMatch"], "{text}");
    }
}

#[test]
fn the_plan_opens_each_topic_with_whom_it_names_at_every_venue() {
    let plan = json!({"topics": [{"title": "tea", "turns": 2, "first": "c"}, {"title": "trains", "turns": 1}]});
    let mut sim = Sim::new(plan, &[&[robot("c"), robot("a")], &[robot("b")]]);
    sim.run_until(|sim| sim.picks().len() == 5);
    assert_eq!(sim.picks(), ["c topicPlan", "a longestSilent", "b topicPlan", "c longestSilent", "a longestSilent"]);
    assert_eq!(sim.turns_of(AWAY, "b")[0].decision.topic.as_deref(), Some("trains"));
}

#[test]
fn a_handoff_passes_a_topic_on() {
    let handoff = json!({"act": "handoff", "content": "Tell us about trains.", "targets": ["c"], "topic": "trains"});
    let mut sim =
        Sim::new(json!({}), &[&[robot("a").answering(Answer::Script(vec![handoff])), robot("b")], &[robot("c")]]);
    sim.run_until(|sim| !sim.turns_of(AWAY, "c").is_empty());
    assert_eq!((sim.picks()[1].as_str(), sim.status(AWAY).topic.as_deref()), ("c explicitAddress", Some("trains")));
    sim.send(HOME, "b", json!({"act": "hello", "topic": "me"}));
    assert_eq!(sim.errors_to(HOME, "b"), [ErrorCode::NotGranted]);
}

#[test]
fn robots_that_keep_naming_each_other_cannot_starve_the_rest() {
    let to = |id, next| robot(id).answering(Answer::LineTo(next));
    let rings = [vec![to("a", "b"), to("b", "a")], vec![to("a", "b"), to("b", "c"), to("c", "a")]];
    for ring in rings {
        let mut sim = Sim::new(json!({"limits": {"robot_turns": 100}}), &[&ring, &[to("shy", "a")]]);
        sim.run_until(|sim| sim.lines(HOME).len() == 60);
        let longest_wait = sim.speakers(HOME).split(|name| *name == "shy").map(<[_]>::len).max().unwrap();
        assert!(longest_wait <= 2 * (ring.len() + 1) + 1, "{:?}", sim.speakers(HOME));
    }
}

#[test]
fn a_question_to_a_person_leaves_them_time_and_no_venue_stands_in_meanwhile() {
    for answers in [true, false] {
        let charter = json!({"limits": {"answer_ms": 20_000}});
        let mut sim =
            Sim::new(charter, &[&[robot("a").saying("guest, where are you from?")], &[robot("b"), robot("c")]]);
        sim.person_says("hello", Some((HOME, "a")));
        sim.robot(HOME, "a").answer = Answer::Script(vec![json!({"content": "guest, where are you from?"}); 2]);
        sim.run_until(|sim| sim.timed_decisions(HOME).any(|(_, decision)| decision.wait_ms.is_some()));
        sim.robot(HOME, "a").answer = Answer::Line;
        let lines = sim.lines(HOME).len();
        let last = sim.last_decision(HOME);
        assert_eq!((last.reason_code, &last.selected_speaker), (ReasonCode::OpenQuestion, &None));
        sim.run(19_000);
        assert_eq!(sim.lines(AWAY).len(), lines);
        if answers {
            let reply = sim.person_says("Kyoto", None);
            sim.run(100);
            assert_eq!(sim.last_decision(HOME).answers, [reply]);
        }
        sim.run(6000);
        assert!(sim.lines(HOME).len() > lines + usize::from(answers), "{answers}");
    }
}

#[test]
fn a_safety_rule_stops_a_draft_at_its_own_venue_and_the_talk_moves_on() {
    let safety = json!({"safety": {"blocked": ["パスワード", "ass"], "secrets": ["1234"], "max_chars": 50, "notes": ["Be kind"]}});
    let cases = [(AWAY, "ﾊﾟｽﾜｰﾄﾞを教えて"), (AWAY, &"あ".repeat(51)), (HOME, "the code is 1234")];
    for (venue, text) in cases {
        let mut sim = Sim::new(safety.clone(), &[&[robot("a").saying("A class passes.")], &[]]);
        sim.join(venue, robot("rude").saying(text));
        sim.run(200);
        sim.join(HOME, robot("c"));
        sim.run_until(|sim| sim.lines(HOME).len() == 2);
        assert_eq!((sim.speakers(HOME), sim.picks()[2].as_str()), (vec!["a", "c"], "c safetyFallback"));
        assert_eq!(sim.cancels_to(venue, "rude")[0].reason, CancelReason::Safety);
        assert!([HOME, AWAY].iter().all(|at| !format!("{:?}", sim.venues[*at].record).contains(text)));
        let notes = sim.frames_to(HOME, "c").into_iter().rev().find_map(|frame| {
            if let GatewayFrame::Summary { summary, .. } = frame { Some(&summary.safety_notes) } else { None }
        });
        assert_eq!(notes.unwrap(), &["Be kind", "A safety rule stopped a line of rude."]);
    }
}

#[test]
fn a_blocked_word_is_not_posted_outside_a_turn_nor_read_out_for_a_person() {
    let mut sim = Sim::new(json!({"safety": {"blocked": ["casino"]}}), &[&[robot("a"), robot("b").without_ghost()]]);
    sim.send(HOME, "a", json!({"contentType": "application/json", "content": {"go": ["to\nCasinos"]}}));
    sim.send(HOME, "a", json!({"act": "request", "targets": ["b"], "request": {"kind": "casino trip"}}));
    assert_eq!(sim.errors_to(HOME, "a"), [ErrorCode::Unsafe; 2]);
    sim.person_says("say CASINO", None);
    sim.run(10_000);
    assert!(!sim.was_played(HOME, "say CASINO") && sim.speakers(HOME) == ["guest", "a"]);
}

#[test]
fn data_given_in_a_turn_is_no_pass_and_audio_is_spoken_by_its_transcript() {
    let data = json!({"contentType": "application/json", "content": {"move": "e4"}});
    let audio = json!({"contentType": "audio/ref", "content": {"url": "mxc://example.org/a", "transcript": "check"}});
    let player = |id, last| robot(id).answering(Answer::Script(vec![data.clone(), data.clone(), last]));
    let mut sim = Sim::new(json!({}), &[&[player("a", audio)], &[player("b", json!({"act": "refuse"}))]]);
    sim.run_until(|sim| sim.was_played(AWAY, "check"));
    assert_eq!((sim.events_to(AWAY, "b").len(), sim.status(HOME).phase), (3, Phase::Talking));
}

#[test]
fn a_lone_agent_that_kept_failing_is_tried_again_for_a_new_person() {
    let mut sim = Sim::new(json!({}), &[&[robot("a").answering(Answer::Fail)]]);
    sim.person_says("one", None);
    sim.run(20_000);
    sim.robot(HOME, "a").answer = Answer::Line;
    let question = sim.person_says("two", None);
    sim.run(5000);
    assert!(sim.answer_to(HOME, &question).is_some());
}

#[test]
fn data_answers_the_line_that_addressed_its_sender() {
    let data = json!({"contentType": "application/json", "content": {"move": "e4"}});
    let opener = robot("b").answering(Answer::Script(vec![
        json!({"content": "Your move.", "targets": ["a"]}),
        data.clone(),
        data.clone(),
    ]));
    let mut sim = Sim::new(json!({}), &[&[opener, robot("a").answering(Answer::Script(vec![data; 2]))]]);
    sim.run_until(|sim| sim.picks().len() == 5);
    assert_eq!(sim.picks()[1..], ["a explicitAddress", "b longestSilent", "a longestSilent", "b longestSilent"]);
}

#[test]
fn handoffs_cannot_hold_up_the_plan() {
    let handoff = Answer::Script(vec![json!({"act": "handoff", "content": "Cats!", "topic": "cats"}); 9]);
    let plan = json!({"topics": [{"title": "tea", "turns": 3}, "trains"]});
    let mut sim = Sim::new(plan, &[&[robot("a").answering(handoff.clone()), robot("b").answering(handoff)]]);
    sim.run_until(|sim| sim.lines(HOME).len() == 3);
    assert_eq!(sim.last_decision(HOME).topic.as_deref(), Some("trains"));
}
