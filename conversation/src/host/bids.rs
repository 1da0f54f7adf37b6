//! Contract Net: the host asks who can answer, agents bid, and the best is awarded.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use stackchan_protocol::{
    Act, ConversationEvent, DecisionId, EventKey, GatewayFrame, HostDecision, ParticipantId, StackChanAgentCard,
};

use crate::{
    Millis,
    language::Folded,
    recent::{Line, Recent},
    roster::member::Member,
    rules::reading,
    scene::Scene,
    step::Step,
};
/// The confidence of a bid that gives none.
const UNSTATED: f64 = 0.5;

#[derive(Debug, Default)]
pub(super) struct Bids {
    /// The newest. It is kept after its window, for the next best when the winner fails.
    call: Option<Call>,
}

#[derive(Debug)]
pub(super) struct Call {
    decision: HostDecision,
    /// Orders it among the members' turns.
    pub(super) number: u64,
    pub(super) closes_at: Millis,
    has_asked_here: bool,
    /// 0 for one that has declined.
    pub(super) bids: BTreeMap<ParticipantId, f64>,
    /// Also those that were too late.
    bidders: BTreeSet<ParticipantId>,
}

/// A call that is to be put to this venue's agents.
pub(crate) struct Tender {
    id: DecisionId,
    question: Line,
    timeout_ms: Millis,
}

impl Bids {
    pub(super) fn call_for(&self, question: &EventKey) -> Option<&Call> {
        self.call.as_ref().filter(|call| call.decision.follows(question))
    }

    /// Opens a call, if the decision is one for a new question. Returns who had bid in the one before.
    pub(super) fn open(&mut self, step: &mut Step, decision: &HostDecision) -> Option<BTreeSet<ParticipantId>> {
        let closes_at = step.now.saturating_add(decision.bid_window_ms?);
        let number = step.next_number();
        let is_the_same =
            |call: &Call| call.decision.after == decision.after && call.decision.after_sender == decision.after_sender;
        if self.call.as_ref().is_some_and(is_the_same) {
            return None;
        }
        let call = Call {
            decision: decision.clone(),
            number,
            closes_at,
            has_asked_here: false,
            bids: BTreeMap::new(),
            bidders: BTreeSet::new(),
        };
        Some(self.call.replace(call)?.bidders)
    }

    /// Once for each call, when its question is here.
    pub(super) fn take_tender(&mut self, now: Millis, recent: &Recent) -> Option<Tender> {
        let call = self.call.as_mut().filter(|call| !call.has_asked_here && now < call.closes_at)?;
        let question = recent.line_followed_by(&call.decision)?.clone();
        call.has_asked_here = true;
        Some(Tender { id: call.decision.decision_id.clone(), question, timeout_ms: call.closes_at - now })
    }

    /// Marks an agent's `propose` or `refuse` as the answer to a call, if it names one or comes within its window.
    pub(super) fn mark(&self, now: Millis, recent: &Recent, event: &mut ConversationEvent) {
        if !matches!(event.act, Act::Propose | Act::Refuse) || event.request.is_some() {
            return;
        }
        let is_a_call =
            |id: &mut DecisionId| recent.decisions().any(|it| it.decision_id == *id && it.bid_window_ms.is_some());
        let open =
            self.call.as_ref().filter(|call| now < call.closes_at && event.decision_id.is_none() && !event.private);
        let open = open.map(|call| call.decision.decision_id.clone());
        event.call_id = event.decision_id.take_if(is_a_call).or(open);
    }

    /// `travel` is what its venue gets on top of the window.
    pub(super) fn note(&mut self, now: Millis, event: &ConversationEvent, travel: Millis) {
        let Some(call) = self.call.as_mut().filter(|call| event.call_id.as_ref() == Some(&call.decision.decision_id))
        else {
            return;
        };
        call.bidders.insert(event.sender.id.clone());
        if now < call.closes_at.saturating_add(travel) {
            let confidence = if event.act == Act::Propose { event.confidence.unwrap_or(UNSTATED) } else { 0.0 };
            call.bids.entry(event.sender.id.clone()).or_insert(confidence);
        }
    }
}

impl Tender {
    pub(crate) fn asked(&self, scene: &Scene) -> Vec<Member> {
        let is_asked = |member: &&Member| {
            member.card.takes_part_in_calls()
                && scene.can_take_turn(member)
                && member.id != self.question.event.sender.id
        };
        scene.roster.connected().filter(is_asked).cloned().collect()
    }

    /// Keywords stay at the venue, so for an agent that does not bid itself this returns the bid in its name.
    pub(crate) fn put_to(&self, scene: &Scene, step: &mut Step, member: &Member) -> Option<ConversationEvent> {
        let question = &self.question.event;
        let may_know = reading::may_know(scene, &member.id, question, self.question.heard_at);
        if member.card.capabilities.bids && may_know {
            let call = GatewayFrame::Call {
                conversation_id: scene.id().clone(),
                decision_id: self.id.clone(),
                timeout_ms: self.timeout_ms,
                question: Box::new(question.clone()),
            };
            step.send(&member.card.agent_id, call);
            return None;
        }
        let confidence =
            if may_know { question.text().and_then(|text| keyword_confidence(&member.card, text)) } else { None };
        let act = if confidence.is_some() { Act::Propose } else { Act::Refuse };
        let mut bid = step.new_event(member.to_ref(), act, Value::Null);
        bid.confidence = confidence;
        bid.call_id = Some(self.id.clone());
        Some(bid)
    }
}

/// More keywords, and longer ones, make a surer bid. It stays under what an agent that is certain would say.
fn keyword_confidence(card: &StackChanAgentCard, question: &str) -> Option<f64> {
    let question = Folded::new(question);
    let hundredths = |keyword: &str| 10 + keyword.chars().count().min(10) as u32;
    let score: u32 = card.keywords().filter(|keyword| question.has_word(keyword)).map(hundredths).sum();
    (score > 0).then(|| f64::from((40 + score).min(90)) / 100.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{at, id, line, turn_for};

    #[test]
    fn a_first_bid_in_time_counts_and_a_late_one_only_shows_that_its_agent_is_there() {
        let mut bids = Bids::default();
        let question = line("@p", "why").key();
        let mut call = turn_for("a");
        call.bid_window_ms = Some(500);
        call.after = Some(question.event_id.clone());
        at(0, |step| assert_eq!(bids.open(step, &call), None));
        for (bidder, now, confidence) in [("a", 100, 0.7), ("a", 200, 0.9), ("b", 500, 1.0)] {
            let mut bid = line(bidder, "bid");
            bid.act = Act::Propose;
            bid.confidence = Some(confidence);
            bid.call_id = Some(call.decision_id.clone());
            bids.note(now, &bid, 0);
        }
        assert_eq!(bids.call_for(&question).unwrap().bids, [(id("a"), 0.7)].into());
        call.after = None;
        at(900, |step| assert_eq!(bids.open(step, &call), Some([id("a"), id("b")].into())));
    }
}
