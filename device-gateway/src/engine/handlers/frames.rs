//! Where the frames of a connected device go.

use stackchan_conversation::Input;
use stackchan_protocol::{
    Act, AgentId, ConversationId, DeviceFrame, Draft, ErrorCode, GatewayFrame, Heard, Join, Phase, ProtocolError, text,
};
use stackchan_store::Error;

use super::{meeting, moving};
use crate::{
    connection::ConnectionId,
    engine::{ids::is_visitor, invitations::Terms, trial::Trials, venue::Venue, visitors},
};

type Taken = Result<(), ProtocolError>;

pub(in crate::engine) fn take(
    venue: &mut Venue,
    trials: &mut Trials,
    connection: ConnectionId,
    frame: DeviceFrame,
) -> Result<(), Error> {
    let sender = match venue.devices.agent_of(connection) {
        None if matches!(
            frame,
            DeviceFrame::Event { .. } | DeviceFrame::Partial { .. } | DeviceFrame::RaiseHand { .. }
        ) =>
        {
            venue.ghosts.shell_of(connection)
        }
        device => device,
    };
    let Some(agent) = sender.cloned() else { return Ok(()) };
    if let DeviceFrame::Shake(shake) = frame {
        meeting::feel(venue, agent, shake);
        return Ok(());
    }
    let taken = match check_sender(venue, &agent, &frame) {
        Ok(()) => route(venue, trials, &agent, frame)?,
        refused => refused,
    };
    if let Err(error) = taken {
        venue.send_to_agent(&agent, GatewayFrame::Error(error));
    }
    Ok(())
}

fn check_sender(venue: &Venue, agent: &AgentId, frame: &DeviceFrame) -> Taken {
    if is_visitor(agent) {
        visitors::check_frame(venue, frame)?;
    }
    if venue.devices.paired(agent).is_none() {
        return Err(ProtocolError::because(ErrorCode::NotPaired, text!("refusal-not-paired")));
    }
    Ok(())
}

fn route(venue: &mut Venue, trials: &mut Trials, agent: &AgentId, frame: DeviceFrame) -> Result<Taken, Error> {
    Ok(match frame {
        DeviceFrame::Join(join) => take_join(venue, agent, join),
        DeviceFrame::Event { event } => {
            let conversation = event.conversation_id.clone();
            let id = event.event_id.clone();
            take_draft(venue, agent, event)?.map_err(|error| error.in_conversation(&conversation).about_event(&id))
        }
        DeviceFrame::Partial { event } => take_partial(venue, agent, event)?,
        DeviceFrame::Played(played) => {
            if let Some(why) = &played.error {
                tracing::debug!("{agent} could not play a line: {why:?}");
            }
            trials.note_played(venue, agent, &played);
            venue.feed_talks_of(agent, &Input::Played { agent: agent.clone(), play_id: played.play_id });
            Ok(())
        }
        DeviceFrame::Prepared { prepare_id } => {
            venue.feed_talks_of(agent, &Input::Prepared { agent: agent.clone(), prepare_id });
            Ok(())
        }
        DeviceFrame::Hearing => venue
            .devices
            .count_act(agent)
            .map(|()| venue.feed_talks_of(agent, &Input::Hearing { agent: agent.clone() })),
        DeviceFrame::Heard(heard) => take_heard(venue, agent, heard),
        DeviceFrame::RaiseHand { conversation_id } => venue
            .devices
            .count_act(agent)
            .map(|()| venue.feed(&conversation_id, Input::RaiseHand { agent: agent.clone() })),
        _ => Ok(()),
    })
}

fn take_join(venue: &mut Venue, agent: &AgentId, join: Join) -> Taken {
    let id = &join.conversation_id;
    let talk = venue.talks.get(id).ok_or_else(|| unknown_conversation(id))?;
    let mut terms = Terms::default();
    if !talk.conversation().has_member(agent) {
        venue.devices.count_act(agent).map_err(|why| why.in_conversation(id))?;
        terms = venue.invitations.take_up(venue.now(), talk, agent).map_err(|why| why.in_conversation(id))?;
    } else {
        venue.invitations.withdraw(agent, id);
    }
    let Some(card) = venue.card_of(agent) else { return Ok(()) };
    let seat = join.seat.or(terms.seat);
    if terms.is_a_move && talk.conversation().admit(&card, seat.clone()).is_ok() {
        moving::take_out_of_all_but(venue, agent, Some(id));
    }
    venue.feed(id, Input::Join { card, seat });
    Ok(())
}

fn take_heard(venue: &mut Venue, agent: &AgentId, heard: Heard) -> Taken {
    venue.devices.count_act(agent)?;
    let places = venue.talks.of_agent(agent);
    let is_running =
        |id: &&ConversationId| venue.talks.get(id).is_some_and(|talk| talk.conversation().phase() != Phase::Ended);
    // A bystander is no part of someone's private chat.
    let is_open = |id: &&ConversationId| venue.talks.get(id).is_none_or(|talk| !venue.privacy.is_private(talk));
    let mut open = places.iter().filter(is_open);
    let Some(id) =
        heard.conversation_id.iter().find(is_open).or(open.clone().find(is_running)).or(open.next()).cloned()
    else {
        return Err(ProtocolError::because(ErrorCode::NotJoined, text!("refusal-join-any-to-hear")));
    };
    venue.talks.get(&id).ok_or_else(|| unknown_conversation(&id))?;
    venue.feed(&id, Input::Heard { agent: agent.clone(), heard });
    // Its other conversations have been waiting for the same sentence.
    for other in places.iter().filter(|other| **other != id) {
        let heard = Heard { conversation_id: None, text: String::new(), age_ms: None };
        venue.feed(other, Input::Heard { agent: agent.clone(), heard });
    }
    Ok(())
}

fn take_draft(venue: &mut Venue, agent: &AgentId, mut draft: Box<Draft>) -> Result<Taken, Error> {
    let id = draft.conversation_id.clone();
    let Some(talk) = venue.talks.get(&id) else { return Ok(Err(unknown_conversation(&id))) };
    if let Some(recorded) = talk.transcript().event(&agent.into(), &draft.event_id)? {
        if !recorded.redacted && !draft.repeats(&recorded) {
            return Ok(Err(ProtocolError::event_id_reused()));
        }
        venue.send_to_agent(agent, GatewayFrame::ack(&recorded));
        return Ok(Ok(()));
    }
    let answers_turn = draft.decision_id.is_some() && draft.act != Act::Reaction;
    let allowed = if answers_turn { Ok(()) } else { venue.devices.count_act(agent) };
    let allowed = allowed.and_then(|()| venue.signatures.check_draft(venue.pending.batch(), agent.into(), &mut draft));
    Ok(allowed.map(|()| venue.feed(&id, Input::Draft { agent: agent.clone(), draft })))
}

fn take_partial(venue: &mut Venue, agent: &AgentId, draft: Box<Draft>) -> Result<Taken, Error> {
    let id = draft.conversation_id.clone();
    let Some(talk) = venue.talks.get(&id) else {
        return Ok(Err(unknown_conversation(&id).about_event(&draft.event_id)));
    };
    // It may have crossed the `ack` of a line that was closed early.
    if talk.transcript().event(&agent.into(), &draft.event_id)?.is_none() {
        venue.feed(&id, Input::Partial { agent: agent.clone(), draft });
    }
    Ok(Ok(()))
}

fn unknown_conversation(id: &ConversationId) -> ProtocolError {
    let why = text!("refusal-unknown-conversation", id);
    ProtocolError::because(ErrorCode::UnknownConversation, why).in_conversation(id)
}
