"""Who is asking. There are no accounts: a phone is a random name in a signed cookie."""

import hashlib
import secrets
from typing import Any

from flask import Flask, request, session
from flask.sessions import SecureCookieSessionInterface, SessionMixin
from itsdangerous import TimestampSigner, URLSafeTimedSerializer


def device() -> str:
    if "device" not in session:
        session.permanent = True
        session["device"] = secrets.token_urlsafe(16)
    return str(session["device"])


class Sessions(SecureCookieSessionInterface):
    """Cookies ignore ports, so each data folder names its own: two servers on one computer then both work."""

    def get_cookie_name(self, app: Flask) -> str:
        return f"marriage-{hashlib.sha256(str(app.secret_key).encode()).hexdigest()[:8]}"

    def should_set_cookie(self, app: Flask, session: SessionMixin) -> bool:
        """A poll that renewed the cookie would put an older one over what a tap has set meanwhile."""
        return session.modified or (request.method == "POST" and super().should_set_cookie(app, session))

    def get_signing_serializer(self, app: Flask) -> URLSafeTimedSerializer | None:
        if serializer := super().get_signing_serializer(app):
            serializer.signer = _Timeless
        return serializer


class _Timeless(TimestampSigner):
    """A cookie from before the clock was put back, or forward, is still good."""

    def unsign(self, signed_value: str | bytes, max_age: int | None = None, return_timestamp: bool = False) -> Any:
        return super().unsign(signed_value, None, return_timestamp)  # type: ignore[call-overload]
