//! Size limits of the device protocol.

/// The largest frame in either direction.
pub const FRAME_BYTES: usize = 64 * 1024;
/// The smallest `maxFrameBytes` that a card may state.
pub const SMALLEST_FRAME_BYTES: usize = 2048;
/// The largest event as encoded for a room. Matrix allows 65,536 bytes with the envelope, and encryption adds a third.
pub const EVENT_BYTES: usize = 40_000;
/// The largest card.
pub const CARD_BYTES: usize = 4096;
/// The deepest nesting of an event's JSON content.
pub const CONTENT_DEPTH: usize = 32;
/// The most targets of one event.
pub const TARGETS: usize = 16;
/// The longest display name, alias, seat or role.
pub const NAME_CHARS: usize = 64;
/// The longest secret, join code or session nonce.
pub const SECRET_BYTES: usize = 256;
/// The most agents of one venue in one conversation, and the most seats of a charter.
pub const AGENTS_PER_CONVERSATION: usize = 64;
/// The longest topic.
pub const TOPIC_CHARS: usize = 200;
/// The longest deadline or lifetime: a year.
pub const LONGEST_MS: u64 = 366 * 24 * 60 * 60 * 1000;
/// The longest `speechDelayMs` that a card may state.
pub const SPEECH_DELAY_MS: u32 = 15_000;
/// How long a draft waits for `prepared`.
pub const PREPARE_MS: u64 = 8_000;
/// The longest text of `heard`.
pub const HEARD_CHARS: usize = 500;
/// The longest question or line of a visitor.
pub const VISITOR_CHARS: usize = 200;
