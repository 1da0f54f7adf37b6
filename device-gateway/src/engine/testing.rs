//! What the engine's tests build their cases from.

use std::sync::Arc;

use futures_util::FutureExt;
use serde_json::{Value, json};
use stackchan_conversation::{Conversation, Setup};
use stackchan_protocol::{Charter, Hello, PROTOCOL_VERSION, StackChanAgentCard};
use tempfile::TempDir;

use super::talks::Talks;
use crate::{
    data::{Data, Origin},
    outlet::Drain,
    transcript::Transcript,
};

pub(super) fn data() -> (TempDir, Arc<Data>) {
    let folder = tempfile::tempdir().unwrap();
    let data = Data::open(&folder.path().join("data")).unwrap();
    (folder, Arc::new(data))
}

pub(super) fn card(name: &str) -> StackChanAgentCard {
    let mut card = StackChanAgentCard::new(name.parse().unwrap(), name);
    card.capabilities.shell = true;
    card.capabilities.ghost = Some(true);
    card
}

pub(super) fn hello(name: &str) -> Hello {
    let hello = json!({"protocolVersion": PROTOCOL_VERSION, "card": card(name), "secret": "a-secret-that-is-long-enough", "sessionNonce": "1"});
    serde_json::from_value(hello).unwrap()
}

pub(super) fn talks(data: &Data, charters: &[Value]) -> Talks {
    let mut talks = Talks::new();
    for charter in charters {
        let charter: Charter = serde_json::from_value(charter.clone()).unwrap();
        let id = charter.band.clone();
        let setup = Setup { id: id.clone(), charter: Some(charter.clone()), host_mark: 1, boot_mark: 1 };
        talks.insert(
            Conversation::new(setup, 0),
            Transcript::open(&data.store, &id).unwrap(),
            Origin::Hosted { charter: Box::new(charter) },
        );
        talks.reindex(&id);
    }
    talks
}

/// The frames that a device would read now.
pub(super) fn waiting_in(drain: &mut Drain) -> Vec<Value> {
    std::iter::from_fn(|| drain.next().now_or_never()?)
        .map(|frame| serde_json::from_str(&frame.json).unwrap())
        .collect()
}
