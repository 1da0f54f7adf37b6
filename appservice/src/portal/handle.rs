//! How a portal is reached from outside its task, and by its own errands.

use std::{sync::Arc, time::Duration};

use ruma::OwnedUserId;
use stackchan_link::Backoff;
use stackchan_protocol::{AgentId, Alive, ToRoom};
use stackchan_store::{Batch, Result};
use tokio::{
    sync::{mpsc, oneshot, watch},
    time::Instant,
};

use super::room::{Fixtures, Room, Summary, aged::Aged, inbound::Inbound, on_lane};

/// Jobs that may wait. Whoever has one more waits in turn.
const QUEUE: usize = 64;
/// A homeserver that takes this long over one event counts as out of reach, and robots stop waiting for it.
const STALLED_AFTER: Duration = Duration::from_secs(15);

const LONGEST_SETTLE_WAIT: Duration = Duration::from_secs(1);

/// It returns what answers its asker, which the task does once others can see what has changed.
pub(super) type Job = Box<dyn FnOnce(&mut Room, &mut Inbound) -> Box<dyn FnOnce()> + Send>;

/// The user that was last shown as typing, and when that ended.
pub(super) type Typist = Option<(OwnedUserId, Option<Instant>)>;

pub(crate) struct Portal {
    fixtures: Arc<Fixtures>,
    jobs: mpsc::Sender<Job>,
    summary: watch::Receiver<Summary>,
    thinker: watch::Sender<Option<AgentId>>,
    typist: watch::Sender<Typist>,
}

impl Portal {
    /// With the task's ends of its channels.
    pub(super) fn of(room: &Room) -> (Self, mpsc::Receiver<Job>, watch::Sender<Summary>) {
        let (jobs, queue) = mpsc::channel(QUEUE);
        let (published, summary) = watch::channel(room.summary());
        let fixtures = room.fixtures.clone();
        (Self { fixtures, jobs, summary, thinker: Default::default(), typist: Default::default() }, queue, published)
    }

    pub(crate) fn fixtures(&self) -> &Fixtures {
        &self.fixtures
    }

    pub(crate) fn summary(&self) -> Summary {
        self.summary.borrow().clone()
    }

    /// Has the task run `job` on the room. If the asker gives up first, it is not run at all.
    pub(crate) async fn ask<T: Send + 'static>(&self, job: impl FnOnce(&mut Room) -> T + Send + 'static) -> T {
        self.ask_inbound(|room, _| job(room)).await
    }

    pub(super) async fn ask_inbound<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut Room, &mut Inbound) -> T + Send + 'static,
    ) -> T {
        let (reply, replied) = oneshot::channel();
        let job: Job = Box::new(|room, inbound| {
            if reply.is_closed() {
                return Box::new(|| {});
            }
            let answer = job(room, inbound);
            Box::new(|| drop(reply.send(answer)))
        });
        if self.jobs.send(job).await.is_ok()
            && let Ok(answer) = replied.await
        {
            return answer;
        }
        // The task ends only when all do, the asker's among them.
        std::future::pending().await
    }

    pub(crate) async fn queue_item(&self, batch: &mut Batch, item: ToRoom, age: Option<u64>) -> Result<()> {
        if item == ToRoom::Close {
            self.ask(|room| room.update(Batch::default(), |stored| stored.is_closing = true)).await?;
            if !self.summary().is_serving {
                self.enter_again();
            }
        }
        if self.summary().has_lane_peers {
            let item = item.clone();
            self.ask(move |room| on_lane::queue_item(room, item, age)).await;
        }
        if !self.fixtures.queues.push_item(&self.fixtures.venue, batch, item, age) {
            self.ask(Room::report_full_queue).await;
        }
        Ok(())
    }

    pub(crate) async fn queue_alive(&self, alive: Alive) {
        self.ask(|room| on_lane::queue_alive(room, alive)).await;
        self.mend_soon();
    }

    /// On an account it would look as if the owner typed.
    pub(crate) fn set_thinker(&self, agent: Option<AgentId>) {
        if !self.fixtures.names.is_account() {
            self.thinker.send_replace(agent);
        }
    }

    pub(super) fn watch_thinker(&self) -> watch::Receiver<Option<AgentId>> {
        self.thinker.subscribe()
    }

    pub(super) fn typist(&self) -> &watch::Sender<Typist> {
        &self.typist
    }

    pub(super) fn watch_summary(&self) -> watch::Receiver<Summary> {
        self.summary.clone()
    }

    pub(crate) fn mend_soon(&self) {
        self.fixtures.bells.chores.notify_one();
    }

    pub(crate) fn note_new_pace(&self) {
        self.fixtures.bells.gateway_needs_view.notify_one();
        self.mend_soon();
    }

    pub(crate) fn enter_again(&self) {
        self.fixtures.bells.enter_again.notify_one();
    }

    pub(crate) async fn announce(&self, events: Vec<Aged>) {
        self.ask_inbound(|room, inbound| inbound.announced.add(room, events)).await;
    }

    pub(crate) fn look_for_news(&self) {
        if self.summary().is_serving {
            self.fixtures.bells.room_has_news.notify_one()
        } else {
            self.fixtures.venue.invited.notify_waiters()
        }
    }

    /// Whether its robots wait for something that it has to send, and it is getting on with that.
    pub(crate) fn is_sending(&self) -> bool {
        let Summary { is_serving, is_paced, busy_since, .. } = self.summary();
        let patience = STALLED_AFTER + Duration::from_millis(self.fixtures.names.pace_ms());
        is_serving && is_paced && busy_since.map_or(self.queued() > 0, |since| since.elapsed() < patience)
    }

    pub(crate) fn queued(&self) -> u64 {
        self.fixtures.queues.to_room.count()
    }

    /// Waits until what has happened in the room so far has had its effect, which may be that the venue has left it.
    pub(crate) async fn settle(&self) -> Result<()> {
        let Fixtures { venue, queues, .. } = &*self.fixtures;
        let mut backoff = Backoff::up_to(LONGEST_SETTLE_WAIT);
        let pushed = queues.from_room.last();
        while self.summary().is_serving && !queues.from_room.is_past(pushed) {
            backoff.wait().await;
        }
        // It is the gateway that decides to leave a room where the venue is a guest.
        let told = venue.outbox.last();
        while (self.summary().is_a_guest && !venue.has_acted_on(told)?) || self.summary().is_closing {
            backoff.wait().await;
        }
        Ok(())
    }
}
