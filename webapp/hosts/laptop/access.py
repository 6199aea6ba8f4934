"""Tells the laptop's own browser from the phones."""

from urllib.parse import urlsplit

from flask import request

from webapp.hosts.laptop import network

_PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-IP")


def is_host() -> bool:
    """Whether this is a browser on the server's own machine.

    The name it asked for counts too: a web site can point its own name at 127.0.0.1.
    """
    if any(header in request.headers for header in _PROXY_HEADERS):
        return False
    return network.is_own(request.remote_addr or "") and _asked_for_own_address()


def _asked_for_own_address() -> bool:
    try:
        return network.is_own(urlsplit(request.host_url).hostname or "")
    except ValueError:
        return False
