//! Leaving a room: one agent, all of them, or the whole venue for good.

use std::convert::Infallible;

use ruma::{RoomId, UserId, api::client::membership::leave_room};
use serde_json::json;
use stackchan_protocol::{AgentId, text};

use super::{Errands, members::put};
use crate::{
    mapping::MEMBER,
    portal::room::{entering, members},
    setback::{Attempt, Setback},
};

pub(super) async fn take_out(errands: &Errands, id: &RoomId, agent: &AgentId) -> Attempt<()> {
    errands.ask_about(agent, |room, agent| room.puppets.remove(agent)).await?;
    let user = errands.names().puppet(agent);
    if user == errands.names().host {
        return put(errands, id, &user, false).await;
    }
    if errands.ask_about(&*user, |room, user| matches!(room.state().membership(user), "leave" | "ban")).await {
        return Ok(());
    }
    leave(errands, id, &user).await
}

/// The venue's host is out, so its puppets follow.
pub(super) async fn withdraw(errands: &Errands, id: &RoomId) -> Attempt<()> {
    take_all_out(errands, id).await?;
    Ok(errands.ask(entering::note_withdrawn).await?)
}

/// An account's owner stays in the room.
pub(in crate::portal) async fn close(errands: &Errands) -> Attempt<Infallible> {
    let host = &errands.names().host;
    if let Some(id) = errands.portal.summary().room {
        take_all_out(errands, &id).await?;
        if errands.names().is_account() {
            errands
                .tolerate(&text!("problem-what-leaving").in_process_language(), put(errands, &id, host, true).await)
                .await?;
        } else {
            leave(errands, &id, host).await?;
        }
    }
    errands.ask(entering::note_closed).await?;
    Err(Setback::Moved)
}

/// A user that is not in the room is refused, which is as good.
pub(super) async fn leave(errands: &Errands, id: &RoomId, user: &UserId) -> Attempt<()> {
    if !errands.ask_about(user, |room, user| members::may_leave(room, user)).await {
        return Ok(());
    }
    errands.hub.homeserver.make_ready(user).await?;
    match errands.hub.homeserver.as_user(user, leave_room::v3::Request::new(id.to_owned())).await {
        Ok(_) => {
            errands
                .ask_about(user, |room, user| {
                    room.assume(user, (MEMBER, user.as_str()), json!({ "membership": "leave" }))
                })
                .await
        }
        Err(error) if error.is_final() => {}
        Err(error) => return Err(error.into()),
    }
    Ok(())
}

async fn take_all_out(errands: &Errands, id: &RoomId) -> Attempt<()> {
    for agent in errands.ask(|room| room.puppets.agents()).await {
        let user = errands.names().puppet(&agent);
        if user != errands.names().host {
            leave(errands, id, &user).await?;
        }
        errands.ask(move |room| room.puppets.remove(&agent)).await?;
    }
    for user in errands.ask(|room| members::joined_puppets(room)).await {
        leave(errands, id, &user).await?;
    }
    Ok(())
}
