//! Showing a puppet as typing while its ghost thinks.

use std::{convert::Infallible, time::Duration};

use ruma::{
    RoomId, UserId,
    api::client::typing::create_typing_event::v3::{Request, Typing, TypingInfo},
};
use stackchan_link::Carrier;
use tokio::time::{Instant, sleep_until, timeout};

use super::Errands;

/// A ghost that is quicker than this costs the homeserver nothing, and the last speaker's message gets there first.
const DELAY: Duration = Duration::from_millis(600);
/// Element shows a user as typing for 5 s after they stop, unless their message comes later, in another sync.
const BEFORE_MESSAGE: Duration = Duration::from_millis(250);
const LONGEST_WAIT_FOR_END: Duration = Duration::from_millis(500);
/// It also ends by itself, should this process die.
const LASTS: Duration = Duration::from_secs(20);
const RENEW_AFTER: Duration = Duration::from_secs(15);

pub(in crate::portal) async fn show_typing(errands: &Errands, room: &RoomId) -> Infallible {
    let mut thinker = errands.portal.watch_thinker();
    loop {
        let Some(agent) = thinker.borrow_and_update().clone() else {
            let _ = thinker.changed().await;
            continue;
        };
        if timeout(DELAY, thinker.changed()).await.is_ok() {
            continue;
        }
        let user = errands.names().puppet(&agent);
        errands.portal.typist().send_replace(Some((user.clone(), None)));
        loop {
            set_typing(errands, room, &user, Typing::Yes(TypingInfo::new(LASTS))).await;
            if timeout(RENEW_AFTER, thinker.changed()).await.is_ok() {
                break;
            }
        }
        set_typing(errands, room, &user, Typing::No).await;
        errands.portal.typist().send_replace(Some((user, Some(Instant::now()))));
    }
}

/// Waits until a message of this user would come after the end of its typing. Robots that wait for it come first.
pub(super) async fn let_end(errands: &Errands, user: &UserId) {
    let mut typist = errands.portal.typist().subscribe();
    let is_it = typist.borrow().as_ref().is_some_and(|(typing, _)| typing == user);
    if !is_it || errands.ask(|room| room.way().by == Carrier::Room).await {
        return;
    }
    let has_ended =
        typist.wait_for(|typist| typist.as_ref().is_none_or(|(typing, end)| typing != user || end.is_some()));
    let ended_at = timeout(LONGEST_WAIT_FOR_END, has_ended).await.ok().and_then(|typist| typist.ok()?.as_ref()?.1);
    if let Some(ended_at) = ended_at {
        sleep_until(ended_at + BEFORE_MESSAGE).await;
    }
}

/// A failure here is of no consequence.
async fn set_typing(errands: &Errands, room: &RoomId, user: &UserId, typing: Typing) {
    let _ = errands.hub.homeserver.as_user(user, Request::new(user.to_owned(), room.to_owned(), typing)).await;
}
