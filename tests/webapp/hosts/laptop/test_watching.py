"""A link for watching changes nothing, and never leads to the other one."""

import pytest

from tests.webapp.moving import export
from tests.webapp.phone import Phone


@pytest.fixture
def watcher(app, phone):
    phone.play_round(Asha=5)
    phone.first_table = phone.table
    phone.start_evening().play_round(Asha=5)
    phone.open(f"{phone.table}settle")
    phone.tap("[data-payer=Bikash] button")
    phone.open(f"{phone.table}links")
    watcher = Phone.on_app(app, "192.0.2.9")
    watcher.open(phone.one("#watch-link")["value"])
    watcher.table = watcher.url
    return watcher


def test_every_form_refuses_it(app, phone, watcher):
    token, secret, before = watcher.one("[name=csrf_token]")["value"], watcher.table.split("/")[2], export(phone)
    values = {"secret": secret, "what": "card", "suit": "spades"}
    posts = [rule for rule in app.url_map.iter_rules() if "POST" in rule.methods and "secret" in rule.arguments]
    assert len(posts) > 35
    for rule in posts:
        path = rule.build({name: values.get(name, 1) for name in rule.arguments})[1]
        status = watcher.client.post(path, data={"csrf_token": token}).status_code
        assert status == (200 if rule.endpoint == "sharing.say_who" else 403), path
    assert export(phone) == before


def test_no_page_that_it_reaches_has_the_other_link_or_a_button_that_would_be_refused(phone, watcher):
    secrets = [table.split("/")[2] for table in (phone.table, phone.first_table)]
    waiting = [watcher.table + tail for tail in ("", "links", "delete", "book/family", "deck", "menu")] + ["/", "/new"]
    visited = set()
    while waiting:
        visited.add(url := waiting.pop())
        response = watcher.open(url)
        assert not any(secret in response.text for secret in secrets), url
        if response.status_code == 200 and "html" in response.headers["Content-Type"]:
            waiting += {link["href"] for link in watcher.page.select("main a[href^='/t/']")} - visited - set(waiting)
            assert not watcher.has("form[action^='/t/']:not(#who) button"), url
    assert len(visited) > 25
    assert watcher.totals() == {"Asha": 30, "Bikash": -15, "Chandra": -15}


@pytest.mark.parametrize("which", ["playing", "watching"])
def test_a_replaced_link_stops_working_for_the_whole_book_and_leaves_the_phones_list(app, phone, watcher, which):
    loser = watcher if which == "watching" else Phone.on_app(app).join(phone)
    phone.tap(f"#replace button[value={which}]")
    assert loser.open(loser.table).status_code == 404
    loser.open("/")
    assert not loser.has("#evenings")
    assert loser.open(phone.first_table).status_code == (200 if which == "watching" else 404)
