//! One synthesiser, and which of its speakers says a line.

use std::time::Duration;

use stackchan_protocol::{Language, text};
use tokio::{sync::OnceCell, time::timeout};

use super::{command, openai, voicevox};
use crate::{http::Endpoint, sound::Sound};

/// For the first use of a speaker, which VOICEVOX then loads.
pub(super) const LOAD_PATIENCE: Duration = Duration::from_secs(120);

/// A named synthesiser with its speakers.
pub struct Voice {
    pub(super) name: String,
    engine: Engine,
    /// `None` for both.
    pub(super) language: Option<Language>,
    speakers: OnceCell<Vec<String>>,
}

/// How a voice turns text into sound.
#[non_exhaustive]
pub enum Engine {
    /// A VOICEVOX engine, or one that copies its routes.
    Voicevox(Endpoint),
    /// An OpenAI-compatible speech endpoint.
    OpenAi {
        /// Its host, its `/v1`, or the whole route.
        endpoint: Endpoint,
        /// Sent with each line, such as `tts-1`.
        model: String,
    },
    /// A program and its arguments, in which `{speaker}`, `{language}` and `{output}` are filled in. The speaker is
    /// in its variable `SPEAKER` too.
    Command(Vec<String>),
    /// A beep in place of speech.
    #[cfg(test)]
    Tone {
        /// How long the beep lasts for each character.
        per_char: Duration,
        /// How long it takes to make.
        takes: Duration,
    },
}

/// Which voice a robot has.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Casting {
    /// A voice's name, and after a colon one of its speakers. Left out, the first that speaks the line's language.
    pub voice: Option<String>,
    /// Picks the speaker, if none is named.
    pub number: usize,
    /// The line is a guest's, and this picks one of the other speakers for it.
    pub guest: Option<usize>,
}

impl Voice {
    /// With no `speakers`, the engine's own are used.
    pub fn new(name: String, engine: Engine, language: Option<Language>, speakers: Vec<String>) -> Self {
        let language = language.or(matches!(engine, Engine::Voicevox(_)).then_some(Language::Ja));
        Self { name, engine, language, speakers: OnceCell::new_with((!speakers.is_empty()).then_some(speakers)) }
    }

    /// What a [`Casting`] calls it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Has it make a word.
    pub async fn try_out(&self) -> Result<(), String> {
        let word = text!("adapter-trial-word").in_language(self.language.unwrap_or(Language::En));
        self.speak_within(&word, None, &Casting::default(), LOAD_PATIENCE).await?.tidied().map(drop)
    }

    /// A greeting in its own language, or else in this one, as a WAV file.
    pub async fn sample(&self, language: Language) -> Result<Vec<u8>, String> {
        let words = text!("adapter-voice-sample").in_language(self.language.unwrap_or(language));
        Ok(self.speak_within(&words, None, &Casting::default(), LOAD_PATIENCE).await?.tidied()?.to_wav())
    }

    /// Asks its engine for them, unless they were given.
    pub async fn speakers(&self) -> Result<&[String], String> {
        Ok(self.speakers.get_or_try_init(|| self.own_speakers()).await?)
    }

    /// The same with one speaker.
    pub async fn try_speaker(&self, speaker: &str) -> Result<(), String> {
        let word = text!("adapter-trial-word").in_language(self.language.unwrap_or(Language::En));
        let sound = self.speak_within(&word, Some(speaker), &Casting::default(), LOAD_PATIENCE).await;
        let failed = |why| text!("voice-speaker-failed", speaker, why).in_process_language();
        sound.and_then(Sound::tidied).map(drop).map_err(failed)
    }

    pub(super) fn is_espeak(&self) -> bool {
        matches!(&self.engine, Engine::Command(command) if command.first().is_some_and(|program| program.contains("espeak")))
    }

    pub(super) async fn speak_within(
        &self,
        text: &str,
        speaker: Option<&str>,
        casting: &Casting,
        patience: Duration,
    ) -> Result<Sound, String> {
        let late = |_| Err(text!("voice-late", seconds = patience.as_secs_f32()).in_process_language());
        timeout(patience, self.speak(text, speaker, casting)).await.unwrap_or_else(late)
    }

    async fn speak(&self, text: &str, speaker: Option<&str>, casting: &Casting) -> Result<Sound, String> {
        let speakers = self.speakers().await?;
        let own = speaker.unwrap_or(&speakers[casting.number % speakers.len()]);
        let others = || speakers.iter().map(String::as_str).filter(|other| *other != own).cycle();
        let speaker = casting.guest.and_then(|guest| others().nth(guest)).unwrap_or(own);
        match &self.engine {
            Engine::Voicevox(endpoint) => voicevox::speak(endpoint, text, speaker).await,
            Engine::OpenAi { endpoint, model } => openai::speak(endpoint, model, text, speaker).await,
            Engine::Command(command) => command::speak(command, text, speaker).await,
            #[cfg(test)]
            Engine::Tone { per_char, takes } => {
                tokio::time::sleep(*takes).await;
                Ok(crate::sound::tests::tone(24_000, *per_char * text.chars().count() as u32))
            }
        }
    }

    /// Never none.
    async fn own_speakers(&self) -> Result<Vec<String>, String> {
        match &self.engine {
            Engine::Voicevox(endpoint) => voicevox::speakers(endpoint).await,
            Engine::OpenAi { .. } => Ok(openai::SPEAKERS.map(str::to_owned).into()),
            _ => Ok(vec![String::new()]),
        }
    }
}
