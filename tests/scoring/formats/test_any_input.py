"""Whatever is typed or saved gives a value, or a refusal that names the cause."""

import json
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring import (
    ALL_CARDS,
    InputError,
    parse_cards,
    parse_rate,
    round_from_dict,
    round_to_dict,
    round_warnings,
    score_round,
)
from scoring.formats.amounts import parse_amount
from scoring.formats.json_text import parse_json
from tests.any_input import ANY_TEXT, JSON, SAVED_AS, SEEDED, mangled_bytes, mangled_data

ROUND = {
    "tiplu": "4C",
    "winner": "Mina",
    "multiplier": 2,
    "rules": {"preset": "high", "alter": [10, 30], "packs": 4, "foul_forfeits": True, "unseen_maal": "kidnap"},
    "players": [
        {"name": "Mina", "status": "seen", "cards": "3C 4C 5C 9D 9D 9D", "shown_tunnelas": ["9D"], "laid_marriages": 1},
        {"name": "ओम", "status": "unseen", "maal": 12, "fouls": 1},
        {"name": "Puja", "status": "out", "carried_fouls": 1},
    ],
}
DEVANAGARI = str.maketrans("0123456789", "०१२३४५६७८९")


def outcome(parse, given):
    try:
        return parse(given)
    except InputError as error:
        assert error.faults
        assert all(0 < len(str(fault).encode()) < 1000 for fault in error.faults)
        return None


@SEEDED
@given(st.text("ATJQK1098shdc♠♥\ufe0f१० ,;MAN\n", max_size=12) | ANY_TEXT)
def test_any_text_gives_cards_or_a_refusal(text):
    cards = outcome(parse_cards, text) or ()
    assert set(cards) <= set(ALL_CARDS)
    assert parse_cards(" ".join(card.label for card in cards)) == cards


@SEEDED
@given(st.lists(st.sampled_from(ALL_CARDS)), st.sampled_from([" ", ",", " ; ", "\t", "\u00a0", "\r\n"]), st.booleans())
def test_cards_come_back_however_they_are_typed(cards, gap, plain):
    text = gap.join(str(card).lower() if plain else card.label.translate(DEVANAGARI) for card in cards)
    assert parse_cards(text) == tuple(cards)


@SEEDED
@given(st.text("0015,,. -e२", max_size=12) | ANY_TEXT, st.sampled_from([parse_rate, parse_amount]))
def test_any_text_gives_an_amount_or_a_refusal(text, parse):
    if (amount := outcome(parse, text)) is not None:
        assert amount >= 0
        assert parse(f"{amount:f}") == amount


@SEEDED
@given(st.decimals(0, 10**6, places=2), st.sampled_from(".,"), st.sampled_from([{}, DEVANAGARI]))
def test_an_amount_comes_back_from_any_keypad(amount, mark, digits):
    assert parse_rate(f" {amount:f} ".replace(".", mark).translate(digits)) == amount


@pytest.mark.parametrize(
    ("text", "amount"),
    [
        ("0,50", "0.5"),
        ("2,5", "2.5"),
        (",5", "0.5"),
        ("0,125", "0.125"),
        ("२,५", "2.5"),
        ("1,500.00", "1500"),
        ("1,50,000", "150000"),
        ("1,000,000", "1000000"),
    ],
)
def test_a_comma_is_taken_where_it_has_one_meaning(text, amount):
    assert parse_rate(text) == parse_amount(text) == Decimal(amount)


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("1,500", "could mean 1500 or 1.5"),
        ("१०,०००", "could mean 10000 or 10"),
        ("1,5000", "must be from 0"),
        ("1,5,0", "must be from 0"),
        ("1.500,50", "must be from 0"),
    ],
)
def test_a_comma_is_refused_where_it_could_be_a_slip(text, told):
    for parse in (parse_rate, parse_amount):
        with pytest.raises(InputError, match=told):
            parse(text)


@SEEDED
@given(st.binary(max_size=30) | mangled_bytes(ROUND) | JSON.map(lambda data: json.dumps(data).encode()))
def test_any_bytes_give_plain_data_or_a_refusal(content):
    data = outcome(parse_json, content)
    assert parse_json(json.dumps(data, allow_nan=False, ensure_ascii=False).encode()) == data


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_json_is_the_same_however_it_is_saved(save):
    assert parse_json(save(json.dumps(ROUND, indent=2, ensure_ascii=False))) == ROUND


@pytest.mark.parametrize(
    ("content", "told"),
    [
        (rb'{"rate": "\ud800"}', "rate holds half of a character"),
        (rb'{"names": [["\udc00"]]}', "names holds half of a character"),
        (rb'{"\ud800": 1}', "A key holds half of a character"),
        (b'{"maal": 1e400}', "maal must be a number"),
        (b'{"maal": NaN}', "maal must be a number"),
        (b'{"maal": [1', "bracket or a quote still open"),
        (b'{"maal": 1}\n{"maal": 2}', "line 2, column 1"),
    ],
)
def test_what_no_format_can_hold_is_refused_by_name(content, told):
    with pytest.raises(InputError, match=told):
        parse_json(content)


def test_a_whole_number_may_be_written_with_a_point():
    assert [type(number) for number in parse_json(b"[3.0, 1e2, 2.5]")] == [int, int, float]


@SEEDED
@given(mangled_data(ROUND).map(lambda data: json.dumps(data).encode()) | mangled_bytes(ROUND))
def test_any_round_file_is_scored_or_refused(content):
    if round_ := outcome(lambda content: round_from_dict(parse_json(content)), content):
        assert sum(score_round(round_).nets.values()) == 0
        assert all(str(warning).encode() for warning in round_warnings(round_))
        assert round_from_dict(round_to_dict(round_)) == round_
