"""What a week of play sends to a relay, and how long a scored round takes to show on another phone.

Run from the repository's root: python -m benchmarks.relays
"""

import argparse
import json
import statistics
import sys
import tempfile
from itertools import groupby
from pathlib import Path
from typing import Any

import nostr_sdk
from playwright.sync_api import expect

from tests.webapp.browser import BrowserPhone, chromium
from tests.webapp.family import Device
from tests.webapp.hosts.phone.relays.loopback import site_with_relays
from tests.webapp.hosts.phone.relays.phones import Relay, SitePhone
from tests.webapp.moving import give
from tests.webapp.week import played
from webapp.exchange import files
from webapp.hosts.phone.relays import messages

MOST_MS = 2000

# These run in the page, so that the driver's own delays are left out. Both pages have one machine's clock.
_NOTE_TAP = "addEventListener('click', () => (window.tappedAt = Date.now()), true)"
_NOTE_CHANGE = """() => {
    const totals = () => document.querySelector("#totals").textContent, before = totals();
    window.changedAt = new Promise((resolve) => new MutationObserver(() => totals() === before || resolve(Date.now()))
        .observe(document, { subtree: true, childList: true, characterData: true }));
}"""


def size(event: dict[str, Any]) -> int:
    """In bytes, as the message that publishes it, once it is encrypted and signed."""
    keys = nostr_sdk.Keys.generate()
    content = keys.nip44_encrypt(keys.public_key(), event["text"])
    tags = [nostr_sdk.Tag.parse([name, event[name]]) for name in "db"]
    signed = nostr_sdk.EventBuilder(nostr_sdk.Kind(messages.KIND), content).tags(tags).finalize(keys)
    return len(json.dumps(["EVENT", json.loads(signed.as_json())], separators=(",", ":")))


def traffic(folder: Path, photographed: bool) -> None:
    """Three keepers take turns by the night, and each is in step after every tap."""
    relay, changes = Relay(), list(played(photographed=photographed).changes.values())
    start = next(place for place, one in enumerate(changes) if one.kind == "round")
    device = Device()
    device.book = device.book.plus(changes[:start])
    first = give(SitePhone.in_folder(folder / "first", relay), device)
    phones = {changes[0].device: first}
    for key in {one.device for one in changes} - phones.keys():
        phones[key] = SitePhone.in_folder(folder / key, relay).follow(first.link()).take_over()
        first.follow(phones[key].link())
    for (key, _tap), made in groupby(changes[start:], lambda one: (one.device, one.counter - one.step)):
        first.sync(), phones[key].sync()
        phones[key].add(list(made))
        phones[key].sync()
    first.sync()
    assert len(first.book.changes) == len(changes)
    sent, kept = list(map(size, relay.published)), list(map(size, relay.events.values()))
    print(
        f"A {'photographed' if photographed else 'typed'} week, {len(changes)} changes: {len(sent)} events and"
        f" {sum(sent) / 1000:.0f} KB to each relay, the largest {max(sent) / 1000:.1f} KB."
        f" It keeps {len(kept)}, of {sum(kept) / 1000:.0f} KB"
    )


def delivery(folder: Path, rounds: int) -> bool:
    """In a book that already has a typed week."""
    with chromium() as browser, site_with_relays(folder) as (host, _relay):
        keeper, watcher = BrowserPhone(browser, host), BrowserPhone(browser, host)
        keeper.context.add_init_script(_NOTE_TAP)
        keeper.open("/backup")
        keeper.choose_file("#import input[type=file]", "book.json", files.of_book(played()))
        keeper.tap("#send")
        watcher.open(keeper("[data-link]").get_attribute("data-link"))
        keeper.page.go_back()
        times = []
        for _ in range(rounds):
            for phone in (keeper, watcher):
                expect(phone("#in-step[data-step=in]")).to_be_visible()
            watcher.page.evaluate(_NOTE_CHANGE)
            winner = keeper("#totals [data-player]").first.get_attribute("data-player")
            keeper.play_round(winner, **{winner: 5})
            times.append(watcher.page.evaluate("changedAt") - keeper.page.evaluate("tappedAt"))
    print(f"From Score to another phone's totals: median {statistics.median(times):.0f} ms, at most {max(times)} ms")
    return max(times) <= MOST_MS


def main() -> int:
    parts = ["traffic", "delivery"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=10)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        for photographed in (False, True) if "traffic" in options.only else ():
            traffic(Path(name, str(photographed)), photographed)
        return int("delivery" in options.only and not delivery(Path(name, "site"), options.rounds))


if __name__ == "__main__":
    sys.exit(main())
