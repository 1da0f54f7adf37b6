//! The thread that has what was erased taken out of the files.

use std::{
    sync::{
        Arc,
        mpsc::{self, RecvTimeoutError},
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use crate::{Result, database::Database};

const LOOK_EVERY: Duration = Duration::from_millis(500);
/// Between two rewrites, so that many deletions cost few.
const REST: Duration = Duration::from_secs(15);

pub(crate) struct Scrubber {
    keep_going: Option<mpsc::Sender<()>>,
    thread: Option<JoinHandle<()>>,
}

impl Scrubber {
    pub(crate) fn start(db: Arc<Database>) -> Result<Self> {
        let (keep_going, stopped) = mpsc::channel();
        let thread = thread::Builder::new().name("store-scrubber".into()).spawn(move || {
            let mut rests_until = Instant::now();
            while stopped.recv_timeout(LOOK_EVERY) == Err(RecvTimeoutError::Timeout) {
                if Instant::now() < rests_until || !db.needs_rewriting() {
                    continue;
                }
                scrub(&db);
                rests_until = Instant::now() + REST;
            }
        })?;
        Ok(Self { keep_going: Some(keep_going), thread: Some(thread) })
    }
}

impl Drop for Scrubber {
    fn drop(&mut self) {
        self.keep_going = None;
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

pub(crate) fn scrub(db: &Database) {
    if let Err(why) = db.rewrite_if_due() {
        tracing::error!(
            "deleted text may still be in {}, which needs room for a second copy: {why}",
            db.path().display()
        );
    }
}
