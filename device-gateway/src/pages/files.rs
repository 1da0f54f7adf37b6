//! The pages' files, from inside the binary.

use axum::{
    Router,
    extract::Path,
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Redirect, Response},
    routing::get,
};

use crate::socket::host_in;

#[derive(rust_embed::Embed)]
#[folder = "web"]
struct Files;

pub(crate) fn routes() -> Router {
    let router = Router::new()
        .route("/", get(async || Redirect::temporary("robot")))
        .route("/web/{*path}", get(async |Path(path): Path<String>, headers| serve(&path, &headers)));
    ["stage", "robot", "console"].into_iter().fold(router, |router, page| {
        router
            .route(&format!("/{page}"), get(async move |headers| serve(&format!("{page}/index.html"), &headers)))
            .route(&format!("/{page}/"), get(async move || Redirect::temporary(&format!("../{page}"))))
    })
}

fn serve(path: &str, headers: &HeaderMap) -> Response {
    let kind = match path.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => return StatusCode::NOT_FOUND.into_response(),
    };
    let Some(file) = Files::get(path) else { return StatusCode::NOT_FOUND.into_response() };
    let tag = format!("\"{}\"", hex::encode(&file.metadata.sha256_hash()[..12]));
    let is_known = headers.get(header::IF_NONE_MATCH).is_some_and(|known| *known == *tag);
    let fixed = [
        (header::CONTENT_TYPE, kind),
        (header::CACHE_CONTROL, "no-cache"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
    ];
    let own = [(header::ETAG, tag), (header::CONTENT_SECURITY_POLICY, policy(&host_in(headers)))];
    if is_known {
        (StatusCode::NOT_MODIFIED, fixed, own).into_response()
    } else {
        (fixed, own, file.data).into_response()
    }
}

/// Older Safaris do not count a WebSocket as `'self'`.
fn policy(host: &str) -> String {
    format!(
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; media-src blob:; \
         connect-src 'self' ws://{host} wss://{host}; require-trusted-types-for 'script'; \
         frame-ancestors 'none'; base-uri 'none'; form-action 'none'"
    )
}
