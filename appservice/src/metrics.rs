//! What Prometheus is told. No metric names a venue, a room or a person.

use std::sync::LazyLock;

use prometheus::{Histogram, IntCounter};

pub(crate) static SENT: LazyLock<IntCounter> = LazyLock::new(|| counter("sent", "Events sent to rooms"));
pub(crate) static RECEIVED: LazyLock<IntCounter> = LazyLock::new(|| counter("received", "Events read from rooms"));
pub(crate) static GIVEN_UP: LazyLock<IntCounter> =
    LazyLock::new(|| counter("given_up", "Events that a homeserver would not take"));
pub(crate) static RATE_LIMITED: LazyLock<IntCounter> =
    LazyLock::new(|| counter("rate_limited", "Requests that were answered 429"));
pub(crate) static LATE_KEYS: LazyLock<IntCounter> =
    LazyLock::new(|| counter("late_keys", "Encrypted events that came before their key"));
pub(crate) static LANE_SENT: LazyLock<IntCounter> =
    LazyLock::new(|| counter("lane_sent", "Requests that sent on the lane"));
pub(crate) static SEND_SECONDS: LazyLock<Histogram> = LazyLock::new(|| {
    prometheus::register_histogram!("stackchan_matrix_send_seconds", "Time to encrypt and send an event")
        .expect("its name is valid and its own")
});

/// So that each shows before it has counted anything.
pub(crate) fn register() {
    [&SENT, &RECEIVED, &GIVEN_UP, &RATE_LIMITED, &LATE_KEYS, &LANE_SENT]
        .into_iter()
        .for_each(|counter| counter.inc_by(0));
    LazyLock::force(&SEND_SECONDS);
}

pub(crate) fn as_text() -> String {
    prometheus::TextEncoder::new().encode_to_string(&prometheus::gather()).unwrap_or_default()
}

fn counter(name: &str, help: &str) -> IntCounter {
    prometheus::register_int_counter!(format!("stackchan_matrix_{name}_total"), help)
        .expect("its name is valid and its own")
}
