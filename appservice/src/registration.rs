//! The file that introduces the appservice to its homeserver.

use serde::Deserialize;
use stackchan_protocol::text;

use crate::names::PREFIX;

const TEMPLATE: &str = include_str!("../../registration.yaml");
const PLACEHOLDER: &str = "REPLACE_ME";
const SHORTEST_TOKEN: usize = 16;

/// What the appservice itself needs of a registration.
#[derive(Clone, Deserialize)]
pub struct Registration {
    pub(crate) id: String,
    pub(crate) url: Option<String>,
    pub(crate) as_token: String,
    pub(crate) hs_token: String,
    rate_limited: Option<bool>,
}

impl Registration {
    /// The text of a new registration, with fresh tokens.
    pub fn generate(server_name: &str, url: &str) -> String {
        let token = || hex::encode(rand::random::<[u8; 32]>());
        let server_pattern = server_name.replace('.', r"\.").replace('[', r"\[").replace(']', r"\]");
        let (_example_note, body) = TEMPLATE.split_once("\n\n").unwrap_or(("", TEMPLATE));
        body.replace("REPLACE_ME_AS_TOKEN", &token())
            .replace("REPLACE_ME_HS_TOKEN", &token())
            .replace(r"example\.org", &server_pattern)
            .replace("\"http://127.0.0.1:8781\"", &serde_json::Value::from(url).to_string())
    }

    /// Names the first mistake that would keep the bridge from working, and its fix.
    pub fn check(&self) -> Result<(), String> {
        let tokens = [&self.as_token, &self.hs_token];
        if tokens.iter().any(|token| token.contains(PLACEHOLDER)) {
            return Err(text!("registration-placeholders").in_process_language());
        }
        if tokens.iter().any(|token| token.len() < SHORTEST_TOKEN) || self.as_token == self.hs_token {
            return Err(text!("registration-weak-tokens", least = SHORTEST_TOKEN).in_process_language());
        }
        if !self.url.as_ref().is_some_and(|url| url.starts_with("http://") || url.starts_with("https://")) {
            return Err(text!("registration-bad-url").in_process_language());
        }
        if self.rate_limited != Some(false) {
            return Err(text!("registration-rate-limited", prefix = PREFIX).in_process_language());
        }
        Ok(())
    }
}
