//! What a simulated robot knows and does beyond small talk.

use std::collections::{BTreeMap, VecDeque};

use serde::Deserialize;
use stackchan_protocol::{Act, ConversationEvent, RequestId, RequestMove, RequestRef, RequestState, Steer, Turn};

use crate::reply::Reply;

/// A simulated robot's part. The default leaves it only small talk.
#[derive(Debug, Clone, Default)]
pub struct Role {
    /// What to say when the question, or else the topic, has the key.
    pub answers: BTreeMap<String, String>,
    /// A play that the whole cast shares. A robot with one says its own lines and nothing else.
    pub scenes: VecDeque<Scene>,
    /// Who it is in the play.
    pub seat: String,
}

/// One line of a play.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scene {
    /// The seat that says it.
    pub by: String,
    /// The words, by which the others also keep their place in the play.
    pub say: String,
    /// The name or id of whom it addresses.
    pub to: Option<String>,
    /// Opens a request of this kind.
    pub request: Option<String>,
    /// Moves the latest request.
    #[serde(rename = "move")]
    pub action: Option<RequestMove>,
    /// The scene waits while the latest request is pending, and is left out unless it is then in this state.
    pub when: Option<RequestState>,
    /// What the line asks of the host.
    pub steer: Option<Steer>,
}

pub(crate) struct Actor {
    role: Role,
    has_play: bool,
    latest_request: Option<(RequestId, RequestState)>,
}

impl Actor {
    pub(crate) fn new(role: Role) -> Self {
        Self { has_play: !role.scenes.is_empty(), role, latest_request: None }
    }

    pub(crate) fn hear(&mut self, event: &ConversationEvent) {
        let moved = event.request.as_ref().and_then(|request| request.id.clone().zip(request.state));
        self.follow(event.text().unwrap_or_default(), moved);
    }

    /// Keeps its place in the play by what has been said, by anyone.
    pub(crate) fn follow(&mut self, text: &str, moved: Option<(RequestId, RequestState)>) {
        self.latest_request = moved.or(self.latest_request.take());
        if let Some(place) = self.role.scenes.iter().position(|scene| scene.say == text) {
            self.role.scenes.drain(..=place);
        }
    }

    /// `None` leaves the turn to small talk.
    pub(crate) fn reply(&self, turn: &Turn) -> Option<Reply> {
        let asked = if turn.decision.answers.is_empty() { None } else { turn.reply_to.as_ref() };
        if self.has_play && asked.is_none() {
            return Some(self.next_scene().map_or_else(Reply::pass, |scene| self.perform(scene)));
        }
        let about = asked.map_or(turn.decision.topic.as_deref(), ConversationEvent::text)?.to_lowercase();
        let (_, answer) = self.role.answers.iter().find(|(key, _)| about.contains(&key.to_lowercase()))?;
        Some(Reply::saying(answer.clone(), asked.map(|line| line.sender.id.to_string())))
    }

    fn next_scene(&self) -> Option<&Scene> {
        let state = self.latest_request.as_ref().map(|(_, state)| *state);
        let scene = self
            .role
            .scenes
            .iter()
            .find(|scene| scene.when.is_none() || scene.when == state || state == Some(RequestState::Pending))?;
        (scene.by == self.role.seat && (scene.when.is_none() || scene.when == state)).then_some(scene)
    }

    fn perform(&self, scene: &Scene) -> Reply {
        let mut request = RequestRef::default();
        request.kind = scene.request.clone();
        request.action = scene.action;
        if scene.action.is_some() {
            request.id = self.latest_request.as_ref().map(|(id, _)| id.clone());
        }
        Reply {
            act: if scene.request.is_some() { Act::Request } else { Act::Inform },
            request: (scene.request.is_some() || scene.action.is_some()).then_some(request),
            steer: scene.steer,
            ..Reply::saying(scene.say.clone(), scene.to.clone())
        }
    }
}
