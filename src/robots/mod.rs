//! Joins the adapters to a gateway: it runs what the configuration names, and what is settled for each robot.

pub(crate) mod a2a;
pub(crate) mod adding;
pub(crate) mod address;
mod attendants;
mod connection;
mod keeper;
mod library;
mod minds;
mod naming;
mod services;
mod toolbox;

use std::{
    net::Ipv4Addr,
    sync::atomic::{AtomicBool, Ordering},
};

pub(crate) use keeper::today;
pub(crate) use services::{LiveServices, Services, transcriber, voice};
use stackchan_adapters::{Casting, Mqtt, xiaozhi};
use stackchan_gateway::{LocalDoor, Service, Standing};
use stackchan_link::Backoff;
use tokio::task::JoinSet;

use self::connection::{LONGEST_WAIT, connect};
use crate::robot_settings;

/// The parts of the configuration that run from the start to the end, unchanged.
pub(crate) struct WaysIn {
    remote_agents: Vec<a2a::Ghost>,
    mqtt: Option<Mqtt>,
}

impl WaysIn {
    pub(crate) fn taken_from(services: &mut Services) -> Self {
        Self { remote_agents: std::mem::take(&mut services.remote_agents), mqtt: services.mqtt.take() }
    }
}

/// Returns the routes to serve, and the tasks, which end when they are dropped.
pub(crate) fn start(
    ways_in: WaysIn,
    services: LiveServices,
    door: &LocalDoor,
    port: u16,
) -> (axum::Router, JoinSet<()>) {
    let routes = xiaozhi_routes(services.clone(), door, port);
    let mut tasks = JoinSet::new();
    let spoken_for = ways_in.remote_agents.iter().filter_map(|ghost| ghost.shell.clone()).collect();
    for ghost in ways_in.remote_agents {
        tasks.spawn(ghost.run(door.clone()));
    }
    if let Some(mqtt) = ways_in.mqtt {
        tasks.spawn(stay_with_broker(mqtt, door.clone()));
    }
    tasks.spawn(keeper::keep_the_date(services.clone(), door.clone()));
    tasks.spawn(attendants::keep_up(services, spoken_for, door.clone()));
    (routes, tasks)
}

fn xiaozhi_routes(services: LiveServices, door: &LocalDoor, port: u16) -> axum::Router {
    let supplies = move || {
        let now = services.borrow();
        xiaozhi::Supplies::new(now.voices.clone(), now.transcriber.clone(), now.language)
    };
    let xiaozhi::Supplies { voices, transcriber, language, .. } = supplies();
    let robots = door.robots();
    let door = door.clone();
    let venue = xiaozhi::Venue {
        voices,
        transcriber,
        language,
        port,
        connect: Box::new(move |address| connect(&door, Standing::Device(address))),
        outfit_of: Box::new(move |agent| {
            let all = robots.borrow();
            let Some(it) = all.get(agent) else { return xiaozhi::Outfit::default() };
            let casting = Casting { voice: it.voice.clone(), number: it.number, guest: None };
            xiaozhi::Outfit { casting, listening: it.listening, mirrored: it.mirrored }
        }),
    };
    xiaozhi::routes_with(venue, supplies)
}

pub(crate) fn announcements(settings: &robot_settings::Robots) -> Vec<Service> {
    if !settings.announce_to_stackchan_mcp {
        return Vec::new();
    }
    let properties = vec![("path", xiaozhi::SOCKET_PATH.to_owned()), ("version", "1".to_owned())];
    vec![Service { kind: xiaozhi::MCP_SERVICE, properties }]
}

async fn stay_with_broker(mqtt: Mqtt, door: LocalDoor) {
    let mut backoff = Backoff::up_to(LONGEST_WAIT);
    let mut told = None;
    loop {
        let was_ready = AtomicBool::new(false);
        let on_ready = || {
            tracing::info!("robots can come through {} at {}/CLIENT/up", mqtt.url, mqtt.prefix);
            was_ready.store(true, Ordering::Relaxed);
        };
        // A broker hides its clients' addresses, so they share one allowance of wrong join codes.
        let why = mqtt.run(|| connect(&door, Standing::Device(Ipv4Addr::UNSPECIFIED.into())), on_ready).await;
        if was_ready.into_inner() {
            backoff = Backoff::up_to(LONGEST_WAIT);
            told = None;
        }
        if told.replace(why.clone()).as_ref() != Some(&why) {
            tracing::warn!("waiting for the MQTT broker at {}: {why}", mqtt.url);
        }
        backoff.wait().await;
    }
}
