//! The one task that owns a venue's state. It takes messages in groups, puts what they change on disk with one
//! flush, and only then lets anything out.

mod admission;
mod created;
mod devices;
mod following;
mod ghosts;
mod greeting;
mod invitations;
mod operator;
mod places;
mod requests;
mod robots;
mod room;
mod seats;
mod sound;
mod stage;
mod startup;
mod talks;
mod visitors;

use std::{
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    time::{Duration, Instant},
};

use stackchan_conversation::{Input, Millis};
use stackchan_link::{Answer, GatewayEnd, Incoming, Peer, Up, Welcome};
use stackchan_protocol::{Charter, DeviceFrame, GatewayFrame, Hello, VenueName};
use stackchan_store::{Batch, Result};
use tokio::sync::{mpsc, oneshot};
use tokio_util::sync::CancellationToken;

pub(crate) use self::seats::StoredSeat;
use self::{
    admission::Admission, devices::Devices, robots::Robots, room::Link, sound::Sound, stage::Stage, talks::Talks,
    visitors::Visitors,
};
use crate::{
    Config, Error, Standing,
    api::{ApiError, Command, Request, SeatCommand},
    data::Data,
    deletion::Erasures,
    outlet::Outlet,
};

/// Messages that share one flush.
const GROUP: usize = 64;

pub(crate) enum Message {
    Hello {
        connection: ConnectionId,
        standing: Standing,
        outlet: Outlet,
        hello: Box<Hello>,
    },
    Frame(ConnectionId, DeviceFrame),
    Closed(ConnectionId),
    LinkUp(Peer<GatewayEnd>, Welcome),
    LinkDown(String),
    FromLink(Incoming<GatewayEnd>),
    /// The appservice's answer to one try at entering a room.
    Entered {
        asked_as: String,
        answer: Answer,
    },
    Command(Request<Command>, Outcome),
    Seat(Box<SeatCommand>, seats::Reply),
    /// Reads or changes the venue's state, and returns what to do once that is on disk.
    Act(Box<dyn FnOnce(&mut Engine) -> Held + Send>),
}

pub(crate) type Held = Box<dyn FnOnce() + Send>;
pub(crate) type Outcome = oneshot::Sender<std::result::Result<(), ApiError>>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct ConnectionId(u64);

impl ConnectionId {
    pub(crate) fn next() -> Self {
        static LAST: AtomicU64 = AtomicU64::new(0);
        Self(LAST.fetch_add(1, Ordering::Relaxed))
    }
}

pub(crate) struct Engine {
    data: Arc<Data>,
    venue: VenueName,
    started: Instant,
    talks: Talks,
    devices: Devices,
    admission: Admission,
    robots: Robots,
    sound: Sound,
    stage: Stage,
    visitors: Visitors,
    read_charter: fn(&str) -> std::result::Result<Charter, String>,
    /// `None` at a LAN-only venue.
    link: Option<Link>,
    /// What the message in hand has changed so far.
    batch: Batch,
    erasures: Erasures,
    has_written: bool,
    /// What must wait for the disk, in order.
    held: Vec<Held>,
}

/// Reads the venue's state as it is on disk. `None` once the engine has stopped.
pub(crate) async fn look<T: Send + 'static>(
    engine: &mpsc::Sender<Message>,
    look: impl FnOnce(&Engine) -> T + Send + 'static,
) -> Option<T> {
    act(engine, |engine| look(engine)).await
}

/// Changes it, and returns once that is on disk.
pub(crate) async fn act<T: Send + 'static>(
    engine: &mpsc::Sender<Message>,
    act: impl FnOnce(&mut Engine) -> T + Send + 'static,
) -> Option<T> {
    let (reply, replied) = oneshot::channel();
    let message = Message::Act(Box::new(|engine| {
        let outcome = act(engine);
        Box::new(|| drop(reply.send(outcome)))
    }));
    engine.send(message).await.ok()?;
    replied.await.ok()
}

