use std::sync::Arc;

use serde::{Deserialize, Serialize};
use stackchan_store::{Batch, Result, Store, Table};
use tokio::sync::watch;

/// Remembers how far each peer's durable messages have been taken in, so that repeats are dropped.
pub struct Inbox {
    cursors: Table<Cursor>,
    peer: String,
}

/// The duty to acknowledge one durable message.
#[derive(Debug)]
#[must_use = "an unacknowledged message holds up those behind it"]
pub struct Receipt {
    pub(crate) stream: u64,
    pub(crate) number: u64,
    pub(crate) stored: Arc<watch::Sender<u64>>,
}

#[derive(Serialize, Deserialize)]
struct Cursor {
    stream: u64,
    number: u64,
}

impl Inbox {
    /// The inbox for one peer. `peer` is any name that stays the same across restarts.
    pub fn new(store: &Store, peer: &str) -> Self {
        Self { cursors: Table::new(store, "link-cursors"), peer: peer.to_owned() }
    }

    /// The number that tells this store's outgoing messages from those of any other.
    pub fn own_stream(store: &Store) -> Result<u64> {
        let table = Table::new(store, "link");
        if let Some(stream) = table.get("stream")? {
            return Ok(stream);
        }
        let stream = rand::random::<u64>() >> 11;
        let mut batch = Batch::default();
        table.put(&mut batch, "stream", &stream);
        store.apply(batch).map(|()| stream)
    }

    /// Whether the store has ever been one end of a link.
    pub fn has_a_stream(store: &Store) -> Result<bool> {
        Table::<u64>::new(store, "link").contains("stream")
    }

    /// For a copy whose original has gone on: it would give numbers again that its peers have had, and they would drop
    /// its new messages as repeats.
    pub fn renew_stream(store: &Store) -> Result<()> {
        if !Self::has_a_stream(store)? {
            return Ok(());
        }
        let mut batch = Batch::default();
        Table::<u64>::new(store, "link").remove(&mut batch, "stream");
        store.apply(batch)?;
        Self::own_stream(store).map(drop)
    }

    /// The number of the last message that was taken in from this stream, or 0.
    pub fn taken_through(&self, stream: u64) -> Result<u64> {
        Ok(self.cursors.get(&self.peer)?.filter(|cursor| cursor.stream == stream).map_or(0, |cursor| cursor.number))
    }

    /// Whether the message is new. If so, `batch` must also hold whatever the message brings about.
    pub fn admit(&self, receipt: &Receipt, batch: &mut Batch) -> Result<bool> {
        let cursor = self.cursors.get(&self.peer)?;
        if cursor.is_some_and(|cursor| cursor.stream == receipt.stream && receipt.number <= cursor.number) {
            return Ok(false);
        }
        self.cursors.put(batch, &self.peer, &Cursor { stream: receipt.stream, number: receipt.number });
        Ok(true)
    }
}

impl Receipt {
    /// Lets the sender forget the message. Call it once the batch is on disk.
    pub fn acknowledge(self) {
        self.stored.send_replace(self.number);
    }
}
