//! Passers-by who have scanned the stage's QR code. They may ask, or take turns, in the conversation on stage alone.

use std::{collections::BTreeMap, net::IpAddr};

use stackchan_conversation::{Input, Millis, Question};
use stackchan_protocol::{
    Act, AgentId, ContentType, ConversationId, DeviceFrame, Draft, EndpointKind, ErrorCode, EventId, Hello, Language,
    Phase, ProtocolError, StackChanAgentCard, limits,
};

use super::{Engine, devices::Refusable, talks::Talk};
use crate::{
    api::{ApiError, ApiErrorCode, Visit},
    pairing::{Pairing, same_secret},
    throttle::{PerAddress, Throttle},
};

/// The ids are used again, so that a day at a fair makes no more puppets than this.
const PLACES: u8 = 12;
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

struct Visitor {
    /// Unknown after a restart, until it is back.
    pairing: Option<Pairing>,
    leaves_at: Option<Millis>,
}

impl Visitors {
    pub(super) fn new() -> Self {
        let (askers, questions) = (PerAddress::new(FROM_ONE.0, FROM_ONE.1), Throttle::new(FROM_ALL.0, FROM_ALL.1));
        Self { by_agent: BTreeMap::new(), place: None, askers, questions }
    }

    pub(super) fn wake_at(&self) -> Option<Millis> {
        self.by_agent.values().filter_map(|visitor| visitor.leaves_at).min()
    }

    pub(super) fn free(&mut self, agent: &AgentId) -> bool {
        self.by_agent.remove(agent).is_some()
    }
}

impl Engine {
    pub(crate) fn visit(&self) -> Visit {
        let talk = self.staged().map(|talk| &talk.conversation);
        let is_free =
            |id: &AgentId| !self.visitors.by_agent.contains_key(id) && talk.is_none_or(|it| !it.is_barred(id));
        Visit {
            venue: self.venue.clone(),
            conversation: talk.map(|talk| talk.id().clone()),
            language: talk.map_or(Language::En, |talk| talk.language()),
            agent_id: ids().find(is_free).filter(|_| self.open_to_visitors().is_some()),
            has_seats: talk.is_some_and(|talk| !talk.charter().members.is_empty()),
            question_chars: limits::VISITOR_CHARS,
        }
    }

    pub(crate) fn ask(&mut self, from: IpAddr, question: Question) -> Result<EventId, ApiError> {
        let id = self.staged().map(|talk| talk.conversation.id().clone());
        let id = id.ok_or_else(|| ApiError::new(ApiErrorCode::Refused, "no conversation is on stage"))?;
        // Refused ones count too, so that the charter's secrets cannot be found by trying.
        if self.visitors.askers.take(from).is_none() || !self.visitors.questions.allows(1) {
            return Err(ApiError::new(ApiErrorCode::RateLimited, "too many questions; try again in 10 s"));
        }
        let mut asked = None;
        let outcome = self.step(&id, |talk, now, shells| {
            talk.take_question(now, shells, question).map(|(event_id, effects)| {
                asked = Some(event_id);
                effects
            })
        });
        outcome.map_err(|why| ApiError::new(ApiErrorCode::Refused, why))?;
        Ok(asked.expect("the conversation on stage is running"))
    }

    /// Checks the pass, and leaves of the card only what a stranger may choose.
    pub(super) fn admit_visitor(&mut self, hello: &mut Hello) -> Refusable<()> {
        let (agent, given) = (hello.card.agent_id.clone(), hello.join_code.as_deref().unwrap_or_default());
        if !self.stage.settings.open_pass().is_some_and(|pass| same_secret(given, pass)) {
            let why = format!("{agent} is for a visitor with the pass in the stage's QR code; scan it again");
            return Err(ProtocolError::new(ErrorCode::WrongJoinCode, why));
        }
        self.visitors.by_agent.get(&agent).and_then(|it| it.pairing.as_ref()).map_or(Ok(()), |it| it.check(hello))?;
        self.devices.count_hello(&agent)?;
        let is_blocked = self.staged().is_some_and(|talk| talk.conversation.blocks(&hello.card.display_name));
        let mut others = self.devices.by_agent.keys().filter(|other| !is_visitor(other));
        let is_a_robot_s = others.any(|other| self.card_of(other).display_name == hello.card.display_name);
        let is_taken = |talk: &Talk| talk.conversation.is_another_s_name(&(&agent).into(), &hello.card.display_name);
        let is_a_look_alike = self.staged().is_some_and(is_taken);
        let name =
            if is_blocked || is_a_robot_s || is_a_look_alike { agent.as_str() } else { &hello.card.display_name };
        let mut card = StackChanAgentCard::new(agent.clone(), name);
        let is_typed = hello.card.endpoint_kind == EndpointKind::PhoneCompanion;
        card.endpoint_kind = if is_typed { EndpointKind::PhoneCompanion } else { EndpointKind::BrowserSimulator };
        let can = &mut card.capabilities;
        (can.ghost, can.shell, can.own_lines_only) = (Some(true), hello.card.capabilities.shell, true);
        hello.card = card;
        self.visitors.by_agent.insert(agent, Visitor { pairing: Some(Pairing::new(hello)), leaves_at: None });
        Ok(())
    }

