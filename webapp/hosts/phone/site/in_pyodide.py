"""Runs inside Pyodide, for `bytecode.py`: makes `compiled.zip` from `sources.zip`."""

import importlib
import pickle
import py_compile
import re
import sys
import zipfile
from pathlib import Path

_SOURCES, _LIBRARIES = Path("/app"), Path("/libraries")
_UNUSED = "zone|currenc|territor|languages|script|variant|unit|subtags|date_fields|compact|interval|skeleton"


def main() -> None:
    zipfile.ZipFile("sources.zip").extractall(_SOURCES)
    _compile_modules()
    if (_SOURCES / "babel").exists():
        _thin_locales()
    if Path("libraries.zip").exists():
        zipfile.ZipFile("libraries.zip").extractall(_LIBRARIES)
        sys.path[:0] = [str(_SOURCES), str(_LIBRARIES)]
        importlib.import_module("webapp.hosts.phone.precompiled").write()
        importlib.import_module("webapp.hosts.phone.bridge").preload()
        _compile_modules()
    with zipfile.ZipFile("compiled.zip", "w") as compiled:
        for path in filter(Path.is_file, _SOURCES.rglob("*")):
            compiled.writestr(str(path.relative_to(_SOURCES)), path.read_bytes())


def _thin_locales() -> None:
    """The app asks Babel only for dates and numbers. The rest would cost 300 KB to fetch, and more to hold."""
    sys.path.append(str(_SOURCES))
    for path in (_SOURCES / "babel").rglob("*.dat"):
        data = pickle.loads(path.read_bytes())
        path.write_bytes(pickle.dumps({key: value for key, value in data.items() if not re.search(_UNUSED, key)}))


def _compile_modules() -> None:
    for path in sorted(_SOURCES.rglob("*.py")):
        mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
        py_compile.compile(str(path), f"{path}c", str(path.relative_to(_SOURCES)), True, invalidation_mode=mode)
        path.unlink()
