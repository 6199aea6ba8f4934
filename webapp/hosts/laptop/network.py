"""This machine's own addresses, read from its interfaces without sending anything."""

import re
from ipaddress import IPv4Address, ip_address

_EVERY_INTERFACE = ("0.0.0.0", "::", "*", "")
# What containers, virtual machines and VPNs call their adapters, on Linux, macOS and Windows.
_VIRTUAL_ADAPTER = re.compile(
    r"^(br-|bridge|cni|docker|feth|lx[cd]br|podman|ppp|tap|u?tun|vbox|veth|virbr|vmnet|vnic|wg|zt)"
    r"|tailscale|tunnel|virtual|vpn|zerotier",
    re.IGNORECASE,
)


def is_own(address: str) -> bool:
    """Whether a name or address can only mean this machine. Other names may point anywhere."""
    if address == "localhost":
        return True
    try:
        parsed = ip_address(address)
    except ValueError:
        return False
    return parsed.is_loopback or parsed.is_unspecified or any(parsed == own for _, own in _interfaces())


def phone_hosts(listening_on: str) -> list[str]:
    """Where phones can reach a server that listens on this address, the likeliest first."""
    if listening_on not in _EVERY_INTERFACE:
        return [] if _is_loopback(listening_on) else [listening_on]
    reachable = [(name, ip) for name, ip in _interfaces() if not ip.is_loopback and not ip.is_link_local]
    return [str(ip) for _, ip in sorted(reachable, key=lambda interface: _unlikelihood(*interface))]


def own_host(listening_on: str) -> str:
    return "localhost" if listening_on in _EVERY_INTERFACE else listening_on


def http_url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _unlikelihood(adapter: str, address: IPv4Address) -> tuple[bool, bool, bool]:
    virtual = bool(_VIRTUAL_ADAPTER.search(adapter))
    return virtual, not address.is_private, not str(address).startswith("192.168.")


def _interfaces() -> list[tuple[str, IPv4Address]]:
    try:
        import ifaddr
    except ImportError:  # then only the loopback address is known
        return []
    return [
        (adapter.nice_name, IPv4Address(ip.ip))
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
    ]
