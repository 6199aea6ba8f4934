"""Renews the manual's pictures, with the shipped models: python -m tests.webapp.pictures"""

import io
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect

from tests.carpet_photos import carpet_jpeg
from tests.hand_photos import hand_jpeg
from tests.webapp import dashain
from tests.webapp.browser import SMALL_SCREEN, BrowserPhone, chromium
from tests.webapp.carpets import NAMES, OPENING, WINNING
from tests.webapp.process import ServerProcess

FOLDER = Path(__file__).parents[2] / "docs" / "images"


def save(name, png):
    picture = Image.open(io.BytesIO(png)).convert("RGB")
    picture.thumbnail((720, 1280))
    picture.save(FOLDER / f"{name}.jpg", quality=82, optimize=True)


def take_all(phone):
    def shoot(name, selector):
        expect(phone(selector).first).to_be_visible()
        phone.page.wait_for_load_state()
        phone.page.evaluate("document.fonts.ready.then(() => scrollTo(0, 0))")
        save(name, phone.page.screenshot())

    table = dashain.open_on(phone, dashain.keeper())
    for name, page in (("totals", ""), ("scoreboard", "scoreboard"), ("settle", "settle"), ("book", "book")):
        phone.open(table + page)
        shoot(name, "main")
    phone.tap("#send")
    save("post", phone.download("[data-share=picture]"))
    phone.open("/new")
    shoot("setup", "#family")

    phone.open(table)
    phone.start_round(None, "Bikash")
    for name in ("Chandra", "Dipendra"):
        phone.set_status(name, "unseen")
    for name, maal in (("Bikash", 13), ("Hajurama", 5), ("Asha", 0)):
        phone.type_maal(name, maal)
    shoot("round", "#score [aria-disabled=false]")
    phone.score()
    phone.start_round("7H", "Asha")
    phone.photograph("Asha", hand_jpeg(WINNING.split()))
    shoot("confirm", "#verdict")

    phone.start_evening(NAMES)
    phone.tap("#start button")
    phone.set_tiplu("7H")
    photo = carpet_jpeg([f"{OPENING} 7D", WINNING, f"{OPENING} 8H", ""])
    phone.choose_file("#carpet-camera input[capture]", "image.jpg", photo)
    phone.tap("[data-question=seats] button:has-text('Bikash')")
    shoot("carpet", "#score")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, ServerProcess(home, real_reader=True) as server, chromium() as browser:
        take_all(BrowserPhone(browser, server, viewport=SMALL_SCREEN, device_scale_factor=1.5))
