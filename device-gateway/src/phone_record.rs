//! Taking in the record of a talk that a phone has hosted.

use stackchan_conversation::Entry;
use stackchan_protocol::{Charter, text};
use stackchan_store::Batch;

use crate::{
    Keyring,
    api::{PhoneRecord, Record},
    data::{Data, Origin},
    denial::Denial,
    signing::is_a_robot_s,
    transcript::{Transcript, unix_ms},
};

const FORMAT: u32 = 1;
/// So that a file cannot add to the record of one of the venue's own conversations.
const ID_START: &str = "phone-";

/// Returns how many entries are new. A later export of the same talk adds only what has been said since, so nothing
/// is doubled, and what has been deleted here stays deleted.
pub(crate) fn import(data: &Data, batch: &mut Batch, record: PhoneRecord) -> Result<usize, Denial> {
    let PhoneRecord { format, conversation: id, records } = record;
    if format > FORMAT {
        return Err(Denial::bad_request(text!("refusal-phone-record-too-new")));
    }
    let is_whole = records.iter().zip(1..).all(|(record, number)| record.number == number);
    if !is_whole || !id.as_str().starts_with(ID_START) {
        return Err(Denial::bad_request(text!("refusal-not-a-phone-record")));
    }
    let origin = Origin::Hosted { charter: Box::new(Charter::open(id.clone())) };
    if data.conversations.get(id.as_str())?.is_some_and(|known| known != origin) || data.running()?.contains(&id) {
        return Err(Denial::refused(text!("refusal-band-in-use", id)));
    }
    data.conversations.put(batch, id.as_str(), &origin);
    let transcript = Transcript::open(&data.store, &id)?;
    let known = transcript.last();
    // A file is held to the keys that the venue knows, and pins none.
    let mut keyring = Keyring::load(&data.key_pins())?;
    let mut added = 0;
    for Record { number, unix_ms: time, mut entry } in records {
        if let Entry::Event { event, .. } = &mut entry {
            event.conversation_id = id.clone();
            event.venue_signature = None;
            // It holds only a part of what its robot signed.
            event.signature.take_if(|signature| event.cut_short && is_a_robot_s(signature));
            event.signed = keyring.judge(event, id.as_str());
        }
        if number > known {
            // A time in the future would outlast the retention.
            transcript.append_at(batch, time.min(unix_ms()), entry);
            added += 1;
        }
    }
    Ok(added)
}
