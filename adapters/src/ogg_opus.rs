//! Opus in an Ogg file (RFC 7845), as chat apps record and play voice messages.

use std::io::Cursor;

use ogg::{PacketReader, PacketWriteEndInfo, PacketWriter};
use ropus::{Application, Bitrate, Channels, DecodeMode, Decoder, Encoder};
use stackchan_protocol::{VoiceMessage, text};

use crate::sound::{LONGEST, Sound};

/// Positions in the file count at this rate, whatever the sound's own is.
const FILE_RATE: u32 = 48_000;
/// What transcription models take.
const HEARD_RATE: u32 = 16_000;
const SPOKEN_RATE: u32 = 24_000;
const BITRATE: u32 = 24_000;
/// 20 ms.
const FRAME: usize = 480;
/// 120 ms, the longest that a packet can be.
const MOST_IN_A_PACKET: usize = 1920;
const HEAD: &[u8] = b"OpusHead";
/// With no vendor and no comments.
const TAGS: &[u8] = b"OpusTags\0\0\0\0\0\0\0\0";
const SERIAL: u32 = 1;
const WAVEFORM_BARS: usize = 100;
const LOUDEST_BAR: f32 = 1024.0;

pub(crate) fn decode(file: &[u8]) -> Result<Sound, String> {
    let not_opus = || text!("voice-not-opus").in_process_language();
    let mut packets = PacketReader::new(Cursor::new(file));
    let mut next = || packets.read_packet().map_err(|_| not_opus());
    next()?.filter(|first| first.data.starts_with(HEAD)).ok_or_else(not_opus)?;
    let _tags = next()?;
    let mut decoder = Decoder::new(HEARD_RATE, Channels::Mono).expect("Opus has this rate");
    let mut samples = Vec::new();
    let mut decoded = [0.0; MOST_IN_A_PACKET];
    while let Some(packet) = next()? {
        let count = decoder.decode_float(&packet.data, &mut decoded, DecodeMode::Normal).map_err(|_| not_opus())?;
        samples.extend(&decoded[..count]);
        if samples.len() as u64 / u64::from(HEARD_RATE) > LONGEST.as_secs() {
            return Err(text!("voice-out-of-range", seconds = LONGEST.as_secs()).in_process_language());
        }
    }
    Ok(Sound { rate: HEARD_RATE, samples })
}

pub(crate) fn encode(sound: Sound) -> Result<VoiceMessage, String> {
    let mut samples = sound.at_rate(SPOKEN_RATE)?.samples;
    let mut message = VoiceMessage::default();
    message.duration_ms = samples.len() as u64 * 1000 / u64::from(SPOKEN_RATE);
    let peak = |bar: &[f32]| bar.iter().fold(0.0_f32, |peak, sample| peak.max(sample.abs())).min(1.0);
    let bars = samples.chunks(samples.len().div_ceil(WAVEFORM_BARS).max(1));
    message.waveform = bars.map(|bar| (peak(bar) * LOUDEST_BAR) as u16).collect();

    let encoder = Encoder::builder(SPOKEN_RATE, Channels::Mono, Application::Voip).bitrate(Bitrate::Bits(BITRATE));
    let mut encoder = encoder.complexity(5).build().expect("these are settings that Opus has");
    let in_file = |count: usize| count as u64 * u64::from(FILE_RATE / SPOKEN_RATE);
    // The encoder's delay is skipped at the start, so the end needs as much more.
    let delay = encoder.lookahead() as usize;
    let length = samples.len() + delay;
    samples.resize(length.next_multiple_of(FRAME), 0.0);

    let mut writer = PacketWriter::new(&mut message.ogg);
    let mut write = |packet: Vec<u8>, end, position| {
        writer.write_packet(packet, SERIAL, end, position).expect("it is written to memory")
    };
    write(head(in_file(delay) as u16), PacketWriteEndInfo::EndPage, 0);
    write(TAGS.to_vec(), PacketWriteEndInfo::EndPage, 0);
    for (number, frame) in (1..).zip(samples.chunks(FRAME)) {
        let mut packet = [0; 1000];
        let bytes = encoder
            .encode_float(frame, &mut packet)
            .map_err(|why| text!("running-not-encoded", why).in_process_language())?;
        let done = length.min(number * FRAME);
        let end = if done == length { PacketWriteEndInfo::EndStream } else { PacketWriteEndInfo::NormalPacket };
        write(packet[..bytes].to_vec(), end, in_file(done));
    }
    drop(writer);
    Ok(message)
}

fn head(skipped: u16) -> Vec<u8> {
    let version_and_channels = [1, 1];
    let gain_and_mapping = [0, 0, 0];
    [HEAD, &version_and_channels, &skipped.to_le_bytes(), &SPOKEN_RATE.to_le_bytes(), &gain_and_mapping].concat()
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::sound::tests::tone;

    #[test]
    fn a_message_keeps_its_length_and_pitch_and_its_waveform_shows_the_silence() {
        let mut sound = tone(SPOKEN_RATE, Duration::from_secs(1));
        sound.samples.extend([0.0; SPOKEN_RATE as usize]);
        let message = encode(sound).unwrap();
        assert_eq!(
            (message.duration_ms, message.waveform.len(), message.waveform[25], message.waveform[75]),
            (2000, 100, 204, 0)
        );
        let heard = decode(&message.ogg).unwrap().samples;
        let waves = heard.windows(2).filter(|pair| pair[0] < 0.1 && pair[1] >= 0.1).count();
        assert!((430..=445).contains(&waves) && (2000..2030).contains(&(heard.len() / 16)), "{waves} {}", heard.len());
        assert!(decode(b"ID3 an mp3 file").unwrap_err().contains("not Opus"));
    }

    #[test]
    fn fuzz_voice_messages() {
        let message = encode(tone(SPOKEN_RATE, Duration::from_millis(30))).unwrap();
        crate::fuzz::with_bytes(&[&message.ogg], |bytes| decode(bytes).is_ok());
    }
}
