//! A robot's WebSocket, as a pair of queues, so that a write that stalls holds up nothing else.

use std::{net::SocketAddr, sync::Arc, time::Duration};

use axum::{
    extract::{ConnectInfo, State, WebSocketUpgrade},
    http::{HeaderMap, StatusCode},
    response::{IntoResponse, Response},
};
use futures_util::{SinkExt, StreamExt};
use tokio::{sync::mpsc, time::timeout};

use super::{identity::Identity, places::Places, session, venue::Shared};

/// The most that the firmware sends.
const MESSAGE_BYTES: usize = 65_535;
const WRITE_TIMEOUT: Duration = Duration::from_secs(10);

pub(super) async fn upgrade(
    State((shared, places)): State<(Arc<Shared>, Arc<Places>)>,
    ConnectInfo(address): ConnectInfo<SocketAddr>,
    headers: HeaderMap,
    upgrade: WebSocketUpgrade,
) -> Response {
    let Some(robot) = Identity::in_headers(&headers) else {
        return (StatusCode::BAD_REQUEST, "send a MAC address as Device-Id, and a Client-Id\n").into_response();
    };
    let place = match places.take(address.ip()) {
        Ok(place) => place,
        Err(why) => return (StatusCode::SERVICE_UNAVAILABLE, why).into_response(),
    };
    let upgrade = upgrade.max_message_size(MESSAGE_BYTES).max_frame_size(MESSAGE_BYTES).read_buffer_size(2048);
    upgrade.write_buffer_size(0).on_upgrade(move |socket| async move {
        let (mut sink, mut stream) = socket.split();
        let (to_robot, mut outgoing) = mpsc::channel(session::QUEUE);
        let (incoming, from_robot) = mpsc::channel(16);
        let read = async move {
            while let Some(Ok(message)) = stream.next().await {
                incoming.send(message).await.ok()?;
            }
            Some(())
        };
        let write = async move {
            while let Some(message) = outgoing.recv().await {
                timeout(WRITE_TIMEOUT, sink.send(message)).await.ok()?.ok()?;
            }
            timeout(WRITE_TIMEOUT, sink.close()).await.ok()?.ok()
        };
        let _reading = tokio_util::task::AbortOnDropHandle::new(tokio::spawn(read));
        tokio::join!(session::run(shared, robot, (address.ip(), Some(place.newcomer)), to_robot, from_robot), write);
        drop(place.socket);
    })
}
