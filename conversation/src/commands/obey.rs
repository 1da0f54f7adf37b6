//! Carrying out a command that steers the talk, whoever has given it.

use stackchan_protocol::{
    Act, CancelReason, ContentType, ConversationEvent, ParticipantId, ParticipantKind, ParticipantRef, Phase,
    ReasonCode, RequestId, RequestMove, RequestRef, Text, limits, text, vet_name, vet_topic,
};

use crate::{
    Actor, Control, Objection, claims,
    host::{Host, course::Cause},
    requests::story::Standing,
    rules::{drafts, moves},
    scene::Scene,
    step::Step,
    text::wording,
    voice::Voice,
};

/// The parts that a command can change. That its actor may give it, the table has settled.
pub(crate) struct Steering<'a> {
    pub(crate) scene: &'a mut Scene,
    pub(crate) host: &'a mut Host,
    pub(crate) voice: &'a mut Voice,
    pub(crate) actor: Actor,
}

impl Steering<'_> {
    /// `person` is who has typed it in the room. Returns the event that is to be committed for it, if there is one.
    pub(crate) fn obey(
        &mut self,
        step: &mut Step,
        person: Option<&ParticipantRef>,
        control: Control,
    ) -> Result<Option<ConversationEvent>, Objection> {
        if self.host.course.has_ended() && control != Control::Reopen {
            return Err(Objection::Ended);
        }
        match control {
            Control::Say { text, name, to } => return self.say(step, text, name, &to).map(Some),
            Control::MoveRequest { request, action, text } => {
                let by = person.cloned().unwrap_or_else(|| self.operator(None));
                return self.make_move(step, by, request, action, text).map(Some);
            }
            Control::Mute { agent } => self.set_muted(step, &agent, true)?,
            Control::Unmute { agent } => self.set_muted(step, &agent, false)?,
            Control::Allow { agent } => claims::allow(self.scene, &agent)?,
            Control::Disallow { agent } => claims::disallow(self.scene, &agent)?,
            Control::Grant { agent, grant } => {
                // A follower may say what another venue's agent can ask of its own, so this is not for the home alone.
                let id = self.scene.member_called(&agent)?.id.clone();
                self.scene.roster.change_grant(&id, &grant);
            }
            Control::Skip => self.voice.cut(self.scene, step, CancelReason::Skipped),
            Control::Stop => {
                self.voice.cut_all(self.scene, step, CancelReason::Stopped);
                self.pause();
            }
            Control::Pause => self.pause(),
            Control::Start => self.start(),
            Control::Reopen | Control::End | Control::Next { .. } | Control::Topic { .. }
                if !self.scene.venues.is_home() =>
            {
                return Err(Objection::NotHome);
            }
            Control::Reopen if self.host.course.has_ended() => {
                self.host.begin_again(self.scene);
                self.start();
                return Ok(Some(self.scene.new_notice(step, &text!("host-reopened"))));
            }
            Control::Reopen => self.start(),
            Control::End => self.host.course.end(),
            Control::Next { agent } => self.nominate(&agent)?,
            Control::Topic { topic } => self.change_topic(topic)?,
        }
        Ok(None)
    }

    /// The stop button, which holds for every conversation of the venue.
    pub(crate) fn silence(&mut self, step: &mut Step, on: bool) {
        self.scene.hush.set_of_venue(on);
        if on {
            self.voice.cut_all(self.scene, step, CancelReason::Stopped);
        }
    }

    /// A follower's operator has a say only over the robots in front of them.
    fn pause(&mut self) {
        if self.scene.venues.is_home() {
            self.host.course.pause(self.actor == Actor::Seat);
        } else {
            self.scene.hush.set_of_conversation(true);
        }
    }

    fn start(&mut self) {
        self.scene.hush.set_of_conversation(false);
        if self.scene.venues.is_home() {
            self.host.course.start();
        }
        if self.scene.venues.hosting() {
            self.wake_everyone();
        }
    }

    fn nominate(&mut self, name: &str) -> Result<(), Objection> {
        let member = self.scene.member_called(name)?;
        if !self.scene.can_take_turn(member) {
            return Err(Objection::Unavailable(member.card.display_name.clone()));
        }
        self.host.course.nominate(member.id.clone(), ReasonCode::ManualOverride);
        self.put_off_rest();
        Ok(())
    }

    fn change_topic(&mut self, topic: String) -> Result<(), Text> {
        vet_topic(&topic)?;
        self.host.change_topic(self.scene, topic);
        if self.host.course.phase() != Phase::Paused {
            self.wake_everyone();
        }
        self.host.course.set_due(Some(Cause::Operator));
        Ok(())
    }

    fn wake_everyone(&mut self) {
        self.put_off_rest();
        self.host.course.resume();
        self.host.turns.retry_all();
    }

    /// Only a person can.
    fn put_off_rest(&mut self) {
        if self.actor != Actor::Seat {
            self.host.course.note_person();
        }
    }

    fn set_muted(&mut self, step: &mut Step, name: &str, muted: bool) -> Result<(), Objection> {
        let member = self.scene.member_called(name)?;
        if !member.is_local() && !self.scene.venues.is_home() {
            return Err(Objection::NotHome);
        }
        let id = member.id.clone();
        self.scene.roster.set_muted(&id, muted, self.actor == Actor::Seat);
        if muted && let Some(agent) = id.local_agent() {
            self.voice.cut_shell(self.scene, step, &agent, CancelReason::Muted);
        }
        Ok(())
    }

    fn say(
        &self,
        step: &mut Step,
        text: String,
        name: Option<String>,
        to: &[String],
    ) -> Result<ConversationEvent, Objection> {
        if text.trim().is_empty() || to.len() > limits::TARGETS {
            return Err(text!("refusal-empty-line", most = limits::TARGETS).into());
        }
        if let Some(name) = &name {
            vet_name(text!("refusal-a-name"), name)?;
        }
        let target = |name: &String| self.scene.find_participant(name).ok_or_else(|| Objection::nobody_called(name));
        let targets = to.iter().map(target).collect::<Result<_, _>>()?;
        let mut event = step.new_event(self.operator(name), Act::Inform, text.into());
        event.targets = targets;
        ContentType::Text.check(&event.content).map_err(Text::verbatim)?;
        drafts::check_size(&event)?;
        Ok(event)
    }

    /// A person's move, which the home checks and passes on in its own name.
    fn make_move(
        &self,
        step: &mut Step,
        by: ParticipantRef,
        id: RequestId,
        action: RequestMove,
        text: String,
    ) -> Result<ConversationEvent, Objection> {
        if !self.scene.venues.is_home() {
            return Err(Objection::NotHome);
        }
        let is_their_own = |standing: Standing| {
            standing.to.id == by.id && !standing.waits_for_a_person() && action != RequestMove::Withdraw
        };
        if self.actor == Actor::Person && !self.scene.requests.standing(&id).is_none_or(is_their_own) {
            return Err(text!("refusal-moderators-answer", id).into());
        }
        let act = if action == RequestMove::Approve {
            Act::Agree
        } else if action == RequestMove::Reject {
            Act::Refuse
        } else {
            Act::Inform
        };
        let mut request = RequestRef::default();
        request.id = Some(id);
        request.action = Some(action);
        request.by = Some(by);
        let mut event = step.new_event(self.scene.host_ref(), act, text.into());
        event.request = Some(request);
        checked(self.scene, event)
    }

    fn operator(&self, name: Option<String>) -> ParticipantRef {
        let name = name.unwrap_or_else(|| wording::operator_name(self.scene.language()));
        ParticipantRef { id: ParticipantId::operator(), name, kind: ParticipantKind::Person }
    }
}

/// Opens a request in the name of the person who said `line`, to its first target.
pub(crate) fn request_for(
    scene: &Scene,
    step: &mut Step,
    line: &ConversationEvent,
) -> Result<ConversationEvent, Objection> {
    let mut request = RequestRef::default();
    request.by = Some(line.sender.clone());
    let mut event = step.new_event(scene.host_ref(), Act::Request, line.content.clone());
    event.event_id = line.event_id.clone();
    event.targets.clone_from(&line.targets);
    event.request = Some(request);
    checked(scene, event)
}

fn checked(scene: &Scene, mut made: ConversationEvent) -> Result<ConversationEvent, Objection> {
    moves::fill_in_move(scene, &mut made)?;
    drafts::check_size(&made)?;
    Ok(made)
}
