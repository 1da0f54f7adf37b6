//! The appservice's end of one venue's link.

use std::{convert::Infallible, sync::Arc, time::Duration};

use stackchan_link::{
    Answer, AppserviceEnd, Binding, Call, Incoming, LinkError, Notice, RoomInfo, Session, Signal, Welcome, Wire,
};
use stackchan_protocol::{ConversationId, text};
use stackchan_store::{Batch, Result};
use tokio::{sync::mpsc, task::JoinSet};

use crate::{
    health,
    office::Office,
    portal::{
        errands::{Errands, invite::invite},
        room::Room,
    },
    setback::Setback,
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
    let session = Session::<AppserviceEnd>::new(wire, hello.stream);
    let replaced = venue.link(session.peer(), hello.stream);
    venue.notify(&hub.homeserver_notice());
    for portal in office.portals() {
        portal.ask(Room::greet_gateway).await;
    }
    tracing::debug!("the venue {} is linked", names.venue);

    let (received, incoming) = mpsc::channel(QUEUE);
    let result = tokio::select! {
        error = session.run(&hub.store, &venue.outbox, &received) => Err(error),
        result = take_in(office, incoming) => result.map_err(LinkError::from),
        Err(error) = tell_when_clear(office, hello.stream) => Err(error.into()),
        () = revoked => Err(LinkError::Unreachable(text!("link-revoked").in_process_language())),
        () = replaced.cancelled() => Ok(()),
    };
    if venue.unlink(&replaced) {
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

async fn take_in(office: &Arc<Office>, mut incoming: mpsc::Receiver<Incoming<AppserviceEnd>>) -> Result<()> {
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
                Incoming::Ephemeral(signal) => take_signal(office, signal).await?,
                Incoming::Call(call, responder) => {
                    while calls.try_join_next().is_some() {}
                    if calls.len() >= MOST_CALLS {
                        responder.answer(Answer::Failed { why: text!("link-busy").in_process_language() }).await;
                        continue;
                    }
                    let office = office.clone();
                    calls.spawn(async move { responder.answer(answer(&office, call).await).await });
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

async fn answer(office: &Office, call: Call) -> Answer {
    let Office { hub, routes, venue, .. } = office;
    let result = match call {
        Call::Join { room } => office.join_to_follow(&room).await.map_err(|setback| match setback {
            Setback::Request(error) => health::explain(&hub.homeserver, &error),
            other => other.to_string(),
        }),
        Call::Media { id, offset } => venue.media.piece(hub, &venue.names, id, offset).await,
        Call::Invite { conversation, user, moderator } => match office.portal(&conversation) {
            Ok(Some(portal)) => {
                invite(&Errands::new(hub, routes, &portal), &user, moderator).await.map(|()| Answer::Done)
            }
            _ => Err(text!("problem-no-room", conversation).in_process_language()),
        },
    };
    result.unwrap_or_else(|why| Answer::Failed { why })
}
