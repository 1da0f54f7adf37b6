use std::sync::Arc;

use crate::chat::{ChatService, Manner, Model};

/// What makes up a ghost's lines.
#[derive(Clone)]
#[non_exhaustive]
pub enum Mind {
    /// Small talk, with no network.
    Scripted,
    /// A language model, used in the usual manner.
    Chat(ChatService),
    /// One with a manner of its own, which several ghosts can share.
    Model(Arc<Model>),
}

impl Mind {
    /// `None` for the scripted one.
    pub(super) fn into_model(self, name: &str) -> Option<Arc<Model>> {
        match self {
            Self::Scripted => None,
            Self::Chat(service) => Some(Arc::new(Model::new(name.to_owned(), service, Manner::default()))),
            Self::Model(model) => Some(model),
        }
    }
}
