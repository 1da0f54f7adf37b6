//! Speech for robots that cannot make their own, with another speaker for each robot.

mod command;
mod installed;
mod openai;
mod voice;
mod voicevox;

use std::{
    collections::VecDeque,
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use stackchan_protocol::{Language, VoiceMessage, limits, text};
use stackchan_speech::fillers;

pub use self::voice::{Casting, Engine, Voice};
use crate::{ogg_opus, sound::Sound};

/// Just within what a draft waits for its sound.
const PATIENCE: Duration = Duration::from_millis(limits::PREPARE_MS - 500);
const MOST_FILLERS_KEPT: usize = 64;

/// In the order in which they are preferred.
pub struct Voices {
    voices: Vec<Voice>,
    /// They are wanted at a moment's notice, and are few.
    fillers: Mutex<VecDeque<(String, Casting, Sound)>>,
}

impl Voices {
    /// These, and after them the synthesisers that this machine has.
    pub fn with_installed(mut configured: Vec<Voice>) -> Self {
        for voice in installed::voices() {
            if configured.iter().all(|other| other.name != voice.name) {
                configured.push(voice);
            }
        }
        Self::only(configured)
    }

    pub(crate) fn only(voices: Vec<Voice>) -> Self {
        Self { voices, fillers: Mutex::default() }
    }

    /// The most preferred comes first.
    pub fn iter(&self) -> impl Iterator<Item = &Voice> {
        self.voices.iter()
    }

    /// Whether one is made for Japanese.
    pub fn has_japanese(&self) -> bool {
        self.iter().any(|voice| voice.language == Some(Language::Ja))
    }

    /// A line as a WAV file.
    pub async fn record(&self, text: &str, casting: &Casting) -> Result<Vec<u8>, String> {
        Ok(self.speak(text, casting).await?.tidied()?.to_wav())
    }

    /// The same for a chat app.
    pub async fn record_message(&self, text: &str, casting: &Casting) -> Result<VoiceMessage, String> {
        let sound = self.speak_within(text, casting, voice::LOAD_PATIENCE).await?;
        tokio::task::spawn_blocking(|| ogg_opus::encode(sound.tidied()?)).await.map_err(|why| why.to_string())?
    }

    /// Makes a robot's fillers. That also has an engine load the robot's speaker, which may take longer than a turn.
    pub async fn warm(&self, casting: &Casting, language: Language) -> Result<(), String> {
        for filler in fillers(language) {
            self.speak_within(&filler, casting, voice::LOAD_PATIENCE).await?;
        }
        Ok(())
    }

    /// What this machine lacks to speak Japanese. Half an Open JTalk is told of even if none `is_needed`.
    pub fn why_no_japanese(&self, is_needed: bool) -> Option<String> {
        let first = self.iter().find(|voice| voice.language != Some(Language::En));
        let why = match installed::open_jtalk_lacks() {
            _ if first.is_some_and(|voice| !voice.is_espeak()) => return None,
            Some(variable) => text!("voice-open-jtalk-incomplete", variable),
            None if first.is_some() && is_needed => text!("voice-kanji-to-espeak"),
            None => return None,
        };
        Some(why.in_process_language())
    }

    pub(crate) async fn speak(&self, text: &str, casting: &Casting) -> Result<Sound, String> {
        self.speak_within(text, casting, PATIENCE).await
    }

    async fn speak_within(&self, text: &str, casting: &Casting, patience: Duration) -> Result<Sound, String> {
        if let Some((.., sound)) = self.fillers().iter().find(|(kept, of, _)| kept == text && of == casting) {
            return Ok(sound.clone());
        }
        let sound = self.make(text, casting, patience).await?;
        if fillers(Language::of(text)).iter().any(|filler| filler == text) {
            let mut kept = self.fillers();
            kept.truncate(MOST_FILLERS_KEPT - 1);
            kept.push_front((text.to_owned(), casting.clone(), sound.clone()));
        }
        Ok(sound)
    }

    fn fillers(&self) -> MutexGuard<'_, VecDeque<(String, Casting, Sound)>> {
        self.fillers.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn make(&self, text: &str, casting: &Casting, patience: Duration) -> Result<Sound, String> {
        let chosen =
            casting.voice.as_deref().map(|it| it.split_once(':').map_or((it, None), |(name, of)| (name, Some(of))));
        let speaks_it = |voice: &&Voice| voice.language.is_none_or(|language| language == Language::of(text));
        let named = chosen.and_then(|(name, _)| self.iter().find(|voice| voice.name == name));
        let voice = named.filter(speaks_it).or_else(|| self.iter().find(speaks_it)).or(named).or(self.voices.first());
        let voice = voice.ok_or_else(|| text!("voice-none").in_process_language())?;
        let speaker = chosen.filter(|(name, _)| *name == voice.name).and_then(|(_, speaker)| speaker);
        let sound = voice.speak_within(text, speaker, casting, patience).await;
        sound.map_err(|why| text!("voice-failed", name = voice.name, why).in_process_language())
    }
}
