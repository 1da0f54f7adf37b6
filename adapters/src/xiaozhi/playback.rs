//! The timing of one line. A robot's queue holds as few as 20 packets, and drops the rest without a word.

use std::{sync::Arc, time::Duration};

use axum::body::Bytes;
use tokio::time::Instant;

use super::speech::PACKET;

/// The robot takes `tts start` on another task, and throws away the sound that overtakes it. It counts from when the
/// robot is known to have `tts start`, since a radio that naps delivers the two together.
pub(super) const START_GAP: Duration = Duration::from_millis(100);
/// What is sent ahead against jitter, and so what is still heard after a cancel.
const AHEAD: u32 = 6;
/// What may be on its way. It arrives all at once after a stall, on top of what is ahead.
const MOST_UNCONFIRMED: usize = 12;
const PACKETS_PER_PING: usize = 3;
/// How long a robot that tells when it has finished gets to do so.
const DRAIN_PATIENCE: Duration = Duration::from_millis(1500);
/// For the last packet's way through the robot's speaker.
const TAIL: Duration = Duration::from_millis(60);

pub(super) struct Playback {
    packets: Arc<[Bytes]>,
    sent: usize,
    /// Packets that the robot is known to have, by the pong of a ping behind them.
    confirmed: usize,
    /// The same for `tts start`.
    has_start: bool,
    owes_ping: bool,
    sound_begins: Instant,
    /// When the robot will have played all that has been sent.
    sound_ends: Instant,
    /// Once `tts stop` has been sent: when the line is over at the latest.
    over_at: Option<Instant>,
}

pub(super) enum Step {
    Packet(Bytes),
    /// A ping, whose pong confirms so many packets.
    Ping(usize),
    Stop,
    Over,
}

/// What a robot has shown of itself.
#[derive(Clone, Copy, Default)]
pub(super) struct Habits {
    pub(super) answers_pings: bool,
    /// It sends `listen start` once its queue is empty.
    pub(super) tells_end: bool,
}

impl Playback {
    /// `tts start` has just been sent, with a ping behind it.
    pub(super) fn new(packets: Arc<[Bytes]>, now: Instant) -> Self {
        let sound_begins = now + START_GAP;
        Self {
            packets,
            sent: 0,
            confirmed: 0,
            has_start: false,
            owes_ping: false,
            sound_begins,
            sound_ends: sound_begins,
            over_at: None,
        }
    }

    /// A line with no sound, which stays on the screen for a while.
    pub(super) fn silent(length: Duration, now: Instant) -> Self {
        Self { sound_ends: now + length, has_start: true, ..Self::new(Arc::default(), now) }
    }

    /// When the next step is due. `None` while the network holds it up.
    pub(super) fn due(&self, habits: Habits) -> Option<Instant> {
        if self.owes_ping {
            return Some(self.sound_begins);
        }
        if habits.answers_pings && !self.has_start && self.sent == 0 {
            return None;
        }
        let unconfirmed = if habits.answers_pings { self.sent - self.confirmed } else { 0 };
        match self.over_at {
            Some(over_at) => Some(over_at),
            None if self.sent == self.packets.len() => (unconfirmed == 0).then_some(self.sound_ends),
            None => (unconfirmed < MOST_UNCONFIRMED).then(|| self.sound_begins.max(self.sound_ends - PACKET * AHEAD)),
        }
    }

    pub(super) fn step(&mut self, now: Instant, habits: Habits) -> Step {
        if std::mem::take(&mut self.owes_ping) {
            return Step::Ping(self.sent);
        }
        if self.over_at.is_some() {
            return Step::Over;
        }
        let Some(packet) = self.packets.get(self.sent).cloned() else {
            self.stop(now, habits);
            return Step::Stop;
        };
        self.sent += 1;
        self.sound_ends = self.sound_ends.max(now) + PACKET;
        self.owes_ping = self.sent.is_multiple_of(PACKETS_PER_PING) || self.sent == self.packets.len();
        Step::Packet(packet)
    }

    /// If they come late, they and all that was sent behind them are still to be played.
    pub(super) fn confirm(&mut self, packets: usize, now: Instant) {
        if !std::mem::replace(&mut self.has_start, true) && self.sent == 0 {
            self.sound_begins = now + START_GAP;
            self.sound_ends = self.sound_begins;
        }
        if packets > self.confirmed && packets <= self.sent {
            let just_arrived = (self.sent - self.confirmed) as u32;
            self.confirmed = packets;
            self.sound_ends = self.sound_ends.max(now + PACKET * just_arrived);
        }
    }

    /// Whether `tts stop` has been sent.
    pub(super) fn is_draining(&self) -> bool {
        self.over_at.is_some()
    }

    fn stop(&mut self, now: Instant, habits: Habits) {
        self.over_at = Some(now + if habits.tells_end { DRAIN_PATIENCE } else { TAIL });
    }
}
