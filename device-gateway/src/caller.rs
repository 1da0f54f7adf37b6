//! What an HTTP request says of whoever has sent it.

use axum::{
    Json,
    extract::Request,
    http::{HeaderMap, StatusCode, Uri, header, uri::Authority},
    middleware::Next,
    response::{IntoResponse, Response},
};
use stackchan_protocol::Language;

use crate::{
    api::{ApiError, ApiErrorCode},
    denial::Denial,
};
const HOST_BYTES: usize = 260;

/// The gateway's address as the caller knows it.
pub(crate) fn host_in(headers: &HeaderMap) -> String {
    let host = headers.get(header::HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    host.filter(|host| host.as_str().len() <= HOST_BYTES).map_or("localhost".to_owned(), |host| host.to_string())
}

/// By `?lang=`, since a page cannot set a socket's headers, or else by `Accept-Language`.
pub(crate) fn language_of(uri: &Uri, headers: &HeaderMap) -> Language {
    let asked = uri.query().unwrap_or_default().split('&').find_map(|pair| pair.strip_prefix("lang="));
    Language::of_tag(asked.or_else(|| headers.get(header::ACCEPT_LANGUAGE)?.to_str().ok()).unwrap_or_default())
}

/// Puts a route's denial into the caller's language.
pub(crate) async fn translate(request: Request, next: Next) -> Response {
    let language = language_of(request.uri(), request.headers());
    // Only browsers send it.
    let is_for_a_page = request.headers().contains_key(header::ORIGIN);
    let mut response = next.run(request).await;
    response.extensions_mut().remove::<Denial>().map_or(response, |denial| respond(&denial, language, is_for_a_page))
}

fn respond(denial: &Denial, language: Language, is_for_a_page: bool) -> Response {
    (status_of(denial.code()), Json(denial.to_json(language, is_for_a_page))).into_response()
}

impl IntoResponse for Denial {
    fn into_response(self) -> Response {
        let mut response = respond(&self, Language::En, false);
        response.extensions_mut().insert(self);
        response
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        (status_of(self.code), Json(self)).into_response()
    }
}

fn status_of(code: ApiErrorCode) -> StatusCode {
    match code {
        ApiErrorCode::BadRequest => StatusCode::BAD_REQUEST,
        ApiErrorCode::Unauthorized => StatusCode::UNAUTHORIZED,
        ApiErrorCode::NotFound => StatusCode::NOT_FOUND,
        ApiErrorCode::Refused => StatusCode::CONFLICT,
        ApiErrorCode::Forbidden => StatusCode::FORBIDDEN,
        ApiErrorCode::RateLimited => StatusCode::TOO_MANY_REQUESTS,
        ApiErrorCode::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
    }
}
