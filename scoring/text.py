"""Evens out the ways in which people type the same word or number."""

import re
import unicodedata

# Zero-width spaces and joiners, direction marks, emoji selectors and stray byte-order marks.
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufe0e\ufe0f\ufeff]")
_PLAIN_NUMBERS = str.maketrans("०१२३४५६७८९−", "0123456789-")
_WHOLE_NUMBER = re.compile(r"([+-]?[0-9]{1,30})(?:\.0*)?")


def fold(text: str) -> str:
    """The form in which two spellings of one word are equal.

    >>> fold("  ASHA  Rai "), fold("१०♥️")
    ('asha rai', '10♥')
    """
    visible = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text))
    return " ".join(visible.casefold().translate(_PLAIN_NUMBERS).split())


def whole_number(value: object) -> int | None:
    """The integer that `value` spells, if it spells one.

    >>> whole_number("१२"), whole_number(3.0), whole_number(2.5), whole_number(True)
    (12, 3, None, None)
    """
    if isinstance(value, bool):
        return None
    if isinstance(value, int):
        return value
    if isinstance(value, float):
        return int(value) if value.is_integer() else None
    if isinstance(value, str) and (match := _WHOLE_NUMBER.fullmatch(fold(value))):
        return int(match[1])
    return None
