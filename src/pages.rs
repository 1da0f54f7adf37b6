//! What the gateway's pages get from the rest of the program.

use std::sync::Arc;

use stackchan_adapters::Casting;
use stackchan_gateway::{Pages, Speak, Speech, api::ExampleCharter};

use crate::{charter_file, robots::LiveServices};

const EXAMPLES: [(&str, &str); 5] = [
    ("booth", include_str!("../charters/booth.yml")),
    ("talk-show", include_str!("../charters/talk-show.yml")),
    ("hotel-desk", include_str!("../charters/hotel-desk.yml")),
    ("shiritori", include_str!("../charters/shiritori.yml")),
    ("team", include_str!("../charters/team.yml")),
];

pub(crate) fn with(services: LiveServices) -> Pages {
    let speak: Speak = Arc::new(move |Speech { text, voice, number, .. }| {
        let voices = services.borrow().voices.clone();
        Box::pin(async move { voices.record(&text, &Casting { voice, number, guest: None }).await })
    });
    Pages {
        speak: Some(speak),
        read_charter: |text| charter_file::read_text(text).map_err(|why| why.in_process_language()),
        example_charters: EXAMPLES.map(|(name, text)| ExampleCharter { name: name.into(), text: text.into() }).into(),
    }
}
