//! A robot's lines as Opus packets, made ahead where the gateway says what is coming.

use std::{collections::VecDeque, sync::Arc, time::Duration};

use axum::body::Bytes;
use ropus::{Application, Bitrate, Channels, Encoder};
use stackchan_protocol::{AgentId, ParticipantRef, PlayId, text};
use tokio::task::{AbortHandle, JoinSet};

use crate::{
    sound::{Sound, to_i16},
    voices::{Casting, Voices},
};

/// That of the M5's codec.
pub(super) const RATE: u32 = 24_000;
pub(super) const PACKET: Duration = Duration::from_millis(60);
const PACKET_SAMPLES: usize = 1440;
const BITRATE: u32 = 24_000;
/// Its own draft, two lines that wait, and the one that is due.
const LINES_KEPT: usize = 4;

pub(super) type Made = Result<Arc<[Bytes]>, String>;

#[derive(Default)]
pub(super) struct Speech {
    lines: VecDeque<Line>,
    jobs: JoinSet<Made>,
}

struct Line {
    wanted: Wanted,
    job: AbortHandle,
    made: Option<Made>,
    /// The `prepare` that waits for it.
    asked_as: Option<PlayId>,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Wanted {
    text: String,
    casting: Casting,
}

impl Wanted {
    /// A line that the robot only lends its speaker to is said in another voice, the same for each guest.
    pub(super) fn new(text: &str, speaker: &ParticipantRef, robot: &AgentId, mut casting: Casting) -> Self {
        if speaker.id.as_str() != robot.as_str() {
            casting.guest = Some(speaker.id.as_str().bytes().map(usize::from).sum::<usize>() % 7);
        }
        Self { text: text.to_owned(), casting }
    }
}

impl Speech {
    /// Begins to make it, unless that has been done. Returns `asked_as` if it is ready.
    pub(super) fn want(&mut self, voices: Arc<Voices>, wanted: &Wanted, asked_as: Option<PlayId>) -> Option<PlayId> {
        // What failed for a draft that was never played gets another try.
        self.lines.retain(|line| asked_as.is_none() || !matches!(line.made, Some(Err(_))) || line.wanted != *wanted);
        if let Some(line) = self.lines.iter_mut().find(|line| line.wanted == *wanted) {
            if line.made.is_some() {
                return asked_as;
            }
            line.asked_as = asked_as.or(line.asked_as.take());
            return None;
        }
        if self.lines.len() == LINES_KEPT {
            self.lines.pop_front()?.job.abort();
        }

        let Wanted { text, casting } = wanted.clone();
        let job = self.jobs.spawn(async move {
            let sound = voices.speak(&text, &casting).await?;
            tokio::task::spawn_blocking(|| encode(sound)).await.map_err(|why| why.to_string())?
        });
        self.lines.push_back(Line { wanted: wanted.clone(), job, made: None, asked_as });
        None
    }

    /// Hands it over, once it is made.
    pub(super) fn take(&mut self, voices: Arc<Voices>, wanted: &Wanted) -> Option<Made> {
        self.want(voices, wanted, None);
        let place = self.lines.iter().position(|line| line.wanted == *wanted && line.made.is_some())?;
        self.lines.remove(place)?.made
    }

    /// Waits until a job has ended, and returns the `prepare` that this answers.
    pub(super) async fn next_made(&mut self) -> Option<PlayId> {
        let (id, made) = match self.jobs.join_next_with_id().await {
            Some(Ok(ended)) => ended,
            Some(Err(error)) => (error.id(), Err(error.to_string())),
            None => std::future::pending().await,
        };
        let line = self.lines.iter_mut().find(|line| line.job.id() == id)?;
        line.made = Some(made);
        line.asked_as.take()
    }
}

fn encode(sound: Sound) -> Made {
    let samples = sound.tidied()?.at_rate(RATE)?.samples;
    let encoder = Encoder::builder(RATE, Channels::Mono, Application::Voip).bitrate(Bitrate::Bits(BITRATE));
    let mut encoder = encoder.complexity(5).build().expect("these are settings that Opus has");
    let packet = |samples: &[f32]| {
        let mut pcm = [0; PACKET_SAMPLES];
        let mut packet = [0; 1000];
        pcm.iter_mut().zip(samples).for_each(|(to, from)| *to = to_i16(*from));
        let length =
            encoder.encode(&pcm, &mut packet).map_err(|why| text!("running-not-encoded", why).in_process_language())?;
        Ok(Bytes::copy_from_slice(&packet[..length]))
    };
    samples.chunks(PACKET_SAMPLES).map(packet).collect()
}
