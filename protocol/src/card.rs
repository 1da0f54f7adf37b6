use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{AgentId, PROTOCOL_VERSION, Text, is_default, limits, text};

/// An agent's profile.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct StackChanAgentCard {
    /// The version that the card is written for. Left out, the gateway's own.
    #[serde(default = "current_version")]
    pub protocol_version: String,
    /// Unique at its venue, and the same at every boot, since the pairing goes by it.
    pub agent_id: AgentId,
    /// What people see and call it: 1 to 64 characters.
    pub display_name: String,
    /// Other names that it answers to.
    #[serde(default, skip_serializing_if = "is_default")]
    pub aliases: Vec<String>,
    /// Its picture. Left out, a face is drawn for it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub avatar: Option<Avatar>,
    /// How it talks, in public words.
    #[serde(default, skip_serializing_if = "is_default")]
    pub speech_style: Option<String>,
    /// What it runs on. Left out, `customFirmware`.
    #[serde(default)]
    pub endpoint_kind: EndpointKind,
    /// Left out, it is a ghost with no shell: it makes words, and has no voice.
    #[serde(default)]
    pub capabilities: CapabilityManifest,
    /// Where the agent itself listens. Stays at the venue.
    #[serde(default, skip_serializing_if = "is_default")]
    pub supported_transports: Vec<SupportedTransport>,
    /// What those transports ask of a caller. Stays at the venue.
    #[serde(default, skip_serializing_if = "is_default")]
    pub auth_requirements: Vec<AuthRequirement>,
    /// What it is entrusted with. Stays at the venue.
    #[serde(default, skip_serializing_if = "is_default")]
    pub job: Option<JobProfile>,
    /// Its place in the row of robots, counted from the audience's left.
    #[serde(default, skip_serializing_if = "is_default")]
    pub position: Option<i16>,
    /// The P-256 key that signs its events, as a JSON Web Key.
    #[serde(default, skip_serializing_if = "is_default")]
    pub public_key: Option<Value>,
}

/// What an agent looks like.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Avatar {
    /// Whether `url` or `summary` describes it.
    pub kind: AvatarKind,
    /// Its picture. Only an `mxc://` or a `data:` image is shown in Matrix; no other address is fetched.
    #[serde(default, skip_serializing_if = "is_default")]
    pub url: Option<String>,
    /// Its face, in words.
    #[serde(default, skip_serializing_if = "is_default")]
    pub summary: Option<String>,
}

/// How an avatar is given.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum AvatarKind {
    /// As a picture, at `url`.
    Image,
    /// As words, in `summary`.
    FaceSummary,
}

/// What an agent runs on.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum EndpointKind {
    /// Stack-chan's firmware for the Moddable SDK.
    Moddable,
    /// Any other firmware.
    #[default]
    CustomFirmware,
    /// An app on a phone.
    PhoneCompanion,
    /// A page in a browser.
    BrowserSimulator,
    /// A service that stands in for the agent.
    CloudProxy,
}

/// What an agent can do.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct CapabilityManifest {
    /// It makes words and takes turns. Left out, this is true unless `shell` is.
    #[serde(skip_serializing_if = "is_default")]
    pub ghost: Option<bool>,
    /// It has a voice, and answers `play` with `played`.
    pub shell: bool,
    /// Its words are already sounding when the gateway learns them.
    #[serde(skip_serializing_if = "is_default")]
    pub speaks_as_it_answers: bool,
    /// It answers a `call` with a bid. For one that does not, its gateway bids from its keywords and skills.
    #[serde(skip_serializing_if = "is_default")]
    pub bids: bool,
    /// It needs minutes for a turn, and gets the charter's `seat_timeout_ms`.
    #[serde(skip_serializing_if = "is_default")]
    pub slow: bool,
    /// What it can do or knows about, in public words.
    #[serde(skip_serializing_if = "is_default")]
    pub skills: Vec<String>,
    /// The largest frame that it can take, 2048 or more. Longer text is cut to fit.
    #[serde(skip_serializing_if = "is_default")]
    pub max_frame_bytes: Option<u32>,
    /// It makes a line's sound ahead: it gets `prepare`, and answers `prepared`. Stays at the venue.
    #[serde(skip_serializing_if = "is_default")]
    pub prepares: bool,
    /// How long it may need after `play` before its sound begins, up to 15,000. Stays at the venue.
    #[serde(skip_serializing_if = "is_default")]
    pub speech_delay_ms: u32,
    /// It has a microphone, and is told by `sounding` when a robot speaks. Stays at the venue.
    #[serde(skip_serializing_if = "is_default")]
    pub listens: bool,
    /// It cannot cut a line short, so after a `cancel` others still wait for its `played`. Stays at the venue.
    #[serde(skip_serializing_if = "is_default")]
    pub cannot_stop: bool,
    /// Its shell is never lent to another speaker. Stays at the venue.
    #[serde(skip_serializing_if = "is_default")]
    pub own_lines_only: bool,
    /// It takes a line as one `play` for each sentence, and fillers too. So it starts sooner, and can stop for a person.
    /// Stays at the venue.
    #[serde(skip_serializing_if = "is_default")]
    pub sentences: bool,
    /// How long it always stays silent after `play`, which then counts towards the pause between lines. Stays at the venue.
    #[serde(skip_serializing_if = "is_default")]
    pub lead_in_ms: u8,
    /// It is shown people's pictures, so the host prefers it for them. Only the gateway's own ghosts can be.
    #[serde(skip_serializing_if = "is_default")]
    pub sees: bool,
    /// It is given a turn only after `raiseHand`, or by name from the operator. Stays at the venue.
    #[serde(skip_serializing_if = "is_default")]
    pub only_by_hand: bool,
}

