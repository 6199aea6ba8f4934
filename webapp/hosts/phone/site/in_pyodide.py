"""Runs inside Pyodide, for `bytecode.py`: makes `compiled.zip` from `sources.zip`."""

import importlib
import py_compile
import sys
import zipfile
from pathlib import Path

_SOURCES, _LIBRARIES = Path("/app"), Path("/libraries")


def main() -> None:
    zipfile.ZipFile("sources.zip").extractall(_SOURCES)
    _compile_modules()
    if Path("libraries.zip").exists():
        zipfile.ZipFile("libraries.zip").extractall(_LIBRARIES)
        sys.path[:0] = [str(_SOURCES), str(_LIBRARIES)]
        importlib.import_module("webapp.hosts.phone.precompiled").write()
        importlib.import_module("webapp.hosts.phone.bridge").preload()
        _compile_modules()
    with zipfile.ZipFile("compiled.zip", "w") as compiled:
        for path in filter(Path.is_file, _SOURCES.rglob("*")):
            compiled.writestr(str(path.relative_to(_SOURCES)), path.read_bytes())


def _compile_modules() -> None:
    for path in sorted(_SOURCES.rglob("*.py")):
        mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
        py_compile.compile(str(path), f"{path}c", str(path.relative_to(_SOURCES)), True, invalidation_mode=mode)
        path.unlink()
