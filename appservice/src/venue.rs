//! The appservice's end of one venue's link. The venue's name, which its token fixes, bounds all that it can do.

use std::{
    collections::BTreeMap,
    convert::Infallible,
    sync::{Arc, Mutex},
    time::Duration,
};

use ruma::{RoomId, UserId};
use stackchan_link::{
    Answer, AppserviceEnd, Binding, Call, Down, Inbox, Incoming, Level, LinkError, Notice, Peer, Permissions, RoomInfo,
    Session, Signal, Welcome, Wire,
};
use stackchan_protocol::{ConversationId, VenueName};
use stackchan_store::{Batch, Outbox, Result, Store, Table};
use tokio::{
    sync::{Notify, mpsc},
    task::JoinSet,
};
use tokio_util::sync::CancellationToken;

use crate::{
    hub::Hub,
    invitations::{self, Invitations},
    janitor::{self, Janitor},
    lock,
    mapping::RoomEvent,
    media::Media,
    names::{self, Names},
    portal::{self, Portal},
    profiles::Profiles,
};

/// Those that have no room count too, since each has queues.
const MOST_CONVERSATIONS: usize = 10_000;
const MOST_CALLS: usize = 32;
const QUEUE: usize = 64;
/// A notice can be lost, and a gateway that waits for one would stay silent.
const REPEAT_CLEAR: Duration = Duration::from_secs(1);

pub(crate) struct Venue {
    pub(crate) names: Names,
    /// News for the gateway.
    pub(crate) outbox: Outbox<Down>,
    pub(crate) profiles: Profiles,
    pub(crate) media: Media,
    pub(crate) invitations: Invitations,
    pub(crate) janitor: Janitor,
    pub(crate) invited: Notify,
    /// Something has been queued or sent.
    pub(crate) activity: Notify,
    permissions: Mutex<Permissions>,
    /// Rooms that it is in with no conversation. They count against its cap too.
    strays: Table<()>,
    portals: Mutex<BTreeMap<ConversationId, Arc<Portal>>>,
    link: Mutex<Option<Link>>,
    /// Held while a link's messages are taken in, so that a link and its replacement never both do so.
    taking_in: tokio::sync::Mutex<()>,
}

struct Link {
    peer: Peer<AppserviceEnd>,
    stream: u64,
    replaced: CancellationToken,
}

/// Serves a gateway that has shown the token of the venue `name`, until that token is `revoked`.
pub(crate) fn serve(hub: &Arc<Hub>, name: VenueName, wire: Wire, revoked: impl Future<Output = ()> + Send + 'static) {
    let owned = hub.clone();
    hub.spawn(async move {
        match owned.venue(&name)?.serve(&owned, wire, revoked).await {
            Err(LinkError::Store(error)) => return Err(error),
            Err(why) if owned.settings.own_venue.as_ref() != Some(&name) => {
                tracing::info!("the link of the venue {name} is down: {why}");
            }
            _ => {}
        }
        Ok(())
    });
}

impl Venue {
    pub(crate) fn start(hub: &Arc<Hub>, names: Names) -> Result<Arc<Self>> {
        let store = &hub.store;
        let venue = Arc::new(Self {
            outbox: Self::outbox_in(store, &names.venue)?,
            profiles: Profiles::new(store, &names),
            media: Media::new(store, &names),
            invitations: Invitations::open(store, &names)?,
            janitor: Janitor::default(),
            permissions: Mutex::new(stored_permissions(hub).get(names.venue.as_str())?.unwrap_or_default()),
            strays: Table::new(store, &format!("strays {}", names.venue)),
            names,
            invited: Notify::new(),
            activity: Notify::new(),
            portals: Mutex::default(),
            link: Mutex::default(),
            taking_in: tokio::sync::Mutex::default(),
        });
        for (_, conversation) in Portal::stored(store)?.iter().filter(|(name, _)| *name == venue.names.venue) {
            venue.portal(hub, conversation)?;
        }
        hub.spawn(invitations::answer_all(hub.clone(), venue.clone()));
        hub.spawn(janitor::follow_deletions(hub.clone(), venue.clone()));
        Ok(venue)
    }

    pub(crate) fn outbox_in(store: &Store, venue: &VenueName) -> Result<Outbox<Down>> {
        Outbox::open(store, &format!("to-gateway {venue}"))
    }

    /// The conversation's portal, which is started if it is new. `None` once the venue has too many.
    pub(crate) fn portal(self: &Arc<Self>, hub: &Arc<Hub>, id: &ConversationId) -> Result<Option<Arc<Portal>>> {
        let mut portals = lock(&self.portals);
        if !portals.contains_key(id) {
            if portals.len() >= MOST_CONVERSATIONS {
                tracing::warn!(
                    "the venue {} has {MOST_CONVERSATIONS} conversations, so {id} gets no room",
                    self.names.venue
                );
                return Ok(None);
            }
            portals.insert(id.clone(), Portal::start(hub, self, id)?);
        }
        Ok(portals.get(id).cloned())
    }

