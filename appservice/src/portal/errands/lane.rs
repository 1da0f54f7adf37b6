//! The lane's dealings with the homeserver: its device, sessions with the others', and the parcels each way.

use std::{convert::Infallible, sync::Arc, time::Duration};

use serde::Deserialize;
use serde_json::json;
use stackchan_link::Backoff;
use stackchan_protocol::text;
use stackchan_store::Result;
use tokio::time::{Instant, sleep, timeout};

use super::{Errands, until};
use crate::{
    crypto::{Opened, sealed},
    homeserver::RequestError,
    hub::Hub,
    mapping::Parcel,
    portal::{
        room::{
            lane::{Failure, Packed},
            on_lane,
        },
        routes::Routes,
    },
};

/// A line and the decision after it come a moment apart, and should be one request.
const GATHER_FOR: Duration = Duration::from_millis(5);
const SLOW_AFTER: Duration = Duration::from_secs(3);
const LONGEST_WAIT_FOR_HOMESERVER: Duration = Duration::from_secs(1);
const LONGEST_WAIT_AFTER_REFUSAL: Duration = Duration::from_secs(30);

/// Ends only if the store fails.
pub(in crate::portal) async fn run(errands: &Errands) -> Result<Infallible> {
    tokio::select! {
        never = meet_all(errands) => match never {},
        never = send_all(errands) => match never {},
        stopped = keep_time(errands) => stopped,
    }
}

/// Takes each parcel to the portal that it is for.
pub(crate) async fn deliver_all(hub: Arc<Hub>, routes: Arc<Routes>) -> Result<()> {
    loop {
        let Opened { to, from, device, content } = hub.keys.next_opened().await;
        let Ok(parcel) = Parcel::deserialize(content) else { continue };
        let portals = routes.portals_in(&parcel.room_id);
        if let Some(portal) = portals.iter().find(|portal| portal.fixtures().names.host == to) {
            let unix_ms = hub.homeserver.unix_ms();
            portal.ask(move |room| on_lane::hear(room, &from, &device, parcel, unix_ms)).await?;
        }
    }
}

async fn meet_all(errands: &Errands) -> Infallible {
    let bells = &errands.fixtures().bells;
    let mut backoff = Backoff::up_to(LONGEST_WAIT_AFTER_REFUSAL);
    loop {
        bells.lane_devices.notified().await;
        let has_met_all = Box::pin(meet_strangers(errands)).await;
        bells.lane.notify_one();
        match has_met_all {
            Ok(true) => backoff.reset(),
            Ok(false) => backoff.wait().await,
            Err(error) => {
                note_failure(errands, Some(failure_of(&error))).await;
                backoff.wait().await;
                bells.lane_devices.notify_one();
            }
        }
        if !errands.ask(|room| room.lane.strangers().is_empty()).await {
            bells.lane_devices.notify_one();
        }
    }
}

/// Returns whether there was none. A session may have failed all the same, which shows only as something is sent.
async fn meet_strangers(errands: &Errands) -> std::result::Result<bool, RequestError> {
    let (needs_device, strangers) = errands.ask(|room| (room.lane.needs_device(), room.lane.strangers())).await;
    if !needs_device && strangers.is_empty() {
        return Ok(true);
    }
    let own = errands.hub.keys.device(&errands.names().host).await?;
    if needs_device {
        let id = own.id();
        errands.ask(|room| room.lane.set_device(id)).await;
        errands.portal.mend_soon();
    }
    for (user, device) in &strangers {
        let is_met = sealed::meet(&own, user, device).await?;
        errands.ask_about(&**user, move |room, user| room.lane.set_met(user, is_met)).await;
    }
    Ok(strangers.is_empty())
}

async fn send_all(errands: &Errands) -> Infallible {
    let bells = &errands.fixtures().bells;
    let mut for_homeserver = Backoff::up_to(LONGEST_WAIT_FOR_HOMESERVER);
    let mut after_refusal = Backoff::up_to(LONGEST_WAIT_AFTER_REFUSAL);
    loop {
        let unix_ms = errands.hub.homeserver.unix_ms();
        let packed = errands.ask(move |room| on_lane::pack(room, unix_ms)).await;
        if packed.is_empty() {
            bells.lane.notified().await;
            sleep(GATHER_FOR).await;
            continue;
        }
        let failure = {
            let mut sending = Box::pin(send(errands, packed));
            // The request goes on, since it may be waiting out a 429.
            match timeout(SLOW_AFTER, &mut sending).await {
                Ok(sent) => sent,
                Err(_) => {
                    let why = text!("lane-slow").in_process_language();
                    note_failure(errands, Some(Failure { why, is_cut_off: !errands.hub.is_well() })).await;
                    sending.await
                }
            }
        };
        let failure = failure.err().map(|error| failure_of(&error));
        note_failure(errands, failure.clone()).await;
        match failure {
            Some(Failure { is_cut_off: true, .. }) => for_homeserver.wait().await,
            Some(_) => after_refusal.wait().await,
            None => [&mut for_homeserver, &mut after_refusal].into_iter().for_each(Backoff::reset),
        }
    }
}

async fn send(errands: &Errands, packed: Vec<Packed>) -> std::result::Result<(), RequestError> {
    let contents = packed.iter().map(|one| (one.user.clone(), one.device.clone(), json!(one.parcel))).collect();
    let sent = async { sealed::send(&*errands.hub.keys.device(&errands.names().host).await?, contents).await }.await;
    let strangers = sent.as_ref().ok().cloned();
    errands
        .ask(move |room| {
            for one in &packed {
                room.lane.note_outcome(one, strangers.as_ref().is_some_and(|strangers| !strangers.contains(&one.user)));
            }
            for stranger in strangers.iter().flatten() {
                room.lane.set_met(stranger, false);
                room.fixtures.bells.lane_devices.notify_one();
            }
        })
        .await;
    sent.map(drop)
}

async fn keep_time(errands: &Errands) -> Result<Infallible> {
    loop {
        let wake_at = errands.ask(|room| room.lane.wake_at(Instant::now())).await;
        tokio::select! { () = until(wake_at) => {}, () = errands.fixtures().bells.lane_clock.notified() => {} }
        let unix_ms = errands.hub.homeserver.unix_ms();
        errands.ask(move |room| on_lane::pass_on(room, unix_ms)).await?;
    }
}

async fn note_failure(errands: &Errands, failure: Option<Failure>) {
    errands.ask(|room| room.lane.note_failure(failure)).await;
    errands.fixtures().bells.lane_clock.notify_one();
}

fn failure_of(error: &RequestError) -> Failure {
    Failure { why: error.to_string(), is_cut_off: error.is_out_of_reach() }
}
