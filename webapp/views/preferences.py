"""Each phone's own language, colours and language for posts, and its home-screen manifest."""

from datetime import timedelta

from flask import Blueprint, jsonify, redirect, url_for
from werkzeug import Response

from webapp.web import forms
from webapp.web.forms import field
from webapp.web.templating import THEME_COOKIE, THEMES
from webapp.words import post
from webapp.words.i18n import LANGUAGE_COOKIE, LANGUAGES, _, language

views = Blueprint("preferences", __name__)


@views.post("/preferences")
def choose() -> Response:
    response = redirect(forms.own_path(field("back"), url_for("home.show")), 303)
    for name, allowed in ((LANGUAGE_COOKIE, LANGUAGES), (THEME_COOKIE, THEMES), (post.COOKIE, post.CHOICES)):
        if field(name) in allowed:
            response.set_cookie(name, field(name), max_age=timedelta(days=400), httponly=True, samesite="Lax")
    return response


@views.get("/manifest.webmanifest")
def manifest() -> Response:
    icons = [
        {"src": url_for("static", filename=f"icons/icon-{side}.png"), "sizes": f"{side}x{side}", "type": "image/png"}
        for side in (192, 512)
    ]
    response = jsonify(
        name=_("Marriage Scorer"),
        short_name=_("Marriage"),
        lang=language(),
        start_url=url_for("home.show"),
        display="standalone",
        background_color="#0f5a40",
        theme_color="#0f5a40",
        icons=[*icons, icons[-1] | {"purpose": "maskable"}],
    )
    response.mimetype = "application/manifest+json"
    return response
