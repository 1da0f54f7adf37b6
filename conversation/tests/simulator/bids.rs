//! Contract Net.

use serde_json::json;
use stackchan_protocol::{Act, GatewayFrame};

use crate::sim::{AWAY, Answer, HOME, Robot, Sim, robot};

fn desk(home: &[Robot], away: &[Robot]) -> Sim {
    let mut sim = Sim::new(json!({"limits": {"robot_turns": 0, "turn_timeout_ms": 3000}}), &[home, away]);
    sim.run(1000);
    sim
}

#[test]
fn the_best_bid_wins_across_venues_and_the_call_closes_once_all_have_bid() {
    let mut sim = desk(&[robot("a").bidding(Some(0.45)), robot("other")], &[robot("b").bidding(Some(0.85))]);
    let question = sim.person_says("When is check-out?", None);
    let asked_at = sim.now;
    sim.run_until(|sim| !sim.picks().is_empty());
    assert_eq!((sim.picks(), sim.now - asked_at), (vec!["b capabilityMatch".to_owned()], 80 + 80 + 100 + 80));
    sim.run(10_000);
    assert_eq!(sim.answer_to(AWAY, &question).unwrap().sender.name, "b");
    assert!(!sim.frames_to(HOME, "other").iter().any(|frame| matches!(frame, GatewayFrame::Call { .. })));
    assert!(sim.errors_to(AWAY, "b").is_empty());
}

#[test]
fn on_refusal_failure_or_silence_the_next_best_is_awarded() {
    let bidder = |id, bid, answer| robot(id).bidding(Some(bid)).answering(answer);
    let home = [bidder("fails", 0.8, Answer::Fail), bidder("last", 0.1, Answer::Line), robot("mute").bidding(None)];
    let mut sim = desk(&home, &[bidder("refuses", 0.9, Answer::Pass), bidder("silent", 0.7, Answer::Never)]);
    let question = sim.person_says("チェックアウトをお願いします", None);
    sim.run_until(|sim| sim.answer_to(HOME, &question).is_some());
    assert_eq!(sim.picks(), ["refuses", "fails", "silent", "last"].map(|name| format!("{name} capabilityMatch")));
}

#[test]
fn a_job_s_keywords_bid_for_an_agent_and_never_leave_its_venue() {
    let job = |id, keywords: &[&str]| robot(id).with_job(json!({"title": "hidden-title", "keywords": keywords}));
    let mut sim = desk(&[job("front", &["チェックアウト", "鍵"])], &[job("guide", &["ラーメン", "駅", "hidden-word"])]);
    for question in ["駅の近くに ﾗｰﾒﾝ 屋さんはありますか", "駅へ行く前にチェックアウトできますか", "今日は何曜日ですか"]
    {
        sim.person_says(question, None);
        sim.run(15_000);
    }
    assert_eq!(sim.picks(), ["guide capabilityMatch", "front capabilityMatch", "guide openQuestion"]);
    assert_eq!(sim.events(HOME).filter(|(_, event)| event.act == Act::Propose).count(), 3);
    assert!(!format!("{:?}", sim.venues[HOME].conversation).contains("hidden-word"));
}

#[test]
fn a_named_robot_is_not_put_out_to_bids_but_a_robot_s_open_question_is() {
    let mut sim =
        Sim::new(json!({}), &[&[robot("a").saying("Who knows the way?"), robot("b"), robot("c").bidding(Some(0.9))]]);
    sim.run_until(|sim| sim.picks().len() == 2);
    sim.person_says("b, what about you?", None);
    sim.run(200);
    assert_eq!(sim.picks()[1..], ["c capabilityMatch", "b explicitAddress"]);
}

#[test]
fn questions_that_pile_up_each_find_their_own_robot() {
    let job = |id, keyword| robot(id).with_job(json!({ "keywords": [keyword] }));
    let mut sim = desk(&[job("front", "key"), job("maid", "towel")], &[job("guide", "ramen")]);
    for question in ["My key?", "A towel?", "Any ramen?", "And another towel?"] {
        sim.person_says(question, None);
        sim.run(300);
    }
    sim.run(60_000);
    assert_eq!(sim.picks(), ["front", "maid", "guide", "maid"].map(|name| format!("{name} capabilityMatch")));
}

#[test]
fn a_bid_from_another_venue_gets_time_to_travel() {
    let mut sim = desk(&[robot("near").bidding(Some(0.2))], &[robot("far").bidding(Some(0.9))]);
    sim.delay = 900..=900;
    sim.person_says("Who knows?", None);
    sim.run_until(|sim| !sim.picks().is_empty());
    assert_eq!(sim.picks(), ["far capabilityMatch"]);
}
