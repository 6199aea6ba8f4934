"""Lays out one version of the site. Every file but the page and its service worker is named after its content."""

import base64
import gzip
import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from webapp.hosts.phone.site import tools
from webapp.hosts.phone.site.packages import Files, matches

Group = Literal["scores", "reader", "later"]
"""Needed for the first page; only to read photos; or only once the phone is offline."""

_PART_BYTES = 750_000


@dataclass
class Release:
    files: Files = field(default_factory=dict)
    """What the file host is given."""
    listing: dict[str, dict[str, Any]] = field(default_factory=dict)
    """What the page is told about them, as `shell/downloads.js` describes it."""

    def add_folder(self, label: str, contents: Files, group: Group, later: Sequence[str] = ()) -> None:
        """Files that the browser loads by their addresses. Those that match `later` are in that group instead."""
        folder = f"files/{label}-{fingerprint(bundle(contents))}/"
        for name, data in contents.items():
            self.files[folder + name] = data
            entry = {"url": folder + name, "size": len(gzip.compress(data, 1)), "integrity": integrity(data)}
            self.listing[f"{label}/{name}"] = entry | {"group": "later" if matches(name, later) else group}

    def add_in_parts(self, name: str, data: bytes, group: Group) -> None:
        """A large file, as gzipped parts: a broken download then resumes, and is small, on any file host."""
        url, parts = f"files/{name}-{fingerprint(data)}", []
        for number, start in enumerate(range(0, len(data), _PART_BYTES)):
            part = _gzipped(data[start : start + _PART_BYTES])
            # Not .gz, which some hosts would unpack on the way.
            address = f"{url}/{number:02}-{fingerprint(part)}.bin"
            self.files[address] = part
            parts.append({"url": address, "size": len(part), "integrity": integrity(part)})
        self.listing[name] = {"url": url, "group": group, "parts": parts}


def bundle(contents: Files) -> bytes:
    """Many files as one, which the worker unpacks without copying: a line of names and sizes, then the contents."""
    names = sorted(contents)
    index = json.dumps([[name, len(contents[name])] for name in names])
    return b"".join([index.encode(), b"\n", *(contents[name] for name in names)])


def fingerprint(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]


def _gzipped(data: bytes) -> bytes:
    def make(folder: Path) -> Path:
        (folder / "part").write_bytes(gzip.compress(data, mtime=0))
        return folder / "part"

    return tools.cached(f"parts/{hashlib.sha256(data).hexdigest()}", make).read_bytes()


def integrity(data: bytes) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(data).digest()).decode()
