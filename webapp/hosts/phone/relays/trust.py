"""Whose changes a phone takes, from what the phones have said of each other."""

from collections.abc import Iterable, Mapping, Set
from typing import NamedTuple

MOST_PHONES = 100


class Word(NamedTuple):
    """What one phone says of another. The higher version is the later word."""

    version: int
    admitted: bool
    name: str


Words = Mapping[str, Mapping[str, Word]]
"""By the public key of who says it, and then by that of the phone that it is about."""


def trusted(words: Words, own: str) -> list[str]:
    """This phone, those that it admitted, those that they did, and so on, less any that has been withdrawn.

    Only phones that would be trusted without it have a say on one, so it cannot outvote them through its own friends.
    """
    out: set[str] = set()
    while True:
        reached = _reached(words, own, out)
        doubted = (phone for one in reached for phone, word in words.get(one, {}).items() if not word.admitted)
        for phone in doubted:
            if phone in reached[1:] and not latest(words, _reached(words, own, out | {phone}), phone).admitted:
                out.add(phone)
                break
        else:
            return reached


def latest(words: Words, speakers: Iterable[str], phone: str) -> Word:
    """Of two that were said unaware of each other, the withdrawal holds."""
    said = (words[one][phone] for one in speakers if phone in words.get(one, {}))
    return max(said, key=lambda word: (word.version, not word.admitted), default=Word(0, False, ""))


def _reached(words: Words, own: str, out: Set[str]) -> list[str]:
    found = [own]
    for one in found:
        admitted = (phone for phone, word in words.get(one, {}).items() if word.admitted)
        found += [phone for phone in admitted if phone not in out and phone not in found][: MOST_PHONES - len(found)]
    return found
