//! A robot's face, neck and radio. The robot offers tools that photograph and reflash, so only those of [`Tool`] are called.

use std::{collections::VecDeque, time::Duration};

use serde_json::{Value, json};
use stackchan_protocol::{Emotion, Reaction};
use tokio::time::Instant;

const MOST_PAGES: u32 = 8;
const MOVE_TIME: Duration = Duration::from_millis(280);
const NOD_DEGREES: i16 = 12;
const SHAKE_DEGREES: i16 = 15;
/// Well within what either firmware's servo takes.
const MOST_YAW: i16 = 60;

#[derive(Clone, Copy)]
enum Tool {
    HeadAngles,
    /// Only stackchan-mcp has it, so it also tells that firmware from the factory's.
    Avatar,
    PowerSave,
}

#[derive(Default)]
pub(super) struct Body {
    has_neck: bool,
    has_avatar: bool,
    can_stay_awake: bool,
    last_id: u64,
    /// The `tools/list` that awaits its answer, and how many pages have come.
    listing: Option<(u64, u32)>,
    yaw: i16,
    /// When to turn to which yaw, and how far below the resting pitch.
    moves: VecDeque<(Instant, i16, i16)>,
}

impl Tool {
    fn name(self) -> &'static str {
        match self {
            Self::HeadAngles => "self.robot.set_head_angles",
            Self::Avatar => "self.display.set_avatar",
            Self::PowerSave => "self.wifi.set_power_save",
        }
    }
}

impl Body {
    /// The messages that ask the robot what it has.
    pub(super) fn examine(&mut self) -> [Value; 2] {
        let client = json!({"name": "stackchan-bridge", "version": env!("CARGO_PKG_VERSION")});
        let hello = self
            .request("initialize", json!({"protocolVersion": "2024-11-05", "capabilities": {}, "clientInfo": client}));
        [hello, self.list_from("", 0)]
    }

    pub(super) fn is_examined(&self) -> bool {
        self.listing.is_none()
    }

    pub(super) fn is_stackchan_mcp(&self) -> bool {
        self.has_avatar
    }

    /// Returns the requests that follow from it, such as that for the next page of tools.
    pub(super) fn take_answer(&mut self, answer: &Value) -> Vec<Value> {
        let Some((_, pages)) = self.listing.take_if(|(id, _)| answer["id"] == *id) else { return Vec::new() };
        let tools = answer["result"]["tools"].as_array().map_or(&[][..], Vec::as_slice);
        let has = |tool: Tool| tools.iter().any(|listed| listed["name"] == tool.name());
        self.has_neck |= has(Tool::HeadAngles);
        self.has_avatar |= has(Tool::Avatar);
        let mut requests = Vec::new();
        if has(Tool::PowerSave) {
            self.can_stay_awake = true;
            requests.extend(self.stay_awake());
        }
        let cursor = answer["result"]["nextCursor"].as_str().filter(|cursor| !cursor.is_empty() && pages < MOST_PAGES);
        requests.extend(cursor.map(|cursor| self.list_from(cursor, pages + 1)));
        requests
    }

    /// While its Wi-Fi saves power, what is sent to it can wait most of a second.
    pub(super) fn stay_awake(&mut self) -> Option<Value> {
        self.can_stay_awake.then(|| self.call(Tool::PowerSave, json!({"mode": "none"})))
    }

    pub(super) fn face(&mut self, emotion: Emotion) -> Value {
        // The factory's own "sleepy" also drops the head, and wipes every later caption.
        let (factory, avatar) = match emotion {
            Emotion::Neutral | Emotion::Sleepy => ("neutral", "idle"),
            Emotion::Happy => ("happy", "happy"),
            Emotion::Sad => ("sad", "sad"),
            Emotion::Angry => ("angry", "idle"),
            Emotion::Doubt => ("doubtful", "thinking"),
        };
        if self.has_avatar {
            self.call(Tool::Avatar, json!({"face": avatar}))
        } else {
            json!({"type": "llm", "emotion": factory, "text": ""})
        }
    }

    /// In place of whatever the head was doing.
    pub(super) fn gesture(&mut self, reaction: Reaction, yaw: i16, now: Instant) {
        let left = yaw.saturating_add(SHAKE_DEGREES);
        let right = yaw.saturating_sub(SHAKE_DEGREES);
        let poses = match reaction {
            Reaction::Nod => vec![(yaw, NOD_DEGREES), (yaw, 0), (yaw, NOD_DEGREES), (yaw, 0)],
            Reaction::Shake => vec![(left, 0), (right, 0), (yaw, 0)],
            _ if yaw == self.yaw && self.moves.is_empty() => Vec::new(),
            _ => vec![(yaw, 0)],
        };
        let timed = (0..).zip(poses).map(|(index, (yaw, dip))| (now + MOVE_TIME * index, yaw, dip));
        self.yaw = yaw;
        self.moves = if self.has_neck { timed.collect() } else { VecDeque::new() };
    }

    /// A speaker faces the audience.
    pub(super) fn face_front(&mut self, now: Instant) {
        if self.yaw != 0 {
            self.gesture(Reaction::Look, 0, now);
        }
    }

    pub(super) fn next_move_at(&self) -> Option<Instant> {
        self.moves.front().map(|(at, ..)| *at)
    }

    /// Both angles are always given, since stackchan-mcp takes a missing one for zero.
    pub(super) fn next_move(&mut self, is_mirrored: bool) -> Option<Value> {
        let (_, yaw, dip) = self.moves.pop_front()?;
        let yaw = yaw.clamp(-MOST_YAW, MOST_YAW) * if is_mirrored { -1 } else { 1 };
        let angles = if self.has_avatar {
            json!({"yaw": yaw, "pitch": 45 - dip})
        } else {
            json!({"yaw": yaw, "pitch": 20 - dip, "speed": 400})
        };
        Some(self.call(Tool::HeadAngles, angles))
    }

    fn call(&mut self, tool: Tool, arguments: Value) -> Value {
        self.request("tools/call", json!({"name": tool.name(), "arguments": arguments}))
    }

    fn list_from(&mut self, cursor: &str, pages: u32) -> Value {
        let request = self.request("tools/list", json!({"cursor": cursor, "withUserTools": false}));
        self.listing = Some((self.last_id, pages));
        request
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        self.last_id += 1;
        json!({"type": "mcp", "payload": {"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}})
    }
}
