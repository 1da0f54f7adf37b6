//! The names that come with signing in: the user's as it is typed, and the venue's.

use anyhow::Result;
use stackchan_protocol::VenueName;

use crate::{
    config::{self, Config},
    folder::{Folder, write_private},
};

/// People leave out the `@`, and a Japanese keyboard gives a wide one.
pub(crate) fn full_id(typed: &str) -> String {
    let name = typed.trim().trim_start_matches(['@', '＠']).replace('：', ":");
    if name.contains(':') { format!("@{name}") } else { name }
}

/// Friends who both keep the default name could not be told apart. A venue that has had a room keeps its name, since
/// that is in the room's address. Returns whether it has left a new name, over which one in `config.toml` still counts.
pub(crate) fn name_venue(folder: &Folder, config: &Config, user: &str) -> Result<bool> {
    if config.gateway.venue != config::Gateway::default().venue || folder.account_store().exists() {
        return Ok(false);
    }
    let localpart = user.trim_start_matches('@').split(':').next().unwrap_or_default();
    let mut starts = (1..=localpart.len()).rev().filter_map(|length| localpart.get(..length));
    let Some(name) = starts.find_map(|start| start.parse::<VenueName>().ok()) else { return Ok(false) };
    write_private(&folder.last_name(), &serde_json::to_string(&name)?).map(|()| true)
}
