"""Words the codes that the rules and the reader speak in."""

from collections.abc import Iterable, Mapping
from datetime import date
from functools import cache

from babel.dates import format_date

import scoring
from scoring import Card, Finding, InputError, Item
from vision import Notice
from webapp.entry.hand import CARDS, HandPhoto
from webapp.words.i18n import _, coded, digits, language, ngettext

_MOST_FAULTS_TOLD = 5
_AS_TEXT = "\N{VARIATION SELECTOR-15}"  # or phones draw the suit as an emoji
_COUNTED_LIVE = ("too_few", "too_many", "too_many_copies")  # the rules recount these after each correction


def card_label(card: Card) -> str:
    return role(card.rank.lower()) if card.is_printed_joker else card.label + _AS_TEXT


def card_labels(cards: Iterable[Card]) -> str:
    return " ".join(map(card_label, cards))


def card_spoken(card: Card) -> str:
    return _card_spoken(card, language())


@cache  # a page names the whole pack
def _card_spoken(card: Card, _language: str) -> str:
    if card.is_printed_joker:
        return card_label(card)
    ranks = {"A": _("ace"), "J": _("jack"), "Q": _("queen"), "K": _("king")}
    suits = {"S": _("spades"), "H": _("hearts"), "D": _("diamonds"), "C": _("clubs")}
    return _("{rank} of {suit}", rank=ranks.get(card.rank, digits(card.rank)), suit=suits[card.suit])


def role(code: str) -> str:
    return {
        "tiplu": _("Tiplu"),
        "poplu": _("Poplu"),
        "jhiplu": _("Jhiplu"),
        "alter": _("Alter"),
        "man": _("Man"),
        "superman": _("Superman"),
        "master": _("Master"),
    }[code]


def status(code: str) -> str:
    return {"seen": _("Seen"), "unseen": _("Unseen"), "dubli": _("Dubli"), "out": _("Out")}[code]


def meld(kind: str) -> str:
    return {
        "tunnela": _("Tunnela"),
        "pure_sequence": _("Pure sequence"),
        "sequence": _("Sequence"),
        "trial": _("Trial"),
        "dubli": _("Dubli"),
        "left_over": _("In no meld"),
    }[kind]


def item(line: Item) -> str:
    text = coded(f"item:{line.code}", scoring.ITEM_TEXT[line.code], **line.values)
    return text[:1].upper() + text[1:]


def finding(found: Finding, with_name: bool = True) -> str:
    english = scoring.FAULT_TEXT.get(found.code) or scoring.WARNING_TEXT[found.code]
    values = _with_card_labels(found.values)
    if found.code == "wrong_hand_size":
        values["expected"] = digits(values["expected"])  # such as 16/21/22
    sentence = coded(f"finding:{found.code}", english, **values)
    return f"{found.player}: {sentence}" if found.player and with_name else sentence


def faults(error: InputError) -> str:
    return " ".join(map(finding, error.faults[:_MOST_FAULTS_TOLD]))


def photo_warnings(photo: HandPhoto) -> list[str]:
    notices = [Notice(code, _with_card_labels(values)) for code, values in photo.warnings.items()]
    return [
        coded(f"reader:{notice.code}", str(notice), **notice.values)
        for notice in notices
        if notice.code not in _COUNTED_LIVE
    ]


def unpaid_fouls(name: str, count: int) -> str:
    return ngettext(
        "{name} owes the next round's winner for {n} foul. It is in no total yet.",
        "{name} owes the next round's winner for {n} fouls. They are in no total yet.",
        count,
        name=name,
    )


def awaited(by_round: Mapping[int, list[str]]) -> str:
    first = min(by_round)
    missing = _(
        "These totals are not final: round {n} needs more than was entered for {names}.",
        n=first,
        names=", ".join(by_round[first]),
    )
    others = len(by_round) - 1
    return f"{missing} {ngettext('So does {n} more round.', 'So do {n} more rounds.', others)}" if others else missing


def needs_more(names: str) -> str:
    return _("These rules need more than was entered for {names}. Edit the round to add it.", names=names)


def day(when: date) -> str:
    return digits(format_date(when, "d MMM y", locale=language()))


def _with_card_labels(values: Mapping[str, int | str]) -> dict[str, int | str]:
    labels = {
        key: " ".join(card_label(CARDS[name]) if name in CARDS else name for name in str(values[key]).split())
        for key in ("card", "cards")
        if key in values
    }
    return {**values, **labels}
