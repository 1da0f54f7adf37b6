//! Keeps one robot's memory, notes and budget for its ghost, in the gateway of this process.

use std::sync::Arc;

use futures_util::future::BoxFuture;
use serde_json::Value;
use stackchan_adapters::{Keeper, Notes, Picture, Recollection, Spent};
use stackchan_gateway::{LocalDoor, Recalled, api::GhostUse};
use stackchan_protocol::{AgentId, ConversationEvent, ConversationId};
use tokio::runtime::Handle;

use super::{library::Library, minds::Minds, services::LiveServices};

pub(super) struct VenueKeeper {
    pub(super) agent: AgentId,
    /// The one that the operator has given it.
    pub(super) name: Option<String>,
    pub(super) door: LocalDoor,
    pub(super) library: Arc<Library>,
    pub(super) minds: Arc<Minds>,
    pub(super) runtime: Handle,
}

impl Keeper for VenueKeeper {
    fn recall<'a>(&'a self, conversation: &'a ConversationId) -> BoxFuture<'a, Option<Recollection>> {
        Box::pin(async {
            let Recalled { summary, events, acquaintances, ticket, .. } =
                self.door.recall(self.agent.clone(), conversation.clone()).await?;
            let door = self.door.clone();
            let mut recollection = Recollection::default();
            recollection.summary = summary;
            recollection.events = events;
            recollection.acquaintances = acquaintances;
            recollection.keep_summary = Some(Box::new(|text, through| {
                tokio::spawn(async move { door.keep_summary(ticket, text, through).await });
            }));
            Some(recollection)
        })
    }

    fn notes<'a>(&'a self, conversation: &'a ConversationId) -> BoxFuture<'a, Vec<Arc<Notes>>> {
        Box::pin(self.library.notes_for(&self.door, &self.agent, self.name.as_deref(), conversation))
    }

    fn picture<'a>(&'a self, line: &'a ConversationEvent) -> BoxFuture<'a, Option<Picture>> {
        Box::pin(async {
            let file = self.door.picture(self.agent.clone(), line.conversation_id.clone(), line.key()).await;
            let file = file.inspect_err(|why| tracing::warn!("{} is not shown a picture: {why}", self.agent)).ok()?;
            Some(Picture { mime_type: file.mime_type, bytes: file.bytes })
        })
    }

    fn count(&self, model: &str, spent: Spent) {
        let door = self.door.clone();
        let more = use_today(&self.minds, model, spent);
        self.runtime.spawn(async move { door.count_use(more).await });
    }

    fn is_spent<'a>(&'a self, model: &'a str) -> BoxFuture<'a, bool> {
        let nothing = use_today(&self.minds, model, Spent::default());
        Box::pin(async {
            nothing.daily_tokens.is_some() && self.door.count_use(nothing).await.is_some_and(|sum| sum.is_spent())
        })
    }

    fn note_prompt(&self, messages: &[Value]) {
        let door = self.door.clone();
        let agent = self.agent.clone();
        let messages = messages.to_vec();
        self.runtime.spawn(async move { door.note_prompt(agent, messages).await });
    }
}

/// Has the gateway show each ghost with today's figures, whether or not it is used.
pub(super) async fn keep_the_date(mut services: LiveServices, door: LocalDoor) {
    loop {
        let minds = services.borrow_and_update().minds.clone();
        for ghost in minds.iter() {
            door.count_use(use_today(&minds, &ghost.name, Spent::default())).await;
        }
        tokio::select! {
            () = tokio::time::sleep(std::time::Duration::from_secs(60)) => {}
            Ok(()) = services.changed() => {}
        }
    }
}

/// The day that a ghost's use is counted for.
pub(crate) fn today() -> String {
    jiff::ZonedDateTime::now().date().to_string()
}

fn use_today(minds: &Minds, model: &str, spent: Spent) -> GhostUse {
    let mut used = GhostUse::default();
    used.ghost = model.to_owned();
    used.day = today();
    used.tokens = spent.tokens;
    used.requests = spent.requests;
    used.lost_turns = spent.lost_turns;
    used.daily_tokens = minds.iter().find(|ghost| ghost.name == model).and_then(|ghost| ghost.daily_tokens);
    used
}
