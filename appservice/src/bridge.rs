//! All venues of an appservice or an account, and the way from a transaction to the portals that it concerns.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
    time::Duration,
};

use stackchan_link::{Dialer, LinkError, Wire};
use stackchan_protocol::VenueName;
use stackchan_store::{Batch, Result};
use tokio_util::sync::CancellationToken;

use crate::{
    Error, gauges, health,
    homeserver::Homeserver,
    hub::{Hub, Settings},
    invitations, janitor, link_end, lock,
    mapping::RoomEvent,
    office::Office,
    portal::{errands::lane, room::stored::Stored, routes::Routes},
};
/// What is still queued after this goes out at the next start, as history.
const LONGEST_DRAIN: Duration = Duration::from_secs(3);

pub(crate) struct Bridge {
    pub(crate) hub: Arc<Hub>,
    pub(crate) routes: Arc<Routes>,
    offices: Mutex<BTreeMap<VenueName, Arc<Office>>>,
}

impl Bridge {
    pub(crate) fn open(homeserver: Homeserver, settings: Settings) -> std::result::Result<Arc<Self>, Error> {
        Ok(Arc::new(Self { hub: Hub::open(homeserver, settings)?, routes: Arc::default(), offices: Mutex::default() }))
    }

    /// Runs until `shutdown`, or until the store fails. Portals work whether or not their gateways are connected.
    pub(crate) async fn run(self: &Arc<Self>, shutdown: CancellationToken) -> std::result::Result<(), Error> {
        let hub = &self.hub;
        let _stop_tasks = hub.guard_tasks();
        let bridge = Arc::downgrade(self);
        gauges::register(move || {
            bridge.upgrade().map(|bridge| gauges::read(&bridge.hub, &bridge.routes, &bridge.offices()))
        });
        for (_, stored) in Stored::table(&hub.store).all()? {
            self.office(&stored.venue)?;
        }
        hub.spawn(lane::deliver_all(hub.clone(), self.routes.clone()));
        let bridge = self.clone();
        hub.spawn(janitor::follow_retention(hub.clone(), move || bridge.offices()));
        tokio::select! {
            () = shutdown.cancelled() => {}
            error = hub.failure() => return Err(error.into()),
            never = health::watch(hub, |problem| self.report_homeserver(problem)) => match never {},
        }
        hub.draining.cancel();
        let drain = async {
            for portal in self.routes.portals().iter().filter(|portal| portal.summary().is_serving) {
                portal.fixtures().queues.to_room.wait_below(1).await;
            }
        };
        let _ = tokio::time::timeout(LONGEST_DRAIN, drain).await;
        hub.store.sync().await?;
        hub.store.scrub_before_stopping().await;
        Ok(())
    }

    /// The link for the gateway in this process, if one was named.
    pub(crate) fn own_link(self: &Arc<Self>) -> Option<Dialer> {
        let bridge = self.clone();
        let name = self.hub.settings.own_venue.clone()?;
        Some(Arc::new(move || {
            let (near, far) = Wire::pair();
            bridge.serve(name.clone(), far, std::future::pending());
            Box::pin(std::future::ready(Ok(near)))
        }))
    }

    /// Serves a gateway that has shown the token of the venue `name`, until that token is `revoked`.
    pub(crate) fn serve(
        self: &Arc<Self>,
        name: VenueName,
        wire: Wire,
        revoked: impl Future<Output = ()> + Send + 'static,
    ) {
        let bridge = self.clone();
        self.hub.spawn(async move {
            let office = bridge.office(&name)?;
            match link_end::serve(&office, wire, revoked).await {
                Err(LinkError::Store(error)) => return Err(error),
                Err(why) if !office.venue.is_own => tracing::info!("the link of the venue {name} is down: {why}"),
                _ => {}
            }
            Ok(())
        });
    }

    /// Stores a transaction's events with the portals of their rooms, and its invitations with their venues.
    pub(crate) async fn take_in(&self, events: &[&str]) -> Result<()> {
        let homeserver = &self.hub.homeserver;
        let mut batch = Batch::default();
        for json in events {
            let Some(event) = RoomEvent::parse(json) else { continue };
            if event.invited_user().is_some() {
                for office in self.offices() {
                    office.note_invitation(&mut batch, &event).await?;
                }
            }
            let age = event.age(&homeserver.name, homeserver.unix_ms());
            for portal in self.routes.portals_in(&event.room_id) {
                portal.fixtures().queues.push_event(&mut batch, json, age);
            }
        }
        self.hub.store.commit(batch).await.inspect_err(|error| self.hub.fail(error.clone()))
    }

    fn office(&self, name: &VenueName) -> Result<Arc<Office>> {
        let mut offices = lock(&self.offices);
        if !offices.contains_key(name) {
            let office = Arc::new(Office::open(&self.hub, &self.routes, name)?);
            self.hub.spawn(invitations::answer_all(office.clone()));
            self.hub.spawn(janitor::follow_deletions(office.clone()));
            let hub = self.hub.clone();
            let venue = office.venue.clone();
            self.hub.spawn(async move { venue.presence.keep_showing(hub, &venue.names, &venue.profiles).await });
            offices.insert(name.clone(), office);
        }
        Ok(offices[name].clone())
    }

    pub(crate) fn offices(&self) -> Vec<Arc<Office>> {
        lock(&self.offices).values().cloned().collect()
    }

    fn report_homeserver(&self, problem: Option<String>) {
        self.hub.set_homeserver_problem(problem);
        self.offices().iter().for_each(|office| office.venue.notify(&self.hub.homeserver_notice()));
    }
}
