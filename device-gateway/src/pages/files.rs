//! The pages' files, from inside the binary.

use std::collections::BTreeMap;

use axum::{
    Router,
    extract::Path,
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Redirect, Response},
    routing::get,
};

use serde_json::json;
use stackchan_protocol::{Language, templates};

use crate::caller::host_in;

const NOBODY: &str = "'none'";

#[derive(rust_embed::Embed)]
#[folder = "web"]
struct Files;

pub(crate) fn routes() -> Router {
    let router = Router::new()
        .route("/", get(async || Redirect::temporary("robot")))
        .route("/words/{page}", get(words))
        .route("/secure", get(async |headers| serve("robot/secure.html", &headers, NOBODY)))
        .route("/web/{*path}", get(async |Path(path): Path<String>, headers| serve(&path, &headers, NOBODY)))
        // A chat app shows it in a frame. It has no button that could be misused.
        .route("/watch", get(async |headers| serve("stage/index.html", &headers, "*")));
    ["stage", "robot", "console"].into_iter().fold(router, |router, page| {
        router
            .route(
                &format!("/{page}"),
                get(async move |headers| serve(&format!("{page}/index.html"), &headers, NOBODY)),
            )
            .route(&format!("/{page}/"), get(async move || Redirect::temporary(&format!("../{page}"))))
    })
}

/// A page's part of the catalogue, in both languages, as a module.
async fn words(Path(file): Path<String>) -> Result<Response, StatusCode> {
    let page = file.strip_suffix(".js").ok_or(StatusCode::NOT_FOUND)?;
    let in_language = |language| {
        let templates = templates(language, &format!("page-{page}")).ok_or(StatusCode::NOT_FOUND)?;
        Ok::<_, StatusCode>(BTreeMap::from_iter(templates))
    };
    let both = json!({ "ja": in_language(Language::Ja)?, "en": in_language(Language::En)? });
    let headers = [(header::CONTENT_TYPE, "text/javascript; charset=utf-8"), (header::CACHE_CONTROL, "no-cache")];
    Ok((headers, format!("export default {both};")).into_response())
}

/// `framers` are the sites that may show it in a frame.
fn serve(path: &str, headers: &HeaderMap, framers: &str) -> Response {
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
    let own = [(header::ETAG, tag), (header::CONTENT_SECURITY_POLICY, policy(&host_in(headers), framers))];
    if is_known {
        (StatusCode::NOT_MODIFIED, fixed, own).into_response()
    } else {
        (fixed, own, file.data).into_response()
    }
}

/// Older Safaris do not count a WebSocket as `'self'`.
fn policy(host: &str, framers: &str) -> String {
    format!(
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; media-src blob:; \
         connect-src 'self' ws://{host} wss://{host}; require-trusted-types-for 'script'; \
         frame-ancestors {framers}; base-uri 'none'; form-action 'none'"
    )
}
