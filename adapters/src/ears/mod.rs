//! Turning what a robot's microphone sends into the sentences that people said.

mod sentences;

use std::time::Duration;

use reqwest::multipart::{Form, Part};
use serde_json::Value;
use stackchan_protocol::{Language, limits, shorten, text};

pub(crate) use self::sentences::{Cue, Sentences};
use crate::{
    http::{self, Endpoint},
    ogg_opus,
    sound::Sound,
};

const PATIENCE: Duration = Duration::from_secs(10);
const PATIENCE_FOR_A_MESSAGE: Duration = Duration::from_secs(60);
/// More than anyone says in two minutes.
const MESSAGE_CHARS: usize = 3000;
const ANSWER_BYTES: usize = 256 * 1024;
/// What Whisper, which learnt from subtitles, makes of noise.
const PHANTOMS: [&str; 5] =
    ["ご視聴ありがとう", "チャンネル登録", "thanks for watching", "thank you for watching", "subtitles by"];

/// An OpenAI-compatible transcription endpoint, such as whisper.cpp's server.
#[derive(Clone)]
pub struct Transcriber {
    /// Its host, its `/v1`, or the whole route.
    pub endpoint: Endpoint,
    /// Sent with each sentence, such as `gpt-transcribe`.
    pub model: String,
    /// Left out, the service guesses.
    pub language: Option<Language>,
}

impl Transcriber {
    /// Sends it a second of silence.
    pub async fn try_out(&self) -> Result<(), String> {
        self.transcribe(&Sound { rate: sentences::RATE, samples: vec![0.0; sentences::RATE as usize] }).await.map(drop)
    }

    /// The words of a voice message, or none if it was no speech. Ogg, which few services read, is sent as WAV.
    pub async fn transcribe_message(&self, mime_type: &str, file: Vec<u8>) -> Result<String, String> {
        let (file, kind) = match mime_type.trim_start_matches("audio/") {
            "ogg" | "opus" => {
                let decoded = tokio::task::spawn_blocking(move || ogg_opus::decode(&file)).await;
                (decoded.map_err(|why| why.to_string())??.to_wav(), "wav")
            }
            kind => (file, kind.trim_start_matches("x-")),
        };
        let words = self.ask(file, kind, PATIENCE_FOR_A_MESSAGE).await?;
        Ok(shorten(&words, MESSAGE_CHARS).into_owned())
    }

    /// Empty if it was no speech.
    pub(crate) async fn transcribe(&self, sound: &Sound) -> Result<String, String> {
        Ok(shorten(&self.ask(sound.to_wav(), "wav", PATIENCE).await?, limits::HEARD_CHARS).into_owned())
    }

    async fn ask(&self, file: Vec<u8>, kind: &str, patience: Duration) -> Result<String, String> {
        let file = Part::bytes(file)
            .file_name(format!("speech.{kind}"))
            .mime_str(&format!("audio/{kind}"))
            .map_err(|why| why.to_string())?;
        let mut form = Form::new().text("model", self.model.clone()).text("response_format", "json").part("file", file);
        if let Some(language) = self.language {
            form = form.text("language", language.pick("ja", "en"));
        }
        let request = self.endpoint.openai("/audio/transcriptions").multipart(form).timeout(patience);
        let answer: Value = serde_json::from_slice(&http::fetch(request, ANSWER_BYTES).await?).unwrap_or_default();
        answer["text"].as_str().map(words_in).ok_or_else(|| text!("service-not-transcription").in_process_language())
    }
}

/// Without the remarks in brackets, such as `[BLANK_AUDIO]`, that stand for other sounds.
fn words_in(text: &str) -> String {
    let mut depth = 0_usize;
    let is_spoken = |c: &char| {
        depth += usize::from("[(（【".contains(*c));
        let is_outside = depth == 0;
        depth = depth.saturating_sub(usize::from("])）】".contains(*c)));
        is_outside && *c != '♪'
    };
    let words = text.chars().filter(is_spoken).collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ");
    let is_phantom = PHANTOMS.iter().any(|phantom| words.to_lowercase().contains(phantom));
    if is_phantom { String::new() } else { words }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn noise_is_not_taken_for_words() {
        for noise in [" [BLANK_AUDIO]\n", "(音楽)", "♪♪", "ご視聴ありがとうございました", " Thanks for watching!"]
        {
            assert_eq!(words_in(noise), "", "{noise}");
        }
        assert_eq!(words_in(" Hello (laughs)\n there.\n"), "Hello there.");
    }
}
