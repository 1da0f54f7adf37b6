//! What a gateway costs, at rest and with a hall full of robots.

use std::time::{Duration, Instant};

use tokio::time::sleep;

use crate::{
    UNUSED,
    baselines::{Mautrix, released_binary},
    figures::{Samples, at_most, megabytes, note, processor_time},
    gaps::between_lines,
    rig::{Habits, Site, Venue, binary},
    venues::add_talk,
};

const IN_EACH: usize = 4;
/// Long enough for every start-up request to be over.
const SETTLING: Duration = Duration::from_secs(10);
const WINDOW: Duration = Duration::from_secs(30);

struct Cost {
    megabytes: f64,
    percent: f64,
}

pub(crate) async fn run() {
    let none = with(0, binary()).await;
    let few = with(100, binary()).await;
    let some = with(500, binary()).await;
    let many = with(1000, binary()).await;
    println!("  the released version:");
    let before = with(1000, released_binary()).await;
    at_most("1000 devices, private memory", many.megabytes, 100.0, " MB");
    at_most("1000 devices, of a core", many.percent, 25.0, "%");
    note("their memory, beside the released version's", many.megabytes / before.megabytes, "×");
    note("their time, beside the released version's", many.percent / before.percent, "×");
    for (devices, cost) in [(500.0, some), (1000.0, many)] {
        let growth = |of: fn(&Cost) -> f64| (of(&cost) - of(&none)) / devices / ((of(&few) - of(&none)) / 100.0);
        note(&format!("a device's memory among {devices}, beside one among 100"), growth(|it| it.megabytes), "×");
        note(&format!("a device's time among {devices}, beside one among 100"), growth(|it| it.percent), "×");
    }
}

async fn with(devices: usize, program: String) -> Cost {
    let mut venue = Venue::new();
    venue.program = program;
    venue.start(&["serve", "--charter", &venue.write("band.yml", UNUSED)]).await;
    let mut talks = Vec::new();
    for number in 0..devices / IN_EACH {
        talks.push(add_talk(&venue, number, IN_EACH).await);
        // Out of step with each other, or they would share their writes to the disk.
        sleep(Duration::from_millis(Habits::SPEAKING_PACE.speaks_ms) / (devices / IN_EACH) as u32).await;
    }
    let (settling, window) = if devices == 0 { (SETTLING / 10, WINDOW / 10) } else { (SETTLING, WINDOW) };
    sleep(settling).await;
    let before = processor_time(venue.process());
    let started = Instant::now();
    sleep(window).await;
    let percent = (processor_time(venue.process()) - before).div_duration_f64(started.elapsed()) * 100.0;
    let megabytes = megabytes(venue.process(), "RssAnon");
    let gaps: Vec<_> = talks.iter().map(|robots| between_lines(robots)).collect();
    assert!(gaps.iter().all(|gaps| gaps.len() >= 10), "a conversation has stalled");
    print!("  {devices} devices: {megabytes:.1} MB private, {percent:.1}% of a core");
    if devices > 0 {
        print!(", p95 of the silence {:.0} ms", Samples(gaps.concat()).percentile(95));
    }
    println!();
    Cost { megabytes, percent }
}

pub(crate) async fn idle() {
    let mut alone = Venue::new();
    let mut site = Site::prepare().await;
    let mautrix = Mautrix::register(&mut site);
    site.synapse.start().await.unwrap();
    alone.start(&["serve"]).await;
    site.venue.start(&["serve"]).await;
    site.venue.reports("/conversations/0/room/id").await;
    let bridge = mautrix.start(&site).await;
    sleep(SETTLING).await;
    // Private memory. Pages of the program are shared, and the system drops them when it needs the room.
    note("on the LAN only", megabytes(alone.process(), "RssAnon"), " MB");
    let own = megabytes(site.venue.process(), "RssAnon");
    let baseline = megabytes(&bridge, "RssAnon");
    note("with Matrix", own, " MB");
    note("the mautrix bridge", baseline, " MB");
    note("smaller by", baseline / own, "×");
}
