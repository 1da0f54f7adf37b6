//! The record as a seat may read it when its conversation does not run.

use stackchan_conversation::{Conversation, Setup};

use super::{
    desk::{self, Desk},
    seats::not_joined,
};
use crate::{
    api::{Record, agent_in},
    data::Data,
    denial::Denial,
    transcript::Transcript,
};

pub(crate) struct StoredSeat {
    conversation: Conversation,
    desk: Desk,
}

impl StoredSeat {
    pub(crate) fn open(data: &Data, transcript: &Transcript, seat: &str) -> Result<Self, Denial> {
        let id = transcript.id();
        let desk = desk::stored(&data.store, transcript)?
            .into_iter()
            .find(|desk| desk.agent == agent_in(seat))
            .ok_or_else(|| not_joined(seat, id))?;
        let charter = data.conversations.get(id.as_str())?.and_then(|origin| origin.charter());
        let setup = Setup { id: id.clone(), charter, host_mark: 0, boot_mark: 0 };
        let (conversation, _) = data.snapshots.restore(setup, 0, transcript)?;
        Ok(Self { conversation, desk })
    }

    pub(crate) fn may_see(&self, record: &Record) -> bool {
        self.desk.may_see(&self.conversation, record)
    }
}
