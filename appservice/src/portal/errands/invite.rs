//! The invitations that a venue sends.

use std::{convert::Infallible, time::Duration};

use ruma::{OwnedRoomId, OwnedUserId, RoomId, UserId};
use stackchan_link::{Backoff, Binding};
use stackchan_protocol::text;

use super::{Errands, requests, state};
use crate::{
    mapping::POWER_LEVELS,
    portal::room::stored::Stored,
    setback::{Attempt, Setback},
};
const ROOM_WAIT: Duration = Duration::from_secs(10);
const LONGEST_INVITE_WAIT: Duration = Duration::from_secs(300);

pub(crate) async fn invite(errands: &Errands, user: &str, moderator: bool) -> Result<(), String> {
    let user: OwnedUserId =
        user.parse().map_err(|_| text!("problem-bad-user", user = format!("{user:?}")).in_process_language())?;
    let id = await_room(errands).await?;
    let is_in = || errands.ask_about(&*user, |room, user| room.state().is_joined(user));
    if !is_in().await
        && let Err(error) = requests::invite(&errands.hub, &errands.names().host, &id, &user).await
    {
        // They may have joined a moment ago.
        if state::load(errands, &id).await.is_err() || !is_in().await {
            return Err(text!("problem-cannot-invite", user, error).in_process_language());
        }
    }
    after_inviting(errands, &id, &user, moderator)
        .await
        .map_err(|error| text!("problem-invited-but", user, error).in_process_language())
}

/// A command may come right after the start, before the room is made.
pub(super) async fn await_room(errands: &Errands) -> Result<OwnedRoomId, String> {
    let mut summary = errands.portal.watch_summary();
    let _ = tokio::time::timeout(ROOM_WAIT, summary.wait_for(|summary| summary.info.id.is_some())).await.map(drop);
    let summary = errands.portal.summary();
    summary.room.ok_or_else(|| {
        let why = summary.info.problem.unwrap_or_else(|| text!("problem-try-again").in_process_language());
        text!("problem-no-room-yet", conversation = errands.fixtures().conversation, why).in_process_language()
    })
}

/// Sends the charter's invitations. One to a server that is down is tried again later, and holds nothing up.
pub(in crate::portal) async fn keep_inviting(errands: &Errands) -> Attempt<Infallible> {
    let mut backoff = Backoff::up_to(LONGEST_INVITE_WAIT);
    loop {
        let due = errands.ask(|room| still_to_invite(room.stored())).await;
        if due.is_empty() {
            return std::future::pending().await;
        }
        for (user, moderator) in due {
            match invite(errands, &user, moderator).await {
                Ok(()) if moderator => errands.update(|stored| stored.place.promoted.push(user)).await?,
                Ok(()) => errands.update(|stored| stored.place.invited.push(user)).await?,
                Err(why) => errands.report(Some(why)).await,
            }
        }
        backoff.wait().await;
    }
}

/// Each with whether they are to be a moderator.
fn still_to_invite(Stored { binding, place, .. }: &Stored) -> Vec<(String, bool)> {
    let matrix = if let Some(Binding::Host { matrix, .. }) = binding { matrix.clone() } else { Default::default() };
    let guests = matrix.invite.iter().chain(&place.to_bring_along).filter(|user| !place.invited.contains(user));
    let moderators = matrix.moderators.iter().filter(|user| !place.promoted.contains(user));
    moderators.map(|user| (user.clone(), true)).chain(guests.map(|user| (user.clone(), false))).collect()
}

async fn after_inviting(errands: &Errands, id: &RoomId, user: &UserId, moderator: bool) -> Attempt<()> {
    if errands.portal.summary().info.is_encrypted {
        // They can read from now on, so the very next event's key must go to them too.
        state::load(errands, id).await?;
    }
    if let Some(agent) = errands.venue().profiles.agent_of(user)? {
        state::load(errands, id).await?;
        errands.ask(|room| room.readmit(agent, None)).await?;
    }
    if moderator {
        // The levels are written whole, so they must be the newest.
        state::load(errands, id).await?;
        let levels = errands
            .ask_about(user, |room, user| (!room.state().is_moderator(user)).then(|| room.state().with_moderator(user)))
            .await;
        if let Some(levels) = levels {
            let written = state::put(errands, id, &errands.names().host, (POWER_LEVELS, ""), levels).await;
            written.map_err(|error| Setback::Room(text!("problem-not-promoted", error).in_process_language()))?;
        }
    }
    Ok(())
}
