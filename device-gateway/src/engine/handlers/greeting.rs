//! Answering a hello: who gets in, who waits for the operator, and who is turned away. And the end of a connection.

use std::net::IpAddr;

use stackchan_conversation::Input;
use stackchan_protocol::{AgentId, ErrorCode, GatewayFrame, Hello, Phase, ProtocolError, text};
use stackchan_store::Error;

use super::listing;
use crate::{
    Standing,
    connection::ConnectionId,
    engine::{
        admission::Admission,
        devices::Device,
        ghosts::Ghost,
        ids::{is_visitor, you},
        invitations::Terms,
        venue::Venue,
        visitors::Visitors,
    },
    outlet::Outlet,
    pairing::Pairing,
};

pub(crate) struct Caller {
    pub(crate) connection: ConnectionId,
    pub(crate) standing: Standing,
    pub(crate) outlet: Outlet,
    pub(crate) hello: Hello,
}

enum Verdict {
    In,
    Waits,
    Out(ProtocolError),
}

pub(in crate::engine) fn greet(
    venue: &mut Venue,
    admission: &mut Admission,
    visitors: &mut Visitors,
    caller: Caller,
) -> Result<(), Error> {
    let Caller { connection, standing, outlet, mut hello } = caller;
    let agent = hello.card.agent_id.clone();
    let known = venue.data.pairings.get(agent.as_str())?;
    let connected = venue.devices.get(&agent);
    let is_added = venue.robots.get(&agent).way.is_some();
    let is_taken = connected.is_some_and(|device| device.is_local) || venue.seats.is_a_seat(&agent);
    let mut about_its_name = None;
    let verdict = match &standing {
        Standing::GhostOf(shell) => {
            tracing::info!("{} thinks for the device {shell}", hello.card.display_name);
            venue.ghosts.attach(shell.clone(), Ghost { connection, outlet, card: hello.card });
            venue.show_new_card(shell);
            return Ok(());
        }
        Standing::Device(_) if is_visitor(&agent) && !is_taken => {
            visitors.admit(venue, &mut hello).map(|objection| about_its_name = objection).into()
        }
        _ if is_visitor(&agent) => id_taken(&agent),
        // An added robot's adapter is started anew when its settings change, and may outrun the old one's end.
        Standing::Own if is_added && known.is_none() => Verdict::In,
        Standing::Own if is_taken || known.is_some() || connected.is_some() => id_taken(&agent),
        Standing::Own => Verdict::In,
        Standing::Added(added) if *added != agent || !is_added => {
            Verdict::Out(ProtocolError::because(ErrorCode::WrongSecret, text!("refusal-other-robot", added, agent)))
        }
        Standing::Added(_) => {
            known.as_ref().map_or(Verdict::In, |pairing| venue.devices.check_return(&hello, pairing).into())
        }
        // A robot that listens shows its secret to any caller, so that secret opens no other door.
        Standing::Device(_) if is_taken || is_added => id_taken(&agent),
        Standing::Device(from) => match &known {
            Some(pairing) => venue.devices.check_return(&hello, pairing).into(),
            None => judge_stranger(venue, admission, &hello, *from)?,
        },
    };
    if let Verdict::Out(error) = verdict {
        tracing::debug!("refused {agent} ({standing:?}): {error}");
        venue.pending.send(&outlet, GatewayFrame::Error(error));
        return Ok(());
    }
    venue.hang_up(&agent, ProtocolError::because(ErrorCode::Replaced, text!("refusal-replaced")));
    let is_local = matches!(standing, Standing::Own);
    let address = if let Standing::Device(from) = standing { Some(from) } else { None };
    let is_new = !is_local && !is_visitor(&agent) && known.is_none_or(|known| known.name != hello.card.display_name);
    let pending = is_new.then(|| Pairing::new(&hello));
    let Hello { card, session_nonce, .. } = hello;
    venue.devices.add(Device { connection, outlet: outlet.clone(), card, session_nonce, is_local, address, pending });
    if matches!(verdict, Verdict::In) {
        welcome(venue, admission, &agent)?;
        if let Some(objection) = about_its_name {
            venue.pending.send(&outlet, GatewayFrame::Error(objection));
        }
        return Ok(());
    }
    tracing::info!("{agent} waits for: stackchan-bridge robots approve {agent}");
    venue.pending.send(&outlet, GatewayFrame::Pending);
    Ok(())
}

