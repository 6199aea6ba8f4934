"""Who sits out and who deals the next round. Each round records who really did."""

from collections.abc import Collection, Sequence

from webapp.book.values import Id, Seats


def bench_after(seats: Seats, rounds: int) -> tuple[Id, ...]:
    """When the dealer sits out, the bench moves on one seat a round. In turn, all who wait come in together."""
    moved = rounds * {"": 0, "dealer": 1, "turn": len(seats.bench)}[seats.rotation]
    return tuple(seats.order[(seats.order.index(one) + moved) % len(seats.order)] for one in seats.bench)


def next_in_turn(order: Sequence[Id], last: Id, allowed: Collection[Id]) -> Id:
    start = order.index(last) + 1 if last in order else 0
    return next((one for one in (*order[start:], *order[:start]) if one in allowed), "")
