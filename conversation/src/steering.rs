//! Steering from inside the conversation: by a hosting or moderating seat.

use stackchan_protocol::{Act, ConversationEvent, ErrorCode, HostType, ParticipantId, Phase, ProtocolError, Steer};

use crate::{
    Control, Conversation, Refusal, roster::Member, seating::moderates, selection::FEWEST_EMPTY_TURNS, step::Step,
};

impl Conversation {
    pub(crate) fn check_steering(&self, member: &Member, event: &ConversationEvent) -> Result<(), ProtocolError> {
        let steers = event.steer.is_some()
            || event.act == Act::HostPrompt
            || (event.topic.is_some() && !self.hands_off_topic(event));
        if steers && !self.may_steer(member) {
            let message = "only the seat that hosts, or a moderator's, may steer, prompt, or set a topic outside a spoken handoff";
            return Err(ProtocolError::new(ErrorCode::NotGranted, message));
        }
        Ok(())
    }

    /// Does what a fresh event of an agent asks of the host. Another venue's word for its right is not taken.
    pub(crate) fn obey_agent(&mut self, step: &mut Step, event: &ConversationEvent) {
        let Some(member) = self.roster.get(&event.sender.id).filter(|_| self.venues.hosting()) else { return };
        let may_steer = self.may_steer(member);
        let had_the_floor = self.recent.decision_behind(event).is_some();
        if let Some(topic) = event.topic.clone().filter(|_| may_steer || (had_the_floor && self.hands_off_topic(event)))
        {
            if may_steer {
                self.change_topic(topic)
            } else {
                self.topics.current = Some(topic)
            }
            self.topics.is_unannounced = !event.is_line();
            self.host.remind();
        }
        let target = event.targets.first().map(|target| &target.id);
        if let Some(Err(why)) = event.steer.filter(|_| may_steer).map(|steer| self.obey_seat(step, steer, target)) {
            self.commit_notice(step, &why.to_string());
        }
    }

    /// A seat steers as the operator does, but can neither undo what a person has done nor put off a rest.
    fn obey_seat(&mut self, step: &mut Step, steer: Steer, target: Option<&ParticipantId>) -> Result<(), Refusal> {
        let refuse = |why: &str| Err(Refusal::Invalid(why.to_owned()));
        let spent = (self.host.robot_lines, self.host.empty_turns);
        let most = Some(self.charter.limits.robot_turns).filter(|most| *most > 0).unwrap_or(FEWEST_EMPTY_TURNS);
        let is_paused_by_person = self.host.phase == Phase::Paused && !self.host.is_paused_by_seat;
        let is_muted_by_person =
            target.and_then(|id| self.roster.get(id)).is_some_and(|member| member.muted && !member.muted_by_seat);
        let agent = target.map(ToString::to_string).unwrap_or_default();
        let control = match steer {
            Steer::Next | Steer::Start | Steer::Pause if is_paused_by_person => {
                return refuse("a person has paused the talk, and only a person can start it");
            }
            Steer::Mute | Steer::Unmute if is_muted_by_person => {
                return refuse("a person has muted that agent, and only a person can unmute it");
            }
            Steer::Next | Steer::Start if spent.0.max(spent.1) >= most => {
                return refuse("the robots have had their turns, and wait for a person");
            }
            Steer::Next => Control::Next { agent },
            Steer::Mute => Control::Mute { agent },
            Steer::Unmute => Control::Unmute { agent },
            Steer::Pause => Control::Pause,
            Steer::Start => Control::Start,
            Steer::End => {
                self.host.close();
                return Ok(());
            }
            _ => return Ok(()),
        };
        self.obey(step, control)?;
        (self.host.robot_lines, self.host.empty_turns) = spent;
        self.host.is_paused_by_seat |= steer == Steer::Pause;
        if let Some(member) = target.and_then(|id| self.roster.get_mut(id)).filter(|_| steer == Steer::Mute) {
            member.muted_by_seat = true;
        }
        Ok(())
    }

    pub(crate) fn may_steer(&self, member: &Member) -> bool {
        let hosts = self.chair().is_some_and(|chair| chair.id == member.id);
        (hosts || self.seat_of(member).is_some_and(moderates))
            && self.seating.has_its_powers(member)
            && !self.is_muted(member)
    }

    /// Any speaker may pass a topic on, unless a seat or the operator hosts.
    pub(crate) fn hands_off_topic(&self, event: &ConversationEvent) -> bool {
        event.act == Act::Handoff
            && event.is_line()
            && matches!(self.charter.host.kind, HostType::Policy | HostType::SystemVoice)
    }
}
