//! The venue's end of the link: what goes to rooms, how the way there stands, and the rooms that it waits to enter.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use stackchan_conversation::Sending;
use stackchan_link::{
    Answer, AnySignal, Backoff, Call, ExtraSignal, Favour, Inbox, Permissions, Receipt, Signal, Up, Welcome,
};
use stackchan_protocol::{ConversationId, ToRoom};
use stackchan_store::{Batch, Result};
use tokio::{
    sync::{Notify, mpsc},
    task::JoinSet,
};

use super::pending::Pending;
use crate::{api::LinkStatus, data::Data, line::Line, room_link::reason_for};
/// More than a day of unbroken talk. Past it the venue talks on, and what it says stays in its own record.
const MOST_QUEUED: u64 = 100_000;

const LONGEST_JOIN_WAIT: Duration = Duration::from_secs(10);

pub(super) struct Uplink {
    data: Arc<Data>,
    inbox: Inbox,
    line: Option<Line>,
    welcome: Option<Welcome>,
    status: LinkStatus,
    /// Those of the links to awaited rooms.
    secrets: BTreeMap<String, String>,
    knocking: JoinSet<()>,
    knocks: mpsc::Sender<Knock>,
    invited: Arc<Notify>,
    sending: Sending,
    /// How often the way has been clear, so that conversations take turns at going first.
    clearances: usize,
    permissions: Permissions,
}

/// What an [`Uplink`] is made from, for a venue that gets one later.
pub(super) struct LinkKit {
    pub(super) permissions: Permissions,
    pub(super) knocked: mpsc::Sender<Knock>,
}

impl LinkKit {
    pub(super) fn make(&self, data: Arc<Data>) -> Uplink {
        Uplink::new(data, self.permissions.clone(), self.knocked.clone())
    }
}

/// One try at entering a room.
pub(super) struct Knock {
    pub(super) asked_as: String,
    pub(super) answer: Answer,
}

impl Uplink {
    fn new(data: Arc<Data>, permissions: Permissions, knocks: mpsc::Sender<Knock>) -> Self {
        Self {
            inbox: Inbox::new(&data.store, "appservice"),
            data,
            line: None,
            welcome: None,
            secrets: BTreeMap::new(),
            status: LinkStatus::default(),
            knocking: JoinSet::new(),
            knocks,
            invited: Arc::default(),
            sending: Sending::Free,
            clearances: 0,
            permissions,
        }
    }

    pub(super) fn line(&self) -> Option<&Line> {
        self.line.as_ref()
    }

    pub(super) fn sending(&self) -> Sending {
        self.sending
    }

    pub(super) fn status(&self) -> LinkStatus {
        LinkStatus { queued: self.data.outbox.count(), ..self.status.clone() }
    }

    pub(super) fn set_permissions(&mut self, pending: &mut Pending, permissions: Permissions) {
        if self.permissions != permissions {
            self.permissions = permissions.clone();
            self.deliver(pending, vec![AnySignal::Basic(Signal::Permissions { permissions })]);
        }
    }

    pub(super) fn go_up(&mut self, line: Line, welcome: &Welcome) {
        // The wire is empty now, so this is neither dropped nor overtaken.
        line.peer.send(&AnySignal::Basic(Signal::Permissions { permissions: self.permissions.clone() }));
        self.line = Some(line);
        self.welcome = Some(welcome.clone());
        self.sending = if welcome.is_paced { Sending::Busy } else { Sending::Free };
        self.status.up = true;
        self.status.problem = None;
        self.status.host_user = Some(welcome.host_user.clone());
        self.knock();
    }

    /// Returns whether it had been up.
    pub(super) fn go_down(&mut self, why: String) -> bool {
        if self.status.problem.as_ref() != Some(&why) {
            tracing::warn!("no link to the appservice, so the venue talks alone for now: {why}");
        }
        self.knocking = JoinSet::new();
        self.sending = Sending::Free;
        self.status.up = false;
        self.status.problem = Some(why);
        self.line.take().is_some()
    }

    /// Returns whether the message is new.
    pub(super) fn admit(&self, receipt: &Receipt, batch: &mut Batch) -> Result<bool> {
        self.inbox.admit(receipt, batch)
    }

    pub(super) fn publish(&mut self, batch: &mut Batch, id: &ConversationId, item: ToRoom) {
        self.note_sent();
        if self.data.outbox.count() < MOST_QUEUED {
            return self.data.outbox.push(batch, Up { conversation: id.clone(), item }, Some(0));
        }
        if self.status.not_sent == 0 {
            tracing::error!(
                "{MOST_QUEUED} messages wait for the appservice; newer ones stay in this venue's record only"
            );
        }
        self.status.not_sent += 1;
    }

    pub(super) fn signal(&mut self, pending: &mut Pending, signal: Signal) {
        if matches!(signal, Signal::Alive { .. }) {
            self.note_sent();
        }
        if let Some(line) = self.line.clone() {
            pending.after_commit(move || line.peer.send(&AnySignal::Basic(signal)));
        }
    }

    pub(super) fn signal_extra(&self, pending: &mut Pending, signal: ExtraSignal) {
        if let Some(line) = self.line.clone().filter(|line| line.has_extras) {
            pending.after_commit(move || line.peer.send(&AnySignal::Extra(signal)));
        }
    }

