//! Lines, new devices and seats' mail.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::{ROUNDS, THE_SAME, waiting_conversations};
use crate::{
    figures::{Samples, at_most, note, processor_time},
    rally::Rally,
    rig::{Device, Venue, hello},
    venues::create,
};

const LINES_IN_A_ROUND: usize = 200;
const ARRIVALS_IN_A_ROUND: usize = 5;

/// A venue in which one conversation talks, and the others wait for their members.
struct Hall {
    venue: Venue,
    rally: Rally,
    lines: Samples,
    arrivals: Samples,
    letters: Samples,
    processor_time: Duration,
}

impl Hall {
    async fn with(conversations: usize) -> Self {
        let mut venue = Venue::new();
        let charters = waiting_conversations(&venue, conversations - 2);
        let arguments: Vec<_> = ["serve"].into_iter().chain(charters.iter().map(String::as_str)).collect();
        venue.start(&arguments).await;

        create(&venue, "post", &["writer".to_owned(), "reader".to_owned()]).await;
        for seat in ["writer", "reader"] {
            as_seat(&venue, seat, json!({"action": "join"})).await;
        }
        create(&venue, "rally", &["a".to_owned(), "b".to_owned()]).await;
        let one = Device::joined(&venue.url(), &hello("a")).await;
        let other = Device::joined(&venue.url(), &hello("b")).await;
        let rally = Rally::between(one, other).await;
        Self {
            venue,
            rally,
            lines: Samples::default(),
            arrivals: Samples::default(),
            letters: Samples::default(),
            processor_time: Duration::ZERO,
        }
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
        // One in each round, since a seat may send only 30 at once.
        let text = format!("letter {}", self.letters.0.len());
        let started = Instant::now();
        as_seat(&self.venue, "writer", json!({"action": "send", "to": "reader", "text": text})).await;
        let answer = as_seat(&self.venue, "reader", json!({"action": "read"})).await;
        assert!(answer["mail"]["messages"].to_string().contains(&text), "{answer}");
        as_seat(&self.venue, "reader", json!({"action": "received", "through": answer["mail"]["through"]})).await;
        self.letters.0.push(started.elapsed());
    }
}

async fn as_seat(venue: &Venue, seat: &str, mut action: Value) -> Value {
    action["command"] = "seat".into();
    action["seat"] = seat.into();
    venue.operate(action).await
}

/// They take turns, so that both meet the same machine.
pub(super) async fn run() {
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
    note("a letter sent, read and marked among 10 conversations, median", few.letters.median(), " ms");
    at_most("among 1000, beside that", many.letters.median() / few.letters.median(), THE_SAME, "×");
}
