//! Whom an agent may address.

use stackchan_protocol::{ConversationEvent, ErrorCode, ParticipantKind, ParticipantRef, ProtocolError, shorten, text};

use crate::scene::Scene;

pub(super) fn check_target(scene: &Scene, name_or_id: &str, private: bool) -> Result<ParticipantRef, ProtocolError> {
    let Some(target) = scene.find_participant(name_or_id) else {
        let why = text!("refusal-nobody-called", name = format!("{:?}", shorten(name_or_id, 64)));
        return Err(ProtocolError::because(ErrorCode::UnknownTarget, why));
    };
    let local = scene.roster.get(&target.id).filter(|member| member.is_local());
    let its_venue = scene.roster.get(&target.id).and_then(|member| member.venue_host());
    let is_on_the_lane = its_venue.is_some_and(|venue| scene.lane.reaches(venue));
    if private && local.is_none() && !is_on_the_lane && target.kind != ParticipantKind::Host {
        let why = text!("refusal-private-across", name = target.name);
        return Err(ProtocolError::because(ErrorCode::PrivateAcrossVenues, why));
    }
    if local.is_some_and(|member| !scene.grant_of(member).can_receive_directed_speech) {
        let why = text!("refusal-not-addressable", name = target.name);
        return Err(ProtocolError::because(ErrorCode::NotGranted, why));
    }
    Ok(target)
}

/// A request's state is worked out by all who know of it, so a private one stays at its venue.
pub(super) fn check_private_request(scene: &Scene, event: &ConversationEvent) -> Result<(), ProtocolError> {
    let is_elsewhere = |target: &&ParticipantRef| scene.roster.get(&target.id).is_some_and(|it| !it.is_local());
    match event.targets.iter().find(is_elsewhere) {
        Some(target) if event.private => {
            let why = text!("refusal-private-request-across", name = target.name);
            Err(ProtocolError::because(ErrorCode::PrivateAcrossVenues, why))
        }
        _ => Ok(()),
    }
}
