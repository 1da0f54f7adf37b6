use serde_json::{Value, json};
use stackchan_protocol::{
    Act, ConversationEvent, DecisionId, FromRoom, HostDecision, ParticipantKind, ParticipantRef, ReasonCode,
    StackChanAgentCard, limits,
};

use super::*;
use crate::names::Names;

const GUEST: &str = "@guest:example.org";

fn names(venue: &str) -> Names {
    Names::new(&venue.parse().unwrap(), &"example.org".parse().unwrap())
}

fn room_event(sender: &str, kind: &str, state_key: Option<&str>, content: Value) -> RoomEvent {
    let event = json!({"event_id": "$1", "room_id": "!r", "sender": sender, "type": kind, "state_key": state_key,
        "content": content, "origin_server_ts": 5});
    RoomEvent::parse(&event.to_string()).unwrap()
}

/// A room that tokyo hosts, with its robot midori in it.
fn room() -> RoomState {
    let (tokyo, mut state) = (names("tokyo"), RoomState::default());
    let card = StackChanAgentCard::new("midori".parse().unwrap(), "みどり");
    state.assume_member(&tokyo.puppet(&card.agent_id), puppet_content(&tokyo, &state, &card, None));
    state.apply(&room_event(tokyo.host.as_str(), CONVERSATION, Some(""), json!({"host": tokyo.host})));
    state
}

fn midori_says(content: Value) -> ConversationEvent {
    let sender =
        ParticipantRef { id: "midori".parse().unwrap(), name: "みどり".into(), kind: ParticipantKind::Agent };
    ConversationEvent::new("lobby".parse().unwrap(), "e1".parse().unwrap(), sender, Act::Inform, content)
}

fn heard_at(venue: &str, sender: &str, kind: &str, content: Value) -> Option<FromRoom> {
    let event = room_event(sender, kind, None, content);
    hear(&names(venue), &room(), &"lobby".parse().unwrap(), &event, None).map(|heard| heard.news)
}

fn event_at(venue: &str, sender: &str, kind: &str, content: Value) -> Option<ConversationEvent> {
    heard_at(venue, sender, kind, content).map(|news| match news {
        FromRoom::Event { event, .. } => *event,
        other => panic!("{other:?}"),
    })
}

fn has_only_safe_numbers(value: &Value) -> bool {
    match value {
        Value::Number(number) => number.as_i64().is_some_and(|number| number.abs() < 1 << 53),
        Value::Array(items) => items.iter().all(has_only_safe_numbers),
        Value::Object(fields) => fields.values().all(has_only_safe_numbers),
        _ => true,
    }
}

#[test]
fn floats_and_big_integers_come_back_exactly() {
    for confidence in [0.0, 0.85, 0.123_456_789_012, 1.0] {
        let mut sent = midori_says(json!({"pi": 3.25e-7, "big": u64::MAX, "quote": "\"\\"}));
        (sent.confidence, sent.signature) = (Some(confidence), Some("c2ln".into()));
        let out = Outgoing::event(&names("tokyo"), &sent, Some(u64::MAX));
        assert!(out.kind == EVENT && has_only_safe_numbers(&out.content), "{out:?}");
        let got = event_at("osaka", out.sender.as_str(), out.kind, out.content).unwrap();
        assert_eq!((got.content, got.confidence, got.signature), (sent.content, sent.confidence, sent.signature));
    }
}

#[test]
fn what_the_gateway_accepts_fits_a_room() {
    for content in [json!("\"".repeat(9000)), json!({"quotes": "\"".repeat(9000)})] {
        let mut event = midori_says(content);
        event.targets = vec![event.sender.clone(); 2];
        let out = Outgoing::event(&names(&"東".repeat(16)), &event, Some(0)).after(Some("$".repeat(44)));
        assert!((30_000..=event.room_bytes()).contains(&out.content.to_string().len()));
        assert!(event.room_bytes() <= limits::EVENT_BYTES);
    }
}

#[test]
fn what_is_spoken_is_the_body_that_people_see() {
    let mut out = Outgoing::event(&names("tokyo"), &midori_says("hidden".into()), Some(0));
    out.content["body"] = "shown".into();
    assert_eq!(event_at("osaka", out.sender.as_str(), MESSAGE, out.content.clone()).unwrap().text(), Some("shown"));
    assert_eq!(event_at("osaka", out.sender.as_str(), EVENT, out.content[EVENT].clone()), None);
}

#[test]
fn a_stranger_cannot_speak_as_a_robot_or_decide() {
    let forged = Outgoing::event(&names("tokyo"), &midori_says("hi".into()), Some(0)).content;
    let heard = event_at("tokyo", GUEST, MESSAGE, forged).unwrap();
    assert_eq!((heard.sender.id.as_str(), heard.sender.kind), (GUEST, ParticipantKind::Person));

    let decision = HostDecision::new(DecisionId::new(1, 1), "lobby".parse().unwrap(), ReasonCode::Resting);
    let out = Outgoing::decision(&names("tokyo"), &decision, Some(0));
    assert!(heard_at("osaka", out.sender.as_str(), DECISION, out.content.clone()).is_some());
    assert!(heard_at("osaka", GUEST, DECISION, out.content).is_none());
}

#[test]
fn a_reply_loses_its_quote_and_a_mention_becomes_a_target() {
    let content = json!({"msgtype": "m.text", "body": "> <@a:example.org> old\n> more\n\nnew",
        "m.relates_to": {"m.in_reply_to": {"event_id": "$0"}},
        "m.mentions": {"user_ids": [7, "junk", "@_stackchan_tokyo_midori:example.org"]}});
    let line = event_at("tokyo", GUEST, MESSAGE, content).unwrap();
    assert_eq!((line.text(), line.targets.len(), line.targets[0].id.as_str()), (Some("new"), 1, "midori"));
}

#[test]
fn notices_edits_and_junk_are_not_lines() {
    let edit = json!({"msgtype": "m.text", "body": "* fixed", "m.relates_to": {"rel_type": "m.replace"}});
    let junk =
        [json!({}), json!([]), json!({"msgtype": "m.text", "body": 1}), json!({"msgtype": "m.text", "body": " "})];
    for content in junk.into_iter().chain([edit, json!({"msgtype": "m.notice", "body": "status"})]) {
        for kind in [MESSAGE, EVENT, DECISION, "m.room.encrypted"] {
            assert_eq!(heard_at("tokyo", GUEST, kind, content.clone()), None, "{kind} {content}");
        }
    }
}

#[test]
fn with_no_appointed_host_the_oldest_claim_of_a_joined_member_wins_and_ties_go_by_user_id() {
    let mut state = RoomState::default();
    for (user, membership, since) in
        [("@c:x", "join", 2), ("@b:x", "join", 2), ("@a:x", "join", 3), ("@d:x", "leave", 1)]
    {
        // What a claim says of its own age counts for nothing.
        let mut claim =
            room_event(user, MEMBER, Some(user), json!({"membership": membership, HOST_CLAIM: {"since": 9 - since}}));
        claim.origin_server_ts = Some(since);
        state.apply(&claim);
    }
    assert_eq!(state.host().unwrap(), "@b:x");
    state.apply(&room_event("@mod:x", CONVERSATION, Some(""), json!({"host": "@a:x"})));
    assert_eq!(state.host().unwrap(), "@a:x");
}
