import re
from pathlib import Path
from typing import get_args

import pytest
from babel.messages.extract import extract_from_dir

import scoring
import webapp
from tests.webapp.phone import Phone
from vision.results import NoticeCode
from webapp.words import i18n

PACKAGE = Path(webapp.__file__).parent


def english_by_msgid():
    found = extract_from_dir(PACKAGE, [("**.py", "python"), ("**.html", "jinja2")], {"**.html": {"silent": "false"}})
    messages = [message if isinstance(message, str) else message[0] for _, _, message, _, _ in found]
    return {
        **{message: message for message in messages},
        **{f"item:{code}": text for code, text in scoring.ITEM_TEXT.items()},
        **{f"finding:{code}": text for code, text in {**scoring.FAULT_TEXT, **scoring.WARNING_TEXT}.items()},
        **{f"reader:{code}": "" for code in get_args(NoticeCode) if not code.startswith(("too_few", "too_many"))},
        **{f"rule:{key}": "" for key in scoring.HOUSE_RULES},
        **{f"preset:{name}{part}": "" for name in scoring.PRESETS for part in ("", ":about")},
    }


def placeholders(text):
    return set(re.findall(r"{\w+}", text))


def test_every_text_is_in_nepali_with_the_same_placeholders():
    catalogue = [message for message in i18n.catalogue("ne") if message.id]
    nepali = {one.id[0] if one.pluralizable else one.id: "".join(one.string) for one in catalogue}
    english = english_by_msgid()
    assert set(english) == set(nepali)
    assert [key for key in english if placeholders(english[key]) != placeholders(nepali[key])] == []
    assert [key for key, text in nepali.items() if not re.search("[\u0900-\u097f]", text)] == []


@pytest.mark.parametrize(
    ("asked", "language"),
    [("ne-NP,en;q=0.8", "ne"), ("en-GB,ne;q=0.8", "en"), ("hi,en;q=0.5,ne;q=0.9", "ne"), ("fr", "en"), ("", "en")],
)
def test_the_browsers_language_comes_first(app, asked, language):
    phone = Phone.on_app(app, language=asked)
    phone.open("/")
    assert phone.one("html")["lang"] == language


def test_the_switches_overrule_the_browser_and_stay_on_the_page(phone):
    phone.tap("#menu")
    menu = phone.url
    phone.tap("button[name=language]")
    phone.tap("button[value=dark]")
    assert (phone.url, phone.one("html")["lang"], phone.one("html")["data-theme"]) == (menu, "ne", "dark")


def test_nepali_has_its_own_digits_and_grouping(app):
    phone = Phone.on_app(app, language="ne").start_evening(rate="१००००")
    phone.play_round(Asha=5)
    assert "रु १,५०,००० १५ पोइन्ट" in phone.text("#payments")


def test_the_manifest_and_all_that_a_page_needs_come_from_this_server(phone):
    style = phone.client.get("/static/style.css").text
    urls = [
        *(element.get("href") or element["src"] for element in phone.page.select("link, script")),
        *(icon["src"] for icon in phone.client.get("/manifest.webmanifest").json()["icons"]),
        *(f"/static/{path}" for path in re.findall(r"url\((.*?)\)", style)),
    ]
    assert any("devanagari" in url for url in urls)
    assert [url for url in urls if not re.match(r"/\w", url) or phone.client.get(url).status_code != 200] == []
