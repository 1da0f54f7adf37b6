"""An mDNS peer made of python-zeroconf. It runs only under scripts/two-hosts.

usage: mdns_peer.py browse TYPE
       mdns_peer.py advertise TYPE NAME HOSTNAME ADDRESS PORT [KEY=VALUE...]

`browse` prints {"name", "addresses", "port", "properties"} for each service that it finds.
`advertise` prints {"ready": true} once it has announced the service. Both end when standard input closes.
TYPE and HOSTNAME may leave out ".local.".
"""

import json
import sys

import ifaddr
from zeroconf import ServiceBrowser, ServiceInfo, ServiceStateChange, Zeroconf

TWO_HOSTS = ({"10.77.0.1"}, {"10.77.0.2"})


def emit(value: dict) -> None:
    print(json.dumps(value), flush=True)


def qualified(name: str) -> str:
    return name.removesuffix(".").removesuffix(".local") + ".local."


def open_private_network() -> Zeroconf:
    addresses = {ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if ip.is_IPv4} - {"127.0.0.1"}
    if addresses not in TWO_HOSTS:
        sys.exit("Run this under scripts/two-hosts, so that its multicast stays off the real network.")
    return Zeroconf(interfaces=list(addresses))


def report(zeroconf: Zeroconf, service_type: str, name: str, state_change: ServiceStateChange) -> None:
    if state_change is ServiceStateChange.Added and (info := zeroconf.get_service_info(service_type, name, 10_000)):
        addresses = info.parsed_addresses()
        emit({"name": name, "addresses": addresses, "port": info.port, "properties": info.decoded_properties})


def browse(service_type: str) -> None:
    with open_private_network() as zeroconf, ServiceBrowser(zeroconf, qualified(service_type), handlers=[report]):
        sys.stdin.read()


def advertise(service_type: str, name: str, hostname: str, address: str, port: str, *properties: str) -> None:
    info = ServiceInfo(
        qualified(service_type),
        f"{name}.{qualified(service_type)}",
        server=qualified(hostname),
        parsed_addresses=[address],
        port=int(port),
        properties=dict(pair.split("=", 1) for pair in properties),
    )
    with open_private_network() as zeroconf:
        zeroconf.register_service(info)
        emit({"ready": True})
        sys.stdin.read()


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["browse", service_type]:
            browse(service_type)
        case ["advertise", *arguments] if len(arguments) >= 5:
            advertise(*arguments)
        case _:
            sys.exit(__doc__)
