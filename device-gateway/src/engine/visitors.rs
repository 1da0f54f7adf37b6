//! Passers-by who have scanned the stage's QR code. They may ask, or take turns, in the conversation on stage alone.

use std::{collections::BTreeMap, net::IpAddr};

use stackchan_conversation::{Asker, Input, Millis, Question};
use stackchan_protocol::{
    Act, AgentId, ContentType, ConversationId, DeviceFrame, Draft, EndpointKind, ErrorCode, EventId, Hello, Language,
    ProtocolError, StackChanAgentCard, Text, limits, text,
};

use super::{
    ids::{is_visitor, visitor_ids},
    venue::Venue,
};
use crate::{
    api::{ApiErrorCode, Visit},
    denial::Denial,
    pairing::{Pairing, same_secret},
    throttle::{PerAddress, Throttle},
};
/// How long an id waits for a phone that has dropped out.
const LEASE: Millis = 60_000;
/// Questions at once, and a second after that.
const FROM_ONE: (u32, f64) = (3, 0.1);
const FROM_ALL: (u32, f64) = (8, 0.25);

pub(super) struct Visitors {
    by_agent: BTreeMap<AgentId, Visitor>,
    /// The conversation on stage when they were last moved, if it had no seats.
    place: Option<ConversationId>,
    askers: PerAddress,
    questions: Throttle,
}

#[derive(Default)]
struct Visitor {
    /// Unknown after a restart, until it is back.
    pairing: Option<Pairing>,
    leaves_at: Option<Millis>,
}

impl Visitors {
    /// Those that are found in a conversation after a restart are waited for.
    pub(super) fn open(venue: &mut Venue) -> Self {
        let mut visitors = Self {
            by_agent: BTreeMap::new(),
            place: None,
            askers: PerAddress::new(FROM_ONE.0, FROM_ONE.1),
            questions: Throttle::new(FROM_ALL.0, FROM_ALL.1),
        };
        visitor_ids().for_each(|agent| visitors.await_return(venue, &agent));
        visitors.expire(venue);
        visitors
    }

    pub(super) fn wake_at(&self) -> Option<Millis> {
        self.by_agent.values().filter_map(|visitor| visitor.leaves_at).min()
    }

    pub(super) fn free(&mut self, agent: &AgentId) -> bool {
        self.by_agent.remove(agent).is_some()
    }

    pub(super) fn visit(&self, venue: &Venue) -> Visit {
        let talk = venue.staged();
        let is_free = |id: &AgentId| !self.by_agent.contains_key(id) && talk.is_none_or(|it| !it.is_barred(id));
        Visit {
            venue: venue.name().clone(),
            conversation: talk.map(|talk| talk.id().clone()),
            language: talk.map_or(Language::En, |talk| talk.language()),
            agent_id: if venue.open_to_visitors().is_some() { visitor_ids().find(is_free) } else { None },
            has_seats: talk.is_some_and(|talk| !talk.charter().members.is_empty()),
            question_chars: limits::VISITOR_CHARS,
            has_ended: talk.is_some_and(|talk| talk.is_over()),
        }
    }

    /// `from` is `None` for the operator, who may ask without limit.
    pub(super) fn ask(
        &mut self,
        venue: &mut Venue,
        from: Option<IpAddr>,
        asker: Option<Asker>,
        question: Question,
    ) -> Result<EventId, Denial> {
        let id = venue.staged().map(|talk| talk.id().clone());
        let id = id.ok_or_else(|| Denial::refused(text!("refusal-nothing-staged")))?;
        // Refused ones count too, so that the charter's secrets cannot be found by trying.
        if from.is_some_and(|from| self.askers.take(from).is_none() || !self.questions.allows(1)) {
            return Err(Denial::new(ApiErrorCode::RateLimited, text!("refusal-many-questions")));
        }
        let mut asked = None;
        venue.step(&id, |talk, now, shells| {
            talk.ask_as(now, shells, asker, question).map(|(event_id, effects)| {
                asked = Some(event_id);
                effects
            })
        })?;
        Ok(asked.expect("the conversation on stage is running"))
    }

    /// Checks the pass, and leaves of the card only what a stranger may choose. Returns why it cannot have its name.
    pub(super) fn admit(
        &mut self,
        venue: &mut Venue,
        hello: &mut Hello,
    ) -> Result<Option<ProtocolError>, ProtocolError> {
        let agent = hello.card.agent_id.clone();
        let given = hello.join_code.as_deref().unwrap_or_default();
        if !venue.stage.pass().is_some_and(|pass| same_secret(given, pass)) {
            return Err(
                ProtocolError::because(ErrorCode::WrongJoinCode, why_shut_out(venue, &agent)).naming_its_cause()
            );
        }
        if let Some(pairing) = self.by_agent.get(&agent).and_then(|visitor| visitor.pairing.as_ref()) {
            pairing.check(hello)?;
        }
        venue.devices.count_hello(&agent)?;
        let wanted = &hello.card.display_name;
        let objection = objection_to_name(venue, &agent, wanted);
        let mut card =
            StackChanAgentCard::new(agent.clone(), if objection.is_none() { wanted } else { agent.as_str() });
        let is_typed = hello.card.endpoint_kind == EndpointKind::PhoneCompanion;
        card.endpoint_kind = if is_typed { EndpointKind::PhoneCompanion } else { EndpointKind::BrowserSimulator };
        card.capabilities.ghost = Some(true);
        card.capabilities.shell = hello.card.capabilities.shell;
        card.capabilities.own_lines_only = true;
        card.capabilities.sentences = hello.card.capabilities.sentences;
        card.capabilities.only_by_hand = hello.card.capabilities.only_by_hand;
        hello.card = card;
        self.by_agent.insert(agent, Visitor { pairing: Some(Pairing::new(hello)), leaves_at: None });
        Ok(objection.map(|why| ProtocolError::because(ErrorCode::NotGranted, why).naming_its_cause()))
    }

