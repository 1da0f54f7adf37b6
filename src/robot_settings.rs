//! The parts of `config.toml` that give robots their minds, voices, ears and other ways in.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::Deserialize;
use stackchan_protocol::{AgentId, ConversationId, Language};

use crate::words::words;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Robots {
    /// That of a new robot's name.
    pub(crate) language: Option<Language>,
    /// Off, since it also draws robots that are looking for their own gateway.
    pub(crate) announce_to_stackchan_mcp: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Ghost {
    pub(crate) name: String,
    pub(crate) url: String,
    pub(crate) model: Option<String>,
    pub(crate) token_env: Option<String>,
    pub(crate) persona: Option<String>,
    #[serde(default)]
    pub(crate) options: serde_json::Map<String, serde_json::Value>,
    pub(crate) speaking_seconds: Option<u64>,
    pub(crate) template: Option<PathBuf>,
    pub(crate) summary: Option<bool>,
    pub(crate) keep_warm: Option<bool>,
    #[serde(default)]
    pub(crate) reasons: bool,
    #[serde(default)]
    pub(crate) pictures: bool,
    pub(crate) daily_tokens: Option<u64>,
    /// The name of another ghost.
    pub(crate) fallback: Option<String>,
}

/// It has one of `robot` and `conversation`.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Notes {
    pub(crate) file: PathBuf,
    /// An id or a name.
    pub(crate) robot: Option<String>,
    pub(crate) conversation: Option<ConversationId>,
}

/// It has one of `command` and `url`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Mcp {
    pub(crate) name: String,
    pub(crate) command: Option<Vec<String>>,
    pub(crate) url: Option<String>,
    pub(crate) token_env: Option<String>,
    pub(crate) tools: Vec<String>,
    /// Ids or names. Left out, all.
    pub(crate) robots: Option<Vec<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Reading {
    pub(crate) text: String,
    pub(crate) say: String,
}

/// It has one of `voicevox`, `openai` and `command`.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Voice {
    pub(crate) name: String,
    pub(crate) voicevox: Option<String>,
    pub(crate) openai: Option<String>,
    pub(crate) command: Option<Vec<String>>,
    pub(crate) model: Option<String>,
    pub(crate) token_env: Option<String>,
    pub(crate) language: Option<Language>,
    #[serde(default)]
    pub(crate) speakers: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Transcription {
    pub(crate) url: String,
    pub(crate) model: Option<String>,
    pub(crate) token_env: Option<String>,
    pub(crate) language: Option<Language>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Mqtt {
    pub(crate) url: String,
    pub(crate) username: Option<String>,
    pub(crate) password_env: Option<String>,
    pub(crate) prefix: Option<String>,
}

/// A remote agent that thinks for this venue.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct A2a {
    pub(crate) url: String,
    /// The name of the variable that holds its token.
    pub(crate) token_env: Option<String>,
    pub(crate) name: Option<String>,
    pub(crate) seat: Option<String>,
    /// The device that it speaks through.
    pub(crate) shell: Option<AgentId>,
    #[serde(default)]
    pub(crate) slow: bool,
}

/// The value of the variable that `key` names, if it names one.
pub(crate) fn secret_in(key: &str, variable: Option<&str>) -> Result<Option<String>> {
    // What is no variable's name may be the secret itself, so it is not quoted.
    let read = |name: &str| {
        let is_a_name = name.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_');
        std::env::var(name).ok().with_context(|| {
            if is_a_name {
                words!("cli-config-variable-unset", key, name)
            } else {
                words!("cli-config-variable-name", key)
            }
        })
    };
    variable.map(read).transpose()
}

/// Whether a setting that names a robot means this one.
pub(crate) fn names_robot(setting: &str, agent: &AgentId, name: Option<&str>) -> bool {
    setting == agent.as_str() || Some(setting) == name
}
