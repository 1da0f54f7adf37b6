/// A line as a chat app plays it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct VoiceMessage {
    /// Opus in an Ogg file.
    pub ogg: Vec<u8>,
    /// How long it plays.
    pub duration_ms: u64,
    /// How loud it is from start to end, from 0 to 1,024.
    pub waveform: Vec<u16>,
}
