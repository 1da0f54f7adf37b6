//! Making or joining a room, and bringing its state in line with the charter.

use std::{convert::Infallible, sync::Arc, time::Duration};

use reqwest::StatusCode;
use ruma::{
    OwnedRoomId, OwnedRoomOrAliasId, OwnedUserId, RoomId, UserId,
    api::client::{
        alias::get_alias,
        membership::{
            invite_user::v3::{self as invite_user, InvitationRecipient, InviteUserId},
            join_room_by_id_or_alias,
        },
        room::create_room::v3::{self as create_room, RoomPreset},
        state::{get_state_events, send_state_event},
    },
    serde::Raw,
};
use serde_json::{Value, json};
use stackchan_link::{Answer, Backoff, Binding};
use stackchan_protocol::{Access, ConversationId, MatrixSpec, PublicCharter, shorten};
use stackchan_store::Batch;

use super::{Attempt, Portal, Setback};
use crate::{
    health,
    homeserver::RequestError,
    hub::Hub,
    lock,
    mapping::{self, CONVERSATION, RoomEvent, RoomState},
    names::Names,
    venue::Venue,
};

const TOPIC_CHARS: usize = 500;
const ROOM_WAIT: Duration = Duration::from_secs(10);
const LONGEST_INVITE_WAIT: Duration = Duration::from_secs(300);

/// Enters a room with the venue's host, ahead of any conversation for it.
pub(crate) async fn join_to_follow(hub: &Hub, venue: &Venue, room: &str) -> Result<Answer, String> {
    let names = &venue.names;
    let entering = async {
        hub.make_host_ready(names).await?;
        let id = join(hub, names, room).await?;
        Ok((fetch_state(hub, names, &id).await?, id))
    };
    let (state, id) = entering.await.map_err(|setback| match setback {
        Setback::Request(error) => health::explain(hub, &error),
        other => other.to_string(),
    })?;
    if venue.portals().iter().any(|portal| portal.hosts(&id)) {
        return Err("this venue made that room itself; run it with its charter rather than follow it".to_owned());
    }
    let from_alias = || state.alias().or(Some(room))?.strip_prefix('#')?.split(':').next()?.parse().ok();
    let name = state.charter().map(|charter| charter.charter().band.clone()).or_else(from_alias);
    let name = name.unwrap_or_else(|| "room".parse::<ConversationId>().expect("it is a valid id"));
    Ok(Answer::Joined { room: id.to_string(), name })
}

impl Portal {
    pub(crate) async fn invite_on_request(&self, user: &str) -> Result<(), String> {
        let user: OwnedUserId =
            user.parse().map_err(|_| format!("{user:?} is not a Matrix user ID such as @alice:example.org"))?;
        // A command may come right after the start, before the room is made.
        let mut info = self.info.subscribe();
        let _ = tokio::time::timeout(ROOM_WAIT, info.wait_for(|info| info.id.is_some())).await.map(drop);
        let Some(room) = lock(&self.stored).room.clone() else {
            let why = self.info().problem.unwrap_or_else(|| "try again in a moment".to_owned());
            return Err(format!("{} has no room yet: {why}", self.conversation));
        };
        if self.state().is_joined(&user) {
            return Ok(());
        }
        self.invite(&room, &user).await.map_err(|error| format!("cannot invite {user}: {error}"))
    }

    pub(super) async fn enter(self: &Arc<Self>, binding: &Binding) -> Attempt<OwnedRoomId> {
        self.hub.make_host_ready(self.names()).await?;
        let known = lock(&self.stored).room.clone();
        let room = match (known, binding) {
            (Some(room), _) => room,
            (None, Binding::Host { charter, matrix }) => self.find_or_create(charter, matrix).await?,
            (None, Binding::Follow { room }) => {
                room.parse().map_err(|_| Setback::Room(format!("{room} is no room id")))?
            }
        };
        self.update(Batch::default(), |stored| stored.room = Some(room.clone()))?;
        self.hub.route(room.clone(), self);

        match self.load_state(&room).await {
            Err(Setback::Request(error)) if error.is_final() => *self.state() = RoomState::default(),
            result => result?,
        }
        let host = &self.names().host;
        if self.state().was_removed(host) {
            return Err(Setback::Room(format!("{host} was removed from the room; a new invitation brings it back")));
        }
        if !self.state().is_joined(host) {
            join(&self.hub, self.names(), room.as_str()).await?;
            self.load_state(&room).await?;
        }
        self.check_not_encrypted()?;
        if let Binding::Host { charter, matrix } = binding {
            self.uphold_charter(&room, charter, matrix).await?;
        }
        self.mend_members(&room).await?;
        Ok(room)
    }

