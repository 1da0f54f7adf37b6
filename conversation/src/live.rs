//! A line that is being said while its agent still writes it. It becomes one event, which holds what was said.

use stackchan_protocol::{AgentId, CancelReason, ConversationEvent, Interruption, ParticipantKind, text};

use crate::{Millis, rules::safety, scene::Scene, step::Step, voice::Voice};

#[derive(Debug)]
pub(crate) struct LiveLine {
    agent: AgentId,
    /// As far as it has been screened and given to the voice.
    line: ConversationEvent,
    deadline: Millis,
}

impl LiveLine {
    pub(crate) fn new(start: ConversationEvent, deadline: Millis) -> Option<Self> {
        Some(Self { agent: start.sender.id.local_agent()?, line: start, deadline })
    }

    pub(crate) fn agent(&self) -> &AgentId {
        &self.agent
    }

    /// Whether the event is its agent's, for the same turn.
    pub(crate) fn is_turn_of(&self, event: &ConversationEvent) -> bool {
        event.sender.id == self.line.sender.id && event.decision_id == self.line.decision_id
    }

    pub(crate) fn has_id_of(&self, event: &ConversationEvent) -> bool {
        event.event_id == self.line.event_id
    }

    /// Takes a longer version of the line, and has what is new said. The error is why the line must end without it.
    pub(crate) fn grow(
        &mut self,
        scene: &Scene,
        voice: &mut Voice,
        step: &mut Step,
        longer: ConversationEvent,
    ) -> Result<(), CancelReason> {
        let more =
            longer.spoken_text().zip(self.line.text()).and_then(|(text, start)| text.strip_prefix(start.trim_end()));
        let more = more.ok_or(CancelReason::Expired)?;
        if !self.has_id_of(&longer) {
            return Err(CancelReason::Expired);
        }
        if safety::is_unsafe(scene, &longer) {
            return Err(CancelReason::Safety);
        }
        voice.extend(scene, step, &longer, more);
        self.line = longer;
        Ok(())
    }

    /// Why nothing more of it is waited for, if that is so.
    pub(crate) fn reason_to_end(&self, scene: &Scene, voice: &Voice, step: &mut Step) -> Option<CancelReason> {
        let Some(member) = scene.roster.agent(&self.agent) else { return Some(CancelReason::Left) };
        if scene.hush.is_on() {
            Some(CancelReason::Stopped)
        } else if scene.is_muted(member) {
            Some(CancelReason::Muted)
        } else if voice.has_broken_off() {
            Some(CancelReason::Skipped)
        } else if !member.online || !member.card.capabilities.has_ghost() {
            Some(CancelReason::Disconnected)
        } else {
            step.reached(self.deadline).then_some(CancelReason::Timeout)
        }
    }

    /// The event for the record. `reason` is why it ends before its agent has ended it.
    pub(crate) fn end(
        self,
        scene: &Scene,
        voice: &mut Voice,
        step: &mut Step,
        reason: Option<CancelReason>,
    ) -> ConversationEvent {
        use CancelReason::{Left, Muted, PersonSpoke, Redacted, Stopped};
        let drops_the_rest = matches!(reason, Some(PersonSpoke | Stopped | Muted | Left | Redacted));
        let kept = if drops_the_rest { voice.stop_after_sentence() } else { None };
        let mut line = self.line;
        if let Some(said) = voice.close(scene, step).or(kept) {
            line.content = said.into();
        }
        line.cut_short = reason.is_some();
        line
    }
}

/// Whether the robot that is talking is to stop for this event. It goes on with an answer that another person waits for.
pub(crate) fn must_yield(scene: &Scene, voice: &Voice, event: &ConversationEvent) -> bool {
    let is_a_person_s_line = event.sender.kind == ParticipantKind::Person
        && event.is_line()
        && !event.history
        && !event.late
        && !event.is_between_people();
    let Some(sounding) =
        voice.sounding().filter(|line| is_a_person_s_line && line.sender.kind == ParticipantKind::Agent)
    else {
        return false;
    };
    let asker = sounding.answers.first().and_then(|id| scene.recent.line_of_person(id));
    scene.charter().manners.yield_to_people
        && asker.is_none_or(|asker| asker.event.has_sender_of(event))
        && !safety::is_withheld(scene, event)
}

/// Tells the record and the agents here how far a line got. It holds none of its words, so it need not be deleted with it.
pub(crate) fn interruption_notice(
    scene: &Scene,
    step: &mut Step,
    line: &ConversationEvent,
    said: &str,
    reason: CancelReason,
) -> ConversationEvent {
    let name = &line.sender.name;
    let count = stackchan_speech::sentences(said).len();
    let words = if reason == CancelReason::PersonSpoke {
        text!("host-yielded", name, count)
    } else if reason == CancelReason::Safety {
        text!("host-rest-unsafe", name, count)
    } else {
        text!("host-cut-short", name, count)
    };
    let mut notice = scene.new_notice(step, &words);

    notice.interruption = Some(Interruption::new(line.key(), said, reason));
    notice
}
