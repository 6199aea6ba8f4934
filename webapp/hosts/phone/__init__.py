"""The phone as a host: the app inside a browser, with no server."""
