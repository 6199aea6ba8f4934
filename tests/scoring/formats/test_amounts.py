from decimal import Decimal

import pytest

from scoring import InputError, currency_key, typed_payment, typed_rate


@pytest.mark.parametrize(
    ("amount", "spellings"),
    [
        ("1500", ["1,500", "Rs 1,500", "rs.1500", "रु. १,५००", "1500/-", "NPR 1,500.00 /=", "1 500", "1500 rupees"]),
        ("12500", ["१२,५००", "रू१२५००/-"]),
        ("150000", ["1,50,000", "150,000"]),
        ("12.5", ["12.50", "Rs. 12.5"]),
        ("50", ["Rs.50", "रु.५०", "50."]),
        ("0.5", [".5", "Rs .50"]),
    ],
)
def test_a_payment_is_read_as_people_write_it(amount, spellings):
    assert {text: typed_payment(text) for text in spellings} == dict.fromkeys(spellings, Decimal(amount))


@pytest.mark.parametrize("text", ["", "Rs", "-5", "Rs -5", "5k", "2 lakh", "$5", "1e3", "1,5000", "15 00", "9" * 17])
def test_what_is_no_payment_is_refused(text):
    with pytest.raises(InputError, match="The amount must be"):
        typed_payment(text)


def test_only_a_rate_takes_a_decimal_comma():
    assert typed_rate("1,5") == typed_rate("रु १.५/-") == Decimal("1.5")
    with pytest.raises(InputError, match=r"could mean 1250 or 12\.5\."):
        typed_payment("12,50")
    with pytest.raises(InputError, match=r"could mean 1500 or 1\.5\."):
        typed_rate("Rs 1,500")


def test_only_the_currency_in_use_may_be_written():
    assert typed_payment("$1,500", "$") == typed_payment("1500 usd", "USD") == 1500
    assert typed_rate("£.50", "£") == Decimal("0.5")
    with pytest.raises(InputError):
        typed_payment("Rs 5", "$")


def test_rupees_are_one_currency_and_the_rest_stay_apart():
    assert set(map(currency_key, ["Rs", "Rs.", " rs", "रु", "रू", "रु.", "NPR", "NRs.", "₨", "ने.रु."])) == {"Rs"}
    assert list(map(currency_key, ["₹", "inr", " $ ", "A$", "Chips", " "])) == ["₹", "INR", "$", "A$", "Chips", ""]
