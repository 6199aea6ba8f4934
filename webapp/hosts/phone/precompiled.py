"""Templates and translations as the site ships them: compiled once, when it is built."""

from pathlib import Path

from flask import Flask
from jinja2 import ModuleLoader

_TEMPLATES = Path(__file__).parent / "compiled_templates"


def use_templates(app: Flask) -> None:
    if _TEMPLATES.exists():
        app.jinja_env.loader = ModuleLoader(_TEMPLATES)


def template_names() -> list[str]:
    return (_TEMPLATES / "names").read_text(encoding="utf-8").split()


def write() -> None:
    """Replace their sources. This runs inside Pyodide, on a copy of the app."""
    from babel.messages.mofile import write_mo

    from webapp.app import app_without_data
    from webapp.hosts.phone.host import PhoneHost
    from webapp.words import i18n

    app = app_without_data(PhoneHost())
    app.jinja_env.compile_templates(_TEMPLATES, zip=None, ignore_errors=False)
    (_TEMPLATES / "names").write_text(" ".join(app.jinja_env.list_templates()), encoding="utf-8")
    root = Path(app.root_path)
    for code in i18n.LANGUAGES.keys() - {"en"}:
        with (root / "translations" / f"{code}.mo").open("wb") as file:
            write_mo(file, i18n.catalogue(code))
    for source in (*root.rglob("*.html"), *root.rglob("*.po")):
        source.unlink()
