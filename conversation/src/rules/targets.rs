//! Whom an agent may address.

use stackchan_protocol::{ErrorCode, ParticipantKind, ParticipantRef, ProtocolError, shorten, text};

use crate::scene::Scene;

pub(super) fn check_target(scene: &Scene, name_or_id: &str, private: bool) -> Result<ParticipantRef, ProtocolError> {
    let Some(target) = scene.find_participant(name_or_id) else {
        let why = text!("refusal-nobody-called", name = format!("{:?}", shorten(name_or_id, 64)));
        return Err(ProtocolError::because(ErrorCode::UnknownTarget, why));
    };
    let local = scene.roster.get(&target.id).filter(|member| member.is_local());
    if private && local.is_none() && target.kind != ParticipantKind::Host {
        let why = text!("refusal-private-across", name = target.name);
        return Err(ProtocolError::because(ErrorCode::PrivateAcrossVenues, why));
    }
    if local.is_some_and(|member| !scene.grant_of(member).can_receive_directed_speech) {
        let why = text!("refusal-not-addressable", name = target.name);
        return Err(ProtocolError::because(ErrorCode::NotGranted, why));
    }
    Ok(target)
}