impl Engine {
    /// Also returns the conversations that it has opened from memory.
    pub(crate) fn open(data: Arc<Data>, config: &Config) -> std::result::Result<(Self, Vec<String>), Error> {
        let mut engine = Self {
            venue: config.venue.clone(),
            started: Instant::now(),
            talks: Talks::new(data.host_mark()?),
            devices: Devices::default(),
            admission: Admission::open(data.clone(), config.join_code.clone())?,
            robots: Robots::open(&data, config.offer.clone())?,
            sound: Sound::new(data.is_silenced()?),
            stage: Stage::new(data.stage()?, config.pages.speak.is_some()),
            visitors: Visitors::new(),
            read_charter: config.pages.read_charter,
            link: config.link.is_some().then(|| Link::new(&data, config.permissions.clone())),
            batch: Batch::default(),
            erasures: Erasures::default(),
            has_written: false,
            held: Vec::new(),
            data,
        };
        let remembered = engine.open_configured(config)?;
        engine.await_visitors();
        engine.apply()?;
        Ok((engine, remembered))
    }

    pub(crate) async fn run(
        mut self,
        to_self: mpsc::Sender<Message>,
        messages: &mut mpsc::Receiver<Message>,
        shutdown: CancellationToken,
    ) -> Result<()> {
        let mut group = Vec::new();
        loop {
            let wake_at =
                [self.talks.next_wake(), self.sound.wake_at(), self.visitors.wake_at()].into_iter().flatten().min();
            let wake_at = wake_at.map(|millis| self.started + Duration::from_millis(millis));
            tokio::select! {
                _ = messages.recv_many(&mut group, GROUP) => {}
                () = tokio::time::sleep_until(wake_at.unwrap_or(self.started).into()), if wake_at.is_some() => {}
                () = shutdown.cancelled() => return Ok(()),
            }
            for message in group.drain(..) {
                self.handle(message, &to_self)?;
                self.apply()?;
            }
            self.tick_due_talks();
            self.excuse_lapsed_seats();
            self.run_trial();
            self.expire_visitors();
            self.bring_visitors_along();
            self.run_stage();
            self.tell_listeners();
            self.apply()?;
            if std::mem::take(&mut self.has_written) {
                self.data.store.sync().await?;
            }
            self.held.drain(..).for_each(|let_out| let_out());
        }
    }

    fn handle(&mut self, message: Message, to_self: &mpsc::Sender<Message>) -> Result<()> {
        match message {
            Message::Hello { connection, standing, outlet, hello } => {
                self.greet(connection, standing, outlet, *hello)?
            }
            Message::Seat(command, reply) => self.for_seat(*command, reply),
            Message::Frame(connection, frame) => self.take_frame(connection, frame)?,
            Message::Closed(connection) => self.disconnect(connection),
            Message::LinkUp(peer, welcome) => self.link_up(peer, welcome, to_self),
            Message::LinkDown(why) => self.link_down(why),
            Message::FromLink(incoming) => self.take_from_link(incoming)?,
            Message::Entered { asked_as, answer } => self.entered(asked_as, answer)?,
            Message::Command(request, outcome) => self.command(request, outcome, to_self),
            Message::Act(act) => {
                let let_out = act(self);
                self.held.push(let_out);
            }
        }
        Ok(())
    }

    /// Makes one message's changes visible to the next, as one atomic batch.
    fn apply(&mut self) -> Result<()> {
        let erased = self.erasures.carry_out(&self.data, &mut self.batch)?;
        for Up { conversation, item } in erased.for_rooms {
            self.publish(&conversation, item);
        }
        for (id, topic) in erased.topics {
            // The erasure has written its snapshot from what was on disk.
            self.talks.forget_stored(&id);
            self.feed(&id, Input::ForgetTopic { topic });
        }
        self.has_written |= !self.batch.is_empty();
        self.data.store.apply(std::mem::take(&mut self.batch))
    }

    fn after_commit(&mut self, let_out: impl FnOnce() + Send + 'static) {
        self.held.push(Box::new(let_out));
    }

    fn send(&mut self, outlet: &Outlet, frame: GatewayFrame) {
        let outlet = outlet.clone();
        self.after_commit(move || outlet.send(&frame));
    }

    fn now(&self) -> Millis {
        self.started.elapsed().as_millis() as Millis
    }
}

impl From<Incoming<GatewayEnd>> for Message {
    fn from(incoming: Incoming<GatewayEnd>) -> Self {
        Self::FromLink(incoming)
    }
}
