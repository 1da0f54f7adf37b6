//! Compact JSON Web Signatures with ES256 (RFC 7515), whose payload is the event's canonical JSON (RFC 8785) and is
//! left out.

use aws_lc_rs::{
    rand::SystemRandom,
    signature::{ECDSA_P256_SHA256_FIXED, ECDSA_P256_SHA256_FIXED_SIGNING, EcdsaKeyPair, KeyPair, UnparsedPublicKey},
};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD as BASE64};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use stackchan_protocol::{Act, ConversationEvent};

const OF_A_ROBOT: &str = "stackchan-event";
const OF_A_VENUE: &str = "stackchan-venue";
const COORDINATE_BYTES: usize = 32;
/// The first byte of a point that is given as both of its coordinates.
const UNCOMPRESSED: u8 = 4;
/// A venue records these as `inform` where their sender had no right to them, or came too late.
const WEAKENED: [Act; 6] = [Act::HostPrompt, Act::Request, Act::Agree, Act::Refuse, Act::Failure, Act::Handoff];

/// Each venue has its own ids for a conversation and an agent, so the signer's go along.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Header {
    alg: String,
    typ: String,
    jwk: Value,
    conversation_id: String,
    agent_id: String,
    /// A venue's alone. It is not in the payload, since a record keeps only as much of it as has taken effect.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    does: Value,
}

/// Where an event is checked.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Moment {
    /// It must be exactly as it was signed.
    OnArrival,
    /// The venue may have taken powers out of it.
    InTheRecord,
}

/// What a signature that holds says of its signer.
pub(super) struct Signer {
    pub(super) thumbprint: String,
    pub(super) conversation_id: String,
    pub(super) agent_id: String,
}

/// A signature that does not hold.
pub(super) struct Broken;

pub(crate) struct VenueKey {
    pair: EcdsaKeyPair,
    jwk: Value,
}

impl VenueKey {
    /// A new one, to be stored.
    pub(crate) fn generate() -> String {
        let made = EcdsaKeyPair::generate_pkcs8(&ECDSA_P256_SHA256_FIXED_SIGNING, &SystemRandom::new());
        BASE64.encode(made.expect("the system has random numbers"))
    }

    pub(crate) fn of(stored: &str) -> Option<Self> {
        let pair = EcdsaKeyPair::from_pkcs8(&ECDSA_P256_SHA256_FIXED_SIGNING, &BASE64.decode(stored).ok()?).ok()?;
        let (x, y) = pair.public_key().as_ref()[1..].split_at(COORDINATE_BYTES);
        let jwk = json!({"kty": "EC", "crv": "P-256", "x": BASE64.encode(x), "y": BASE64.encode(y)});
        Some(Self { pair, jwk })
    }

    /// For the event's `venue_signature`.
    pub(crate) fn sign(&self, event: &ConversationEvent) -> String {
        self.sign_as(OF_A_VENUE, event)
    }

    #[cfg(test)]
    pub(super) fn sign_as_a_robot(&self, event: &ConversationEvent) -> String {
        self.sign_as(OF_A_ROBOT, event)
    }

    fn sign_as(&self, kind: &str, event: &ConversationEvent) -> String {
        let header = Header {
            alg: "ES256".to_owned(),
            typ: kind.to_owned(),
            jwk: self.jwk.clone(),
            conversation_id: event.conversation_id.to_string(),
            agent_id: event.sender.id.to_string(),
            does: if kind == OF_A_VENUE { deeds_of(event) } else { Value::Null },
        };
        let header = BASE64.encode(json!(header).to_string());
        let signature = self.pair.sign(&SystemRandom::new(), signing_input(&header, kind, event, event.act).as_bytes());
        format!("{header}..{}", BASE64.encode(signature.expect("the system has random numbers")))
    }
}

