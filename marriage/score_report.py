"""What `marriage score` prints for people. Numbers come first on a line, so that they align beside any script."""

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal

from marriage.round_files import ScoredFiles
from scoring import Card, Item, Payment, PlayerResult, RoundResult, money


def report_lines(scores: ScoredFiles, rate: Decimal | None) -> Iterator[str]:
    ledger = scores.ledger
    if len(scores.files) == 1:
        yield from _round(ledger.entries[0].result)
    else:
        for number, file in enumerate(scores.files, 1):
            yield f"Round {number}: {file.path}, dealt by {file.entry.dealer}"
            yield from _round(file.entry.result)
            yield f"Totals after round {number}"
            yield from (f"{net:+7}  {name}{_in_money(net, rate)}" for name, net in file.entry.totals.items())
            yield ""
        yield f"{ledger.next_dealer} deals next."
        yield ""
    yield from _payments(ledger.payments, rate)
    for name, fouls in ledger.unpaid_fouls.items():
        yield f"Unpaid: {name} owes the next round's winner for {fouls} {'foul' if fouls == 1 else 'fouls'}."


def _round(result: RoundResult) -> Iterator[str]:
    round_ = result.round
    yield f"{round_.winner} won." + (f" The tiplu is {round_.tiplu.label}." if round_.tiplu else "")
    yield ""
    for player in result.players:
        yield from _player(player)
        yield ""


def _player(result: PlayerResult) -> Iterator[str]:
    player = result.player
    yield f"{player.name} ({player.status}): maal {result.maal}, net {result.net:+}"
    if player.photo and player.cards:
        yield f"  Read from {player.photo}: {_labels(sorted(player.cards))}"
    if result.maal_items or result.maal_changes:
        yield "  Maal"
        yield from (_item(item, f"{item.points:7}") for item in (*result.maal_items, *result.maal_changes))
    if result.items:
        yield "  Points"
        yield from (_item(item, f"{item.points:+7}") for item in result.items)


def _item(item: Item, points: str) -> str:
    return f"{points}  {item}" + (f" ({_labels(item.cards)})" if item.cards else "")


def _payments(payments: Sequence[Payment], rate: Decimal | None) -> Iterator[str]:
    yield "Who pays whom" if payments else "Nobody pays anything."
    for payment in payments:
        yield f"{payment.points:7}  {payment.payer} pays {payment.payee}{_in_money(payment.points, rate)}"


def _in_money(points: int, rate: Decimal | None) -> str:
    return "" if rate is None else f" ({money(points, rate):f} in money)"


def _labels(cards: Iterable[Card]) -> str:
    return " ".join(card.label for card in cards)
