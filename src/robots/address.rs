//! Finding out what is at an address that the operator has typed.

use anyhow::{Context, Result, anyhow, bail, ensure};
use stackchan_adapters::{AiStackchan, AiStackchanKind, Dialled, Endpoint, read_card};
use stackchan_gateway::{DEVICE_PATH, api::Way, resolve_local};
use stackchan_protocol::{CARD_PATH, StackChanAgentCard};
use url::Url;

use crate::{addresses::parse_lan_url, words::words};

pub(crate) struct Found {
    pub(crate) way: Way,
    /// `None` for a firmware that has none.
    pub(crate) card: Option<StackChanAgentCard>,
}

/// With a `.local` name looked up, if it can be. Otherwise that is left to the system.
pub(crate) async fn resolved(mut url: Url, uses_mdns: bool) -> Url {
    let name =
        url.domain().filter(|name| uses_mdns && name.ends_with(".local") && matches!(url.scheme(), "ws" | "http"));
    if let Some(name) = name
        && let Some(address) = resolve_local(name).await
    {
        let _ = url.set_ip_host(address.into());
    }
    url
}

/// A `ws://` address, with the usual path if it has none.
pub(crate) fn socket_url(text: &str) -> Result<Url> {
    let url =
        Url::parse(text.trim()).ok().filter(|url| matches!(url.scheme(), "ws" | "wss") && url.username().is_empty());
    let mut url = url.with_context(|| words!("cli-robots-bad-socket-url"))?;
    if url.path() == "/" {
        url.set_path(DEVICE_PATH);
    }
    Ok(url)
}

pub(crate) async fn identify(text: &str, code: Option<&str>, uses_mdns: bool) -> Result<Found> {
    if text.trim().starts_with("ws://") || text.trim().starts_with("wss://") {
        return by_dialling(socket_url(text)?, code, uses_mdns).await;
    }
    let mut typed = parse_lan_url(text)?;
    typed.set_fragment(None);
    let url = resolved(typed.clone(), uses_mdns).await;
    let at = |url: Url| Endpoint::new(url, None).map_err(|why| anyhow!(why));
    if url.path() != "/" && url.path() != DEVICE_PATH {
        let card = read_card(&at(url)?).await.map_err(|why| anyhow!("{typed}: {why}"))?;
        return by_card(&card, &typed, code, uses_mdns).await;
    }
    if let Ok(card) = read_card(&at(url.join(CARD_PATH)?)?).await {
        return by_card(&card, &typed, code, uses_mdns).await;
    }
    let way = match AiStackchan::identify(&at(url)?).await {
        Ok(AiStackchanKind::Two) => Way::AiStackchan2 { url: typed.into() },
        Ok(AiStackchanKind::Ex) => Way::AiStackchanEx { url: typed.into() },
        Err(why) => {
            let found = by_dialling(on_host_of(&typed, typed.port(), DEVICE_PATH)?, code, uses_mdns).await;
            return found.map_err(|_| anyhow!(words!("cli-robots-not-found", typed, why)));
        }
    };
    Ok(Found { way, card: None })
}

/// A card cannot send the gateway to another host than the one that the operator named.
async fn by_card(card: &StackChanAgentCard, found_at: &Url, code: Option<&str>, uses_mdns: bool) -> Result<Found> {
    let url_of = |kind: &str| card.supported_transports.iter().find(|way| way.kind == kind)?.url.as_deref();
    let name = &card.display_name;
    match (url_of("websocket"), url_of("matrix").and_then(|url| url.strip_prefix("matrix:u/"))) {
        (Some(stated), _) => {
            let stated = socket_url(stated).with_context(|| words!("cli-robots-card-address"))?;
            let found = by_dialling(on_host_of(found_at, stated.port(), stated.path())?, code, uses_mdns).await?;
            ensure!(
                found.card.as_ref().is_some_and(|said| said.agent_id == card.agent_id),
                words!("cli-robots-card-differs")
            );
            Ok(found)
        }
        (None, Some(host)) => bail!(words!("cli-robots-at-other-venue", name, host)),
        (None, None) => bail!(words!("cli-robots-card-no-socket", name)),
    }
}

async fn by_dialling(url: Url, code: Option<&str>, uses_mdns: bool) -> Result<Found> {
    let robot = Dialled::dial_with(&resolved(url.clone(), uses_mdns).await, code)
        .await
        .map_err(|why| anyhow!("{url}: {why}"))?;
    let card = Some(robot.card().clone());
    robot.hang_up().await;
    Ok(Found { way: Way::Websocket { url: url.into() }, card })
}

fn on_host_of(page: &Url, port: Option<u16>, path: &str) -> Result<Url> {
    let scheme = if page.scheme() == "https" { "wss" } else { "ws" };
    let port = port.map(|port| format!(":{port}")).unwrap_or_default();
    socket_url(&format!("{scheme}://{}{port}{path}", page.host_str().unwrap_or_default()))
}
