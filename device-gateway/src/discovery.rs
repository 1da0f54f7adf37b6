//! How robots and gateways find each other.

use std::{
    collections::{BTreeMap, BTreeSet},
    net::{IpAddr, Ipv4Addr, SocketAddr},
    time::Duration,
};

use mdns_sd::{HostnameResolutionEvent, ServiceDaemon, ServiceEvent, ServiceInfo};
use stackchan_protocol::{PROTOCOL_VERSION, VenueName, text};
use tokio::time::timeout;

use crate::DEVICE_PATH;

const GATEWAY: &str = "_stackchan-talk._tcp.local.";
const ROBOT: &str = "_stackchan-robot._tcp.local.";
/// Every AI_StackChan2 has this name, and announces no service.
const AI_STACKCHAN: &str = "stack-chan.local";
const LISTENING_TIME: Duration = Duration::from_secs(3);
const MOST_NEIGHBOURS: usize = 256;

/// Something to announce on the gateway's port.
pub struct Service {
    /// Such as `_http._tcp.local.`
    pub kind: &'static str,
    /// The keys and values of its TXT record.
    pub properties: Vec<(&'static str, String)>,
}

/// A robot or a gateway that has answered on the LAN by mDNS.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Neighbour {
    /// Which of the two it is.
    pub kind: NeighbourKind,
    /// As it announces itself.
    pub name: String,
    /// A `ws` address, or an `http` one for an AI_StackChan2.
    pub url: String,
}

/// What has answered on the LAN.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum NeighbourKind {
    /// One that waits for a gateway to reach it.
    Robot,
    /// One to which devices can connect.
    Gateway,
}

/// Asks the network for a few seconds who is there.
pub async fn look_around() -> Result<BTreeSet<Neighbour>, String> {
    let daemon = Daemon::start().map_err(|why| text!("start-no-mdns", why).in_process_language())?;
    let (mut found, gateways, ai_stackchan) = tokio::join!(
        daemon.browse(ROBOT, NeighbourKind::Robot),
        daemon.browse(GATEWAY, NeighbourKind::Gateway),
        daemon.resolve(AI_STACKCHAN)
    );
    found.extend(gateways);
    if let Some(address) = ai_stackchan {
        let url = format!("http://{address}");
        found.insert(Neighbour { kind: NeighbourKind::Robot, name: AI_STACKCHAN.to_owned(), url });
    }
    Ok(found)
}

/// The address of `NAME.local`, which many systems cannot look up by themselves.
pub async fn resolve_local(host: &str) -> Option<Ipv4Addr> {
    Daemon::start().ok()?.resolve(host).await
}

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

/// Announces the gateway by mDNS, under the name that it has at the time.
pub(crate) async fn advertise(
    mut name: tokio::sync::watch::Receiver<VenueName>,
    bound: SocketAddr,
    others: &[Service],
) -> std::convert::Infallible {
    loop {
        let _advertisement = Advertisement::start(&name.borrow_and_update(), bound, others);
        if name.changed().await.is_err() {
            return std::future::pending().await;
        }
    }
}

struct Advertisement {
    _daemon: Option<Daemon>,
}

impl Advertisement {
    /// A network without multicast is no reason to stop, since a typed address always works.
    fn start(venue: &VenueName, bound: SocketAddr, others: &[Service]) -> Self {
        if bound.ip().is_loopback() {
            return Self { _daemon: None };
        }
        let properties = [("path", DEVICE_PATH), ("version", PROTOCOL_VERSION), ("venue", venue.as_str())];
        let own = Service { kind: GATEWAY, properties: properties.map(|(key, value)| (key, value.to_owned())).into() };
        let register = || {
            let daemon = Daemon::start()?;
            let host = format!("stackchan-bridge-{:04x}.local.", rand::random::<u16>());
            [&own].into_iter().chain(others).try_for_each(|service| daemon.register(service, venue, &host, bound))?;
            mdns_sd::Result::Ok(daemon)
        };
        Self { _daemon: register().inspect_err(|why| tracing::warn!("mDNS is off: {why}")).ok() }
    }
}

struct Daemon(ServiceDaemon);

impl Daemon {
    fn start() -> mdns_sd::Result<Self> {
        ServiceDaemon::new().map(Self)
    }

    fn register(&self, service: &Service, venue: &VenueName, host: &str, bound: SocketAddr) -> mdns_sd::Result<()> {
        let kind = service.kind;
        let name = venue.as_str();
        let properties = &service.properties[..];
        self.0.register(if bound.ip().is_unspecified() {
            ServiceInfo::new(kind, name, host, (), bound.port(), properties)?.enable_addr_auto()
        } else {
            ServiceInfo::new(kind, name, host, bound.ip(), bound.port(), properties)?
        })
    }

    async fn browse(&self, service: &str, kind: NeighbourKind) -> BTreeSet<Neighbour> {
        let mut found = BTreeMap::new();
        let listen = async {
            let events = self.0.browse(service).ok()?;
            while found.len() < MOST_NEIGHBOURS {
                let ServiceEvent::ServiceResolved(it) = events.recv_async().await.ok()? else { continue };
                let Some(address) = it.get_addresses_v4().into_iter().min_by_key(Ipv4Addr::is_loopback) else {
                    continue;
                };
                let instance = it.fullname.strip_suffix(service).unwrap_or(&it.fullname).trim_end_matches('.');
                let name = it.get_property_val_str("name").unwrap_or(instance).to_owned();
                let path = it.get_property_val_str("path").filter(|path| path.starts_with('/')).unwrap_or(DEVICE_PATH);
                found.insert(
                    it.fullname.clone(),
                    Neighbour { kind, name, url: format!("ws://{address}:{}{path}", it.port) },
                );
            }
            Some(())
        };
        let _ = timeout(LISTENING_TIME, listen).await;
        found.into_values().collect()
    }

    async fn resolve(&self, host: &str) -> Option<Ipv4Addr> {
        let events = self.0.resolve_hostname(&format!("{}.", host.trim_end_matches('.')), None).ok()?;
        let listen = async {
            loop {
                let HostnameResolutionEvent::AddressesFound(_, addresses) = events.recv_async().await.ok()? else {
                    continue;
                };
                let v4 = |address| if let IpAddr::V4(address) = address { Some(address) } else { None };
                if let Some(address) = addresses.iter().find_map(|address| v4(address.to_ip_addr())) {
                    return Some(address);
                }
            }
        };
        timeout(LISTENING_TIME, listen).await.ok()?
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        let _ = self.0.shutdown();
    }
}
