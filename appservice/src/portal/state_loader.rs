//! Fetching a room's state while its events keep coming, without undoing any of them.

use std::sync::Mutex;

use super::Attempt;
use crate::{
    lock,
    mapping::{RoomEvent, RoomState},
};

/// So that a member who never stops changing state cannot keep the venue fetching.
const MOST_FETCHES: usize = 3;

#[derive(Default)]
pub(super) struct StateLoader {
    /// So that an older answer never lands after a newer one.
    alone: tokio::sync::Mutex<()>,
    /// The state events that have come since a fetch began.
    meanwhile: Mutex<Option<Vec<RoomEvent>>>,
}

impl StateLoader {
    /// Call it before the event is applied.
    pub(super) fn note(&self, event: &RoomEvent) {
        if RoomState::is_about(event)
            && let Some(meanwhile) = &mut *lock(&self.meanwhile)
        {
            meanwhile.push(event.clone());
        }
    }

    pub(super) async fn load<F: Future<Output = Attempt<RoomState>>>(
        &self,
        fetch: impl Fn() -> F,
        install: impl FnOnce(RoomState),
    ) -> Attempt<()> {
        let _alone = self.alone.lock().await;
        let mut fetches = 0;
        loop {
            *lock(&self.meanwhile) = Some(Vec::new());
            let fetched = fetch().await;
            fetches += 1;
            let mut meanwhile = lock(&self.meanwhile);
            let events = meanwhile.take().unwrap_or_default();
            let mut state = fetched?;
            // Only timestamps say which of two is newer, and a sender's server can lie in those.
            let in_doubt = events.iter().filter(|event| !state.apply(event)).count();
            if in_doubt == 0 || fetches == MOST_FETCHES {
                install(state);
                return Ok(());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use serde_json::json;

    use super::*;

    const GUEST: &str = "@guest:example.org";

    fn member(membership: &str, sent_at: u64) -> RoomEvent {
        let event = json!({"event_id": "$1", "room_id": "!r", "sender": GUEST, "type": "m.room.member",
            "state_key": GUEST, "content": {"membership": membership}, "origin_server_ts": sent_at});
        RoomEvent::parse(&event.to_string()).unwrap()
    }

    /// The guest's membership after a load whose first answer is `stale`, and during which the guest is banned.
    async fn after_a_ban_during_the_fetch(stale: RoomEvent) -> (String, usize) {
        let (loader, fetches, ban) = (StateLoader::default(), Cell::new(0), member("ban", 20));
        let fetch = || async {
            let mut state = RoomState::default();
            if fetches.replace(fetches.get() + 1) == 0 {
                state.apply(&stale);
                loader.note(&ban);
            } else {
                state.apply(&ban);
            }
            Ok(state)
        };
        let mut membership = String::new();
        let install = |state: RoomState| membership = state.membership(GUEST.try_into().unwrap()).to_owned();
        loader.load(fetch, install).await.unwrap();
        (membership, fetches.get())
    }

    #[tokio::test]
    async fn an_answer_that_was_on_its_way_does_not_undo_a_ban() {
        assert_eq!(after_a_ban_during_the_fetch(member("join", 10)).await, ("ban".to_owned(), 1));
    }

    #[tokio::test]
    async fn nor_does_one_with_a_join_that_is_dated_in_the_future() {
        assert_eq!(after_a_ban_during_the_fetch(member("join", u64::MAX)).await, ("ban".to_owned(), 2));
    }
}
