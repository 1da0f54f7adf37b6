//! The appservice's end of one venue's link.

use std::{convert::Infallible, sync::Arc, time::Duration};

use stackchan_link::{
    Answer, AnySignal, Binding, ExtraSignal, FullAppserviceEnd, Incoming, LinkError, Notice, Peer, Responder, RoomInfo,
    Session, Signal, Welcome, Wire,
};
use stackchan_protocol::{ConversationId, text};
use stackchan_store::{Batch, Result};
use tokio::{sync::mpsc, task::JoinSet};

use crate::{
    favours,
    office::Office,
    portal::room::{Room, on_lane},
};

const MOST_CALLS: usize = 32;
const QUEUE: usize = 64;
/// A notice can be lost, and a gateway that waits for one would stay silent.
const REPEAT_CLEAR: Duration = Duration::from_secs(1);

/// Serves a gateway that has shown the venue's token, until that token is `revoked`.
pub(crate) async fn serve(
    office: &Arc<Office>,
    mut wire: Wire,
    revoked: impl Future<Output = ()>,
) -> std::result::Result<(), LinkError> {
    let Office { hub, venue, .. } = &**office;
    let names = &venue.names;
    hub.store.sync().await?;
    let hello = wire.await_hello().await?;
    if venue.is_linked_to_another_than(hello.stream) {
        wire.refuse(&text!("link-taken").in_process_language()).await;
        return Ok(());
    }
    wire.welcome(Welcome {
        stream: hub.stream,
        venue: names.venue.clone(),
        host_user: names.host.to_string(),
        is_paced: names.is_account(),
    })
    .await?;
    let has_extras = wire.far_end_has_extras();
    let session = Session::<FullAppserviceEnd>::new(wire, hello.stream);
    let peer = session.peer();
    let replaced = venue.link(peer.clone(), hello.stream, has_extras);
    venue.presence.clear();
    venue.notify(&hub.homeserver_notice());
    for portal in office.portals() {
        portal.ask(Room::greet_gateway).await;
    }
    tracing::debug!("the venue {} is linked", names.venue);

    let (received, incoming) = mpsc::channel(QUEUE);
    let result = tokio::select! {
        error = session.run(&hub.store, &venue.outbox, &received) => Err(error),
        result = take_in(office, &peer, incoming) => result.map_err(LinkError::from),
        Err(error) = tell_when_clear(office, hello.stream) => Err(error.into()),
        () = revoked => Err(LinkError::Unreachable(text!("link-revoked").in_process_language())),
        () = replaced.cancelled() => Ok(()),
    };
    if venue.unlink(&replaced) {
        venue.presence.clear();
        office.portals().iter().for_each(|portal| portal.set_thinker(None));
    }
    result
}

/// Under a rate limit the gateway holds each line until the one before is in the room, so that no backlog builds.
async fn tell_when_clear(office: &Office, stream: u64) -> Result<Infallible> {
    let Some(limit) = office.hub.homeserver.limit() else { return std::future::pending().await };
    let inbox = office.venue.inbox();
    loop {
        limit.ready().await;
        let through = inbox.taken_through(stream)?;
        if !office.portals().iter().any(|portal| portal.is_sending()) {
            office.venue.notify(&Notice::Clear { through });
        }
        let _ = tokio::time::timeout(REPEAT_CLEAR, office.venue.activity.notified()).await;
    }
}

async fn take_in(
    office: &Arc<Office>,
    peer: &Peer<FullAppserviceEnd>,
    mut incoming: mpsc::Receiver<Incoming<FullAppserviceEnd>>,
) -> Result<()> {
    let _alone = office.taking_in.lock().await;
    let store = &office.hub.store;
    let inbox = office.venue.inbox();
    let mut calls = JoinSet::new();
    let mut group = Vec::new();
    while incoming.recv_many(&mut group, QUEUE).await > 0 {
        let mut last_receipt = None;
        for message in group.drain(..) {
            match message {
                Incoming::Durable { message, age_ms, receipt } => {
                    let mut batch = Batch::default();
                    if inbox.admit(&receipt, &mut batch)?
                        && let Some(up) = message
                        && let Some(portal) = office.portal(&up.conversation)?
                    {
                        portal.queue_item(&mut batch, up.item, age_ms).await?;
                    }
                    store.apply(batch)?;
                    last_receipt = Some(receipt);
                }
                Incoming::Ephemeral(AnySignal::Basic(signal)) => take_signal(office, signal).await?,
                Incoming::Ephemeral(AnySignal::Extra(ExtraSignal::Aside { conversation, to, envelope })) => {
                    if let Some(portal) = office.portal(&conversation)? {
                        portal.ask(move |room| on_lane::queue_envelope(room, &to, envelope)).await;
                    }
                }
                Incoming::Ephemeral(AnySignal::Extra(ExtraSignal::Favour { id, favour })) => {
                    let office = office.clone();
                    let answer = async move { favours::answer_favour(&office, favour).await };
                    answer_later(&mut calls, peer.responder(id), answer).await;
                }
                Incoming::Ephemeral(AnySignal::Extra(ExtraSignal::Presence { agent, online })) => {
                    office.venue.presence.set(agent, online)
                }
                Incoming::Ephemeral(AnySignal::Extra(_)) => {}
                Incoming::Call(call, responder) => {
                    let office = office.clone();
                    answer_later(&mut calls, responder, async move { favours::answer_call(&office, call).await }).await;
                }
            }
        }
        if let Some(receipt) = last_receipt {
            store.sync().await?;
            receipt.acknowledge();
            office.venue.activity.notify_one();
        }
    }
    Ok(())
}

async fn take_signal(office: &Office, signal: Signal) -> Result<()> {
    match signal {
        Signal::Bind { conversation, binding } => bind(office, conversation, binding).await?,
        Signal::Alive { conversation, alive } => {
            if let Some(portal) = office.portal(&conversation)? {
                portal.queue_alive(alive).await;
            }
        }
        Signal::Thinking { conversation, agent } => {
            if let Some(portal) = office.portal(&conversation)? {
                portal.set_thinker(agent);
            }
        }
        Signal::Permissions { permissions } => office.venue.set_permissions(permissions)?,
    }
    Ok(())
}

async fn bind(office: &Office, conversation: ConversationId, binding: Binding) -> Result<()> {
    let Some(portal) = office.portal(&conversation)? else { return Ok(()) };
    let wanted = if let Binding::Follow { room } = &binding { room.as_str().try_into().ok() } else { None };
    if !portal.summary().is_bound
        && let Err(why) = office.check_room_cap(wanted)
    {
        office
            .venue
            .notify(&Notice::Room { conversation, info: RoomInfo { problem: Some(why), ..RoomInfo::default() } });
        return Ok(());
    }
    portal.ask(|room| room.bind(binding)).await
}

async fn answer_later(
    calls: &mut JoinSet<()>,
    responder: Responder,
    answer: impl Future<Output = Answer> + Send + 'static,
) {
    while calls.try_join_next().is_some() {}
    if calls.len() >= MOST_CALLS {
        return responder.answer(Answer::Failed { why: text!("link-busy").in_process_language() }).await;
    }
    calls.spawn(async move { responder.answer(answer.await).await });
}
