//! A portal joins one conversation of one venue to one room. It has one queue in each direction.

mod charter;
mod create;
mod delete;
mod enter;
mod fetch;
mod holes;
mod invite;
mod leave;
mod locked;
mod members;
mod queues;
mod receive;
mod seen;
mod send;
mod state_loader;
mod stored;
mod trouble;
mod typing;
mod upgrade;

use std::{
    collections::BTreeMap,
    convert::Infallible,
    sync::{
        Arc, Mutex, MutexGuard,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

pub(crate) use enter::{fetch_state, join, join_to_follow};
pub(crate) use invite::invite;
pub(crate) use queues::Queues;
use ruma::OwnedRoomId;
use stackchan_link::{Backoff, Binding, Down, Level, Notice, RoomInfo};
use stackchan_protocol::{AgentId, Alive, ConversationId, FromRoom, Language, RoomView, ToRoom, VenueName};
use stackchan_store::{Batch, Result, Store};
use tokio::sync::{Notify, watch};

use self::{seen::Seen, state_loader::StateLoader, stored::Stored};
use crate::{
    health,
    homeserver::RequestError,
    hub::Hub,
    lock,
    mapping::{Puppet, RoomState},
    names::Names,
    venue::Venue,
};

/// The most messages in any queue of the appservice.
const MOST_QUEUED: u64 = 100_000;
const LONGEST_WAIT_FOR_HOMESERVER: Duration = Duration::from_secs(2);
const LONGEST_WAIT_FOR_ROOM: Duration = Duration::from_secs(30);
const LONGEST_WAIT_FOR_ACCOUNT: Duration = Duration::from_secs(10);
/// A setback after this long is a new one, and is retried at once.
const SETTLED_AFTER: Duration = Duration::from_secs(5);
/// A homeserver that takes this long over one event counts as out of reach, and robots stop waiting for it.
const STALLED_AFTER: Duration = Duration::from_secs(15);

pub(crate) struct Portal {
    hub: Arc<Hub>,
    venue: Arc<Venue>,
    names: Names,
    conversation: ConversationId,
    /// Names it in the store.
    key: String,
    stored: Mutex<Stored>,
    /// The agents that hold a place, as the store has them too.
    puppets: Mutex<BTreeMap<AgentId, Puppet>>,
    queues: Queues,
    /// The venue's newest sign of life, and whether it is still to be sent.
    alive: Mutex<(Alive, bool)>,
    thinker: watch::Sender<Option<AgentId>>,
    state: Mutex<RoomState>,
    state_loader: StateLoader,
    seen: Seen,
    /// The view that the gateway was last sent.
    shown: Mutex<Option<RoomView>>,
    people_s_language: Mutex<Option<Language>>,
    info: watch::Sender<RoomInfo>,
    is_serving: AtomicBool,
    /// Of a problem, since it last set out to enter its room.
    has_reported: AtomicBool,
    /// The gateway that is linked now runs this conversation.
    is_running: AtomicBool,
    /// Since when the sender has been at its present job.
    busy_since: Mutex<Option<Instant>>,
    rebound: Notify,
    /// There is a sign of life to send, or state to mend.
    sender_has_chores: Notify,
    gateway_needs_view: Notify,
    room_has_news: Notify,
}

/// Why a portal has stopped, until it enters its room again.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Setback {
    #[error(transparent)]
    Request(#[from] RequestError),
    /// Something about the room that only a person can change.
    #[error("{0}")]
    Room(String),
    #[error("the conversation has moved or closed")]
    Moved,
    #[error(transparent)]
    Store(#[from] stackchan_store::Error),
}

pub(crate) type Attempt<T> = std::result::Result<T, Setback>;

impl Portal {
    pub(crate) fn stored(store: &Store) -> Result<Vec<(VenueName, ConversationId)>> {
        Ok(Stored::table(store).all()?.into_iter().map(|(_, stored)| (stored.venue, stored.conversation)).collect())
    }

    pub(crate) fn start(hub: &Arc<Hub>, venue: &Arc<Venue>, conversation: &ConversationId) -> Result<Arc<Self>> {
        let key = key_of(venue, conversation);
        let stored =
            Stored::table(&hub.store).get(&key)?.unwrap_or_else(|| Stored::new(&venue.names.venue, conversation));
        let room = stored.place.room.clone();
        let portal = Arc::new(Self {
            hub: hub.clone(),
            venue: venue.clone(),
            names: stored.lone_puppet.clone().map_or_else(|| venue.names.clone(), |user| venue.names.with_host(user)),
            conversation: conversation.clone(),
            stored: Mutex::new(stored),
            puppets: Mutex::new(members::stored_puppets(&hub.store, &key)?),
            queues: Queues::open(&hub.store, &venue.names.venue, conversation)?,
            seen: Seen::open(&hub.store, &key)?,
            key,
            alive: Mutex::default(),
            thinker: watch::Sender::default(),
            state: Mutex::default(),
            state_loader: StateLoader::default(),
            shown: Mutex::default(),
            people_s_language: Mutex::default(),
            info: watch::Sender::default(),
            is_serving: AtomicBool::new(false),
            has_reported: AtomicBool::new(false),
            is_running: AtomicBool::new(false),
            busy_since: Mutex::default(),
            rebound: Notify::new(),
            sender_has_chores: Notify::new(),
            gateway_needs_view: Notify::new(),
            room_has_news: Notify::new(),
        });
        hub.route(room, &portal);
        hub.spawn(portal.clone().run());
        Ok(portal)
    }

    /// A gateway that has just linked learns of the rooms that it is in, including those that it no longer runs.
    pub(crate) fn greet_gateway(&self) {
        self.is_running.store(false, Ordering::Relaxed);
        if let Some(room) = self.room() {
            let info = RoomInfo { id: Some(room.to_string()), ..self.info() };
            self.venue.notify(&Notice::Room { conversation: self.conversation.clone(), info });
        }
    }

    pub(crate) fn bind(&self, binding: Binding) -> Result<()> {
        self.is_running.store(true, Ordering::Relaxed);
        *lock(&self.shown) = None;
        self.gateway_needs_view.notify_one();
        self.venue.notify(&Notice::Room { conversation: self.conversation.clone(), info: self.info() });
        if lock(&self.stored).binding.as_ref() == Some(&binding) {
            return Ok(());
        }
        let mut abandoned = None;
        self.update(Batch::default(), |stored| match (&stored.binding, &binding) {
            (Some(Binding::Host { .. }), Binding::Host { .. }) => stored.binding = Some(binding),
            _ => {
                abandoned = stored.place.room.take();
                stored.start_over(Some(binding));
            }
        })?;
        abandoned.map_or(Ok(()), |room| self.venue.note_stray(&self.hub, &room, true))?;
        self.enter_again();
        Ok(())
    }

    /// Never waits for room, since a room that takes nothing must not hold up the venue's others.
    pub(crate) fn queue_item(&self, batch: &mut Batch, item: ToRoom, age: Option<u64>) -> Result<()> {
        if item == ToRoom::Close {
            self.update(Batch::default(), |stored| stored.is_closing = true)?;
            if !self.is_serving() {
                self.enter_again();
            }
        } else if matches!(&item, ToRoom::Event { event, .. } if event.redacted) {
            // It gets in however full the queue is, since there is at most one for each line.
            self.venue.janitor.note_deletion(batch);
        } else if self.queues.to_room.count() >= MOST_QUEUED {
            self.report(Some(format!(
                "{MOST_QUEUED} messages wait for it; newer ones stay in the venue's record only"
            )));
            return Ok(());
        }
        self.queues.to_room.push(batch, item, age);
        Ok(())
    }

    /// Drops the event if the queue is full: the room keeps it, and a catch-up fetches it.
    pub(crate) fn queue_event(&self, batch: &mut Batch, json: &str, age: Option<u64>) {
        if self.queues.from_room.count() < MOST_QUEUED {
            self.queues.from_room.push(batch, json.to_owned(), age);
        }
    }

    pub(crate) fn queues(&self) -> &Queues {
        &self.queues
    }

    pub(crate) fn queue_alive(&self, alive: Alive) {
        *lock(&self.alive) = (alive, true);
        self.mend_soon();
    }

    pub(crate) fn mend_soon(&self) {
        self.sender_has_chores.notify_one();
    }

    pub(crate) fn enter_again(&self) {
        self.rebound.notify_one();
    }

    pub(crate) fn look_for_news(&self) {
        if self.is_serving() { self.room_has_news.notify_one() } else { self.venue.invited.notify_waiters() }
    }

    pub(crate) fn info(&self) -> RoomInfo {
        self.info.borrow().clone()
    }

    pub(crate) fn room(&self) -> Option<OwnedRoomId> {
        lock(&self.stored).place.room.clone()
    }

    pub(crate) fn has_a_room(&self) -> bool {
        lock(&self.stored).binding.is_some()
    }

    pub(crate) fn is_serving(&self) -> bool {
        self.is_serving.load(Ordering::Relaxed)
    }

    /// Whether it has something to send, and is getting on with it.
    pub(crate) fn is_sending(&self) -> bool {
        let busy_for = lock(&self.busy_since).map(|since| since.elapsed());
        let patience = STALLED_AFTER + Duration::from_millis(self.names.pace_ms());
        self.is_serving() && busy_for.map_or(self.queued() > 0, |busy_for| busy_for < patience)
    }

    pub(crate) fn queued(&self) -> u64 {
        self.queues.to_room.count()
    }

    pub(crate) async fn drained(&self) {
        self.queues.to_room.wait_below(1).await;
    }

    async fn run(self: Arc<Self>) -> Result<()> {
        let mut for_homeserver = Backoff::up_to(LONGEST_WAIT_FOR_HOMESERVER);
        let mut for_room = Backoff::up_to(LONGEST_WAIT_FOR_ROOM);
        let mut for_account = Backoff::up_to(LONGEST_WAIT_FOR_ACCOUNT);
        let mut sender = send::Sender::default();
        loop {
            let invited = self.venue.invited.notified();
            let started = Instant::now();
            let setback = tokio::select! {
                Err(setback) = self.serve(&mut sender) => Some(setback),
                () = self.rebound.notified() => None,
            };
            self.is_serving.store(false, Ordering::Relaxed);
            *lock(&self.busy_since) = None;
            let (problem, backoff) = match setback {
                None => continue,
                Some(Setback::Store(error)) => return Err(error),
                // With a wait all the same, since two rooms may each name the other as its successor.
                Some(Setback::Moved) => (None, &mut for_room),
                Some(Setback::Room(problem)) => (Some(problem), &mut for_room),
                Some(Setback::Request(error)) if error.is_about_the_account() => {
                    sender.is_barred = true;
                    (Some(health::explain(&self.hub.homeserver, &error)), &mut for_account)
                }
                Some(Setback::Request(error)) if error.is_final() => {
                    self.hub.homeserver.forget_users();
                    (Some(error.to_string()), &mut for_room)
                }
                Some(Setback::Request(error)) => {
                    self.hub.doubt_homeserver.notify_one();
                    (Some(health::explain(&self.hub.homeserver, &error)), &mut for_homeserver)
                }
            };
            if started.elapsed() > SETTLED_AFTER {
                backoff.reset();
            }
            self.report(problem);
            tokio::select! { () = backoff.wait() => {}, () = invited => {}, () = self.rebound.notified() => {} }
        }
    }

    async fn serve(self: &Arc<Self>, sender: &mut send::Sender) -> Attempt<Infallible> {
        let (binding, is_closing) = {
            let stored = lock(&self.stored);
            (stored.binding.clone(), stored.is_closing)
        };
        self.has_reported.store(false, Ordering::Relaxed);
        let entered = match &binding {
            Some(binding) => Box::pin(self.enter(binding)).await,
            None if is_closing => return self.close().await,
            None => return std::future::pending().await,
        };
        let room = match entered {
            Err(Setback::Room(_)) if is_closing => return self.close().await,
            Err(Setback::Request(error)) if is_closing && error.is_final() => return self.close().await,
            entered => entered?,
        };
        self.is_serving.store(true, Ordering::Relaxed);
        // What could not be done on the way in is still so.
        if !sender.is_barred && !self.has_reported.load(Ordering::Relaxed) {
            self.report(None);
        }
        tokio::select! {
            result = Box::pin(self.send_all(&room, sender)) => result,
            result = Box::pin(self.receive_all(&room)) => result,
            result = Box::pin(self.keep_inviting()) => result,
            never = Box::pin(self.show_typing(&room)) => match never {},
        }
    }

    /// Tells the operators at both ends, once, how the room stands.
    fn report(&self, problem: Option<String>) {
        self.has_reported.fetch_or(problem.is_some(), Ordering::Relaxed);
        let id = self.room().as_ref().map(ToString::to_string);
        let is_encrypted = lock(&self.stored).is_encrypted;
        let info = RoomInfo { id, alias: self.state().alias().map(str::to_owned), problem, is_encrypted };
        if self.info.send_replace(info.clone()) == info {
            return;
        }
        // The gateway logs it too, and in one process once is enough.
        let is_own_venue = self.hub.settings.own_venue.as_ref() == Some(&self.names.venue);
        if let Some(problem) = info.problem.as_ref().filter(|_| !is_own_venue) {
            tracing::warn!("the room of {}: {problem}", self.key);
        }
        self.venue.notify(&Notice::Room { conversation: self.conversation.clone(), info });
    }

    /// Sends the gateway a view of the room, if that has changed.
    fn show_room(&self) -> Result<()> {
        self.note_lasting_state()?;
        let mut view = self.state().view(&self.names, |user| self.venue.level_of(user) > Level::Block);
        let stored = lock(&self.stored);
        view.removed = stored.removed.iter().cloned().collect();
        if stored.told_charter.is_some() && (stored.is_encrypted || view.charter.is_none()) {
            view.charter.clone_from(&stored.told_charter);
        }
        drop(stored);
        self.show(view)
    }

    fn show(&self, view: RoomView) -> Result<()> {
        let mut batch = Batch::default();
        if lock(&self.shown).replace(view.clone()).as_ref() != Some(&view) {
            self.tell(&mut batch, FromRoom::View { view: Box::new(view) }, Some(0));
        }
        self.hub.store.apply(batch)
    }

    fn tell(&self, batch: &mut Batch, news: FromRoom, age: Option<u64>) {
        self.venue.outbox.push(batch, Down { conversation: self.conversation.clone(), news }, age);
    }

    /// Changes what is stored of the portal, together with `batch`.
    fn update(&self, mut batch: Batch, change: impl FnOnce(&mut Stored)) -> Result<()> {
        let mut stored = lock(&self.stored);
        let before = stored.clone();
        change(&mut stored);
        if *stored != before {
            Stored::table(&self.hub.store).put(&mut batch, &self.key, &stored);
        }
        self.hub.store.apply(batch)
    }

    /// Never take another of the portal's locks while this is held, nor this while another is.
    fn state(&self) -> MutexGuard<'_, RoomState> {
        lock(&self.state)
    }
}

fn key_of(venue: &Venue, conversation: &ConversationId) -> String {
    format!("{} {conversation}", venue.names.venue)
}
