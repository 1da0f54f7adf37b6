//! What can be done with the store of a gateway that is not running.

use std::{ops::ControlFlow, path::Path};

use stackchan_conversation::Entry;
use stackchan_link::{Inbox, Up};
use stackchan_protocol::{Charter, ConversationId};
use stackchan_store::Batch;

use crate::{
    api::{ApiError, Deleted, Deletion, Page, PhoneRecord},
    data::{Data, Origin},
    deletion::{self, Erasures},
    engine::StoredSeat,
    phone_record,
    transcript::Transcript,
};

/// What a salvaged record holds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mended {
    /// Lines of talk in all conversations together. Other events are not counted.
    pub lines: usize,
    /// Events that have lost their time and their place, and now stand at the end.
    pub out_of_order: usize,
    /// Devices that are still paired.
    pub pairings: usize,
}

/// Reads the whole record a page at a time, and changes no file.
pub fn read_record(
    store: &Path,
    conversation: Option<&ConversationId>,
) -> Result<impl Iterator<Item = Result<Page, ApiError>> + use<>, ApiError> {
    read_record_as(store, conversation, None)
}

/// With a `seat`, only what that may see.
pub fn read_record_as(
    store: &Path,
    conversation: Option<&ConversationId>,
    seat: Option<&str>,
) -> Result<impl Iterator<Item = Result<Page, ApiError>> + use<>, ApiError> {
    let data = Data::open_to_read(store)?;
    let transcript = data.transcript(conversation)?;
    let seat = seat.map(|seat| StoredSeat::open(&data, &transcript, seat)).transpose()?;
    let mut after = Some(0);
    Ok(std::iter::from_fn(move || {
        let mut page = transcript.page(after?);
        after = page.as_ref().ok().and_then(|page| page.records.last()).map(|last| last.number);
        if let (Ok(page), Some(seat)) = (&mut page, &seat) {
            page.records.retain(|record| seat.may_see(record));
        }
        Some(page.map_err(ApiError::from))
    }))
}

/// The text is out of the store's files when this returns. A room is asked to delete it at the next start, with the
/// messages that are returned too.
pub fn delete_from_record(store: &Path, deletion: &Deletion) -> Result<(Deleted, Vec<Up>), ApiError> {
    let data = Data::open(store)?;
    let found = deletion::find(&data, deletion)?;
    let has_rooms = Inbox::has_a_stream(&data.store)?;
    let mut erasures = Erasures::default();
    let mut batch = Batch::default();
    for (id, keys) in &found.keys {
        keys.iter().for_each(|key| erasures.add(id, key.clone()));
    }
    let for_rooms = erasures.carry_out(&data, &mut batch)?.for_rooms;
    if has_rooms {
        for_rooms.iter().for_each(|up| data.outbox.push(&mut batch, up.clone(), None));
    }
    data.store.apply(batch)?;
    data.store.scrub()?;
    Ok((found.outcome(&data, has_rooms)?, for_rooms))
}

/// Returns how many of its entries are new.
pub async fn import_into_record(store: &Path, record: PhoneRecord) -> Result<usize, ApiError> {
    let data = Data::open(store)?;
    let mut batch = Batch::default();
    let added = phone_record::import(&data, &mut batch, record)?;
    data.store.apply(batch)?;
    data.store.sync().await?;
    Ok(added)
}

/// For a copy whose original has gone on, or that has lost its end. Other venues would take its next decisions for
/// ones that they have had.
pub fn mark_as_restored(store: &Path) -> Result<(), ApiError> {
    let data = Data::open(store)?;
    let mut batch = Batch::default();
    data.renew_host_mark(&mut batch);
    data.store.apply(batch)?;
    Ok(Inbox::renew_stream(&data.store)?)
}

/// Makes all that has been salvaged readable again.
pub fn mend_salvaged(store: &Path) -> Result<Mended, ApiError> {
    let data = Data::open(store)?;
    let mut mended = Mended { pairings: data.pairings.all()?.len(), ..Mended::default() };
    for id in Transcript::ids_in(&data.store)? {
        let transcript = Transcript::open(&data.store, &id)?;
        let mut batch = Batch::default();
        if !data.conversations.contains(id.as_str())? {
            let charter = Box::new(Charter::open(id.clone()));
            data.conversations.put(&mut batch, id.as_str(), &Origin::Hosted { charter });
        }
        data.store.apply(batch)?;
        mended.out_of_order += transcript.take_in_strays(&data.store)?;
        transcript.walk(0, |record| {
            mended.lines += usize::from(matches!(record.entry, Entry::Event { event, .. } if event.is_line()));
            ControlFlow::Continue(())
        })?;
    }
    Ok(mended)
}