    pub(super) fn await_return(&mut self, venue: &Venue, agent: &AgentId) {
        let lease = if venue.talks.of_agent(agent).is_empty() { 0 } else { LEASE };
        self.by_agent.entry(agent.clone()).or_default().leaves_at = Some(venue.now() + lease);
    }

    pub(super) fn expire(&mut self, venue: &mut Venue) {
        let now = venue.now();
        for (agent, _) in self.by_agent.extract_if(.., |_, visitor| visitor.leaves_at.is_some_and(|at| at <= now)) {
            venue.feed_talks_of(&agent, &Input::Removed { agent: agent.clone() });
        }
    }

    pub(super) fn dismiss(&mut self, venue: &mut Venue) {
        for agent in std::mem::take(&mut self.by_agent).into_keys() {
            venue.feed_talks_of(&agent, &Input::Removed { agent: agent.clone() });
            let why = why_shut_out(venue, &agent);
            venue.hang_up(&agent, ProtocolError::because(ErrorCode::Revoked, why).naming_its_cause());
        }
    }

    /// When another conversation has come on stage: that one, if it has no seats, and those who are to move to it.
    pub(super) fn follow_stage(&mut self, venue: &Venue) -> Option<(Option<ConversationId>, Vec<AgentId>)> {
        let staged = venue.staged().filter(|talk| talk.charter().members.is_empty()).map(|talk| talk.id());
        if staged == self.place.as_ref() {
            return None;
        }
        self.place = staged.cloned();
        Some((self.place.clone(), self.by_agent.keys().cloned().collect()))
    }
}

pub(super) fn check_frame(venue: &Venue, frame: &DeviceFrame) -> Result<(), ProtocolError> {
    let refusal = |why| ProtocolError::because(ErrorCode::NotGranted, why);
    match frame {
        DeviceFrame::Join(join) => {
            check_place(venue, &join.conversation_id).map_err(|why| refusal(why).in_conversation(&join.conversation_id))
        }
        DeviceFrame::Event { event } | DeviceFrame::Partial { event } if !is_plain(event) => {
            let why = text!("refusal-visitor-may", most = limits::VISITOR_CHARS);
            Err(refusal(why).in_conversation(&event.conversation_id).about_event(&event.event_id))
        }
        DeviceFrame::Hearing | DeviceFrame::Heard(_) => Err(refusal(text!("refusal-visitor-hears"))),
        _ => Ok(()),
    }
}

pub(super) fn check_place(venue: &Venue, id: &ConversationId) -> Result<(), Text> {
    if venue.open_to_visitors().as_ref() == Some(id) {
        return Ok(());
    }
    Err(text!("refusal-visitor-place"))
}

fn why_shut_out(venue: &Venue, agent: &AgentId) -> Text {
    if venue.stage.pass().is_none() { text!("refusal-closed-to-visitors") } else { text!("refusal-wrong-pass", agent) }
}

fn objection_to_name(venue: &Venue, agent: &AgentId, name: &str) -> Option<Text> {
    if venue.staged().is_some_and(|talk| talk.blocks(name)) {
        return Some(text!("refusal-name-blocked", agent));
    }
    let mut robots = venue.devices.iter().filter(|device| !is_visitor(&device.card.agent_id));
    let is_a_robot_s = robots.any(|device| venue.as_settled(device.card.clone()).display_name == name);
    let is_taken = is_a_robot_s || venue.staged().is_some_and(|talk| talk.is_another_s_name(&agent.into(), name));
    is_taken.then(|| text!("refusal-name-taken", agent))
}

/// Whether it is no more than a short line in a turn, a pass, a reaction or a goodbye.
fn is_plain(draft: &Draft) -> bool {
    let chars = draft.content.as_str().map_or(0, |text| text.chars().count());
    let is_allowed = match draft.act {
        Act::Inform | Act::Hello | Act::Agree | Act::Refuse | Act::Failure => draft.decision_id.is_some(),
        Act::Leave => chars == 0,
        act => act == Act::Reaction,
    };
    let does_more = draft.private || draft.topic.is_some() || draft.steer.is_some() || draft.request.is_some();
    let carries_more = draft.message_kind.is_some() || draft.signature.is_some();
    is_allowed
        && chars <= limits::VISITOR_CHARS
        && draft.content_type == ContentType::Text
        && !does_more
        && !carries_more
}