    pub(crate) fn portals(&self) -> Vec<Arc<Portal>> {
        lock(&self.portals).values().cloned().collect()
    }

    pub(crate) fn portal_in(&self, room: &RoomId) -> Option<Arc<Portal>> {
        self.portals().into_iter().find(|portal| portal.room().as_deref() == Some(room))
    }

    /// Whether the venue may be in one more room, which is `wanted` if that is known.
    pub(crate) fn check_room_cap(&self, hub: &Hub, wanted: Option<&RoomId>) -> std::result::Result<(), String> {
        let most = hub.caps_of(&self.names.venue).rooms;
        let strays = self.strays.all().map_err(|error| error.to_string())?;
        let strays = strays.iter().filter(|(room, ())| wanted.is_none_or(|wanted| wanted != room)).count();
        if strays + self.portals().iter().filter(|portal| portal.has_a_room()).count() < most {
            return Ok(());
        }
        Err(format!("the venue has all its {most} rooms; `unfollow` one, or have the appservice's max_rooms raised"))
    }

    pub(crate) fn note_stray(&self, hub: &Hub, room: &RoomId, is_stray: bool) -> Result<()> {
        let mut batch = Batch::default();
        match is_stray {
            true => self.strays.put(&mut batch, room.as_str(), &()),
            false if self.strays.contains(room.as_str())? => self.strays.remove(&mut batch, room.as_str()),
            false => {}
        }
        hub.store.apply(batch)
    }

    /// An account's owner needs no entry in their own map, and a puppet has that of its venue's host.
    pub(crate) fn level_of(&self, user: &UserId) -> Level {
        let host = names::host_of_puppet(user);
        if self.names.owns(user) {
            Level::Admin
        } else {
            lock(&self.permissions).level_of(user.as_str(), host.as_deref())
        }
    }

    pub(crate) fn takes_invitations(&self) -> bool {
        !self.names.is_account() && lock(&self.permissions).lets_anyone_invite()
    }

    pub(crate) fn is_linked(&self) -> bool {
        lock(&self.link).is_some()
    }

    /// Whether the gateway has had its news up to this number, and all that it sent in reply has been taken in.
    pub(crate) fn has_acted_on(&self, hub: &Hub, number: u64) -> Result<bool> {
        if !self.outbox.is_past(number) {
            return Ok(false);
        }
        let link = lock(&self.link).as_ref().map(|link| (link.stream, link.peer.replies_end_at()));
        let Some((stream, replies_end_at)) = link else { return Ok(false) };
        Ok(Inbox::new(&hub.store, self.names.venue.as_str()).taken_through(stream)? >= replies_end_at)
    }

    pub(crate) fn notify(&self, notice: &Notice) {
        lock(&self.link).iter().for_each(|link| link.peer.send(notice));
    }

    pub(crate) fn note_invitation(&self, batch: &mut Batch, invitation: &RoomEvent) -> Result<()> {
        let is_from_outside = !self.names.owns(&invitation.sender);
        match invitation.invited_user().filter(|user| self.names.owns(user) && is_from_outside) {
            None => return Ok(()),
            Some(puppet) if puppet != self.names.host => self.invitations.queue(batch, invitation),
            Some(_) if self.level_of(&invitation.sender) == Level::Block => return Ok(()),
            Some(_) => match self.portal_in(&invitation.room_id) {
                Some(portal) => portal.note_invitation_of_host()?,
                None => self.notify(&Notice::Invited {
                    room: invitation.room_id.to_string(),
                    by: invitation.sender.to_string(),
                }),
            },
        }
        self.invited.notify_waiters();
        Ok(())
    }

    async fn serve(
        self: &Arc<Self>,
        hub: &Arc<Hub>,
        mut wire: Wire,
        revoked: impl Future<Output = ()>,
    ) -> std::result::Result<(), LinkError> {
        hub.store.sync().await?;
        let hello = wire.await_hello().await?;
        // The same store dialling again means that the old connection is dead. Another store is another gateway.
        if lock(&self.link).as_ref().is_some_and(|link| link.stream != hello.stream) {
            wire.refuse("another gateway is connected as this venue; each needs a link of its own from `venue add`")
                .await;
            return Ok(());
        }
        let (venue, host_user) = (self.names.venue.clone(), self.names.host.to_string());
        wire.welcome(Welcome { stream: hub.stream, venue, host_user, is_paced: self.names.is_account() }).await?;

        let session = Session::<AppserviceEnd>::new(wire, hello.stream);
        let replaced = CancellationToken::new();
        let link = Link { peer: session.peer(), stream: hello.stream, replaced: replaced.clone() };
        lock(&self.link).replace(link).iter().for_each(|old| old.replaced.cancel());
        self.notify(&hub.homeserver_notice());
        self.portals().iter().for_each(|portal| portal.greet_gateway());
        tracing::debug!("the venue {} is linked", self.names.venue);

        let (received, incoming) = mpsc::channel(QUEUE);
        let result = tokio::select! {
            error = session.run(&hub.store, &self.outbox, &received) => Err(error),
            result = self.take_in(hub, incoming) => result.map_err(LinkError::from),
            Err(error) = self.tell_when_clear(hub, hello.stream) => Err(error.into()),
            () = revoked => Err(LinkError::Unreachable("its token has been revoked".to_owned())),
            () = replaced.cancelled() => Ok(()),
        };
        if lock(&self.link).take_if(|_| !replaced.is_cancelled()).is_some() {
            self.portals().iter().for_each(|portal| portal.set_thinker(None));
        }
        result
    }

