"""Gets the packages that `pins.toml` names, through npm and pip."""

import hashlib
import io
import tarfile
import tomllib
import zipfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from importlib.resources import files
from pathlib import Path
from typing import Literal

from webapp.hosts.phone.site import tools
from webapp.hosts.phone.site.tools import SiteError

Files = dict[str, bytes]
"""Contents, by a path with forward slashes."""

_PYTHON = "3.14"  # Pyodide's
_FOR_COMPILERS = ("*.pyi", "*.pxd", "*.c", "*/py.typed")


@dataclass(frozen=True)
class Pin:
    name: str
    registry: Literal["npm", "pip"]
    version: str
    sha256: str
    platform: str = "any"
    reader: bool = False
    drop: Sequence[str] = ()
    keep: Sequence[str] = ()
    blank: Sequence[str] = ()
    licence: str = ""
    source: str = ""

    def ships(self, name: str) -> bool:
        return matches(name, self.keep) or not matches(name, (*self.drop, *_FOR_COMPILERS))


def pins() -> dict[str, Pin]:
    listed = tomllib.loads((files(__package__) / "pins.toml").read_text(encoding="utf-8"))
    return {name: Pin(name, **fields) for name, fields in listed.items()}


def matches(name: str, patterns: Sequence[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def archive(pin: Pin) -> Path:
    """The package's own file. The registry is asked only if the cache has no sound copy."""
    name = f"{pin.name}-{pin.version}-{pin.sha256[:12]}"
    kept = tools.cache_folder() / name
    if kept.exists() and _sha256(kept) != pin.sha256:
        kept.unlink()
    return tools.cached(name, lambda folder: _download(pin, folder))


def npm_files(pin: Pin, names: Sequence[str]) -> Files:
    """They are cached by themselves, since unpacking the whole package would be much of a second build."""

    def pick(folder: Path) -> Path:
        found = {}
        with tarfile.open(archive(pin), "r|gz") as package:
            for member in package:
                if (name := member.name.removeprefix("package/")) in names and (file := package.extractfile(member)):
                    found[name] = file.read()
                if len(found) == len(names):
                    break
        (folder / "picked.zip").write_bytes(zipped(found))
        return folder / "picked.zip"

    choice = hashlib.sha256(" ".join([pin.sha256, *sorted(names)]).encode()).hexdigest()
    return unzipped(tools.cached(f"picked-{pin.name}-{choice[:16]}.zip", pick).read_bytes())


def wheel_files(pin: Pin) -> Files:
    contents = unzipped(archive(pin).read_bytes(), pin.ships)
    return {name: b"" if matches(name, pin.blank) else data for name, data in contents.items()}


def unzipped(data: bytes, wanted: Callable[[str], bool] = lambda _name: True) -> Files:
    with zipfile.ZipFile(io.BytesIO(data)) as packed:
        return {name: packed.read(name) for name in packed.namelist() if not name.endswith("/") and wanted(name)}


def zipped(contents: Files, compression: int = zipfile.ZIP_STORED) -> bytes:
    """The same contents always give the same bytes, so that a phone fetches only what has changed."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as packed:
        for name in sorted(contents):
            entry = zipfile.ZipInfo(name)
            entry.create_system, entry.external_attr = 3, 0o644 << 16
            packed.writestr(entry, contents[name], compression)
    return data.getvalue()


def _download(pin: Pin, folder: Path) -> Path:
    if pin.registry == "npm":
        command = [*tools.npm(), "pack", f"{pin.name}@{pin.version}", "--ignore-scripts", "--pack-destination=."]
    else:
        wanted = [f"--platform={pin.platform}", f"--python-version={_PYTHON}", f"{pin.name}=={pin.version}"]
        command = [*tools.pip(), "download", "--no-deps", "--only-binary=:all:", "--dest=.", *wanted]
    tools.run(command, folder, f"get {pin.name} {pin.version} through {pin.registry}")
    for path in folder.iterdir():
        if path.is_file() and _sha256(path) == pin.sha256:
            return path
    raise SiteError(f"{pin.name} {pin.version}: what {pin.registry} fetched is not the file whose hash is pinned")


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
