//! How robots find the gateway.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use mdns_sd::{ServiceDaemon, ServiceInfo};
use stackchan_protocol::{PROTOCOL_VERSION, VenueName};

use crate::DEVICE_PATH;

const SERVICE: &str = "_stackchan-talk._tcp.local.";

/// The addresses at which a listener on `bound` can be reached, those of the LAN first. Robots speak IPv4.
pub fn reachable_addresses(bound: SocketAddr) -> Vec<SocketAddr> {
    if !bound.ip().is_unspecified() {
        return vec![bound];
    }
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    let on_lan = interfaces.iter().filter(|interface| !interface.is_loopback() && !interface.is_link_local());
    let addresses = on_lan.map(if_addrs::Interface::ip).filter(IpAddr::is_ipv4).chain([Ipv4Addr::LOCALHOST.into()]);
    addresses.map(|address| SocketAddr::new(address, bound.port())).collect()
}

/// Announces the gateway by mDNS until it is dropped.
pub(crate) struct Advertisement(Option<ServiceDaemon>);

impl Advertisement {
    /// A network without multicast is no reason to stop, since a typed address always works.
    pub(crate) fn start(venue: &VenueName, bound: SocketAddr) -> Self {
        if bound.ip().is_loopback() {
            return Self(None);
        }
        Self(register(venue, bound).inspect_err(|why| tracing::warn!("mDNS is off: {why}")).ok())
    }
}

impl Drop for Advertisement {
    fn drop(&mut self) {
        let _ = self.0.take().map(|daemon| daemon.shutdown());
    }
}

fn register(venue: &VenueName, bound: SocketAddr) -> mdns_sd::Result<ServiceDaemon> {
    let host = format!("stackchan-bridge-{:04x}.local.", rand::random::<u16>());
    let properties = [("path", DEVICE_PATH), ("version", PROTOCOL_VERSION), ("venue", venue.as_str())];
    let service = if bound.ip().is_unspecified() {
        ServiceInfo::new(SERVICE, venue.as_str(), &host, (), bound.port(), &properties[..])?.enable_addr_auto()
    } else {
        ServiceInfo::new(SERVICE, venue.as_str(), &host, bound.ip(), bound.port(), &properties[..])?
    };
    let daemon = ServiceDaemon::new()?;
    daemon.register(service)?;
    Ok(daemon)
}
