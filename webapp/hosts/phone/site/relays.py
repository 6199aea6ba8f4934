"""What a site that is built with relays has besides."""

import re
from collections.abc import Sequence

from webapp.hosts.phone.site import packages
from webapp.hosts.phone.site.tools import SiteError

_BUNDLE = "lib/nostr.bundle.js"
_ADDRESS = re.compile(
    r"(?P<origin>(?:ws://(?:localhost|127\.0\.0\.1)|wss://[a-z0-9-]+(?:\.[a-z0-9-]+)*)(?::(?P<port>[0-9]{1,5}))?)"
    r"(?P<path>/[\w./~-]*)?",
    re.ASCII | re.IGNORECASE,
)
"""Only what a page's policy can name, and a page on https can reach."""


def checked(addresses: Sequence[str]) -> list[str]:
    found = []
    for address in map(str.strip, addresses):
        if not (parts := _ADDRESS.fullmatch(address)) or not 0 < int(parts["port"] or 1) < 2**16:
            form = "wss://HOST, with a port and a path if it has them; ws:// is only for localhost and 127.0.0.1"
            raise SiteError(f"{address!r} is not a relay's address: it is {form}")
        found.append(parts["origin"].lower() + (parts["path"] or "").rstrip("/"))
    return list(dict.fromkeys(found))


def origins(addresses: Sequence[str]) -> list[str]:
    return list(dict.fromkeys("/".join(address.split("/")[:3]) for address in addresses))


def library() -> bytes:
    """The package's own bundle, made a module."""
    return packages.npm_files(packages.pins()["nostr-tools"], [_BUNDLE])[_BUNDLE] + b"export default NostrTools;\n"
