"""Words the codes that the decks speak in."""

from vision.classes import JOKER
from vision.decks import LONGEST_NAME, MOST_DECKS, USUAL, DeckError
from vision.decks.deck_file import MAX_BYTES, DeckFileError
from vision.decks.examples import NO_CARD
from webapp.words.i18n import _


def topic(name: str) -> str:
    return {JOKER: _("Jokers"), NO_CARD: _("Not a card")}.get(name, name)


def file_fault(error: DeckFileError) -> str:
    return {
        "too_large": _("a deck file is at most {n} MB.", n=MAX_BYTES // 1_000_000),
        "not_a_deck": _("this is not a deck file. Export one from a table's Deck page."),
        "damaged": _("the deck file is damaged. Export it again."),
        "newer": _("the deck file is from a newer version of Marriage Scorer. Update this one first."),
    }[error.code]


def unusable(error: DeckError) -> str:
    name = _("Any ordinary deck") if error.name == USUAL else error.name
    return {
        "bad_name": _("Give the deck a name of up to {n} letters, digits and spaces.", n=LONGEST_NAME),
        "name_taken": _("There is already a deck called {name}. Choose another name.", name=name),
        "too_many_decks": _("There are already {n} decks. Remove one first.", n=MOST_DECKS),
        "newer_format": _("The deck “{name}” needs a newer version of Marriage Scorer.", name=name),
        "damaged_memory": _("What “{name}” has learnt is damaged. Forget it, and it will learn again.", name=name),
        "cannot_store": _("What “{name}” has learnt cannot be stored. Free some space, then try again.", name=name),
    }.get(error.code) or _("The deck “{name}” is missing or damaged. Pick another under Deck, in the menu.", name=name)
