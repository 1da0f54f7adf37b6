//! What the console's set-up asks of the venue: finding things, trying them, and writing them into `config.toml`.
//!
//! It can name servers, but never a program or a variable, so the operator's token runs nothing on this machine.

mod account;
mod charters;
mod listening;
mod minds;
mod robots;
mod service;
mod venue;
mod view;
mod voices;

use std::{net::SocketAddr, sync::Arc};

use anyhow::Result;
use serde::Deserialize;
use serde_json::{Value, json};
use stackchan_link::Level;
use stackchan_protocol::{Language, Text, text};
use tokio::sync::RwLock;

use self::service::{Advised, Service};
use crate::{live::Settings, words::describe_error};

pub(crate) struct SetUp {
    settings: Arc<Settings>,
    bound: SocketAddr,
    /// It has started with no charter and no Matrix.
    is_bare: bool,
    /// Written for the whole of a sign-in, whose session is in the folder before its device is ready.
    signing_in: RwLock<()>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Request {
    Question(Question),
    Change(Change),
}

/// It changes nothing, and ends when its asker hangs up.
#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "camelCase")]
enum Question {
    View,
    FindMinds,
    ListModels(Service),
    TryMind(Service),
    Audition(minds::Chat),
    FindVoices,
    TryVoice(voices::Choice),
    TryListening(Service),
    FindRobots,
    TryAccount,
    ReadCharter { text: String },
    CheckCharter { charter: Value },
    CharterFiles,
}

/// It is carried through, even if its asker hangs up.
#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "camelCase")]
enum Change {
    Reload,
    Finish,
    SetVenue {
        name: Option<String>,
        language: Language,
    },
    UseMind {
        name: String,
        #[serde(flatten)]
        service: Service,
    },
    PreferMind {
        name: String,
    },
    RemoveMind {
        name: String,
    },
    UseVoice(voices::Choice),
    RemoveVoice {
        name: String,
    },
    UseListening(Service),
    RemoveListening,
    SetHttps {
        on: bool,
    },
    SetShakeAdmits {
        on: bool,
    },
    SetPermission {
        who: String,
        level: Option<Level>,
    },
    SetRetention {
        span: Option<String>,
    },
    AddRobot {
        address: Option<String>,
        name: Option<String>,
        code: Option<String>,
    },
    SignIn(account::Form),
    TakeUpAccount,
    SignOut,
}

impl SetUp {
    pub(crate) fn new(settings: Arc<Settings>, bound: SocketAddr, is_bare: bool) -> Self {
        Self { settings, bound, is_bare, signing_in: RwLock::default() }
    }

    pub(crate) fn into_handler(self) -> stackchan_gateway::SetUp {
        let set_up = Arc::new(self);
        Arc::new(move |request, language| Box::pin(set_up.clone().handle(request, language)))
    }

    async fn handle(self: Arc<Self>, request: Value, language: Language) -> Result<Value, Text> {
        // The parser's own words could quote a key.
        let request = serde_json::from_value(request).map_err(|_| text!("setup-bad-request"))?;
        let outcome = match request {
            Request::Question(question) => self.answer(question, language).await,
            Request::Change(change) => {
                let carried_out =
                    tokio::spawn(async move { self.carry_out(change).await.and_then(|()| view::of(&self)) });
                carried_out.await.unwrap_or_else(|why| Err(why.into()))
            }
        };
        outcome
            .map_err(|why| why.downcast().map_or_else(|why| Text::verbatim(describe_error(&why)), |Advised(text)| text))
    }

    async fn answer(&self, question: Question, language: Language) -> Result<Value> {
        let settings = &self.settings;
        match question {
            Question::View => view::of(self),
            Question::FindMinds => Ok(minds::find(settings).await),
            Question::ListModels(service) => Ok(json!(minds::list(settings, &service).await?)),
            Question::TryMind(service) => minds::try_out(settings, &service, language).await,
            Question::Audition(chat) => minds::audition(settings, chat).await,
            Question::FindVoices => Ok(voices::find(settings).await),
            Question::TryVoice(choice) => voices::try_out(settings, &choice, language).await,
            Question::TryListening(service) => listening::try_out(settings, &service).await,
            Question::FindRobots => robots::find(settings).await,
            Question::TryAccount => {
                drop(self.signing_in.read().await);
                account::try_out(settings).await
            }
            Question::ReadCharter { text } => charters::read(&text),
            Question::CheckCharter { charter } => charters::check(charter),
            Question::CharterFiles => Ok(charters::files(settings.folder())),
        }
    }

    async fn carry_out(&self, change: Change) -> Result<()> {
        let settings = &self.settings;
        match change {
            Change::Reload => settings.reload().await,
            Change::Finish => venue::finish(settings).await,
            Change::SetVenue { name, language } => venue::name(settings, name.as_deref(), language).await,
            Change::UseMind { name, service } => minds::take(settings, &name, &service).await,
            Change::PreferMind { name } => minds::prefer(settings, &name).await,
            Change::RemoveMind { name } => service::remove(settings, "ghost", &name).await,
            Change::UseVoice(choice) => voices::take(settings, &choice).await,
            Change::RemoveVoice { name } => service::remove(settings, "voice", &name).await,
            Change::UseListening(service) => listening::take(settings, &service).await,
            Change::RemoveListening => listening::remove(settings).await,
            Change::SetHttps { on } => venue::set(settings, "https", "on", Some(on)).await,
            Change::SetShakeAdmits { on } => venue::set(settings, "gateway", "shake_admits", Some(on)).await,
            Change::SetPermission { who, level } => venue::permit(settings, &who, level).await,
            Change::SetRetention { span } => venue::set(settings, "gateway", "retention", span).await,
            Change::AddRobot { address, name, code } => robots::add(settings, address.as_deref(), name, code).await,
            Change::SignIn(form) => {
                let _alone = self.signing_in.write().await;
                account::sign_in(settings, form).await
            }
            Change::TakeUpAccount => {
                let _alone = self.signing_in.write().await;
                account::take_up(settings).await
            }
            Change::SignOut => account::sign_out(settings).await,
        }
    }
}
