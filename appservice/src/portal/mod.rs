//! A portal joins one conversation of one venue to one room. It has one queue in each direction.

mod enter;
mod members;
mod receive;
mod send;

use std::{
    convert::Infallible,
    sync::{Arc, Mutex, MutexGuard},
    time::{Duration, Instant},
};

pub(crate) use enter::join_to_follow;
use ruma::OwnedRoomId;
use serde::{Deserialize, Serialize};
use stackchan_link::{Backoff, Binding, Notice, RoomInfo};
use stackchan_protocol::{Alive, ConversationId, ToRoom, VenueName};
use stackchan_store::{Batch, Outbox, Result, Store, Table};
use tokio::sync::{Notify, watch};

use crate::{health, homeserver::RequestError, hub::Hub, lock, mapping::RoomState, names::Names, venue::Venue};

/// The most messages in any queue of the appservice.
const MOST_QUEUED: u64 = 100_000;
const LONGEST_WAIT_FOR_HOMESERVER: Duration = Duration::from_secs(2);
const LONGEST_WAIT_FOR_ROOM: Duration = Duration::from_secs(30);
/// A setback after this long is a new one, and is retried at once.
const SETTLED_AFTER: Duration = Duration::from_secs(5);

pub(crate) struct Portal {
    hub: Arc<Hub>,
    venue: Arc<Venue>,
    conversation: ConversationId,
    /// Names it in the store.
    key: String,
    stored: Mutex<Stored>,
    to_room: Outbox<ToRoom>,
    /// Events as they were pushed, in JSON.
    from_room: Outbox<String>,
    /// The venue's newest sign of life, and whether it is still to be sent.
    alive: Mutex<(Alive, bool)>,
    state: Mutex<RoomState>,
    info: watch::Sender<RoomInfo>,
    rebound: Notify,
    /// There is a sign of life to send, or a member event to mend.
    sender_has_chores: Notify,
    gateway_needs_view: Notify,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stored {
    venue: VenueName,
    conversation: ConversationId,
    binding: Option<Binding>,
    room: Option<OwnedRoomId>,
    /// Those of the charter's invitations that have been sent. Someone who declines is not asked again.
    invited: Vec<String>,
    /// The newest event of the last catch-up: nothing before it is missing.
    caught_up_to: Option<String>,
    last_sent: Option<String>,
}

/// Why a portal has stopped, until it enters its room again.
#[derive(Debug, thiserror::Error)]
enum Setback {
    #[error(transparent)]
    Request(#[from] RequestError),
    /// Something about the room that only a person can change.
    #[error("{0}")]
    Room(String),
    #[error(transparent)]
    Store(#[from] stackchan_store::Error),
}

type Attempt<T> = std::result::Result<T, Setback>;

impl Portal {
    pub(crate) fn stored(store: &Store) -> Result<Vec<(VenueName, ConversationId)>> {
        Ok(table(store).all()?.into_iter().map(|(_, stored)| (stored.venue, stored.conversation)).collect())
    }

    pub(crate) fn start(hub: &Arc<Hub>, venue: &Arc<Venue>, conversation: &ConversationId) -> Result<Arc<Self>> {
        let key = format!("{} {conversation}", venue.names.venue);
        let stored = table(&hub.store).get(&key)?.unwrap_or_else(|| Stored::new(&venue.names, conversation, None));
        let room = stored.room.clone();
        let portal = Arc::new(Self {
            hub: hub.clone(),
            venue: venue.clone(),
            conversation: conversation.clone(),
            stored: Mutex::new(stored),
            to_room: Outbox::open(&hub.store, &format!("to-room {key}"))?,
            from_room: Outbox::open(&hub.store, &format!("from-room {key}"))?,
            key,
            alive: Mutex::default(),
            state: Mutex::default(),
            info: watch::Sender::default(),
            rebound: Notify::new(),
            sender_has_chores: Notify::new(),
            gateway_needs_view: Notify::new(),
        });
        room.into_iter().for_each(|room| hub.route(room, &portal));
        hub.spawn(portal.clone().run());
        Ok(portal)
    }

    pub(crate) fn bind(&self, binding: Binding) -> Result<()> {
        self.gateway_needs_view.notify_one();
        self.venue.notify(&Notice::Room { conversation: self.conversation.clone(), info: self.info() });
        if lock(&self.stored).binding.as_ref() == Some(&binding) {
            return Ok(());
        }
        self.update(Batch::default(), |stored| match (&stored.binding, &binding) {
            (Some(Binding::Host { .. }), Binding::Host { .. }) => stored.binding = Some(binding),
            _ => *stored = Stored::new(self.names(), &self.conversation, Some(binding)),
        })?;
        self.rebound.notify_one();
        Ok(())
    }

    /// Never waits for room, since a room that takes nothing must not hold up the venue's others.
    pub(crate) fn queue_item(&self, batch: &mut Batch, item: ToRoom, age: Option<u64>) {
        if self.to_room.count() < MOST_QUEUED {
            return self.to_room.push(batch, item, age);
        }
        self.report(Some(format!("{MOST_QUEUED} messages wait for it; newer ones stay in the venue's record only")));
    }

    /// Drops the event if the queue is full: the room keeps it, and a catch-up fetches it.
    pub(crate) fn queue_event(&self, batch: &mut Batch, json: &str, age: Option<u64>) {
        if self.from_room.count() < MOST_QUEUED {
            self.from_room.push(batch, json.to_owned(), age);
        }
    }

    pub(crate) fn queue_alive(&self, alive: Alive) {
        *lock(&self.alive) = (alive, true);
        self.sender_has_chores.notify_one();
    }

    pub(crate) fn info(&self) -> RoomInfo {
        self.info.borrow().clone()
    }

    async fn run(self: Arc<Self>) -> Result<()> {
        let mut for_homeserver = Backoff::up_to(LONGEST_WAIT_FOR_HOMESERVER);
        let mut for_room = Backoff::up_to(LONGEST_WAIT_FOR_ROOM);
        let mut sender = send::Sender::default();
        loop {
            let invited = self.venue.invited.notified();
            let started = Instant::now();
            let setback = tokio::select! {
                Err(setback) = self.serve(&mut sender) => setback,
                () = self.rebound.notified() => continue,
            };
            let (problem, backoff) = match setback {
                Setback::Store(error) => return Err(error),
                Setback::Room(problem) => (problem, &mut for_room),
                Setback::Request(error) if error.is_final() => {
                    self.hub.homeserver.forget_users();
                    (error.to_string(), &mut for_room)
                }
                Setback::Request(error) => {
                    self.hub.doubt_homeserver.notify_one();
                    (health::explain(&self.hub, &error), &mut for_homeserver)
                }
            };
            if started.elapsed() > SETTLED_AFTER {
                backoff.reset();
            }
            self.report(Some(problem));
            tokio::select! { () = backoff.wait() => {}, () = invited => {}, () = self.rebound.notified() => {} }
        }
    }

    async fn serve(self: &Arc<Self>, sender: &mut send::Sender) -> Attempt<Infallible> {
        let Some(binding) = lock(&self.stored).binding.clone() else { return std::future::pending().await };
        let room = self.enter(&binding).await?;
        self.report(None);
        tokio::select! {
            result = self.send_all(&room, sender) => result,
            result = self.receive_all(&room) => result,
            result = self.keep_inviting() => result,
        }
    }

    /// Tells the operators at both ends, once, how the room stands.
    fn report(&self, problem: Option<String>) {
        let id = lock(&self.stored).room.as_ref().map(ToString::to_string);
        let info = RoomInfo { id, alias: self.state().alias().map(str::to_owned), problem };
        if self.info.send_replace(info.clone()) == info {
            return;
        }
        // The gateway logs it too, and in one process once is enough.
        if let Some(problem) =
            info.problem.as_ref().filter(|_| self.hub.own_venue.as_ref() != Some(&self.names().venue))
        {
            tracing::warn!("the room of {}: {problem}", self.key);
        }
        self.venue.notify(&Notice::Room { conversation: self.conversation.clone(), info });
    }

    /// Changes what is stored of the portal, together with `batch`.
    fn update(&self, mut batch: Batch, change: impl FnOnce(&mut Stored)) -> Result<()> {
        let mut stored = lock(&self.stored);
        change(&mut stored);
        table(&self.hub.store).put(&mut batch, &self.key, &stored);
        self.hub.store.apply(batch)
    }

    fn state(&self) -> MutexGuard<'_, RoomState> {
        lock(&self.state)
    }

    fn names(&self) -> &Names {
        &self.venue.names
    }
}

impl Stored {
    fn new(names: &Names, conversation: &ConversationId, binding: Option<Binding>) -> Self {
        Self {
            venue: names.venue.clone(),
            conversation: conversation.clone(),
            binding,
            room: None,
            invited: Vec::new(),
            caught_up_to: None,
            last_sent: None,
        }
    }
}

fn table(store: &Store) -> Table<Stored> {
    Table::new(store, "portals")
}
