//! A ghost's calls of tools. Each is a private request of the robot to itself, so that the gateway checks the grant, a
//! person approves what the charter says they must, and every step is in the record.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use serde_json::{Map, Value};
use stackchan_protocol::{
    Act, ConversationEvent, ConversationId, DeviceFrame, Draft, ErrorCode, Language, ParticipantId, RequestId,
    RequestMove, RequestRef, RequestState, Text, text,
};

use super::wire::{Outcome, Wire};
use crate::{chat::ToolCall, reply::private_draft, tools::ToolServer};

const MOST_WAITING: usize = 16;

#[derive(Clone)]
pub(super) struct Errands {
    servers: Arc<[Arc<ToolServer>]>,
    wire: Wire,
    /// Those that wait for a person's approval.
    waiting: Arc<Mutex<BTreeMap<(ConversationId, RequestId), Call>>>,
}

#[derive(Clone, PartialEq)]
struct Call {
    tool: String,
    arguments: Map<String, Value>,
}

struct Errand {
    conversation: ConversationId,
    you: ParticipantId,
    wire: Wire,
}

impl Errands {
    pub(super) fn new(servers: Vec<Arc<ToolServer>>, wire: Wire) -> Self {
        Self { servers: servers.into(), wire, waiting: Arc::default() }
    }

    pub(super) fn servers(&self) -> &[Arc<ToolServer>] {
        &self.servers
    }

    pub(super) fn definitions(&self) -> Vec<Value> {
        self.servers.iter().flat_map(|server| server.definitions()).cloned().collect()
    }

    /// What the model is told of its call. A call that has begun is carried to its end even if the turn is not.
    pub(super) async fn call(
        &self,
        conversation: &ConversationId,
        you: &ParticipantId,
        asked: &ToolCall,
        language: Language,
    ) -> String {
        let arguments =
            if asked.arguments.trim().is_empty() { Ok(Map::new()) } else { serde_json::from_str(&asked.arguments) };
        let (Some(server), Ok(arguments)) = (self.server_of(&asked.name), arguments) else {
            return text!("adapter-tool-bad-call").in_language(language);
        };
        let errand = Errand { conversation: conversation.clone(), you: you.clone(), wire: self.wire.clone() };
        let call = Call { tool: asked.name.clone(), arguments };
        let errands = self.clone();
        let told = tokio::spawn(async move { errands.ask_and_run(&errand, &server, call).await }).await;
        told.map_or_else(|why| why.to_string(), |told| told.in_language(language))
    }

    /// Goes on with a call that a person has approved or rejected.
    pub(super) fn hear(
        &self,
        you: &ParticipantId,
        event: &ConversationEvent,
    ) -> Option<impl Future<Output = ()> + use<>> {
        let request = event.request.as_ref().filter(|request| event.private && request.by.is_some())?;
        let server = self.server_of(request.tool.as_deref()?)?;
        let id = request.id.clone()?;
        let state = request.state?;
        let call = self.waiting().remove(&(event.conversation_id.clone(), id.clone()));
        let errand = Errand { conversation: event.conversation_id.clone(), you: you.clone(), wire: self.wire.clone() };
        Some(async move {
            match (state, call) {
                (RequestState::Approved, Some(call)) => {
                    errand.run(&server, &id, call).await;
                    errand.wire.send(DeviceFrame::RaiseHand { conversation_id: errand.conversation.clone() }).await;
                }
                (RequestState::Approved, None) => {
                    let why = text!("service-call-forgotten").in_process_language();
                    errand.give_up(&id, &why).await;
                }
                (RequestState::Rejected, _) => drop(errand.make(&id, RequestMove::Withdraw, "").await),
                _ => {}
            }
        })
    }

    async fn ask_and_run(&self, errand: &Errand, server: &ToolServer, call: Call) -> Text {
        let waits = text!("adapter-tool-waits");
        let is_asked_already =
            self.waiting().iter().any(|((place, _), other)| *place == errand.conversation && *other == call);
        if is_asked_already {
            return waits;
        }
        if self.waiting().len() >= MOST_WAITING {
            return refused(&call.tool, &text!("service-calls-waiting", most = MOST_WAITING).in_process_language());
        }
        let id = match errand.open(&call).await {
            Ok(Some(id)) => id,
            Ok(None) => return refused(&call.tool, ""),
            Err(why) => return refused(&call.tool, &why.message),
        };
        let key = (errand.conversation.clone(), id.clone());
        self.waiting().insert(key.clone(), call.clone());
        let approved = errand.make(&id, RequestMove::Approve, "").await;
        if approved.as_ref().is_err_and(|why| why.code == ErrorCode::WrongMove) {
            tracing::info!("{} waits for: stackchan-bridge requests approve {id}", errand.you);
            return waits;
        }
        self.waiting().remove(&key);
        match approved {
            Ok(_) => errand.run(server, &id, call).await,
            Err(why) => refused(&call.tool, &why.message),
        }
    }

    fn server_of(&self, tool: &str) -> Option<Arc<ToolServer>> {
        self.servers.iter().find(|server| server.tools().iter().any(|own| own == tool)).cloned()
    }

    fn waiting(&self) -> MutexGuard<'_, BTreeMap<(ConversationId, RequestId), Call>> {
        self.waiting.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Errand {
    async fn open(&self, call: &Call) -> Outcome {
        let mut request = RequestRef::default();
        request.tool = Some(call.tool.clone());
        self.wire.submit(self.draft(Act::Request, call.arguments.clone().into(), request)).await
    }

    async fn run(&self, server: &ToolServer, id: &RequestId, call: Call) -> Text {
        if let Err(why) = self.make(id, RequestMove::Start, "").await {
            self.give_up(id, &why.message).await;
            return refused(&call.tool, &why.message);
        }
        match server.call(&call.tool, call.arguments).await {
            Ok(result) => {
                let _ = self.make(id, RequestMove::Complete, &result).await;
                Text::verbatim(result)
            }
            Err(why) => {
                tracing::warn!("the tool {} has failed; `stackchan-bridge trace {id}` says why", call.tool);
                self.give_up(id, &why).await;
                text!("adapter-tool-failed", why)
            }
        }
    }

    /// A request that has failed stays open until its asker withdraws it.
    async fn give_up(&self, id: &RequestId, why: &str) {
        let _ = self.make(id, RequestMove::Fail, why).await;
        let _ = self.make(id, RequestMove::Withdraw, "").await;
    }

    async fn make(&self, id: &RequestId, action: RequestMove, words: &str) -> Outcome {
        let mut request = RequestRef::default();
        request.id = Some(id.clone());
        request.action = Some(action);
        self.wire.submit(self.draft(Act::Inform, words.into(), request)).await
    }

    fn draft(&self, act: Act, content: Value, request: RequestRef) -> Draft {
        let mut draft = private_draft(self.conversation.clone(), &self.you, act, content);
        draft.request = Some(request);
        draft
    }
}

fn refused(tool: &str, why: &str) -> Text {
    tracing::warn!("the tool {tool} was not run: {why}");
    text!("adapter-tool-refused")
}
