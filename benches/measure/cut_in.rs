//! A person in the room cuts in at random moments, while robots at two venues talk briskly.

use std::time::Duration;

use rand::{Rng, SeedableRng, rngs::StdRng};
use serde_json::{Value, json};
use tokio::time::{sleep, timeout};

use crate::{
    figures::{at_least, at_most},
    rig::{Habits, Robot, Venue, until},
    venues::{federate, two_sites},
};

const TRIES: usize = 100;
const BRISK: Habits = Habits { thinks_ms: 100, speaks_ms: 300, speaks_as_it_answers: false };
const PATIENCE: Duration = Duration::from_secs(20);

pub(crate) async fn run() {
    let mut sites = two_sites().await;
    let room = federate(&mut sites).await;
    let mut people = [sites[0].person("alice").await, sites[1].person("bob").await];
    for person in &mut people {
        person.join(&room).await;
    }
    let robots =
        [(0, "a"), (0, "b"), (1, "c"), (1, "d")].map(|(at, id)| Robot::start(&sites[at].venue.url(), id, BRISK));
    robots[0].hears("d", 2).await;

    let mut random = StdRng::seed_from_u64(1);
    let mut questions = Vec::new();
    for number in 0..TRIES {
        sleep(Duration::from_millis(random.random_range(300..1000))).await;
        let id = people[number % 2].say(&format!("Question {number}?"), &[]).await;
        let has_answered = |robot: &Robot| {
            let turns = robot.frames("turn").into_iter().filter(|turn| answers(&turn["decision"], &id));
            let ack = robot.timed_frames("ack").pop().map(|(at, _)| at);
            turns.count() > 0 && robot.timed_frames("turn").last().is_some_and(|(at, _)| ack > Some(*at))
        };
        let _ = timeout(PATIENCE, until("an answer", async || robots.iter().any(has_answered))).await;
        questions.push(id);
    }
    robots[0].hears("d", 2).await;

    let records = [whole_record(&sites[0].venue).await, whole_record(&sites[1].venue).await];
    let outcomes: Vec<Vec<_>> =
        questions.iter().map(|id| records.iter().map(|record| released_before_answer(record, id)).collect()).collect();
    let answered = outcomes.iter().filter(|at_venues| at_venues.iter().all(Option::is_some)).count();
    at_least(&format!("of {TRIES}, answered in both venues' records"), answered as f64, TRIES as f64, "");
    let overtaking: usize = outcomes.iter().flatten().flatten().sum();
    at_most("other lines that a gateway released between a question and its answer", overtaking as f64, 0.0, "");
}

fn answers(decision: &Value, question: &str) -> bool {
    decision["answers"].as_array().is_some_and(|ids| ids.iter().any(|id| id == question))
}

async fn whole_record(venue: &Venue) -> Vec<Value> {
    let mut record: Vec<Value> = Vec::new();
    loop {
        let after = record.last().map_or(json!(0), |last| last["number"].clone());
        let page = venue.operate(json!({"query": "log", "after": after})).await["records"].take();
        match page {
            Value::Array(page) if !page.is_empty() => record.extend(page),
            _ => return record,
        }
    }
}

/// How many other lines this venue released after the question had reached it. `None` if no answer came.
fn released_before_answer(record: &[Value], question: &str) -> Option<usize> {
    let decisions = record.iter().map(|entry| &entry["decision"]).filter(|decision| answers(decision, question));
    let decisions: Vec<_> = decisions.map(|decision| &decision["decisionId"]).collect();
    let is_a_line = |entry: &Value| entry["event"]["act"] == "inform" && entry["event"]["sender"]["kind"] == "agent";
    let asked = record.iter().position(|entry| entry["event"]["eventId"] == question)?;
    let answered =
        record.iter().position(|entry| is_a_line(entry) && decisions.contains(&&entry["event"]["decisionId"]))?;
    let between = record.get(asked..answered)?;
    Some(between.iter().filter(|entry| is_a_line(entry) && entry["venue"].is_null()).count())
}
