//! Contract Net: the host asks who can answer, agents bid, and the best is awarded.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use stackchan_protocol::{
    Act, ConversationEvent, DecisionId, EventKey, GatewayFrame, HostDecision, ParticipantId, ReasonCode,
    StackChanAgentCard,
};

use crate::{
    Conversation, Millis,
    choice::{Choice, Silence},
    language::Folded,
    recent::Line,
    roster::Member,
    selection::Candidates,
    step::Step,
};

/// The confidence of a bid that gives none.
const UNSTATED: f64 = 0.5;

/// What the call and a bid may take, together, to cross to another venue and back.
const ROUND_TRIP: Millis = 2_000;

/// The newest call. It is kept after its window, for the next best when the winner fails.
#[derive(Debug)]
pub(crate) struct Call {
    decision: HostDecision,
    /// Orders it among the members' turns.
    number: u64,
    closes_at: Millis,
    has_asked_here: bool,
    /// 0 for one that has declined.
    bids: BTreeMap<ParticipantId, f64>,
    /// Also those that were too late.
    bidders: BTreeSet<ParticipantId>,
}

impl Conversation {
    pub(crate) fn open_call(&mut self, now: Millis, decision: &HostDecision) {
        let Some(window) = decision.bid_window_ms else { return };
        let (closes_at, decision, number) = (now.saturating_add(window), decision.clone(), self.next_number());
        let question = |decision: &HostDecision| (decision.after.clone(), decision.after_sender.clone());
        if self.call.as_ref().is_some_and(|call| question(&call.decision) == question(&decision)) {
            return;
        }
        let call = Call {
            decision,
            number,
            closes_at,
            has_asked_here: false,
            bids: BTreeMap::new(),
            bidders: BTreeSet::new(),
        };
        let Some(last) = self.call.replace(call) else { return };
        let asked = self.roster.iter().filter(|member| member.card.takes_part_in_calls());
        for (member, venue) in asked.filter_map(|member| Some((member, member.venue_host()?))) {
            self.patience.note_bid(venue, last.bidders.contains(&member.id));
        }
    }

    /// Puts the question to this venue's agents, once it is here. Keywords stay at the venue, so it bids with them itself.
    pub(crate) fn run_call(&mut self, step: &mut Step) -> bool {
        let Some(call) = self.call.as_ref().filter(|call| !call.has_asked_here && step.now < call.closes_at) else {
            return false;
        };
        let Some(question) = self.recent.line_followed_by(&call.decision).cloned() else { return false };
        let (id, timeout_ms) = (call.decision.decision_id.clone(), call.closes_at - step.now);
        self.call.iter_mut().for_each(|call| call.has_asked_here = true);
        let is_asked = |member: &&Member| {
            member.card.takes_part_in_calls() && self.can_take_turn(member) && member.id != question.event.sender.id
        };
        for member in self.roster.connected().filter(is_asked).cloned().collect::<Vec<_>>() {
            let may_know = self.may_know(&member.id, &question.event, question.heard_at);
            if member.card.capabilities.bids && may_know {
                let (conversation_id, question) = (self.id().clone(), Box::new(question.event.clone()));
                step.send(
                    &member.card.agent_id,
                    GatewayFrame::Call { conversation_id, decision_id: id.clone(), timeout_ms, question },
                );
            } else {
                let confidence =
                    question.event.text().filter(|_| may_know).and_then(|text| keyword_confidence(&member.card, text));
                self.bid_for(step, &member, &id, confidence);
            }
        }
        true
    }

    /// Marks an agent's `propose` or `refuse` as the answer to a call, if it names one or comes within its window.
    pub(crate) fn mark_bid(&self, now: Millis, event: &mut ConversationEvent) {
        if !matches!(event.act, Act::Propose | Act::Refuse) || event.request.is_some() {
            return;
        }
        let is_a_call =
            |id: &mut DecisionId| self.recent.decisions().any(|d| d.decision_id == *id && d.bid_window_ms.is_some());
        let open =
            self.call.as_ref().filter(|call| now < call.closes_at && event.decision_id.is_none() && !event.private);
        let open = open.map(|call| call.decision.decision_id.clone());
        event.call_id = event.decision_id.take_if(is_a_call).or(open);
    }

    pub(crate) fn note_bid(&mut self, now: Millis, event: &ConversationEvent) {
        let Some(bidder) = self.roster.get(&event.sender.id) else { return };
        let Some(call) = self.call.as_ref().filter(|call| event.call_id.as_ref() == Some(&call.decision.decision_id))
        else {
            return;
        };
        let is_in_time = now < self.closes_for(call, bidder);
        let call = self.call.as_mut().expect("it was just looked at");
        call.bidders.insert(event.sender.id.clone());
        if is_in_time {
            let confidence = if event.act == Act::Propose { event.confidence.unwrap_or(UNSTATED) } else { 0.0 };
            call.bids.entry(event.sender.id.clone()).or_insert(confidence);
        }
    }

    /// A call, or the best bidder that is still a candidate. `None` if nobody bids, or all who did have failed.
    pub(crate) fn award(&self, step: &mut Step, question: &Line, candidates: &Candidates) -> Option<Choice> {
        let key: EventKey = question.event.key();
        let mut bidders =
            candidates.iter().filter(|member| member.card.takes_part_in_calls() && member.id != key.sender);
        let Some(call) = self.call.as_ref().filter(|call| call.decision.follows(&key)) else {
            return bidders.next().map(|_| Choice::nobody(Silence::Calling(key)));
        };
        if bidders.any(|member| !call.bids.contains_key(&member.id) && !step.reached(self.closes_for(call, member))) {
            return Some(Choice::nobody(Silence::Calling(key)));
        }
        // One that has had its turn at this question is not awarded it again.
        let untried = candidates.iter().filter(|member| member.record.last_turn < call.number);
        let bids =
            untried.filter_map(|member| Some((*call.bids.get(&member.id)?, *member))).filter(|(bid, _)| *bid > 0.0);
        let (_, best) =
            bids.max_by(|(a, one), (b, other)| a.total_cmp(b).then(other.record.last_turn.cmp(&one.record.last_turn)))?;
        Some(Choice::of(best, ReasonCode::CapabilityMatch))
    }

    fn closes_for(&self, call: &Call, bidder: &Member) -> Millis {
        let round_trip = ROUND_TRIP + 2 * self.pace.of(&ParticipantId::host());
        let travel = |venue| self.patience.time_to_bid(venue, round_trip, self.pace.of(venue));
        call.closes_at.saturating_add(bidder.venue_host().map_or(0, travel))
    }

    fn bid_for(&mut self, step: &mut Step, member: &Member, call: &DecisionId, confidence: Option<f64>) {
        let act = if confidence.is_some() { Act::Propose } else { Act::Refuse };
        let mut bid = self.new_event(member.to_ref(), act, Value::Null);
        (bid.confidence, bid.call_id) = (confidence, Some(call.clone()));
        // Only a host elsewhere needs to be told that it need not wait.
        if confidence.is_none() && self.venues.hosting() {
            self.note_bid(step.now, &bid)
        } else {
            self.commit(step, bid)
        }
    }
}

/// More keywords, and longer ones, make a surer bid. It stays under what an agent that is certain would say.
fn keyword_confidence(card: &StackChanAgentCard, question: &str) -> Option<f64> {
    let question = Folded::new(question);
    let hundredths = |keyword: &str| 10 + keyword.chars().count().min(10) as u32;
    let score: u32 = card.keywords().filter(|keyword| question.has_word(keyword)).map(hundredths).sum();
    (score > 0).then(|| f64::from((40 + score).min(90)) / 100.0)
}
