"""Who is asking. There are no accounts: a phone is a random name in a signed cookie."""

import hashlib
import secrets
from contextlib import suppress

from flask import Flask, Request, session
from flask.sessions import SecureCookieSession, SecureCookieSessionInterface
from itsdangerous import BadSignature

_FIRST_COOKIE = "marriage"  # phones that joined under the first release still hold this one


def device() -> str:
    if "device" not in session:
        session.permanent = True
        session["device"] = secrets.token_urlsafe(16)
    return str(session["device"])


class Sessions(SecureCookieSessionInterface):
    """Cookies ignore ports, so each data folder names its own: two servers on one computer then both work."""

    def get_cookie_name(self, app: Flask) -> str:
        return f"marriage-{hashlib.sha256(str(app.secret_key).encode()).hexdigest()[:8]}"

    def open_session(self, app: Flask, request: Request) -> SecureCookieSession | None:
        opened, signer = super().open_session(app, request), self.get_signing_serializer(app)
        if opened is not None and not opened and signer and _FIRST_COOKIE in request.cookies:
            with suppress(BadSignature):
                opened.update(signer.loads(request.cookies[_FIRST_COOKIE]))
        return opened
