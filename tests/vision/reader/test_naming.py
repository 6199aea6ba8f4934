from dataclasses import replace

import numpy as np
import pytest

from tests.vision.placed import beliefs, card, counted, doubts, names, read, warnings
from vision.reader.naming import named
from vision.reader.warnings import without_colour


def test_a_clear_corner_outvotes_a_smudged_one():
    clear, smudged = card("8H", "TL BR")
    assert names([clear, replace(smudged, names=beliefs(**{"6H": 0.6, "8H": 0.4}))]) == ["8H"]


def test_a_close_call_is_doubtful_and_has_its_runner_up():
    [only] = read([replace(card("3C", "TL")[0], names=beliefs(**{"3C": 0.7, "5C": 0.3}))])
    assert (str(only.card), only.doubtful, only.runners_up[0].card) == ("3C", True, "5C")


def lettered(name, foreign, x):
    return [replace(index, foreign=foreign) for index in card(name, "TL BR", x)]


def test_a_foreign_letter_counts_as_a_card_but_is_doubted_whatever_it_looks_like():
    cards = read(lettered("8S", 0.999, 0) + lettered("4H", 1e-5, 400), expect=2)
    assert {str(each.card): each.doubtful for each in cards} == {"8S": True, "4H": False}


def test_a_slightly_odd_letter_is_doubted_only_beside_a_foreign_one():
    odd = lettered("10D", 0.02, 400)
    assert [each.doubtful for each in read(odd)] == [False]
    assert [each.doubtful for each in read(odd + lettered("8S", 0.999, 0))] == [True, True]


def three_nines():
    return [index for x in (0, 400, 800) for index in card("9S", "TL", x)]


def test_a_fourth_copy_takes_a_plausible_runner_up_with_doubt():
    fourth = replace(card("9S", "TL", 0, 600)[0], names=beliefs(**{"9S": 0.8, "9C": 0.2}))
    assert sorted((str(each.card), each.doubtful) for each in read([fourth, *three_nines()])) == [
        ("9C", True),
        *[("9S", False)] * 3,
    ]


def test_four_clear_copies_stand_with_doubt_and_a_warning():
    indices = three_nines() + card("9S", "TL", 0, 600)
    assert (doubts(read(indices)), warnings(indices)) == ([("9S", True)] * 4, [("too_many_copies", "9S", 4)])


@pytest.mark.parametrize("packs", [3, 4, 5])
def test_the_packs_limit_the_copies(packs):
    for copies in packs, packs + 1:
        indices = [index for n in range(copies) for index in card("9S", "TL", 400 * n)]
        assert doubts(read(indices, packs=packs)) == [("9S", copies > packs)] * copies
        assert len(warnings(indices, packs=packs)) == copies - packs


def test_printed_jokers_have_no_limit():
    assert doubts(read([index for n in range(5) for index in card("MAN", "TL", 500 * n)])) == [("MAN", False)] * 5


def test_a_guessed_card_is_doubtful_until_one_index_is_read():
    guessed, plain = card("MAN", "TL BR")
    assert doubts(read([replace(guessed, guessed=True)])) == [("MAN", True)]
    assert doubts(read([replace(guessed, guessed=True), plain])) == [("MAN", False)]


def test_without_colour_a_black_suit_is_doubted_and_the_red_ones_are_offered():
    cards = named([without_colour(each) for each in counted(card("KS", "TL BR") + card("4H", "TL BR", 500))], 3, (1, 1))
    assert doubts(cards) == [("4H", False), ("KS", True)]
    assert [other.card for other in max(cards, key=lambda each: each.doubtful).runners_up] == ["KD", "KH"]


@pytest.mark.parametrize("mirrored", [False, True])
def test_a_result_has_strings_and_fractions_from_the_cards_own_top_left(mirrored):
    indices = card("10H", "TL BR", 500, 250)
    if mirrored:
        indices = [replace(i, spine=i.spine * (-1, 1) + (1000, 0), across=-i.across) for i in indices]
    [only] = named(counted(indices), 3, (1000, 500), mirrored)
    left, right = (0.588, 0.412) if mirrored else (0.412, 0.588)
    assert only.card == "10H"
    assert only.outline == pytest.approx(np.array([(left, 0.238), (right, 0.238), (right, 0.762), (left, 0.762)]))
    assert (only.indices[0][0][0] > only.indices[0][1][0]) == mirrored
