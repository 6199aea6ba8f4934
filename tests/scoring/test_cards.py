import pytest

from scoring import ALL_CARDS, Card, InputError, is_wild, parse_card, parse_cards, role_of


@pytest.mark.parametrize(
    "typed",
    [
        "10H AS MAN",
        "th as man",
        " 10h,aS ;\r\nMan, ",
        "10♥ A♠ MAN",
        "10♥\ufe0f A♠\ufe0f MAN",
        "10 ❤\ufe0f A ♤ MAN",
        "10♥A♠ MAN",
        "१०H\u00a0AS\u200b MAN",
        "१० पान, एक्का हुकुम, म्यान",
        "１０Ｈ ＡＳ ＭＡＮ",
    ],
)
def test_typed_forms_mean_the_same_cards(typed):
    assert parse_cards(typed) == (Card("10", "H"), Card("A", "S"), Card("MAN"))


def test_every_card_is_read_back_from_its_name_and_its_label():
    assert len(set(ALL_CARDS)) == 55
    assert [parse_card(str(card)) for card in ALL_CARDS] == list(ALL_CARDS)
    assert [parse_card(card.label) for card in ALL_CARDS] == list(ALL_CARDS)


def test_every_unknown_word_is_named():
    with pytest.raises(InputError) as caught:
        parse_cards("AS 1H 11S 7 7X 110H 7HH")
    assert [fault.values["value"] for fault in caught.value.faults] == [
        "'1H'",
        "'11S'",
        "'7'",
        "'7X'",
        "'110H'",
        "'7HH'",
    ]


@pytest.mark.parametrize("typed", ["", "7H 8H"])
def test_one_card_means_exactly_one(typed):
    with pytest.raises(InputError, match="must be one card"):
        parse_card(typed)


@pytest.mark.parametrize(
    ("tiplu", "cards"),
    [("4C", "4C 5C 3C 4S 4H 4D"), ("KD", "KD AD QD KH KS KC"), ("AH", "AH 2H KH AD AS AC")],
)
def test_roles_follow_the_tiplu(tiplu, cards):
    cut = parse_card(tiplu)
    assert [role_of(card, cut) for card in parse_cards(cards)] == [
        "tiplu",
        "poplu",
        "jhiplu",
        "alter",
        "joker",
        "joker",
    ]
    assert {card for card in ALL_CARDS if is_wild(card, cut)} == set(parse_cards(f"{cards} MAN SUPERMAN MASTER"))
