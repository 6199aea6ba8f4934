"""Makes a reading last as long as a test needs, on either host."""

from contextlib import contextmanager

_HOLD = """() => {
  const host = window.marriageHost ?? window, send = host.fetch.bind(host);
  const released = new Promise((release) => (window.releasePhotos = release));
  host.fetch = (url, init) => (url.endsWith("/photo") ? released.then(() => send(url, init)) : send(url, init));
}"""


@contextmanager
def reading(phone, selector, photo):
    """Inside, tap with `phone(selector).tap()`: `phone.tap` would wait for the reading."""
    phone.page.evaluate(_HOLD)
    phone.taps += 1
    assert phone.in_view(f"{selector} >> ..")
    with phone.page.expect_file_chooser() as chooser:
        phone(selector).tap()
    chooser.value.set_files({"name": "image.jpg", "mimeType": "image/jpeg", "buffer": photo})
    yield
    phone.page.evaluate("window.releasePhotos?.()")
