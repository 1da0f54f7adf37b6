//! The stage, the console and the browser robot: their files, their links, and the stage's feed.

mod feed;
mod files;
mod frames;
mod links;
mod speech;

use std::sync::Arc;

use futures_util::future::BoxFuture;
use stackchan_protocol::Charter;

pub(crate) use self::{
    feed::routes as feed_routes,
    files::routes,
    frames::{Face, FromScreen, Scene, ToScreen, Viewer},
    links::Site,
};
use crate::api::ExampleCharter;

/// What the pages need from outside the gateway.
#[derive(Clone)]
pub struct Pages {
    /// With none, the stage uses the browser's speech.
    pub speak: Option<Speak>,
    /// Reads a charter as its file would be read.
    pub read_charter: fn(&str) -> Result<Charter, String>,
    /// What the console offers as a start for a new conversation.
    pub example_charters: Vec<ExampleCharter>,
}

/// Makes a WAV file, or says why it cannot.
pub type Speak = Arc<dyn Fn(Speech) -> BoxFuture<'static, Result<Vec<u8>, String>> + Send + Sync>;

/// A line for the stage to voice.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Speech {
    /// The words to say.
    pub text: String,
    /// As in [`RobotSettings`](crate::api::RobotSettings).
    pub voice: Option<String>,
    /// The robot's number, by which each gets another speaker of the voice.
    pub number: usize,
}
