"""Nothing that was shown as done is lost: two tabs, two copies, a full phone, and the camera closing the page."""

import pytest
from playwright.sync_api import expect

from tests.webapp import scripted
from tests.webapp.phone import NAMES
from tests.webapp.site import FileHost

pytestmark = pytest.mark.browser

# A tab that the other has overtaken is told so, and its player tries again.
_JOIN = """async (names) => {
    for (const name of names) {
        for (let tries = 0; tries < 10 && !document.querySelector(`[data-player="${name}"]`); tries++) {
            document.querySelector("#newcomer").value = name;
            document.querySelector("#join").requestSubmit();
            while (document.body.dataset.busy) await new Promise((resolve) => setTimeout(resolve, 20));
        }
    }
}"""


def test_two_tabs_that_write_at_once_lose_nothing_and_follow_each_other(file_host, new_phone):
    phone = new_phone(file_host)
    phone.start_evening(NAMES)
    phone.tap("a[href$='/players']")
    first, second = phone.page, phone.context.new_page()
    second.goto(first.url)
    expect(second.locator("html.scripted body:not([data-busy]) #join")).to_be_visible()
    guests = {first: [f"One {n}" for n in range(3)], second: [f"Two {n}" for n in range(3)]}
    for tab, names in guests.items():
        tab.evaluate(f"names => void (window.joining = ({_JOIN})(names))", names)
    for tab in guests:
        tab.evaluate("joining")
    first.reload()
    expect(phone("[data-player]")).to_have_count(9)

    phone.tap("[data-player=Chandra] [name=resting][value=yes]")
    expect(second.locator("[data-player=Chandra] [value=yes]")).to_have_attribute("aria-pressed", "true")


def test_two_copies_on_one_origin_keep_apart_even_one_inside_the_other(scripted_site, new_phone):
    with FileHost({"/": scripted_site, "/inner/": scripted_site}) as host:
        phone = new_phone(host)
        copies = {f"{host.origin}/#": NAMES, f"{host.origin}/inner/#": ("Dipa", "Elina")}
        for phone.root, names in copies.items():
            phone.start_evening(names)
    for phone.root, names in copies.items():
        phone.open()
        expect(phone("#evenings li")).to_have_count(1)
        assert phone("#evenings li").inner_text().splitlines()[-1] == ", ".join(names)


def test_a_full_phone_refuses_the_change_keeps_the_rest_and_can_be_cleared(file_host, new_phone, tmp_path):
    phone = new_phone(file_host, profile=tmp_path)
    phone.start_evening(NAMES)
    table = phone.page.url
    phone.start_round("7H", "Asha")
    phone.photograph("Asha", "marriage")
    phone.tap("#confirm button")
    address = phone.page.url
    phone.context.close()  # or the browser would go on spending the room that it last worked out

    phone = new_phone(file_host, profile=tmp_path)
    tools, origin = phone.context.new_cdp_session(phone.page), {"origin": file_host.origin}
    used = tools.send("Storage.getUsageAndQuota", origin)["usage"]
    tools.send("Storage.overrideQuotaForOrigin", origin | {"quotaSize": used - 2_000_000})
    phone.open(address)
    phone.choose("Bikash")
    phone.choose_file("[data-player=Bikash] input[capture]", "image.jpg", scripted.photo("alter"))
    expect(phone("#toast")).to_contain_text("Not saved: this phone's storage is full")
    phone.page.reload()
    expect(phone("[data-player=Asha]")).to_have_attribute("data-progress", "ready")
    expect(phone("[data-player=Bikash]")).to_have_attribute("data-progress", "missing")
    phone.open()
    assert b"Chandra" in phone.download("[data-backup]")

    phone.open(table + "photos")
    phone.tap("#delete button")
    expect(phone("#delete")).to_have_count(0)
    phone.open(address)
    phone.photograph("Bikash", "alter")


def test_the_round_is_still_there_when_the_camera_has_closed_the_page(file_host, new_phone):
    phone = new_phone(file_host)
    phone.context.add_init_script("navigator.standalone = true")
    phone.start_evening(NAMES)
    phone.start_round("7H", "Asha")
    phone.type_maal("Bikash", 12)
    phone.choose("Asha")
    with phone.page.expect_file_chooser():
        phone.tap("[data-player=Asha] input[capture]")
    closed, phone.page = phone.page, phone.context.new_page()
    closed.close()
    phone.open()  # as a home-screen app opens
    expect(phone("#camera-lost")).to_be_in_viewport()
    expect(phone("[data-player=Bikash] .cell")).to_have_text("12")
    phone.photograph("Asha", "marriage")
    expect(phone("#camera-lost")).to_have_count(0)
