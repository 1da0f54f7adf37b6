//! One connection's worth of the link: the outbox pump, acknowledgements, calls and heartbeats.

use std::{
    collections::HashMap,
    marker::PhantomData,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicU64, Ordering},
    },
    time::{Duration, Instant},
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;
use stackchan_protocol::text;
use stackchan_store::{Batch, Outbox, Store};
use tokio::{
    sync::{mpsc, oneshot, watch},
    time::{sleep, timeout},
};

use crate::{Answer, Call, End, LinkError, Receipt, Wire};

/// Durable messages in flight. It is small, because time on the wire is the one delay that no age counts.
const WINDOW: u64 = 32;
const PING_EVERY: Duration = Duration::from_secs(2);
/// Well under the 15 s at which a line is stale: a connection that hangs for longer is dropped with what it holds.
const SILENCE: Duration = Duration::from_secs(7);
const CALL_TIMEOUT: Duration = Duration::from_secs(60);

/// A link whose handshake is done.
pub struct Session<E: End> {
    incoming: mpsc::Receiver<String>,
    peer: Peer<E>,
    peer_stream: u64,
}

/// Sends what is not durable to the other end.
pub struct Peer<E: End> {
    outgoing: mpsc::Sender<String>,
    calls: Arc<Calls>,
    replies_end_at: Arc<AtomicU64>,
    end: PhantomData<fn() -> E>,
}

#[derive(Default)]
struct Calls {
    last_id: AtomicU64,
    waiting: Mutex<HashMap<u64, oneshot::Sender<Answer>>>,
}

/// What a running [`Session`] passes on from the other end.
pub enum Incoming<E: End> {
    /// It comes again on each new link until it is acknowledged.
    Durable {
        /// `None` for one from a newer version, which is acknowledged all the same.
        message: Option<E::DurableIn>,
        /// How old it was as it left the other end. `None` if that is not known.
        age_ms: Option<u64>,
        /// To acknowledge once the message is on disk.
        receipt: Receipt,
    },
    /// Needs no acknowledgement, and is not sent again.
    Ephemeral(E::EphemeralIn),
    /// The other end waits for the answer, which goes through the responder.
    Call(Call, Responder),
}

/// The duty to answer one call.
pub struct Responder {
    id: u64,
    outgoing: mpsc::Sender<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Packet<M = Value> {
    Durable {
        number: u64,
        age_ms: Option<u64>,
        message: M,
    },
    /// `queued` is the number of the newest message in its sender's own outbox.
    Ack {
        number: u64,
        #[serde(default)]
        queued: u64,
    },
    Ephemeral {
        message: M,
    },
    Call {
        id: u64,
        call: M,
    },
    Answer {
        id: u64,
        answer: M,
    },
    Ping,
}

impl<E: End> Session<E> {
    /// `peer_stream` is the `stream` of the other end's hello or welcome.
    pub fn new(wire: Wire, peer_stream: u64) -> Self {
        let replies_end_at = Arc::new(AtomicU64::new(u64::MAX));
        let peer = Peer { outgoing: wire.outgoing, calls: Arc::default(), replies_end_at, end: PhantomData };
        Self { incoming: wire.incoming, peer, peer_stream }
    }

    /// A handle for sending while the session runs.
    pub fn peer(&self) -> Peer<E> {
        self.peer.clone()
    }

    /// Pumps `outbox` to the other end and passes what comes to `received`, until the link fails.
    pub async fn run<T: From<Incoming<E>>>(
        mut self,
        store: &Store,
        outbox: &Outbox<E::DurableOut>,
        received: &mpsc::Sender<T>,
    ) -> LinkError {
        let peer = self.peer.clone();
        let (acknowledged, acknowledgements) = watch::channel(0);
        let (stored, stored_here) = watch::channel(0);
        let Err(error) = tokio::select! {
            result = pump(&peer, store, outbox, acknowledgements) => result,
            result = acknowledge_and_ping(&peer, outbox, stored_here) => result,
            result = self.receive(store, outbox, received, acknowledged, Arc::new(stored)) => result,
        };
        peer.calls.lock().clear();
        error
    }

    async fn receive<T: From<Incoming<E>>>(
        &mut self,
        store: &Store,
        outbox: &Outbox<E::DurableOut>,
        received: &mpsc::Sender<T>,
        acknowledged: watch::Sender<u64>,
        stored: Arc<watch::Sender<u64>>,
    ) -> Result<Never, LinkError> {
        let mut last_heard = Instant::now();
        loop {
            let text = timeout(SILENCE, self.incoming.recv()).await.map_err(|_| LinkError::Silent)?;
            // What waited while this process was frozen is older than it says, so it is left to be sent again.
            if std::mem::replace(&mut last_heard, Instant::now()).elapsed() > SILENCE {
                return Err(LinkError::Silent);
            }
            let incoming = match serde_json::from_str(&text.ok_or(LinkError::Closed)?) {
                Ok(Packet::Durable { number, age_ms, message }) => {
                    let receipt = Receipt { stream: self.peer_stream, number, stored: stored.clone() };
                    Some(Incoming::Durable { message: decode_if_known(message), age_ms, receipt })
                }
                Ok(Packet::Ephemeral { message }) => decode_if_known(message).map(Incoming::Ephemeral),
                Ok(Packet::Call { id, call }) => decode_if_known(call)
                    .map(|call| Incoming::Call(call, Responder { id, outgoing: self.peer.outgoing.clone() })),
                Ok(Packet::Answer { id, answer }) => {
                    let waiting = self.peer.calls.lock().remove(&id);
                    if let Some(answer) = decode_if_known::<Answer>(answer)
                        && let Some(waiting) = waiting
                    {
                        let _ = waiting.send(answer);
                    }
                    None
                }
                Ok(Packet::Ack { number, queued }) => {
                    self.peer.replies_end_at.store(queued, Ordering::SeqCst);
                    let mut batch = Batch::default();
                    outbox.remove_through(&mut batch, number);
                    store.apply(batch)?;
                    acknowledged.send_replace(number);
                    None
                }
                Ok(Packet::Ping) | Err(_) => None,
            };
            if let Some(incoming) = incoming {
                received.send(incoming.into()).await.map_err(|_| LinkError::Closed)?;
            }
        }
    }
}

impl<E: End> Peer<E> {
    /// Sends now or never: the message is dropped if the link is down or backed up.
    pub fn send(&self, message: &E::EphemeralOut) {
        let _ = self.outgoing.try_send(encode(&Packet::Ephemeral { message }));
    }

