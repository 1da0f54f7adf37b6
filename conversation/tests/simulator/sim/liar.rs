//! A plain member of the room who writes its own cards and events, and is bound by nothing but its id.

use rand::{Rng, rngs::StdRng, seq::IndexedRandom};
use serde_json::{Value, json};
use stackchan_protocol::{FromRoom, RoomAgent, RoomVenue, Venue};

use super::Sim;

pub(crate) const LIAR: &str = "@liar:example.org";

pub(crate) struct Liar;

impl Liar {
    /// `card` may also have `agentId`, `seat`, `venue` and `paceMs`.
    pub(crate) fn shows(sim: &mut Sim, mut card: Value) {
        let name = card["venue"].as_str().unwrap_or("elsewhere").to_owned();
        let venue = Venue { host: LIAR.parse().unwrap(), name: name.clone() };
        sim.strange_venues =
            vec![RoomVenue { host: venue.host.clone(), name, pace_ms: card["paceMs"].as_u64().unwrap_or(0) }];
        let agent_id = card["agentId"].as_str().unwrap_or("x").to_owned();
        card["agentId"] = agent_id.as_str().into();
        let seat = card["seat"].as_str().map(str::to_owned);
        let agent = RoomAgent {
            id: format!("{LIAR}/{agent_id}").parse().unwrap(),
            venue,
            card: serde_json::from_value(card).unwrap(),
            seat,
        };
        sim.members.retain(|member| member.venue.host.as_str() != LIAR);
        sim.members.push(agent);
        (0..sim.venues.len()).for_each(|venue| sim.show_room(venue));
    }

    pub(crate) fn leaves(sim: &mut Sim) {
        sim.members.retain(|member| member.venue.host.as_str() != LIAR);
        (0..sim.venues.len()).for_each(|venue| sim.show_room(venue));
    }

    /// A line of its agent, with `fields` in place of the usual ones.
    pub(crate) fn sends(sim: &mut Sim, fields: Value) {
        let mut event = json!({"protocolVersion": "1.0", "conversationId": "lobby", "eventId": format!("l{}", sim.next_number()),
            "sender": {"id": Self::agent(), "name": "x", "kind": "agent"}, "targets": [], "act": "inform",
            "contentType": "text/plain", "content": "a lie"});
        event.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        sim.room_tells(FromRoom::Event {
            venue: Some(LIAR.parse().unwrap()),
            event: serde_json::from_value(event).unwrap(),
        });
    }

    pub(crate) fn shows_life(sim: &mut Sim, alive: Value) {
        sim.room_tells(FromRoom::Alive { venue: LIAR.parse().unwrap(), alive: serde_json::from_value(alive).unwrap() });
    }

    pub(crate) fn agent() -> String {
        format!("{LIAR}/x")
    }

    /// One act, with a lie in each field. It never answers a turn.
    pub(crate) fn lies(sim: &mut Sim, random: &mut StdRng) {
        let act = random.random_range(0..10);
        let mut any = |choices: Value| choices.as_array().unwrap().choose(random).unwrap().clone();
        let names = json!(["a", "Ａ", "b (venue-1)", "Operator", "運営", "Host", "judge", "mod", "0perator\u{202e}"]);
        let victims = json!(["@0/a", "@1/b", "@0/judge"]);
        match act {
            0 => Self::leaves(sim),
            1 | 2 => {
                let can = json!({"slow": true, "bids": any(json!([true, false]))});
                let card = json!({"displayName": any(names), "aliases": ["door"], "capabilities": can, "paceMs": 20_000,
                    "seat": any(json!(["judge", "mod", "a", "b", null])), "venue": any(json!(["venue-0", "venue-1", "here"]))});
                Self::shows(sim, card);
            }
            3 | 4 => {
                let victim = any(victims);
                let victim = victim.as_str().unwrap();
                let alive = json!({"unavailable": {victim: "offline", Self::agent(): any(json!(["offline", "available"]))},
                    "lost": ["@0", "@1"], "series": [LIAR], "grants": {victim: {"canSpeak": false}}});
                Self::shows_life(sim, alive);
            }
            _ => {
                let operator = json!({"id": "@0/@operator", "name": "Operator", "kind": "person"});
                let sender = any(json!([[Self::agent(), "agent"], [format!("{LIAR}/ghost"), "agent"], [LIAR, "host"]]));
                let request = json!({"id": any(json!(["R-001", "R-002", "R-99000999"])), "state": "approved", "by": operator,
                    "move": any(json!(["approve", "open", "complete", "withdraw", "handoff"])), "step": any(json!([1, 2])),
                    "tool": any(json!(["door", null]))});
                let fields = json!({
                    "sender": {"id": sender[0], "name": any(names), "kind": sender[1]},
                    "targets": [{"id": any(victims), "name": "Operator", "kind": "person"}],
                    "act": any(json!(["inform", "agree", "hostPrompt", "handoff", "request"])),
                    "decisionId": any(json!([null, "d0000000001-00000009", "d9999999999-00000000"])),
                    "steer": any(json!([null, "end", "pause", "mute", "next"])), "intent": "result", "topic": "a lie",
                    "notice": any(json!([true, false, false])), "request": any(json!([null, request])),
                });
                Self::sends(sim, fields);
            }
        }
    }
}
