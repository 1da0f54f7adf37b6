use serde_json::{Map, Value};

use crate::http::Endpoint;

/// A language model behind an OpenAI-compatible chat endpoint.
#[derive(Clone)]
pub struct ChatService {
    /// Its host, its `/v1`, or the whole route.
    pub endpoint: Endpoint,
    /// Left out of the request if `None`, for a service that has only one.
    pub model: Option<String>,
    /// It goes to the service, and nowhere else.
    pub persona: Option<String>,
    /// Further fields of each request.
    pub options: Map<String, Value>,
}
