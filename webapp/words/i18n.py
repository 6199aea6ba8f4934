"""Picks the language, and words text and numbers in it.

Translations are read straight from their .po files, so that there is nothing to compile.
"""

import io
from decimal import Decimal, localcontext
from functools import cache
from gettext import GNUTranslations, NullTranslations
from importlib.resources import files
from typing import TYPE_CHECKING

from babel.numbers import format_decimal
from flask import g, has_request_context, request

if TYPE_CHECKING:
    from babel.messages import Catalog

LANGUAGES = {"en": "English", "ne": "नेपाली"}
LANGUAGE_COOKIE = "language"

_DIGITS = {"en": {}, "ne": str.maketrans("0123456789", "०१२३४५६७८९")}


def language() -> str:
    if not has_request_context():
        return "en"
    if (chosen := g.get("language")) is None:
        asked = [request.cookies.get(LANGUAGE_COOKIE), *(tag[:2].lower() for tag in request.accept_languages.values())]
        g.language = chosen = next((code for code in asked if code in LANGUAGES), "en")
    return str(chosen)


def _(message: str, /, **values: object) -> str:
    """Translate and fill in. The result is plain text, which templates escape like any other."""
    return _fill(_translations(language()).gettext(message), values)


def N_(message: str) -> str:
    """Marks a text in a table for translation. It is translated when it is used."""
    return message


def ngettext(one: str, many: str, n: int, /, **values: object) -> str:
    return _fill(_translations(language()).ngettext(one, many, n), {"n": n, **values})


def coded(key: str, english: str, /, **values: object) -> str:
    """Word a code from the rules or the reader. Its English is theirs; the catalogues know it by `key`."""
    translated = _translations(language()).gettext(key)
    return _fill(english if translated == key else translated, values)


def digits(value: object) -> str:
    return str(value).translate(_DIGITS[language()])


def number(value: int) -> str:
    return digits(value).replace("-", "−")


def signed(value: int) -> str:
    return f"+{number(value)}" if value > 0 else number(value)


def money(amount: Decimal, currency: str) -> str:
    """Never rounded: a fraction shows every digit that it has, and at least two."""
    grouped = "#,##,##0" if language() == "ne" else "#,##0"
    pattern = grouped if amount == amount.to_integral_value() else f"{grouped}.00"
    with localcontext(prec=60):  # Babel fails on more digits than the context holds, and a file may bring them
        figure = digits(format_decimal(abs(amount), pattern, locale="en", decimal_quantization=False))
    return ("−" if amount < 0 else "") + f"{currency_sign(currency)}\N{NO-BREAK SPACE}{figure}".strip()


def currency_sign(currency: str) -> str:
    """Rupees are one currency, which each language writes its own way."""
    return _("Rs") if currency == "Rs" else currency


def _fill(template: str, values: dict[str, object]) -> str:
    return template.format(**{key: number(value) if isinstance(value, int) else value for key, value in values.items()})


@cache
def _translations(code: str) -> NullTranslations:
    if code == "en":
        return NullTranslations()
    if (ready := files("webapp") / "translations" / f"{code}.mo").is_file():  # the site has these instead
        return GNUTranslations(io.BytesIO(ready.read_bytes()))
    from babel.messages.mofile import write_mo

    compiled = io.BytesIO()
    write_mo(compiled, catalogue(code))
    compiled.seek(0)
    return GNUTranslations(compiled)


def catalogue(code: str) -> "Catalog":
    from babel.messages.pofile import read_po

    return read_po(io.BytesIO((files("webapp") / "translations" / f"{code}.po").read_bytes()))