    /// Unlike other signals, these must not be dropped when there are more than the wire holds.
    pub(super) fn deliver(&self, pending: &mut Pending, mut signals: Vec<AnySignal>) {
        let Some(line) = self.line.clone() else { return };
        signals.retain(|signal| line.has_extras || matches!(signal, AnySignal::Basic(_)));
        pending.after_commit(move || {
            tokio::spawn(async move {
                for signal in signals {
                    line.peer.deliver(signal).await;
                }
            });
        });
    }

    /// The messages up to this number are in their rooms. Returns those of the `waiting` that may try now, in order.
    pub(super) fn clear(&mut self, through: u64, mut waiting: Vec<ConversationId>) -> Vec<ConversationId> {
        if self.sending != Sending::Busy || through < self.data.outbox.last() {
            return Vec::new();
        }
        self.sending = Sending::Clear;
        self.clearances += 1;
        let first = self.clearances % waiting.len().max(1);
        waiting.rotate_left(first);
        waiting
    }

    pub(super) fn set_homeserver_problem(&mut self, problem: Option<String>) {
        self.status.homeserver_problem = problem;
    }

    /// The room that the venue is in for a conversation that does not run, if there is one.
    pub(super) fn set_dormant(&mut self, id: &ConversationId, room: Option<String>) {
        match room {
            Some(room) => self.status.dormant_rooms.insert(id.clone(), room),
            None => self.status.dormant_rooms.remove(id),
        };
    }

    pub(super) fn await_room(&mut self, asked_as: &str, secret: Option<String>) {
        self.secrets.extend(secret.map(|secret| (asked_as.to_owned(), secret)));
        self.status.awaited_rooms.insert(asked_as.to_owned(), None);
        self.knock();
    }

    /// Returns whether it was awaited.
    pub(super) fn stop_awaiting(&mut self, asked_as: &str) -> bool {
        self.secrets.remove(asked_as);
        self.status.awaited_rooms.remove(asked_as).is_some()
    }

    pub(super) fn note_kept_out(&mut self, asked_as: &str, why: &str) {
        let last = self.status.awaited_rooms.get_mut(asked_as);
        if last.is_some_and(|last| last.replace(why.to_owned()).as_deref() != Some(why)) {
            // With a link, a moment's wait is the usual way in.
            if self.secrets.contains_key(asked_as) {
                return tracing::info!("not yet in {asked_as}: {why}");
            }
            tracing::warn!("not yet in {asked_as}: {why}");
        }
    }

    pub(super) fn note_invited(&self, room: &str, by: &str) {
        self.invited.notify_waiters();
        if self.status.awaited_rooms.is_empty() && !by.is_empty() {
            tracing::info!("{by} has invited this venue to {room}; `follow` with that id accepts");
        }
    }

    /// Asks anew to enter each awaited room, and no other.
    pub(super) fn knock(&mut self) {
        let Some((line, welcome)) = self.line.as_ref().zip(self.welcome.as_ref()) else { return };
        self.knocking = JoinSet::new();
        for room in self.status.awaited_rooms.keys() {
            let reason = self.secrets.get(room).map(|secret| reason_for(secret, &welcome.host_user, &welcome.venue));
            self.knocking.spawn(keep_knocking(
                line.clone(),
                room.clone(),
                reason,
                self.invited.clone(),
                self.knocks.clone(),
            ));
        }
    }

    fn note_sent(&mut self) {
        if self.sending == Sending::Clear {
            self.sending = Sending::Busy;
        }
    }
}

/// Asks to enter a room until that works, at once whenever the venue's host gets an invitation.
async fn keep_knocking(
    line: Line,
    room: String,
    reason: Option<String>,
    invited: Arc<Notify>,
    engine: mpsc::Sender<Knock>,
) {
    let mut backoff = Backoff::up_to(LONGEST_JOIN_WAIT);
    loop {
        let invitation = invited.notified();
        let answer = match reason.clone() {
            Some(reason) if line.has_extras => line.ask(Favour::Enter { room: room.clone(), reason }).await,
            _ => line.call(Call::Join { room: room.clone() }).await,
        };
        let is_in = matches!(answer, Answer::Joined { .. });
        if engine.send(Knock { asked_as: room.clone(), answer }).await.is_err() || is_in {
            return;
        }
        tokio::select! { () = invitation => backoff.reset(), () = backoff.wait() => {} }
    }
}

#[cfg(test)]
mod tests {
    use stackchan_link::{Session, Wire};

    use super::*;
    use crate::engine::testing::data;

    #[tokio::test]
    async fn under_a_limit_the_way_is_clear_only_once_all_has_left_and_talks_take_turns_at_going_first() {
        let (_folder, data) = data();
        let mut uplink = Uplink::new(data.clone(), Permissions::default(), mpsc::channel(1).0);
        let welcome = Welcome { stream: 1, venue: "tokyo".parse().unwrap(), host_user: String::new(), is_paced: true };
        uplink.go_up(Line::new(Session::new(Wire::pair().0, 1).peer(), true), &welcome);
        let waiting: Vec<ConversationId> = ["a", "b"].map(|id| id.parse().unwrap()).into();
        let firsts = [1, 2].map(|number| {
            let mut batch = Batch::default();
            uplink.publish(&mut batch, &waiting[0], ToRoom::Close);
            data.store.apply(batch).unwrap();
            assert!(uplink.clear(number - 1, waiting.clone()).is_empty());
            uplink.clear(number, waiting.clone())[0].to_string()
        });
        assert_eq!(firsts, ["b", "a"]);
    }
}
