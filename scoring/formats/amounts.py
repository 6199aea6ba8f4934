"""Money as people type it, on keypads with a point or with a comma."""

import re
import unicodedata
from decimal import Decimal

from scoring.checks.findings import Finding, InputError, quoted
from scoring.text import fold

MOST_RATE = 1_000_000
MOST_AMOUNT = 10**15
RUPEES = "Rs"

_RUPEE_WORDS = frozenset("rs re ru nrs npr rupee rupees rupaiya रु रू नेरु नेरू रुपैयाँ रूपैयाँ रुपैया रूपैया रुपियाँ".split())
# A point straight after a letter closes the abbreviation: Rs.50 is fifty.
_SIGNED = re.compile(
    r"(?P<before>[^0-9]{0,12}?)(?P<figure>(?:(?<![a-z\u0900-\u097f])[.,])?[0-9](?:[0-9., ]{0,40}[0-9])?)"
    r"(?P<after>[^0-9]{0,12})"
)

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
    return _parse(fold(text), text, "bad_rate", MOST_RATE)


def parse_amount(text: str) -> Decimal:
    """Money paid, from 0 up, typed as a rate is.

    >>> parse_amount("1,50,000"), parse_amount("12,5")
    (Decimal('150000'), Decimal('12.5'))
    """
    return _parse(fold(text), text, "bad_amount", MOST_AMOUNT)


def typed_rate(text: str, currency: str = RUPEES) -> Decimal:
    """As `parse_rate`, and the currency may be written beside the figure.

    >>> typed_rate("Rs 1,5")
    Decimal('1.5')
    """
    return _parse(_figure(text, currency), text, "bad_rate", MOST_RATE)


def typed_payment(text: str, currency: str = RUPEES) -> Decimal:
    """Money handed over, where a comma only groups digits. Raises `InputError`, also for another currency's sign.

    >>> typed_payment("Rs 1,500/-"), typed_payment("$12.50", "$")
    (Decimal('1500'), Decimal('12.50'))
    """
    figure = _figure(text, currency)
    if _DECIMAL_COMMA.fullmatch(figure):
        raise _ambiguous(figure, text)
    if _GROUPED.fullmatch(grouped := figure.replace(" ", ",")):
        figure = grouped.replace(",", "")
    return _parse(figure, text, "bad_amount", MOST_AMOUNT)


def currency_key(text: str) -> str:
    """One spelling for each currency, fit to be shown.

    >>> [currency_key(text) for text in ("रू.", "NPR", " usd", "₹")]
    ['Rs', 'Rs', 'USD', '₹']
    """
    word = fold(text)
    if re.sub("[. ]", "", word) in _RUPEE_WORDS:
        return RUPEES
    if re.fullmatch("[a-z]{3}", word):
        return word.upper()
    return " ".join(unicodedata.normalize("NFKC", text).split()) if word else ""


def _figure(text: str, currency: str) -> str:
    """Without the currency before or after it, or the /- that closes a sum."""
    typed = fold(text).removesuffix("/-").removesuffix("/=").strip()
    if parts := _SIGNED.fullmatch(typed):
        signs = {fold(currency_key(sign)) for sign in (parts["before"], parts["after"])}
        if signs <= {"", fold(currency_key(currency))}:
            return parts["figure"]
    return typed


def _ambiguous(figure: str, text: str) -> InputError:
    fraction = Decimal(figure.replace(",", ".")).normalize()
    readings = {"whole": str(int(figure.replace(",", ""))), "fraction": f"{fraction:f}"}
    return InputError([Finding("ambiguous_amount", {"value": quoted(text), **readings})])


def _parse(figure: str, text: str, code: str, most: int) -> Decimal:
    if _THOUSANDS_OR_DECIMALS.fullmatch(figure):
        raise _ambiguous(figure, text)
    if _DECIMAL_COMMA.fullmatch(figure):
        figure = figure.replace(",", ".")
    elif _GROUPED.fullmatch(figure):
        figure = figure.replace(",", "")
    if not _POINT.fullmatch(figure) or Decimal(figure) > most:
        raise InputError([Finding(code, {"value": quoted(text), "most": most})])
    return Decimal(figure)
