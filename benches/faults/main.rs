//! Breaks two federated venues in seeded ways, and checks what the robots and the room have seen. `scripts/faults` runs it.
#![allow(clippy::unwrap_used, reason = "a fault run may panic, as a test may")]

mod checker;
mod fault;
#[allow(dead_code, reason = "the benchmarks use more of it")]
mod relay;
#[allow(dead_code, unused_imports, reason = "the tests use more of the rig")]
#[path = "../../tests/it/rig/mod.rs"]
mod rig;
mod sabotage;
mod side;
mod world;

use std::{
    process::{Command, ExitCode},
    time::Duration,
};

use clap::Parser;
use fault::{Fault, Link, Part};
use rand::{Rng, SeedableRng, rngs::StdRng};
use rig::Habits;
use world::World;

const BRISK: Habits = Habits { thinks_ms: 300, speaks_ms: 600, speaks_as_it_answers: false };
const IN_NAMESPACE: &str = "FAULTS_IN_NAMESPACE";

#[derive(Parser)]
#[command(name = "scripts/faults", bin_name = "scripts/faults")]
struct Args {
    /// The same seed gives the same faults, in the same order and as long
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// How many random faults
    #[arg(long, default_value_t = 200)]
    faults: usize,
    /// The length of the long outage, in seconds
    #[arg(long, default_value_t = 600)]
    outage: u64,
    /// Run one part alone
    #[arg(long, value_parser = ["sabotage", "random", "staged", "outage"])]
    only: Option<String>,
}

fn main() -> ExitCode {
    let args = Args::parse();
    let has_passed = if std::env::var_os(IN_NAMESPACE).is_some() { run(&args) } else { run_in_namespace() };
    if has_passed { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// The small disks that it fills are mounted where no other process sees them, and go when it ends.
fn run_in_namespace() -> bool {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new("unshare");
    command.args(["--mount", "--map-root-user"]).arg(std::env::current_exe().unwrap()).args(std::env::args().skip(1));
    let status = command.env(IN_NAMESPACE, "1").env("TMPDIR", folder.path()).status();
    status.expect("this needs Linux, with util-linux and user namespaces").success()
}

#[tokio::main]
async fn run(args: &Args) -> bool {
    let runs = |part: &str| args.only.as_ref().is_none_or(|only| only == part);
    let checker_works = !runs("sabotage") || sabotage::is_noticed().await;
    let (random, staged, outage) = tokio::join!(
        async { !runs("random") || random_faults(args).await },
        async { !runs("staged") || staged_faults().await },
        async { !runs("outage") || outages(args).await }
    );
    checker_works && random && staged && outage
}

/// Most are short, one in ten outlasts every timeout between venues, and one in five comes with a second.
async fn random_faults(args: &Args) -> bool {
    let mut world = World::start("random", BRISK).await;
    let mut random = StdRng::seed_from_u64(args.seed);
    let mut left = args.faults;
    while left > 0 {
        let mut faults = vec![Fault::random(&mut random)];
        let second = Fault::random(&mut random);
        if second.side != faults[0].side && random.random_bool(0.4) && left > 1 {
            faults.push(second);
        }
        let millis = if random.random_bool(0.1) { 13_000..20_000 } else { 100..3_000 };
        left -= faults.len();
        world.suffer(&faults, Duration::from_millis(random.random_range(millis))).await;
    }
    world.finish().await
}

async fn staged_faults() -> bool {
    use fault::Kind::*;
    let mut world = World::start("staged", Habits::SPEAKING_PACE).await;
    for side in 0..2 {
        let disks = [Part::Gateway, Part::Appservice, Part::Homeserver].map(FullDisk);
        for kind in [ClockJump { seconds: 3600 }, ClockJump { seconds: -3600 }, TooManyRequests, LaneLost, LaneRefused]
            .into_iter()
            .chain(disks)
        {
            world.suffer(&[Fault { side, kind }], Duration::from_secs(25)).await;
        }
    }
    world.finish().await
}

/// The homeservers lose each other. In one world the follower's lines then wait in its appservice, and in the other, which
/// talks faster for a shorter time, in its homeserver.
async fn outages(args: &Args) -> bool {
    let cuts = [(0, Link::Federation), (1, Link::Federation), (1, Link::ToHomeserver)];
    let cuts = cuts.map(|(side, link)| Fault { side, kind: fault::Kind::Cut(link) });
    let outage = async |name, habits, faults, seconds| {
        let mut world = World::start(name, habits).await;
        world.suffer(faults, Duration::from_secs(seconds)).await;
        world.finish().await
    };
    let (long, brisk) = tokio::join!(
        outage("outage", Habits::SPEAKING_PACE, &cuts[..], args.outage),
        outage("brisk outage", BRISK, &cuts[..2], args.outage / 5)
    );
    long && brisk
}
