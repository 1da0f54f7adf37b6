//! The venue's end of the link: what goes to rooms, and what comes from them.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use stackchan_conversation::Input;
use stackchan_link::{
    Answer, Backoff, Binding, Call, Down, GatewayEnd, Inbox, Incoming, Notice, Peer, Signal, Up, Welcome,
};
use stackchan_protocol::{ConversationId, FromRoom, ToRoom};
use stackchan_store::Result;
use tokio::{
    sync::{Notify, mpsc},
    task::JoinSet,
};

use super::{Engine, Message};
use crate::{
    api::LinkStatus,
    data::{Data, Origin},
};

/// More than a day of unbroken talk. Past it the venue talks on, and what it says stays in its own record.
const MOST_QUEUED: u64 = 100_000;
const LONGEST_JOIN_WAIT: Duration = Duration::from_secs(10);

pub(super) struct Link {
    inbox: Inbox,
    pub(super) peer: Option<Peer<GatewayEnd>>,
    pub(super) status: LinkStatus,
    tasks: JoinSet<()>,
    invited: Arc<Notify>,
}

impl Link {
    pub(super) fn new(data: &Data) -> Self {
        let (inbox, status) = (Inbox::new(&data.store, "appservice"), LinkStatus::default());
        Self { inbox, peer: None, status, tasks: JoinSet::new(), invited: Arc::default() }
    }

    fn awaited(&mut self) -> &mut BTreeMap<String, Option<String>> {
        &mut self.status.awaited_rooms
    }
}

impl Engine {
    /// Opens the room's conversation now if the venue has been in it before, and otherwise once it gets in.
    pub(super) fn follow(&mut self, asked: &str) -> Result<()> {
        let Some(link) = &mut self.link else { return Ok(()) };
        let is_it = |origin: &Origin| matches!(origin, Origin::Followed { asked_as, room } if asked == asked_as || asked == room);
        let known = self.data.conversations.all()?.into_iter().find(|(_, origin)| is_it(origin));
        match known.and_then(|(id, origin)| Some((id.parse().ok()?, origin))) {
            Some((id, origin)) => self.open_followed(id, origin)?,
            None => drop(link.awaited().insert(asked.to_owned(), None)),
        }
        Ok(())
    }

    pub(super) fn link_up(&mut self, peer: Peer<GatewayEnd>, welcome: Welcome, to_self: &mpsc::Sender<Message>) {
        let Some(link) = &mut self.link else { return };
        tracing::info!("linked as the venue {}, whose host is {}", welcome.venue, welcome.host_user);
        self.venue = welcome.venue;
        link.peer = Some(peer);
        (link.status.up, link.status.problem, link.status.host_user) = (true, None, Some(welcome.host_user));
        self.connect_talks(self.talks.ids());
        self.enter_awaited_rooms(to_self);
    }

    pub(super) fn link_down(&mut self, why: String) {
        let Some(link) = &mut self.link else { return };
        if link.status.problem.as_ref() != Some(&why) {
            tracing::warn!("no link to the appservice, so the venue talks alone for now: {why}");
        }
        link.tasks = JoinSet::new();
        (link.status.up, link.status.problem) = (false, Some(why));
        if link.peer.take().is_some() {
            self.talks.ids().iter().for_each(|id| self.feed(id, Input::Link { up: false }));
        }
    }

    pub(super) fn enter_awaited_rooms(&mut self, to_self: &mpsc::Sender<Message>) {
        let Some(Link { peer: Some(peer), status, tasks, invited, .. }) = &mut self.link else { return };
        *tasks = JoinSet::new();
        for room in status.awaited_rooms.keys() {
            tasks.spawn(keep_knocking(peer.clone(), room.clone(), invited.clone(), to_self.clone()));
        }
    }

