//! How many conversations one Synapse on PostgreSQL carries, and what the robots notice when it falls behind.

use std::time::{Duration, Instant};

use serde_json::json;
use stackchan_bridge::local_synapse::free_port;
use tokio::time::sleep;

use crate::{
    UNUSED,
    figures::{Samples, at_most, note},
    gaps::between_lines,
    rig::{Process, Robot, Site, Venue, tool, until},
    venues::add_talk,
};

const STEPS: [usize; 9] = [10, 20, 30, 40, 50, 60, 80, 100, 140];
const WINDOW: Duration = Duration::from_secs(20);
/// Up to so many events of each conversation may wait, as they do for a moment whenever it speaks.
const WAITING_EACH: f64 = 1.0;

pub(crate) async fn run() {
    let mut site = Site::prepare().await;
    let folder = tempfile::tempdir().unwrap();
    let port = free_port().unwrap();
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/measure/postgres");
    let mut postgres = Process::start_other(script, &[folder.path().to_str().unwrap(), &port.to_string()], &[]);
    postgres.prints("ready to accept connections").await;
    let python = site.synapse.python().to_str().unwrap().to_owned();
    tool(&python, &["-m", "pip", "install", "--quiet", "psycopg2-binary==2.9.13"], "").await.ok();
    let arguments = json!({"user": "synapse", "dbname": "postgres", "host": "127.0.0.1", "port": port, "cp_max": 10});
    site.synapse.settings.insert("database".into(), json!({"name": "psycopg2", "args": arguments}));
    site.synapse.start().await.unwrap();
    site.venue
        .variables
        .extend([("STACKCHAN_APPSERVICE_MAX_PUPPETS", "1000"), ("STACKCHAN_APPSERVICE_MAX_ROOMS", "1000")]);
    site.open(UNUSED).await;

    let mut talks = Vec::new();
    let mut carried = 0;
    for count in STEPS {
        grow(&site, &mut talks, count).await;
        if !is_carried(&site, &talks).await {
            break;
        }
        carried = count;
    }
    note("conversations carried", carried as f64, "");
    let count = talks.len() * 2;
    for number in talks.len()..count {
        talks.push(add_talk(&site.venue, number, 2).await);
    }
    let before: Vec<_> = talks.iter().map(|robots| between_lines(robots).len()).collect();
    sleep(WINDOW * 2).await;
    let gaps = talks.iter().zip(before).flat_map(|(robots, before)| between_lines(robots).split_off(before));
    note(&format!("with {count} conversations, events that wait"), waiting(&site).await, "");
    at_most("p95 of the silence meanwhile", Samples(gaps.collect()).percentile(95), 250.0, " ms");
    site.venue.kill().await;
    site.synapse.kill().await;
    postgres.signal("INT").await;
    postgres.exit().await;
}

/// Making rooms and users costs far more than talking, so the talk waits until that is done.
async fn grow(site: &Site, talks: &mut Vec<Vec<Robot>>, count: usize) {
    silence(&site.venue, true).await;
    while talks.len() < count {
        talks.push(add_talk(&site.venue, talks.len(), 2).await);
        site.venue.reports(&format!("/conversations/{}/room/id", talks.len())).await;
    }
    until("the queues to empty", async || waiting(site).await == 0.0).await;
    silence(&site.venue, false).await;
}

async fn silence(venue: &Venue, on: bool) {
    venue.operate(json!({"command": "silence", "on": on})).await;
}

async fn is_carried(site: &Site, talks: &[Vec<Robot>]) -> bool {
    sleep(WINDOW / 4).await;
    let sent = metric(site, "sent_total").await;
    let started = Instant::now();
    sleep(WINDOW).await;
    let rate = (metric(site, "sent_total").await - sent) / started.elapsed().as_secs_f64();
    let waiting = waiting(site).await;
    println!("  {} conversations: {rate:.1} events a second, {waiting} wait", talks.len());
    waiting <= WAITING_EACH * talks.len() as f64
}

async fn waiting(site: &Site) -> f64 {
    metric(site, "queued").await
}

async fn metric(site: &Site, name: &str) -> f64 {
    site.venue.metric(&format!("stackchan_matrix_{name}")).await
}
