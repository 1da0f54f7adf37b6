//! The record as a seat may read it, whether or not its conversation runs.

use stackchan_conversation::{Conversation, Setup};
use stackchan_protocol::{ConversationId, ErrorCode, ProtocolError};

use super::{Desk, Desks};
use crate::{
    api::{ApiError, Page, Record, agent_in},
    data::Data,
    engine::Engine,
    transcript::Transcript,
};

/// A seat of a conversation that does not run.
pub(crate) struct StoredSeat {
    conversation: Conversation,
    desk: Desk,
}

impl StoredSeat {
    pub(crate) fn open(data: &Data, transcript: &Transcript, seat: &str) -> Result<Self, ApiError> {
        let id = transcript.id();
        let desk = desk_of(&Desks::open(&data.store, id, transcript)?, id, seat)?.clone();
        let charter = data.conversations.get(id.as_str())?.and_then(|origin| origin.charter());
        let setup = Setup { id: id.clone(), charter, host_mark: 0, boot_mark: 0 };
        let (conversation, _) = data.snapshots.restore(setup, 0, transcript)?;
        Ok(Self { conversation, desk })
    }

    pub(crate) fn may_see(&self, record: &Record) -> bool {
        self.desk.may_see(&self.conversation, record)
    }
}

impl Engine {
    pub(crate) fn as_seen_from(&self, seat: &str, mut page: Page) -> Result<Page, ApiError> {
        let id = &page.conversation;
        if let Some(talk) = self.talks.get(id) {
            let desk = desk_of(&talk.desks, id, seat)?;
            page.records.retain(|record| desk.may_see(&talk.conversation, record));
        } else {
            let seat = StoredSeat::open(&self.data, &Transcript::open(&self.data.store, id)?, seat)?;
            page.records.retain(|record| seat.may_see(record));
        }
        Ok(page)
    }
}

fn desk_of<'a>(desks: &'a Desks, id: &ConversationId, seat: &str) -> Result<&'a Desk, ProtocolError> {
    let not_joined =
        || ProtocolError::new(ErrorCode::NotJoined, format!("{seat} has not joined {id}; run `join` first"));
    desks.get(&agent_in(seat)).ok_or_else(not_joined)
}