    pub(super) fn entered(&mut self, asked_as: String, answer: Answer) -> Result<()> {
        let Some(link) = &mut self.link else { return Ok(()) };
        match answer {
            Answer::Joined { room, name } if link.awaited().remove(&asked_as).is_some() => {
                let is_same =
                    |origin: &Origin| matches!(origin, Origin::Followed { room: known, .. } if *known == room);
                let id = self.free_id(&name, is_same)?;
                tracing::info!("following {asked_as} as the conversation {id}");
                self.open_followed(id, Origin::Followed { asked_as, room })?;
            }
            Answer::Failed { why } => {
                let last = link.awaited().get_mut(&asked_as);
                if last.is_some_and(|last| last.replace(why.clone()).as_ref() != Some(&why)) {
                    tracing::warn!("not yet in {asked_as}: {why}");
                }
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn take_from_link(&mut self, incoming: Incoming<GatewayEnd>) -> Result<()> {
        let Some(link) = &mut self.link else { return Ok(()) };
        match incoming {
            Incoming::Durable { message, age_ms, receipt } => {
                let is_new = link.inbox.admit(&receipt, &mut self.batch)?;
                if let Some(down) = message.filter(|_| is_new) {
                    self.take_news(down, age_ms)?;
                }
                self.after_commit(|| receipt.acknowledge());
            }
            Incoming::Ephemeral(Notice::Homeserver { problem }) => link.status.homeserver_problem = problem,
            Incoming::Ephemeral(Notice::Invited { room, by }) => {
                link.invited.notify_waiters();
                if link.awaited().is_empty() {
                    tracing::info!("{by} has invited this venue to {room}; `follow` with that id accepts");
                }
            }
            Incoming::Ephemeral(Notice::Room { conversation, info }) => {
                let Some(talk) = self.talks.get_mut(&conversation).filter(|talk| talk.room != info) else {
                    return Ok(());
                };
                match (&info.problem, info.alias.as_ref().or(info.id.as_ref())) {
                    (Some(problem), _) => tracing::warn!("the room of {conversation}: {problem}"),
                    (None, Some(room)) => tracing::info!("{conversation} is the room {room}"),
                    (None, None) => {}
                }
                talk.room = info;
            }
            Incoming::Call(..) => {}
        }
        Ok(())
    }

    pub(super) fn publish(&mut self, id: &ConversationId, item: ToRoom) {
        let Some(link) = &mut self.link else { return };
        if self.data.outbox.count() < MOST_QUEUED {
            return self.data.outbox.push(&mut self.batch, Up { conversation: id.clone(), item }, Some(0));
        }
        if link.status.not_sent == 0 {
            tracing::error!(
                "{MOST_QUEUED} messages wait for the appservice; newer ones stay in this venue's record only"
            );
        }
        link.status.not_sent += 1;
    }

    pub(super) fn signal(&mut self, signal: Signal) {
        if let Some(peer) = self.link.as_ref().and_then(|link| link.peer.clone()) {
            self.after_commit(move || peer.send(&signal));
        }
    }

    fn open_followed(&mut self, id: ConversationId, origin: Origin) -> Result<()> {
        if self.talks.get(&id).is_none() {
            self.open_talk(id.clone(), origin)?;
            self.connect_talks(vec![id]);
        }
        Ok(())
    }

    fn connect_talks(&mut self, ids: Vec<ConversationId>) {
        let Some(peer) = self.link.as_ref().and_then(|link| link.peer.clone()) else { return };
        let bind = |id: &ConversationId| {
            let binding = match &self.talks.get(id)?.origin {
                Origin::Hosted { charter } => {
                    Binding::Host { charter: Box::new(charter.public()), matrix: charter.matrix.clone() }
                }
                Origin::Followed { room, .. } => Binding::Follow { room: room.clone() },
            };
            Some(Signal::Bind { conversation: id.clone(), binding })
        };
        let binds: Vec<_> = ids.iter().filter_map(bind).collect();
        // Unlike other signals, these must not be dropped when there are more than the wire holds.
        self.after_commit(move || {
            tokio::spawn(async move {
                for bind in binds {
                    peer.deliver(bind).await;
                }
            });
        });
        ids.iter().for_each(|id| self.feed(id, Input::Link { up: true }));
    }

    fn take_news(&mut self, Down { conversation, news }: Down, age: Option<u64>) -> Result<()> {
        let Some(talk) = self.talks.get(&conversation) else { return Ok(()) };
        let is_repeat = match &news {
            FromRoom::Event { event, .. } => talk.transcript.event(&event.sender.id, &event.event_id)?.is_some(),
            FromRoom::Decision { decision } => talk.transcript.has_decision(&decision.decision_id)?,
            FromRoom::View { .. } | FromRoom::Alive { .. } | FromRoom::Command { .. } => false,
        };
        let is_view = matches!(news, FromRoom::View { .. });
        if !is_repeat {
            self.feed(&conversation, Input::Room { news, age });
        }
        // Agents are invited to a followed room only once its charter, and so its seats and grants, are known.
        if is_view {
            self.invite_all_idle();
        }
        Ok(())
    }
}

/// Asks to enter a room until that works, at once whenever the venue's host gets an invitation.
async fn keep_knocking(peer: Peer<GatewayEnd>, room: String, invited: Arc<Notify>, engine: mpsc::Sender<Message>) {
    let mut backoff = Backoff::up_to(LONGEST_JOIN_WAIT);
    loop {
        let invitation = invited.notified();
        let answer = peer.call(Call::Join { room: room.clone() }).await;
        let is_in = matches!(answer, Answer::Joined { .. });
        if engine.send(Message::Entered { asked_as: room.clone(), answer }).await.is_err() || is_in {
            return;
        }
        tokio::select! { () = invitation => backoff.reset(), () = backoff.wait() => {} }
    }
}
