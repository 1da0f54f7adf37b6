//! The operator's hand in a conversation.

use serde::{Deserialize, Serialize};
use stackchan_protocol::{
    Act, CancelReason, ContentType, GrantChange, ParticipantId, ParticipantKind, ParticipantRef, Phase, ReasonCode,
    RequestId, RequestMove, check_name, check_topic, limits, shorten,
};

use crate::{Conversation, host::Cause, roster::Member, step::Step, submit::check_size, wording};

/// An operator's command. Agents are named by id, seat or display name.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "action", rename_all = "camelCase")]
#[non_exhaustive]
pub enum Control {
    /// Starts the talk, or ends a rest, a pause or a stop.
    Start,
    /// Lets the current line finish, and gives no more turns.
    Pause,
    /// Pauses, and cuts off the current line too.
    Stop,
    /// Cuts off the current line, and goes on.
    Skip,
    End,
    /// Opens an ended conversation again.
    Reopen,
    /// Gives the floor to this agent now.
    Next {
        agent: String,
    },
    Topic {
        topic: String,
    },
    Mute {
        agent: String,
    },
    Unmute {
        agent: String,
    },
    /// Says yes to what an agent of another venue asks for: a seat with powers, or minutes for a turn.
    Allow {
        agent: String,
    },
    /// Says no, or takes a yes back. It then gets no seat at all.
    Disallow {
        agent: String,
    },
    /// Changes the parts of the agent's grant that are given.
    Grant {
        agent: String,
        grant: GrantChange,
    },
    /// Makes a person's move in a request, such as approving it.
    MoveRequest {
        request: RequestId,
        #[serde(rename = "move")]
        action: RequestMove,
        #[serde(default)]
        text: String,
    },
    /// Speaks as a person at this venue.
    Say {
        text: String,
        #[serde(default)]
        name: Option<String>,
        #[serde(default)]
        to: Vec<String>,
    },
}

/// Why a command was not carried out.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    #[error("the conversation has ended; `talk start --again` opens it again")]
    Ended,
    #[error("only the venue that hosts this conversation can do that; `talk stop` silences this venue alone")]
    NotHome,
    #[error("nobody in this conversation is called {0:?}")]
    UnknownParticipant(String),
    #[error("{0} cannot take a turn: it is muted or offline, or has no ghost")]
    Unavailable(String),
    #[error("{0}")]
    Invalid(String),
}

impl Conversation {
    pub(crate) fn obey(&mut self, step: &mut Step, control: Control) -> Result<(), Refusal> {
        if self.has_ended() && control != Control::Reopen {
            return Err(Refusal::Ended);
        }
        match control {
            Control::Say { text, name, to } => return self.say(step, text, name, &to),
            Control::Mute { agent } => return self.set_muted(step, &agent, true),
            Control::Unmute { agent } => return self.set_muted(step, &agent, false),
            Control::Allow { agent } => return self.answer_claim(&agent, true),
            Control::Disallow { agent } => return self.answer_claim(&agent, false),
            Control::Grant { agent, grant } => {
                // A follower may say what another venue's agent can ask of its own, so this is not for the home alone.
                self.change_grant(&self.member_called(&agent)?.id.clone(), &grant);
                return Ok(());
            }
            Control::MoveRequest { request, action, text } => {
                return self.move_as_person(step, self.operator_ref(None), true, request, action, text);
            }
            Control::Skip => {
                self.stop_sounding(step, CancelReason::Skipped);
                return Ok(());
            }
            Control::Stop => {
                self.playout.drop_waiting();
                self.stop_sounding(step, CancelReason::Stopped);
            }
            _ => {}
        }
        if self.venues.is_home() { self.steer(control) } else { self.steer_own_venue(&control) }
    }

    pub(crate) fn silence_venue(&mut self, step: &mut Step, on: bool) {
        self.playout.is_silenced = on;
        if on {
            self.playout.drop_waiting();
            return self.stop_sounding(step, CancelReason::Stopped);
        }
        // The turn that it cut short was no fault of its speaker.
        for member in self.roster.iter_mut().filter(|member| member.is_local()) {
            (member.record.misses, member.record.retry_at) = (0, 0);
        }
    }