    /// Under a rate limit the gateway holds each line until the one before is in the room, so that no backlog builds.
    async fn tell_when_clear(&self, hub: &Hub, stream: u64) -> Result<Infallible> {
        let Some(limit) = hub.homeserver.limit() else { return std::future::pending().await };
        let inbox = Inbox::new(&hub.store, self.names.venue.as_str());
        loop {
            limit.ready().await;
            let through = inbox.taken_through(stream)?;
            if !self.portals().iter().any(|portal| portal.is_sending()) {
                self.notify(&Notice::Clear { through });
            }
            let _ = tokio::time::timeout(REPEAT_CLEAR, self.activity.notified()).await;
        }
    }

    async fn take_in(
        self: &Arc<Self>,
        hub: &Arc<Hub>,
        mut incoming: mpsc::Receiver<Incoming<AppserviceEnd>>,
    ) -> Result<()> {
        let _alone = self.taking_in.lock().await;
        let inbox = Inbox::new(&hub.store, self.names.venue.as_str());
        let (mut calls, mut group) = (JoinSet::new(), Vec::new());
        while incoming.recv_many(&mut group, QUEUE).await > 0 {
            let mut last_receipt = None;
            for message in group.drain(..) {
                match message {
                    Incoming::Durable { message, age_ms, receipt } => {
                        let mut batch = Batch::default();
                        if inbox.admit(&receipt, &mut batch)?
                            && let Some(up) = message
                            && let Some(portal) = self.portal(hub, &up.conversation)?
                        {
                            portal.queue_item(&mut batch, up.item, age_ms)?;
                        }
                        hub.store.apply(batch)?;
                        last_receipt = Some(receipt);
                    }
                    Incoming::Ephemeral(signal) => self.take_signal(hub, signal)?,
                    Incoming::Call(call, responder) => {
                        while calls.try_join_next().is_some() {}
                        if calls.len() >= MOST_CALLS {
                            responder.answer(Answer::Failed { why: "too many requests at once".to_owned() }).await;
                            continue;
                        }
                        let (hub, venue) = (hub.clone(), self.clone());
                        calls.spawn(async move { responder.answer(venue.answer(&hub, call).await).await });
                    }
                }
            }
            if let Some(receipt) = last_receipt {
                hub.store.sync().await?;
                receipt.acknowledge();
                self.activity.notify_one();
            }
        }
        Ok(())
    }

    fn take_signal(self: &Arc<Self>, hub: &Arc<Hub>, signal: Signal) -> Result<()> {
        match signal {
            Signal::Bind { conversation, binding } => {
                let Some(portal) = self.portal(hub, &conversation)? else { return Ok(()) };
                let wanted = if let Binding::Follow { room } = &binding { room.as_str().try_into().ok() } else { None };
                match if portal.has_a_room() { Ok(()) } else { self.check_room_cap(hub, wanted) } {
                    Ok(()) => portal.bind(binding)?,
                    Err(why) => {
                        let info = RoomInfo { problem: Some(why), ..RoomInfo::default() };
                        self.notify(&Notice::Room { conversation, info });
                    }
                }
            }
            Signal::Alive { conversation, alive } => {
                self.portal(hub, &conversation)?.into_iter().for_each(|portal| portal.queue_alive(alive.clone()));
            }
            Signal::Thinking { conversation, agent } => {
                self.portal(hub, &conversation)?.into_iter().for_each(|portal| portal.set_thinker(agent.clone()));
            }
            Signal::Permissions { permissions } => {
                let mut batch = Batch::default();
                stored_permissions(hub).put(&mut batch, self.names.venue.as_str(), &permissions);
                *lock(&self.permissions) = permissions;
                hub.store.apply(batch)?;
            }
        }
        Ok(())
    }

    async fn answer(self: &Arc<Self>, hub: &Arc<Hub>, call: Call) -> Answer {
        let result = match call {
            Call::Join { room } => portal::join_to_follow(hub, self, &room).await,
            Call::Media { id, offset } => self.media.piece(hub, &self.names, id, offset).await,
            Call::Invite { conversation, user, moderator } => match self.portal(hub, &conversation) {
                Ok(Some(portal)) => portal.invite_on_request(&user, moderator).await.map(|()| Answer::Done),
                _ => Err(format!("{conversation} has no room")),
            },
        };
        result.unwrap_or_else(|why| Answer::Failed { why })
    }
}

fn stored_permissions(hub: &Hub) -> Table<Permissions> {
    Table::new(&hub.store, "permissions")
}
