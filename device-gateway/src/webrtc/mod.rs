//! The device protocol on a WebRTC data channel. One HTTP request carries the offer, and its answer the answer.

mod peer;

use std::{
    io,
    net::{IpAddr, SocketAddr},
    sync::Arc,
    time::Instant,
};

use axum::{
    Json,
    body::Bytes,
    extract::{ConnectInfo, DefaultBodyLimit, State},
    http::{HeaderMap, Uri},
    middleware,
    routing::{MethodRouter, post},
};
use stackchan_protocol::{Text, text};
use str0m::{
    Candidate, Rtc, RtcConfig,
    change::{SdpAnswer, SdpOffer},
};
use tokio::{
    net::UdpSocket,
    sync::{Semaphore, mpsc},
};

use self::peer::Peer;
use crate::{
    Standing,
    api::ApiErrorCode,
    caller::{self, host_in, language_of},
    denial::Denial,
    doorway::Doorway,
    engine::Message,
    intake::Intake,
    outlet,
};

/// Each has a UDP port of its own.
const MOST_PEERS: usize = 128;
/// Of those, the ones that have yet to say hello.
const MOST_UNGREETED: usize = 32;
const OFFER_BYTES: usize = 16 * 1024;

#[derive(Clone)]
struct Door {
    engine: mpsc::Sender<Message>,
    bound: IpAddr,
    peers: Arc<Semaphore>,
    doorway: Doorway,
}

pub(crate) fn route(engine: mpsc::Sender<Message>, bound: IpAddr) -> MethodRouter {
    let door =
        Door { engine, bound, peers: Arc::new(Semaphore::new(MOST_PEERS)), doorway: Doorway::new(MOST_UNGREETED) };
    post(answer).layer((DefaultBodyLimit::max(OFFER_BYTES), middleware::from_fn(caller::translate))).with_state(door)
}

async fn answer(
    State(door): State<Door>,
    ConnectInfo(from): ConnectInfo<SocketAddr>,
    uri: Uri,
    headers: HeaderMap,
    body: Bytes,
) -> Result<Json<SdpAnswer>, Denial> {
    let unavailable = |why| Denial::new(ApiErrorCode::Unavailable, why);
    let offer = serde_json::from_slice(&body).map_err(bad_offer)?;
    let place =
        door.peers.try_acquire_owned().map_err(|_| unavailable(text!("refusal-most-sockets", most = MOST_PEERS)))?;
    let socket = socket_toward(from, door.bound).await.map_err(|why| unavailable(Text::verbatim(why)))?;
    let local = socket.local_addr().map_err(|why| unavailable(Text::verbatim(why)))?;
    let (rtc, answer) = accept(offer, local)?;
    let (outlet, drain) = outlet::channel(&host_in(&headers), language_of(&uri, &headers));
    let intake = Intake::new(Standing::Device(from.ip()), door.engine.clone(), outlet);
    let peer = Peer::new(rtc, socket, local, intake, door.doorway.enter(from.ip()));
    tokio::spawn(async move {
        peer.run(drain, &door.engine).await;
        drop(place);
    });
    Ok(Json(answer))
}

fn accept(offer: SdpOffer, local: SocketAddr) -> Result<(Rtc, SdpAnswer), Denial> {
    // ICE-lite only answers, so no offer can have the gateway send packets to an address of its choosing.
    let mut rtc = RtcConfig::new().set_ice_lite(true).clear_codecs().build(Instant::now());
    let candidate = Candidate::host(local, "udp");
    rtc.add_local_candidate(candidate.map_err(|why| Denial::new(ApiErrorCode::Unavailable, Text::verbatim(why)))?);
    let answer = rtc.sdp_api().accept_offer(offer).map_err(bad_offer)?;
    Ok((rtc, answer))
}

/// On the address by which this machine reaches the caller.
async fn socket_toward(caller: SocketAddr, bound: IpAddr) -> io::Result<UdpSocket> {
    // Connecting sends nothing. It only has the system choose a route.
    let probe = UdpSocket::bind((bound, 0)).await?;
    probe.connect(caller).await?;
    UdpSocket::bind((probe.local_addr()?.ip().to_canonical(), 0)).await
}

fn bad_offer(why: impl ToString) -> Denial {
    Denial::bad_request(text!("refusal-bad-offer", why = stackchan_protocol::shorten(&why.to_string(), 200)))
}