    fn steer(&mut self, control: Control) -> Result<(), Refusal> {
        match control {
            Control::Start | Control::Reopen => {
                (self.host.started, self.host.is_closing, self.host.result) = (true, false, None);
                self.playout.hushed = false;
                self.wake_everyone();
                if self.host.open.is_some() {
                    return Ok(());
                }
            }
            Control::Pause | Control::Stop => {
                (self.host.wanted_phase, self.host.is_paused_by_seat) = (Some(Phase::Paused), false)
            }
            Control::End => self.host.wanted_phase = Some(Phase::Ended),
            Control::Next { agent } => {
                let member = self.member_called(&agent)?;
                if !self.can_take_turn(member) {
                    return Err(Refusal::Unavailable(member.card.display_name.clone()));
                }
                self.host.nominee = Some((member.id.clone(), ReasonCode::ManualOverride));
                self.host.note_person();
            }
            Control::Topic { topic } => {
                check_topic(&topic).map_err(Refusal::Invalid)?;
                self.change_topic(topic);
                if self.host.phase != Phase::Paused {
                    self.wake_everyone();
                }
            }
            _ => return Ok(()),
        }
        self.host.due = Some(Cause::Operator);
        Ok(())
    }

    /// A follower's operator has a say only over the robots in front of them.
    fn steer_own_venue(&mut self, control: &Control) -> Result<(), Refusal> {
        match control {
            Control::Start => {
                self.playout.hushed = false;
                if self.venues.standing_in() {
                    self.wake_everyone();
                }
            }
            Control::Pause | Control::Stop => self.playout.hushed = true,
            _ => return Err(Refusal::NotHome),
        }
        Ok(())
    }

    fn wake_everyone(&mut self) {
        self.host.wake();
        self.roster.iter_mut().for_each(|member| (member.record.passed, member.record.retry_at) = (false, 0));
    }

    fn set_muted(&mut self, step: &mut Step, name: &str, muted: bool) -> Result<(), Refusal> {
        let member = self.member_called(name)?;
        if !member.is_local() && !self.venues.is_home() {
            return Err(Refusal::NotHome);
        }
        let id = member.id.clone();
        let member = self.roster.get_mut(&id).expect("it was just found");
        (member.muted, member.muted_by_seat) = (muted, false);
        if let Some(agent) = id.local_agent().filter(|_| muted) {
            self.silence_shell(step, &agent, CancelReason::Muted);
        }
        Ok(())
    }

    fn say(&mut self, step: &mut Step, text: String, name: Option<String>, to: &[String]) -> Result<(), Refusal> {
        if text.trim().is_empty() || to.len() > limits::TARGETS {
            return Err(Refusal::Invalid(format!("a line needs some text, and at most {} targets", limits::TARGETS)));
        }
        name.iter().try_for_each(|name| check_name("a name", name)).map_err(Refusal::Invalid)?;
        let sender = self.operator_ref(name.as_deref());
        let target = |name: &String| self.find_participant(name).ok_or_else(|| unknown(name));
        let targets = to.iter().map(target).collect::<Result<_, _>>()?;
        let mut event = self.new_event(sender, Act::Inform, text.into());
        event.targets = targets;
        ContentType::Text.check(&event.content).map_err(Refusal::Invalid)?;
        check_size(&event).map_err(|error| Refusal::Invalid(error.message))?;
        self.commit(step, event);
        Ok(())
    }

    fn operator_ref(&self, name: Option<&str>) -> ParticipantRef {
        let name = name.unwrap_or(wording::operator_name(self.language())).to_owned();
        ParticipantRef { id: ParticipantId::operator(), name, kind: ParticipantKind::Person }
    }

    pub(crate) fn member_called(&self, name: &str) -> Result<&Member, Refusal> {
        self.roster.find(name).ok_or_else(|| unknown(name))
    }
}

fn unknown(name: &str) -> Refusal {
    Refusal::UnknownParticipant(shorten(name, limits::NAME_CHARS).into_owned())
}
