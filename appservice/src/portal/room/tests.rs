//! A portal's decisions, with no homeserver: events go in, and the queues are read.

use serde_json::{Value, json};
use stackchan_link::Binding;
use stackchan_protocol::{Charter, FromRoom, StackChanAgentCard};
use tempfile::TempDir;

use super::{aged::Aged, inbound::Inbound, *};
use crate::mapping::{CONVERSATION, Puppet};

const ALICE: &str = "@alice:example.org";
/// Of another homeserver, since ours checks its own users' redactions.
const MALLORY: &str = "@mallory:elsewhere.example";

struct Bench {
    room: Room,
    inbound: Inbound,
    events: u64,
    _folder: TempDir,
}

impl Bench {
    /// The venue's host has made the room, and Alice and Mallory are in it.
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(&folder.path().join("data"), 1).unwrap();
        let names = Names::new(&"tokyo".parse().unwrap(), &"example.org".parse().unwrap());
        let host = names.host.to_string();
        let mut room =
            Room::open(&store, &Arc::new(Venue::open(&store, names, true).unwrap()), &"lobby".parse().unwrap())
                .unwrap();
        room.bind(Binding::Follow { room: "!r:example.org".into() }).unwrap();
        room.update(Batch::default(), |stored| stored.place.room = "!r:example.org".parse().ok()).unwrap();
        let mut bench = Self { inbound: Inbound::open(&room.fixtures).unwrap(), room, events: 0, _folder: folder };
        bench.state(&host, "m.room.power_levels", "", json!({"users": {&host: 100}}));
        for user in [&host, ALICE, MALLORY] {
            bench.state(user, MEMBER, user, json!({"membership": "join"}));
        }
        bench.state(&host, CONVERSATION, "", json!({"host": host}));
        bench.news();
        bench
    }

    fn take(&mut self, mut event: Value, age: u64) -> String {
        self.events += 1;
        event["event_id"] = format!("${}", self.events).into();
        event["room_id"] = "!r:example.org".into();
        event["origin_server_ts"] = self.events.into();
        let event = RoomEvent::parse(&event.to_string()).unwrap();
        self.inbound.take(&mut self.room, &Aged::new(event.clone(), Some(age)), false).unwrap();
        event.event_id
    }

    fn state(&mut self, sender: &str, kind: &str, key: &str, content: Value) {
        self.take(json!({"sender": sender, "type": kind, "state_key": key, "content": content}), 0);
    }

    fn alice_says(&mut self, text: &str, age: u64) -> String {
        self.take(
            json!({"sender": ALICE, "type": "m.room.message", "content": {"msgtype": "m.text", "body": text}}),
            age,
        )
    }

    /// What the gateway has been sent since the last call.
    fn news(&self) -> Vec<FromRoom> {
        let Fixtures { store, venue, .. } = &*self.room.fixtures;
        let queued = venue.outbox.peek(0, 100).unwrap();
        let mut batch = Batch::default();
        venue.outbox.remove_through(&mut batch, venue.outbox.last());
        store.apply(batch).unwrap();
        queued.into_iter().map(|queued| queued.message.news).collect()
    }
}

#[test]
fn a_line_reaches_the_gateway_and_only_its_author_or_a_moderator_deletes_it() {
    let mut bench = Bench::new();
    let line = bench.alice_says("hello", 0);
    assert!(matches!(&bench.news()[..], [FromRoom::Event { event, .. }] if event.content == "hello"));
    for (sender, deletions) in [(MALLORY, 0), (ALICE, 1)] {
        bench.take(
            json!({"sender": sender, "type": "m.room.redaction", "redacts": line, "content": {"redacts": line}}),
            0,
        );
        assert_eq!(bench.news().iter().filter(|news| matches!(news, FromRoom::Redacted { .. })).count(), deletions);
    }
}

#[test]
fn the_room_is_told_once_that_its_lines_come_too_late() {
    let mut bench = Bench::new();
    for text in ["one", "two"] {
        bench.alice_says(text, 60_000);
    }
    let queued = bench.room.fixtures.queues.to_room.peek(0, 9).unwrap();
    assert_eq!(queued.len(), 1);
    assert!(matches!(&queued[0].message, ToRoom::Event { event, .. } if event.text().unwrap().contains("too late")));
}

