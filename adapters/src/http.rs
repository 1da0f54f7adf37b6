//! Calling the services that the operator has named. An error never quotes what was sent or answered.

use std::{error::Error, time::Duration};

use reqwest::{Method, RequestBuilder, Response, StatusCode, redirect::Policy};
use stackchan_protocol::text;
use url::Url;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);

/// A service's address, with the token that it asks for.
#[derive(Clone)]
pub struct Endpoint {
    http: reqwest::Client,
    url: Url,
    token: Option<String>,
}

impl Endpoint {
    /// Nothing is sent yet. The token goes with each request, as a bearer token.
    pub fn new(url: Url, token: Option<String>) -> Result<Self, String> {
        Ok(Self { http: client_for(&url)?, url, token })
    }

    /// Without its query, which may hold a key.
    pub fn address(&self) -> &str {
        &self.url[..url::Position::AfterPath]
    }

    /// An OpenAI-compatible service may be given by its host, its `/v1`, or the whole route.
    pub(crate) fn openai(&self, route: &str) -> RequestBuilder {
        match self.url.path().trim_end_matches('/') {
            "" => self.request(Method::POST, &format!("/v1{route}"), &[]),
            path if path.ends_with(route) || path.ends_with("/inference") => self.request(Method::POST, "", &[]),
            _ => self.request(Method::POST, route, &[]),
        }
    }

    /// Another route of a chat service, however that was given.
    pub(crate) fn openai_beside(&self, method: Method, route: &str) -> RequestBuilder {
        let mut base = self.clone();
        let path = self.url.path().trim_end_matches('/').trim_end_matches("/chat/completions");
        base.url.set_path(if path.is_empty() { "/v1" } else { path });
        base.request(method, route, &[])
    }

    pub(crate) fn request(&self, method: Method, route: &str, query: &[(&str, &str)]) -> RequestBuilder {
        let mut url = self.url.clone();
        url.set_path(&format!("{}{route}", self.url.path().trim_end_matches('/')));
        for (key, value) in query {
            url.query_pairs_mut().append_pair(key, value);
        }
        self.token.iter().fold(self.http.request(method, url), RequestBuilder::bearer_auth)
    }
}

/// It follows no redirect, which could send the talk or a token to a host that nobody named.
pub(crate) fn client_for(url: &Url) -> Result<reqwest::Client, String> {
    let builder = reqwest::Client::builder().connect_timeout(CONNECT_TIMEOUT).redirect(Policy::none());
    let builder = if url.scheme() == "http" { builder.tls_certs_only([]).no_proxy() } else { builder };
    builder.build().map_err(|why| why.to_string())
}

pub(crate) async fn send(request: RequestBuilder) -> Result<Response, String> {
    let response = request.send().await.map_err(unreachable)?;
    check_status(&response).map(|()| response)
}

pub(crate) fn check_status(response: &Response) -> Result<(), String> {
    check_admitted(response.status())?;
    match (response.status(), response.url().path()) {
        (status, _) if status.is_success() => Ok(()),
        (status, path) => Err(text!("service-status", status, path).in_process_language()),
    }
}

pub(crate) fn check_admitted(status: StatusCode) -> Result<(), String> {
    let is_refused = matches!(status, StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN);
    if is_refused { Err(text!("service-not-admitted", status).in_process_language()) } else { Ok(()) }
}

pub(crate) async fn fetch(request: RequestBuilder, most_bytes: usize) -> Result<Vec<u8>, String> {
    read_body(send(request).await?, most_bytes).await
}

pub(crate) async fn read_body(mut response: Response, most_bytes: usize) -> Result<Vec<u8>, String> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(unreachable)? {
        body.extend_from_slice(&chunk);
        if body.len() > most_bytes {
            return Err(text!("service-too-long", most_bytes).in_process_language());
        }
    }
    Ok(body)
}

pub(crate) fn unreachable(error: reqwest::Error) -> String {
    if error.is_timeout() {
        return text!("service-late").in_process_language();
    }
    let cause = std::iter::successors(error.source(), |cause| (*cause).source()).last().map(ToString::to_string);
    text!("service-unreachable", why = cause.unwrap_or_else(|| error.without_url().to_string())).in_process_language()
}
