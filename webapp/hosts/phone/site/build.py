"""Gathers the app, Pyodide, the reader and the page into a folder that any file host can serve."""

import json
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from urllib.parse import urlsplit

from vision.shipped import shipped_models
from webapp.hosts.phone.site import notices, own_files, packages, page, relays, self_check
from webapp.hosts.phone.site.bytecode import Compiler
from webapp.hosts.phone.site.packages import Files, Pin, matches
from webapp.hosts.phone.site.release import Release, bundle
from webapp.hosts.phone.site.tools import SiteError

_LOCK = "pyodide-lock.json"
_PYODIDE_SCRIPTS = ("pyodide.mjs", "pyodide.asm.mjs", _LOCK)
_ONNX_SCRIPT, _ONNX_WASM = "ort.wasm.bundle.min.mjs", "ort-wasm-simd-threaded.wasm"
_WORKER = "service-worker.js"
_ONNX_MEMORY = b"initial:256,maximum:65536,", b"initial:256,maximum:6144,"
"""In pages of 64 KB. iOS 16 and 17 reserve the whole maximum of a shared memory, and fail at 4 GB."""
_OURS = ("index.html", _WORKER, "licences.txt", "source.zip", ".nojekyll", "files")


def build_site(
    folder: Path,
    address: str = "",
    report: Callable[[str], None] = lambda _step: None,
    relay_addresses: Sequence[str] = (),
) -> None:
    """Write the site into `folder`, in place of an earlier build. `address` is where it will be published."""
    address, relay_addresses = _checked_address(address), relays.checked(relay_addresses)
    try:
        _check_is_free(folder)
        _write(folder, _site_files(address, report, relay_addresses))
    except OSError as error:
        raise SiteError(f"{error.filename or folder}: {error.strerror or error}") from error


def _site_files(address: str, report: Callable[[str], None], relay_addresses: Sequence[str]) -> Files:
    pins, release = packages.pins(), Release()
    report("Getting the pinned packages…")
    pyodide = packages.npm_files(pins["pyodide"], [*_PYODIDE_SCRIPTS, "pyodide.asm.wasm", "python_stdlib.zip"])
    # Pyodide's list of packages is emptied, so that it can never fetch one from its makers' site.
    pyodide[_LOCK] = json.dumps(json.loads(pyodide[_LOCK]) | {"packages": {}}).encode()
    onnx = packages.npm_files(pins["onnxruntime-web"], [f"dist/{_ONNX_SCRIPT}", f"dist/{_ONNX_WASM}"])
    wheels = {name: packages.wheel_files(pin) for name, pin in pins.items() if pin.registry == "pip"}

    report("Compiling Python for the browser…")
    _add_python(release, pins, pyodide, wheels)

    report("Packing the site…")
    if (script := onnx[f"dist/{_ONNX_SCRIPT}"]).count(_ONNX_MEMORY[0]) != 1:
        raise SiteError("this ONNX Runtime Web sets its memory in another way, so its maximum cannot be lowered")
    beside = {_ONNX_SCRIPT: script.replace(*_ONNX_MEMORY), "self-check.json": self_check.answers(shipped_models())}
    release.add_folder("onnxruntime", beside, "reader")
    release.add_in_parts("onnxruntime.wasm", onnx[f"dist/{_ONNX_WASM}"], "reader")
    for model in sorted(shipped_models().glob("*.onnx")):
        release.add_in_parts(model.name, model.read_bytes(), "reader")
    shell = own_files.shell()
    worker, boot, licences = shell.pop(_WORKER), shell.pop("boot.js"), notices.licences(pins, wheels)
    release.add_folder("shell", shell, "scores")
    release.add_folder("static", own_files.static(), "scores", later=["fonts/*", "icons/*.png"])
    if relay_addresses:
        release.add_folder("nostr", {"nostr.js": relays.library()}, "scores")
    release.add_folder("notices", {"licences.txt": licences}, "later")
    return {
        "index.html": page.write(release, boot, address, relay_addresses),
        _WORKER: worker,
        "licences.txt": licences,
        "source.zip": notices.source(),
        ".nojekyll": b"",
        **release.files,
    }


def _add_python(release: Release, pins: dict[str, Pin], pyodide: Files, wheels: dict[str, Files]) -> None:
    compiler = Compiler(pyodide)
    standard = packages.unzipped(pyodide["python_stdlib.zip"], pins["pyodide"].ships)
    standard_zip = packages.zipped(compiler.libraries(standard, "standard-library"))
    compiler.use_standard_library(standard_zip)

    def compiled(kind: str, *, reader: bool) -> Files:
        chosen = (contents for name, contents in wheels.items() if pins[name].reader == reader)
        sources = {path: data for each in chosen for path, data in each.items() if not matches(path, ["*.dist-info/*"])}
        return compiler.libraries(sources, kind)

    libraries = compiled("libraries", reader=False)
    release.add_folder("pyodide", {name: pyodide[name] for name in _PYODIDE_SCRIPTS}, "scores")
    release.add_in_parts("pyodide.asm.wasm", pyodide["pyodide.asm.wasm"], "scores")
    release.add_in_parts("python_stdlib.zip", standard_zip, "scores")
    release.add_in_parts("libraries", bundle(libraries), "scores")
    release.add_in_parts("app", bundle(compiler.app(own_files.app(), libraries)), "scores")
    release.add_in_parts("numpy", bundle(compiled("numpy", reader=True)), "reader")


def _checked_address(address: str) -> str:
    if not (address := address.strip()):
        return ""
    try:
        parts = urlsplit(address)
        sound = parts.scheme in ("https", "http") and parts.hostname and not (parts.query or parts.fragment)
    except ValueError:
        sound = False
    if not sound:
        raise SiteError(f"{address!r} is not a site's address: it starts with https:// and has no ? or #")
    return address.removesuffix("index.html").rstrip("/") + "/"


def _check_is_free(folder: Path) -> None:
    """Only an earlier build is ever replaced. Whatever else the folder holds, such as a CNAME file, stays."""
    if folder.exists() and not folder.is_dir():
        raise SiteError(f"{folder} is a file, not a folder")
    worker = folder / _WORKER
    if worker.is_file() and b"marriage-scorer:" in worker.read_bytes():
        return
    if taken := [name for name in _OURS if name != ".nojekyll" and (folder / name).exists()]:
        raise SiteError(f"{folder} already has {taken[0]}, which is not from an earlier build; choose another folder")


def _write(folder: Path, site: Files) -> None:
    """The page comes last, so that a folder that is being served never names a file that is not there yet."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".building-") as work:
        for name in sorted(site, key=lambda name: (name == "index.html", name != _WORKER)):
            (written := Path(work, "file")).write_bytes(site[name])
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            written.replace(folder / name)
    for path in sorted((folder / "files").rglob("*"), reverse=True):
        if path.is_file() and path.relative_to(folder).as_posix() not in site:
            path.unlink()
        elif path.is_dir() and not any(path.iterdir()):
            path.rmdir()
