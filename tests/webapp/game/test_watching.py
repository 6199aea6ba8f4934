"""A link for watching changes nothing, and never leads to the other one."""

import inspect
import pkgutil
from contextlib import closing
from importlib import import_module

import pytest

import webapp.game.actions
from tests.webapp.game.pages import Page, facts, open_store
from tests.webapp.phone import Phone
from webapp.game.action import ACTIONS
from webapp.game.refusal import Forbidden
from webapp.words.actions import SUMMARIES

for module in pkgutil.iter_modules(webapp.game.actions.__path__):
    import_module(f"webapp.game.actions.{module.name}")


@pytest.fixture
def watcher(app, phone):
    phone.play_round(Asha=5)
    phone.open(f"{phone.table}book")
    phone.tap("#start-book")
    phone.first_table = phone.table
    phone.start_evening()
    phone.play_round(Asha=5)
    phone.open(f"{phone.table}links")
    watcher = Phone.on_app(app, "192.0.2.9")
    watcher.open(phone.one("#watch-link")["value"])
    watcher.table = watcher.url
    return watcher


def test_every_action_refuses_it(tmp_path):
    assert len(ACTIONS) > 35
    with closing(open_store(tmp_path)) as db:
        page = Page(db, Page(db).start(["A", "B"]).table.watch_secret)
        before = facts(db)
        for action in ACTIONS.values():
            with pytest.raises(Forbidden, match="watching"):
                page.send(action)
        assert facts(db) == before


def test_every_kind_of_action_has_words():
    renamed = {name for name, action in ACTIONS.items() if "change.kind" in inspect.getsource(action.apply)}
    assert set(ACTIONS) - renamed - set(SUMMARIES) == {"undo"}


def test_every_form_refuses_it(app, watcher):
    token, secret = watcher.one("[name=csrf_token]")["value"], watcher.table.split("/")[2]
    values = {"secret": secret, "what": "card", "suit": "spades"}
    posts = [rule for rule in app.url_map.iter_rules() if "POST" in rule.methods and "secret" in rule.arguments]
    assert len(posts) > 35
    for rule in posts:
        path = rule.build({name: values.get(name, 1) for name in rule.arguments})[1]
        assert watcher.client.post(path, data={"csrf_token": token}).status_code == 403, path


def test_no_page_that_it_reaches_has_the_other_link_or_a_form(phone, watcher):
    secrets = [table.split("/")[2] for table in (phone.table, phone.first_table)]
    waiting = [watcher.table + tail for tail in ("", "links", "delete", "book/edit", "deck")] + ["/", "/new"]
    visited = set()
    while waiting:
        visited.add(url := waiting.pop())
        response = watcher.open(url)
        assert not any(secret in response.text for secret in secrets), url
        if response.status_code == 200 and "html" in response.headers["Content-Type"]:
            links = {link["href"] for link in watcher.page.select("main a[href^='/t/']")}
            waiting += links - visited - set(waiting)
            if url.startswith("/t/") and not url.endswith("book/edit"):
                assert not watcher.has("main form button"), url
    assert len(visited) > 25
    assert watcher.totals() == {"Asha": 30, "Bikash": -15, "Chandra": -15}


@pytest.mark.parametrize("which", ["playing", "watching"])
def test_a_replaced_link_stops_working_for_the_whole_book_and_leaves_the_phones_list(app, phone, watcher, which):
    loser = watcher if which == "watching" else Phone.on_app(app).join(phone)
    phone.tap(f"#replace button[value={which}]")
    assert loser.open(loser.table).status_code == 404
    assert loser.open(phone.first_table).status_code == (200 if which == "watching" else 404)
    if which == "playing":
        loser.open("/")
        assert not loser.has("#evenings")
        phone.open(phone.url.replace("links", "log"))
        phone.tap("[data-kind=replace_link] button")
        assert phone.url == phone.table
