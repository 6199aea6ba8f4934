import pytest

from scoring import parse_card, parse_cards
from tests.webapp.carpets import DUBLIS, NO_OPENING, OPENING, WINNING
from webapp.entry.carpet.seating import Spot, seats_of
from webapp.entry.hand import Hand
from webapp.entry.proposals import proposal


@pytest.mark.parametrize(
    ("bearings", "expected", "seats"),
    [
        ([0, 40, 80, 300], "++++", [2, 3, 0, 1]),  # with a pile for each seat, only their order counts
        ([350, 170, 265], "++++", [2, 0, 1]),
        ([0, 135], "+++-", [2, 0]),
        ([0, 135], "-+++", [2, 3]),
        ([0], "+++", [2]),
    ],
)
def test_seats_follow_the_order_and_then_the_angles(bearings, expected, seats):
    found = seats_of([Spot(bearing, 9) for bearing in bearings], [sign == "+" for sign in expected], 0, 2)
    assert found == dict(enumerate(seats))


def test_of_too_many_piles_the_smallest_and_worst_placed_is_left_over():
    piles = [Spot(0, 21), Spot(100, 1), Spot(130, 12), Spot(240, 3)]
    assert seats_of(piles, [True] * 3, 0, 0) == {0: 0, 2: 1, 3: 2}


def test_a_photo_of_loose_cards_fills_each_seat_once():
    seats = seats_of([Spot(bearing, 1) for bearing in range(0, 360, 6)], [True] * 10, 7, 3)
    assert sorted(seats.values()) == list(range(10))


@pytest.mark.parametrize(
    ("cards", "status", "wins"),
    [
        (WINNING, "seen", True),
        (WINNING.replace("KC 6H 7H 8H", "5C AH AD AC"), "seen", False),
        (OPENING, "seen", False),
        ("7H 7D", "seen", False),
        (NO_OPENING, "unseen", False),
        (f"{DUBLIS} 7D", "dubli", False),
        (f"{DUBLIS} 2S 2S", "dubli", True),
    ],
)
def test_the_cards_propose_the_status_and_the_winner(cards, status, wins):
    proposed = proposal(Hand("photo").with_added(*parse_cards(cards)), parse_card("7H"))
    assert (proposed.status, proposed.wins) == (status, wins)
