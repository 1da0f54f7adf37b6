//! The venue's own member events: puppets with their cards, and the host with its claim.

use ruma::{RoomId, UserId, api::client::membership::leave_room};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use stackchan_protocol::{AgentId, StackChanAgentCard};
use stackchan_store::Table;

use super::{Attempt, Portal};
use crate::{
    homeserver::RequestError,
    mapping::{self, HOST_CLAIM, MEMBER},
};

/// An agent that holds a place in the conversation.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Puppet {
    pub(super) card: StackChanAgentCard,
    pub(super) seat: Option<String>,
}

impl Portal {
    /// By agent id.
    pub(super) fn puppets(&self) -> Table<Puppet> {
        Table::new(&self.hub.store, &format!("puppets {}", self.key))
    }

    /// Writes again what a change of profile, or a crash, has left out. What is right already is left alone.
    pub(super) async fn mend_members(&self, room: &RoomId) -> Attempt<()> {
        let (host, claim) = (&self.names().host, mapping::host_content(self.names(), &self.state()));
        let must_claim = {
            let state = self.state();
            state.appointed_host().is_none() && state.member_content(host).get(HOST_CLAIM).is_none()
        };
        if must_claim {
            self.tolerate("the claim to host", self.put_state(room, host, (MEMBER, host.as_str()), &claim).await)?;
            // Its age, which decides who hosts, is the homeserver's to say.
            self.load_state(room).await?;
        }
        for (agent, puppet) in self.puppets().all()? {
            self.tolerate(&format!("the card of {agent}"), self.bring_in(room, &puppet).await)?;
        }
        Ok(())
    }

    /// Has the puppet in the room with its card, unless a moderator has put it out.
    pub(super) async fn bring_in(&self, room: &RoomId, puppet: &Puppet) -> Result<(), RequestError> {
        let user = self.names().puppet(&puppet.card.agent_id);
        if self.state().was_removed(&user) {
            return Err(RequestError::Unsendable(format!("{user} was removed from the room")));
        }
        self.hub.homeserver.make_ready(&user, &mapping::puppet_name(self.names(), &puppet.card)).await?;
        let (needs_invitation, content) = {
            let state = self.state();
            let content = mapping::puppet_content(self.names(), &state, &puppet.card, puppet.seat.as_deref());
            (!state.is_public() && state.membership(&user) == "leave", content)
        };
        if needs_invitation {
            match self.invite(room, &user).await {
                // It may be in already, or the room may admit it some other way.
                Err(error) if error.is_final() => tracing::debug!("could not invite {user}: {error}"),
                result => result?,
            }
        }
        self.put_member(room, &user, content).await
    }

    pub(super) async fn take_out(&self, room: &RoomId, agent: &AgentId) -> Result<(), RequestError> {
        let user = self.names().puppet(agent);
        if self.state().membership(&user) == "leave" || self.state().was_removed(&user) {
            return Ok(());
        }
        self.hub.homeserver.make_ready(&user, agent.as_str()).await?;
        self.hub.homeserver.as_user(&user, leave_room::v3::Request::new(room.to_owned())).await?;
        self.state().assume_member(&user, json!({ "membership": "leave" }));
        Ok(())
    }

    async fn put_member(&self, room: &RoomId, user: &UserId, content: Value) -> Result<(), RequestError> {
        if *self.state().member_content(user) != content {
            self.put_state(room, user, (MEMBER, user.as_str()), &content).await?;
            self.state().assume_member(user, content);
        }
        Ok(())
    }
}
