"""What `marriage score --json` prints."""

from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from marriage.round_files import ScoredFile, ScoredFiles
from scoring import Item, Payment, PlayerResult, money

Json = dict[str, Any]


def scores_json(scores: ScoredFiles, rate: Decimal | None) -> Json:
    """One file gives its round; several give the totals in the same shape, with the rounds beside them."""
    ledger = scores.ledger
    if len(scores.files) == 1:
        return {**_round(scores.files[0], rate), "unpaid_fouls": ledger.unpaid_fouls}
    maal = dict.fromkeys(ledger.totals, 0)
    for entry in ledger.entries:
        for player in entry.result.players:
            maal[player.name] += player.maal
    return {
        "players": [
            {"name": name, "maal": maal[name], "net": net, **_money(net, rate)} for name, net in ledger.totals.items()
        ],
        "payments": _payments(ledger.payments, rate),
        "warnings": scores.warnings,
        "unpaid_fouls": ledger.unpaid_fouls,
        "next_dealer": ledger.next_dealer,
        "rounds": [
            {"file": str(file.path), "dealer": file.entry.dealer, **_round(file, rate), "totals": file.entry.totals}
            for file in scores.files
        ],
    }


def _round(file: ScoredFile, rate: Decimal | None) -> Json:
    result = file.entry.result
    return {
        "winner": result.round.winner,
        "players": [_player(player, rate) for player in result.players],
        "payments": _payments(result.payments, rate),
        "warnings": file.warnings,
    }


def _player(result: PlayerResult, rate: Decimal | None) -> Json:
    return {
        "name": result.name,
        "status": result.player.status,
        "maal": result.maal,
        "counted_maal": result.counted_maal,
        "net": result.net,
        **_money(result.net, rate),
        "cards": [str(card) for card in sorted(result.player.cards or ())],
        "maal_items": _items(result.maal_items),
        "maal_changes": _items(result.maal_changes),
        "items": _items(result.items),
    }


def _items(items: Iterable[Item]) -> list[Json]:
    return [
        {
            "code": item.code,
            "points": item.points,
            "values": item.values,
            "cards": [str(card) for card in item.cards],
            "text": str(item),
        }
        for item in items
    ]


def _payments(payments: Iterable[Payment], rate: Decimal | None) -> list[Json]:
    return [
        {"from": payment.payer, "to": payment.payee, "points": payment.points, **_money(payment.points, rate)}
        for payment in payments
    ]


def _money(points: int, rate: Decimal | None) -> Json:
    """As text, since a JSON number would be read back as a float."""
    return {} if rate is None else {"money": f"{money(points, rate):f}"}
