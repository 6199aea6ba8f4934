"""Writes the site's one page, and its manifest for the home screen."""

import json
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

from flask import Flask, render_template

from webapp.app import build_app
from webapp.hosts.phone.host import PhoneHost
from webapp.hosts.phone.site.relays import origins
from webapp.hosts.phone.site.release import Release, fingerprint, integrity
from webapp.words.i18n import LANGUAGES

_UP = "../../"  # from a folder of the release to the site


def write(release: Release, boot: bytes, address: str, relays: Sequence[str]) -> bytes:
    """Adds the manifest to the release, which must be otherwise complete."""
    with tempfile.TemporaryDirectory() as folder:
        app = build_app(Path(folder), PhoneHost())
        release.add_folder("manifest", {"app.webmanifest": _manifest(app, release)}, "scores")
        sections = []
        for code in LANGUAGES:
            with app.test_request_context(headers={"Accept-Language": code}):
                sections.append(render_template("splash.html"))

        def page(identity: str) -> bytes:
            with app.test_request_context():
                listing = {"id": identity, "files": release.listing, "relays": relays}
                values: dict[str, object] = {"release": listing, "sections": sections, "address": address}
                values |= {"boot": boot.decode(), "boot_hash": integrity(boot), "modules": _modules(release)}
                values["relay_origins"] = origins(relays)
                return render_template("shell.html", url=lambda name: release.listing[name]["url"], **values).encode()

        return page(fingerprint(page("")))


def _modules(release: Release) -> list[str]:
    """All that the shell imports at once, so that the browser can fetch them side by side."""
    found = ["shell/shell.js"]
    for name in found:
        source = release.files[release.listing[name]["url"]].decode()
        imported = (f"shell/{each}" for each in re.findall(r'^import .* from "\./(.+)";$', source, re.MULTILINE))
        found += [each for each in imported if each not in found]
    return found[1:]


def _manifest(app: Flask, release: Release) -> bytes:
    """The app's own, with addresses that hold under any sub-path."""
    manifest = json.loads(app.test_client().get("/manifest.webmanifest").text)
    for icon in manifest["icons"]:
        icon["src"] = _UP + release.listing[icon["src"].removeprefix("/")]["url"]
    return json.dumps(manifest | {"start_url": _UP, "scope": _UP}).encode()