    pub(super) fn check_visitor(&self, frame: &DeviceFrame) -> Refusable<()> {
        let refusal = |why: &str| ProtocolError::new(ErrorCode::NotGranted, why);
        match frame {
            DeviceFrame::Join(join) => {
                let id = &join.conversation_id;
                self.check_visitor_s_place(id).map_err(|why| refusal(why).in_conversation(id))
            }
            DeviceFrame::Event { event } if !is_plain(event) => {
                let most = limits::VISITOR_CHARS;
                let why = format!("a visitor may say up to {most} characters in its turn, pass, react and leave");
                Err(refusal(&why).in_conversation(&event.conversation_id).about_event(&event.event_id))
            }
            DeviceFrame::Hearing | DeviceFrame::Heard(_) => Err(refusal("a visitor cannot pass on what it hears")),
            _ => Ok(()),
        }
    }

    pub(super) fn check_visitor_s_place(&self, id: &ConversationId) -> Result<(), &'static str> {
        let why = "a visitor joins only the conversation on stage, and only if it has no seats";
        (self.open_to_visitors().as_ref() == Some(id)).then_some(()).ok_or(why)
    }

    pub(super) fn open_to_visitors(&self) -> Option<ConversationId> {
        let talk = &self.staged()?.conversation;
        (talk.charter().members.is_empty() && talk.phase() != Phase::Ended).then(|| talk.id().clone())
    }

    /// For one that has dropped out, or is found in a conversation after a restart.
    pub(super) fn await_visitor(&mut self, agent: &AgentId) {
        let leaves_at = Some(self.now() + if self.talks.of_agent(agent).is_empty() { 0 } else { LEASE });
        self.visitors.by_agent.entry(agent.clone()).or_insert(Visitor { pairing: None, leaves_at }).leaves_at =
            leaves_at;
    }

    pub(super) fn await_visitors(&mut self) {
        ids().for_each(|agent| self.await_visitor(&agent));
        self.expire_visitors();
    }

    pub(super) fn expire_visitors(&mut self) {
        let now = self.now();
        let lapsed = self.visitors.by_agent.iter().filter(|(_, it)| it.leaves_at.is_some_and(|at| at <= now));
        for agent in Vec::from_iter(lapsed.map(|(agent, _)| agent.clone())) {
            self.visitors.free(&agent);
            self.feed_talks_of(&agent, &Input::Removed { agent: agent.clone() });
        }
    }

    pub(super) fn dismiss_visitors(&mut self) {
        for agent in std::mem::take(&mut self.visitors.by_agent).into_keys() {
            self.feed_talks_of(&agent, &Input::Removed { agent: agent.clone() });
            self.hang_up(
                &agent,
                ProtocolError::new(ErrorCode::Revoked, "the operator has closed the venue to visitors"),
            );
        }
    }

    pub(super) fn bring_visitors_along(&mut self) {
        let staged = self.staged().map(|talk| &talk.conversation).filter(|talk| talk.charter().members.is_empty());
        if staged.map(|talk| talk.id()) == self.visitors.place.as_ref() {
            return;
        }
        let staged = staged.map(|talk| talk.id().clone());
        self.visitors.place.clone_from(&staged);
        for agent in Vec::from_iter(self.visitors.by_agent.keys().cloned()) {
            self.take_out_of_all_but(&agent, staged.as_ref());
            self.invite_if_idle(&agent);
        }
    }
}

pub(super) fn is_visitor(agent: &AgentId) -> bool {
    agent.as_str().starts_with("visitor-") && ids().any(|id| id == *agent)
}

fn ids() -> impl Iterator<Item = AgentId> {
    (1..=PLACES).map(|number| format!("visitor-{number}").parse().expect("it is a valid id"))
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
