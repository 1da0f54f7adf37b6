//! Factory M5 robots and stackchan-mcp, which speak the xiaozhi protocol. Each is a shell alone, and has no voice.

mod body;
mod boot;
mod identity;
mod microphone;
mod nvs;
mod paths;
mod places;
mod playback;
mod session;
mod socket;
mod speech;
#[cfg(test)]
mod tests;
mod venue;

use std::sync::Arc;

use axum::{
    Router,
    routing::{any, get},
};
pub use nvs::{ota_url_in, with_ota_url};
pub use paths::{BOOT_PATH, MCP_SERVICE, SOCKET_PATH};
use venue::Shared;
pub use venue::{Outfit, Supplies, Venue};

/// Serves [`BOOT_PATH`] and [`SOCKET_PATH`]. The server must provide each peer's address as `ConnectInfo`.
pub fn routes(venue: Venue) -> Router {
    routes_of(venue.into())
}

/// The same, with `supplies` in place of the venue's own. They are asked for at each use.
pub fn routes_with(venue: Venue, supplies: impl Fn() -> Supplies + Send + Sync + 'static) -> Router {
    routes_of(Shared { venue, supplies: Box::new(supplies), may_listen: true })
}

fn routes_of(shared: Shared) -> Router {
    let shared = Arc::new(shared);
    let places = Arc::new(places::Places::new());
    let check = any(boot::check).with_state(shared.clone());
    let upgrade = get(socket::upgrade).with_state((shared, places));
    let with_and_without_slash = |path: &'static str| [path, path.trim_end_matches('/')];
    let routes =
        with_and_without_slash(BOOT_PATH).iter().fold(Router::new(), |all, path| all.route(path, check.clone()));
    with_and_without_slash(SOCKET_PATH).iter().fold(routes, |all, path| all.route(path, upgrade.clone()))
}
