//! The MCP servers that the configuration names, and which robots may use each.

use std::{collections::BTreeSet, sync::Arc};

use anyhow::{Context, Result, anyhow, bail, ensure};
use stackchan_adapters::{ToolServer, ToolWay};
use stackchan_protocol::{AgentId, check_name};

use super::naming::check_names;
use crate::{
    addresses::parse_lan_url,
    robot_settings::{Mcp, names_robot, secret_in},
    words::words,
};

/// Their names must fit a robot's card, and a small model's attention.
const MOST_TOOLS: usize = 32;

pub(crate) struct Toolbox(Vec<(Arc<ToolServer>, Option<Vec<String>>)>);

impl Toolbox {
    pub(super) fn of(entries: &[Mcp]) -> Result<Self> {
        check_names("mcp", entries.iter().map(|entry| &entry.name), &[])?;
        let mut tools = BTreeSet::new();
        for tool in entries.iter().flat_map(|entry| &entry.tools) {
            check_name("mcp.tools", tool).map_err(|why| anyhow!(why))?;
            ensure!(tools.insert(tool), words!("cli-config-tool-twice", tool));
        }
        ensure!(tools.len() <= MOST_TOOLS, words!("cli-config-most-tools", most = MOST_TOOLS));
        entries
            .iter()
            .map(|entry| Ok((Arc::new(server(entry)?), entry.robots.clone())))
            .collect::<Result<_>>()
            .map(Self)
    }

    pub(crate) fn servers(&self) -> impl Iterator<Item = &ToolServer> {
        self.0.iter().map(|(server, _)| &**server)
    }

    pub(super) fn for_robot(&self, agent: &AgentId, name: Option<&str>) -> Vec<Arc<ToolServer>> {
        let is_for_it = |robots: &Vec<String>| robots.iter().any(|robot| names_robot(robot, agent, name));
        self.0
            .iter()
            .filter(|(_, robots)| robots.as_ref().is_none_or(is_for_it))
            .map(|(server, _)| server.clone())
            .collect()
    }
}

fn server(entry: &Mcp) -> Result<ToolServer> {
    let way = match (&entry.command, &entry.url) {
        (Some(command), None) if !command.is_empty() => ToolWay::Command(command.clone()),
        (None, Some(url)) => ToolWay::Http {
            url: parse_lan_url(url).with_context(|| words!("cli-config-address-under", section = "mcp"))?,
            token: secret_in("mcp.token_env", entry.token_env.as_deref())?,
        },
        _ => bail!(words!("cli-config-mcp-way", name = entry.name)),
    };
    Ok(ToolServer::new(entry.name.clone(), way, entry.tools.clone()))
}
