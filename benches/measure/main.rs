//! Measures the product against its targets. `scripts/measure [NAME…]` runs it.
#![allow(clippy::unwrap_used, reason = "a benchmark may panic, as a test may")]

mod accounts;
mod answers;
mod baselines;
mod cut_in;
mod disk;
mod endurance;
mod figures;
mod gaps;
mod homeserver;
mod latency;
mod load;
mod proportion;
mod rally;
#[allow(dead_code, reason = "the fault run uses more of it")]
#[path = "../faults/relay.rs"]
mod relay;
#[allow(dead_code, unused_imports, reason = "the tests use more of the rig")]
#[path = "../../tests/it/rig/mod.rs"]
mod rig;
mod seats;
mod store;
mod venues;

use std::time::Instant;

/// For a venue whose conversations are created later.
const UNUSED: &str = "band: unused\nmembers: [{ name: nobody }]";
const NAMES: [&str; 18] = [
    "answers",
    "gaps",
    "cut-in",
    "latency",
    "load",
    "hall",
    "waves",
    "idle",
    "seats",
    "disk",
    "store",
    "homeserver",
    "proportion",
    "accounts",
    "accounts-encrypted",
    "accounts-five",
    "accounts-far",
    "accounts-released",
];

#[tokio::main]
async fn main() {
    let asked: Vec<_> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    if let Some(unknown) = asked.iter().find(|name| !NAMES.contains(&name.as_str())) {
        eprintln!("there is no benchmark {unknown}; there are: {}", NAMES.join(", "));
        std::process::exit(2);
    }
    rlimit::increase_nofile_limit(4096).unwrap();
    for name in NAMES.into_iter().filter(|name| asked.is_empty() || asked.iter().any(|asked| asked == name)) {
        println!("{name}");
        let stolen = figures::stolen_time();
        let started = Instant::now();
        match name {
            "answers" => answers::run().await,
            "gaps" => gaps::run().await,
            "cut-in" => cut_in::run().await,
            "latency" => latency::run().await,
            "load" => load::run().await,
            "hall" => endurance::hall().await,
            "waves" => endurance::waves().await,
            "disk" => disk::run().await,
            "idle" => load::idle().await,
            "seats" => seats::run().await,
            "store" => store::run().await,
            "homeserver" => homeserver::run().await,
            "proportion" => proportion::run().await,
            "accounts" => accounts::run(accounts::PLAIN).await,
            "accounts-encrypted" => accounts::run(accounts::ENCRYPTED).await,
            "accounts-five" => accounts::run(accounts::FIVE).await,
            "accounts-far" => accounts::run(accounts::FAR).await,
            "accounts-released" => accounts::run(accounts::WITH_RELEASED).await,
            _ => unreachable!("{name} has no benchmark"),
        }
        let share = (figures::stolen_time() - stolen).div_duration_f64(started.elapsed());
        figures::note("time lost to other virtual machines", share * 100.0, "%");
    }
}
