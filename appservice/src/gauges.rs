//! What Prometheus is told of how things stand. They are read when they are scraped.

use std::sync::Arc;

use prometheus::{
    IntGauge,
    core::{Collector, Desc},
    proto::MetricFamily,
};

use crate::{hub::Hub, metrics, office::Office, portal::routes::Routes};

const GAUGES: [(&str, &str); 5] = [
    ("up", "Whether the homeserver and the bridge reach each other"),
    ("venues_linked", "Venues whose gateway is connected"),
    ("rooms", "Rooms that venues are in"),
    ("rooms_stuck", "Rooms that cannot be entered"),
    ("queued", "Messages that wait for a room"),
];

/// In the order of [`GAUGES`].
type Readings = [usize; GAUGES.len()];

struct Gauges<F> {
    gauges: [IntGauge; GAUGES.len()],
    read: F,
}

pub(crate) fn read(hub: &Hub, routes: &Routes, offices: &[Arc<Office>]) -> Readings {
    let portals = routes.portals();
    [
        hub.is_well().into(),
        offices.iter().filter(|office| office.venue.is_linked()).count(),
        portals.len(),
        portals.iter().filter(|portal| !portal.summary().is_serving).count(),
        portals.iter().map(|portal| portal.queued() as usize).sum(),
    ]
}

/// `read` gives `None` once the bridge has gone.
pub(crate) fn register(read: impl Fn() -> Option<Readings> + Send + Sync + 'static) {
    metrics::register();
    let gauges =
        GAUGES.map(|(name, help)| IntGauge::new(format!("stackchan_matrix_{name}"), help).expect("its name is valid"));
    // It fails only for a second bridge in one process, as in the demo.
    let _ = prometheus::register(Box::new(Gauges { gauges, read }));
}

impl<F: Fn() -> Option<Readings> + Send + Sync> Collector for Gauges<F> {
    fn desc(&self) -> Vec<&Desc> {
        self.gauges.iter().flat_map(Collector::desc).collect()
    }

    fn collect(&self) -> Vec<MetricFamily> {
        let Some(readings) = (self.read)() else { return Vec::new() };
        self.gauges.iter().zip(readings).for_each(|(gauge, reading)| gauge.set(reading as i64));
        self.gauges.iter().flat_map(Collector::collect).collect()
    }
}
