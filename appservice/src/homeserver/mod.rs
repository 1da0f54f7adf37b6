//! Requests to the homeserver: as the appservice, as one of its users, or as an ordinary account.

mod clock;
mod error;

use std::{
    borrow::Cow,
    collections::HashSet,
    sync::{Arc, Mutex},
    time::{Duration, SystemTime},
};

pub(crate) use error::RequestError;
use reqwest::StatusCode;
use ruma::{
    DeviceId, OwnedDeviceId, OwnedServerName, OwnedUserId, UserId,
    api::{
        AppserviceUserIdentity, IncomingResponse, MatrixVersion, OutgoingRequest, OutgoingRequestAppserviceExt,
        SupportedVersions,
        auth_scheme::{AuthScheme, SendAccessToken},
        client::{account::register, device::update_device},
        path_builder::VersionHistory,
    },
};
use serde::Deserialize;
use stackchan_protocol::text;
use url::Url;

use self::clock::{Moment, Reading};
use crate::{Registration, lock, metrics, rate_limit::RateLimit};

/// Every user has this device. With one, the homeserver remembers transaction ids across its own restarts.
const DEVICE: &str = "STACKCHAN";
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// Joining a room on another server can be slow.
const TIMEOUT: Duration = Duration::from_secs(45);
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(300);
/// The state of a room with tens of thousands of members.
const ANSWER_BYTES: usize = 64 * 1024 * 1024;

pub(crate) struct Homeserver {
    pub(crate) url: Url,
    pub(crate) name: OwnedServerName,
    pub(crate) role: Role,
    http: reqwest::Client,
    /// Assumed rather than asked for: what a server lists says little about what it can do.
    versions: SupportedVersions,
    ready_users: Mutex<HashSet<OwnedUserId>>,
    clock: Mutex<Option<Reading>>,
}

/// Who the bridge is to the homeserver.
pub(crate) enum Role {
    Appservice(Registration),
    Account { user: OwnedUserId, device: OwnedDeviceId, token: String, limit: Arc<RateLimit> },
}

#[derive(Deserialize)]
struct ErrorBody {
    errcode: String,
    #[serde(default)]
    error: String,
    retry_after_ms: Option<u64>,
    /// Where the user can accept the homeserver's terms.
    consent_uri: Option<String>,
    /// What the appservice answered, for a ping.
    status: Option<u16>,
}

/// An endpoint that an appservice can call.
pub(crate) trait Endpoint:
    OutgoingRequest<PathBuilder = VersionHistory, Authentication: for<'a> AuthScheme<Input<'a> = SendAccessToken<'a>>>
{
}

impl<R> Endpoint for R where
    R: OutgoingRequest<
            PathBuilder = VersionHistory,
            Authentication: for<'a> AuthScheme<Input<'a> = SendAccessToken<'a>>,
        >
{
}

pub(crate) fn http_client(is_plain: bool) -> reqwest::Result<reqwest::Client> {
    let builder = reqwest::Client::builder().connect_timeout(CONNECT_TIMEOUT).timeout(TIMEOUT);
    // Reading the system's certificates costs memory that plain HTTP has no use for.
    if is_plain { builder.tls_certs_only([]).no_proxy() } else { builder }.build()
}

impl Homeserver {
    pub(crate) fn new(url: Url, name: OwnedServerName, role: Role) -> Result<Self, crate::Error> {
        let http = http_client(url.scheme() == "http");
        let http = http.map_err(|why| crate::Error::Config(text!("homeserver-no-https", why).in_process_language()))?;
        let versions = [MatrixVersion::V1_7, MatrixVersion::V1_11].into();
        let versions = SupportedVersions { versions, features: Default::default() };
        Ok(Self { url, name, role, http, versions, ready_users: Mutex::default(), clock: Mutex::default() })
    }

    /// As the owner of the token.
    pub(crate) async fn as_itself<R: Endpoint>(&self, request: R) -> Result<R::IncomingResponse, RequestError> {
        self.send(AppserviceUserIdentity::default(), request, ANSWER_BYTES).await
    }

    /// The user must have been made ready.
    pub(crate) async fn as_user<R: Endpoint>(
        &self,
        user: &UserId,
        request: R,
    ) -> Result<R::IncomingResponse, RequestError> {
        self.as_device(user, DEVICE.into(), request).await
    }

    pub(crate) async fn as_device<R: Endpoint>(
        &self,
        user: &UserId,
        device: &DeviceId,
        request: R,
    ) -> Result<R::IncomingResponse, RequestError> {
        self.send(self.identity(user, Some(device)), request, ANSWER_BYTES).await
    }

    /// For a request that puts an event into a room, which an account's rate limit counts.
    pub(crate) async fn write_as<R: Endpoint>(
        &self,
        user: &UserId,
        request: R,
    ) -> Result<R::IncomingResponse, RequestError> {
        if let Some(limit) = self.limit() {
            limit.ready().await;
            limit.spend();
        }
        self.as_user(user, request).await
    }

    /// Gives up once the answer passes `most_bytes`.
    pub(crate) async fn download_as<R: Endpoint>(
        &self,
        user: &UserId,
        request: R,
        most_bytes: usize,
    ) -> Result<R::IncomingResponse, RequestError> {
        self.send(self.identity(user, None), request, most_bytes).await
    }

