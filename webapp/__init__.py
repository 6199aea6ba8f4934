"""The page that the players keep open: a Flask app, and the server that runs it."""

from webapp.app import create_app
from webapp.hosts.laptop.server import Server, StartError

__all__ = ["Server", "StartError", "create_app"]
