"""Reads cards as people type them."""

import re

from scoring.cards import PRINTED_JOKERS, RANKS, Card
from scoring.checks.findings import Finding, InputError, quoted
from scoring.text import fold

_RANK_WORDS = {rank.lower(): rank for rank in RANKS} | {
    "t": "10",
    "एक्का": "A",
    "बादशाह": "K",
    "बेगम": "Q",
    "गुलाम": "J",
}
_SUIT_WORDS = {
    word: suit
    for suit, words in {"S": "s ♠ ♤ हुकुम", "H": "h ♥ ♡ ❤ पान", "D": "d ♦ ♢ ईंट इँट", "C": "c ♣ ♧ चिडी"}.items()
    for word in words.split()
}
_JOKER_WORDS = {card.rank.lower(): card for card in PRINTED_JOKERS} | {"म्यान": Card("MAN")}

_CARD = re.compile(f"({'|'.join(_RANK_WORDS)})({'|'.join(_SUIT_WORDS)})")
_SEPARATORS = re.compile(r"[\s,;]+")


def parse_cards(text: str, key: str = "cards") -> tuple[Card, ...]:
    """Raises `InputError` with every word that is not a card; `key` tells it where they were typed.

    >>> parse_cards("as, t♥ १०D 7♣8♣ man")
    (<AS>, <10H>, <10D>, <7C>, <8C>, <MAN>)
    """
    words = _words(text)
    readings = {word: _cards_in(fold(word)) for word in words}
    if unknown := [word for word, cards in readings.items() if not cards]:
        raise InputError(Finding("unknown_card", {"key": key, "value": quoted(word)}) for word in unknown)
    return tuple(card for word in words for card in readings[word])


def parse_card(text: str, key: str = "card") -> Card:
    cards = parse_cards(text, key)
    if len(cards) != 1:
        raise InputError([Finding("not_one_card", {"key": key, "value": quoted(text)})])
    return cards[0]


def _words(text: str) -> list[str]:
    """Splits at spaces and commas, but keeps a suit with the rank typed before it."""
    words: list[str] = []
    for word in filter(fold, _SEPARATORS.split(text)):
        if words and fold(word) in _SUIT_WORDS and fold(words[-1]) in _RANK_WORDS:
            words[-1] += word
        else:
            words.append(word)
    return words


def _cards_in(word: str) -> list[Card]:
    """The cards that make up the whole word, or none."""
    if word in _JOKER_WORDS:
        return [_JOKER_WORDS[word]]
    if _CARD.sub("", word):
        return []
    return [Card(_RANK_WORDS[rank], _SUIT_WORDS[suit]) for rank, suit in _CARD.findall(word)]
