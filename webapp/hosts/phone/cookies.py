"""A worker can set no cookies, so they are kept in the data folder."""

import json
from pathlib import Path


class CookieJar:
    def __init__(self, path: Path) -> None:
        self._path = path

    def header(self) -> str:
        return "; ".join(f"{name}={value}" for name, value in self._read().items())

    def take(self, set_cookies: list[str]) -> None:
        """From `Set-Cookie` headers. All are for the one site and none expires, but an empty one is deleted."""
        if not set_cookies:
            return
        before = self._read()
        after = before | dict(header.split(";")[0].split("=", 1) for header in set_cookies)
        if after != before:
            self._path.write_text(json.dumps({name: value for name, value in after.items() if value}))

    def _read(self) -> dict[str, str]:
        return dict(json.loads(self._path.read_bytes())) if self._path.exists() else {}
