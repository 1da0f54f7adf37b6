//! The sound of the lines that one screen voices, made ahead where the engine says what is coming.

use std::collections::VecDeque;

use tokio_util::task::AbortOnDropHandle;

use crate::{Speak, Speech};

/// A draft, and two lines that wait.
const MOST_AHEAD: usize = 3;

type Job = AbortOnDropHandle<Result<Vec<u8>, String>>;

pub(super) struct Studio {
    speak: Option<Speak>,
    ahead: VecDeque<(Speech, Job)>,
    /// With the key of its line.
    due: Option<(String, Job)>,
}

impl Studio {
    pub(super) fn new(speak: Option<Speak>) -> Self {
        Self { speak, ahead: VecDeque::new(), due: None }
    }

    pub(super) fn prepare(&mut self, speech: Speech) {
        if let Some(job) = self.take_or_start(&speech) {
            self.ahead.push_back((speech, job));
        }
        if self.ahead.len() > MOST_AHEAD {
            self.ahead.pop_front();
        }
    }

    pub(super) fn begin(&mut self, key: &str, speech: &Speech) {
        self.due = self.take_or_start(speech).map(|job| (key.to_owned(), job));
    }

    pub(super) fn cut(&mut self) {
        self.due = None;
    }

    /// The key and the WAV file of the line that has begun, once that is made or has failed.
    pub(super) async fn made(&mut self) -> (String, Option<Vec<u8>>) {
        let Some((key, job)) = &mut self.due else { return std::future::pending().await };
        let made = job.await.unwrap_or_else(|why| Err(why.to_string()));
        let wav = made.inspect_err(|why| tracing::warn!("the stage uses the browser's speech: {why}")).ok();
        let key = std::mem::take(key);
        self.due = None;
        (key, wav)
    }

    fn take_or_start(&mut self, speech: &Speech) -> Option<Job> {
        match self.ahead.iter().position(|(made, _)| made == speech) {
            Some(place) => self.ahead.remove(place).map(|(_, job)| job),
            None => Some(AbortOnDropHandle::new(tokio::spawn(self.speak.as_ref()?(speech.clone())))),
        }
    }
}
