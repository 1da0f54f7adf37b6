use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{Batch, Log, Result, Store};

/// A queue of messages to pass on, which knows how long it has held each.
pub struct Outbox<M>(Log<Held<M>>);

/// A message that waits in an [`Outbox`].
#[derive(Debug, Clone, PartialEq)]
pub struct Queued<M> {
    /// Its place among all that were ever pushed, counted from 1.
    pub number: u64,
    /// What was pushed.
    pub message: M,
    /// Its age on arrival plus its time here. That time is unknown across a restart, since no wall clock is trusted.
    pub age_ms: Option<u64>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Held<M> {
    message: M,
    age_ms: Option<u64>,
    opening: u64,
    at_ms: u64,
    /// By the wall clock, for retention alone.
    #[serde(default)]
    unix_ms: Option<u64>,
}

/// Messages that are read in one go.
const PAGE: usize = 256;

impl<M: Serialize + DeserializeOwned> Outbox<M> {
    /// The outbox with this name, with whatever still waits in it.
    pub fn open(store: &Store, name: &str) -> Result<Self> {
        Log::open(store, name).map(Self)
    }

    /// Queues a message when the batch is applied. `age_ms` is how old it already is, if that is known.
    pub fn push(&self, batch: &mut Batch, message: M, age_ms: Option<u64>) {
        let (opening, at_ms) = self.0.store().clock();
        let unix_ms = SystemTime::UNIX_EPOCH.elapsed().ok().map(|since| since.as_millis() as u64);
        self.0.append(batch, &Held { message, age_ms, opening, at_ms, unix_ms });
    }

    /// Shows `amend` each waiting message, with when it was pushed, and keeps those that it says it has changed.
    /// What they held before is erased. Returns how many there were.
    pub fn amend(&self, mut amend: impl FnMut(&mut M, Option<SystemTime>) -> bool) -> Result<usize> {
        let mut after = 0;
        let mut amended = 0;
        let last = self.last();
        while after < last {
            let page = self.0.read(after, PAGE)?;
            let mut batch = Batch::default();
            after = page.last().map_or(last, |(number, _)| *number);
            for (number, mut held) in page {
                let pushed_at = held.unix_ms.map(|unix_ms| SystemTime::UNIX_EPOCH + Duration::from_millis(unix_ms));
                if amend(&mut held.message, pushed_at) {
                    self.0.replace(&mut batch, number, &held);
                    batch.erase_what_goes();
                    amended += 1;
                }
            }
            self.0.store().apply(batch)?;
        }
        Ok(amended)
    }

    /// Shows `visit` each waiting message.
    pub fn visit(&self, mut visit: impl FnMut(M)) -> Result<()> {
        let mut after = 0;
        let last = self.last();
        while after < last {
            let page = self.0.read(after, PAGE)?;
            after = page.last().map_or(last, |(number, _)| *number);
            page.into_iter().for_each(|(_, held)| visit(held.message));
        }
        Ok(())
    }

    /// At most `most` messages numbered above `after`, with their ages as of now.
    pub fn peek(&self, after: u64, most: usize) -> Result<Vec<Queued<M>>> {
        let (opening, now_ms) = self.0.store().clock();
        let queued = |(number, held): (u64, Held<M>)| {
            let age_ms = match held.age_ms {
                Some(age) if held.opening == opening => Some(age.saturating_add(now_ms.saturating_sub(held.at_ms))),
                _ => None,
            };
            Queued { number, message: held.message, age_ms }
        };
        Ok(self.0.read(after, most)?.into_iter().map(queued).collect())
    }

    /// Waits for the oldest message, and leaves it in the queue.
    pub async fn first(&self) -> Result<Queued<M>> {
        loop {
            self.wait_past(0).await;
            if let Some(first) = self.peek(0, 1)?.pop() {
                return Ok(first);
            }
        }
    }

    /// Drops the messages up to and including `number`, which the next hop has stored.
    pub fn remove_through(&self, batch: &mut Batch, number: u64) {
        self.0.trim(batch, number);
    }

    /// The number of the newest message that was ever pushed, or 0.
    pub fn last(&self) -> u64 {
        self.0.last()
    }

    /// Whether the next hop has stored the message with this number.
    pub fn is_past(&self, number: u64) -> bool {
        self.0.trimmed() >= number
    }

    /// How many messages wait.
    pub fn count(&self) -> u64 {
        self.0.count()
    }

    /// Waits until there is a message numbered above `after`.
    pub async fn wait_past(&self, after: u64) {
        self.0.wait_past(after).await;
    }

    /// Waits until fewer than `count` messages are queued.
    pub async fn wait_below(&self, count: u64) {
        self.0.wait_below(count).await;
    }
}
