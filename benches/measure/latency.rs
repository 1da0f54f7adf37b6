//! From a line's release to the receiver's `event`.

use std::{
    fs::File,
    io::Write,
    time::{Duration, Instant},
};

use serde_json::json;
use tokio::time::sleep;

use crate::{
    baselines::{Bare, Extras, Mautrix},
    figures::{Samples, note},
    rally::{Rally, next},
    rig::{Device, Site, hello},
    venues::{federate, two_sites},
};

const IN_A_VENUE: usize = 300;
const ACROSS: usize = 60;
const LINE_ON_DISK: usize = 4200;
/// Samples from before the homeservers' caches are warm.
const WARM_UP: usize = 4;
/// For the homeservers to finish with the last sample, and the outbox to empty.
const REST: Duration = Duration::from_millis(150);
/// For one typing notice to end and the next to begin, so that neither slows a baseline.
const TYPING: Duration = Duration::from_millis(500);

async fn rally_between(urls: [String; 2]) -> Rally {
    Rally::between(Device::joined(&urls[0], &hello("a")).await, Device::joined(&urls[1], &hello("b")).await).await
}

pub(crate) async fn run() {
    in_a_venue().await;
    across_venues().await;
}

/// They are sampled in turn, so that all meet the same machine.
async fn in_a_venue() {
    let mut site = Site::prepare().await;
    let mautrix = Mautrix::register(&mut site);
    site.synapse.start().await.unwrap();
    site.open("band: lobby\nlimits: { robot_turns: 1000000 }").await;
    let _bridge = mautrix.start(&site).await;
    let mut sender = Device::try_connect(&mautrix.url("a")).await.unwrap();
    let mut receiver = Device::try_connect(&mautrix.url("b")).await.unwrap();
    let mut rally = rally_between([site.venue.url(), site.venue.url()]).await;
    let mut file = File::create(site.venue.path().join("bare-write")).unwrap();
    let mut own = Vec::new();
    let mut relayed = Vec::new();
    let mut written = Vec::new();
    for number in 0..WARM_UP + IN_A_VENUE {
        own.push(rally.stroke().await.until_event);
        sleep(REST).await;
        let sent = Instant::now();
        sender.send(&json!({ "line": number })).await;
        next(&mut receiver, |frame| frame["line"] == number).await;
        relayed.push(sent.elapsed());
        sleep(REST / 3).await;
        let started = Instant::now();
        file.write_all(&[b'x'; LINE_ON_DISK]).and_then(|()| file.sync_data()).unwrap();
        written.push(started.elapsed());
        sleep(REST / 3).await;
    }
    let own = Samples(own.split_off(WARM_UP));
    let relayed = Samples(relayed.split_off(WARM_UP));
    note(&format!("in a venue, median of {IN_A_VENUE}"), own.median(), " ms");
    note("in a venue, p99", own.percentile(99), " ms");
    note("a bare write and sync, median", Samples(written).median(), " ms");
    note("through mautrix, median", relayed.median(), " ms");
    note("in a venue, faster by", relayed.median() / own.median(), "×");
}

async fn across_venues() {
    let mut sites = two_sites().await;
    let mut bare = Bare::register(&mut sites).await;
    federate(&mut sites).await;
    bare.make_room(&sites[0]).await;
    let mut rally = rally_between(sites.each_ref().map(|site| site.venue.url())).await;
    let extras = [
        ("a bare send and push", Extras::default()),
        ("the same, after asking about encryption", Extras { asks: true, ..Extras::default() }),
        ("the same, with a decision after it", Extras { decides: true, ..Extras::default() }),
        ("the same, with both", Extras { asks: true, decides: true }),
    ];
    let mut own = Vec::new();
    let mut pushed = extras.map(|_| Vec::new());
    for number in 0..WARM_UP + ACROSS {
        own.push(rally.stroke().await.until_event);
        sleep(TYPING).await;
        for ((_, extras), pushed) in extras.iter().zip(&mut pushed) {
            sleep(REST).await;
            pushed.push(bare.cross(number % 2, *extras).await);
        }
        sleep(REST).await;
    }
    let own = median_of_ways("across venues", &own);
    let pushed: Vec<_> = extras.iter().zip(&pushed).map(|((name, _), pushed)| median_of_ways(name, pushed)).collect();
    note("across venues, slower by", own / pushed[0], "×");
    note("slower than the same requests with no bridge by", own / pushed[pushed.len() - 1], "×");
}

/// The samples take turns in direction. Each way has a cost of its own, so the result is the mean of their medians.
fn median_of_ways(name: &str, samples: &[Duration]) -> f64 {
    let [out, back] =
        [0, 1].map(|from| Samples(samples[WARM_UP + from..].iter().copied().step_by(2).collect()).median());
    println!("  {name}: {:.1} ms ({out:.1} one way, {back:.1} the other)", out.midpoint(back));
    out.midpoint(back)
}
