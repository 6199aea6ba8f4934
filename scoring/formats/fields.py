"""Takes typed values out of plain data, noting each fault instead of stopping at the first."""

import unicodedata
from collections.abc import Callable, Collection, Mapping, Sequence
from difflib import get_close_matches
from typing import TypeVar

from scoring.cards import Card
from scoring.checks.findings import Finding, InputError, quoted
from scoring.formats.cards import parse_card, parse_cards
from scoring.text import fold, whole_number

MOST = 1_000_000

_NEPALI = {"सिन": "seen", "अनसिन": "unseen", "डुब्ली": "dubli", "मर्डर": "murder", "किडन्याप": "kidnap"}

Choice = TypeVar("Choice", bound=str)
Parsed = TypeVar("Parsed")


class Fields:
    """The entries of one object. A getter gives None for an entry that is absent, null or at fault."""

    def __init__(self, data: Mapping[object, object], keys: Collection[str]) -> None:
        self.faults: list[Finding] = []
        self._entries: dict[str, object] = {}
        for typed, value in data.items():
            key = fold(str(typed)).replace(" ", "_").replace("-", "_")
            if key not in keys:
                self._unknown_key(typed, key, keys)
            elif key in self._entries:
                self.fault("repeated_key", key=key)
            else:
                self._entries[key] = value

    def __contains__(self, key: str) -> bool:
        return self.raw(key) is not None

    def raw(self, key: str) -> object:
        return self._entries.get(key)

    def fault(self, code: str, **values: int | str) -> None:
        self.faults.append(Finding(code, values))

    def require(self, *keys: str) -> None:
        for key in keys:
            if key not in self:
                self.fault("missing", key=key)

    def text(self, key: str) -> str | None:
        value = self.raw(key)
        # Control characters would garble a terminal, and half a surrogate pair cannot be printed at all.
        if isinstance(value, str) and fold(value) and not {"Cc", "Cs"} & set(map(unicodedata.category, value.strip())):
            return value.strip()
        self._wrong("not_text", key)
        return None

    def number(self, key: str) -> int | None:
        return self._number(key, self.raw(key)) if key in self else None

    def numbers(self, key: str) -> tuple[int, ...] | None:
        entries = self.entries(key)
        if entries is None:
            return None
        return tuple(number for entry in entries if (number := self._number(key, entry)) is not None)

    def entries(self, key: str) -> Sequence[object] | None:
        if isinstance(value := self.raw(key), list | tuple):
            return value
        self._wrong("not_a_list", key)
        return None

    def switch(self, key: str) -> bool | None:
        value = self.raw(key)
        if isinstance(value, str):
            value = {"true": True, "false": False}.get(fold(value))
        if isinstance(value, bool):
            return value
        self._wrong("not_a_switch", key)
        return None

    def choice(self, key: str, choices: Collection[Choice]) -> Choice | None:
        value = self.raw(key)
        word = fold(value) if isinstance(value, str) else ""
        chosen = next((choice for choice in choices if choice == _NEPALI.get(word, word)), None)
        if chosen is None:
            self._wrong("unknown_choice", key, choices=", ".join(choices))
        return chosen

    def card(self, key: str) -> Card | None:
        if isinstance(value := self.raw(key), str):
            return self._parsed(parse_card, value, key)
        self._wrong("not_one_card", key)
        return None

    def cards(self, key: str) -> tuple[Card, ...] | None:
        """From one string or a list of them."""
        if (value := self.raw(key)) is None:
            return None
        parts = value if isinstance(value, list | tuple) else [value]
        if wrong := [part for part in parts if not isinstance(part, str)]:
            self.fault("unknown_card", key=key, value=quoted(wrong[0]))
        cards = self._parsed(parse_cards, " ".join(part for part in parts if isinstance(part, str)), key)
        return None if wrong else cards

    def _parsed(self, parse: Callable[[str, str], Parsed], text: str, key: str) -> Parsed | None:
        try:
            return parse(text, key)
        except InputError as error:
            self.faults += error.faults
            return None

    def _number(self, key: str, value: object) -> int | None:
        number = whole_number(value)
        if number is None:
            self.fault("not_a_number", key=key, value=quoted(value))
        elif number < 0:
            self.fault("negative", key=key, value=quoted(value))
        elif number > MOST:
            self.fault("too_large", key=key, value=quoted(value), most=MOST)
        else:
            return number
        return None

    def _wrong(self, code: str, key: str, **values: str) -> None:
        if key in self:
            self.fault(code, key=key, value=quoted(self.raw(key)), **values)

    def _unknown_key(self, typed: object, key: str, keys: Collection[str]) -> None:
        if guesses := get_close_matches(key, keys, n=1):
            self.fault("misspelt_key", value=quoted(typed), guess=guesses[0])
        else:
            self.fault("unknown_key", value=quoted(typed), choices=", ".join(keys))
