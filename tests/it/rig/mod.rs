mod device;
mod element;
mod factory_robot;
mod files;
mod friend;
mod homeserver;
mod js_person;
pub(crate) mod model;
mod person;
mod preloaded_synapse;
mod process;
mod proxy;
mod python;
mod robot;
mod script;
mod seat;
mod service;
mod venue;

use std::time::{Duration, Instant};

pub(crate) use device::{Device, hello};
pub(crate) use element::Element;
pub(crate) use factory_robot::FactoryRobot;
pub(crate) use files::{bytes_under, files_under, files_with};
pub(crate) use friend::{BUNDLE, Friend, lines_in};
pub(crate) use homeserver::Site;
pub(crate) use js_person::{JsPerson, hydrogen};
pub(crate) use person::{Person, is_spoken};
pub(crate) use process::{Process, binary, run, tool};
pub(crate) use proxy::{Fate, Proxy};
pub(crate) use python::Python;
pub(crate) use robot::{Habits, Robot};
pub(crate) use seat::{Project, Seat};
pub(crate) use service::{Call, Service, wav};
pub(crate) use venue::{JOIN_CODE, Venue};
#[allow(unused_imports, reason = "for the benchmarks")]
pub(crate) use {factory_robot::Sound, service::tone};

/// A talk that never rests, in a room that anyone may enter.
#[allow(dead_code, reason = "for the benchmarks")]
pub(crate) const ENDLESS: &str = "band: lobby\nlimits: { robot_turns: 1000000 }\nmatrix: { access: public }";
/// Only a test that is failing waits this long.
pub(crate) const PATIENCE: Duration = Duration::from_secs(90);

/// Waits until `look` finds something.
pub(crate) async fn eventually<T>(what: &str, mut look: impl AsyncFnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        let looked = Instant::now();
        if let Some(found) = look().await {
            return found;
        }
        assert!(started.elapsed() < PATIENCE, "gave up waiting for {what}");
        // A look that reads a whole room takes the processor from what it waits for, so it comes less often.
        tokio::time::sleep((looked.elapsed() * 4).clamp(Duration::from_millis(50), Duration::from_millis(500))).await;
    }
}

pub(crate) async fn until(what: &str, mut holds: impl AsyncFnMut() -> bool) {
    eventually(what, async || holds().await.then_some(())).await;
}

pub(crate) fn http() -> reqwest::Client {
    reqwest::Client::builder().tls_certs_only([]).no_proxy().build().unwrap()
}
