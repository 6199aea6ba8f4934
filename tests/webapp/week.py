"""A festival as a family plays it: three keepers, seven people, restarts, corrections and payments."""

import random
import re
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal

import scoring
from tests.webapp.family import DAY, NOW, TERMS, Device
from webapp.book import edits, statements
from webapp.book.changes import checked
from webapp.book.values import Cards, Part, Play, Seats

NAMES = ["Prabin", "Sushila", "Bikash", "Hari Kaka", "Anjali", "Roshan", "Menuka"]
PACKS = [*[card for card in scoring.ALL_CARDS if card.suit] * 3, *[scoring.Card("MAN")] * 3]


def any_play(rng, evening, photographed=False):
    """Each maal is that of 21 cards dealt from the packs, so it varies as real ones do."""
    order, bench = evening.seats[:2]
    winner = rng.choice([one for one in order if one not in bench])
    cards = rng.sample(PACKS, len(PACKS))
    tiplu = cards.pop(next(place for place, card in enumerate(cards) if card.suit))
    parts = []
    for person in order:
        if person in bench:
            parts.append(Part(person, "out"))
        elif person != winner and rng.random() < 0.35:
            parts.append(Part(person, "unseen", None, int(rng.random() < 0.02)))
        else:
            held = tuple(sorted(cards.pop() for _ in range(21)))
            status = "dubli" if rng.random() < 0.05 else "seen"
            parts.append(Part(person, status, Cards(held) if photographed else _maal(held, tiplu)))
    return Play(tuple(parts), winner, evening.dealer, tiplu if photographed else None)


def _maal(held, tiplu):
    players = (scoring.Player("A", "seen", maal=0), scoring.Player("B", "seen", held))
    return scoring.score_round(scoring.Round(players, "A", tiplu)).players[1].counted_maal


def played(evenings=7, rounds=25, photographed=False, seed=0):
    """The book at the end."""
    rng, book = random.Random(seed), None
    keepers = [Device(name, rng.randbytes(5).hex()) for name in NAMES[:3]]
    for night in range(evenings):
        keeper = keepers[night % 3]
        keeper.book = book or keeper.book
        keeper.author = keeper.author._replace(now=NOW + night * 86_400 + rng.randrange(7_200))
        _evening(rng, keeper, DAY + timedelta(night), rounds, photographed)
        book = keeper.book
    return book


def muddled(book, seed):
    """Its changes, as no device would make them: a few are lost, or have another's field, id or number."""
    rng, changes = random.Random(seed), list(book.changes.values())
    for _ in range(rng.choice([1, 2, 6])):
        place, other = rng.randrange(len(changes)), rng.choice(changes)
        field = rng.choice(["id", "evening", "subject", "replaces", "after", "text", "text", "text", "kind", "lost"])
        if field == "lost":
            del changes[place]
            continue
        value = (other.id, other.subject or other.id) if field in ("replaces", "after") else getattr(other, field)
        if field == "text" and (found := list(re.finditer(r'"[^"]*"|\d+', text := changes[place].text))):
            token = rng.choice(found)
            others = [f'"{other.subject}"', '""', '"0"'] if token[0][0] == '"' else ["0", "9999", "9" * 13]
            value = rng.choice([text[: token.start()] + one + text[token.end() :] for one in others] + ["null"])
        with suppress(ValueError):  # the packet's reader stops those
            changes[place] = checked(replace(changes[place], **{field: value}))
    return changes


def _evening(rng, keeper, day, rounds, photographed):
    def do(edit, *args, wait=(20, 90)):
        run = rng.randbytes(2).hex() if rng.random() < 0.12 or edit is start else keeper.author.run
        keeper.author = keeper.author._replace(run=run, now=keeper.author.now + rng.randrange(*wait))
        keeper.do(edit, *args)

    def start(tap):
        seats = Seats(tuple(edits.person_named(tap, one) for one in rng.sample(NAMES, 5)))
        edits.start_evening(tap, day, seats, TERMS._replace(rate=Decimal(5)))
        edits.set_title(tap, "", "Dashain 2083")

    do(start)
    key = keeper.evening.id
    for _ in range(rounds):
        do(edits.score_round, key, any_play(rng, keeper.evening, photographed), wait=(240, 780))
        if rng.random() < 0.04:
            old = rng.choice(keeper.evening.rounds)
            do(edits.edit_round, key, old.id, any_play(rng, keeper.evening, photographed))
    for owed in statements.of_book(keeper.book)[0].suggested[: rng.randrange(1, 3)]:
        do(edits.record_payment, "", owed.payer, owed.payee, owed.amount, "Rs", rng.choice(["", "cash", "esewa"]))
