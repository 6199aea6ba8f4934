"""A round's result, and the score sheet."""

from tests.webapp.phone import Phone


def marks(phone, number, name):
    return [
        mark["data-mark"] for mark in phone.page.select(f"[data-round='{number}'] [data-player={name}] [data-mark]")
    ]


def test_a_photographed_round_is_explained_and_settled(phone):
    phone.start_round()
    for name, hand in (("Asha", "marriage"), ("Bikash", "alter")):
        phone.upload(name, hand)
        phone.tap("#confirm")
    phone.set_status("Chandra", "unseen")
    phone.score()

    assert phone.points() == {"Asha": 28, "Bikash": -3, "Chandra": -25}
    assert phone.text("#total-maal") == "Total maal: 10 + 5 = 15"
    assert phone.text("[data-player=Bikash] .spoken") == "15 total maal + 3 fee − 5 own maal × 3 players = 3 to pay"
    assert phone.text("[data-player=Chandra] .handed") == "Chandra pays Asha Rs 25"
    explained = phone.text("[data-explains=Asha]")
    for line in ("Marriage × 1 (6♥ 7♥ 8♥) 10", "each other player +20", "maal −5", "Unseen fee from Chandra +10"):
        assert line in explained


def test_everyone_settles_with_the_winner_at_that_rounds_rate(app):
    phone = Phone.on_app(app).start_evening(rate="5")
    phone.play_round(Asha=0, Bikash=12)
    result = phone.url
    phone.open(f"{phone.table}rules")
    phone.tap("main form", rate="50")
    phone.open(result)
    assert phone.text("[data-player=Bikash] .spoken").endswith("= −21 to collect")
    assert [" ".join(line.get_text(" ").split()) for line in phone.page.select(".handed")] == [
        "Collects in all Rs 5 1 point",
        "Asha pays Bikash Rs 105 21 points",
        "Chandra pays Asha Rs 110 22 points",
    ]


def test_stakes_and_fouls_are_part_of_the_sum(phone):
    phone.start_round(None)
    phone.tap("button[name=multiplier][value='2']")
    phone.add_foul("Bikash")
    phone.play_round(Asha=4)
    assert phone.text("[data-player=Bikash] .spoken") == (
        "( 4 total maal + 10 fee + 15 foul × 1 − 0 own maal × 3 players ) × 2 stakes = 58 to pay"
    )


def test_the_score_sheet_marks_each_round_and_opens_it(phone):
    phone.play_round(Asha=5)
    phone.start_round(None, "Bikash")
    phone.set_status("Bikash", "dubli")
    phone.set_status("Chandra", "out")
    phone.add_foul("Asha")
    phone.play_round("Bikash", Bikash=0)
    phone.play_round(Asha=1)
    phone.tap("#remove")
    totals = phone.totals()
    phone.open(f"{phone.table}rounds")

    assert phone.points("#sheet-totals") == totals == {"Asha": 0, "Bikash": 15, "Chandra": -15}
    assert phone.points("[data-round='1']") == {"Asha": 30, "Bikash": -15, "Chandra": -15}
    marked = {name: marks(phone, 2, name) for name in totals}
    assert marked == {"Asha": ["unseen", "foul"], "Bikash": ["crown", "dubli"], "Chandra": []}
    assert "Removed" in phone.text("[data-round='3']")
    phone.tap("[data-round='2'] [data-player=Chandra] a")
    assert "Bikash wins" in phone.text()
