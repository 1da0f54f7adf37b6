//! From a line's release to the receiver's `event`. The ghosts have no shell, so a draft is released as it comes.

use std::time::Duration;

use serde_json::{Value, json};
use tokio::time::sleep;

use crate::{
    baselines::{Bare, Mautrix},
    figures::{Samples, at_least, at_most, note},
    rig::{Device, Site, hello},
    venues::{answer, federate, first_turn, next, next_turn, two_sites},
};

const IN_A_VENUE: usize = 300;
const ACROSS: usize = 60;
/// Samples from before the homeservers' caches are warm.
const WARM_UP: usize = 4;
/// For the homeservers to finish with the last sample, and the outbox to empty.
const REST: Duration = Duration::from_millis(150);

/// Two ghosts, of which the first has the turn.
struct Rally(Device, Value, Device);

impl Rally {
    async fn between(urls: [String; 2]) -> Self {
        let one = Device::joined(&urls[0], &hello("a")).await;
        let (speaker, turn, listener) = first_turn(one, Device::joined(&urls[1], &hello("b")).await).await;
        Self(speaker, turn, listener)
    }

    async fn stroke(&mut self) -> Duration {
        let sent = answer(&mut self.0, &self.1).await;
        next(&mut self.2, |frame| frame["event"]["act"] == "inform").await;
        let took = sent.elapsed();
        self.1 = next_turn(&mut self.2).await;
        std::mem::swap(&mut self.0, &mut self.2);
        took
    }
}

pub(crate) async fn run() {
    in_a_venue().await;
    across_venues().await;
}

/// The two are sampled in turn, so that both meet the same machine.
async fn in_a_venue() {
    let mut site = Site::prepare().await;
    let mautrix = Mautrix::register(&mut site);
    site.synapse.start().await.unwrap();
    site.open("band: lobby\nlimits: { robot_turns: 1000000 }").await;
    let _bridge = mautrix.start(&site).await;
    let mut sender = Device::try_connect(&mautrix.url("a")).await.unwrap();
    let mut receiver = Device::try_connect(&mautrix.url("b")).await.unwrap();
    let mut rally = Rally::between([site.venue.url(), site.venue.url()]).await;
    let (mut own, mut relayed) = (Vec::new(), Vec::new());
    for number in 0..WARM_UP + IN_A_VENUE {
        own.push(rally.stroke().await);
        sleep(REST).await;
        let sent = std::time::Instant::now();
        sender.send(&json!({ "line": number })).await;
        next(&mut receiver, |frame| frame["line"] == number).await;
        relayed.push(sent.elapsed());
        sleep(REST / 3).await;
    }
    let (own, relayed) = (Samples(own.split_off(WARM_UP)), Samples(relayed.split_off(WARM_UP)));
    note(&format!("in a venue, median of {IN_A_VENUE}"), own.median(), " ms");
    at_most("in a venue, p99", own.percentile(99), 5.0, " ms");
    note("through mautrix, median", relayed.median(), " ms");
    at_least("in a venue, faster by", relayed.median() / own.median(), 20.0, "×");
}

async fn across_venues() {
    let mut sites = two_sites().await;
    let mut bare = Bare::register(&mut sites).await;
    federate(&mut sites).await;
    bare.make_room(&sites[0]).await;
    let mut rally = Rally::between(sites.each_ref().map(|site| site.venue.url())).await;
    let (mut own, mut pushed) = (Vec::new(), Vec::new());
    for number in 0..WARM_UP + ACROSS {
        own.push(rally.stroke().await);
        sleep(REST).await;
        pushed.push(bare.cross(number % 2).await);
        sleep(REST * 2).await;
    }
    let (own, pushed) = (Samples(own.split_off(WARM_UP)), Samples(pushed.split_off(WARM_UP)));
    for (from, name) in ["one way", "the other way"].into_iter().enumerate() {
        note(
            &format!("across venues, {name}"),
            Samples(own.0.iter().copied().skip(from).step_by(2).collect()).median(),
            " ms",
        );
    }
    note(&format!("across venues, median of {ACROSS}"), own.median(), " ms");
    note("a bare send and push, median", pushed.median(), " ms");
    at_most("across venues, slower by", own.median() / pushed.median(), 1.1, "×");
}
