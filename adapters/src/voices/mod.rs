//! Speech for robots that cannot make their own, with another speaker for each robot.

mod command;
mod installed;
mod openai;
mod voice;
mod voicevox;

use stackchan_protocol::{Language, text};

pub use self::voice::{Casting, Engine, Voice};
use crate::sound::Sound;

/// In the order in which they are preferred.
pub struct Voices(Vec<Voice>);

impl Voices {
    /// These, and after them the synthesisers that this machine has.
    pub fn with_installed(mut configured: Vec<Voice>) -> Self {
        for voice in installed::voices() {
            if configured.iter().all(|other| other.name != voice.name) {
                configured.push(voice);
            }
        }
        Self(configured)
    }

    #[cfg(test)]
    pub(crate) fn only(voices: Vec<Voice>) -> Self {
        Self(voices)
    }

    /// The most preferred comes first.
    pub fn iter(&self) -> impl Iterator<Item = &Voice> {
        self.0.iter()
    }

    /// Whether one is made for Japanese.
    pub fn has_japanese(&self) -> bool {
        self.iter().any(|voice| voice.language == Some(Language::Ja))
    }

    /// A line as a WAV file.
    pub async fn record(&self, text: &str, casting: &Casting) -> Result<Vec<u8>, String> {
        Ok(self.speak(text, casting).await?.tidied()?.to_wav())
    }

    pub(crate) async fn speak(&self, text: &str, casting: &Casting) -> Result<Sound, String> {
        let chosen =
            casting.voice.as_deref().map(|it| it.split_once(':').map_or((it, None), |(name, of)| (name, Some(of))));
        let speaks_it = |voice: &&Voice| voice.language.is_none_or(|language| language == Language::of(text));
        let named = chosen.and_then(|(name, _)| self.iter().find(|voice| voice.name == name));
        let voice = named.filter(speaks_it).or_else(|| self.iter().find(speaks_it)).or(named).or(self.0.first());
        let voice = voice.ok_or_else(|| text!("voice-none").in_process_language())?;
        let speaker = chosen.filter(|(name, _)| *name == voice.name).and_then(|(_, speaker)| speaker);
        let sound = voice.speak_in_time(text, speaker, casting).await;
        sound.map_err(|why| text!("voice-failed", name = voice.name, why).in_process_language())
    }
}
