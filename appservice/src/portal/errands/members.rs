//! Writing the venue's own member events.

use ruma::{RoomId, UserId};
use stackchan_protocol::{AgentId, text};

use super::{Errands, requests::invite, state};
use crate::{
    homeserver::RequestError,
    mapping::{HOST_CLAIM, MEMBER},
    portal::room::members,
    setback::Attempt,
};

/// Writes again what a change of profile, or a crash, has left out. What is right already is left alone.
pub(super) async fn mend(errands: &Errands, id: &RoomId) -> Attempt<()> {
    errands
        .tolerate(
            &text!("problem-what-member-event").in_process_language(),
            put(errands, id, &errands.names().host, false).await,
        )
        .await?;
    if errands.names().is_account() {
        return Ok(());
    }
    for agent in errands.ask(|room| room.puppets.agents()).await {
        if errands.ask_about(&agent, |room, agent| room.has_puppet(agent)).await {
            errands
                .tolerate(&text!("problem-what-card", agent).in_process_language(), bring_in(errands, id, &agent).await)
                .await?;
        }
    }
    Ok(())
}

/// Has the agent in the room with its card, unless a moderator has put it out.
pub(super) async fn bring_in(errands: &Errands, id: &RoomId, agent: &AgentId) -> Attempt<()> {
    let hub = &errands.hub;
    let venue = errands.venue();
    let user = errands.names().puppet(agent);
    let (card, is_encrypted) = errands
        .ask_about(agent, |room, agent| (members::card_to_bring_in(room, agent), room.stored().is_encrypted))
        .await;
    let Some(card) = card else {
        return Err(RequestError::Unsendable(text!("problem-removed", user).in_process_language()).into());
    };
    venue.profiles.make_ready(hub, &venue.names, Some(&card)).await?;
    if is_encrypted {
        hub.keys.device(&user).await?;
    } else if venue.takes_invitations() {
        // The first message of a direct chat is encrypted before the invitation gets here.
        let keys = hub.keys.clone();
        let user = user.clone();
        tokio::spawn(async move { keys.device(&user).await.map(drop) });
    }
    if errands.ask_about(&*user, |room, user| members::needs_invitation(room, user)).await {
        match invite(hub, &errands.names().host, id, &user).await {
            // It may be in already, or the room may admit it some other way.
            Err(error) if error.is_final() => tracing::debug!("could not invite {user}: {error}"),
            result => result?,
        }
    }
    put(errands, id, &user, false).await
}

pub(super) async fn put(errands: &Errands, id: &RoomId, user: &UserId, is_retiring: bool) -> Attempt<()> {
    let change = || errands.ask_about(user, move |room, user| members::member_change(room, user, is_retiring));
    if let Some(limit) = errands.hub.homeserver.limit()
        && change().await?.is_some()
    {
        // The event is its owner's too, who may have just changed their name, or left.
        limit.ready().await;
        state::load(errands, id).await?;
    }
    let Some(content) = change().await? else { return Ok(()) };
    let has_a_new_claim = content[HOST_CLAIM].is_object()
        && !errands.ask_about(user, |room, user| room.state().claims.contains_key(user)).await;
    state::put(errands, id, user, (MEMBER, user.as_str()), content).await?;
    if has_a_new_claim {
        // Its age, which decides who hosts, is the homeserver's to say.
        state::load(errands, id).await?;
    }
    Ok(())
}
