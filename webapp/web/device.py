"""Who is asking. There are no accounts: a phone is a random name in a signed cookie."""

import secrets

from flask import session


def device() -> str:
    if "device" not in session:
        session.permanent = True
        session["device"] = secrets.token_urlsafe(16)
    return str(session["device"])
