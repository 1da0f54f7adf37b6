//! Two ordinary accounts talk for five minutes under Synapse's default limits.

use std::time::{Duration, Instant};

use crate::{
    figures::note,
    rig::{Habits, Robot, Site, Venue, until},
};

const LENGTH: Duration = Duration::from_secs(300);
const LIFELIKE: Habits = Habits { thinks_ms: 1500, speaks_ms: 2500, speaks_as_it_answers: false };

pub(crate) async fn run() {
    let site = Site::with_default_limits().await;
    let accounts = [site.synapse.register("one").await.unwrap(), site.synapse.register("two").await.unwrap()];
    let mut one = Venue::signed_in(&site.synapse.url(), &accounts[0]).await;
    let mut two = Venue::signed_in(&site.synapse.url(), &accounts[1]).await;
    let charter = one.write("band.yml", "band: lobby\nlimits: {robot_turns: 100000}");
    one.start(&["serve", "--venue", "tokyo", "--charter", &charter]).await;
    let room = one.reports("/conversations/0/room/alias").await;
    one.run(&["invite", &accounts[1].user_id]).await.ok();
    two.start(&["serve", "--venue", "osaka", "--follow", &room]).await;
    // Left alone, the brisk ones would make sixty times the events that the limit allows.
    let cast = [
        (&one, "midori", Habits::BRISK),
        (&one, "ao", LIFELIKE),
        (&two, "sakura", Habits::BRISK),
        (&two, "kiiro", LIFELIKE),
    ];
    let robots = cast.map(|(venue, name, habits)| Robot::start(&venue.url(), name, habits));

    let started = Instant::now();
    while started.elapsed() < LENGTH {
        robots[0].hears("sakura", 1).await;
        robots[3].hears("ao", 1).await;
        for venue in [&one, &two] {
            assert!(venue.metric("stackchan_matrix_queued").await <= 2.0, "at most a line and a decision wait");
        }
    }
    assert_no_drift([&one, &two]).await;
    note("lines a minute, with no drift", one.lines().await.len() as f64 / started.elapsed().as_secs_f64() * 60.0, "");
}

/// Every line reached the other venue fresh, nobody was given up on, and both hold the same lines.
async fn assert_no_drift(venues: [&Venue; 2]) {
    venues[0].run(&["talk", "end"]).await.ok();
    venues[1].becomes("/conversations/0/phase", "ended").await;
    until("the venues to agree", async || {
        let mut lines = [venues[0].lines().await, venues[1].lines().await];
        lines.iter_mut().for_each(|lines| lines.sort());
        lines[0] == lines[1]
    })
    .await;
    for venue in venues {
        let log = venue.log().await;
        assert_eq!(log.iter().find(|event| event["history"] == true || event["act"] == "failure"), None);
        let decisions = venue.run(&["log", "--decisions"]).await.ok();
        assert!(!decisions.contains("standIn") && !decisions.contains("\"timeout\""), "{decisions}");
    }
}
