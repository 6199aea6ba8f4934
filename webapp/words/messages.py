"""Sentences about an evening's money, for its pages and its post."""

from decimal import Decimal

from scoring.balances import Transfer
from webapp.book.book import Book
from webapp.book.evening import Evening
from webapp.book.people import Person
from webapp.words import dates, people, wording
from webapp.words.i18n import _, money, ngettext

_MOST_NAMED = 8


def rounds_and_rate(evening: Evening) -> str:
    terms = [one.terms for one in evening.scored] + [evening.terms]
    steps = [now[:2] for now, then in zip(terms, [None, *terms], strict=False) if not then or now[:2] != then[:2]]
    rates = " → ".join(money(rate, currency) for rate, currency in steps[-3:])
    return f"{ngettext('{n} round', '{n} rounds', len(evening.scored))} · {_('{amount} a point', amount=rates)}"


def ranked(evening: Evening) -> list[tuple[Person, int]]:
    return sorted(((one, evening.points.get(one.id, 0)) for one in evening.players), key=lambda pair: -pair[1])


def evenings_held(book: Book) -> str:
    """Another table's evening may not have arrived, so the last day's say whose table they were."""
    named = [
        (one.title or dates.day_and_month(one.day))
        + (f" ({people.listed(one.players[:2])}{'…' * bool(one.players[2:])})" * (one.day == book.evenings[-1].day))
        for one in book.evenings[-_MOST_NAMED:]
    ]
    earlier = ["…"] * (len(book.evenings) > _MOST_NAMED)
    return f"{ngettext('{n} evening', '{n} evenings', len(book.evenings))}: {', '.join(earlier + named)}"


def loose_ends(evening: Evening) -> list[str]:
    """Whatever keeps its totals from being final."""
    fouls = [wording.unpaid_fouls(people.name(evening.people[one]), n) for one, n in evening.unpaid_fouls.items()]
    awaited = {n: [people.name(evening.people[one]) for one in ids] for n, ids in evening.awaited.items()}
    return [*fouls, wording.awaited(awaited)] if awaited else fouls


def signed_money(amount: Decimal, currency: str) -> str:
    return ("+" if amount > 0 else "") + money(amount, currency)


def debt(book: Book, owed: Transfer, currency: str) -> str:
    payer, payee = people.names(book, owed.payer), people.names(book, owed.payee)
    return _("{payer} pays {payee} {amount}", payer=payer, payee=payee, amount=money(owed.amount, currency))


def nothing_owed(carried: object) -> str:
    return _("Nothing is left to pay but what rounding carries.") if carried else _("Nobody owes anything.")


def methods() -> dict[str, str]:
    return {"cash": _("Cash"), "esewa": _("eSewa"), "khalti": _("Khalti"), "bank": _("Bank")}


def rotations() -> dict[str, str]:
    return {"": _("We swap by hand"), "dealer": _("The dealer sits out"), "turn": _("Each sits out in turn")}
