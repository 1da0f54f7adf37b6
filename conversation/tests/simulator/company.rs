//! Each visitor gets an answer of their own, and a talk that has gone stale moves on.

use serde_json::{Value, json};
use stackchan_conversation::Input;
use stackchan_protocol::{EventId, Heard, ReasonCode, Staleness};

use crate::sim::{Answer, HOME, Sim, robot};

pub(crate) fn hears(sim: &mut Sim, agent: &str, text: &str) {
    let heard = Heard { conversation_id: None, text: text.to_owned(), age_ms: None };
    sim.input(HOME, Input::Heard { agent: agent.parse().unwrap(), heard });
}

pub(crate) fn ask(sim: &mut Sim, key: &str, text: &str) -> EventId {
    sim.ask_as(HOME, key, serde_json::from_value(json!({ "text": text })).unwrap())
}

#[test]
fn visitors_who_ask_at_once_each_get_a_name_and_an_answer_of_their_own() {
    let mut sim =
        Sim::new(json!({"limits": {"robot_turns": 0}}), &[&[robot("midori").answering(Answer::LineTo("@visitor"))]]);
    let questions = [("a", "One?"), ("b", "Two?"), ("c", "Three?")].map(|(key, text)| ask(&mut sim, key, text));
    sim.run(30_000);
    for (question, name) in questions.iter().zip(["Visitor", "Visitor 2", "Visitor 3"]) {
        let answer = sim.answer_to(HOME, question).unwrap();
        assert_eq!((&answer.answers[..], answer.targets[0].name.as_str()), (std::slice::from_ref(question), name));
    }
    sim.restart(HOME);
    ask(&mut sim, "b", "まだいる？");
    let lines = sim.lines(HOME);
    assert!(lines.last().unwrap().has_sender_of(lines[1]) && !lines[0].has_sender_of(lines[1]));
}

#[test]
fn an_asker_is_told_once_of_a_turn_that_failed_and_another_robot_answers() {
    for answer in [Answer::Fail, Answer::Never, Answer::Pass] {
        let robots = [robot("midori").answering(answer), robot("ao")];
        let mut sim = Sim::new(json!({"limits": {"robot_turns": 0}}), &[&robots]);
        let question = ask(&mut sim, "a", "midori, what is this?");
        sim.run(60_000);
        assert_eq!(sim.notices(HOME), ["midori could not answer Visitor, so another robot is asked."]);
        assert_eq!(sim.answer_to(HOME, &question).unwrap().sender.name, "ao");
    }
}

fn moves_on(charter: Value, lines: [&str; 4]) -> Vec<(Staleness, String)> {
    let script = |lines: [&str; 2]| Answer::Script(lines.map(|text| json!({ "content": text })).into());
    let robots =
        [robot("midori").answering(script([lines[0], lines[2]])), robot("ao").answering(script([lines[1], lines[3]]))];
    let mut sim = Sim::new(charter, &[&robots]);
    sim.run(60_000);
    let changes = sim.timed_decisions(HOME).filter(|(_, decision)| decision.reason_code == ReasonCode::TopicPlan);
    changes.filter_map(|(_, decision)| decision.moves_on_from.zip(decision.topic.clone())).collect()
}

#[test]
fn a_stale_talk_gets_the_plan_s_next_topic_or_one_of_the_host_s_and_a_lively_one_is_left_alone() {
    let circles = ["Green tea is lovely in the morning."; 4];
    let praise = ["ありがとう、あお！", "こちらこそ。さすがだね。", "そのとおり！", "山に行きたいな。"];
    let lively =
        ["Thanks for coming.", "Have you seen the sea?", "Once, from a train.", "You're right, trains are good."];
    let plan = json!({"topics": [{"title": "tea", "turns": 100}, {"title": "cake", "turns": 100}]});
    assert_eq!(moves_on(plan, circles), [(Staleness::Repetition, "cake".to_owned())]);
    assert_eq!(moves_on(json!({}), praise), [(Staleness::Compliments, "最近びっくりしたこと".to_owned())]);
    assert_eq!(moves_on(json!({}), lively), []);
    assert_eq!(moves_on(json!({"manners": {"move_on": false}}), circles), []);
}
