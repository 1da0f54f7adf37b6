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
    let tokyo = names("tokyo");
    let mut state = RoomState::default();
    let card = StackChanAgentCard::new("midori".parse().unwrap(), "みどり");
    let user = tokyo.puppet(&card.agent_id);
    let puppet = Puppet { card, seat: None };
    let standing = Standing { agents: vec![&puppet], ..Standing::default() };
    state.assume_member(&user, member_content(&tokyo, &state, &user, &standing));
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
        sent.confidence = Some(confidence);
        sent.signature = Some("c2ln".into());
        let out = Outgoing::event(&names("tokyo"), &sent, &[], Some(u64::MAX));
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
        let out = Outgoing::event(&names(&"東".repeat(16)), &event, &[], Some(0)).after(Some("$".repeat(44)));
        assert!((30_000..=event.room_bytes()).contains(&out.content.to_string().len()));
        assert!(event.room_bytes() <= limits::EVENT_BYTES);
    }
}

#[test]
fn what_is_spoken_is_the_body_that_people_see() {
    let mut out = Outgoing::event(&names("tokyo"), &midori_says("hidden".into()), &[], Some(0));
    out.content["body"] = "shown".into();
    assert_eq!(event_at("osaka", out.sender.as_str(), MESSAGE, out.content.clone()).unwrap().text(), Some("shown"));
    assert_eq!(event_at("osaka", out.sender.as_str(), EVENT, out.content[EVENT].clone()), None);
}

