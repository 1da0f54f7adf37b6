//! What the parts' own tests build their cases from.

use serde_json::Value;
use stackchan_protocol::{
    Act, AgentId, Charter, ConversationEvent, DecisionId, HostDecision, ParticipantId, ParticipantKind, ParticipantRef,
    ReasonCode, RoomAgent, StackChanAgentCard, Venue,
};

use crate::{
    Effect, Millis, Setup, Shells,
    recent::{Address, Line},
    roster::member::Member,
    scene::Scene,
    step::{Ids, Step},
};

pub(crate) fn charter(mut keys: Value) -> Charter {
    keys["band"] = "lobby".into();
    serde_json::from_value(keys).unwrap()
}

pub(crate) fn setup(keys: Value) -> Setup {
    Setup { id: "lobby".parse().unwrap(), charter: Some(charter(keys)), host_mark: 1, boot_mark: 1 }
}

/// A home with these robots.
pub(crate) fn scene(keys: Value, robots: &[&str]) -> Scene {
    let mut scene = Scene::new(setup(keys), 0);
    robots.iter().for_each(|name| scene.roster.add(robot(name)));
    scene
}

pub(crate) fn agent(name: &str) -> AgentId {
    name.parse().unwrap()
}

pub(crate) fn id(name: &str) -> ParticipantId {
    name.parse().unwrap()
}

pub(crate) fn robot(name: &str) -> Member {
    let mut card = StackChanAgentCard::new(agent(name), name);
    card.capabilities.shell = true;
    card.capabilities.ghost = Some(true);
    Member::local(card, None, 0)
}

/// An agent of the venue `@osaka`, whose card names this seat.
pub(crate) fn claimant(name: &str, seat: &str) -> Member {
    let venue = Venue { host: id("@osaka"), name: "osaka".into() };
    Member::remote(
        RoomAgent { id: id(&format!("@osaka/{name}")), card: robot(name).card, seat: Some(seat.into()), venue },
        0,
    )
}

/// Its id is its text. A sender with an `@` is a person.
pub(crate) fn line(sender: &str, text: &str) -> ConversationEvent {
    let kind = if sender.starts_with('@') { ParticipantKind::Person } else { ParticipantKind::Agent };
    let sender = ParticipantRef { id: id(sender), name: sender.into(), kind };
    let event_id = text.replace(|c: char| !c.is_ascii_alphanumeric(), "-").parse().unwrap();
    ConversationEvent::new("lobby".parse().unwrap(), event_id, sender, Act::Inform, text.into())
}

pub(crate) fn heard(event: ConversationEvent, heard_at: Millis) -> Line {
    Line { event, address: Address::default(), number: 0, heard_at }
}

pub(crate) fn turn_for(speaker: &str) -> HostDecision {
    let mut decision = HostDecision::new(DecisionId::new(1, 1), "lobby".parse().unwrap(), ReasonCode::LongestSilent);
    decision.selected_speaker = Some(robot(speaker).to_ref());
    decision
}

/// Returns the effects.
pub(crate) fn at(now: Millis, act: impl FnOnce(&mut Step)) -> Vec<Effect> {
    let mut shells = Shells::default();
    let mut step = Step::new(now, &mut shells, Ids::new("lobby".parse().unwrap(), now as u32));
    act(&mut step);
    step.finish().0
}

/// Such as `a: play`, for each frame.
pub(crate) fn frames(effects: &[Effect]) -> Vec<String> {
    let describe = |effect: &Effect| {
        let Effect::Send { agent, frame } = effect else { return None };
        Some(format!("{agent}: {}", serde_json::json!(frame)["type"].as_str()?))
    };
    effects.iter().filter_map(describe).collect()
}
