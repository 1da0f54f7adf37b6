//! Agent Cards, for anyone on the network: the venue's own, and the public part of each agent's.

use axum::{
    Json, Router,
    extract::{Path, State},
    http::{HeaderMap, StatusCode},
    routing::get,
};
use stackchan_protocol::{AuthRequirement, CARD_PATH, StackChanAgentCard, SupportedTransport, VenueName};
use tokio::sync::{mpsc, watch};

use crate::{
    DEVICE_PATH,
    caller::host_in,
    engine::{self, Engine, Message},
};

#[derive(Clone)]
struct Cards {
    engine: mpsc::Sender<Message>,
    venue: watch::Receiver<VenueName>,
}

type Reply<T> = Result<Json<T>, StatusCode>;

pub(crate) fn routes(engine: mpsc::Sender<Message>, venue: watch::Receiver<VenueName>) -> Router {
    Router::new()
        .route(CARD_PATH, get(of_venue))
        .route("/.well-known/stackchan-agents.json", get(of_all))
        .route("/.well-known/stackchan-agents/{file}", get(of_one))
        .with_state(Cards { engine, venue })
}

async fn of_venue(State(cards): State<Cards>, headers: HeaderMap) -> Reply<StackChanAgentCard> {
    let venue = cards.venue.borrow().clone();
    let id = venue.as_str().trim_start_matches('@').parse().map_err(|_| StatusCode::NOT_FOUND)?;
    let mut card = StackChanAgentCard::new(id, venue.as_str());
    card.capabilities.ghost = Some(false);
    let url = Some(format!("ws://{}{DEVICE_PATH}", host_in(&headers)));
    card.supported_transports.push(SupportedTransport { kind: "gateway".to_owned(), url });
    card.supported_transports.extend(cards.look(by_matrix).await?);
    card.auth_requirements.push(AuthRequirement { kind: "joinCode".to_owned() });
    Ok(Json(card))
}

async fn of_all(State(cards): State<Cards>) -> Reply<Vec<StackChanAgentCard>> {
    let (mut all, way) = cards.look(|engine| (engine.public_cards(), by_matrix(engine))).await?;
    all.iter_mut().for_each(|card| card.supported_transports.extend(way.clone()));
    Ok(Json(all))
}

async fn of_one(cards: State<Cards>, Path(file): Path<String>) -> Reply<StackChanAgentCard> {
    let is_it = |card: &StackChanAgentCard| file.strip_suffix(".json") == Some(card.agent_id.as_str());
    of_all(cards).await?.0.into_iter().find(is_it).map(Json).ok_or(StatusCode::NOT_FOUND)
}

/// From outside, a venue's agents are reached by inviting its host.
fn by_matrix(engine: &Engine) -> Option<SupportedTransport> {
    let url = format!("matrix:u/{}", engine.host_user()?.trim_start_matches('@'));
    Some(SupportedTransport { kind: "matrix".to_owned(), url: Some(url) })
}

impl Cards {
    async fn look<T: Send + 'static>(&self, look: impl FnOnce(&Engine) -> T + Send + 'static) -> Result<T, StatusCode> {
        engine::look(&self.engine, look).await.ok_or(StatusCode::SERVICE_UNAVAILABLE)
    }
}
