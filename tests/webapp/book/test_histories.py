"""Three devices, clocks a year apart, and files that come late, twice, in any order or never.

HISTORIES=10000 runs that many.
"""

import copy
import json
import os
import random
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal

import pytest

import scoring
from tests.webapp.family import DAY, NOW, Device
from webapp.book import changes, edits, log, questions, statements
from webapp.book.book import Book
from webapp.book.evening import Terms
from webapp.book.refusal import Refused
from webapp.book.values import Part, Play, Seats

SHARES, HISTORIES = 4, int(os.environ.get("HISTORIES", "80"))
NAMES = ["Asha", "Bikash", "Chandra", "Dipa", "Elina", "Gita"]


def any_terms(rng):
    rules = scoring.Rules(foul_paid=rng.choice(["same", "next"]), seen_fee=rng.choice([3, 5]))
    return Terms(Decimal(rng.choice(["1", "2", "0.5"])), rng.choice(["Rs", "Rs", "$"]), rules)


def any_play(rng, evening):
    """From few enough that two devices often enter the same."""
    order = evening.seats.order
    winner = rng.choice(order[:2])
    parts = (Part(one, "seen", rng.choice([0, 0, 0, 5]), int(rng.random() < 0.15)) for one in order)
    return Play(tuple(parts), winner, evening.dealer)


def any_step(rng, book):
    """An edit and its arguments."""
    if not book.evenings or any(len(one.seats.order) < 2 for one in book.evenings[-2:]) or rng.random() < 0.08:
        names, terms, day = rng.sample(NAMES[:4], 3), any_terms(rng), DAY + timedelta(rng.randrange(2))
        return start, (day, names, terms)
    evening, people = rng.choice(book.evenings[-2:]), [one.id for one in book.people.all]
    pair, key, entries = rng.sample([one.id for one in evening.players], 2), evening.id, list(log.entries(book))
    steps = [
        *[(edits.score_round, (key, any_play(rng, evening)))] * 6,
        *[(edits.record_payment, (rng.choice([key, ""]), *pair, Decimal(rng.choice([5, 8])), evening.terms.currency))]
        * 2,
        *[(log.undo, (rng.choice(entries[:4]).id,))] * 3,
        (edits.set_terms, (key, any_terms(rng), rng.choice([None, 1 + rng.randrange(len(evening.rounds) + 1)]))),
        (edits.set_seats, (key, Seats(tuple(rng.sample(people, min(3, len(people))))))),
        (edits.set_dealer, (key, pair[0])),
        (edits.set_title, (rng.choice([key, ""]), rng.choice("XY"))),
        (edits.set_day, (key, DAY + timedelta(rng.randrange(3)))),
        (edits.set_coin, (key, Decimal(rng.choice([0, 5])))),
        (edits.set_ended, (key, rng.random() < 0.2)),
        (edits.person_named, (rng.choice(NAMES),)),
        (edits.rename_person, (pair[0], rng.choice(NAMES))),
        (edits.merge_people, tuple(rng.sample(people, 2))),
        (delete, (key, rng.random() < 0.3)),
    ]
    if evening.rounds:
        old = rng.choice(evening.rounds)
        steps += [(edits.edit_round, (key, old.id, any_play(rng, evening)))] * 2
        steps += [(edits.set_removed, (key, old.id, not old.play.removed))]
    steps += [
        (edits.rule_on_foul, (key, one.person, rng.choice(["paid", "waived", "carried"]))) for one in evening.last_fouls
    ] * 3
    steps += [(edits.remove_payment, (paid.id,)) for paid in book.payments[-1:]]
    steps += [(questions.answer, (one.key, rng.randrange(len(one.options)))) for one in questions.questions(book)[:3]]
    return rng.choice(steps)


def start(tap, day, names, terms):
    return edits.start_evening(tap, day, Seats(tuple(edits.person_named(tap, one) for one in names)), terms)


def delete(tap, key, keeps_money):
    edits.delete_evening(tap, key, keeps_money=keeps_money)


def devices_of(rng):
    return [Device(device=f"{rng.getrandbits(40):010x}", now=NOW + rng.randrange(-183, 183) * 86_400) for _ in range(3)]


def shown(book):
    evenings = [
        (one.id, one.day, one.title, one.ended, one.coin, one.seats, one.dealer, one.terms, one.rounds, one.owed)
        for one in book.evenings
    ]
    asked = [(one.key, [(option.code, option.changes) for option in one.options]) for one in questions.questions(book)]
    suggested = [(one.currency, one.accounts, one.suggested) for one in statements.of_book(book)]
    return book.title, book.people, evenings, book.payments, asked, suggested


def seeds(share):
    return range(share, HISTORIES, SHARES)