/// Lets a connected device in: it resumes the places that it holds, or else is invited.
pub(super) fn welcome(venue: &mut Venue, admission: &mut Admission, agent: &AgentId) -> Result<(), Error> {
    if let Some(pairing) = venue.devices.admit(agent) {
        admission.pair(venue.pending.batch(), agent, &pairing)?;
    }
    let Some(device) = venue.devices.get(agent) else { return Ok(()) };
    let session_nonce = device.session_nonce.clone();
    let card = venue.as_settled(device.card.clone());
    let has_rebooted = venue.devices.note_nonce(agent, &session_nonce);
    tracing::info!("{} ({agent}) has connected", card.display_name);
    venue.signatures.note_card(venue.pending.batch(), &card);
    listing::renew(venue, agent)?;
    venue.send_to_agent(agent, GatewayFrame::Welcome { session_nonce, you: you(&card) });
    if card.capabilities.listens {
        venue.send_to_agent(agent, venue.devices.sounding_frame());
    }
    venue.feed_talks_of(agent, &Input::Connected { card, has_rebooted });
    invite_guest(venue, agent);
    venue.invite_if_idle(agent);
    if !venue.invitations.has_any(agent) && venue.talks.of_agent(agent).is_empty() {
        tracing::info!(
            "no open conversation or seat is there for {agent}; `robots invite {agent} --seat SEAT` gives it one"
        );
    }
    Ok(())
}

pub(in crate::engine) fn disconnect(venue: &mut Venue, visitors: &mut Visitors, connection: ConnectionId) {
    if let Some(shell) = venue.ghosts.detach(connection) {
        venue.show_new_card(&shell);
    }
    let Some(agent) = venue.devices.agent_of(connection).cloned() else { return };
    venue.invitations.forget(&agent);
    venue.meetings.forget(&agent);
    if venue.devices.remove(&agent).is_some_and(|device| device.pending.is_none()) {
        tracing::info!("{agent} has dropped out");
        venue.feed_talks_of(&agent, &Input::Disconnected { agent: agent.clone() });
        venue.devices.note_dropped_out(&agent, venue.now());
        if is_visitor(&agent) {
            visitors.await_return(venue, &agent);
        }
    }
}

/// Asks an agent into the talks that people invited it to while it was away.
fn invite_guest(venue: &mut Venue, agent: &AgentId) {
    let talks = venue.talks.of_guest(agent).into_iter().map(|talk| talk.conversation());
    let awaiting = talks.filter(|talk| !talk.has_member(agent) && talk.phase() != Phase::Ended);
    for id in awaiting.map(|talk| talk.id().clone()).collect::<Vec<_>>() {
        venue.invite(agent, &id, Terms::default());
    }
}

fn judge_stranger(venue: &Venue, admission: &mut Admission, hello: &Hello, from: IpAddr) -> Result<Verdict, Error> {
    if let Some(code) = hello.join_code.as_deref().filter(|code| !code.is_empty()) {
        let admitted = admission.check_code(code, from).and_then(|()| admission.check_room_for_one_more());
        if admitted.is_err() || !admission.is_kept_out(&hello.card.agent_id)? {
            return Ok(admitted.into());
        }
    }
    Ok(venue.devices.check_room_to_wait(hello, from).map_or_else(Verdict::Out, |()| Verdict::Waits))
}

fn id_taken(agent: &AgentId) -> Verdict {
    Verdict::Out(ProtocolError::because(ErrorCode::WrongSecret, text!("refusal-id-taken", agent)))
}

impl From<Result<(), ProtocolError>> for Verdict {
    fn from(checked: Result<(), ProtocolError>) -> Self {
        checked.map_or_else(Self::Out, |()| Self::In)
    }
}