    pub(super) fn check_not_encrypted(&self) -> Attempt<()> {
        if self.state().is_encrypted() {
            let why = "it is encrypted, which is not supported; nothing is sent to it. Use a room without encryption";
            return Err(Setback::Room(why.to_owned()));
        }
        Ok(())
    }

    pub(super) async fn load_state(&self, room: &RoomId) -> Attempt<()> {
        let state = fetch_state(&self.hub, self.names(), room).await?;
        *self.state() = state;
        self.gateway_needs_view.notify_one();
        Ok(())
    }

    pub(super) async fn invite(&self, room: &RoomId, user: &UserId) -> Result<(), RequestError> {
        let recipient = InvitationRecipient::UserId(InviteUserId::new(user.to_owned()));
        self.hub.homeserver.as_user(&self.names().host, invite_user::Request::new(room.to_owned(), recipient)).await?;
        Ok(())
    }

    pub(super) async fn put_state(
        &self,
        room: &RoomId,
        sender: &UserId,
        (kind, key): (&str, &str),
        content: &Value,
    ) -> Result<(), RequestError> {
        let request =
            send_state_event::v3::Request::new_raw(room.to_owned(), kind.into(), key.to_owned(), raw(content));
        self.hub.homeserver.as_user(sender, request).await.map(drop)
    }

    fn hosts(&self, room: &RoomId) -> bool {
        let stored = lock(&self.stored);
        stored.room.as_deref() == Some(room) && matches!(stored.binding, Some(Binding::Host { .. }))
    }

    /// The alias is looked up first, so that a crash or a lost store never makes a second room.
    async fn find_or_create(&self, charter: &PublicCharter, matrix: &MatrixSpec) -> Attempt<OwnedRoomId> {
        let (names, homeserver) = (self.names(), &self.hub.homeserver);
        let too_long = || Setback::Room("its alias would be too long; shorten the band or the venue's name".to_owned());
        let alias = names.alias(&self.conversation).ok_or_else(too_long)?;
        match homeserver.as_appservice(get_alias::v3::Request::new(alias.clone())).await {
            Err(error) if error.is("M_NOT_FOUND") => {}
            found => return Ok(found?.room_id),
        }
        let state = |kind: &str, content: Value| raw(&json!({ "type": kind, "state_key": "", "content": content }));
        let mut request = create_room::Request::new();
        request.room_alias_name = Some(alias.alias().to_owned());
        request.name = Some(format!("{} ({})", self.conversation, names.venue));
        request.topic = charter.charter().purpose.as_ref().map(|purpose| shorten(purpose, TOPIC_CHARS).into_owned());
        request.room_version.clone_from(&self.hub.room_version);
        request.preset = Some(RoomPreset::PrivateChat);
        // Any member may invite, so that an admitted venue can bring its own puppets.
        request.power_level_content_override = Some(raw(&json!({ "invite": 0 })));
        request.initial_state = vec![
            state("m.room.join_rules", join_rules(matrix)),
            state("m.room.guest_access", json!({ "guest_access": "forbidden" })),
            state(CONVERSATION, mapping::conversation_content(names, charter)),
        ];
        Ok(homeserver.as_user(&names.host, request).await?.room_id)
    }

