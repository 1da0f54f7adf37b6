//! What Prometheus is told. No metric names an agent, a room or a person, since they are open to the LAN.

use std::sync::LazyLock;

use prometheus::{IntCounterVec, IntGaugeVec, TextEncoder, register_int_counter_vec, register_int_gauge_vec};
use stackchan_conversation::Entry;
use stackchan_protocol::{ErrorCode, wire_name};

use crate::api::{DeviceState, GhostUse, VenueStatus};

static LINES: LazyLock<IntCounterVec> = LazyLock::new(|| counter("stackchan_lines_total", "Lines recorded", "kind"));
static DECISIONS: LazyLock<IntCounterVec> =
    LazyLock::new(|| counter("stackchan_decisions_total", "Decisions recorded", "reason"));
static ERRORS: LazyLock<IntCounterVec> =
    LazyLock::new(|| counter("stackchan_device_errors_total", "Error frames sent to devices", "code"));
static GHOST_TOKENS: LazyLock<IntCounterVec> =
    LazyLock::new(|| counter("stackchan_ghost_tokens_total", "Tokens that a model has read and written", "ghost"));
static GHOST_REQUESTS: LazyLock<IntCounterVec> =
    LazyLock::new(|| counter("stackchan_ghost_requests_total", "Requests to a model", "ghost"));
static GHOST_LOST_TURNS: LazyLock<IntCounterVec> =
    LazyLock::new(|| counter("stackchan_ghost_lost_turns_total", "Turns for which a model gave no line", "ghost"));
static DEVICES: LazyLock<IntGaugeVec> = LazyLock::new(|| gauge("stackchan_devices", "Known devices", &["state"]));
static TALKS: LazyLock<IntGaugeVec> = LazyLock::new(|| gauge("stackchan_conversations", "Conversations", &["phase"]));
static LINK_UP: LazyLock<IntGaugeVec> = LazyLock::new(|| gauge("stackchan_link_up", "Whether the link is up", &[]));
static QUEUED: LazyLock<IntGaugeVec> =
    LazyLock::new(|| gauge("stackchan_link_queued", "Messages that wait for the link", &[]));

pub(crate) fn count_entry(entry: &Entry) {
    match entry {
        Entry::Event { event, .. } if event.is_line() => {
            LINES.with_label_values(&[wire_name(&event.sender.kind)]).inc()
        }
        Entry::Decision { decision } => DECISIONS.with_label_values(&[wire_name(&decision.reason_code)]).inc(),
        _ => {}
    }
}

pub(crate) fn count_use(more: &GhostUse) {
    for (counter, count) in
        [(&GHOST_TOKENS, more.tokens), (&GHOST_REQUESTS, more.requests), (&GHOST_LOST_TURNS, more.lost_turns)]
    {
        counter.with_label_values(&[&more.ghost]).inc_by(count);
    }
}

pub(crate) fn count_error(code: ErrorCode) {
    ERRORS.with_label_values(&[wire_name(&code)]).inc();
}

/// With those of the Matrix side, if that is in this process.
pub(crate) fn as_text(status: &VenueStatus) -> String {
    for state in [DeviceState::Pending, DeviceState::Connected, DeviceState::Offline] {
        let count = status.devices.iter().filter(|device| device.state == state).count();
        DEVICES.with_label_values(&[wire_name(&state)]).set(count as i64);
    }
    TALKS.reset();
    status.conversations.iter().for_each(|talk| TALKS.with_label_values(&[wire_name(&talk.talk.phase)]).inc());
    if let Some(link) = &status.link {
        LINK_UP.with_label_values::<&str>(&[]).set(link.up.into());
        QUEUED.with_label_values::<&str>(&[]).set(link.queued as i64);
    }
    TextEncoder::new().encode_to_string(&prometheus::gather()).unwrap_or_default()
}

fn counter(name: &str, help: &str, label: &str) -> IntCounterVec {
    register_int_counter_vec!(name, help, &[label]).expect("its name is valid and its own")
}

fn gauge(name: &str, help: &str, labels: &[&str]) -> IntGaugeVec {
    register_int_gauge_vec!(name, help, labels).expect("its name is valid and its own")
}
