//! What becomes of a robot's microphone. It streams whether or not anyone wants it, so mostly it is thrown away.

use std::time::Duration;

use stackchan_protocol::{DeviceFrame, Heard};
use tokio::{task::JoinSet, time::Instant};

use crate::ears::{Cue, Sentences, Transcriber};

/// For a robot's last syllable to leave the hall, and the microphone's queue.
const ECHO: Duration = Duration::from_millis(300);
/// Sentences at the service at once. More are dropped.
const MOST_IN_HAND: usize = 2;

#[derive(Default)]
pub(super) struct Microphone {
    transcriber: Option<Transcriber>,
    /// `None` while a robot of the venue speaks, and until the gateway has said that none does.
    open_from: Option<Instant>,
    sentences: Option<Box<Sentences>>,
    transcriptions: JoinSet<(Instant, Result<String, String>)>,
}

impl Microphone {
    /// A sentence that a robot talks into is dropped.
    pub(super) fn note_sounding(&mut self, is_sounding: bool) {
        self.open_from = if is_sounding { None } else { Some(Instant::now() + ECHO) };
        self.sentences = None;
    }

    /// With no transcriber, the robot is not listening.
    pub(super) fn take(&mut self, packet: &[u8], transcriber: Option<Transcriber>) -> Option<DeviceFrame> {
        self.transcriber = transcriber;
        if self.transcriber.is_none() || self.open_from.is_none_or(|from| Instant::now() < from) {
            self.sentences = None;
            return None;
        }
        let cue = self.sentences.get_or_insert_with(|| Box::new(Sentences::new())).take(packet)?;
        self.follow(cue)
    }

    /// The robot has stopped recording.
    pub(super) fn stop(&mut self) {
        if let Some(cue) = self.sentences.take().and_then(|mut sentences| sentences.end()) {
            self.follow(cue);
        }
    }

    /// A failure is told as an empty sentence, since the robots are waiting.
    pub(super) async fn next_heard(&mut self) -> DeviceFrame {
        let Some(done) = self.transcriptions.join_next().await else { return std::future::pending().await };
        let (ended_at, text) = done.unwrap_or_else(|why| (Instant::now(), Err(why.to_string())));
        let text =
            text.inspect_err(|why| tracing::warn!("a sentence could not be transcribed: {why}")).unwrap_or_default();
        DeviceFrame::Heard(Heard { conversation_id: None, text, age_ms: Some(ended_at.elapsed().as_millis() as u64) })
    }

    fn follow(&mut self, cue: Cue) -> Option<DeviceFrame> {
        let Cue::Ended(sound, ago) = cue else { return Some(DeviceFrame::Hearing) };
        if self.transcriptions.len() >= MOST_IN_HAND {
            return None;
        }
        let transcriber = self.transcriber.clone()?;
        let ended_at = Instant::now() - ago;
        self.transcriptions.spawn(async move { (ended_at, transcriber.transcribe(&sound).await) });
        None
    }
}
