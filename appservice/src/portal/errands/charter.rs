//! Keeping a room's state in line with the charter.

use ruma::RoomId;
use stackchan_link::Binding;
use stackchan_protocol::{Access, MatrixSpec, ParticipantId, PublicCharter, text};

use super::{Errands, members, post::post_once, state};
use crate::{
    homeserver::RequestError,
    mapping::{self, BRIDGE, CONVERSATION, JOIN_RULES, Outgoing},
    names,
    portal::room::charter,
    setback::Attempt,
};

/// Run on entering, and whenever the state has changed. What is right already is left alone.
pub(super) async fn mend_state(errands: &Errands, id: &RoomId) -> Attempt<()> {
    let binding = errands.ask(|room| room.stored().binding.clone()).await;
    if let Some(Binding::Host { charter, matrix }) = &binding {
        uphold(errands, id, charter, matrix).await?;
    }
    members::mend(errands, id).await?;
    if let Some(Binding::Host { charter, .. }) = &binding {
        errands
            .tolerate(&text!("problem-what-charter").in_process_language(), send_charter(errands, id, charter).await)
            .await?;
    }
    // Only on entering: a moderator who changes these meanwhile is not fought.
    if !errands.portal.summary().is_serving {
        let key = mapping::bridge_key(errands.names(), &errands.fixtures().conversation);
        for kind in BRIDGE {
            state::put_if_allowed(errands, id, (kind, &key), charter::bridge_content(errands.fixtures())?).await?;
        }
    }
    Ok(())
}

/// The room's state is rewritten by whoever has the power.
pub(super) async fn move_host(errands: &Errands, id: &RoomId, venue: &ParticipantId) -> Attempt<()> {
    let venue = errands.names().to_room(venue);
    let Some((user, None)) = names::split(&venue) else { return Ok(()) };
    let content = errands.ask_about(user, charter::prefer_host).await?;
    state::put_if_allowed(errands, id, (CONVERSATION, ""), content).await?;
    members::mend(errands, id).await
}

pub(super) fn public_is_refused(error: &RequestError) -> String {
    text!("problem-no-public-room", error).in_process_language()
}

async fn uphold(errands: &Errands, id: &RoomId, public: &PublicCharter, matrix: &MatrixSpec) -> Attempt<()> {
    let public = public.clone();
    for (kind, content) in
        errands.ask_about(matrix, move |room, matrix| charter::state_to_write(room, &public, matrix)).await?
    {
        state::put_if_allowed(errands, id, (kind, ""), content).await?;
    }
    if !errands.ask_about(matrix, |room, matrix| charter::needs_other_join_rules(room, matrix)).await {
        return Ok(());
    }
    match state::put(errands, id, &errands.names().host, (JOIN_RULES, ""), charter::join_rules(matrix)).await {
        Err(error) if error.is_final() && matrix.access == Access::Public => {
            errands.report(Some(public_is_refused(&error))).await
        }
        written => errands.tolerate(JOIN_RULES, written.map_err(Into::into)).await?,
    }
    Ok(())
}

async fn send_charter(errands: &Errands, id: &RoomId, public: &PublicCharter) -> Attempt<()> {
    let Some(mark) = errands.ask_about(public, |room, public| charter::mark_if_unsent(room, public)).await else {
        return Ok(());
    };
    post_once(errands, id, Outgoing::charter(errands.names(), public)).await?;
    Ok(errands.update(|stored| stored.place.charter_sent = Some(mark)).await?)
}
