//! The venue's end of the link: what goes to rooms, and what comes from them.

use std::{collections::BTreeMap, sync::Arc};

use stackchan_conversation::{Input, Sending};
use stackchan_link::{Binding, Down, GatewayEnd, Inbox, Incoming, Notice, Peer, Permissions, Signal, Up, Welcome};
use stackchan_protocol::{ConversationId, EventKey, FromRoom, ToRoom};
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

pub(super) struct Link {
    inbox: Inbox,
    pub(super) peer: Option<Peer<GatewayEnd>>,
    pub(super) status: LinkStatus,
    pub(super) tasks: JoinSet<()>,
    pub(super) invited: Arc<Notify>,
    pub(super) sending: Sending,
    /// How often the way has been clear, so that conversations take turns at going first.
    clearances: usize,
    permissions: Permissions,
}

impl Link {
    pub(super) fn new(data: &Data, permissions: Permissions) -> Self {
        let (inbox, status) = (Inbox::new(&data.store, "appservice"), LinkStatus::default());
        Self {
            inbox,
            peer: None,
            status,
            tasks: JoinSet::new(),
            invited: Arc::default(),
            sending: Sending::Free,
            clearances: 0,
            permissions,
        }
    }

    pub(super) fn note_sent(&mut self) {
        if self.sending == Sending::Clear {
            self.sending = Sending::Busy;
        }
    }

    pub(super) fn awaited(&mut self) -> &mut BTreeMap<String, Option<String>> {
        &mut self.status.awaited_rooms
    }
}

impl Engine {
    pub(super) fn link_up(&mut self, peer: Peer<GatewayEnd>, welcome: Welcome, to_self: &mpsc::Sender<Message>) {
        let Some(link) = &mut self.link else { return };
        tracing::info!("linked as the venue {}, whose host is {}", welcome.venue, welcome.host_user);
        self.venue = welcome.venue;
        // The wire is empty now, so this is neither dropped nor overtaken.
        peer.send(&Signal::Permissions { permissions: link.permissions.clone() });
        link.peer = Some(peer);
        link.sending = if welcome.is_paced { Sending::Busy } else { Sending::Free };
        (link.status.up, link.status.problem, link.status.host_user) = (true, None, Some(welcome.host_user));
        self.connect_talks(self.talks.ids());
        self.enter_awaited_rooms(to_self);
    }

    pub(super) fn link_down(&mut self, why: String) {
        let Some(link) = &mut self.link else { return };
        if link.status.problem.as_ref() != Some(&why) {
            tracing::warn!("no link to the appservice, so the venue talks alone for now: {why}");
        }
        (link.tasks, link.sending) = (JoinSet::new(), Sending::Free);
        (link.status.up, link.status.problem) = (false, Some(why));
        if link.peer.take().is_some() {
            self.talks.ids().iter().for_each(|id| self.feed(id, Input::Link { up: false }));
        }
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
            Incoming::Ephemeral(Notice::Room { conversation, info }) if self.talks.get(&conversation).is_none() => {
                link.status.dormant_rooms.extend(info.alias.or(info.id).map(|room| (conversation, room)));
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
            Incoming::Ephemeral(Notice::Closed { conversation }) => {
                link.status.dormant_rooms.remove(&conversation);
                // If it runs, it has been opened again since, and its agents' cards went with the old room.
                let members: Vec<_> = self
                    .talks
                    .get(&conversation)
                    .into_iter()
                    .flat_map(|talk| talk.conversation.public_members())
                    .collect();
                members.into_iter().for_each(|member| self.publish(&conversation, member));
                self.connect_talks(vec![conversation]);
            }
            Incoming::Ephemeral(Notice::Clear { through }) => {
                if link.sending == Sending::Busy && through >= self.data.outbox.last() {
                    (link.sending, link.clearances) = (Sending::Clear, link.clearances + 1);
                    let mut ids = self.talks.ids();
                    let first = link.clearances % ids.len().max(1);
                    ids.rotate_left(first);
                    ids.iter().for_each(|id| self.feed(id, Input::Tick));
                }
            }
            Incoming::Call(..) => {}
        }
        Ok(())
    }

    pub(super) fn publish(&mut self, id: &ConversationId, item: ToRoom) {
        let Some(link) = &mut self.link else { return };
        link.note_sent();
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

    pub(crate) fn has_matrix(&self) -> bool {
        self.link.is_some()
    }

    pub(crate) fn peer(&self) -> Option<Peer<GatewayEnd>> {
        self.link.as_ref()?.peer.clone()
    }

    pub(super) fn signal(&mut self, signal: Signal) {
        if let Some(peer) = self.peer() {
            self.after_commit(move || peer.send(&signal));
        }
    }

    pub(super) fn connect_talks(&mut self, ids: Vec<ConversationId>) {
        let Some(peer) = self.peer() else { return };
        let bind = |id: &ConversationId| {
            let binding = match &self.talks.get(id)?.origin {
                Origin::Hosted { charter } => {
                    Binding::Host { charter: Box::new(charter.public()), matrix: charter.matrix.clone() }
                }
                Origin::Followed { room, .. } | Origin::Invited { room } => Binding::Follow { room: room.clone() },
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
        match &news {
            FromRoom::Invited { room, .. } => self.open_invited(&conversation, room)?,
            FromRoom::View { view } if self.is_deserted(&conversation, view) => return self.close_talk(&conversation),
            FromRoom::Redacted { sender, event_id } => {
                let key = EventKey { sender: sender.clone(), event_id: event_id.clone() };
                // The record of a conversation outlives its running.
                self.erasures.add(&conversation, key.clone());
                self.erasures.note_gone_from_room(key);
            }
            _ => {}
        }
        let Some(talk) = self.talks.get(&conversation) else { return Ok(()) };
        let is_repeat = match &news {
            FromRoom::Event { event, .. } => talk.transcript.event(&event.sender.id, &event.event_id)?.is_some(),
            FromRoom::Decision { decision } => talk.transcript.has_decision(&decision.decision_id)?,
            _ => false,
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
