//! The phone host's core: the `conversation` crate, and the little of a gateway that dialled robots need.
//!
//! The page in `web/host` has the sockets, the clock and the storage. It passes in what happens as JSON, stores what
//! comes back, and then sends the frames.

mod calls;
#[cfg(target_arch = "wasm32")]
mod exports;
mod host;
mod links;
mod record;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use serde_json::{Value, json};
use stackchan_protocol::{Language, templates};

use self::{calls::Call, host::Host};

/// What a page talks to.
#[derive(Default)]
pub struct Companion {
    host: Option<Host>,
}

impl Companion {
    /// Answers one call. A call that cannot be read gets `{"fault": why}`.
    pub fn answer(&mut self, call: &[u8]) -> String {
        self.try_to_answer(call).unwrap_or_else(|why| json!({ "fault": why })).to_string()
    }

    fn try_to_answer(&mut self, call: &[u8]) -> Result<Value, String> {
        Ok(match serde_json::from_slice(call).map_err(|why| why.to_string())? {
            Call::Words => {
                let words = |language| BTreeMap::from_iter(templates(language, "page-host").unwrap_or_default());
                json!({ "ja": words(Language::Ja), "en": words(Language::En) })
            }
            Call::Open(opening) => {
                let (host, outcome) = Host::open(*opening);
                self.host = Some(host);
                json!(outcome)
            }
            Call::Step { time, happening } => json!(self.host.as_mut().ok_or("no talk is open")?.step(time, happening)),
        })
    }
}
