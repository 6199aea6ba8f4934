"""Has Pyodide compile, at build time, what a phone would otherwise compile at every start."""

import hashlib
from importlib.resources import files
from pathlib import Path

from webapp.hosts.phone.site import tools
from webapp.hosts.phone.site.packages import Files, unzipped, zipped


class Compiler:
    """Bytecode belongs to one version of Python, so the pinned Pyodide makes it, under Node.js."""

    def __init__(self, pyodide: Files) -> None:
        scripts = {name: (files(__package__) / name).read_bytes() for name in ("in_pyodide.mjs", "in_pyodide.py")}
        self._tools = pyodide | scripts

    def libraries(self, sources: Files, kind: str) -> Files:
        """With each .py file replaced by its .pyc."""
        return self._run(kind, {"sources.zip": zipped(sources)})

    def app(self, sources: Files, libraries: Files) -> Files:
        """The same, and with the templates and translations compiled too. Fails unless the app starts."""
        return self._run("app", {"sources.zip": zipped(sources), "libraries.zip": zipped(libraries)})

    def use_standard_library(self, compiled: bytes) -> None:
        self._tools["python_stdlib.zip"] = compiled

    def _run(self, kind: str, inputs: Files) -> Files:
        given = self._tools | inputs
        digest = hashlib.sha256()
        for name in sorted(given):
            digest.update(hashlib.sha256(given[name]).digest())

        def make(folder: Path) -> Path:
            for name, data in given.items():
                (folder / name).write_bytes(data)
            tools.run([*tools.node(), "in_pyodide.mjs", *inputs], folder, f"compile the site's {kind}")
            return folder / "compiled.zip"

        return unzipped(tools.cached(f"compiled-{kind}-{digest.hexdigest()[:16]}.zip", make).read_bytes())
