//! Conversations that the operator creates while the gateway runs.

use stackchan_protocol::ConversationId;

use super::Engine;
use crate::{
    api::{ApiError, ApiErrorCode},
    data::Origin,
};

const MOST_CREATED: usize = 256;

impl Engine {
    pub(super) fn create_talk(&mut self, text: &str) -> Result<(), ApiError> {
        let charter = (self.read_charter)(text).map_err(|why| ApiError::new(ApiErrorCode::BadRequest, why))?;
        let (id, mut created) = (charter.band.clone(), self.data.created()?);
        let is_a_room =
            self.data.conversations.get(id.as_str())?.is_some_and(|it| !matches!(it, Origin::Hosted { .. }));
        if self.talks.get(&id).is_some() || is_a_room {
            let why = format!("this venue has a conversation {id} already; choose another band");
            return Err(ApiError::new(ApiErrorCode::Refused, why));
        }
        if created.len() >= MOST_CREATED {
            return Err(ApiError::new(
                ApiErrorCode::Refused,
                format!("at most {MOST_CREATED} can be created; close one"),
            ));
        }
        created.push(id.clone());
        self.data.set_created(&mut self.batch, created);
        if let Some(earlier) = self.data.snapshots.get(&id)? {
            self.data.snapshots.clear(&mut self.batch, &id)?;
            self.data.snapshots.put(&mut self.batch, &id, &earlier.afresh(), None);
            self.apply()?;
        }
        self.open_talk(id.clone(), Origin::Hosted { charter: Box::new(charter) })?;
        self.connect_talks(vec![id]);
        self.invite_all_idle();
        Ok(())
    }

    pub(super) fn close_created(&mut self, id: ConversationId) -> Result<(), ApiError> {
        let (id, mut created) = (self.running(Some(id))?, self.data.created()?);
        if !created.contains(&id) {
            let why = format!("{id} comes from a charter's file or from a room; end it, or unfollow its room");
            return Err(ApiError::new(ApiErrorCode::Refused, why));
        }
        created.retain(|other| *other != id);
        self.data.set_created(&mut self.batch, created);
        Ok(self.close_talk(&id)?)
    }

    /// A charter's file with the same band takes one over.
    pub(super) fn reopen_created(&mut self) -> stackchan_store::Result<()> {
        let mut created = self.data.created()?;
        created.retain(|id| self.talks.get(id).is_none());
        self.data.set_created(&mut self.batch, created.clone());
        for id in created {
            self.data.conversations.get(id.as_str())?.map_or(Ok(()), |origin| self.open_talk(id, origin))?;
        }
        Ok(())
    }
}
