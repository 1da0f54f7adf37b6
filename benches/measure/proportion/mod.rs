//! Whether an event costs more in a venue that has more conversations.

mod lan;
mod room;

use crate::rig::Venue;

const ROUNDS: usize = 20;
/// What two runs of the same venue may differ by.
const THE_SAME: f64 = 1.2;

pub(crate) async fn run() {
    lan::run().await;
    room::run().await;
}

/// Flags for conversations that wait for their members. They are files, since the API creates only so many.
fn waiting_conversations(venue: &Venue, count: usize) -> Vec<String> {
    let mut flags = Vec::new();
    for number in 0..count {
        let charter = format!("band: talk-{number}\nmembers: [{{ name: a{number} }}, {{ name: b{number} }}]");
        flags.extend(["--charter".to_owned(), venue.write(&format!("talk-{number}.yml"), &charter)]);
    }
    flags
}
