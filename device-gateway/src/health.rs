//! Routes for a supervisor and for Prometheus. They need no token, and tell nothing of what is said.

use std::time::Duration;

use axum::{
    Router,
    extract::State,
    http::{StatusCode, header},
    response::IntoResponse,
    routing::get,
};
use tokio::{sync::mpsc, time::timeout};

use crate::{
    engine::{self, Engine, Message},
    metrics,
};

/// The engine answers once the disk has, so this also catches a disk that hangs.
const PATIENCE: Duration = Duration::from_secs(5);

pub(crate) fn routes(engine: mpsc::Sender<Message>) -> Router {
    Router::new()
        .route("/health/live", get(live))
        .route("/health/ready", get(async || "ready\n"))
        .route("/metrics", get(metrics))
        .with_state(engine)
}

async fn live(State(engine): State<mpsc::Sender<Message>>) -> Result<&'static str, StatusCode> {
    let answer = timeout(PATIENCE, engine::look(&engine, |_| "live\n")).await;
    answer.ok().flatten().ok_or(StatusCode::SERVICE_UNAVAILABLE)
}

async fn metrics(State(engine): State<mpsc::Sender<Message>>) -> Result<impl IntoResponse, StatusCode> {
    let status =
        engine::look(&engine, Engine::status).await.and_then(Result::ok).ok_or(StatusCode::SERVICE_UNAVAILABLE)?;
    Ok(([(header::CONTENT_TYPE, prometheus::TEXT_FORMAT)], metrics::as_text(&status)))
}
