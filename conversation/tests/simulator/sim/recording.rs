//! With `RECORD_EFFECTS=FOLDER`, each test writes down all that its conversations do. Two such folders are the same
//! if a change has left the behaviour as it was.

use std::{
    cell::RefCell,
    fs::File,
    io::{BufWriter, Write},
    path::Path,
};

use serde_json::json;
use sha2::{Digest, Sha256};
use stackchan_conversation::{Conversation, Effect, Millis};

thread_local! {
    static RECORDING: RefCell<Option<BufWriter<File>>> = RefCell::new(open());
}

fn open() -> Option<BufWriter<File>> {
    let folder = std::env::var_os("RECORD_EFFECTS")?;
    std::fs::create_dir_all(&folder).unwrap();
    let test = std::thread::current().name().unwrap().replace("::", "-");
    Some(BufWriter::new(File::create(Path::new(&folder).join(test)).unwrap()))
}

pub(super) fn note_step(now: Millis, venue: usize, conversation: &Conversation, effects: &[Effect]) {
    RECORDING.with_borrow_mut(|recording| {
        let Some(file) = recording else { return };
        let state = json!([conversation.snapshot(), conversation.status(), conversation.other_venues(now)]);
        let state = hex::encode(&Sha256::digest(state.to_string())[..6]);
        writeln!(file, "{now} venue {venue}: state {state}, wakes at {:?}", conversation.wake_at()).unwrap();
        for effect in effects {
            match effect {
                Effect::Send { agent, frame } => writeln!(file, "  to {agent}: {}", json!(frame)).unwrap(),
                other => writeln!(file, "  {other:?}").unwrap(),
            }
        }
    });
}
