//! What a ghost keeps at its venue, and so across restarts.

use std::sync::Arc;

use futures_util::future::BoxFuture;
use serde_json::Value;
use stackchan_protocol::{ConversationEvent, ConversationId};

use crate::notes::Notes;

/// One robot's memory, notes and budget. The program that runs its ghost provides it.
pub trait Keeper: Send + Sync {
    /// Asked at each turn, so that nothing outlives its deletion. With `None` the ghost goes by what it has heard.
    fn recall<'a>(&'a self, _conversation: &'a ConversationId) -> BoxFuture<'a, Option<Recollection>> {
        Box::pin(async { None })
    }

    /// The robot's own notes, and the conversation's.
    fn notes<'a>(&'a self, _conversation: &'a ConversationId) -> BoxFuture<'a, Vec<Arc<Notes>>> {
        Box::pin(async { Vec::new() })
    }

    /// The one that came with a person's line.
    fn picture<'a>(&'a self, _line: &'a ConversationEvent) -> BoxFuture<'a, Option<Picture>> {
        Box::pin(async { None })
    }

    /// Adds to what the model of this name has used today.
    fn count(&self, _model: &str, _spent: Spent) {}

    /// Whether that has reached its daily cap.
    fn is_spent<'a>(&'a self, _model: &'a str) -> BoxFuture<'a, bool> {
        Box::pin(async { false })
    }

    /// The messages that a model was just sent, for the owner to read.
    fn note_prompt(&self, _messages: &[Value]) {}
}

/// What a ghost may remember of a conversation.
#[derive(Default)]
#[non_exhaustive]
pub struct Recollection {
    /// Of what came before `events`.
    pub summary: Option<String>,
    /// Oldest first, each with its number in the record.
    pub events: Vec<(u64, ConversationEvent)>,
    /// The names of those among their senders whom it had met before.
    pub acquaintances: Vec<String>,
    /// Stores a new summary, which covers the events up to this number.
    pub keep_summary: Option<Box<dyn FnOnce(String, u64) + Send + Sync>>,
}

/// For a model that can see.
#[derive(Clone)]
pub struct Picture {
    /// Such as `image/png`.
    pub mime_type: String,
    /// The whole file.
    pub bytes: Vec<u8>,
}

/// What a model has used.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Spent {
    /// Read and written together. They are estimated where the service does not say.
    pub tokens: u64,
    /// Those that warm it or make a summary too.
    pub requests: u64,
    /// Turns for which it gave no line.
    pub lost_turns: u64,
}

/// Keeps nothing.
pub(crate) struct NoKeeper;

impl Keeper for NoKeeper {}
