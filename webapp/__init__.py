"""The page that the players keep open: a Flask app, and the server that runs it."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from webapp.hosts.laptop.host import create_app
    from webapp.hosts.laptop.server import Server, StartError

__all__ = ["Server", "StartError", "create_app"]


def __getattr__(name: str) -> object:
    """The laptop host loads on first use, since the phone has none of it."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"webapp.hosts.laptop.{'host' if name == 'create_app' else 'server'}"), name)
