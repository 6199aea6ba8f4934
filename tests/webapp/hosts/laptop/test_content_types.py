import mimetypes

import pytest

from webapp import create_app


@pytest.mark.parametrize(
    ("file", "kind"),
    [("app.js", "text/javascript"), ("style.css", "text/css"), ("icons/icon.svg", "image/svg+xml")],
)
def test_static_files_keep_their_types_whatever_windows_registry_says(tmp_path, monkeypatch, file, kind):
    mimetypes.init()
    monkeypatch.setitem(mimetypes.types_map, "." + file.rpartition(".")[2], "text/plain")
    assert mimetypes.guess_type(file)[0] == "text/plain"
    with create_app(tmp_path).test_client().get(f"/static/{file}") as answer:
        assert answer.mimetype == kind