/// One way in which an agent can be reached.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct SupportedTransport {
    /// Such as `websocket`, `http` or `mqtt`.
    pub kind: String,
    /// Where it listens, if it has an address.
    #[serde(default, skip_serializing_if = "is_default")]
    pub url: Option<String>,
}

/// What a caller must show to reach an agent.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct AuthRequirement {
    /// Such as `none`, `joinCode` or `bearer`. Never the credential itself.
    pub kind: String,
}

/// What an agent is entrusted with.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct JobProfile {
    /// The job in a few words, such as "front desk".
    pub title: String,
    /// Words that mark a question as this agent's business.
    pub keywords: Vec<String>,
    /// Tools of its own, which a request may name.
    pub tools: Vec<String>,
}

impl StackChanAgentCard {
    /// The card of a ghost with no shell.
    pub fn new(agent_id: AgentId, display_name: impl Into<String>) -> Self {
        Self {
            protocol_version: current_version(),
            agent_id,
            display_name: display_name.into(),
            aliases: Vec::new(),
            avatar: None,
            speech_style: None,
            endpoint_kind: EndpointKind::default(),
            capabilities: CapabilityManifest::default(),
            supported_transports: Vec::new(),
            auth_requirements: Vec::new(),
            job: None,
            position: None,
            public_key: None,
        }
    }

    /// The card without what must stay at the venue.
    pub fn public(&self) -> Self {
        Self {
            capabilities: CapabilityManifest {
                bids: self.takes_part_in_calls(),
                prepares: false,
                speech_delay_ms: 0,
                listens: false,
                cannot_stop: false,
                own_lines_only: false,
                sentences: false,
                lead_in_ms: 0,
                only_by_hand: false,
                ..self.capabilities.clone()
            },
            supported_transports: Vec::new(),
            auth_requirements: Vec::new(),
            job: None,
            position: None,
            public_key: self.public_key.as_ref().and_then(public_part),
            ..self.clone()
        }
    }

    /// Whether a bid comes from it, or from its gateway, when the host asks who can answer.
    pub fn takes_part_in_calls(&self) -> bool {
        self.capabilities.bids || self.keywords().next().is_some()
    }

    /// Its job's keywords and its skills.
    pub fn keywords(&self) -> impl Iterator<Item = &str> {
        self.job.iter().flat_map(|job| &job.keywords).chain(&self.capabilities.skills).map(String::as_str)
    }

    /// Checks the limits that the types do not express.
    pub fn validate(&self) -> Result<(), String> {
        check_name("displayName", &self.display_name)?;
        self.aliases.iter().try_for_each(|alias| check_name("aliases", alias))?;
        if self.capabilities.max_frame_bytes.is_some_and(|bytes| (bytes as usize) < limits::SMALLEST_FRAME_BYTES) {
            return Err(format!("maxFrameBytes must be at least {}", limits::SMALLEST_FRAME_BYTES));
        }
        if self.capabilities.speech_delay_ms > limits::SPEECH_DELAY_MS {
            return Err(format!("speechDelayMs must be at most {}", limits::SPEECH_DELAY_MS));
        }
        let bytes = serde_json::to_vec(self).map_or(usize::MAX, |json| json.len());
        if bytes > limits::CARD_BYTES {
            return Err(format!("the card takes {bytes} bytes, and the limit is {}", limits::CARD_BYTES));
        }
        Ok(())
    }
}

impl CapabilityManifest {
    /// Whether it takes turns, with the default for a card that does not say.
    pub fn has_ghost(&self) -> bool {
        self.ghost.unwrap_or(!self.shell)
    }
}

/// [`vet_name`], with the error in English.
pub fn check_name(field: &str, name: &str) -> Result<(), String> {
    vet_name(Text::verbatim(field), name).map_err(|why| why.in_english())
}

/// The rule for whatever people call someone. `what` tells the error's reader which name is meant.
pub fn vet_name(what: Text, name: &str) -> Result<(), Text> {
    if name.trim().is_empty() || name.chars().count() > limits::NAME_CHARS || name.chars().any(char::is_control) {
        return Err(text!("name-invalid", what, most = limits::NAME_CHARS));
    }
    Ok(())
}

/// A firmware that has exported its whole key by mistake must not have that published.
fn public_part(key: &Value) -> Option<Value> {
    let member = |name| key[name].as_str().map(|value| (name, value));
    ["kty", "crv", "x", "y"].into_iter().map(member).collect()
}

fn current_version() -> String {
    PROTOCOL_VERSION.to_owned()
}
