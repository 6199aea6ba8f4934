"""What the templates may call."""

from flask import Flask, request

import scoring
from vision.errors import MAX_BYTES
from webapp.game import counting, names
from webapp.game.actions.undo import undoable
from webapp.records.hand import CARDS
from webapp.records.table import Table
from webapp.store.backups import KEPT_FOR
from webapp.web import context, drawing, errors, forms, links, rules_form
from webapp.words import actions as action_wording
from webapp.words import dates, deck_wording, i18n, messages, rule_wording, storage_wording, wording

THEME_COOKIE = "theme"
THEMES = ("auto", "light", "dark")
_COLOURS = 8


def register(app: Flask) -> None:
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.filters.update(number=i18n.number, signed=i18n.signed, money=i18n.money)
    app.jinja_env.globals.update(
        _=i18n._,
        ngettext=i18n.ngettext,
        language=i18n.language,
        LANGUAGES=i18n.LANGUAGES,
        MAX_PHOTO_BYTES=MAX_BYTES,
        CARDS=CARDS,
        BACKUP_DAYS=KEPT_FOR.days,
        colour=_colour,
        deck_wording=deck_wording,
        drawing=drawing,
        forms=forms,
        host=app.extensions["host"],
        action_wording=action_wording,
        undoable=undoable,
        dates=dates,
        messages=messages,
        secret_of=links.secret_of,
        limits=names,
        page_stamp=context.page_stamp,
        watching=context.watching,
        counting=counting,
        rule_wording=rule_wording,
        rules_form=rules_form,
        scoring=scoring,
        storage_wording=storage_wording,
        theme=_theme,
        too_big=errors.too_big,
        wording=wording,
    )


def _theme() -> str:
    chosen = request.cookies.get(THEME_COOKIE, "")
    return chosen if chosen in THEMES else "auto"


def _colour(table: Table, name: str) -> str:
    """By order of joining, so that a player keeps their colour when seats change."""
    names = [player.name for player in sorted(table.players, key=lambda player: player.id)]
    return f"p{names.index(name) % _COLOURS}"
