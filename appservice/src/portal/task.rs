//! The one task that owns a room. It does the jobs in its queue, and beside that runs the errands.

use std::{
    convert::Infallible,
    sync::Arc,
    time::{Duration, Instant},
};

use stackchan_link::Backoff;
use stackchan_protocol::ConversationId;
use stackchan_store::Result;
use tokio::sync::{mpsc, watch};

use super::{
    errands::{Errands, enter, invite, lane, leave, receive, send, typing},
    handle::{Job, Portal},
    room::{Room, Summary, inbound::Inbound},
    routes::Routes,
};
use crate::{
    health,
    hub::Hub,
    setback::{Attempt, Setback},
    venue::Venue,
};
const LONGEST_WAIT_FOR_HOMESERVER: Duration = Duration::from_secs(2);
const LONGEST_WAIT_FOR_ROOM: Duration = Duration::from_secs(30);
const LONGEST_WAIT_FOR_ACCOUNT: Duration = Duration::from_secs(10);
/// A setback after this long is a new one, and is retried at once.
const SETTLED_AFTER: Duration = Duration::from_secs(5);

struct Owner {
    room: Room,
    inbound: Inbound,
    jobs: mpsc::Receiver<Job>,
    summary: watch::Sender<Summary>,
}

pub(crate) fn start(
    hub: &Arc<Hub>,
    routes: &Arc<Routes>,
    venue: &Arc<Venue>,
    conversation: &ConversationId,
) -> Result<Arc<Portal>> {
    let room = Room::open(&hub.store, venue, conversation)?;
    let (portal, jobs, summary) = Portal::of(&room);
    let portal = Arc::new(portal);
    routes.reroute(&portal, None, room.summary().room.as_deref());
    let owner = Owner { inbound: Inbound::open(&room.fixtures)?, room, jobs, summary };
    let errands = Errands::new(hub, routes, &portal);
    hub.spawn(async move {
        tokio::select! {
            () = owner.do_jobs(&errands) => Ok(()),
            stopped = keep_serving(&errands) => stopped,
            // Beside the room, so that it goes on while that has a setback.
            Err(error) = Box::pin(lane::run(&errands)) => Err(error),
        }
    });
    Ok(portal)
}

impl Owner {
    /// No job waits for anything, so a slow homeserver holds up nobody who asks.
    async fn do_jobs(mut self, errands: &Errands) {
        while let Some(job) = self.jobs.recv().await {
            let answer = job(&mut self.room, &mut self.inbound);
            let now = self.room.summary();
            let before = self.summary.send_replace(now.clone());
            if before.room != now.room {
                errands.routes.reroute(&errands.portal, before.room.as_deref(), now.room.as_deref());
            }
            answer();
        }
    }
}

/// Enters the room again after each setback. Ends only if the store fails.
async fn keep_serving(errands: &Errands) -> Result<()> {
    let Errands { hub, portal, .. } = errands;
    let enter_again = &portal.fixtures().bells.enter_again;
    let mut for_homeserver = Backoff::up_to(LONGEST_WAIT_FOR_HOMESERVER);
    let mut for_room = Backoff::up_to(LONGEST_WAIT_FOR_ROOM);
    let mut for_account = Backoff::up_to(LONGEST_WAIT_FOR_ACCOUNT);
    let mut sender = send::Sender::default();
    loop {
        let invited = errands.venue().invited.notified();
        let started = Instant::now();
        let setback = tokio::select! {
            Err(setback) = serve(errands, &mut sender) => Some(setback),
            () = enter_again.notified() => None,
        };
        errands.ask(|room| room.standing.stop_serving()).await;
        let (problem, backoff) = match setback {
            None => continue,
            Some(Setback::Store(error)) => return Err(error),
            // With a wait all the same, since two rooms may each name the other as its successor.
            Some(Setback::Moved) => (None, &mut for_room),
            Some(Setback::Room(problem)) => (Some(problem), &mut for_room),
            Some(Setback::Request(error)) if error.is_about_the_account() => {
                sender.note_barred();
                (Some(health::explain(&hub.homeserver, &error)), &mut for_account)
            }
            Some(Setback::Request(error)) if error.is_final() => {
                hub.homeserver.forget_users();
                (Some(error.to_string()), &mut for_room)
            }
            Some(Setback::Request(error)) => {
                hub.doubt_homeserver.notify_one();
                (Some(health::explain(&hub.homeserver, &error)), &mut for_homeserver)
            }
        };
        if started.elapsed() > SETTLED_AFTER {
            backoff.reset();
        }
        errands.report(problem).await;
        tokio::select! { () = backoff.wait() => {}, () = invited => {}, () = enter_again.notified() => {} }
    }
}

async fn serve(errands: &Errands, sender: &mut send::Sender) -> Attempt<Infallible> {
    let (binding, is_closing) = errands
        .ask(|room| {
            room.standing.set_out();
            (room.stored().binding.clone(), room.stored().is_closing)
        })
        .await;
    let entered = match &binding {
        Some(binding) => Box::pin(enter::enter(errands, binding)).await,
        None if is_closing => return leave::close(errands).await,
        None => return std::future::pending().await,
    };
    let id = match entered {
        Err(Setback::Room(_)) if is_closing => return leave::close(errands).await,
        Err(Setback::Request(error)) if is_closing && error.is_final() => return leave::close(errands).await,
        entered => entered?,
    };
    let is_barred = sender.is_barred();
    errands
        .ask(move |room| {
            if room.standing.begin_serving() && !is_barred {
                room.report(None);
            }
        })
        .await;
    tokio::select! {
        result = Box::pin(sender.send_all(errands, &id)) => result,
        result = Box::pin(receive::receive_all(errands, &id)) => result,
        result = Box::pin(invite::keep_inviting(errands)) => result,
        never = Box::pin(typing::show_typing(errands, &id)) => match never {},
    }
}