    /// What cannot be done here is logged and left, since the talk does not depend on it.
    async fn uphold_charter(
        self: &Arc<Self>,
        room: &RoomId,
        charter: &PublicCharter,
        matrix: &MatrixSpec,
    ) -> Attempt<()> {
        let host = &self.names().host;
        let content = mapping::conversation_content(self.names(), charter);
        let (is_ours, is_current, is_public) = {
            let state = self.state();
            let is_ours = state.appointed_host().is_none_or(|appointed| appointed == host);
            (is_ours, *state.conversation_content() == content, state.is_public())
        };
        if is_ours && !is_current {
            self.tolerate("the charter", self.put_state(room, host, (CONVERSATION, ""), &content).await)?;
            self.load_state(room).await?;
        }
        if is_ours && is_public != (matrix.access == Access::Public) {
            let rules = join_rules(matrix);
            self.tolerate("the charter's access", self.put_state(room, host, ("m.room.join_rules", ""), &rules).await)?;
            self.load_state(room).await?;
        }
        Ok(())
    }

    /// Sends the charter's invitations. One to a server that is down is tried again later, and holds nothing up.
    pub(super) async fn keep_inviting(&self) -> Attempt<Infallible> {
        let mut backoff = Backoff::up_to(LONGEST_INVITE_WAIT);
        loop {
            let stored = lock(&self.stored).clone();
            let Some(Binding::Host { mut matrix, .. }) = stored.binding else { break };
            matrix.invite.retain(|user| !stored.invited.contains(user));
            if matrix.invite.is_empty() {
                break;
            }
            for user in matrix.invite {
                match self.invite_on_request(&user).await {
                    Ok(()) => self.update(Batch::default(), |stored| stored.invited.push(user))?,
                    Err(why) => self.report(Some(why)),
                }
            }
            backoff.wait().await;
        }
        std::future::pending().await
    }

    /// Passes on only the errors that a retry may cure.
    pub(super) fn tolerate(&self, what: &str, result: Result<(), RequestError>) -> Result<(), RequestError> {
        match result {
            Err(error) if error.is_final() => {
                self.report(Some(format!("{what} could not be sent: {error}")));
                Ok(())
            }
            result => result,
        }
    }
}

pub(super) fn raw<T>(value: &Value) -> Raw<T> {
    Raw::from_json(serde_json::value::to_raw_value(value).expect("a JSON value has only string keys"))
}

/// `room` is an alias or an id, with any `?via=` of a matrix.to link: a version 12 id names no server.
async fn join(hub: &Hub, names: &Names, room: &str) -> Attempt<OwnedRoomId> {
    let (name, query) = room.split_once("?via=").unwrap_or((room, ""));
    let name: OwnedRoomOrAliasId = name.parse().map_err(|why| Setback::Room(format!("{room} is not a room: {why}")))?;
    let mut request = join_room_by_id_or_alias::v3::Request::new(name.clone());
    request.via = query.split("&via=").filter_map(|server| server.parse().ok()).collect();
    request.via.extend(name.server_name().map(ToOwned::to_owned));
    let host = &names.host;
    match hub.homeserver.as_user(host, request).await {
        Ok(joined) => Ok(joined.room_id),
        Err(error) if error.has_status(StatusCode::FORBIDDEN) => Err(Setback::Room(format!(
            "the room does not admit this venue yet; ask its owner to run: stackchan-bridge invite '{host}'"
        ))),
        Err(error) if error.is_final() => Err(Setback::Room(format!(
            "the room cannot be found; check its name, or have {host} invited to it ({error})"
        ))),
        Err(error) => Err(error.into()),
    }
}

async fn fetch_state(hub: &Hub, names: &Names, room: &RoomId) -> Attempt<RoomState> {
    let response = hub.homeserver.as_user(&names.host, get_state_events::v3::Request::new(room.to_owned())).await?;
    let mut state = RoomState::default();
    for event in response.room_state.iter().filter_map(|event| RoomEvent::parse(event.json().get())) {
        state.apply(&event);
    }
    Ok(state)
}

fn join_rules(matrix: &MatrixSpec) -> Value {
    json!({ "join_rule": if matrix.access == Access::Public { "public" } else { "invite" } })
}
