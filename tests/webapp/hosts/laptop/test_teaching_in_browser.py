import psutil
import pytest
from playwright.sync_api import expect

from tests.webapp.browser import BrowserPhone
from tests.webapp.phone import NAMES, Phone
from tests.webapp.process import ServerProcess
from tests.webapp.teaching import store_suits, suit_jpeg

pytestmark = pytest.mark.browser


def test_doubts_and_news_are_on_screen_where_the_player_is(tmp_path, browser):
    with ServerProcess(tmp_path) as server:
        other = Phone.on_server(server.url).start_evening(NAMES)
        phone = BrowserPhone(browser, server)
        phone.page.set_viewport_size({"width": 360, "height": 640})
        phone.page.goto(other.table + "teach")
        phone.choose_file("#next input[capture]", "image.jpg", suit_jpeg("diamonds"))
        expect(phone("#doubts")).to_be_in_viewport(ratio=1)
        expect(phone("#overrule")).to_be_in_viewport(ratio=1)

        store_suits(other, tmp_path)
        other.tap("#begin", name="Ama")
        phone.page.goto(other.table)
        phone("main > *").last.scroll_into_view_if_needed()
        [run] = psutil.Process(server.process.pid).children()
        run.kill()
        expect(phone("#teaching-news")).to_be_in_viewport(ratio=1)
        assert (phone.accessibility_faults(), phone.problems) == ([], [])
