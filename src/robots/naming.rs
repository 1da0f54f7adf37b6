//! What every section of the configuration that names a service has in common.

use std::collections::BTreeSet;

use anyhow::{Context, Result, anyhow, ensure};
use stackchan_adapters::Endpoint;
use stackchan_protocol::check_name;

use crate::{addresses::parse_lan_url, robot_settings::secret_in, service_keys::ServiceKeys, words::words};

pub(super) fn check_names<'a>(
    section: &str,
    names: impl Iterator<Item = &'a String>,
    built_in: &[&'a str],
) -> Result<()> {
    let mut taken: BTreeSet<_> = built_in.iter().copied().collect();
    for name in names {
        check_name(&format!("{section}.name"), name).map_err(|why| anyhow!(why))?;
        ensure!(!name.contains([':', ' ']), words!("cli-config-name-characters", section, name = format!("{name:?}")));
        ensure!(taken.insert(name), words!("cli-config-name-taken", section, name = format!("{name:?}")));
    }
    Ok(())
}

pub(super) fn endpoint(section: &str, url: &str, token_env: Option<&str>, keys: &ServiceKeys) -> Result<Endpoint> {
    let url = parse_lan_url(url).with_context(|| words!("cli-config-address-under", section))?;
    let typed = keys.for_server(&url).map(str::to_owned);
    Endpoint::new(url, secret_in(&format!("{section}.token_env"), token_env)?.or(typed))
        .map_err(|why| anyhow!("{section}: {why}"))
}
