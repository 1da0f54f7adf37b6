//! What the operator has settled for a robot. The gateway keeps it; its adapters act on it.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use stackchan_protocol::{Text, limits, text, vet_name};

/// As a robot's ghost: none from the gateway. It has its own mind, or is a shell alone.
pub const OWN_GHOST: &str = "own";
/// As a robot's ghost: the first that is on offer at the time.
pub const DEFAULT_GHOST: &str = "default";
const PERSONA_CHARS: usize = 4000;
const URL_BYTES: usize = 1024;

/// What the operator has set for one robot.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct RobotSettings {
    /// In place of the one in its card.
    pub name: Option<String>,
    /// One of the [`Offer`], or [`DEFAULT_GHOST`].
    pub ghost: Option<String>,
    /// Goes to its ghost and nowhere else.
    pub persona: Option<String>,
    /// One of the [`Offer`], and after a colon one of that voice's speakers.
    pub voice: Option<String>,
    /// No two robots of a venue share one, so each gets another speaker.
    pub number: usize,
    /// Its microphone is transcribed.
    pub listening: bool,
    /// Its place in the row of robots, in place of the one in its card.
    pub position: Option<i16>,
    /// It turns its head the other way round.
    pub mirrored: bool,
    /// `None` for one that dials the gateway.
    pub way: Option<Way>,
    /// What a robot that listens asks the gateway to prove. The status leaves it out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dial_code: Option<String>,
    /// Its public card is offered to directories.
    pub published: bool,
    /// Since the gateway started. Each time, a robot that listens is to be dialled anew.
    #[serde(skip)]
    pub times_added: u32,
}

/// How the gateway reaches a robot that does not dial it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Way {
    /// It listens for the device protocol.
    Websocket {
        /// The robot's WebSocket address.
        url: String,
    },
    /// It runs the AI_StackChan2 firmware, which is driven over HTTP.
    AiStackchan2 {
        /// The robot's HTTP address.
        url: String,
    },
    /// It runs the AI_StackChan_Ex firmware, which is driven over HTTP.
    AiStackchanEx {
        /// The robot's HTTP address.
        url: String,
    },
    /// It has no body.
    GhostAlone,
}

/// What is left out stays as it is. An empty text takes a setting away.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct RobotChange {
    /// What to call it, in place of the name in its card.
    pub name: Option<String>,
    /// One of the [`Offer`], [`DEFAULT_GHOST`] or [`OWN_GHOST`].
    pub ghost: Option<String>,
    /// Its character, told to its ghost. At most 4,000 characters.
    pub persona: Option<String>,
    /// One of the [`Offer`], and after a colon one of that voice's speakers.
    pub voice: Option<String>,
    /// Whether its microphone is transcribed. The venue needs a service for that.
    pub listening: Option<bool>,
    /// Its place in the row, counted from the audience's left.
    pub position: Option<Position>,
    /// Whether it turns its head the other way round.
    pub mirrored: Option<bool>,
    /// For a robot that listens: the code that its screen shows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dial_code: Option<String>,
    /// Whether its public card is offered as an OASF record and an ActivityPub actor.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub published: Option<bool>,
}

/// A place in the row, or an empty text for none from the operator.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Value", into = "Value")]
pub struct Position(pub Option<i16>);

/// What the venue can give a robot. The first of each is the default.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Offer {
    /// The names of what can make a robot's words.
    pub ghosts: Vec<String>,
    /// The names of what can turn them into sound.
    pub voices: Vec<String>,
    /// It has a service that turns speech into text.
    pub transcribes: bool,
}

impl RobotSettings {
    pub(crate) fn changed(mut self, change: RobotChange, offer: &Offer) -> Result<Self, Text> {
        let tidy = |text: String| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
        if let Some(name) = change.name.map(tidy) {
            name.iter().try_for_each(|name| vet_name(text!("refusal-a-name"), name))?;
            self.name = name;
        }
        if let Some(ghost) = change.ghost.map(tidy) {
            self.ghost = ghost.filter(|ghost| ghost != OWN_GHOST);
            if let Some(ghost) = self.ghost.as_ref().filter(|g| *g != DEFAULT_GHOST && !offer.ghosts.contains(g)) {
                return Err(text!(
                    "refusal-no-ghost",
                    ghost = format!("{ghost:?}"),
                    known = format!("{}, {OWN_GHOST}", offer.ghosts.join(", "))
                ));
            }
        }
        if let Some(voice) = change.voice.map(tidy) {
            voice.iter().try_for_each(|voice| offer.check_voice(voice))?;
            self.voice = voice;
        }
        self.persona = change.persona.map_or(self.persona, tidy);
        if self.persona.as_ref().is_some_and(|persona| persona.chars().count() > PERSONA_CHARS) {
            return Err(text!("refusal-long-persona", most = PERSONA_CHARS));
        }
        if change.listening == Some(true) && !offer.transcribes {
            return Err(text!("refusal-no-transcription"));
        }
        self.listening = change.listening.unwrap_or(self.listening);
        self.position = change.position.map_or(self.position, |position| position.0);
        self.mirrored = change.mirrored.unwrap_or(self.mirrored);
        self.published = change.published.unwrap_or(self.published);
        self.dial_code = change.dial_code.map_or(self.dial_code, tidy);
        if self.dial_code.as_ref().is_some_and(|code| code.len() > limits::SECRET_BYTES) {
            return Err(text!("refusal-long-dial-code", most = limits::SECRET_BYTES));
        }
        if self.way == Some(Way::GhostAlone) && self.ghost.is_none() {
            return Err(text!("refusal-needs-ghost"));
        }
        if self.way.as_ref().and_then(Way::url).is_some_and(|url| url.len() > URL_BYTES) {
            return Err(text!("refusal-long-address", most = URL_BYTES));
        }
        Ok(self)
    }
}

impl FromStr for Position {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = Some(text.trim()).filter(|text| !text.is_empty()).map(str::parse).transpose();
        number.map(Self).or(Err("a position is a whole number from -32768 to 32767, or empty for none"))
    }
}

impl TryFrom<Value> for Position {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        value.as_str().map_or_else(|| value.to_string().parse(), str::parse)
    }
}

impl From<Position> for Value {
    fn from(position: Position) -> Self {
        position.0.map_or_else(|| "".into(), Self::from)
    }
}

impl Way {
    /// The robot's address. `None` for one with no body.
    pub fn url(&self) -> Option<&str> {
        match self {
            Self::Websocket { url } | Self::AiStackchan2 { url } | Self::AiStackchanEx { url } => Some(url),
            Self::GhostAlone => None,
        }
    }
}

impl Offer {
    fn check_voice(&self, voice: &str) -> Result<(), Text> {
        vet_name(text!("refusal-a-voice"), voice)?;
        let name = voice.split_once(':').map_or(voice, |(name, _)| name);
        if self.voices.iter().any(|offered| offered == name) {
            return Ok(());
        }
        let known = if self.voices.is_empty() { text!("refusal-none") } else { Text::verbatim(self.voices.join(", ")) };
        Err(text!("refusal-no-voice", known, name = format!("{name:?}")))
    }
}
