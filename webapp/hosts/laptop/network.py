"""This machine's own addresses, read from its interfaces without sending anything."""

import re
from ipaddress import IPv4Address, IPv6Address, ip_address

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
    if not (version := _every_interface(listening_on)):
        return [] if _is_loopback(listening_on) else [listening_on]
    served = [(name, ip) for name, ip in _interfaces() if ip.version == version]
    reachable = [(name, ip) for name, ip in served if not ip.is_loopback and not ip.is_link_local]
    return [str(ip) for _, ip in sorted(reachable, key=lambda interface: _unlikelihood(*interface))]


def own_host(listening_on: str) -> str:
    """On many systems `localhost` has no IPv6 address."""
    return {4: "localhost", 6: "::1", None: listening_on}[_every_interface(listening_on)]


def http_url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _every_interface(host: str) -> int | None:
    """4 or 6, if `host` means every address of that IP version. One socket serves only one version."""
    try:
        parsed = ip_address(host or "0.0.0.0")
    except ValueError:
        return None
    return parsed.version if parsed.is_unspecified else None


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _unlikelihood(adapter: str, address: IPv4Address | IPv6Address) -> tuple[bool, bool, bool]:
    virtual = bool(_VIRTUAL_ADAPTER.search(adapter))
    return virtual, not address.is_private, not str(address).startswith("192.168.")


def _interfaces() -> list[tuple[str, IPv4Address | IPv6Address]]:
    try:
        import ifaddr
    except ImportError:  # then only the loopback address is known
        return []
    return [
        (adapter.nice_name, ip_address(ip.ip if isinstance(ip.ip, str) else ip.ip[0]))
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
    ]
