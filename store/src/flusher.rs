//! The one thread that waits for the disk.

use std::{
    io,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
        mpsc::{self, RecvTimeoutError},
    },
    thread::{self, JoinHandle},
    time::Duration,
};

use tokio::sync::watch;

use crate::{Result, database::Database};

/// Writes that nobody waits for still reach the disk this soon.
const IDLE_FLUSH: Duration = Duration::from_secs(1);

pub(crate) struct Flusher {
    written: Arc<AtomicU64>,
    /// How many of the writes are on disk.
    flushed: watch::Receiver<Result<u64>>,
    wake: Option<mpsc::SyncSender<()>>,
    thread: Option<JoinHandle<()>>,
}

impl Flusher {
    pub(crate) fn start(db: Arc<Database>) -> Result<Self> {
        let written = Arc::new(AtomicU64::new(0));
        let (report, flushed) = watch::channel(Ok(0));
        let (wake, woken) = mpsc::sync_channel(1);
        let count = written.clone();
        let thread = thread::Builder::new().name("store-flusher".into()).spawn(move || {
            let mut done = 0;
            loop {
                let is_last = woken.recv_timeout(IDLE_FLUSH) == Err(RecvTimeoutError::Disconnected);
                let target = count.load(Ordering::SeqCst);
                if target > done {
                    // After a failed flush nothing is known about the disk, so no later one may report success.
                    if let Err(error) = db.flush() {
                        return report.send_modify(|done| *done = Err(error));
                    }
                    report.send_modify(|done| *done = Ok(target));
                    done = target;
                }
                if is_last {
                    return;
                }
            }
        })?;
        Ok(Self { written, flushed, wake: Some(wake), thread: Some(thread) })
    }

    pub(crate) fn note_write(&self) {
        self.written.fetch_add(1, Ordering::SeqCst);
    }

    pub(crate) async fn sync(&self) -> Result<()> {
        let target = self.written.load(Ordering::SeqCst);
        let mut flushed = self.flushed.clone();
        loop {
            if flushed.borrow_and_update().clone()? >= target {
                return Ok(());
            }
            // A full channel means that the thread is about to run anyway.
            let _ = self.wake.as_ref().map(|wake| wake.try_send(()));
            if flushed.changed().await.is_err() {
                return Err(io::Error::other("the store's flusher has stopped").into());
            }
        }
    }
}

impl Drop for Flusher {
    /// Waits for the last flush, which also lets go of the store's lock.
    fn drop(&mut self) {
        self.wake = None;
        let _ = self.thread.take().map(JoinHandle::join);
    }
}
