//! An OpenAI-compatible speech endpoint.

use serde_json::json;

use crate::{
    http::{Endpoint, fetch},
    sound::{Sound, WAV_BYTES},
};

/// Those that every model of OpenAI's has, and that most copies know by name.
pub(super) const SPEAKERS: [&str; 6] = ["nova", "echo", "shimmer", "fable", "alloy", "onyx"];

pub(super) async fn speak(endpoint: &Endpoint, model: &str, text: &str, speaker: &str) -> Result<Sound, String> {
    let request = json!({"model": model, "input": text, "voice": speaker, "response_format": "wav"});
    Sound::from_wav(fetch(endpoint.openai("/audio/speech").json(&request), WAV_BYTES).await?)
}
