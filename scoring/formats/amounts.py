"""Money as people type it, on keypads with a point or with a comma."""

import re
from decimal import Decimal

from scoring.checks.findings import Finding, InputError, quoted
from scoring.text import fold

MOST_RATE = 1_000_000
MOST_AMOUNT = 10**15

_POINT = re.compile(r"[0-9]{1,20}(\.[0-9]{0,6})?|\.[0-9]{1,6}")
_DECIMAL_COMMA = re.compile(r"[0-9]{1,20},[0-9]{1,2}|0?,[0-9]{1,6}")
_THOUSANDS_OR_DECIMALS = re.compile(r"[1-9][0-9]{0,2},[0-9]{3}")
# In thousands or in lakhs: 1,500,000.50 or 15,00,000.50.
_GROUPED = re.compile(r"[1-9][0-9]{0,2}(,[0-9]{2,3}){0,6},[0-9]{3}(\.[0-9]{0,6})?")


def parse_rate(text: str) -> Decimal:
    """Money per point. Raises `InputError`, also for 1,500, which means two different amounts.

    >>> parse_rate("२.५०"), parse_rate("0,50")
    (Decimal('2.50'), Decimal('0.50'))
    """
    return _parse(text, "bad_rate", MOST_RATE)


def parse_amount(text: str) -> Decimal:
    """Money paid, from 0 up, typed as a rate is.

    >>> parse_amount("1,50,000"), parse_amount("12,5")
    (Decimal('150000'), Decimal('12.5'))
    """
    return _parse(text, "bad_amount", MOST_AMOUNT)


def _parse(text: str, code: str, most: int) -> Decimal:
    figure = fold(text)
    if _THOUSANDS_OR_DECIMALS.fullmatch(figure):
        readings = {"whole": figure.replace(",", ""), "fraction": figure.replace(",", ".").rstrip("0").rstrip(".")}
        raise InputError([Finding("ambiguous_amount", {"value": quoted(text), **readings})])
    if _DECIMAL_COMMA.fullmatch(figure):
        figure = figure.replace(",", ".")
    elif _GROUPED.fullmatch(figure):
        figure = figure.replace(",", "")
    if not _POINT.fullmatch(figure) or Decimal(figure) > most:
        raise InputError([Finding(code, {"value": quoted(text), "most": most})])
    return Decimal(figure)
