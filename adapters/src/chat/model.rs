//! A chat service, with what has been learnt of it and whether it is warm.

use std::{
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use reqwest::{Response, StatusCode};
use serde_json::{Map, Value};
use stackchan_speech::Reasoning;
use tokio::time::Instant;

use super::{dialect::Dialect, service::ChatService, template::Template};
use crate::{
    http,
    keeper::{Keeper, Spent},
};

/// Ollama unloads a model after five idle minutes.
const STAYS_WARM: Duration = Duration::from_secs(240);
/// Japanese takes about half of this.
const TOKENS_PER_SECOND_OF_SPEECH: u64 = 16;
const TOKENS_TO_REASON: u64 = 2048;
/// Until it is known whether it reasons, and for the arguments of a tool.
const SPARE_TOKENS: u64 = 256;
const REFUSAL_BYTES: usize = 64 * 1024;

/// A mind that all the robots with this ghost share.
pub struct Model {
    name: String,
    service: ChatService,
    manner: Manner,
    learnt: Mutex<Learnt>,
    warming: tokio::sync::Mutex<()>,
}

/// How a model is used.
#[derive(Clone)]
#[non_exhaustive]
pub struct Manner {
    /// The longest that one of its lines may take to say.
    pub speaking_time: Duration,
    /// In place of the usual one.
    pub template: Option<Template>,
    /// Whether it is asked to sum up what is older than its window.
    pub summarises: bool,
    /// Whether it is asked something every few minutes, so that it stays loaded.
    pub is_kept_warm: bool,
    /// It reasons, and marks only the end of that.
    pub reasons: bool,
    /// It is sent the pictures that people ask about.
    pub sees: bool,
}

#[derive(Default)]
struct Learnt {
    dialect: Dialect,
    /// `None` until it has given one whole answer.
    reasoning: Option<Reasoning>,
    /// When it last answered, unless it has been late since.
    warm_at: Option<Instant>,
}

impl Default for Manner {
    fn default() -> Self {
        Self {
            speaking_time: Duration::from_secs(15),
            template: None,
            summarises: true,
            is_kept_warm: false,
            reasons: false,
            sees: false,
        }
    }
}

impl Model {
    /// `name` is what the owner calls it.
    pub fn new(name: String, service: ChatService, manner: Manner) -> Self {
        let learnt = Learnt { reasoning: manner.reasons.then_some(Reasoning::Unmarked), ..Learnt::default() };
        Self { name, service, manner, learnt: learnt.into(), warming: Default::default() }
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn manner(&self) -> &Manner {
        &self.manner
    }

    pub(super) fn persona(&self) -> Option<&str> {
        self.service.persona.as_deref()
    }

    /// Whether what it writes may be reasoning, until a tag or the end of its answer shows otherwise.
    pub(super) fn may_reason_unmarked(&self) -> bool {
        matches!(self.learnt().reasoning, None | Some(Reasoning::Unmarked))
    }

    pub(super) fn is_known_to_reason_unmarked(&self) -> bool {
        self.learnt().reasoning == Some(Reasoning::Unmarked)
    }

    /// It has written a piece. `reasoning` is what its answer has shown for certain.
    pub(super) fn note_piece(&self, reasoning: Option<Reasoning>) {
        let mut learnt = self.learnt();
        learnt.warm_at = Some(Instant::now());
        learnt.reasoning = learnt.reasoning.max(reasoning);
    }

    /// `None` if it is warm. Otherwise the caller is the only one to warm it, for as long as it holds this.
    pub(super) async fn turn_to_warm(&self) -> Option<tokio::sync::MutexGuard<'_, ()>> {
        let turn = self.warming.lock().await;
        let is_warm = self.learnt().warm_at.is_some_and(|at| !self.manner.is_kept_warm || at.elapsed() < STAYS_WARM);
        (!is_warm).then_some(turn)
    }

    /// It may have been unloaded.
    pub(crate) fn note_late(&self) {
        self.learnt().warm_at = None;
    }

    fn learnt(&self) -> MutexGuard<'_, Learnt> {
        self.learnt.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) async fn send(
        &self,
        messages: &[Value],
        tools: &[Value],
        keeper: &dyn Keeper,
    ) -> Result<Response, String> {
        let mut dialect = self.learnt().dialect.clone();
        let most_tokens = self.most_tokens(!tools.is_empty());
        loop {
            let fields = dialect.fields(most_tokens, &self.service.options);
            let sent: Vec<_> = fields.iter().map(|(name, _)| *name).collect();
            let mut body = Map::from_iter([("stream".to_owned(), true.into())]);
            body.extend(self.service.model.clone().map(|model| ("model".to_owned(), model.into())));
            body.extend(fields.into_iter().map(|(name, value)| (name.to_owned(), value)));
            body.extend(self.service.options.clone());
            body.extend((!tools.is_empty()).then(|| ("tools".to_owned(), tools.into())));
            body.insert("messages".to_owned(), messages.into());
            keeper.count(&self.name, Spent { requests: 1, ..Spent::default() });
            let response = self
                .service
                .endpoint
                .openai("/chat/completions")
                .json(&body)
                .send()
                .await
                .map_err(http::unreachable)?;
            let Err(why) = http::check_status(&response) else {
                self.learnt().dialect = dialect;
                return Ok(response);
            };
            let is_about_the_request =
                matches!(response.status(), StatusCode::BAD_REQUEST | StatusCode::UNPROCESSABLE_ENTITY);
            let refusal = http::read_body(response, REFUSAL_BYTES).await.unwrap_or_default();
            if !is_about_the_request || !dialect.heed(&String::from_utf8_lossy(&refusal), &sent) {
                return Err(why);
            }
        }
    }

    fn most_tokens(&self, has_tools: bool) -> u64 {
        let to_speak = self.manner.speaking_time.as_secs().max(4) * TOKENS_PER_SECOND_OF_SPEECH;
        match self.learnt().reasoning {
            Some(Reasoning::None) if !has_tools => to_speak,
            None | Some(Reasoning::None) => to_speak + SPARE_TOKENS,
            Some(Reasoning::Marked | Reasoning::Unmarked) => to_speak + TOKENS_TO_REASON,
        }
    }
}
