//! Breaks each property on purpose, at a real venue, to show that the checker notices.

use std::time::Duration;

use tokio::time::{Instant, sleep};

use crate::{
    BRISK,
    checker::{Evidence, Property, RESUMES_WITHIN, Witness},
    relay::{Relay, State},
    rig::{Robot, Venue, tool, until},
};

const LATE: Duration = Duration::from_secs(21);

pub(crate) async fn is_noticed() -> bool {
    use Property::*;
    let cases = [None, Some(NothingLost), Some(NothingTwice), Some(OneVoice), Some(NothingStale), Some(Resumes)];
    let found = futures_util::future::join_all(cases.map(break_on_purpose)).await;
    let judge = |(broken, violations): (Option<Property>, Vec<(Property, String)>)| {
        let noticed = violations.iter().find(|(property, _)| broken.is_none_or(|broken| broken == *property));
        let case = broken.map_or("nothing".to_owned(), |it| format!("{it:?}"));
        let is_right = noticed.is_some() == broken.is_some();
        let finding = noticed.map_or("no finding", |(_, finding)| finding);
        println!("sabotage of {case}: {finding}{}", if is_right { "" } else { ". THE CHECKER IS WRONG" });
        is_right
    };
    cases.into_iter().zip(found).map(judge).fold(true, |all, one| all & one)
}

async fn break_on_purpose(property: Option<Property>) -> Vec<(Property, String)> {
    let mut venue = Venue::hosting("band: lobby\nlimits: { robot_turns: 1000 }").await;
    let relay = Relay::to(venue.port).await;
    let robots = ["a", "b"].map(|id| Robot::start(&format!("ws://127.0.0.1:{}/conversation", relay.port), id, BRISK));
    robots[0].hears("b", 2).await;
    let mut evidence = Evidence::default();
    let started = Instant::now();
    let mut sounds_for = Duration::from_millis(BRISK.speaks_ms);
    match property {
        // The disk goes back to an earlier state.
        Some(Property::NothingLost) => {
            let store = format!("{}/gateway-data", venue.dir());
            let copy = format!("{}/copy", venue.dir());
            venue.kill().await;
            tool("cp", &["-r", &store, &copy], "").await.ok();
            venue.restart().await;
            robots[0].hears("b", 2).await;
            venue.kill().await;
            std::fs::remove_dir_all(&store).and_then(|()| std::fs::rename(copy, &store)).unwrap();
            venue.restart().await;
        }
        Some(Property::NothingTwice) => {
            relay.set(State::Doubling);
            robots[0].hears("b", 3).await;
        }
        // The shells say `played` when their sound is half over.
        Some(Property::OneVoice) => sounds_for *= 2,
        Some(Property::NothingStale) => {
            relay.set(State::Late(LATE));
            evidence.said.push((Instant::now(), "too late".to_owned()));
            venue.run(&["talk", "skip"]).await.ok();
            venue.says("too late").await;
            until("the late line", async || {
                robots.iter().any(|robot| robot.played().iter().any(|it| it == "too late"))
            })
            .await;
        }
        Some(Property::Resumes) => {
            venue.run(&["talk", "pause"]).await.ok();
            sleep(RESUMES_WITHIN + Duration::from_secs(3)).await;
        }
        None => robots[0].hears("b", 3).await,
    }
    evidence.able.push((0, started..Instant::now(), "with no fault".to_owned()));
    evidence
        .witnesses
        .extend(robots.iter().zip(["a", "b"]).map(|(robot, name)| Witness::of(robot, name, 0, sounds_for)));
    evidence.records.push(("the record".to_owned(), venue.lines().await));
    evidence.violations()
}
