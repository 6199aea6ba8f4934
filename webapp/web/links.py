"""A table's link, as other phones need it."""

from functools import lru_cache

from flask import g, request, url_for

from webapp.store.tables import Table
from webapp.web.context import current_table, host


def secret_of(table: Table) -> str:
    """For a link to another evening of the book. Whoever only watches this one may only watch that."""
    return table.watch_secret if g.secret == current_table().watch_secret else table.secret


def for_phones(secret: str) -> str:
    origin = host().origin_for_phones() or request.host_url.rstrip("/")
    return origin + url_for("table.show", secret=secret)


@lru_cache(maxsize=32)
def qr_svg(link: str) -> str:
    import segno  # the phone host has no other phones to invite, and does not ship it

    return segno.make_qr(link).svg_inline(light="#fff", omitsize=True)
