//! A public card in the terms of AGNTCY's OASF 1.0.0, and of ActivityPub.

use std::time::{Duration, SystemTime};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use stackchan_protocol::{Language, text};

use crate::data::Listing;

pub(super) const ACTIVITY_JSON: &str = "application/activity+json";
const ACTIVITY_STREAMS: &str = "https://www.w3.org/ns/activitystreams";
const TALKS: &str = "natural_language_processing/natural_language_generation/dialogue_generation";
const SPEAKS: &str = "multi_modal/audio_processing/text_to_speech";
/// OASF's limit.
const ANNOTATION_CHARS: usize = 2000;
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

pub(super) struct Published {
    pub(super) listing: Listing,
    pub(super) venue: String,
    /// As the caller knows it.
    pub(super) host: String,
    pub(super) is_secure: bool,
}

impl Published {
    /// `None` for a device that neither talks nor speaks, since a record needs a skill.
    pub(super) fn oasf_record(&self) -> Option<Value> {
        let Listing { card, unix_ms } = &self.listing;
        let skills = [(card.capabilities.has_ghost(), TALKS), (card.capabilities.shell, SPEAKS)];
        let skills =
            Vec::from_iter(skills.iter().filter(|(has_it, _)| *has_it).map(|(_, name)| json!({ "name": name })));
        if skills.is_empty() {
            return None;
        }
        let created_at = humantime::format_rfc3339_seconds(SystemTime::UNIX_EPOCH + Duration::from_millis(*unix_ms));
        let whole = json!(card).to_string();
        let annotations = if whole.chars().count() <= ANNOTATION_CHARS {
            json!({ "dev.stackchan-bridge.card": whole })
        } else {
            let names = json!({ "agentId": card.agent_id, "displayName": card.display_name, "truncated": true });
            json!({ "dev.stackchan-bridge.card": names.to_string() })
        };
        Some(json!({
            "schema_version": "1.0.0",
            "name": card.display_name,
            "version": stackchan_protocol::PROTOCOL_VERSION,
            "description": self.description(),
            "authors": [self.venue],
            "created_at": created_at.to_string(),
            "skills": skills,
            "locators": [{ "type": "url", "urls": [self.address_of("actor")] }],
            "annotations": annotations,
        }))
    }

    pub(super) fn actor(&self) -> Value {
        let card = &self.listing.card;
        let about = [Some(self.description()), card.speech_style.clone()].into_iter().flatten();
        let as_html = |text: String| text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        let record = json!({
            "type": "Link", "name": "OASF record", "mediaType": "application/json", "href": self.address_of("oasf.json"),
        });
        json!({
            "@context": ACTIVITY_STREAMS,
            "type": "Service",
            "id": self.address_of("actor"),
            "preferredUsername": card.agent_id,
            "name": card.display_name,
            "summary": String::from_iter(about.map(|text| format!("<p>{}</p>", as_html(text)))),
            "inbox": self.address_of("inbox"),
            "outbox": self.address_of("outbox"),
            "attachment": Vec::from_iter(self.oasf_record().map(|_| record)),
        })
    }

    /// An actor must have both boxes, though this one neither posts nor takes mail.
    pub(super) fn empty_collection(&self, name: &str) -> Value {
        json!({
            "@context": ACTIVITY_STREAMS,
            "type": "OrderedCollection",
            "id": self.address_of(name),
            "totalItems": 0,
            "orderedItems": [],
        })
    }

    pub(super) fn webfinger(&self) -> Value {
        json!({
            "subject": format!("acct:{}@{}", self.encoded_id(), self.host),
            "links": [{ "rel": "self", "type": ACTIVITY_JSON, "href": self.address_of("actor") }],
        })
    }

    fn description(&self) -> String {
        text!("directory-description", venue = self.venue).in_language(Language::of(&self.listing.card.display_name))
    }

    fn address_of(&self, document: &str) -> String {
        let scheme = if self.is_secure { "https" } else { "http" };
        format!("{scheme}://{}/directory/{}/{document}", self.host, self.encoded_id())
    }

    fn encoded_id(&self) -> String {
        utf8_percent_encode(self.listing.card.agent_id.as_str(), RESERVED).to_string()
    }
}
