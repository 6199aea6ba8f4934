"""A whole deck's cut-out cards: checked together, and stored as pictures and JSON."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from vision.arrays import Pixels
from vision.classes import CARDS, JOKER
from vision.errors import PhotoError
from vision.reader.photo.files import open_photo
from vision.training.cutting.contact_sheet import contact_sheet
from vision.training.cutting.faults import PHOTO_NAMES, Fault, TeachError
from vision.training.cutting.index_places import IndexPlace, place_from_models
from vision.training.cutting.rank_shapes import odd_ranks, own_place, rank_shape, shared_place
from vision.training.cutting.suit_photos import CutOut, cut_with_doubts

_SIDE_FILES = (".aae", ".json", ".xmp", ".mov", ".mp4", ".txt")
"""What phones and galleries put beside a photo, under the same name."""
_JOKERS = PHOTO_NAMES[-1]
_LEAST_JOKER_INK = 0.04


@dataclass(frozen=True)
class TaughtCard:
    name: str
    face: Pixels
    place: IndexPlace


def _photos_in(folder: Path) -> dict[str, list[Path]]:
    try:
        files = sorted(path for path in folder.iterdir() if path.suffix.lower() not in _SIDE_FILES)
    except OSError as error:
        raise TeachError([Fault("no_folder", {"folder": str(folder)})]) from error
    stems = {path: path.name.partition(".")[0].strip().lower().removesuffix("s") for path in files if not path.is_dir()}
    return {suit: [path for path, stem in stems.items() if stem + "s" == suit] for suit in PHOTO_NAMES}


def _cut_photos(folder: Path, trust_order: bool) -> dict[str, list[CutOut]]:
    """Every photo is tried, so that all the faults are told at once."""
    cuts: dict[str, list[CutOut]] = {}
    faults: list[Fault] = []
    for suit, paths in _photos_in(folder).items():
        if len(paths) > 1:
            faults.append(Fault("two_photos", {"photo": str(paths[0]), "other": str(paths[1]), "suit": suit}))
        elif paths:
            try:
                cuts[suit], doubts = cut_with_doubts(open_photo(paths[0]), suit, str(paths[0]))
                faults += () if trust_order else doubts
            except PhotoError as error:
                faults.append(Fault("bad_photo", {"cause": str(error)}))
            except TeachError as error:
                faults += error.faults
        elif suit != _JOKERS:
            faults.append(Fault("missing_photo", {"folder": str(folder), "suit": suit}))
    if faults:
        raise TeachError(faults)
    return cuts


def _joker(cut: CutOut, usual: IndexPlace) -> TaughtCard | None:
    """A joker's word is as long as it likes. Where the models miss it, it is taken to start where a rank would."""
    place = place_from_models([index for index in cut.indices if index.is_joker], 1)
    inked = [usual.ink(face, usual.bottom).mean() > _LEAST_JOKER_INK for face in (cut.face, cut.face[:, ::-1])]
    if place is None and inked[0]:
        place = IndexPlace(usual.x, usual.top, usual.bottom, usual.on_right and bool(inked[1]))
    return TaughtCard(JOKER, cut.face, place) if place else None


def cut_deck(folder: Path, trust_order: bool = False) -> list[TaughtCard]:
    """The cards in a folder of suit photos. Raises `TeachError`."""
    cuts = _cut_photos(folder, trust_order)
    jokers = cuts.pop(_JOKERS, [])
    suited = [cut for suit in cuts.values() for cut in suit]
    place = shared_place(suited)
    cards = [TaughtCard(cut.card, cut.face, own_place(cut, place)) for cut in suited]
    faults = [] if trust_order else odd_ranks([[rank_shape(cut, place) for cut in suit] for suit in cuts.values()])
    for cut in jokers:
        if joker := _joker(cut, place):
            cards.append(joker)
        else:
            faults.append(Fault("blank_joker", cut.where))
    if faults:
        raise TeachError(faults)
    return cards


def save_cards(cards: list[TaughtCard], edition: Path) -> None:
    (edition / "cards").mkdir(parents=True)
    for number, card in enumerate(cards):
        Image.fromarray(card.face).save(edition / "cards" / f"{number}.png", compress_level=1)
    listed = [{"card": card.name, **asdict(card.place)} for card in cards]
    (edition / "cards.json").write_text(json.dumps(listed, indent=1))
    contact_sheet([(card.name, card.face) for card in cards]).save(edition / "sheet.jpg", quality=88)


def load_cards(edition: Path) -> list[TaughtCard]:
    """Raises `TeachError`."""
    try:
        cards = []
        for number, each in enumerate(json.loads((edition / "cards.json").read_bytes())):
            place = IndexPlace(float(each["x"]), float(each["top"]), float(each["bottom"]), bool(each["on_right"]))
            cards.append(
                TaughtCard(each["card"], np.array(open_photo(edition / "cards" / f"{number}.png").pixels), place)
            )
        if {card.name for card in cards} | {JOKER} != set(CARDS):
            raise ValueError("it is not a whole deck")
    except (OSError, ValueError, KeyError, TypeError) as error:
        cause = f"{edition}: the stored cards cannot be read ({error}). Teach the deck from its photos again."
        raise TeachError([Fault("bad_deck", {"cause": cause})]) from error
    return cards
