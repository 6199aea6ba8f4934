"""The licences of all that the site holds, and our own source, which the AGPL offers to everyone who uses it."""

import zipfile
from contextlib import suppress
from importlib import metadata
from importlib.resources import files
from pathlib import Path

from webapp.hosts.phone.site import own_files
from webapp.hosts.phone.site.packages import Files, Pin, matches, zipped

_DISTRIBUTION = "marriage-scorer"
_PACKAGES = {
    "marriage": "marriage",
    "scoring": "scoring",
    "vision": "vision",
    "webapp": "webapp",
    "marriage.datasets": "datasets",
    "marriage.models": "models",
}
_ALREADY_IN_THE_SITE = ("*.onnx", "*.npz", "*.woff2")
_ABOUT_THE_SOURCE = b"""\
This is the source of the site that it came with, under the GNU Affero General Public License, version 3.

The site itself holds the rest:
- models/finder.onnx is its parts, joined and unpacked: cat files/finder.onnx-*/*.bin | gunzip. So are the others.
- webapp/static/fonts is files/static-*/fonts.

With those in place, `marriage site FOLDER` builds the site again.
"""


def source() -> bytes:
    contents = {"ABOUT.txt": _ABOUT_THE_SOURCE, **_project_files()}
    for name, folder in _PACKAGES.items():
        found = own_files.package(name, (*_ALREADY_IN_THE_SITE, *(["datasets/*", "models/*"] * (name == "marriage"))))
        contents |= {f"{folder}/{path}": data for path, data in found.items()}
    return zipped(contents, zipfile.ZIP_DEFLATED)


def licences(pins: dict[str, Pin], wheels: dict[str, Files]) -> bytes:
    texts = {"Marriage Scorer, with its models: AGPL-3.0-only. Its source is source.zip": _project_files()["LICENSE"]}
    ours = own_files.package("webapp")
    texts |= {Path(name).name: data for name, data in sorted(ours.items()) if matches(name, ["static/*LICENSE*"])}
    for name, pin in pins.items():
        title = f"{name} {pin.version}"
        if pin.registry == "npm":  # their packages come without the text
            texts[f"{title}: {pin.licence}. Its source is at {pin.source}"] = _kept(f"{name}.txt")
        else:
            texts |= {f"{title}: {path.split('/', 1)[1]}": wheels[name][path] for path in _licence_files(wheels[name])}
    texts["Python, inside Pyodide"] = _kept("python.txt")
    texts["Emscripten, inside Pyodide and ONNX Runtime Web"] = _kept("emscripten.txt")
    with suppress(metadata.PackageNotFoundError, FileNotFoundError):
        notices = metadata.distribution("onnxruntime").locate_file("onnxruntime/ThirdPartyNotices.txt")
        texts["The libraries inside ONNX Runtime"] = Path(str(notices)).read_bytes()
    rule = b"=" * 100
    sections = (b"\n".join([rule, title.encode(), rule, text]) for title, text in texts.items())
    return "\ufeff".encode() + b"\n\n".join(sections)  # file hosts name no encoding


def _licence_files(wheel: Files) -> list[str]:
    """A wheel that has none names its licence and its authors in its description."""
    found = [path for path in sorted(wheel) if matches(path.upper(), ["*.DIST-INFO/*LICEN[CS]E*", "*/COPYING*"])]
    return found or [path for path in wheel if path.endswith(".dist-info/METADATA")]


def _kept(name: str) -> bytes:
    return (files(__package__) / "licences" / name).read_bytes()


def _project_files() -> Files:
    """A checkout's own, or else what an installed wheel keeps of them."""
    root = Path(str(files("webapp"))).parent
    names = ("LICENSE", "README.md", "pyproject.toml")
    if all((root / name).exists() for name in names):
        return {name: (root / name).read_bytes() for name in names}
    installed = metadata.distribution(_DISTRIBUTION)
    kept = {"LICENSE": "licenses/LICENSE", "METADATA": "METADATA", "entry_points.txt": "entry_points.txt"}
    return {name: (installed.read_text(path) or "").encode() for name, path in kept.items()}
