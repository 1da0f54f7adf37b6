//! Matrix refuses floats and big integers anywhere in an event, so they travel in other forms.

use serde_json::Value;

const MILLION: f64 = 1_000_000.0;
const LARGEST_INTEGER: u64 = (1 << 53) - 1;

/// Rewrites a serialised `ConversationEvent` for a room.
pub(super) fn pack(event: &mut Value) {
    if let Some(confidence) = event["confidence"].as_f64() {
        let millionths = (confidence * MILLION).round();
        event["confidence"] = (millionths as u64).into();
        if millionths / MILLION != confidence {
            event["confidenceExact"] = confidence.to_string().into();
        }
    }
    if event["contentType"] != "text/plain" {
        event["content"] = event["content"].to_string().into();
    }
}

/// Undoes [`pack`]. `None` if the content is not what its type says.
pub(super) fn unpack(event: &mut Value) -> Option<()> {
    let exact = event["confidenceExact"].as_str().and_then(|text| text.parse::<f64>().ok());
    let confidence = exact.or(event["confidence"].as_u64().map(|millionths| millionths as f64 / MILLION));
    event["confidence"] = confidence.filter(|confidence| (0.0..=1.0).contains(confidence)).into();
    if event["contentType"] != "text/plain" {
        event["content"] = serde_json::from_str(event["content"].as_str()?).ok()?;
    }
    Some(())
}

/// An `ageMs`: null if it is not known.
pub(super) fn age_value(age: Option<u64>) -> Value {
    age.map(|age| age.min(LARGEST_INTEGER)).into()
}

/// A sender that leaves `ageMs` out has not held the event.
pub(super) fn stated_age(object: &Value) -> Option<u64> {
    object.get("ageMs").map_or(Some(0), Value::as_u64)
}
