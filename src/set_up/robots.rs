//! Finding robots nearby, and adding one.

use anyhow::{Result, anyhow};
use serde_json::{Value, json};
use stackchan_gateway::{NeighbourKind, api::RobotChange, look_around};

use crate::{live::Settings, operator_client::OperatorClient, robots::adding};

/// `null` where mDNS is off.
pub(super) async fn find(settings: &Settings) -> Result<Value> {
    if !settings.in_force().config.gateway.mdns {
        return Ok(Value::Null);
    }
    let neighbours = look_around().await.map_err(|why| anyhow!(why))?;
    let robots = neighbours.into_iter().filter(|it| it.kind == NeighbourKind::Robot);
    Ok(robots.map(|robot| json!({"name": robot.name, "url": robot.url})).collect())
}

/// With no address, a ghost that has no body.
pub(super) async fn add(
    settings: &Settings,
    address: Option<&str>,
    name: Option<String>,
    code: Option<String>,
) -> Result<()> {
    let mut change = RobotChange::default();
    change.name = name.filter(|name| !name.trim().is_empty());
    change.dial_code = code.filter(|code| !code.trim().is_empty());
    let client = OperatorClient::in_folder(settings.folder())?;
    adding::add(&client, address, change, settings.in_force().config.gateway.mdns).await.map(drop)
}
