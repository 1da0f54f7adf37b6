//! Steering from inside the conversation: by a hosting or moderating seat.

use stackchan_protocol::{ConversationEvent, ParticipantId, Steer, text};

use super::{obey::Steering, table::AGENT};
use crate::{Command, Given, Objection, step::Step};

/// Does what a fresh event of an agent asks of the host. Another venue's word for its right is not taken.
pub(crate) fn obey(steering: &mut Steering, step: &mut Step, event: &ConversationEvent) -> Result<(), Objection> {
    let Steering { scene, host, .. } = steering;
    let Some(member) = scene.roster.get(&event.sender.id) else { return Ok(()) };
    if !scene.venues.hosting() {
        return Ok(());
    }
    let may_steer = scene.may_steer(member);
    let hands_off = scene.recent.decision_behind(event).is_some() && scene.hands_off_topic(event);
    if let Some(topic) = &event.topic
        && (may_steer || hands_off)
    {
        if may_steer {
            host.change_topic(scene, topic.clone());
        } else {
            host.topics.hand_off(topic.clone());
        }
        host.topics.set_announced(event.is_line());
        host.course.remind();
    }
    match event.steer {
        Some(steer) if may_steer => obey_steer(steering, step, steer, event.targets.first().map(|target| &target.id)),
        _ => Ok(()),
    }
}

/// A seat steers as the operator does, but can neither undo what a person has done nor put off a rest.
fn obey_steer(
    steering: &mut Steering,
    step: &mut Step,
    steer: Steer,
    target: Option<&ParticipantId>,
) -> Result<(), Objection> {
    let Steering { scene, host, .. } = steering;
    let Some(command) = Command::of_seat(steer) else { return Ok(()) };
    let is_muted_by_person =
        target.and_then(|id| scene.roster.get(id)).is_some_and(|member| member.muted && !member.muted_by_seat);
    if matches!(steer, Steer::Next | Steer::Start | Steer::Pause) && host.course.is_paused_by_person() {
        return Err(text!("refusal-paused-by-person").into());
    }
    if matches!(steer, Steer::Mute | Steer::Unmute) && is_muted_by_person {
        return Err(text!("refusal-muted-by-person").into());
    }
    if matches!(steer, Steer::Next | Steer::Start) && host.course.has_had_its_turns(scene.charter().limits.robot_turns)
    {
        return Err(text!("refusal-turns-spent").into());
    }
    // Its own last words are still to be said.
    if steer == Steer::End {
        host.course.close();
        return Ok(());
    }
    let mut given = Given::default();
    given.add(AGENT, target.map_or("", ParticipantId::as_str));
    steering.obey(step, None, command.control(&given)?).map(drop)
}
