//! The appservice's end of one venue's link. The venue's name, which its token fixes, bounds all that it can do.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
};

use stackchan_link::{
    Answer, AppserviceEnd, Call, Down, Inbox, Incoming, LinkError, Notice, Peer, Session, Signal, Welcome, Wire,
};
use stackchan_protocol::{ConversationId, VenueName};
use stackchan_store::{Batch, Outbox, Result, Store};
use tokio::{
    sync::{Notify, mpsc},
    task::JoinSet,
};
use tokio_util::sync::CancellationToken;

use crate::{
    hub::Hub,
    lock,
    mapping::RoomEvent,
    names::Names,
    portal::{self, Portal},
};

const MOST_CONVERSATIONS: usize = 1000;
const MOST_CALLS: usize = 32;
const QUEUE: usize = 64;

pub(crate) struct Venue {
    pub(crate) names: Names,
    /// News for the gateway.
    pub(crate) outbox: Outbox<Down>,
    pub(crate) invited: Notify,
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

/// Serves a gateway that has shown the token of the venue `name`.
pub(crate) async fn serve(hub: Arc<Hub>, name: VenueName, wire: Wire) {
    hub.clone().spawn(async move {
        match hub.venue(&name)?.serve(&hub, wire).await {
            Err(LinkError::Store(error)) => return Err(error),
            Err(why) => tracing::info!("the link of the venue {name} is down: {why}"),
            Ok(()) => {}
        }
        Ok(())
    });
}

impl Venue {
    pub(crate) fn open(store: &Store, names: Names) -> Result<Self> {
        Ok(Self {
            outbox: Outbox::open(store, &format!("to-gateway {}", names.venue))?,
            names,
            invited: Notify::new(),
            portals: Mutex::default(),
            link: Mutex::default(),
            taking_in: tokio::sync::Mutex::default(),
        })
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

    pub(crate) fn is_linked(&self) -> bool {
        lock(&self.link).is_some()
    }

    pub(crate) fn notify(&self, notice: &Notice) {
        lock(&self.link).iter().for_each(|link| link.peer.send(notice));
    }

    pub(crate) fn note_invitation(&self, invitation: &RoomEvent) {
        self.invited.notify_waiters();
        self.notify(&Notice::Invited { room: invitation.room_id.to_string(), by: invitation.sender.to_string() });
    }

    async fn serve(self: &Arc<Self>, hub: &Arc<Hub>, mut wire: Wire) -> std::result::Result<(), LinkError> {
        let stream = Inbox::own_stream(&hub.store)?;
        hub.store.sync().await?;
        let hello = wire.await_hello().await?;
        // The same store dialling again means that the old connection is dead. Another store is another gateway.
        if lock(&self.link).as_ref().is_some_and(|link| link.stream != hello.stream) {
            wire.refuse("another gateway is connected as this venue; each needs a link of its own from `venue add`")
                .await;
            return Ok(());
        }
        let (venue, host_user) = (self.names.venue.clone(), self.names.host.to_string());
        wire.welcome(Welcome { stream, venue, host_user }).await?;

        let session = Session::<AppserviceEnd>::new(wire, hello.stream);
        let replaced = CancellationToken::new();
        let link = Link { peer: session.peer(), stream: hello.stream, replaced: replaced.clone() };
        lock(&self.link).replace(link).iter().for_each(|old| old.replaced.cancel());
        self.notify(&hub.homeserver_notice());
        tracing::debug!("the venue {} is linked", self.names.venue);

        let (received, incoming) = mpsc::channel(QUEUE);
        let result = tokio::select! {
            error = session.run(&hub.store, &self.outbox, &received) => Err(error),
            result = self.take_in(hub, incoming) => result.map_err(LinkError::from),
            () = replaced.cancelled() => Ok(()),
        };
        lock(&self.link).take_if(|_| !replaced.is_cancelled());
        result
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
                            portal.queue_item(&mut batch, up.item, age_ms);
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
            }
        }
        Ok(())
    }

    fn take_signal(self: &Arc<Self>, hub: &Arc<Hub>, signal: Signal) -> Result<()> {
        let (Signal::Bind { conversation, .. } | Signal::Alive { conversation, .. }) = &signal;
        match (self.portal(hub, conversation)?, signal) {
            (Some(portal), Signal::Bind { binding, .. }) => portal.bind(binding)?,
            (Some(portal), Signal::Alive { alive, .. }) => portal.queue_alive(alive),
            (None, _) => {}
        }
        Ok(())
    }

    async fn answer(self: &Arc<Self>, hub: &Arc<Hub>, call: Call) -> Answer {
        let result = match call {
            Call::Join { room } => portal::join_to_follow(hub, self, &room).await,
            Call::Invite { conversation, user } => match self.portal(hub, &conversation) {
                Ok(Some(portal)) => portal.invite_on_request(&user).await.map(|()| Answer::Done),
                _ => Err(format!("{conversation} has no room")),
            },
        };
        result.unwrap_or_else(|why| Answer::Failed { why })
    }
}
