use crate::Millis;

/// What the host needs to know of the venue's sound.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Air {
    /// Since when it has been silent, if it is.
    pub(crate) idle_since: Option<Millis>,
    /// With no shell and no stage anywhere, the talk goes at the pace of text.
    pub(crate) has_voices: bool,
}