@pytest.mark.parametrize("share", range(SHARES))
def test_devices_with_the_same_changes_show_the_same_book(share):
    asked = Counter()
    for seed in seeds(share):
        rng, files = random.Random(seed), []
        devices = devices_of(rng)
        for _ in range(45):
            device = rng.choice(devices)
            if files and rng.random() < 0.4:
                device.book = device.book.plus(rng.choice(files))
            else:
                edit, arguments = any_step(rng, device.book)
                with suppress(Refused):
                    device.do(edit, *arguments)
                book = device.book
                files.append(
                    book.part([book.evenings[-1].id]) if book.evenings and rng.random() < 0.1 else book.changes.values()
                )
            assert not any(sum(row.values()) for row in statements.balances(device.book).values()), seed

        everything = [one for device in devices for one in device.book.changes.values()]
        rows = json.loads(json.dumps([changes.to_row(one) for one in rng.sample(everything, len(everything))]))
        newcomer = Device()
        newcomer.book = Book.of(map(changes.from_row, rows))
        for device in devices:
            assert shown(device.take(*devices).book) == shown(newcomer.book), seed
        assert not newcomer.book.lacks_part, seed

        for _ in range(60):  # answering ends the questions
            if not newcomer.questions:
                break
            question = newcomer.questions[0]
            asked[question.code] += 1
            place, before = rng.randrange(len(question.options)), newcomer.book
            newcomer.do(questions.answer, question.key, place)
            assert statements.moves(before, newcomer.book) == questions.effect(before, question.options[place]), seed
        assert not devices[0].take(newcomer).questions, seed
    assert {"clash", "double", "fork"} <= set(asked)


class Notebook:
    """One device's book as plain lists, with undo by keeping whole copies."""

    def __init__(self):
        self.evenings, self.payments = {}, {}

    def start(self, answer, day, names, terms):
        self.evenings[answer] = {"rounds": {}, "terms": terms, "counts": True}

    def score_round(self, answer, key, play):
        self.evenings[key]["rounds"][answer] = {"play": play, "terms": self.evenings[key]["terms"], "rulings": {}}

    def edit_round(self, _, key, round_id, play):
        self.evenings[key]["rounds"][round_id]["play"] = play

    def set_removed(self, _, key, round_id, removed):
        round_ = self.evenings[key]["rounds"][round_id]
        round_["play"] = round_["play"]._replace(removed=removed)

    def set_terms(self, _, key, wanted, start):
        evening = self.evenings[key]
        now, past = evening["terms"], list(evening["rounds"].values())[start - 1 :] if start else []
        for one in (*past, evening):
            old = one["terms"]
            rules = {name: value for name, value in vars(wanted.rules).items() if value != getattr(now.rules, name)}
            money = {
                name: getattr(wanted, name)
                for name in ("rate", "currency")
                if getattr(wanted, name) != getattr(now, name)
            }
            one["terms"] = wanted if wanted == now else old._replace(rules=replace(old.rules, **rules), **money)

    def rule_on_foul(self, _, key, person, ruling):
        [one for one in self.evenings[key]["rounds"].values() if not one["play"].removed][-1]["rulings"][person] = (
            ruling
        )

    def record_payment(self, answer, *payment):
        self.payments[answer] = payment

    def remove_payment(self, _, payment_id):
        del self.payments[payment_id]

    def delete(self, _, key, keeps_money):
        self.evenings[key]["counts"] = keeps_money

    def balances(self, people):
        found, carried = defaultdict(Counter), Counter()
        for evening in (one for one in self.evenings.values() if one["counts"]):
            owed, to_carry = Counter(), Counter()
            for one in (one for one in evening["rounds"].values() if not one["play"].removed):
                play, terms, ruled = one["play"], one["terms"], one["rulings"].get
                fouls = {part.person: part.fouls for part in play.parts if terms.rules.foul_paid == "next"}
                owed.update({part.person: carried.pop(part.person, 0) for part in play.parts})
                owed.update({person: count for person, count in fouls.items() if ruled(person) == "paid"})
                players = [scoring.Player(part.person, "seen", maal=part.hand, fouls=part.fouls) for part in play.parts]
                round_ = scoring.Round(tuple(players), play.winner, rules=terms.rules)
                for person, net in scoring.score_round(scoring.ledger.with_carried_fouls(round_, owed)).nets.items():
                    found[terms.currency][people[person].id] += net * terms.rate
                owed = Counter({person: count for person, count in fouls.items() if ruled(person) in (None, "carried")})
                to_carry = {person: count for person, count in fouls.items() if ruled(person) == "carried"}
            carried.update(to_carry)
        for key, payer, payee, amount, currency in self.payments.values():
            if not key or self.evenings[key]["counts"]:
                found[currency].update({people[payer].id: amount})
                found[currency].subtract({people[payee].id: amount})
        kept = {currency: {key: amount for key, amount in row.items() if amount} for currency, row in found.items()}
        return {currency: row for currency, row in kept.items() if row}


@pytest.mark.parametrize("share", range(SHARES))
def test_with_no_clashes_the_balances_are_those_of_one_notebook(share):
    undone = 0
    for seed in seeds(share):
        rng, notebook, earlier, files = random.Random(seed), Notebook(), None, []
        devices = devices_of(rng)
        for _ in range(35):
            device = rng.choice(devices)
            for file in rng.sample(files, min(3, len(files))) + files[-1:]:
                device.book = device.book.plus(file)
            edit, arguments = any_step(rng, device.book)
            if edit is log.undo:
                last = files[-1][-1]
                arguments = (files[-1][-1 - last.step].id,)
                if last.undo:
                    continue
            if edit is edits.merge_people:
                continue
            with suppress(Refused):
                answer = device.do(edit, *arguments)
                if device.tap.made:
                    notebook, earlier = (earlier, notebook) if edit is log.undo else (notebook, copy.deepcopy(notebook))
                    getattr(notebook, edit.__name__, lambda *_: None)(answer, *arguments)
                    undone += edit is log.undo
                    files.append([*(files[-1] if files else ()), *device.tap.made])
            assert statements.balances(device.book) == notebook.balances(device.book.people), seed
            assert not device.questions, seed
    assert undone