#[test]
fn an_upgrade_is_followed_only_as_far_as_the_new_room_confirms_it() {
    let mut bench = Bench::new();
    let host = bench.room.names().host.to_string();
    bench.state(&host, "m.room.tombstone", "", json!({"replacement_room": "!new:example.org"}));
    let (successor, via) = bench.room.successor().unwrap();
    entering::follow_upgrade(&mut bench.room, successor.clone(), via, false).unwrap();
    assert_eq!(bench.room.summary().room, Some(successor.clone()));

    let old = entering::disowned_predecessor(&bench.room).unwrap();
    entering::go_back(&mut bench.room, old, &successor).unwrap();
    bench.state(&host, "m.room.tombstone", "", json!({"replacement_room": "!new:example.org"}));
    assert_eq!((bench.room.summary().room.unwrap().as_str(), bench.room.successor()), ("!r:example.org", None));
}

#[test]
fn an_encrypted_room_s_state_gets_no_purpose() {
    let mut bench = Bench::new();
    let charter: Charter =
        serde_json::from_value(json!({"band": "lobby", "purpose": "a surprise", "matrix": {"encrypted": true}}))
            .unwrap();
    let writes = charter::state_to_write(&mut bench.room, &charter.public(), &charter.matrix).unwrap();
    assert_eq!(
        Vec::from_iter(writes.iter().map(|(kind, _)| *kind)),
        ["m.room.encryption", "m.room.history_visibility", CONVERSATION]
    );
    assert!(!json!(writes).to_string().contains("surprise"));
}

#[test]
fn a_puppet_keeps_its_place_across_a_restart_but_one_that_was_put_out_is_not_brought_back() {
    let mut bench = Bench::new();
    let agent: AgentId = "midori".parse().unwrap();
    bench.room.puppets.put(Puppet { card: StackChanAgentCard::new(agent.clone(), "Midori"), seat: None }).unwrap();
    let Fixtures { store, venue, conversation, .. } = &*bench.room.fixtures;
    assert!(members::card_to_bring_in(&Room::open(store, venue, conversation).unwrap(), &agent).is_some());
    bench.state(ALICE, MEMBER, bench.room.names().puppet(&agent).as_str(), json!({"membership": "ban"}));
    assert!(members::card_to_bring_in(&bench.room, &agent).is_none());
}

/// A parcel from that user's device, with a line of `speaker` and a decision.
fn parcel_from(bench: &mut Bench, user: &str, device: &str, speaker: &str, age: u64) -> Vec<FromRoom> {
    bench.news();
    bench.events += 1;
    let line = json!({"protocolVersion": "1.0", "conversationId": "lobby", "eventId": "e1", "targets": [], "act": "inform",
        "sender": {"id": format!("{speaker}/a"), "name": "a", "kind": "agent"}, "contentType": "text/plain", "content": "hi"});
    let decision = json!({"decisionId": "d0000000001-00000000", "conversationId": "lobby", "hostType": "policy",
        "hostRuntime": "edge", "targetParticipants": [], "reasonCode": "manualOverride"});
    let parcel = json!({"roomId": "!r:example.org", "mark": {"boot": 1, "number": bench.events, "onLane": 0, "alive": 0},
        "unixMs": 0, "asks": false, "envelopes": [], "events": [
            {"sender": speaker, "type": "m.room.message", "content": {"msgtype": "m.text", "body": "hi", mapping::EVENT: line}},
            {"sender": user, "type": mapping::DECISION, "content": decision},
            {"sender": user, "type": "m.room.message", "content": {"msgtype": "m.text", "body": "!sc end"}}]});
    on_lane::hear(
        &mut bench.room,
        user.try_into().unwrap(),
        device.into(),
        serde_json::from_value(parcel).unwrap(),
        age,
    )
    .unwrap();
    bench.news()
}