    pub(crate) fn limit(&self) -> Option<&RateLimit> {
        if let Role::Account { limit, .. } = &self.role { Some(limit) } else { None }
    }

    /// How far its clock was from this machine's at its last answer, to the second.
    pub(crate) fn clock_error(&self) -> Option<Duration> {
        lock(&self.clock).as_ref().map(Reading::error)
    }

    /// The time by its clock, as far as that is known.
    pub(crate) fn unix_ms(&self) -> u64 {
        let now = lock(&self.clock).map_or_else(SystemTime::now, |reading| reading.correct(Moment::now()));
        now.duration_since(SystemTime::UNIX_EPOCH).map_or(0, |since| since.as_millis() as u64)
    }

    pub(crate) fn is_ready(&self, user: &UserId) -> bool {
        matches!(self.role, Role::Account { .. }) || lock(&self.ready_users).contains(user)
    }

    /// Has every user checked again before its next use, as after a homeserver's restore from a backup.
    pub(crate) fn forget_users(&self) {
        lock(&self.ready_users).clear();
    }

    /// Makes sure that the user and its device exist.
    pub(crate) async fn make_ready(&self, user: &UserId) -> Result<(), RequestError> {
        if self.is_ready(user) {
            return Ok(());
        }
        let mut register = register::v3::Request::new();
        register.username = Some(user.localpart().to_owned());
        register.login_type = Some(register::LoginType::ApplicationService);
        register.inhibit_login = true;
        match self.as_itself(register).await {
            Err(error) if !error.is("M_USER_IN_USE") => return Err(error),
            _ => self.make_device(user, DEVICE.into()).await?,
        }
        lock(&self.ready_users).insert(user.to_owned());
        Ok(())
    }

    pub(crate) async fn make_device(&self, user: &UserId, device: &DeviceId) -> Result<(), RequestError> {
        let request = update_device::v3::Request::new(device.to_owned());
        self.send(self.identity(user, None), request, ANSWER_BYTES).await.map(drop)
    }

    fn identity<'a>(&self, user: &'a UserId, device: Option<&'a DeviceId>) -> AppserviceUserIdentity<'a> {
        let mut identity = AppserviceUserIdentity::default();
        if let Role::Appservice(_) = self.role {
            identity.user_id = Some(user);
            identity.device_id = device;
        }
        identity
    }

    async fn send<R: Endpoint>(
        &self,
        identity: AppserviceUserIdentity<'_>,
        request: R,
        most_bytes: usize,
    ) -> Result<R::IncomingResponse, RequestError> {
        let unsendable = |why: &dyn std::fmt::Display| RequestError::Unsendable(why.to_string());
        let (Role::Appservice(Registration { as_token: token, .. }) | Role::Account { token, .. }) = &self.role;
        let token = SendAccessToken::Appservice(token);
        let versions = Cow::Borrowed(&self.versions);
        let request =
            request.try_into_http_request_with_identity::<Vec<u8>>(self.url.as_str(), token, identity, versions);
        let request = request.map_err(|why| unsendable(&why))?;
        let body = self.exchange(request.try_into().map_err(|why| unsendable(&why))?, most_bytes).await?;
        R::IncomingResponse::try_from_http_response(axum::http::Response::new(body))
            .map_err(|_| RequestError::NotMatrix(StatusCode::OK))
    }

    async fn exchange(&self, request: reqwest::Request, most_bytes: usize) -> Result<Vec<u8>, RequestError> {
        let is_an_event = request.url().path().contains("/send/") || request.url().path().contains("/state/");
        let asked = Moment::now();
        let mut response = self.http.execute(request).await?;
        let status = response.status();
        let header = |name: &str| response.headers().get(name)?.to_str().ok();
        let retry_after = header("retry-after").and_then(|seconds| seconds.parse().ok());
        let date = header("date").and_then(|date| httpdate::parse_http_date(date).ok());
        *lock(&self.clock) = date.map(|date| Reading { date, asked, answered: Moment::now() });
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await? {
            body.extend_from_slice(&chunk);
            if body.len() > most_bytes {
                return Err(RequestError::Unsendable(text!("homeserver-too-long", most_bytes).in_process_language()));
            }
        }
        if status.is_success() {
            return Ok(body);
        }
        let body = serde_json::from_slice::<ErrorBody>(&body).ok();
        if status == StatusCode::TOO_MANY_REQUESTS {
            metrics::RATE_LIMITED.inc();
            // Waited out here, and retried by the caller, so that the event's age is brought up to date.
            let in_body = body.as_ref().and_then(|body| body.retry_after_ms).map(Duration::from_millis);
            let wait = retry_after.map(Duration::from_secs).or(in_body).unwrap_or(Duration::from_secs(1));
            let wait = wait.min(LONGEST_RETRY_AFTER);
            if is_an_event && let Some(limit) = self.limit() {
                limit.note_refusal(wait);
            }
            tokio::time::sleep(wait).await;
        }
        let body = body.ok_or(RequestError::NotMatrix(status))?;
        let mut message = body.status.map_or(body.error, |status| format!("HTTP {status}"));
        if let Some(address) = body.consent_uri.filter(|address| !message.contains(address)) {
            message = format!("{message} ({address})");
        }
        Err(RequestError::Refused { status, code: body.errcode, message })
    }
}
