//! Addresses as people type them.

use std::net::{Ipv4Addr, SocketAddr, ToSocketAddrs};

use anyhow::{Context, Result};
use url::Url;

use crate::{ports::GATEWAY_PORT, words::words};

/// `HOST:PORT`, or a bare port for every interface.
pub(crate) fn parse_address(text: &str) -> Result<SocketAddr> {
    let text = text.trim();
    if let Ok(port) = text.trim_start_matches(':').parse() {
        return Ok((Ipv4Addr::UNSPECIFIED, port).into());
    }
    let found = text.to_socket_addrs().ok().and_then(|addresses| addresses.min_by_key(SocketAddr::is_ipv6));
    found.with_context(|| words!("cli-bad-listen-address", text = format!("{text:?}"), gateway_port = GATEWAY_PORT))
}

/// An HTTP address. With no scheme, this machine is taken to speak http and any other https.
pub(crate) fn parse_url(text: &str) -> Result<Url> {
    let text = text.trim();
    let is_local = ["localhost:", "127.", "[::1]"].iter().any(|start| format!("{text}:").starts_with(start));
    let scheme = if is_local { "http" } else { "https" };
    let url = Url::parse(&if text.contains("://") { text.to_owned() } else { format!("{scheme}://{text}") });
    let url = url.ok().filter(|url| matches!(url.scheme(), "http" | "https") && url.username().is_empty());
    // The parser would take 192.168.1 for 192.168.0.1.
    let url =
        url.filter(|url| !matches!(url.host(), Some(url::Host::Ipv4(whole)) if !text.contains(&whole.to_string())));
    url.with_context(|| words!("cli-bad-url"))
}

/// The same for a robot or a service, which at a bare IP address, port or `.local` name is on the LAN.
pub(crate) fn parse_lan_url(text: &str) -> Result<Url> {
    let plain = format!("http://{}", text.trim());
    let is_on_lan = |url: &Url| {
        url.port().is_some() || url.domain().is_none_or(|name| name.ends_with(".local") || !name.contains('.'))
    };
    let is_plain = !text.contains("://") && Url::parse(&plain).is_ok_and(|url| is_on_lan(&url));
    let url = parse_url(if is_plain { &plain } else { text });
    url.ok().with_context(|| words!("cli-bad-lan-url"))
}

/// How a program on this machine reaches a listener.
pub(crate) fn on_this_machine(listener: SocketAddr) -> SocketAddr {
    if listener.ip().is_unspecified() { (Ipv4Addr::LOCALHOST, listener.port()).into() } else { listener }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text_file;

    #[test]
    fn a_homeserver_may_be_given_without_a_scheme() {
        assert_eq!(parse_url("matrix.example.org/").unwrap().as_str(), "https://matrix.example.org/");
        assert_eq!(parse_url("localhost:8008").unwrap().as_str(), "http://localhost:8008/");
        assert!(parse_url("ftp://example.org").is_err());
    }

    #[test]
    fn fuzz_addresses_and_settings() {
        let seeds =
            ["https://matrix.example.org/", "192.168.1.20:80", "[::1]:8008", "wss://a.example/link#00ff", "a ＝ “b”"];
        crate::fuzz::with_text(&seeds, |text| {
            text_file::look_alike(&text_file::tidy(text));
            text.parse::<stackchan_link::LinkAddress>().is_ok()
                | stackchan_gateway::api::room_name(text).is_ok()
                | parse_lan_url(text).is_ok()
        });
    }
}
