//! What a venue does for the people in its rooms, beside the talk.

use std::sync::Arc;

use futures_util::future::BoxFuture;
use stackchan_protocol::VoiceMessage;

use crate::{RoomFile, Speech};

/// A part of the [`Fittings`](crate::Fittings). The default has none of them.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct RoomServices {
    /// Otherwise nothing of a direct chat with a robot is heard at the venue.
    pub says_direct_chats_aloud: bool,
    /// With none, whoever sends a voice message is told that the venue cannot listen.
    pub transcribe: Option<Transcribe>,
    /// With this, a robot's answer to a voice message is followed by its sound.
    pub record: Option<RecordVoice>,
}

/// Finds the words of a voice message, which may be none, or says why it cannot.
pub type Transcribe = Arc<dyn Fn(RoomFile) -> BoxFuture<'static, Result<String, String>> + Send + Sync>;

/// Makes a voice message, or says why it cannot.
pub type RecordVoice = Arc<dyn Fn(Speech) -> BoxFuture<'static, Result<VoiceMessage, String>> + Send + Sync>;
