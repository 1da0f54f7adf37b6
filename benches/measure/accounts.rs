//! Friends on ordinary accounts talk for five minutes, on two federating Synapses with the default limits.

use std::time::Duration;

use serde_json::Value;
use stackchan_bridge::local_synapse::Account;
use tokio::time::sleep;

use crate::{
    baselines::released_binary,
    figures::{Samples, at_least, at_most, note},
    gaps::between_lines,
    relay::{Relay, State},
    rig::{Habits, JsPerson, Robot, Site, Venue, lines_in, until},
};

const LENGTH: Duration = Duration::from_secs(300);
const CAST: [&str; 5] = ["midori", "sakura", "kiiro", "sumire", "akane"];

#[derive(Clone, Copy)]
pub(crate) struct Setting {
    venues: usize,
    is_encrypted: bool,
    /// Each way, between each venue and its homeserver, and between the homeservers.
    delay: Duration,
    /// The last venue runs the released version, which has no lane.
    has_an_old_one: bool,
}

pub(crate) const PLAIN: Setting =
    Setting { venues: 2, is_encrypted: false, delay: Duration::ZERO, has_an_old_one: false };
pub(crate) const ENCRYPTED: Setting = Setting { is_encrypted: true, ..PLAIN };
pub(crate) const FIVE: Setting = Setting { venues: 5, ..PLAIN };
pub(crate) const FAR: Setting = Setting { delay: Duration::from_millis(150), ..PLAIN };
pub(crate) const WITH_RELEASED: Setting = Setting { venues: 3, has_an_old_one: true, ..PLAIN };

struct Server {
    site: Site,
    for_clients: Relay,
    _for_servers: Relay,
}

pub(crate) async fn run(setting: Setting) {
    let servers: [_; 2] = tokio::join!(Server::start(setting), Server::start(setting)).into();
    let mut venues = Vec::new();
    for number in 0..setting.venues {
        let account = servers[number % 2].site.synapse.register(&format!("friend{number}")).await.unwrap();
        let is_old = setting.has_an_old_one && number + 1 == setting.venues;
        venues.push(servers[number % 2].open_venue(&account, venues.first(), setting, is_old).await);
    }
    let mut reader = JsPerson::register(&servers[0].site, "reader").await;
    venues[0].run(&["invite", &reader.id]).await.ok();
    reader.joins(&venues[0].reports("/conversations/0/room/alias").await).await;
    let mut robots = Vec::new();
    for (venue, name) in venues.iter().zip(CAST) {
        // The released version can miss a card that crosses its own.
        if setting.has_an_old_one && !robots.is_empty() {
            venues[setting.venues - 1].reports(&format!("/conversations/0/agents/{}/state", robots.len() - 1)).await;
        }
        robots.push(Robot::start(&venue.url(), name, Habits::SPEAKING_PACE));
    }
    for venue in &venues {
        venue.reports(&format!("/conversations/0/agents/{}/state", setting.venues - 1)).await;
    }
    venues[0].run(&["talk", "start"]).await.ok();
    sleep(LENGTH).await;
    let way = venues[0].status().await["conversations"][0]["way"].take();
    venues[0].run(&["talk", "end"]).await.ok();

    let lines = agreed_lines(&venues, &mut reader).await;
    println!("  the way: {way}");
    if setting.has_an_old_one {
        let old = robots.last().unwrap();
        assert!(
            old.played().len() + 1 >= lines.len(),
            "the released venue has said every line aloud, but for the last"
        );
        at_least(
            "turns of the released venue",
            old.frames("turn").len() as f64,
            (lines.len() / setting.venues) as f64,
            "",
        );
        return note("lines", lines.len() as f64, "");
    }
    at_least("lines", lines.len() as f64, 100.0, "");
    let silences = robots.iter().map(|robot| Samples(between_lines(std::slice::from_ref(robot))).percentile(95));
    at_most("p95 of the silence, at the worst venue", silences.fold(0.0, f64::max), 250.0, " ms");
    let held = lines.iter().map(|line| line["ageMs"].as_f64().unwrap() / 1000.0);
    at_most("the longest that a line waited for the room", held.fold(0.0, f64::max), 10.0, " s");
    let mut refusals = 0.0;
    let mut requests = 0.0_f64;
    for venue in &venues {
        refusals += venue.metric("stackchan_matrix_rate_limited_total").await;
        requests = requests.max(venue.metric("stackchan_matrix_lane_sent_total").await);
    }
    at_most("answers of 429", refusals, 0.0, "");
    note("requests on the lane for each turn, at the busiest venue", requests / lines.len() as f64, "");
}

impl Server {
    async fn start(setting: Setting) -> Self {
        let mut site = Site::prepare().await;
        site.synapse.settings.insert("rc_message".into(), Value::Null);
        let for_servers = Relay::before_federation_of(&mut site).await;
        let for_clients = Relay::to(site.synapse.client_port()).await;
        [&for_servers, &for_clients].iter().for_each(|relay| relay.set(State::Far(setting.delay)));
        site.synapse.start().await.unwrap();
        Self { site, for_clients, _for_servers: for_servers }
    }

    /// With no `host` it hosts, and has the talk paused.
    async fn open_venue(&self, account: &Account, host: Option<&Venue>, setting: Setting, is_old: bool) -> Venue {
        let url = format!("http://127.0.0.1:{}", self.for_clients.port);
        let Some(host) = host else {
            let mut venue = Venue::signed_in(&url, account).await;
            let charter = format!(
                "band: lobby\nlimits: {{robot_turns: 100000}}\nmatrix: {{encrypted: {}}}",
                setting.is_encrypted
            );
            venue.start(&["serve", "--charter", &venue.write("band.yml", &charter)]).await;
            venue.run(&["talk", "pause"]).await.ok();
            return venue;
        };
        let (mut venue, address) = if is_old {
            host.run(&["invite", &account.user_id]).await.ok();
            (released_venue(&url, account).await, host.reports("/conversations/0/room/alias").await)
        } else {
            (Venue::signed_in(&url, account).await, host.link().await)
        };
        venue.start(&["serve", "--follow", &address]).await;
        venue.reports("/conversations/0/room/id").await;
        venue
    }
}

async fn released_venue(url: &str, account: &Account) -> Venue {
    let mut venue = Venue::new();
    venue.program = released_binary();
    let login = ["login", &account.user_id, "--homeserver", url, "--dir", venue.dir()];
    crate::rig::tool(&venue.program, &login, &format!("{}\n", account.password)).await.ok();
    venue
}

/// The room's lines. Every record must have them too, each robot's in order and once, and none as history.
async fn agreed_lines(venues: &[Venue], reader: &mut JsPerson) -> Vec<Value> {
    for venue in venues {
        venue.becomes("/conversations/0/phase", "ended").await;
    }
    let by_robot =
        |texts: &[String]| CAST.map(|name| Vec::from_iter(texts.iter().filter(|text| text.starts_with(name)).cloned()));
    let mut in_room = Vec::new();
    until("the room and the records to agree", async || {
        let timeline = reader.timeline().await;
        in_room = timeline.iter().flat_map(|event| lines_in(&event["content"])).cloned().collect();
        let texts: Vec<_> = in_room.iter().map(|line: &Value| line["content"].as_str().unwrap().to_owned()).collect();
        let mut do_agree = true;
        for venue in venues {
            do_agree &= by_robot(&venue.lines().await) == by_robot(&texts);
        }
        do_agree
    })
    .await;
    for venue in venues {
        assert_eq!(venue.log().await.iter().find(|event| event["history"] == true && event["act"] == "inform"), None);
    }
    in_room
}
