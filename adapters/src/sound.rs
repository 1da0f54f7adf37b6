//! Mono sound in memory, and the WAV files that services make and take.

use std::{io::Cursor, time::Duration};

use hound::{SampleFormat, WavReader, WavSpec, WavWriter};
use rubato::{Fft, FixedSync, Resampler, audioadapter_buffers::direct::InterleavedSlice};
use stackchan_protocol::text;

/// The largest file that is taken from a synthesiser.
pub(crate) const WAV_BYTES: usize = 24 * 1024 * 1024;
const RATES: std::ops::RangeInclusive<u32> = 8_000..=96_000;
pub(crate) const LONGEST: Duration = Duration::from_secs(120);
/// Of the peak. What is below it at either end is silence.
const SILENCE: f32 = 0.01;
/// Of the silence at either end, so that no consonant is cut.
const KEPT_SILENCE: Duration = Duration::from_millis(30);
const PEAK: f32 = 0.85;

#[derive(Debug, Clone, Default)]
pub(crate) struct Sound {
    pub(crate) rate: u32,
    /// From -1 to 1.
    pub(crate) samples: Vec<f32>,
}

impl Sound {
    pub(crate) fn from_wav(mut wav: Vec<u8>) -> Result<Self, String> {
        state_true_length(&mut wav);
        let not_wav = |why: hound::Error| text!("voice-not-wav", why).in_process_language();
        let mut reader = WavReader::new(Cursor::new(wav)).map_err(not_wav)?;
        let spec = reader.spec();
        if !RATES.contains(&spec.sample_rate) || u64::from(reader.duration() / spec.sample_rate) > LONGEST.as_secs() {
            return Err(text!("voice-out-of-range", seconds = LONGEST.as_secs()).in_process_language());
        }
        let scale = 0.5_f32.powi(i32::from(spec.bits_per_sample) - 1);
        let samples: Result<Vec<f32>, _> = match spec.sample_format {
            SampleFormat::Float => reader.samples().collect(),
            SampleFormat::Int => reader.samples::<i32>().map(|sample| sample.map(|it| it as f32 * scale)).collect(),
        };
        let mix = |frame: &[f32]| Some(frame.iter().sum::<f32>() / frame.len() as f32).filter(|it| it.is_finite());
        let samples = samples.map_err(not_wav)?.chunks(spec.channels.into()).map(|it| mix(it).unwrap_or(0.0)).collect();
        Ok(Self { rate: spec.sample_rate, samples })
    }

    pub(crate) fn to_wav(&self) -> Vec<u8> {
        let spec =
            WavSpec { channels: 1, sample_rate: self.rate, bits_per_sample: 16, sample_format: SampleFormat::Int };
        let mut wav = Cursor::new(Vec::new());
        let written = WavWriter::new(&mut wav, spec).and_then(|mut writer| {
            self.samples.iter().try_for_each(|sample| writer.write_sample(to_i16(*sample)))?;
            writer.finalize()
        });
        written.expect("it is written to memory");
        wav.into_inner()
    }

    /// As loud as every other voice, and without the silence that synthesisers put around a sentence.
    pub(crate) fn tidied(self) -> Result<Self, String> {
        let peak = self.samples.iter().fold(0.0_f32, |peak, sample| peak.max(sample.abs()));
        let is_loud = |sample: &f32| sample.abs() > (peak * SILENCE).max(0.001);
        let loud = self.samples.iter().position(is_loud).zip(self.samples.iter().rposition(is_loud));
        let (first, last) = loud.ok_or_else(|| text!("voice-silent").in_process_language())?;
        let kept = (KEPT_SILENCE.as_secs_f32() * self.rate as f32) as usize;
        let sound = &self.samples[first.saturating_sub(kept)..self.samples.len().min(last + kept)];
        Ok(Self { samples: sound.iter().map(|sample| sample * PEAK / peak).collect(), ..self })
    }

    pub(crate) fn at_rate(self, rate: u32) -> Result<Self, String> {
        if self.rate == rate {
            return Ok(self);
        }
        let failed = |why: &dyn std::error::Error| text!("running-not-resampled", why).in_process_language();
        let mut resampler = Fft::<f32>::new(self.rate as usize, rate as usize, 1024, 1, FixedSync::Input)
            .map_err(|why| failed(&why))?;
        let input = InterleavedSlice::new(&self.samples, 1, self.samples.len()).map_err(|why| failed(&why))?;
        let output = resampler.process_all(&input, self.samples.len(), None).map_err(|why| failed(&why))?;
        Ok(Self { rate, samples: output.take_data() })
    }
}

pub(crate) fn to_i16(sample: f32) -> i16 {
    (sample * f32::from(i16::MAX)) as i16
}

/// One that was streamed states a made-up length, since its own was not known yet.
fn state_true_length(wav: &mut [u8]) {
    let mut at = 12;
    while let Some(&[a, b, c, d]) = wav.get(at + 4..at + 8) {
        let stated = u32::from_le_bytes([a, b, c, d]) as usize;
        let left = wav.len() - at - 8;
        if wav[at..].starts_with(b"data") && (stated == 0 || stated > left) {
            // Whole frames, of up to two channels of 32 bits.
            return wav[at + 4..at + 8].copy_from_slice(&((left - left % 24) as u32).to_le_bytes());
        }
        at += 8 + stated.min(left).next_multiple_of(2);
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;

    pub(crate) fn tone(rate: u32, length: Duration) -> Sound {
        let sample = |index| (index as f32 * 440.0 * std::f32::consts::TAU / rate as f32).sin() * 0.2;
        Sound { rate, samples: (0..(length.as_secs_f32() * rate as f32) as usize).map(sample).collect() }
    }

    #[test]
    fn a_streamed_file_is_read_trimmed_and_resampled_at_its_own_pitch() {
        let mut padded = tone(22_050, Duration::from_secs(1));
        padded.samples.splice(0..0, vec![0.0; 11_025]);
        let mut wav = padded.to_wav();
        wav[40..44].fill(0xff);
        let sound = Sound::from_wav(wav).unwrap().tidied().unwrap().at_rate(24_000).unwrap();
        assert!((1020..1040).contains(&(sound.samples.len() / 24)), "{}", sound.samples.len());
        let waves = sound.samples.windows(2).filter(|pair| pair[0] < 0.4 && pair[1] >= 0.4).count();
        assert!((438..=441).contains(&waves), "{waves}");
    }

    #[test]
    fn fuzz_wav_files() {
        let wav = tone(8000, Duration::from_millis(5)).to_wav();
        crate::fuzz::with_bytes(&[&wav], |bytes| Sound::from_wav(bytes.to_vec()).and_then(Sound::tidied).is_ok());
    }

    #[test]
    fn what_is_no_sound_is_named() {
        assert!(Sound::from_wav(b"ID3 an mp3 file, as it happens".to_vec()).unwrap_err().contains("not a WAV"));
        assert!(Sound { rate: 8000, samples: vec![0.0; 800] }.tidied().unwrap_err().contains("silent"));
    }
}