/// Whether it means to be checked. Any other value of `signature` is the sender's own business.
pub(crate) fn is_a_robot_s(signature: &str) -> bool {
    let header = signature.split_once("..").and_then(|(header, _)| decoded(header));
    header.is_some_and(|header| header["typ"] == OF_A_ROBOT)
}

pub(super) fn robot_of(event: &ConversationEvent, moment: Moment) -> Result<Option<Signer>, Broken> {
    let signature = event.signature.as_deref().filter(|signature| is_a_robot_s(signature));
    signature.map(|signature| verify(signature, OF_A_ROBOT, event, moment).ok_or(Broken)).transpose()
}

pub(super) fn venue_of(event: &ConversationEvent, moment: Moment) -> Result<Option<Signer>, Broken> {
    event
        .venue_signature
        .as_deref()
        .map(|signature| verify(signature, OF_A_VENUE, event, moment).ok_or(Broken))
        .transpose()
}

/// By RFC 7638. `None` unless it is a P-256 key.
pub(crate) fn thumbprint(jwk: &Value) -> Option<String> {
    point_of(jwk)?;
    let members = json!({"crv": jwk["crv"], "kty": jwk["kty"], "x": jwk["x"], "y": jwk["y"]});
    Some(BASE64.encode(Sha256::digest(canonical(&members))))
}

fn verify(compact: &str, kind: &str, event: &ConversationEvent, moment: Moment) -> Option<Signer> {
    let (encoded, signature) = compact.split_once("..")?;
    let header = Header::deserialize(decoded(encoded)?).ok().filter(|it| it.alg == "ES256" && it.typ == kind)?;
    let signature = BASE64.decode(signature).ok()?;
    let key = UnparsedPublicKey::new(&ECDSA_P256_SHA256_FIXED, point_of(&header.jwk)?);
    let holds_for = |act| key.verify(signing_input(encoded, kind, event, act).as_bytes(), &signature).is_ok();
    let holds = match moment {
        Moment::OnArrival => holds_for(event.act) && (kind == OF_A_ROBOT || header.does == deeds_of(event)),
        Moment::InTheRecord => {
            holds_for(event.act) || (event.act == Act::Inform && WEAKENED.into_iter().any(holds_for))
        }
    };
    if !holds {
        return None;
    }
    let Header { jwk, conversation_id, agent_id, .. } = header;
    Some(Signer { thumbprint: thumbprint(&jwk)?, conversation_id, agent_id })
}

fn deeds_of(event: &ConversationEvent) -> Value {
    let request = event.request.as_ref().map(|it| json!({"id": it.id, "move": it.action, "tool": it.tool}));
    if request.is_none() && event.steer.is_none() {
        return Value::Null;
    }
    json!({"request": request, "steer": event.steer})
}

fn signing_input(header: &str, kind: &str, event: &ConversationEvent, act: Act) -> String {
    let mut payload =
        json!({"act": act, "content": event.content, "contentType": event.content_type, "eventId": event.event_id});
    if kind == OF_A_VENUE {
        // So that nobody can take the robot's signature off or put one on, or make its private words public.
        payload["signature"] = json!(event.signature);
        payload["private"] = event.private.into();
    }
    format!("{header}.{}", BASE64.encode(canonical(&payload)))
}

fn point_of(jwk: &Value) -> Option<Vec<u8>> {
    if jwk["kty"] != "EC" || jwk["crv"] != "P-256" {
        return None;
    }
    let coordinate = |name| BASE64.decode(jwk[name].as_str()?).ok().filter(|bytes| bytes.len() == COORDINATE_BYTES);
    Some([vec![UNCOMPRESSED], coordinate("x")?, coordinate("y")?].concat())
}

fn decoded(header: &str) -> Option<Value> {
    serde_json::from_slice(&BASE64.decode(header).ok()?).ok()
}

fn canonical(value: &Value) -> Vec<u8> {
    serde_json_canonicalizer::to_vec(value).expect("parsed JSON has only finite numbers")
}
