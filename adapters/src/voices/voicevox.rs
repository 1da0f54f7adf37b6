//! A VOICEVOX engine, or one of those that copy its routes.

use reqwest::{Method, header};
use serde::Deserialize;
use stackchan_protocol::text;

use crate::{
    http::{Endpoint, fetch},
    sound::{Sound, WAV_BYTES},
};

const JSON_BYTES: usize = 4 * 1024 * 1024;

#[derive(Deserialize)]
struct Character {
    name: String,
    styles: Vec<Style>,
}

#[derive(Deserialize)]
struct Style {
    id: i64,
    #[serde(rename = "type")]
    kind: Option<String>,
}

pub(super) async fn speak(engine: &Endpoint, text: &str, speaker: &str) -> Result<Sound, String> {
    let query = engine.request(Method::POST, "/audio_query", &[("text", text), ("speaker", speaker)]);
    let query = fetch(query.header(header::CONTENT_LENGTH, 0), JSON_BYTES).await?;
    let synthesis = engine.request(Method::POST, "/synthesis", &[("speaker", speaker)]);
    Sound::from_wav(fetch(synthesis.header(header::CONTENT_TYPE, "application/json").body(query), WAV_BYTES).await?)
}

/// Each character's first style, since two styles of one sound like the same robot.
pub(super) async fn speakers(engine: &Endpoint) -> Result<Vec<String>, String> {
    let listed = fetch(engine.request(Method::GET, "/speakers", &[]), JSON_BYTES).await?;
    let characters: Vec<Character> = serde_json::from_slice(&listed).unwrap_or_default();
    let talks = |style: &&Style| style.kind.as_deref().is_none_or(|kind| kind == "talk");
    let styles = characters.iter().filter_map(|character| character.styles.iter().find(talks));
    let speakers: Vec<_> = styles.map(|style| style.id.to_string()).collect();
    if speakers.is_empty() {
        return Err(text!("voice-no-speakers").in_process_language());
    }
    let names: Vec<_> = characters.iter().take(8).map(|character| &character.name).collect();
    tracing::info!("VOICEVOX's characters must be credited. Robots get them in this order: {names:?}");
    Ok(speakers)
}
