//! What the device under test is sent. Each frame has a field from a later version, as real ones may.

use serde_json::{Value, json};
use stackchan_protocol::{Hello, ParticipantKind, ParticipantRef};

pub(super) const CONVERSATION: &str = "check";

pub(super) fn welcome(hello: &Hello) -> Value {
    frame("welcome", json!({"sessionNonce": hello.session_nonce, "you": you(hello)}))
}

pub(super) fn invite() -> Value {
    frame(
        "invite",
        json!({"hostHint": {"hostType": "policy", "hostRuntime": "edge"}, "requestedRole": "guest",
        "capabilityGrant": grant(), "expiresAt": "2999-01-01T00:00:00Z", "expiresInMs": 60_000}),
    )
}

pub(super) fn joined(hello: &Hello) -> Value {
    let summary = json!({"currentTopic": null, "lastSpeaker": null, "unresolvedQuestion": null, "safetyNotes": [],
        "activeParticipants": [you(hello), other()]});
    frame(
        "joined",
        json!({"phase": "talking", "briefing": "これは動作確認です。\nThis is a \"check\".",
        "capabilityGrant": grant(), "summary": summary}),
    )
}

pub(super) fn event(text: &str) -> Value {
    json!({"type": "event", "event": line(text)})
}

pub(super) fn turn(hello: &Hello, decision: &str, timeout_ms: u64, text: &str) -> Value {
    let decision = json!({"decisionId": decision, "conversationId": CONVERSATION, "hostType": "policy",
        "hostRuntime": "edge", "selectedSpeaker": you(hello), "reasonCode": "explicitAddress",
        "targetParticipants": [other()], "answers": [], "phase": "talking"});
    frame("turn", json!({"timeoutMs": timeout_ms, "replyTo": line(text), "decision": decision}))
}

/// A `play` or a `prepare`.
pub(super) fn speech(kind: &str, hello: &Hello, id: &str, text: &str) -> Value {
    frame(kind, json!({format!("{kind}Id"): id, "text": text, "emotion": "happy", "speaker": you(hello)}))
}

pub(super) fn nod() -> Value {
    frame("react", json!({"reaction": "nod", "toward": other(), "yawDegrees": -40}))
}

pub(super) fn frame(kind: &str, mut fields: Value) -> Value {
    fields["type"] = kind.into();
    fields["conversationId"] = CONVERSATION.into();
    fields["addedLater"] = json!({"type": "turn", "list": [1.5, null, "}\"\\"]});
    fields
}

/// The frame, made exactly so large by its unknown field.
pub(super) fn padded(mut frame: Value, bytes: usize) -> Value {
    frame["addedLater"] = "".into();
    frame["addedLater"] = "x".repeat(bytes.saturating_sub(frame.to_string().len())).into();
    frame
}

fn line(text: &str) -> Value {
    json!({"protocolVersion": "1.0", "conversationId": CONVERSATION, "eventId": format!("c-{:08x}", rand::random::<u32>()),
        "sender": other(), "targets": [], "act": "inform", "contentType": "text/plain", "content": text})
}

pub(super) fn you(hello: &Hello) -> ParticipantRef {
    ParticipantRef {
        id: (&hello.card.agent_id).into(),
        name: hello.card.display_name.clone(),
        kind: ParticipantKind::Agent,
    }
}

fn other() -> Value {
    json!({"id": "examiner", "name": "しけんかん", "kind": "agent"})
}

fn grant() -> Value {
    json!({"canSpeak": true, "canReceiveDirectedSpeech": true, "canPerformOwnShellReactions": true,
        "canUseOwnBusinessTools": false, "canAccessHostTools": false, "transcriptVisibility": "sinceJoin"})
}