#[test]
fn a_stranger_cannot_speak_as_a_robot_or_decide() {
    let forged = Outgoing::event(&names("tokyo"), &midori_says("hi".into()), &[], Some(0)).content;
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

#[test]
fn a_claim_keeps_its_place_when_its_member_event_is_rewritten() {
    let claim = |user: &str, since, yields_to: Option<&str>| {
        let content = json!({"membership": "join", HOST_CLAIM: {"yieldsTo": yields_to}});
        let mut claim = room_event(user, MEMBER, Some(user), content);
        claim.origin_server_ts = Some(since);
        claim
    };
    let host_after = |events: &[RoomEvent]| {
        let mut state = RoomState::default();
        events.iter().for_each(|event| assert!(state.apply(event)));
        state.host().unwrap().to_string()
    };
    assert_eq!(host_after(&[claim("@b:x", 1, None), claim("@a:x", 2, None), claim("@b:x", 3, None)]), "@b:x");
    assert_eq!(host_after(&[claim("@a:x", 2, Some("@b:x")), claim("@b:x", 3, None)]), "@b:x", "as a latecomer sees it");
    assert_eq!(host_after(&[claim("@b:x", 1, Some("@gone:x")), claim("@a:x", 2, None)]), "@b:x");
    assert_eq!(host_after(&[claim("@b:x", 1, Some("@a:x")), claim("@a:x", 2, Some("@b:x"))]), "@a:x");
}

#[test]
fn people_s_messages_become_plain_words() {
    const MIDORI: &str = "@_stackchan_tokyo_midori:example.org";
    let html = |html: &str| json!({"msgtype": "m.text", "body": "plain", "format": "org.matrix.custom.html", "formatted_body": html});
    let cases = [
        (
            html(
                "<mx-reply><blockquote>old</blockquote></mx-reply><p><b>new</b> &amp; <del>not</del>good</p><p>yes</p>",
            ),
            "new & good\nyes",
            0,
        ),
        (
            html(&format!("<a href=\"https://matrix.to/#/{}\">みどり (tokyo)</a>: やあ", MIDORI.replace('@', "%40"))),
            "みどり: やあ",
            1,
        ),
        (html("<a href=\"matrix:u/_stackchan_tokyo_midori:example.org\">x</a> hi"), "みどり hi", 1),
        (html("he is <span data-mx-spoiler>dead</span><pre><code>rm -r</code></pre>"), "he is", 0),
        (html(&"<b>".repeat(20_000)), "plain", 0),
        (json!({"msgtype": "m.text", "body": format!("{MIDORI}さん、元気？")}), "みどりさん、元気？", 1),
        (
            json!({"msgtype": "m.text", "body": "みどり (tokyo): hi", "m.mentions": {"user_ids": [MIDORI]}}),
            "みどり: hi",
            1,
        ),
        (json!({"msgtype": "m.emote", "body": "waves"}), "guest waves", 0),
        (json!({"msgtype": "m.image", "body": "my cat", "filename": "cat.jpg"}), "my cat", 0),
    ];
    for (content, words, targets) in cases {
        let line = event_at("tokyo", GUEST, MESSAGE, content).unwrap();
        assert_eq!((line.text(), line.targets.len()), (Some(words), targets));
    }
    assert_eq!(event_at("tokyo", GUEST, MESSAGE, json!({"msgtype": "m.image", "body": "cat.jpg"})), None);
}

#[test]
fn a_command_is_known_by_its_start_however_that_is_typed() {
    let command = |body: &str| match heard_at("tokyo", GUEST, MESSAGE, json!({"msgtype": "m.text", "body": body})) {
        Some(FromRoom::Command { text, .. }) => Some(text.trim().to_owned()),
        _ => None,
    };
    for typed in ["!sc who", "! Sc who", "！ｓｃ　who", "\u{200b}!SC\u{a0}who", " !sc\nwho"] {
        assert_eq!(command(typed).as_deref(), Some("who"), "{typed}");
    }
    assert_eq!(command("！scヘルプ").as_deref(), Some("ヘルプ"));
    assert!(["!score", "sc who", "say !sc who"].into_iter().all(|typed| command(typed).is_none()));
}

#[test]
fn a_voice_message_s_type_is_audio_or_nothing() {
    for (stated, served) in [
        ("audio/ogg; codecs=opus", "audio/ogg"),
        ("text/html", "application/octet-stream"),
        ("audio/x\r\nSet-Cookie: a", "application/octet-stream"),
    ] {
        let content = json!({"msgtype": "m.audio", "body": "Voice message", "url": "mxc://example.org/a", "info": {"mimetype": stated}});
        let line = event_at("tokyo", GUEST, MESSAGE, content).unwrap();
        assert_eq!((line.content["mimeType"].as_str(), line.text()), (Some(served), None));
    }
}

#[test]
fn an_account_names_its_robot_and_its_owner_is_a_person() {
    let owner = <&ruma::UserId>::try_from("@owner:example.org").unwrap();
    let account = Names::of_account(
        &"home".parse().unwrap(),
        owner,
        crate::rate_limit::RateLimit::new(std::time::Duration::from_secs(5), 10).into(),
    );
    let out = Outgoing::event(&account, &midori_says("みどり: <3".into()), &[], Some(0));
    assert_eq!(
        (&out.content["body"], &out.content["formatted_body"]),
        (&json!("みどり: みどり: <3"), &json!("<strong data-mx-profile-fallback>みどり: </strong>みどり: &lt;3"))
    );
    let line = room_event(owner.as_str(), MESSAGE, None, out.content.clone());
    let mut state = room();
    let heard_in = |state: &RoomState| match hear(&names("osaka"), state, &"lobby".parse().unwrap(), &line, None) {
        Some(Heard { news: FromRoom::Event { event, .. }, .. }) => (event.sender.kind, event.content),
        other => panic!("{other:?}"),
    };
    assert_eq!(heard_in(&state), (ParticipantKind::Person, json!("みどり: みどり: <3")), "it is no venue yet");
    state.assume_member(owner, member_content(&account, &state, owner, &Standing::default()));
    assert_eq!(heard_in(&state), (ParticipantKind::Agent, json!("みどり: <3")));
    assert!(is_echo(&account, &room_event(owner.as_str(), MESSAGE, None, out.content)));

    let typed = room_event(owner.as_str(), MESSAGE, None, json!({"msgtype": "m.text", "body": "hello"}));
    let Some(Heard { news: FromRoom::Event { event, .. }, .. }) =
        hear(&account, &room(), &"lobby".parse().unwrap(), &typed, None)
    else {
        panic!()
    };
    assert_eq!(
        (is_echo(&account, &typed), event.sender.id.as_str(), event.sender.kind),
        (false, owner.as_str(), ParticipantKind::Person)
    );
}

#[test]
fn a_redaction_counts_only_from_the_author_s_server_or_a_moderator() {
    let mut state = room();
    state.apply(&room_event("@mod:b", POWER_LEVELS, Some(""), json!({"users": {"@mod:b": 50}})));
    let may = |user: &str| state.may_redact(user.try_into().unwrap(), "@author:a".try_into().unwrap());
    assert_eq!(["@author:a", "@mod:b", "@stranger:b"].map(may), [true, true, false]);
}

#[test]
fn a_name_cannot_make_a_command_of_a_mention_or_swell_a_message() {
    let mut state = room();
    let name = format!("!sc end {}", "x".repeat(50));
    state.apply(&room_event(
        "@m:example.org",
        MEMBER,
        Some("@m:example.org"),
        json!({"membership": "join", "displayname": name}),
    ));
    let event = room_event(GUEST, MESSAGE, None, json!({"msgtype": "m.text", "body": "@m:example.org ".repeat(4000)}));
    let heard = hear(&names("tokyo"), &state, &"lobby".parse().unwrap(), &event, None).unwrap();
    assert!(
        matches!(heard.news, FromRoom::Event { event, .. } if event.text().unwrap().len() < 3000 && event.targets.len() == 1)
    );
}

#[test]
fn an_event_that_was_read_can_be_read_back_from_a_store_however_deep_it_is() {
    let deep = |depth| format!("{}1{}", "[".repeat(depth), "]".repeat(depth));
    let json = format!(
        r#"{{"event_id":"$1","room_id":"!r","sender":"{GUEST}","type":"x","content":{{"a":{}}},"unsigned":{{"age":7,"prev_content":{}}}}}"#,
        deep(125),
        deep(500)
    );
    let stored = format!("[[[{}]]]", serde_json::to_string(&RoomEvent::parse(&json).unwrap()).unwrap());
    let [[[event]]]: [[[RoomEvent; 1]; 1]; 1] = serde_json::from_str(&stored).unwrap();
    assert_eq!(event.age("example.org".try_into().unwrap(), 0), Some(7));
}

#[test]
fn a_new_name_does_not_move_the_host_but_leaving_does() {
    let mut state = RoomState::default();
    let mut host_after = |user: &str, since, name: &str, claim: Value| {
        let mut member =
            room_event(user, MEMBER, Some(user), json!({"membership": "join", "displayname": name, HOST_CLAIM: claim}));
        member.origin_server_ts = Some(since);
        state.apply(&member);
        state.host().unwrap().to_string()
    };
    host_after("@b:x", 1, "b", json!({}));
    assert_eq!(host_after("@a:x", 2, "a", json!({})), "@b:x");
    assert_eq!(host_after("@b:x", 3, "new", Value::Null), "@b:x");
    assert_eq!(host_after("@b:x", 4, "new", json!({})), "@b:x");
    assert_eq!(host_after("@b:x", 5, "new", false.into()), "@a:x");
}

#[test]
fn fuzz_room_events() {
    let tokyo = names("tokyo");
    let osaka = names("osaka");
    let line = Outgoing::event(&tokyo, &midori_says(json!({"pi": 3.25})), &[], Some(7));
    let decision = HostDecision::new(DecisionId::new(1, 2), "lobby".parse().unwrap(), ReasonCode::Timeout);
    let decision = Outgoing::decision(&tokyo, &decision, None);
    let html =
        "<mx-reply>a</mx-reply><a href='https://matrix.to/#/%40a%3Ab.example'>A</a>&amp;<br><code>!sc why</code>";
    let reply = json!({"msgtype": "m.text", "body": "> <@a:b.example> a\n\n！ｓｃ　why", "m.relates_to": {"m.in_reply_to": {"event_id": "$0"}}});
    let host = tokyo.host.as_str();
    let member = room().member_content(&line.sender).clone();
    let events = [
        (line.sender.as_str(), line.kind, None, line.content),
        (host, decision.kind, None, decision.content),
        (
            GUEST,
            MESSAGE,
            None,
            json!({"msgtype": "m.emote", "body": "x", "format": "org.matrix.custom.html", "formatted_body": html}),
        ),
        (GUEST, MESSAGE, None, reply),
        (
            GUEST,
            MESSAGE,
            None,
            json!({"msgtype": "m.audio", "body": "v", "url": "mxc://b.example/c", "info": {"size": 9, "duration": 1}}),
        ),
        (line.sender.as_str(), "m.room.member", Some(line.sender.as_str()), member),
        (host, "m.room.power_levels", Some(""), json!({"users": {GUEST: 50}, "users_default": "0"})),
        (host, CONVERSATION, Some(""), json!({"host": host, "charter": {"band": "a", "members": [{"name": "b"}]}})),
    ];
    let seeds = events.map(|(sender, kind, key, content)| {
        json!({"event_id": "$2", "room_id": "!r", "sender": sender, "type": kind, "state_key": key, "content": content,
            "origin_server_ts": 9, "unsigned": {"age": 3}})
        .to_string()
    });
    crate::fuzz::with_text(&seeds, |text| {
        let Some(event) = RoomEvent::parse(text) else { return false };
        let mut state = room();
        let _ = (
            event.age(osaka.host.server_name(), 0),
            voice_of(&event),
            unheard(&RoomState::default(), &event),
            state.apply(&event),
        );
        state.view(&osaka, |_| true);
        hear(&osaka, &state, &"lobby".parse().unwrap(), &event, None).is_some() || event.state_key.is_some()
    });
}

#[test]
fn a_bundle_counts_only_if_people_can_read_just_what_its_lines_say() {
    let owner = <&ruma::UserId>::try_from("@owner:example.org").unwrap();
    let limit = crate::rate_limit::RateLimit::new(std::time::Duration::from_secs(5), 10);
    let account = Names::of_account(&"home".parse().unwrap(), owner, limit.into());
    let line = |text: &str| Outgoing::event(&account, &midori_says(text.into()), &[], Some(0));
    let content = bundle(vec![line("<one>"), line("two")]).unwrap().content;
    assert_eq!(content["formatted_body"], "<strong>みどり</strong>: &lt;one&gt;<br><strong>みどり</strong>: two");
    let parts_of = |sender: &str, kind, content: &Value| {
        unbundle(&room_event(sender, kind, None, content.clone())).map(|it| it.len())
    };
    assert_eq!(parts_of(owner.as_str(), MESSAGE, &content), Some(2));
    assert_eq!(parts_of(GUEST, MESSAGE, &content), None);
    assert_eq!(parts_of(owner.as_str(), BUNDLE, &content), None, "clients hide that type");
    let mut hiding = content;
    hiding["body"] = "みどり: <one>".into();
    assert_eq!(parts_of(owner.as_str(), MESSAGE, &hiding), None);
}
