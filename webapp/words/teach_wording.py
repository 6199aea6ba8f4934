"""Words the codes that teaching from suit photos speaks in. The command line shares the stages."""

import math

from vision.training.cutting.faults import PHOTO_NAMES, Fault
from webapp.words.i18n import _, digits, ngettext


def suit(name: str) -> str:
    names = _("spades"), _("hearts"), _("diamonds"), _("clubs"), _("jokers")
    return dict(zip(PHOTO_NAMES, names, strict=True)).get(name, name)


def stage(code: str) -> str:
    return {
        "checking": _("Checking the cards"),
        "drawing": _("Drawing practice scenes"),
        "finder": _("Learning to find the corners"),
        "reader": _("Learning to read them"),
        "hands": _("Learning from your hands"),
        "comparing": _("Comparing before and after"),
    }[code]


def time_left(seconds: int) -> str:
    return ngettext("About {n} minute left", "About {n} minutes left", max(math.ceil(seconds / 60), 1))


def fault(found: Fault) -> str:
    values = dict.fromkeys(("found", "most", "rows", "row", "place", "rank", "seen", "command"), "") | found.values
    at = _("Card {place} of row {row}", place=values["place"], row=values["row"])
    rank, seen = values["rank"], suit(str(values["seen"]))
    misplaced = _("{at} looks like the {seen}, where the {rank} belongs.", at=at, seen=seen, rank=rank)
    sentence = {
        "no_cards": _("No whole card was found. Lay the cards face up and apart, on a darker cloth."),
        "too_small": _("The cards are too small. Move closer, or lay them in two or three rows."),
        "wrong_count": _(
            "Found {found} cards, not 13 (in rows of {rows}). Lay them apart, all in the picture, with no other card.",
            found=values["found"],
            rows=digits(values["rows"]),
        ),
        "missing_card": _("{at} should be the {rank}, but only 12 cards were found.", at=at, rank=rank),
        "out_of_order": misplaced,
        "unlike_other_suits": misplaced,
        "wrong_suit": _("These cards look like {seen}.", seen=seen),
        "stray_suit": _("{at} looks like one of the {seen}.", at=at, seen=seen),
        "blank_joker": _("{at} has no mark in its corner to read it by. Leave it out.", at=at),
        "no_indices": _("No rank and suit were found in the cards' corners. A deck needs them to be read."),
        "busy": busy(),
        "not_jokers": _("These are ordinary cards. Photograph only the printed jokers."),
        "ordinary_joker": _("{at} looks like an ordinary card.", at=at),
        "too_many_jokers": _("Photograph at most {most}; one of each design is enough.", most=values["most"]),
        "no_train_extra": _(
            "Teaching needs PyTorch, which takes the internet and up to 6 GB of disk to install. "
            "Run this on the computer: {command}",
            command=values["command"],
        ),
        "intel_mac": _("Teaching needs PyTorch, which does not run on Macs with an Intel processor."),
    }.get(found.code) or _("The deck could not be taught: {cause}", cause=str(found))
    return f"{suit(str(values['suit'])).capitalize()}: {sentence}" if "suit" in values else sentence


def busy() -> str:
    return _("Another deck is being taught. Wait until it is done.")
