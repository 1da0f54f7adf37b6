//! Serves voice messages to devices, piece by piece from the appservice. Knowing a message's address is the right to it.

use std::sync::Arc;

use axum::{
    Router,
    body::Body,
    extract::{Path, State},
    http::{StatusCode, header},
    response::{IntoResponse, Response},
    routing::get,
};

use futures_util::{StreamExt, stream};
use stackchan_link::MEDIA_PATH;
use stackchan_protocol::text;

use tokio::sync::{Semaphore, mpsc};

use crate::{
    engine::{self, Message},
    line::Line,
    room_file::{Piece, fetch_piece},
};

/// Pieces on the link at once, which leaves it room for the talk.
const MOST_PIECES: usize = 4;

#[derive(Clone)]
struct Media {
    engine: mpsc::Sender<Message>,
    pieces: Arc<Semaphore>,
}

pub(crate) fn routes(engine: mpsc::Sender<Message>) -> Router {
    let media = Media { engine, pieces: Arc::new(Semaphore::new(MOST_PIECES)) };
    Router::new().route(&format!("{MEDIA_PATH}/{{id}}"), get(serve)).with_state(media)
}

async fn serve(State(media): State<Media>, Path(id): Path<String>) -> Result<Response, (StatusCode, String)> {
    // A picture's id is no secret, and so gives no right to it.
    if !id.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return Err((StatusCode::NOT_FOUND, text!("problem-no-file").in_process_language()));
    }
    let unlinked = (StatusCode::SERVICE_UNAVAILABLE, text!("problem-unlinked").in_process_language());
    let line = engine::look(&media.engine, |engine| engine.line().ok()).await.flatten().ok_or(unlinked)?;
    let first = media.piece(&line, &id, 0).await.map_err(|why| (StatusCode::NOT_FOUND, why))?;
    let size = first.size;
    let rest = stream::try_unfold(first.bytes.len(), move |offset| {
        let media = media.clone();
        let line = line.clone();
        let id = id.clone();
        async move {
            if offset >= size {
                return Ok::<_, String>(None);
            }
            let bytes = media.piece(&line, &id, offset).await?.bytes;
            let next = offset + bytes.len();
            Ok((!bytes.is_empty()).then_some((bytes, next)))
        }
    });
    let headers = [
        (header::CONTENT_TYPE, first.mime_type),
        (header::CONTENT_LENGTH, size.to_string()),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff".to_owned()),
        (header::CONTENT_SECURITY_POLICY, "sandbox".to_owned()),
        (header::CACHE_CONTROL, "no-store".to_owned()),
    ];
    Ok((headers, Body::from_stream(stream::iter([Ok(first.bytes)]).chain(rest))).into_response())
}

impl Media {
    async fn piece(&self, line: &Line, id: &str, offset: usize) -> Result<Piece, String> {
        let _place = self.pieces.acquire().await;
        fetch_piece(line, id, offset).await
    }
}
