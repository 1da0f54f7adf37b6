//! What Prometheus is told. No metric names a venue, a room or a person.

use std::sync::{Arc, LazyLock, Weak};

use prometheus::{
    Histogram, IntCounter, IntGauge,
    core::{Collector, Desc},
    proto::MetricFamily,
};

use crate::hub::Hub;

pub(crate) static SENT: LazyLock<IntCounter> = LazyLock::new(|| counter("sent", "Events sent to rooms"));
pub(crate) static RECEIVED: LazyLock<IntCounter> = LazyLock::new(|| counter("received", "Events read from rooms"));
pub(crate) static GIVEN_UP: LazyLock<IntCounter> =
    LazyLock::new(|| counter("given_up", "Events that a homeserver would not take"));
pub(crate) static RATE_LIMITED: LazyLock<IntCounter> =
    LazyLock::new(|| counter("rate_limited", "Requests that were answered 429"));
pub(crate) static LATE_KEYS: LazyLock<IntCounter> =
    LazyLock::new(|| counter("late_keys", "Encrypted events that came before their key"));
pub(crate) static SEND_SECONDS: LazyLock<Histogram> = LazyLock::new(|| {
    prometheus::register_histogram!("stackchan_matrix_send_seconds", "Time to encrypt and send an event")
        .expect("its name is valid and its own")
});

type Reading = fn(&Hub) -> usize;

const GAUGES: [(&str, &str, Reading); 5] = [
    ("up", "Whether the homeserver and the bridge reach each other", |hub| hub.is_well().into()),
    ("venues_linked", "Venues whose gateway is connected", |hub| hub.venues().iter().filter(|v| v.is_linked()).count()),
    ("rooms", "Rooms that venues are in", |hub| hub.portals().len()),
    ("rooms_stuck", "Rooms that cannot be entered", |hub| hub.portals().iter().filter(|p| !p.is_serving()).count()),
    ("queued", "Messages that wait for a room", |hub| hub.portals().iter().map(|p| p.queued() as usize).sum()),
];

/// Reads the hub when it is scraped.
struct Gauges(Weak<Hub>, Vec<(IntGauge, Reading)>);

pub(crate) fn register(hub: &Arc<Hub>) {
    [&SENT, &RECEIVED, &GIVEN_UP, &RATE_LIMITED, &LATE_KEYS].into_iter().for_each(|counter| counter.inc_by(0));
    LazyLock::force(&SEND_SECONDS);
    let gauge = |(name, help, read): (&str, &str, Reading)| {
        (IntGauge::new(format!("stackchan_matrix_{name}"), help).expect("its name is valid"), read)
    };
    // It fails only for a second hub in one process, as in the demo.
    let _ = prometheus::register(Box::new(Gauges(Arc::downgrade(hub), GAUGES.map(gauge).into())));
}

pub(crate) fn as_text() -> String {
    prometheus::TextEncoder::new().encode_to_string(&prometheus::gather()).unwrap_or_default()
}

fn counter(name: &str, help: &str) -> IntCounter {
    prometheus::register_int_counter!(format!("stackchan_matrix_{name}_total"), help)
        .expect("its name is valid and its own")
}

impl Collector for Gauges {
    fn desc(&self) -> Vec<&Desc> {
        self.1.iter().flat_map(|(gauge, _)| gauge.desc()).collect()
    }

    fn collect(&self) -> Vec<MetricFamily> {
        let Some(hub) = self.0.upgrade() else { return Vec::new() };
        self.1.iter().for_each(|(gauge, read)| gauge.set(read(&hub) as i64));
        self.1.iter().flat_map(|(gauge, _)| gauge.collect()).collect()
    }
}
