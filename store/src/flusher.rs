//! The one thread that waits for the disk.

use std::{
    collections::HashSet,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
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
            let mut files = Files { folder: db.path.clone(), synced_blobs: HashSet::new() };
            let mut done = 0;
            loop {
                let is_last = woken.recv_timeout(IDLE_FLUSH) == Err(RecvTimeoutError::Disconnected);
                let target = count.load(Ordering::SeqCst);
                if target > done {
                    let flushed = db.with(|db| db.flush()).and_then(|_| files.sync());
                    let result = flushed.and_then(|()| {
                        report.send_modify(|done| *done = Ok(target));
                        if is_last { Ok(()) } else { db.reopen_if_due(|| files.sync()) }
                    });
                    // After a failed flush nothing is known about the disk, so no later one may report success.
                    if let Err(error) = result {
                        return report.send_modify(|done| *done = Err(error));
                    }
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

struct Files {
    folder: PathBuf,
    synced_blobs: HashSet<PathBuf>,
}

impl Files {
    /// On Linux sled's flush promises nothing after a power cut, so its files are synced here as well.
    fn sync(&mut self) -> Result<()> {
        // Large values are in files of their own, which sled writes once and deletes at any time.
        let blobs = fs::read_dir(self.folder.join("blobs"))?.map(|entry| Ok(entry?.path()));
        let blobs = blobs.collect::<io::Result<HashSet<_>>>()?;
        for blob in blobs.difference(&self.synced_blobs) {
            match sync_file(blob) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                result => result?,
            }
        }
        self.synced_blobs = blobs;
        Ok(sync_file(&self.folder.join("db"))?)
    }
}

fn sync_file(path: &Path) -> io::Result<()> {
    File::options().write(true).open(path)?.sync_data()
}
