//! The venue's own member events: puppets with their cards, and the host with its claim.

use std::collections::BTreeMap;

use ruma::{RoomId, UserId};
use serde_json::Value;
use stackchan_protocol::AgentId;
use stackchan_store::{Batch, Result, Store, Table};

use super::{Attempt, Portal, invite::invite};
use crate::{
    homeserver::RequestError,
    lock,
    mapping::{self, HOST_CLAIM, MEMBER, Puppet, Standing},
};

impl Portal {
    pub(crate) fn has_puppet(&self, agent: &AgentId) -> bool {
        let holds_a_place = lock(&self.puppets).contains_key(agent);
        holds_a_place && !lock(&self.stored).removed.contains(agent)
    }

    /// Stored before the room hears of it, so that entering the room again comes to the same.
    pub(super) fn set_puppet(&self, agent: &AgentId, puppet: Option<Puppet>) -> Result<()> {
        let (table, mut batch) = (table(&self.hub.store, &self.key), Batch::default());
        match puppet {
            Some(puppet) => {
                table.put(&mut batch, agent.as_str(), &puppet);
                lock(&self.puppets).insert(agent.clone(), puppet);
            }
            None => {
                table.remove(&mut batch, agent.as_str());
                lock(&self.puppets).remove(agent);
            }
        }
        self.hub.store.apply(batch)
    }

    /// Writes again what a change of profile, or a crash, has left out. What is right already is left alone.
    pub(super) async fn mend_members(&self, room: &RoomId) -> Attempt<()> {
        self.tolerate("the venue's member event", self.put_member(room, &self.names.host, false).await)?;
        let agents: Vec<_> = lock(&self.puppets).keys().cloned().collect();
        for agent in agents.iter().filter(|agent| self.has_puppet(agent) && !self.names.is_account()) {
            self.tolerate(&format!("the card of {agent}"), self.bring_in(room, agent).await)?;
        }
        Ok(())
    }

    /// Has the agent in the room with its card, unless a moderator has put it out.
    pub(super) async fn bring_in(&self, room: &RoomId, agent: &AgentId) -> Attempt<()> {
        let user = self.names.puppet(agent);
        let card = lock(&self.puppets).get(agent).map(|puppet| puppet.card.clone());
        let may_come = self.has_puppet(agent) && !self.state().was_removed(&user);
        let Some(card) = card.filter(|_| may_come) else {
            return Err(RequestError::Unsendable(format!("{user} was removed from the room")).into());
        };
        self.venue.profiles.make_ready(&self.hub, &self.venue.names, Some(&card)).await?;
        if lock(&self.stored).is_encrypted {
            self.hub.keys.device(&user).await?;
        } else if self.venue.takes_invitations() {
            // The first message of a direct chat is encrypted before the invitation gets here.
            let (keys, user) = (self.hub.keys.clone(), user.clone());
            tokio::spawn(async move { keys.device(&user).await.map(drop) });
        }
        let needs_invitation = {
            let state = self.state();
            !state.is_public() && state.membership(&user) == "leave"
        };
        if needs_invitation {
            match invite(&self.hub, &self.names.host, room, &user).await {
                // It may be in already, or the room may admit it some other way.
                Err(error) if error.is_final() => tracing::debug!("could not invite {user}: {error}"),
                result => result?,
            }
        }
        self.put_member(room, &user, false).await
    }

    pub(super) async fn put_member(&self, room: &RoomId, user: &UserId, is_retiring: bool) -> Attempt<()> {
        if let Some(limit) = self.hub.homeserver.limit()
            && self.member_change(user, is_retiring)?.is_some()
        {
            // The event is its owner's too, who may have just changed their name, or left.
            limit.ready().await;
            self.load_state(room).await?;
        }
        let Some(content) = self.member_change(user, is_retiring)? else { return Ok(()) };
        let has_a_new_claim = content[HOST_CLAIM].is_object() && !self.state().claims.contains_key(user);
        self.put_state(room, user, (MEMBER, user.as_str()), content).await?;
        if has_a_new_claim {
            // Its age, which decides who hosts, is the homeserver's to say.
            self.load_state(room).await?;
        }
        Ok(())
    }

    fn member_change(&self, user: &UserId, is_retiring: bool) -> Result<Option<Value>> {
        let is_its_agent = |puppet: &&Puppet| self.names.puppet(&puppet.card.agent_id) == user;
        let agents: Vec<_> = lock(&self.puppets).values().filter(is_its_agent).cloned().collect();
        let standing =
            Standing { agents: agents.iter().collect(), avatar: self.venue.profiles.avatar_of(user)?, is_retiring };
        let state = self.state();
        let content = mapping::member_content(&self.names, &state, user, &standing);
        // Only an invitation or a join brings the host in, never a write of its member event.
        let is_out = user == self.names.host && !state.is_joined(user);
        Ok((*state.member_content(user) != content && !is_out).then_some(content))
    }
}

pub(super) fn stored_puppets(store: &Store, key: &str) -> Result<BTreeMap<AgentId, Puppet>> {
    Ok(table(store, key).all()?.into_iter().map(|(_, puppet)| (puppet.card.agent_id.clone(), puppet)).collect())
}

/// By agent id.
fn table(store: &Store, key: &str) -> Table<Puppet> {
    Table::new(store, &format!("puppets {key}"))
}
