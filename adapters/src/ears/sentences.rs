//! Where a sentence begins and ends in a stream of Opus packets.

use std::time::Duration;

use earshot::Detector;
use ropus::{Channels, DecodeMode, Decoder};

use crate::sound::Sound;

pub(super) const RATE: u32 = 16_000;
/// 16 ms, which is what the detector takes. The counts below are of these.
const STEP: usize = 256;
/// Of the last 16, so that a knock begins no sentence.
const VOICED_TO_BEGIN: u32 = 10;
const KEPT_BEFORE: usize = 32;
const SILENT_TO_END: usize = 44;
/// 8 s, which leaves time to transcribe it while the robots still wait.
const LONGEST: usize = 500;
/// 120 ms, the longest Opus packet.
const PACKET_SAMPLES: usize = 1920;

pub(crate) struct Sentences {
    decoder: Decoder,
    detector: Box<Detector>,
    samples: Vec<i16>,
    /// How many of the samples the detector has had.
    judged: usize,
    /// A bit for each of the last steps.
    voiced: u16,
    /// Within a sentence: the steps since the last voiced one.
    silent: Option<usize>,
}

pub(crate) enum Cue {
    Began,
    /// With how long ago.
    Ended(Sound, Duration),
}

impl Sentences {
    pub(crate) fn new() -> Self {
        let decoder = Decoder::new(RATE, Channels::Mono).expect("Opus has this rate");
        Self { decoder, detector: Box::default(), samples: Vec::new(), judged: 0, voiced: 0, silent: None }
    }

    /// A packet that is not Opus is passed over.
    pub(crate) fn take(&mut self, packet: &[u8]) -> Option<Cue> {
        let mut decoded = [0; PACKET_SAMPLES];
        let count = self.decoder.decode(packet, &mut decoded, DecodeMode::Normal).ok()?;
        self.samples.extend(&decoded[..count]);
        while let Some(step) = self.samples.get(self.judged..self.judged + STEP) {
            let is_voiced = self.detector.predict_i16(step) >= 0.5;
            self.judged += STEP;
            self.voiced = self.voiced << 1 | u16::from(is_voiced);
            match &mut self.silent {
                Some(silent) => {
                    *silent = if is_voiced { 0 } else { *silent + 1 };
                    if *silent >= SILENT_TO_END || self.judged >= LONGEST * STEP {
                        return self.end();
                    }
                }
                None if self.voiced.count_ones() >= VOICED_TO_BEGIN => {
                    self.silent = Some(0);
                    return Some(Cue::Began);
                }
                None if self.judged > KEPT_BEFORE * STEP => {
                    self.samples.drain(..STEP);
                    self.judged -= STEP;
                }
                None => {}
            }
        }
        None
    }

    /// Ends the sentence that has begun, if one has.
    pub(crate) fn end(&mut self) -> Option<Cue> {
        let ago = Duration::from_millis(16) * self.silent.take()? as u32;
        self.judged = 0;
        self.voiced = 0;
        let samples = self.samples.drain(..).map(|sample| f32::from(sample) / 32_768.0).collect();
        Some(Cue::Ended(Sound { rate: RATE, samples }, ago))
    }
}

#[cfg(test)]
mod tests {
    use ropus::{Application, Encoder};

    use super::*;

    #[test]
    fn fuzz_microphone_packets() {
        let mut encoder = Encoder::builder(RATE, Channels::Mono, Application::Voip).build().unwrap();
        let packets = [3, 40, 300].map(|pitch| {
            let pcm = Vec::from_iter((0..960).map(|at| (at * pitch % 8000) as i16));
            let mut packet = [0; 1000];
            let length = encoder.encode(&pcm, &mut packet).unwrap();
            packet[..length].to_vec()
        });
        let mut sentences = Sentences::new();
        crate::fuzz::with_bytes(&packets.each_ref().map(Vec::as_slice), |packet| {
            let before = sentences.samples.len();
            sentences.take(packet);
            assert!(sentences.samples.len() <= LONGEST * STEP + 2 * PACKET_SAMPLES);
            sentences.samples.len() != before
        });
    }
}
