//! Voice messages that are being transcribed, and the answers to them that are being given a voice.

use std::collections::VecDeque;

use base64::{Engine as _, prelude::BASE64_STANDARD};
use stackchan_link::{Answer, Favour};
use stackchan_protocol::{AgentId, ConversationEvent, ConversationId, EventId, EventKey, Text, text};
use tokio::task::JoinSet;

use crate::{RecordVoice, Speech, Transcribe, line::Line, room_file};

/// Of each kind of work.
const MOST_AT_ONCE: usize = 4;
const MOST_REMEMBERED: usize = 64;

#[derive(Default)]
pub(super) struct VoiceMail {
    transcribe: Option<Transcribe>,
    record: Option<RecordVoice>,
    /// The latest voice messages, whoever transcribes them.
    recent: VecDeque<EventId>,
    transcribing: JoinSet<Transcribed>,
    recording: JoinSet<()>,
}

pub(super) struct Transcribed {
    pub(super) conversation: ConversationId,
    pub(super) line: EventKey,
    pub(super) words: Result<String, String>,
}

impl VoiceMail {
    pub(super) fn equip(&mut self, transcribe: Option<Transcribe>, record: Option<RecordVoice>) {
        self.transcribe = transcribe;
        self.record = record;
    }

    pub(super) fn note_message(&mut self, id: &EventId) {
        self.recent.truncate(MOST_REMEMBERED - 1);
        self.recent.push_front(id.clone());
    }

    /// Or says, for the room, why not.
    pub(super) fn begin_to_transcribe(
        &mut self,
        way: Line,
        conversation: ConversationId,
        line: &ConversationEvent,
    ) -> Result<(), Text> {
        let transcribe = self.transcribe.clone().ok_or_else(|| text!("room-voice-no-ears"))?;
        if self.transcribing.len() >= MOST_AT_ONCE {
            return Err(text!("room-voice-busy"));
        }
        let file = line.content["url"].as_str().and_then(|url| url.rsplit('/').next()).unwrap_or_default().to_owned();
        let line = line.key();
        self.transcribing.spawn(async move {
            let words = async { transcribe(room_file::fetch(&way, &file).await?).await };
            Transcribed { conversation, line, words: words.await }
        });
        Ok(())
    }

    pub(super) async fn next_transcribed(&mut self) -> Option<Transcribed> {
        self.transcribing.join_next().await?.ok()
    }

    /// Whether the line answers a voice message, and can be given a voice.
    pub(super) fn wants_a_voice_for(&self, line: &ConversationEvent) -> bool {
        self.record.is_some() && line.is_line() && line.answers.iter().any(|asked| self.recent.contains(asked))
    }

    /// The line is in the room as text whatever becomes of this.
    pub(super) fn give_a_voice(&mut self, way: Line, agent: AgentId, line: &ConversationEvent, speech: Speech) {
        let Some(record) = self.record.clone() else { return };
        while self.recording.try_join_next().is_some() {}
        if self.recording.len() >= MOST_AT_ONCE {
            return tracing::warn!("{agent} answers with no voice message, since {MOST_AT_ONCE} are being made");
        }
        let conversation = line.conversation_id.clone();
        let event_id = line.event_id.clone();
        self.recording.spawn(async move {
            let answer = match record(speech).await {
                Ok(sound) => {
                    let base64 = BASE64_STANDARD.encode(sound.ogg);
                    let agent = agent.clone();
                    way.ask(Favour::PostVoice {
                        conversation,
                        agent,
                        event_id,
                        base64,
                        duration_ms: sound.duration_ms,
                        waveform: sound.waveform,
                    })
                    .await
                }
                Err(why) => Answer::Failed { why },
            };
            if let Answer::Failed { why } = answer {
                tracing::warn!("{agent} answers with no voice message: {why}");
            }
        });
    }
}
