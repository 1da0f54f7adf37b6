//! Whether an event costs more in a venue that has more conversations.

use std::time::{Duration, Instant};

use crate::{
    figures::{Samples, at_most, note, processor_time},
    rally::Rally,
    rig::{Device, Venue, hello},
    venues::create,
};

const ROUNDS: usize = 20;
const LINES_IN_A_ROUND: usize = 200;
const ARRIVALS_IN_A_ROUND: usize = 5;
/// What two runs of the same venue may differ by.
const THE_SAME: f64 = 1.2;

/// A venue in which one conversation talks, and the others wait for their members.
struct Hall {
    venue: Venue,
    rally: Rally,
    lines: Samples,
    arrivals: Samples,
    processor_time: Duration,
}

impl Hall {
    async fn with(conversations: usize) -> Self {
        let mut venue = Venue::new();
        // From files, since the API creates only so many.
        let mut arguments = vec!["serve".to_owned()];
        for number in 1..conversations {
            let charter = format!("band: talk-{number}\nmembers: [{{ name: a{number} }}, {{ name: b{number} }}]");
            arguments.extend(["--charter".to_owned(), venue.write(&format!("talk-{number}.yml"), &charter)]);
        }
        venue.start(&arguments.iter().map(String::as_str).collect::<Vec<_>>()).await;

        create(&venue, "rally", &["a".to_owned(), "b".to_owned()]).await;
        let one = Device::joined(&venue.url(), &hello("a")).await;
        let other = Device::joined(&venue.url(), &hello("b")).await;
        let rally = Rally::between(one, other).await;
        Self { venue, rally, lines: Samples::default(), arrivals: Samples::default(), processor_time: Duration::ZERO }
    }

    async fn round(&mut self) {
        let before = processor_time(self.venue.process());
        for _ in 0..LINES_IN_A_ROUND {
            self.lines.0.push(self.rally.stroke().await.until_turn);
        }
        self.processor_time += processor_time(self.venue.process()) - before;
        for _ in 0..ARRIVALS_IN_A_ROUND {
            let started = Instant::now();
            let id = format!("caller-{}", self.arrivals.0.len());
            Device::greeting(&self.venue.url(), &hello(&id)).await.next("welcome").await;
            self.arrivals.0.push(started.elapsed());
        }
    }
}

/// They take turns, so that both meet the same machine.
pub(crate) async fn run() {
    let mut few = Hall::with(10).await;
    let mut many = Hall::with(1000).await;
    for _ in 0..ROUNDS {
        few.round().await;
        many.round().await;
    }
    note("from a line to the next turn among 10 conversations, median", few.lines.median(), " ms");
    at_most("among 1000, beside that", many.lines.median() / few.lines.median(), THE_SAME, "×");
    at_most("its processor time", many.processor_time.div_duration_f64(few.processor_time), THE_SAME, "×");
    note("from dialling to `welcome` among 10 conversations, median", few.arrivals.median(), " ms");
    at_most("among 1000, beside that", many.arrivals.median() / few.arrivals.median(), THE_SAME, "×");
}
