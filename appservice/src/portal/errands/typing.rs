//! Showing a puppet as typing while its ghost thinks.

use std::{convert::Infallible, time::Duration};

use ruma::{
    RoomId, UserId,
    api::client::typing::create_typing_event::v3::{Request, Typing, TypingInfo},
};
use tokio::time::{sleep, timeout};

use super::Errands;
/// A ghost that is quicker than this costs the homeserver nothing.
const DELAY: Duration = Duration::from_millis(300);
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
        loop {
            set_typing(errands, room, &user, Typing::Yes(TypingInfo::new(LASTS))).await;
            if timeout(RENEW_AFTER, thinker.changed()).await.is_ok() {
                break;
            }
        }
        // A homeserver sends another one thing at a time, and the line should go first.
        sleep(DELAY).await;
        set_typing(errands, room, &user, Typing::No).await;
    }
}

/// A failure here is of no consequence.
async fn set_typing(errands: &Errands, room: &RoomId, user: &UserId, typing: Typing) {
    let _ = errands.hub.homeserver.as_user(user, Request::new(user.to_owned(), room.to_owned(), typing)).await;
}
