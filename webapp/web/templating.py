"""What the templates may call."""

from flask import Flask, request

import scoring
from vision.errors import MAX_BYTES
from webapp.book import log, names, questions, statements
from webapp.entry.hand import CARDS
from webapp.store.backups import KEPT_FOR
from webapp.web import acting, context, drafting, drawing, errors, forms, links, rules_form
from webapp.words import changes as change_wording
from webapp.words import dates, deck_wording, i18n, messages, people, post, rule_wording, storage_wording, wording
from webapp.words import questions as question_wording

THEME_COOKIE = "theme"
THEMES = ("auto", "light", "dark")


def register(app: Flask) -> None:
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.filters.update(number=i18n.number, signed=i18n.signed, money=i18n.money)
    app.jinja_env.globals.update(
        _=i18n._,
        currency_sign=i18n.currency_sign,
        ngettext=i18n.ngettext,
        language=i18n.language,
        LANGUAGES=i18n.LANGUAGES,
        MAX_PHOTO_BYTES=MAX_BYTES,
        CARDS=CARDS,
        BACKUP_DAYS=KEPT_FOR.days,
        deck_wording=deck_wording,
        drafting=drafting,
        drawing=drawing,
        forms=forms,
        host=app.extensions["host"],
        change_wording=change_wording,
        question_wording=question_wording,
        log=log,
        questions=questions,
        people=people,
        dates=dates,
        balances=statements.balances,
        links=links,
        messages=messages,
        posts=post,
        secret_of=links.secret_of,
        limits=names,
        page_stamp=acting.page_stamp,
        watching=context.watching,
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