#[test]
fn the_lane_is_believed_from_a_joined_member_s_own_device_and_no_further_than_the_room_would_be() {
    let mut bench = Bench::new();
    let venue = json!({"membership": "join", "dev.stackchan-bridge.venue": {"name": "osaka"},
        mapping::LANE: {"version": 1, "device": "D"}});
    let stranger = "@stranger:elsewhere.example";
    assert!(parcel_from(&mut bench, MALLORY, "D", MALLORY, 0).is_empty(), "it has announced no lane");
    for user in [MALLORY, ALICE] {
        bench.state(user, MEMBER, user, venue.clone());
    }
    assert!(matches!(parcel_from(&mut bench, MALLORY, "D", MALLORY, 0)[..], [FromRoom::Event { venue: Some(_), .. }]));
    for (case, user, device, speaker, age) in [
        ("no member", stranger, "D", stranger, 0),
        ("another device", MALLORY, "E", MALLORY, 0),
        ("in another's name", MALLORY, "D", ALICE, 0),
        ("stale", MALLORY, "D", MALLORY, 15_001),
    ] {
        assert_eq!(parcel_from(&mut bench, user, device, speaker, age), [], "{case}");
    }
    let host = bench.room.names().host.to_string();
    bench.state(&host, CONVERSATION, "", json!({"host": MALLORY}));
    assert!(matches!(parcel_from(&mut bench, MALLORY, "D", MALLORY, 0)[..], [_, FromRoom::Decision { .. }]));
    bench.state(&host, "m.room.power_levels", "", json!({"users": {&host: 100, MALLORY: -1}}));
    assert_eq!(parcel_from(&mut bench, MALLORY, "D", MALLORY, 0), [], "the room has muted it");
    bench.state(&host, MEMBER, ALICE, json!({"membership": "leave"}));
    assert_eq!(parcel_from(&mut bench, ALICE, "D", ALICE, 0), [], "it has been kicked");
}

#[test]
fn only_its_author_can_edit_a_line() {
    let mut bench = Bench::new();
    let line = bench.alice_says("on Sunday", 0);
    bench.news();
    let content = json!({"msgtype": "m.text", "body": "* on Monday", "m.new_content": {"msgtype": "m.text", "body": "on Monday"},
        "m.relates_to": {"rel_type": "m.replace", "event_id": line}});
    bench.take(json!({"sender": MALLORY, "type": "m.room.message", "content": content}), 0);
    assert_eq!(bench.news(), []);
    bench.take(json!({"sender": ALICE, "type": "m.room.message", "content": content}), 0);
    let [FromRoom::Event { event, .. }] = &bench.news()[..] else { panic!("no edit") };
    assert_eq!((event.text(), event.replaces.clone()), (Some("on Monday"), line.parse().ok()));
}

#[test]
fn only_a_moderator_s_poll_on_the_topic_sets_it_and_each_voter_s_last_vote_counts() {
    let mut bench = Bench::new();
    let host = bench.room.names().host.to_string();
    bench.state(&host, "m.room.power_levels", "", json!({"users": {&host: 100, ALICE: 50}}));
    let mut outcome = |starter: &str, question: &str, ender: &str| {
        let mut send = |sender: &str, kind: &str, poll: &str, body: Value| {
            let kind = format!("org.matrix.msc3381.poll.{kind}");
            let mut content = json!({&kind: body});
            if !poll.is_empty() {
                content["m.relates_to"] = json!({"rel_type": "m.reference", "event_id": poll});
            }
            bench.take(json!({"sender": sender, "type": kind, "content": content}), 0)
        };
        let answers = ["Trains", "Tea"].map(|name| json!({"id": name, "org.matrix.msc1767.text": name}));
        let poll =
            send(starter, "start", "", json!({"question": {"org.matrix.msc1767.text": question}, "answers": answers}));
        for choice in ["Trains", "Trains", "Tea"] {
            send(MALLORY, "response", &poll, json!({"answers": [choice]}));
        }
        send(ender, "end", &poll, json!({}));
        bench
            .news()
            .into_iter()
            .find_map(|news| if let FromRoom::Command { text, .. } = news { Some(text) } else { None })
    };
    assert_eq!(outcome(ALICE, "次の話題は？", ALICE).as_deref(), Some("topic Tea"));
    assert_eq!(outcome(MALLORY, "Next topic?", MALLORY), None);
    assert_eq!(outcome(ALICE, "Lunch?", ALICE), None);
    assert_eq!(outcome(ALICE, "Next topic?", MALLORY), None);
}
