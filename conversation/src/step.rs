//! One call into a conversation.

use serde_json::Value;
use stackchan_protocol::{
    Act, AgentId, ConversationEvent, ConversationId, EventId, GatewayFrame, ParticipantRef, PlayId, ProtocolError,
};

use crate::{Effect, Entry, Millis, Shells};

/// Makes ids that differ from all made before, also before a restart.
#[derive(Debug, Clone)]
pub(crate) struct Ids {
    conversation: ConversationId,
    boot_mark: u32,
    made: u64,
}

/// The time and the output of one call.
pub(crate) struct Step<'a> {
    pub(crate) now: Millis,
    pub(crate) shells: &'a mut Shells,
    ids: Ids,
    effects: Vec<Effect>,
    wake_at: Option<Millis>,
    waits_to_sound: bool,
}

impl Ids {
    pub(crate) fn new(conversation: ConversationId, boot_mark: u32) -> Self {
        Self { conversation, boot_mark, made: 0 }
    }
}

impl<'a> Step<'a> {
    pub(crate) fn new(now: Millis, shells: &'a mut Shells, ids: Ids) -> Self {
        Self { now, shells, ids, effects: Vec::new(), wake_at: None, waits_to_sound: false }
    }

    /// The ids are for the next step.
    pub(crate) fn finish(self) -> (Vec<Effect>, Ids) {
        (self.effects, self.ids)
    }

    /// Whether `time` has come. If not, the conversation asks to be woken then: so no rule can wait for a time that
    /// no timer covers.
    pub(crate) fn reached(&mut self, time: Millis) -> bool {
        if time > self.now {
            self.wake_at = Some(self.wake_at.map_or(time, |earlier| earlier.min(time)));
        }
        time <= self.now
    }

    /// The earliest time that was waited for since this was last called.
    pub(crate) fn take_wake(&mut self) -> Option<Millis> {
        self.wake_at.take()
    }

    /// Whether the venue's other conversations let this one sound. If not, it asks for a place behind them.
    pub(crate) fn may_sound(&mut self) -> bool {
        let is_free = self.shells.is_free_for(&self.ids.conversation);
        self.waits_to_sound |= !is_free;
        is_free
    }

    /// Whether it has had to wait for them since this was last called.
    pub(crate) fn take_wait_to_sound(&mut self) -> bool {
        std::mem::take(&mut self.waits_to_sound)
    }

    pub(crate) fn push(&mut self, effect: Effect) {
        self.effects.push(effect);
    }

    pub(crate) fn send(&mut self, agent: &AgentId, frame: GatewayFrame) {
        self.effects.push(Effect::Send { agent: agent.clone(), frame });
    }

    pub(crate) fn record(&mut self, entry: Entry) {
        self.effects.push(Effect::Record(entry));
    }

    pub(crate) fn refuse(&mut self, agent: &AgentId, why: ProtocolError) {
        self.send(agent, GatewayFrame::Error(why.in_conversation(&self.ids.conversation)));
    }

    pub(crate) fn has_sent_joined(&self, to: &AgentId) -> bool {
        self.effects
            .iter()
            .any(|effect| matches!(effect, Effect::Send { agent, frame: GatewayFrame::Joined(_) } if agent == to))
    }

    pub(crate) fn conversation_id(&self) -> ConversationId {
        self.ids.conversation.clone()
    }

    /// These numbers also order lines, turns and raised hands among each other.
    pub(crate) fn next_number(&mut self) -> u64 {
        self.ids.made += 1;
        self.ids.made
    }

    pub(crate) fn new_play_id(&mut self) -> PlayId {
        PlayId::new(self.ids.boot_mark, self.next_number())
    }

    pub(crate) fn new_event(&mut self, sender: ParticipantRef, act: Act, content: Value) -> ConversationEvent {
        let event_id = EventId::of_gateway(self.ids.boot_mark, self.next_number());
        ConversationEvent::new(self.conversation_id(), event_id, sender, act, content)
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::at;

    #[test]
    fn it_asks_to_be_woken_for_the_earliest_time_that_has_not_come() {
        at(100, |step| {
            assert_eq!([100, 300, 200, 50].map(|time| step.reached(time)), [true, false, false, true]);
            assert_eq!(step.take_wake(), Some(200));
        });
    }
}
