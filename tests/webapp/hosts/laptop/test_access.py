"""Who sees what, and what is done with names and photos."""

import io
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed

import pytest
from PIL import ExifTags, Image

from tests.webapp.phone import Phone
from tests.webapp.scripted import ScriptedReader
from webapp import create_app
from webapp.hosts.laptop.host import MAX_WAITING


def evenings(phone):
    phone.open("/")
    return len(phone.page.select("#evenings li"))


def test_a_phone_sees_only_the_tables_it_has_joined(app, phone):
    stranger = Phone.on_app(app)
    assert evenings(stranger) == 0
    assert "Asha" not in stranger.open("/new").text
    assert stranger.open("/t/1/").status_code == 404
    assert len(phone.table.split("/")[2]) >= 22  # 128 bits
    assert evenings(stranger.join(phone)) == 1


@pytest.mark.parametrize(
    ("address", "host", "headers", "seen"),
    [
        ("127.0.0.1", "localhost:8000", {}, 1),
        ("::1", "[::1]:8000", {}, 1),
        ("192.0.2.8", "localhost:8000", {}, 0),
        ("192.0.2.8", "192.0.2.8", {}, 0),
        ("192.0.2.8", "laptop.test", {"X-Forwarded-For": "127.0.0.1"}, 0),
        ("127.0.0.1", "another-site.test", {}, 0),
        ("127.0.0.1", "localhost", {"X-Forwarded-For": "192.0.2.8"}, 0),
    ],
)
def test_only_the_hosts_own_browser_sees_all(app, phone, address, host, headers, seen):
    visitor = Phone.on_app(app, address, host)
    visitor.client.headers.update(headers)
    assert evenings(visitor) == seen


def test_the_hosts_qr_code_is_for_the_address_that_phones_reach(tmp_path):
    app = create_app(tmp_path, phone_url="http://192.0.2.1:8000")
    host = Phone.on_app(app, "127.0.0.1", "localhost").start_evening()
    host.tap("#links")
    assert host.one("#link")["value"] == f"http://192.0.2.1:8000{host.table}"
    assert host.has(".qr svg")


def test_every_form_needs_this_phones_own_token(app, phone, other):
    other_token = other.one("[name=csrf_token]")["value"]
    secret = phone.table.split("/")[2]
    values = {"secret": secret, "round_id": 1, "player_id": 1, "card_id": 1, "number": 1, "what": "card"}
    values |= {"suit": "spades", "action_id": 1}
    posts = [rule for rule in app.url_map.iter_rules() if "POST" in rule.methods]
    assert len(posts) > 20
    for rule in posts:
        path = rule.build({name: values.get(name, 1) for name in rule.arguments})[1]
        for data in ({}, {"csrf_token": other_token}):
            response = phone.client.post(path, data=data)
            assert (response.status_code, "another site" in response.text) == (400, True), path


def test_names_stay_text_on_every_page(app):
    name = "<img src=x>\"'{n}%s"
    phone = Phone.on_app(app).start_evening([name, "Bikash"], currency="<img>")
    phone.open(f"{phone.table}rules")
    phone.tap("main form", name=name)
    phone.start_round(winner="Bikash")
    pages = [phone.page]
    for _ in range(2):
        phone.tap("[data-progress=missing] [data-opens-hand]")
        pages.append(phone.page)
        phone.tap("#number", maal="0")
    phone.tap("#score")
    for path in (
        "/",
        "/new",
        *(phone.table + tail for tail in ("", "rounds", "rounds/1", "players", "settle", "log")),
    ):
        phone.open(path)
        pages.append(phone.page)
        assert name in phone.text("body") or name in [field.get("value") for field in phone.page.select("input")]
    assert not any(page.select("img") for page in pages)


@pytest.mark.parametrize("back", ["//elsewhere.test", "https://elsewhere.test", "/\\elsewhere.test"])
def test_the_language_switch_leads_only_to_our_own_pages(phone, back):
    form = phone.form("button[name=language]", back=back)
    assert phone.client.post(form.action, data=form.data, follow_redirects=False).headers["Location"] == "/"


def test_a_stored_photo_is_small_has_no_location_and_belongs_to_its_table(app, phone):
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitude] = (27, 42, 0)
    original = io.BytesIO()
    Image.new("RGB", (3000, 2250)).save(original, "JPEG", exif=exif)
    assert Image.open(original).getexif()
    phone.start_round()
    phone.tap("form[data-photo]", photo=("hand.jpg", original.getvalue()))

    url = phone.one(".photo image")["href"]
    stored = Image.open(io.BytesIO(phone.client.get(url).content))
    assert (stored.size, dict(stored.getexif())) == ((2000, 1500), {})
    neighbour = Phone.on_app(app).start_evening()
    assert neighbour.client.get(url.replace(phone.table, neighbour.table)).status_code == 404
    assert neighbour.client.get(phone.url.replace(phone.table, neighbour.table)).url.path == neighbour.table


def test_a_photo_is_kept_for_undo_when_its_hand_is_cleared(phone):
    phone.start_round()
    phone.upload("Asha", "marriage")
    url = phone.one(".photo image")["href"]
    phone.tap("#again form[action$=clear]")
    assert phone.client.get(url).status_code == 200


def test_only_its_starter_removes_an_evening(phone, other):
    phone.open(f"{phone.table}delete")
    form = phone.form("#delete")
    other.open(phone.table)
    form.data["csrf_token"] = other.one("[name=csrf_token]")["value"]
    assert other.send(form).status_code == 403
    phone.tap("#delete")
    assert other.open(other.table).status_code == 404


def test_an_upload_over_the_limit_is_refused_in_words(app, phone):
    app.config["MAX_CONTENT_LENGTH"] = 1000
    phone.start_round()
    assert phone.send(phone.upload_form("Asha", "marriage")).status_code == 413
    assert "over 60 MB" in phone.refusal


def test_one_photo_too_many_is_refused_while_pages_still_answer(tmp_path):
    go_on = threading.Event()

    class HeldReader(ScriptedReader):
        def read(self, photo, expect=None):
            go_on.wait(120)
            return super().read(photo, expect)

    app = create_app(tmp_path, HeldReader())
    first, *_ = phones = [Phone.on_app(app).start_evening() for _ in range(MAX_WAITING + 1)]
    for phone in phones:
        phone.start_round(None, None)
    with ThreadPoolExecutor(len(phones)) as pool:
        uploads = [pool.submit(one.send, one.upload_form("Asha", "alter")) for one in phones]
        try:
            refused = next(as_completed(uploads)).result()
            assert first.client.get(first.table).status_code == 200
        finally:
            go_on.set()
    assert "8 photos are already waiting" in refused.text
    assert sorted(upload.result().status_code for upload in uploads) == [200] * MAX_WAITING + [503]