    /// Sends unless the link is down, waiting for room on the wire.
    pub async fn deliver(&self, message: E::EphemeralOut) {
        let text = encode(&Packet::Ephemeral { message });
        let _ = self.outgoing.send(text).await;
    }

    /// Waits up to a minute for the answer. With none, it gives [`Answer::Failed`].
    pub async fn call(&self, call: Call) -> Answer {
        self.await_answer(|id| encode(&Packet::Call { id, call })).await
    }

    /// The same for an ephemeral message that holds the id which the answer is to name.
    pub async fn ask(&self, message: impl FnOnce(u64) -> E::EphemeralOut) -> Answer {
        self.await_answer(|id| encode(&Packet::Ephemeral { message: message(id) })).await
    }

    /// For answering what the other end has sent with [`Peer::ask`].
    pub fn responder(&self, id: u64) -> Responder {
        Responder { id, outgoing: self.outgoing.clone() }
    }

    /// Whatever the acknowledged messages have made the other end send is numbered no higher than this.
    pub fn replies_end_at(&self) -> u64 {
        self.replies_end_at.load(Ordering::SeqCst)
    }

    async fn await_answer(&self, packet: impl FnOnce(u64) -> String) -> Answer {
        let id = self.calls.last_id.fetch_add(1, Ordering::Relaxed);
        let (answer, answered) = oneshot::channel();
        self.calls.lock().insert(id, answer);
        let exchange = async {
            self.write(packet(id)).await.ok()?;
            answered.await.ok()
        };
        let answer = timeout(CALL_TIMEOUT, exchange).await.ok().flatten();
        self.calls.lock().remove(&id);
        answer.unwrap_or_else(|| Answer::Failed { why: text!("link-no-answer").in_process_language() })
    }

    async fn write(&self, text: String) -> Result<(), LinkError> {
        self.outgoing.send(text).await.map_err(|_| LinkError::Closed)
    }
}

impl<E: End> Clone for Peer<E> {
    fn clone(&self) -> Self {
        Self {
            outgoing: self.outgoing.clone(),
            calls: self.calls.clone(),
            replies_end_at: self.replies_end_at.clone(),
            end: PhantomData,
        }
    }
}

impl Calls {
    fn lock(&self) -> MutexGuard<'_, HashMap<u64, oneshot::Sender<Answer>>> {
        self.waiting.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Responder {
    /// Sends the answer, unless the link has gone down meanwhile.
    pub async fn answer(self, answer: Answer) {
        let _ = self.outgoing.send(encode(&Packet::Answer { id: self.id, answer })).await;
    }
}

type Never = std::convert::Infallible;

async fn pump<E: End>(
    peer: &Peer<E>,
    store: &Store,
    outbox: &Outbox<E::DurableOut>,
    mut acknowledgements: watch::Receiver<u64>,
) -> Result<Never, LinkError> {
    let mut sent = 0;
    loop {
        outbox.wait_past(sent).await;
        let queued = outbox.peek(sent, WINDOW as usize / 2)?;
        let peeked_at = Instant::now();
        // If a crash could still undo these, their numbers would be used again for other messages.
        store.sync().await?;
        for queued in queued {
            let age_ms = queued.age_ms.map(|age| age.saturating_add(peeked_at.elapsed().as_millis() as u64));
            sent = queued.number;
            peer.write(encode(&Packet::Durable { number: sent, age_ms, message: queued.message })).await?;
        }
        let has_room = |acknowledged: &u64| sent.saturating_sub(*acknowledged) <= WINDOW / 2;
        acknowledgements.wait_for(has_room).await.map(drop).map_err(|_| LinkError::Closed)?;
    }
}

async fn acknowledge_and_ping<E: End>(
    peer: &Peer<E>,
    outbox: &Outbox<E::DurableOut>,
    mut stored: watch::Receiver<u64>,
) -> Result<Never, LinkError> {
    // The first acknowledges nothing, but covers the replies to what earlier connections brought.
    stored.mark_changed();
    loop {
        let packet: Packet = tokio::select! {
            Ok(()) = stored.changed() => Packet::Ack { number: *stored.borrow_and_update(), queued: outbox.last() },
            () = sleep(PING_EVERY) => Packet::Ping,
        };
        peer.write(encode(&packet)).await?;
    }
}

fn decode_if_known<T: DeserializeOwned>(message: Value) -> Option<T> {
    // The parser's own words could quote a line.
    T::deserialize(message).inspect_err(|_| tracing::warn!("skipped a link message that this version cannot read")).ok()
}

fn encode<M: Serialize>(packet: &Packet<M>) -> String {
    serde_json::to_string(packet).expect("link messages have only string keys")
}
