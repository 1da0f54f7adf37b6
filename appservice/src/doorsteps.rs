//! The rooms that venues wait to be let into. Homeservers allow few tries at joining, so a venue that has knocked waits
//! for its invitation rather than trying again and again.

use std::{collections::BTreeMap, time::Duration};

use ruma::{OwnedRoomId, OwnedUserId, RoomId, UserId};
use tokio::{sync::watch, time::Instant};

/// In case the news of an invitation was lost. Synapse allows a join on another server every 100 s.
const TRY_AGAIN_AFTER: Duration = Duration::from_secs(120);
/// A homeserver can tell of an invitation a moment before it lets the user join by it.
const INVITED_FOR: Duration = Duration::from_secs(30);
/// A gateway that still wants in asks much more often.
const FORGET_AFTER: Duration = Duration::from_secs(600);
const MOST: usize = 1000;

pub(crate) type ByDoor = BTreeMap<(OwnedUserId, OwnedRoomId), Doorstep>;

#[derive(Default)]
pub(crate) struct Doorsteps(watch::Sender<ByDoor>);

pub(crate) struct Doorstep {
    tried_at: Instant,
    invited_at: Option<Instant>,
    knock: Option<Knocked>,
}

struct Knocked {
    reason: String,
    at: Instant,
    was_taken: bool,
}

impl Doorsteps {
    /// Changes when a room is added.
    pub(crate) fn watch(&self) -> watch::Receiver<ByDoor> {
        self.0.subscribe()
    }

    /// Returns false if a join is known to be in vain just now.
    pub(crate) fn begin_try(&self, user: &UserId, room: &RoomId, reason: &str) -> bool {
        let mut is_worth_it = true;
        self.0.send_if_modified(|all| {
            all.retain(|_, step| step.tried_at.elapsed() < FORGET_AFTER);
            let door = (user.to_owned(), room.to_owned());
            let Some(step) = all.get_mut(&door) else {
                let new = Doorstep { tried_at: Instant::now(), invited_at: None, knock: None };
                return all.len() < MOST && all.insert(door, new).is_none();
            };
            step.knock.take_if(|knock| knock.reason != reason);
            let has_knocked = step.knock.as_ref().is_some_and(|knock| knock.was_taken);
            let is_invited = step.invited_at.is_some_and(|at| at.elapsed() < INVITED_FOR);
            is_worth_it = !has_knocked || is_invited || step.tried_at.elapsed() >= TRY_AGAIN_AFTER;
            if is_worth_it {
                step.tried_at = Instant::now();
            }
            false
        });
        is_worth_it
    }

    /// Whether the room took the last knock. `None` if it is time for one.
    pub(crate) fn last_knock(&self, user: &UserId, room: &RoomId) -> Option<bool> {
        let all = self.0.borrow();
        let knock = all.get(&(user.to_owned(), room.to_owned()))?.knock.as_ref()?;
        (knock.was_taken || knock.at.elapsed() < TRY_AGAIN_AFTER).then_some(knock.was_taken)
    }

    pub(crate) fn note_knock(&self, user: &UserId, room: &RoomId, reason: &str, was_taken: bool) {
        let knock = Knocked { reason: reason.to_owned(), at: Instant::now(), was_taken };
        self.change(user, room, |step| step.knock = Some(knock));
    }

    /// Returns whether the user waits there.
    pub(crate) fn note_invitation(&self, user: &UserId, room: &RoomId) -> bool {
        self.change(user, room, |step| step.invited_at = Some(Instant::now()))
    }

    pub(crate) fn note_entered(&self, user: &UserId, room: &RoomId) {
        self.0.send_if_modified(|all| all.remove(&(user.to_owned(), room.to_owned())).is_some());
    }

    fn change(&self, user: &UserId, room: &RoomId, change: impl FnOnce(&mut Doorstep)) -> bool {
        let mut is_there = false;
        self.0.send_if_modified(|all| {
            is_there = all.get_mut(&(user.to_owned(), room.to_owned())).map(change).is_some();
            false
        });
        is_there
    }
}

#[cfg(test)]
mod tests {
    use ruma::{room_id, user_id};

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn after_a_knock_only_an_invitation_or_a_new_link_is_worth_another_try() {
        let steps = Doorsteps::default();
        let user = user_id!("@osaka:example.org");
        let room = room_id!("!r:example.org");
        assert!(steps.begin_try(user, room, "plain") && steps.last_knock(user, room).is_none());
        steps.note_knock(user, room, "plain", true);
        assert!(!steps.begin_try(user, room, "plain"));
        assert!(steps.note_invitation(user, room));
        assert_eq!([steps.begin_try(user, room, "plain"), steps.begin_try(user, room, "plain")], [true, true]);
        tokio::time::advance(INVITED_FOR).await;
        assert!(!steps.begin_try(user, room, "plain"));
        assert!(steps.begin_try(user, room, "with a link") && steps.last_knock(user, room).is_none());
    }
}
