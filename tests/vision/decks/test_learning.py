"""From labelled photos to better readings, with the real models."""

from collections import Counter
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from tests.hand_photos import hand_pixels
from tests.odd_deck import LESSONS, UNSEEN, odd_hand
from vision import CardReader, Photo
from vision.decks.adapter import LearntDeck
from vision.decks.examples import NO_CARD, Labelled
from vision.decks.extraction import extract_examples
from vision.labels import Place
from vision.options import ReadOptions
from vision.reader.runtime.pictures import ArrayPicture
from vision.reader.runtime.protocols import run_now

reader = cache(CardReader)
WITH_JOKERS = ("MAN", "2H", "3H", "5C", "6C", "MAN", "7D", "8D", "9D", "4S", "4H", "4C")
MORE_JOKERS = ("9S", "MAN", "10S", "2D", "3D", "4D", "6H", "MAN", "MAN", "5S", "6S", "7S")


def studied(cards, seed, names=None, moved=(0, 0), left_out=(), placed=True):
    pixels, points = odd_hand(cards, seed)
    listed = [
        (name, point) for n, (name, point) in enumerate(zip(names or cards, points, strict=True)) if n not in left_out
    ]
    places = [Place(name, *np.add(point, moved if name == "MAN" else 0)) for name, point in listed]
    labelled = Labelled(Counter(name for name, _ in listed), places if placed else ())
    return run_now(extract_examples(reader().runtime, ArrayPicture(pixels), labelled))


@cache
def letters():
    return [each for seed, cards in enumerate(LESSONS) for each in studied(cards, seed).examples]


def sure_cards(pixels, examples, expect=None):
    reading = reader().read_with(Photo(pixels), ReadOptions(expect), LearntDeck(examples) if examples else None)
    return sorted(card.card + "?" * card.doubtful for card in reading.cards)


def test_foreign_letters_are_learnt_in_every_suit():
    pixels, _ = odd_hand(UNSEEN, 9)
    assert sure_cards(pixels, []) != sorted(UNSEEN)
    assert sure_cards(pixels, letters()) == sorted(UNSEEN)


@pytest.mark.parametrize("seed", [1, 2])
def test_another_deck_reads_as_before(seed):
    pixels = hand_pixels(list(UNSEEN), seed, (1400, 1050))
    assert sure_cards(pixels, letters()) == sure_cards(pixels, [])


@pytest.mark.parametrize(("card", "slip"), [("7D", "8D"), ("QH", "KH"), ("8D", "8C"), ("7D", "MAN")])
def test_one_wrong_correction_spoils_nothing(card, slip):
    wrong = studied(LESSONS[0], 0, [slip if each == card else each for each in LESSONS[0]]).examples
    assert [each.checked for each in wrong if each.card == slip and each.seen != slip] == [True]
    assert sure_cards(odd_hand(UNSEEN, 9)[0], wrong + letters()[len(LESSONS[0]) :]) == sorted(UNSEEN)


def test_a_correction_outweighs_cards_that_nobody_touched():
    queens = [each for each in letters() if each.card[0] == "Q"]
    overlooked = [replace(each, card="K" + each.card[-1], checked=False) for each in queens[1:3]]
    others = [each for each in letters() if each not in queens]
    read = sure_cards(odd_hand(UNSEEN, 9)[0], [*others, replace(queens[-1], checked=True), *overlooked])
    assert {"QS", "QC"} <= {card.rstrip("?") for card in read}


def test_a_doubt_that_nobody_answered_teaches_nothing():
    pixels = odd_hand(LESSONS[1], 1)[0]
    cards = reader().read(Photo(pixels)).cards
    places = [Place(card.card, *np.mean(card.indices[0], 0)) for card in cards]
    unchecked = Labelled(Counter(card.card for card in cards), places, says_checked=True)
    examples = run_now(extract_examples(reader().runtime, ArrayPicture(pixels), unchecked)).examples
    assert {"4H", "5H", "6H"} <= {each.card for each in examples}
    assert "".join(sure_cards(pixels, examples)).count("?") == sum(card.doubtful for card in cards) > 0


def test_a_real_card_that_the_player_removed_is_still_read():
    examples = studied(LESSONS[0], 0, left_out=[9]).examples
    assert [each.seen for each in examples if each.card == NO_CARD] == ["7D"]
    assert "7D" in sure_cards(odd_hand(UNSEEN, 9)[0], examples)


def test_without_places_suits_tell_the_letters_apart():
    done = studied(("JC", "QC", "2C", "AH", "AD", "3D", "4H", "5H", "6H"), 1, placed=False)
    assert done.unmatched == Counter(["JC", "QC"])  # either could be the other
    assert sorted(each.card for each in done.examples if each.is_news) == ["AD", "AH"]


def test_places_from_another_photo_teach_nothing():
    places = [Place(card, *point) for card, point in zip(UNSEEN, odd_hand(UNSEEN, 9)[1], strict=True)]
    picture = ArrayPicture(odd_hand(LESSONS[0], 0)[0])
    assert not run_now(extract_examples(reader().runtime, picture, Labelled(Counter(UNSEEN), places))).examples


@pytest.mark.parametrize("moved", [(0, 0), (0.008, 0.05)], ids=["on the corner", "further down"])
@pytest.mark.parametrize("expect", [12, None])
def test_a_joker_with_no_mark_is_learnt_by_pointing(moved, expect):
    pixels, examples = odd_hand(MORE_JOKERS, 5)[0], studied(WITH_JOKERS, 4, moved=moved).examples
    assert sure_cards(pixels, [], expect).count("MAN") < 3
    assert sure_cards(pixels, examples, expect) == sorted(MORE_JOKERS)


def test_a_short_hand_is_not_filled_up_with_jokers():
    pixels, examples = odd_hand(UNSEEN, 9)[0], studied(WITH_JOKERS, 4).examples + letters()
    read = sure_cards(pixels, examples, len(UNSEEN) + 2)
    assert [card for card in read if "?" not in card] == sorted(UNSEEN)
    assert len(read) <= len(sure_cards(pixels, letters(), len(UNSEEN) + 2))


def test_pointing_at_the_cloth_invents_no_joker():
    pixels, points = odd_hand(LESSONS[0], 0)
    places = [Place("MAN", 0.02, 0.05), *(Place(card, *point) for card, point in zip(LESSONS[0], points, strict=True))]
    done = run_now(
        extract_examples(
            reader().runtime, ArrayPicture(pixels), Labelled(Counter(each.card for each in places), places)
        )
    )
    assert "MAN" not in sure_cards(odd_hand(UNSEEN, 9)[0], done.examples, len(UNSEEN) + 1)
