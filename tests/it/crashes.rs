//! Each part is killed in mid-talk. The robots' own records and the room are the evidence.

use std::collections::{BTreeMap, BTreeSet};

use crate::rig::{Person, Process, Robot, Site, Venue, until};

/// Slower than a homeserver takes events, or the backlog of an outage would never shrink.
const CHARTER: &str = "band: lobby\nlimits: { robot_turns: 100000, pause_ms: 1000 }\nmatrix: { access: public }";
const NAMES: [&str; 4] = ["midori", "ao", "sakura", "kiiro"];

/// tokyo runs `serve`. osaka runs its halves apart.
struct World {
    tokyo: Site,
    osaka: Site,
    osaka_appservice: Process,
    osaka_gateway: Venue,
    guest: Person,
    robots: Vec<Robot>,
}

impl World {
    async fn start() -> Self {
        let (mut tokyo, osaka) = Site::two().await;
        let charter = tokyo.venue.write("band.yml", CHARTER);
        tokyo.venue.start(&["serve", "--venue", "tokyo", "--charter", &charter]).await;
        let room = tokyo.venue.reports("/conversations/0/room/alias").await;
        let link = osaka.venue.run(&["venue", "add", "osaka"]).await.ok();
        let osaka_appservice = Process::start(&["appservice", "--dir", osaka.venue.dir()], &[]);
        let mut osaka_gateway = Venue::new();
        osaka_gateway.start(&["gateway", "--link", link.trim(), "--follow", &room]).await;
        osaka_gateway.reports("/conversations/0/room/id").await;
        let mut guest = tokyo.person("guest").await;
        guest.join(&room).await;
        let mut robots = Vec::new();
        for (venue, name) in [&tokyo.venue, &tokyo.venue, &osaka_gateway, &osaka_gateway].into_iter().zip(NAMES) {
            robots.push(venue.robot(name).await);
        }
        let world = Self { tokyo, osaka, osaka_appservice, osaka_gateway, guest, robots };
        world.talks_across().await;
        world
    }

    async fn talks_across(&self) {
        self.robots[0].hears("kiiro", 2).await;
        self.robots[3].hears("midori", 2).await;
    }

    /// Ends the talk, and checks that every acknowledged line is everywhere once, and in the room in its sender's order.
    async fn check(self) {
        self.tokyo.venue.run(&["talk", "end"]).await.ok();
        until("osaka to end", async || self.osaka_gateway.status().await["conversations"][0]["phase"] == "ended").await;
        let by_sender = |lines: Vec<String>| {
            let mut by_sender: BTreeMap<_, Vec<_>> = BTreeMap::new();
            for line in lines {
                by_sender.entry(line.split('の').next().unwrap().to_owned()).or_default().push(line);
            }
            by_sender
        };
        let acknowledged = |(robot, name): (&Robot, &str)| {
            let numbers = robot.frames("ack").into_iter().map(|ack| ack["eventId"].as_str().unwrap()[2..].to_owned());
            numbers.map(|number| format!("{name}の{number}番目のせりふ")).collect::<Vec<_>>()
        };
        let mut expected = by_sender(self.robots.iter().zip(NAMES).flat_map(acknowledged).collect());
        expected.extend(by_sender(self.guest.lines().await).remove_entry("guest"));

        let copies =
            async || [self.tokyo.venue.lines().await, self.osaka_gateway.lines().await, self.guest.lines().await];
        let count: usize = expected.values().map(Vec::len).sum();
        until("every line to be everywhere", async || copies().await.iter().all(|lines| lines.len() >= count)).await;
        let [at_tokyo, at_osaka, in_room] = copies().await;
        assert_eq!(by_sender(in_room), expected);
        // A record has fresh lines ahead of an outage's backlog.
        let expected: BTreeSet<_> = expected.into_values().flatten().collect();
        for lines in [at_tokyo, at_osaka] {
            assert_eq!((lines.len(), &BTreeSet::from_iter(lines)), (count, &expected));
        }
        for robot in &self.robots {
            let heard: Vec<_> =
                NAMES.iter().flat_map(|name| robot.heard_from(name)).map(|line| line["content"].to_string()).collect();
            let played: Vec<_> = robot.frames("play").iter().map(|play| play["text"].to_string()).collect();
            assert!([heard, played].iter().all(|texts| texts.iter().collect::<BTreeSet<_>>().len() == texts.len()));
        }
    }
}

#[tokio::test]
async fn nothing_is_lost_or_doubled_when_gateways_and_appservices_are_killed() {
    let mut world = World::start().await;
    world.osaka_gateway.kill().await;
    world.guest.say("guestのa", &[]).await;
    world.osaka_gateway.restart().await;
    world.talks_across().await;

    world.osaka_appservice.kill().await;
    world.guest.say("guestのb", &[]).await;
    world.osaka_appservice = Process::start(&["appservice", "--dir", world.osaka.venue.dir()], &[]);
    world.talks_across().await;

    world.tokyo.venue.kill().await;
    world.guest.say("guestのc", &[]).await;
    world.tokyo.venue.restart().await;
    world.talks_across().await;
    let timeline = world.guest.timeline().await;
    let member_events = timeline.iter().filter(|event| event["type"] == "m.room.member").count();
    assert_eq!(member_events, 7 + 2, "restarts write none: each of seven users joins, and each host names its lane");
    world.check().await;
}

#[tokio::test]
async fn nothing_is_lost_or_doubled_when_homeservers_are_killed_and_each_venue_talks_on() {
    let mut world = World::start().await;
    world.osaka.synapse.kill().await;
    world.guest.say("guestの1", &[]).await;
    until("osaka to stand in", async || world.osaka_gateway.status().await["conversations"][0]["hosting"] == "standIn")
        .await;
    world.robots[2].hears("kiiro", 3).await;
    // So long that tokyo's homeserver gives up, and later sends only the room's newest event.
    world.robots[0].hears("ao", 20).await;
    world.osaka.synapse.start().await.unwrap();
    world.talks_across().await;

    world.tokyo.synapse.kill().await;
    world.robots[0].hears("ao", 3).await;
    world.tokyo.synapse.start().await.unwrap();
    world.talks_across().await;
    until("osaka to follow", async || world.osaka_gateway.status().await["conversations"][0]["hosting"] == "follower")
        .await;
    world.check().await;
}
