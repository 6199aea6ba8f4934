"""Reads labelled photos through Count my hand on both hosts, and compares how many each gets exactly right.

Run from the repository's root: python -m benchmarks.phone_accuracy LABELS...
"""

import argparse
import sys
import tempfile
from collections import Counter
from pathlib import Path

from playwright.sync_api import expect

from tests.webapp.browser import BrowserPhone, chromium
from tests.webapp.phone import Phone
from tests.webapp.site import FileHost
from vision import CardReader
from vision.labels import Case, load_cases
from webapp import create_app
from webapp.hosts.phone.site.build import build_site

CARDS = "[data-hand] [data-card]"


def on_laptop(phone: Phone, photo: bytes) -> Counter[str]:
    phone.open("/count")
    phone.tap("input[accept*=image]", photo=("hand.jpg", photo))
    return Counter(str(card["data-card"]) for card in phone.page.select(CARDS))


def on_phone(phone: BrowserPhone, photo: bytes) -> Counter[str]:
    phone.open("/count")
    expect(phone("#count")).to_have_count(0)
    phone("input[accept*=image]").last.set_input_files({"name": "hand.jpg", "mimeType": "image/jpeg", "buffer": photo})
    expect(phone("#count")).to_be_attached()
    return Counter(phone(CARDS).evaluate_all("all => all.map((it) => it.dataset.card)"))


def is_exact(case: Case, read: Counter[str]) -> bool:
    return not case.cards - read and not read - case.cards - case.optional


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path, nargs="+")
    behind = []
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        build_site(site := Path(name, "site"))
        laptop = Phone.on_app(create_app(Path(name, "laptop"), CardReader()))
        with FileHost(site) as host:
            phone = BrowserPhone(browser, host)
            for labels in parser.parse_args().labels:
                tally: Counter[str] = Counter()
                for case in (cases := load_cases(labels)):
                    photo = case.photo.read_bytes()
                    there, here = on_laptop(laptop, photo), on_phone(phone, photo)
                    tally.update(laptop=is_exact(case, there), phone=is_exact(case, here), alike=there == here)
                    if there != here:
                        only = f"laptop {sorted(there - here)}, phone {sorted(here - there)}"
                        print(f"  {case.photo.name}: only {only}", flush=True)
                exact = f"exact on the laptop {tally['laptop']:d}, on the phone {tally['phone']:d}"
                print(f"{labels}: {len(cases)} photos; {exact}; the same cards in {tally['alike']:d}", flush=True)
                behind.append(tally["laptop"] - tally["phone"])
    return int(max(behind) > 1)


if __name__ == "__main__":
    sys.exit(main())
