//! Adding a robot that the gateway reaches by itself, or a ghost with no body.

use std::{mem::discriminant, time::Duration};

use anyhow::{Context, Result, bail};
use stackchan_gateway::api::{Command, DEFAULT_GHOST, DeviceState, DeviceStatus, RobotChange, Way};
use stackchan_protocol::{AgentId, shorten};
use tokio::time::{Instant, sleep};

use super::address::{self, Found};
use crate::{operator_client::OperatorClient, words::words};

/// How long it waits to see the robot connected.
const ARRIVAL: Duration = Duration::from_secs(15);

/// Returns once it is connected.
pub(crate) async fn add(
    client: &OperatorClient,
    address: Option<&str>,
    mut change: RobotChange,
    uses_mdns: bool,
) -> Result<DeviceStatus> {
    let known = client.status().await?.devices;
    let Found { way, card } = match address {
        Some(address) => address::identify(address, change.dial_code.as_deref(), uses_mdns).await?,
        None => Found { way: Way::GhostAlone, card: None },
    };
    let at_that_address = known.iter().find(|device| way.url().is_some() && device.settings.way.as_ref() == Some(&way));
    let with_that_name = known.iter().find(|device| {
        Some(&device.name) == change.name.as_ref()
            && device.settings.way.as_ref().map(discriminant) == Some(discriminant(&way))
    });
    let agent = match (&card, at_that_address.or(with_that_name)) {
        (Some(card), _) => card.agent_id.clone(),
        (None, Some(device)) => device.agent.clone(),
        (None, None) => new_id(change.name.as_deref(), &way)?,
    };
    let is_new = known.iter().all(|device| device.agent != agent);
    if is_new && card.is_none_or(|card| !card.capabilities.has_ghost()) {
        change.ghost.get_or_insert_with(|| DEFAULT_GHOST.to_owned());
    }
    client.command(Command::AddRobot { agent: agent.clone(), way, change }).await?;
    await_arrival(client, &agent).await
}

/// For one that has no card.
fn new_id(name: Option<&str>, way: &Way) -> Result<AgentId> {
    let from_address =
        || Some(format!("ai-{}", url::Url::parse(way.url()?).ok()?.authority().replace(['.', ':'], "-")));
    let from_name = name.map(|name| shorten(name, 20).split_whitespace().collect::<Vec<_>>().join("-").to_lowercase());
    Ok(from_name.or_else(from_address).with_context(|| words!("cli-robots-needs-address"))?.parse()?)
}

async fn await_arrival(client: &OperatorClient, agent: &AgentId) -> Result<DeviceStatus> {
    let deadline = Instant::now() + ARRIVAL;
    let has_arrived = |device: &DeviceStatus| device.agent == *agent && device.state == DeviceState::Connected;
    while Instant::now() < deadline {
        if let Some(device) = client.status().await?.devices.into_iter().find(has_arrived) {
            return Ok(device);
        }
        sleep(Duration::from_millis(100)).await;
    }
    bail!(words!("cli-robots-not-reached", agent))
}
