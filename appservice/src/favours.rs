//! What a gateway asks for, and waits to have answered.

use base64::{Engine, prelude::BASE64_STANDARD};
use ruma::{OwnedRoomId, RoomId};
use stackchan_link::{Answer, Binding, Call, Favour};
use stackchan_protocol::{ConversationId, VoiceMessage, text};

use crate::{
    Signing, health,
    office::Office,
    portal::errands::{Errands, door, invite::invite, requests, voice, widget},
    setback::{Attempt, Setback},
};

pub(crate) async fn answer_call(office: &Office, call: Call) -> Answer {
    let Office { hub, venue, .. } = office;
    let result = match call {
        Call::Join { room } => join_to_follow(office, &room, None).await.map_err(|setback| explain(office, setback)),
        Call::Media { id, offset } => venue.media.piece(hub, &venue.names, id, offset).await,
        Call::Invite { conversation, user, moderator } => {
            async { invite(&errands_of(office, &conversation)?, &user, moderator).await.map(|()| Answer::Done) }.await
        }
    };
    result.unwrap_or_else(|why| Answer::Failed { why })
}

pub(crate) async fn answer_favour(office: &Office, favour: Favour) -> Answer {
    do_favour(office, favour).await.unwrap_or_else(|why| Answer::Failed { why })
}

async fn do_favour(office: &Office, favour: Favour) -> Result<Answer, String> {
    match favour {
        Favour::Enter { room, reason } => {
            join_to_follow(office, &room, Some(reason)).await.map_err(|setback| explain(office, setback))
        }
        Favour::OpenDoor { conversation } => {
            let room = door::open(&errands_of(office, &conversation)?).await?;
            Ok(Answer::Joined { room, name: conversation })
        }
        Favour::TurnAway { conversation, user } => {
            door::turn_away(&errands_of(office, &conversation)?, &user).await.map(|()| Answer::Done)
        }
        Favour::PostVoice { conversation, agent, event_id, base64, duration_ms, waveform } => {
            let mut sound = VoiceMessage::default();
            sound.ogg = BASE64_STANDARD.decode(base64).map_err(|why| why.to_string())?;
            sound.duration_ms = duration_ms.min(u32::MAX.into());
            sound.waveform = waveform;
            let posted = voice::post_voice(&errands_of(office, &conversation)?, &agent, event_id, &sound).await;
            posted.map(|()| Answer::Done).map_err(|setback| explain(office, setback))
        }
        Favour::SetWidget { conversation, url } => {
            widget::set(&errands_of(office, &conversation)?, url).await.map(|()| Answer::Done)
        }
        Favour::Verify { recovery_key } if office.venue.names.is_account() => {
            match office.hub.sign_account_device(Some(&recovery_key)).await {
                Ok(Signing::Signed) => Ok(Answer::Done),
                Ok(Signing::Unsigned) => Err(text!("account-still-unsigned").in_process_language()),
                Err(error) => Err(health::explain_signing(&office.hub.homeserver, error)),
            }
        }
        Favour::Verify { .. } => Err(text!("account-is-none").in_process_language()),
        _ => Err(text!("link-unknown-favour").in_process_language()),
    }
}

fn errands_of(office: &Office, conversation: &ConversationId) -> Result<Errands, String> {
    match office.portal(conversation) {
        Ok(Some(portal)) => Ok(Errands::new(&office.hub, &office.routes, &portal)),
        _ => Err(text!("problem-no-room", conversation).in_process_language()),
    }
}

fn explain(office: &Office, setback: Setback) -> String {
    match setback {
        Setback::Request(error) => health::explain(&office.hub.homeserver, &error),
        other => other.to_string(),
    }
}

/// Enters a room with the venue's host, ahead of any conversation for it. With a link there is a `reason` to knock with.
async fn join_to_follow(office: &Office, room: &str, reason: Option<String>) -> Attempt<Answer> {
    let Office { hub, venue, .. } = office;
    venue.profiles.make_ready(hub, &venue.names, None).await?;
    let resolved = requests::resolve(hub, room).await;
    if let Some(portal) = resolved.as_ref().and_then(|id| office.portal_in(id)) {
        // The gateway knows an upgraded room by its first id.
        match portal.ask(|room| (room.stored().binding.clone(), room.is_in())).await {
            (Some(Binding::Follow { room: first }), is_in) => {
                if !is_in && reason.is_some() {
                    join_or_knock(office, room, resolved.as_deref(), reason).await?;
                    portal.enter_again();
                }
                return Ok(Answer::Joined { room: first, name: portal.fixtures().conversation.clone() });
            }
            (Some(Binding::Host { .. }), _) => {
                return Err(Setback::Room(text!("problem-own-room").in_process_language()));
            }
            (None, _) => {}
        }
    }
    office.check_room_cap(resolved.as_deref()).map_err(Setback::Room)?;
    let id = join_or_knock(office, room, resolved.as_deref(), reason).await?;
    venue.note_stray(&id, true)?;
    let state = requests::fetch_state(hub, &venue.names.host, &id).await?;
    let from_alias = || state.alias().or(Some(room))?.strip_prefix('#')?.split(':').next()?.parse().ok();
    let name = state.charter().map(|charter| charter.charter().band.clone()).or_else(from_alias);
    Ok(Answer::Joined { room: id.to_string(), name: name.unwrap_or_else(|| "room".parse().expect("it is a valid id")) })
}

async fn join_or_knock(
    office: &Office,
    room: &str,
    id: Option<&RoomId>,
    reason: Option<String>,
) -> Attempt<OwnedRoomId> {
    let Office { hub, venue, .. } = office;
    let user = &venue.names.host;
    let Some(id) = id else { return requests::join(hub, user, room).await };
    let waits =
        if reason.is_some() { text!("problem-knocked-with-link", user) } else { text!("problem-knocked", user) };
    let reason = reason.unwrap_or_else(|| format!("Stack-chan: {}", venue.names.venue));
    if !hub.doorsteps.begin_try(user, id, &reason) {
        return Err(Setback::Room(waits.in_process_language()));
    }
    let not_admitted = match requests::join(hub, user, room).await {
        Err(refusal @ Setback::Room(_)) => refusal,
        joined => return joined.inspect(|_| hub.doorsteps.note_entered(user, id)),
    };
    if hub.doorsteps.last_knock(user, id).is_none() {
        let was_taken = requests::knock(hub, user, room, &reason).await?;
        hub.doorsteps.note_knock(user, id, &reason, was_taken);
    }
    match hub.doorsteps.last_knock(user, id) {
        Some(true) => Err(Setback::Room(waits.in_process_language())),
        _ => Err(not_admitted),
    }
}
