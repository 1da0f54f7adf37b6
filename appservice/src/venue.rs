//! What a venue's portals share. The venue's name, which its token fixes, bounds all that it can do.

use std::sync::Mutex;

use ruma::{RoomId, UserId};
use stackchan_link::{AnyNotice, Down, ExtraNotice, FullAppserviceEnd, Inbox, Level, Notice, Peer, Permissions};
use stackchan_protocol::VenueName;
use stackchan_store::{Batch, Outbox, Result, Store, Table};
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;

use crate::{
    lock,
    mapping::{Announcement, RoomEvent},
    media::Media,
    names::{self, Names},
    presence::Presence,
    profiles::Profiles,
};

pub(crate) struct Venue {
    pub(crate) names: Names,
    /// Its gateway is in this process.
    pub(crate) is_own: bool,
    /// What its rooms start with.
    pub(crate) lane: Announcement,
    /// News for the gateway.
    pub(crate) outbox: Outbox<Down>,
    pub(crate) profiles: Profiles,
    pub(crate) media: Media,
    pub(crate) presence: Presence,
    /// People's invitations of its puppets, which have yet to be answered.
    pub(crate) invitations: Outbox<RoomEvent>,
    pub(crate) invited: Notify,
    /// Something has been queued or sent.
    pub(crate) activity: Notify,
    /// A deletion has been queued, in either direction.
    pub(crate) has_deletions: Notify,
    store: Store,
    permissions: Mutex<Permissions>,
    /// Rooms that it is in with no conversation. They count against its cap too.
    strays: Table<()>,
    link: Mutex<Option<Link>>,
}

struct Link {
    peer: Peer<FullAppserviceEnd>,
    stream: u64,
    has_extras: bool,
    replaced: CancellationToken,
}

impl Venue {
    pub(crate) fn open(store: &Store, names: Names, is_own: bool) -> Result<Self> {
        Ok(Self {
            outbox: Self::outbox_in(store, &names.venue)?,
            profiles: Profiles::new(store, &names),
            media: Media::new(store, &names),
            presence: Presence::default(),
            invitations: Outbox::open(store, &format!("invitations {}", names.venue))?,
            permissions: Mutex::new(stored_permissions(store).get(names.venue.as_str())?.unwrap_or_default()),
            strays: Table::new(store, &format!("strays {}", names.venue)),
            names,
            is_own,
            lane: Announcement::Undecided,
            store: store.clone(),
            invited: Notify::new(),
            activity: Notify::new(),
            has_deletions: Notify::new(),
            link: Mutex::default(),
        })
    }

    pub(crate) fn outbox_in(store: &Store, venue: &VenueName) -> Result<Outbox<Down>> {
        Outbox::open(store, &format!("to-gateway {venue}"))
    }

    /// `batch` queues a deletion.
    pub(crate) fn note_deletion(&self, batch: &mut Batch) {
        batch.erase_what_goes();
        self.has_deletions.notify_one();
    }

    pub(crate) fn strays_other_than(&self, wanted: Option<&RoomId>) -> Result<usize> {
        Ok(self.strays.all()?.iter().filter(|(room, ())| wanted.is_none_or(|wanted| wanted != room)).count())
    }

    pub(crate) fn note_stray(&self, room: &RoomId, is_stray: bool) -> Result<()> {
        let mut batch = Batch::default();
        if is_stray {
            self.strays.put(&mut batch, room.as_str(), &());
        } else if self.strays.contains(room.as_str())? {
            self.strays.remove(&mut batch, room.as_str());
        }
        self.store.apply(batch)
    }

    /// An account's owner needs no entry in their own map, and a puppet has that of its venue's host.
    pub(crate) fn level_of(&self, user: &UserId) -> Level {
        let host = names::host_of_puppet(user);
        if self.names.owns(user) {
            Level::Admin
        } else {
            lock(&self.permissions).level_of(user.as_str(), host.as_deref())
        }
    }

    pub(crate) fn takes_invitations(&self) -> bool {
        !self.names.is_account() && lock(&self.permissions).lets_anyone_invite()
    }

    pub(crate) fn set_permissions(&self, permissions: Permissions) -> Result<()> {
        let mut batch = Batch::default();
        stored_permissions(&self.store).put(&mut batch, self.names.venue.as_str(), &permissions);
        *lock(&self.permissions) = permissions;
        self.store.apply(batch)
    }

    pub(crate) fn is_linked(&self) -> bool {
        lock(&self.link).is_some()
    }

    /// The same store dialling again means that the old connection is dead. Another store is another gateway.
    pub(crate) fn is_linked_to_another_than(&self, stream: u64) -> bool {
        lock(&self.link).as_ref().is_some_and(|link| link.stream != stream)
    }

    /// Returns what is cancelled when another link replaces this one.
    pub(crate) fn link(&self, peer: Peer<FullAppserviceEnd>, stream: u64, has_extras: bool) -> CancellationToken {
        let replaced = CancellationToken::new();
        if let Some(old) = lock(&self.link).replace(Link { peer, stream, has_extras, replaced: replaced.clone() }) {
            old.replaced.cancel();
        }
        replaced
    }

    /// Returns false if it has been replaced.
    pub(crate) fn unlink(&self, replaced: &CancellationToken) -> bool {
        let mut link = lock(&self.link);
        !replaced.is_cancelled() && link.take().is_some()
    }

    /// Of the gateway's durable messages.
    pub(crate) fn inbox(&self) -> Inbox {
        Inbox::new(&self.store, self.names.venue.as_str())
    }

    /// Whether the gateway has had its news up to this number, and all that it sent in reply has been taken in.
    pub(crate) fn has_acted_on(&self, number: u64) -> Result<bool> {
        if !self.outbox.is_past(number) {
            return Ok(false);
        }
        let link = lock(&self.link).as_ref().map(|link| (link.stream, link.peer.replies_end_at()));
        let Some((stream, replies_end_at)) = link else { return Ok(false) };
        Ok(self.inbox().taken_through(stream)? >= replies_end_at)
    }

    pub(crate) fn notify(&self, notice: &Notice) {
        if let Some(link) = &*lock(&self.link) {
            link.peer.send(&AnyNotice::Basic(notice.clone()));
        }
    }

    pub(crate) fn notify_extra(&self, notice: ExtraNotice) {
        if let Some(link) = lock(&self.link).as_ref().filter(|link| link.has_extras) {
            link.peer.send(&AnyNotice::Extra(notice));
        }
    }
}

fn stored_permissions(store: &Store) -> Table<Permissions> {
    Table::new(store, "permissions")
}
