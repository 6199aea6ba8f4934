"""Which of our own files the site holds."""

from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

from webapp.hosts.phone.site.packages import Files, matches

_LEFTOVERS = ("*__pycache__/*", ".*", "*/.*")
_NOT_RUN_ON_THE_PHONE = {
    "scoring": (),
    "vision": ("training/labelled/*", "training/runs/*", "training/scenes/*", "training/teaching/*", "reader/photo/*"),
    "webapp": ("hosts/laptop/*", "hosts/phone/shell/*", "hosts/phone/site/*", "static/*", "templates/teach*"),
}


def package(name: str, without: Sequence[str] = ()) -> Files:
    """By their paths inside it, from a checkout or an installed wheel."""
    root = Path(str(files(name)))
    paths = {path.relative_to(root).as_posix(): path for path in root.rglob("*") if path.is_file()}
    return {name: path.read_bytes() for name, path in paths.items() if not matches(name, (*without, *_LEFTOVERS))}


def app() -> Files:
    return {
        f"{name}/{path}": data
        for name, without in _NOT_RUN_ON_THE_PHONE.items()
        for path, data in package(name, without).items()
    }


def shell() -> Files:
    return _inside("shell/", package("webapp.hosts.phone"))


def static() -> Files:
    """Their licences are in `licences.txt` instead."""
    return _inside("static/", package("webapp", ["*LICENSE*"]))


def _inside(folder: str, contents: Files) -> Files:
    return {name.removeprefix(folder): data for name, data in contents.items() if name.startswith(folder)}
