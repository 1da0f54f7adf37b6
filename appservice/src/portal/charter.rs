//! Keeping a room's state in line with the charter. What the venue has no power to write, the talk does without.

use ruma::{RoomId, UserId};
use serde::Deserialize;
use serde_json::{Value, json};
use stackchan_link::Binding;
use stackchan_protocol::{Access, MatrixSpec, ParticipantId, PublicCharter, shorten};
use stackchan_store::{Batch, Result};

use super::{Attempt, Portal};
use crate::{
    homeserver::RequestError,
    lock,
    mapping::{self, BRIDGE, CONVERSATION, ENCRYPTION, JOIN_RULES, Outgoing, RoomEvent},
    names,
    venue_tokens::hash,
};

const TOPIC_CHARS: usize = 500;

impl Portal {
    /// Run on entering, and whenever the state has changed. What is right already is left alone.
    pub(super) async fn mend_state(&self, room: &RoomId) -> Attempt<()> {
        let binding = lock(&self.stored).binding.clone();
        if let Some(Binding::Host { charter, matrix }) = &binding {
            self.uphold_charter(room, charter, matrix).await?;
        }
        self.mend_members(room).await?;
        if let Some(Binding::Host { charter, .. }) = &binding {
            self.tolerate("the charter", self.send_charter(room, charter).await)?;
        }
        // Only on entering: a moderator who changes these meanwhile is not fought.
        if !self.is_serving() {
            let key = mapping::bridge_key(&self.names, &self.conversation);
            for kind in BRIDGE {
                self.put_if_allowed(room, (kind, &key), self.bridge_content()?).await?;
            }
        }
        Ok(())
    }

    /// The room's state is rewritten by whoever has the power. Where it names no host, the claims give way instead.
    pub(super) async fn move_host(&self, room: &RoomId, venue: &ParticipantId) -> Attempt<()> {
        let venue = self.names.to_room(venue);
        let Some((user, None)) = names::split(&venue) else { return Ok(()) };
        self.state().preferred_host = Some(user.to_owned());
        self.note_lasting_state()?;
        self.gateway_needs_view.notify_one();
        let mut content = self.state().content(CONVERSATION).as_object().cloned().unwrap_or_default();
        content.insert("host".to_owned(), user.as_str().into());
        self.put_if_allowed(room, (CONVERSATION, ""), content.into()).await?;
        self.mend_members(room).await
    }

    /// Takes the charter from whoever hosts, or has the power to say who does.
    pub(super) fn take_charter(&self, event: &RoomEvent) -> Result<()> {
        let state = self.state();
        let counts = state.host() == Some(&event.sender) || state.may_set_state(&event.sender, CONVERSATION);
        drop(state);
        let Some(charter) = PublicCharter::deserialize(&event.content["charter"]).ok().filter(|_| counts) else {
            return Ok(());
        };
        self.update(Batch::default(), |stored| stored.told_charter = Some(charter))?;
        self.show_room()
    }

    pub(super) fn bridge_content(&self) -> Result<Value> {
        let avatar = self.venue.profiles.avatar_of(&self.venue.names.host)?;
        Ok(mapping::bridge_content(&self.names, &self.conversation, avatar))
    }

    async fn uphold_charter(&self, room: &RoomId, charter: &PublicCharter, matrix: &MatrixSpec) -> Attempt<()> {
        if matrix.encrypted {
            self.update(Batch::default(), |stored| stored.is_encrypted = true)?;
            if !self.state().is_encrypted() {
                self.put_if_allowed(room, (ENCRYPTION, ""), encryption()).await?;
            }
        }
        let is_encrypted = lock(&self.stored).is_encrypted;
        let (appointed, preferred) = {
            let state = self.state();
            (
                state.appointed_host().map(UserId::to_owned),
                state.preferred_host.clone().filter(|host| !state.has_gone(host)),
            )
        };
        let is_vacant = appointed.is_none();
        let host = appointed.or(preferred).unwrap_or_else(|| self.names.host.clone());
        let content = mapping::conversation_content(&host, charter, is_encrypted);
        let is_ours = host == self.names.host;
        // While another venue hosts, only what was written here is this venue's to bring up to date.
        let is_ours_to_write = is_ours || self.state().sender_of(CONVERSATION).is_none_or(|by| by == self.names.host);
        if is_ours_to_write && (!self.is_serving() || is_encrypted || is_vacant) {
            let old_purpose = self.state().charter().map(|old| old.charter().purpose.clone());
            self.put_if_allowed(room, (CONVERSATION, ""), content).await?;
            let topic = topic_of(charter, is_encrypted);
            // A topic that a moderator has set stays until the purpose changes.
            if old_purpose
                .is_some_and(|old| old.as_ref() != charter.charter().purpose.as_ref().filter(|_| !is_encrypted))
            {
                self.put_if_allowed(room, ("m.room.topic", ""), json!({ "topic": topic.unwrap_or_default() })).await?;
            }
        }
        if is_ours && !self.is_serving() {
            self.uphold_access(room, matrix).await?;
        }
        Ok(())
    }

    async fn uphold_access(&self, room: &RoomId, matrix: &MatrixSpec) -> Attempt<()> {
        let (host, is_to_be_public) = (&self.names.host, matrix.access == Access::Public);
        if self.state().is_public() == is_to_be_public || !self.state().may_set_state(host, JOIN_RULES) {
            return Ok(());
        }
        match self.put_state(room, host, (JOIN_RULES, ""), join_rules(matrix)).await {
            Err(error) if error.is_final() && is_to_be_public => self.report(Some(public_is_refused(&error))),
            written => self.tolerate(JOIN_RULES, written)?,
        }
        Ok(())
    }

    /// Where the state lacks all or part of it, it goes into the timeline, and again for each venue that comes.
    async fn send_charter(&self, room: &RoomId, charter: &PublicCharter) -> Attempt<()> {
        let (is_in_state, others) = {
            let state = self.state();
            let others: Vec<_> = state.users_of_other_venues(&self.names).map(ToString::to_string).collect();
            (state.charter().as_ref() == Some(charter), others)
        };
        let mark = Some(hash(&json!([charter, others]).to_string()));
        if is_in_state || others.is_empty() || lock(&self.stored).place.charter_sent == mark {
            return Ok(());
        }
        self.send_once(room, Outgoing::charter(&self.names, charter)).await?;
        Ok(self.update(Batch::default(), |stored| stored.place.charter_sent = mark)?)
    }

    async fn put_if_allowed(&self, room: &RoomId, place: (&str, &str), content: Value) -> Attempt<()> {
        if !self.state().may_set_state(&self.names.host, place.0) {
            return Ok(());
        }
        self.tolerate(place.0, self.put_state(room, &self.names.host, place, content).await)
    }
}

pub(super) fn public_is_refused(error: &RequestError) -> String {
    format!(
        "no public room can be had: {error}. Some homeservers and plans allow none, and matrix.org's free plan may be \
         one; take `access: public` out of the charter, and use `invite`"
    )
}

pub(super) fn join_rules(matrix: &MatrixSpec) -> Value {
    json!({ "join_rule": if matrix.access == Access::Public { "public" } else { "invite" } })
}

pub(super) fn encryption() -> Value {
    json!({ "algorithm": "m.megolm.v1.aes-sha2" })
}

pub(super) fn topic_of(charter: &PublicCharter, is_encrypted: bool) -> Option<String> {
    charter
        .charter()
        .purpose
        .as_ref()
        .filter(|_| !is_encrypted)
        .map(|purpose| shorten(purpose, TOPIC_CHARS).into_owned())
}
