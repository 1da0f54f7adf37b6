//! Two venues in one room, two robots at each and a person, and what has happened to them.

use std::time::Duration;

use serde_json::json;
use tokio::time::{Instant, sleep};

use crate::{
    checker::{Evidence, RESUMES_WITHIN, Witness},
    fault::Fault,
    rig::{ENDLESS, Habits, Person, http},
    side::Side,
};

const ROBOTS: [[&str; 2]; 2] = [["midori", "ao"], ["sakura", "kiiro"]];
const PATIENCE: Duration = Duration::from_secs(300);

pub(crate) struct World {
    name: &'static str,
    habits: Habits,
    sides: [Side; 2],
    guest: Person,
    evidence: Evidence,
    /// From the end of each fault until each venue had spoken a line of the other's.
    reunions: Vec<Duration>,
    faults: usize,
}

impl World {
    pub(crate) async fn start(name: &'static str, habits: Habits) -> Self {
        let (mut home, mut follower) = tokio::join!(Side::start(), Side::start());
        let room = home.open("tokyo", &["--charter", &home.gateway.write("band.yml", ENDLESS)]).await;
        follower.open("osaka", &["--follow", &room]).await;
        let mut guest = home.site.person("guest").await;
        guest.join(&room).await;
        let mut sides = [home, follower];
        for (side, names) in sides.iter_mut().zip(ROBOTS) {
            for name in names {
                side.add_robot(name, habits).await;
            }
        }
        let world = Self { name, habits, sides, guest, evidence: Evidence::default(), reunions: Vec::new(), faults: 0 };
        world.reunion().await;
        world
    }

    pub(crate) async fn suffer(&mut self, faults: &[Fault], length: Duration) {
        let label = format!("{faults:?} for {length:.1?}");
        let began = Instant::now();
        for fault in faults {
            self.sides[fault.side].strike(fault.kind).await;
        }
        self.faults += faults.len();
        tokio::join!(self.guest_speaks(), sleep(length));
        for fault in faults {
            self.sides[fault.side].heal(fault.kind).await;
        }
        let ended = Instant::now();
        let reunion = self.reunion().await;
        println!("{} {}: {label}; the venues hear each other after {reunion:.1?}", self.name, self.faults);
        self.reunions.push(reunion);
        for side in 0..2 {
            let was_stopped = faults.iter().any(|fault| fault.side == side && fault.stops_its_venue());
            self.evidence.able.push((side, if was_stopped { ended } else { began }..Instant::now(), label.clone()));
        }
    }

    /// Ends the talk, lets what is on its way arrive, and reports. Returns whether every property held.
    pub(crate) async fn finish(mut self) -> bool {
        self.sides[0].gateway.run(&["talk", "end"]).await.ok();
        self.sides[1].gateway.becomes("/conversations/0/phase", "ended").await;
        let sounds_for = Duration::from_millis(self.habits.speaks_ms);
        for (venue, side) in self.sides.iter().enumerate() {
            self.evidence
                .witnesses
                .extend(side.robots.iter().map(|(name, robot, _)| Witness::of(robot, name, venue, sounds_for)));
        }
        // An appservice may take five minutes to look for what it misses.
        for _ in 0..75 {
            self.evidence.records = vec![
                ("the home's record".to_owned(), self.sides[0].gateway.lines().await),
                ("the follower's record".to_owned(), self.sides[1].gateway.lines().await),
                ("the room".to_owned(), self.guest.lines().await),
            ];
            if self.evidence.lost().is_empty() {
                break;
            }
            sleep(Duration::from_secs(5)).await;
        }
        let name = self.name;
        let violations = self.evidence.violations();
        violations
            .iter()
            .take(10)
            .for_each(|(property, finding)| println!("{name}: {property:?} is broken: {finding}"));
        let longest = self.evidence.silences().into_iter().max().unwrap_or_default().0;
        self.reunions.sort();
        let median = self.reunions.get(self.reunions.len() / 2);
        let slowest = self.reunions.last();
        println!(
            "{name}: {} faults, {} acknowledged lines, {} violations. The longest silence at a venue that could talk was \
             {longest:.1?}. The venues heard each other again after a median of {:.1?} and at most {:.1?}; {} of {} times it took \
             over {RESUMES_WITHIN:?}.",
            self.faults,
            self.evidence.acknowledged().len(),
            violations.len(),
            median.copied().unwrap_or_default(),
            slowest.copied().unwrap_or_default(),
            self.reunions.iter().filter(|took| **took > RESUMES_WITHIN).count(),
            self.reunions.len(),
        );
        violations.is_empty()
    }

    /// One try, since the homeserver may be down.
    async fn guest_speaks(&mut self) {
        let text = format!("guestの{}", self.faults);
        let sent = Instant::now();
        let homeserver = self.sides[0].site.synapse.url();
        let room = self.guest.room().room_id();
        let request =
            http().put(format!("{homeserver}/_matrix/client/v3/rooms/{room}/send/m.room.message/{}", self.faults));
        let request = request.bearer_auth(self.guest.client.access_token().unwrap()).timeout(RESUMES_WITHIN);
        if request
            .json(&json!({"msgtype": "m.text", "body": text}))
            .send()
            .await
            .is_ok_and(|it| it.status().is_success())
        {
            self.evidence.said.push((sent, text));
        }
    }

    async fn reunion(&self) -> Duration {
        let since = Instant::now();
        let voices_the_other = |side: usize| {
            let plays = self.sides[side].robots.iter().flat_map(|(_, robot, _)| robot.frames_since(since));
            let mut speakers =
                plays.filter(|frame| frame["type"] == "play").map(|play| play["speaker"]["name"].clone());
            speakers.any(|speaker| ROBOTS[1 - side].iter().any(|name| speaker == *name))
        };
        while !(voices_the_other(0) && voices_the_other(1)) {
            assert!(since.elapsed() < PATIENCE, "the venues never heard each other again");
            sleep(Duration::from_millis(50)).await;
        }
        since.elapsed()
    }
}
