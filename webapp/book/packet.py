"""Changes as few bytes, for a link, a file or a relay. docs/sharing.md has the format.

Nearly every field can be guessed from the changes before it, and a guess that holds costs next to nothing. The guesses
and the tables here are part of the format: to alter one, raise `VERSION` and keep reading the old.
"""

import re
import zlib
from collections.abc import Callable, Iterable, Sequence, Sized
from itertools import accumulate, chain, islice, pairwise, repeat
from typing import TypeVar

import scoring
from scoring import Card, Status
from webapp.book import coding, values
from webapp.book.changes import Change, checked
from webapp.book.refusal import Refused
from webapp.book.values import Cards, Id, Part, Play

VERSION = 1
MOST_CHANGES = 10_000
MOST_TEXT = 10_000_000
"""Characters in the values and ids of all its changes."""

Value = TypeVar("Value")

_CARDS, _RANDOM, _TEXT = range(3)
_WORDS = (
    "AnilAnitaBinodBishnuDeepakGaneshHariKamalKrishnaLaxmiManishNirmalaPrakashRajeshRameshSantoshSaritaSunitaSuresh"
    ' Bahadur Kumar Shrestha Didi Dai Tihar Dashain 208"esewa""khalti""bank""cash"["one",["both",[[\1,"paid"]]"waived"'
    '"carried""dealer""turn"null\0true\0[\1,\1,"10","Rs",\1,\1,"",""]\0["Ram",""]\0["Sita",""]\0"2026-10-2"\0'
    '[[\1,\1,\1,\1,\1],[],"",""]\0[["","1"]]\0[["","Rs"]]\0[["",{"preset":"standard"}]]\0'
)
_PRESETS = (b"", b"", _WORDS.encode())
_KINDS = (
    *("round", "person", "evening", "seats", "rate", "currency", "rules", "payment", "title", "dealer", "ended"),
    *("ruling", "coin", "deleted", "answer", "brought", "memo"),
)
_OF_BOOK, _MANY = {"person", "answer", "payment", "title"}, {"round", "person", "evening", "payment", "answer", "memo"}
_STATUSES: tuple[Status, ...] = ("seen", "unseen", "dubli", "out")
_DECK = scoring.ALL_CARDS
_PLACES = {card: place for place, card in enumerate(_DECK)}
_TOKEN = re.compile(f'("{values.ID.pattern}"|(?<=,)[1-9][0-9]{{9}}(?=,))')
"""An id, or a moment in seconds."""
_MOST_TOKENS, _MOST_PARENTS, _MOST_ITEMS = 40_000, 5_000, 300
_NO_CHANGE, _NO_PLAY = Change("00--0", "", "", "", ""), Play((), "")


def pack(changes: Iterable[Change]) -> bytes:
    """Raises `Refused` for more than a packet may hold."""
    _Walk(writer := coding.Writer(_PRESETS)).changes(list(changes))
    return coding.framed(VERSION, writer.finished())


def unpack(packet: bytes) -> list[Change]:
    """All of them in their order, or `Refused` with the cause."""
    body = coding.unframed(VERSION, packet)
    try:
        found = _Walk(reader := coding.Reader(_PRESETS, body)).changes([])
        if reader.is_used_up:
            return list(map(checked, found))
    except (ValueError, IndexError, zlib.error) as error:
        raise Refused("packet_altered") from error
    raise Refused("packet_altered")


class _Walk:
    """One walk both writes and reads, so the two cannot disagree.

    Each method is given a value to write, or a blank when reading, and answers with the true one.
    """

    def __init__(self, coder: coding.Coder) -> None:
        self.switch, self.number, self.data = coder.switch, coder.number, coder.data
        self.ids, self.devices = dict[Id, int](), dict[str, int]()
        self.listed_ids, self.listed_devices = list[Id](), list[str]()
        self.people = list[Id]()
        self.last_ids, self.authors = dict[str, Id](), dict[str, str]()
        self.versions, self.newest = dict[tuple[str, Id, Id], Id](), dict[tuple[str, Id], Id]()
        self.last, self.evening = _NO_CHANGE, ""
        self.seats, self.plays = dict[Id, tuple[Id, ...]](), dict[Id, Play]()

    def changes(self, given: Sequence[Change]) -> list[Change]:
        found, room = [], MOST_TEXT
        for one in _padded(given, _NO_CHANGE, self.count("changes", given, MOST_CHANGES)):
            found.append(one := self.change(one))
            if (room := room - len(one.text) - sum(map(len, one.replaces + one.after))) < 0:
                raise Refused("packet_too_big")
        return found

    def change(self, given: Change) -> Change:
        last, either = self.last, self.either
        key = either("id", given.id, [f"{last.id.rpartition('-')[0]}-{last.counter + 1}"], self.spelt_id)
        device = key.partition("-")[0]
        self.last_ids[device] = self.note(key)
        kind = either(f"kind {last.kind}", given.kind, _KINDS, self.text)
        scopes = [key, "", self.evening] if kind == "evening" else [self.evening, "", key]
        evening = either(f"evening {kind in _OF_BOOK}", given.evening, scopes, self.id)
        subjects = [key, "", f"{device}--0"] if kind in _MANY else ["", key]
        subject = either("subject", given.subject, subjects, self.id)
        thing, line = (kind, evening, subject), (kind, evening if kind == "round" else "")
        old = self.versions.get(thing)
        newest = self.newest.get(line) if not old and kind != "person" else None
        replaces = either("replaces", given.replaces, [(old,), ()] if old else [()], self.parents)
        after = either("after", given.after, [(newest,), ()] if newest else [()], self.parents)
        step = either(f"step {kind}", given.step, [0, last.step + 1], self.plain)
        at = last.at + self.signed(f"at {step > 0} {kind == 'round'}", given.at - last.at)
        self.authors[device] = by = either("by", given.by, [self.authors.get(device, "")], self.text)
        undo, text = self.switch("undo", given.undo), self.value(given, kind, evening, at)
        if subject and not old:
            self.newest[line] = self.note(subject)
            if kind == "person":
                self.people = [*self.people[: _MOST_ITEMS - 1], subject]
        self.versions[thing], self.evening = key, evening or self.evening
        self.last = Change(key, kind, evening, subject, text, replaces, after, at, by, step, undo)
        return self.last

    def value(self, given: Change, kind: str, evening: Id, at: int) -> str:
        if kind == "round" and self.switch("play", _is_plain_play(given)):
            return values.to_json(self.play(given.value if given.text else _NO_PLAY, evening))
        pieces = _TOKEN.split(given.text)
        found, named = self.text("\1".join(pieces[::2])).split("\1", _MOST_TOKENS), []
        for place, token in enumerate(_padded(pieces[1::2], '""', len(found) - 1)):
            if self.switch(f"moment {kind} {place == 2}", token.isdigit()):
                found[place] += str(at * 60 + self.signed("seconds", int(token) - at * 60 if token.isdigit() else 0))
            else:
                named.append(self.person(token[1:-1]))
                found[place] += f'"{named[-1]}"'
        if kind == "seats":
            self.seats[evening] = tuple(dict.fromkeys(named))[:_MOST_ITEMS]
        return "".join(found)

    def play(self, given: Play, evening: Id) -> Play:
        last, either = self.plays.get(evening, _NO_PLAY), self.either
        line_ups = [self.seats.get(evening, ()), _line_up(last)]
        people = either("people", _line_up(given), line_ups, lambda ids: self.each("seats", ids, "", self.person))
        sat_out = _out(last)
        benches = [tuple(sorted((one + by) % max(len(people), 1) for one in sat_out)) for by in (0, 1, len(sat_out))]
        out = either("out", _out(given), benches, lambda seats: self.each("seats", seats, 0, self.plain))
        winner = either("winner", given.winner, people, self.id)
        blanks = _padded(given.parts, Part("", "out"), len(people))
        parts = tuple(
            self.part(part._replace(person=person), "out" if seat in out else "won" if person == winner else "lost")
            for seat, (person, part) in enumerate(zip(people, blanks, strict=True))
        )
        start = people.index(last.dealer) + 1 if last.dealer in people else 0
        in_turn = parts[start:] + parts[:start]
        dealers = [one.person for one in in_turn if one.status != "out"][:1] + [one.person for one in in_turn] + [""]
        self.plays[evening] = Play(
            parts,
            winner,
            either("dealer", given.dealer, dealers, self.id),
            either("tiplu", given.tiplu, [None], lambda card: self.cards([card or _DECK[0]])[0]),
            self.number("multiplier", given.multiplier),
            self.switch("edited", given.edited),
            self.switch("removed", given.removed),
        )
        return self.plays[evening]

    def part(self, given: Part, role: str) -> Part:
        status = _STATUSES[self.number(f"status {role}", _STATUSES.index(given.status))]
        hand, fouls = given.hand, self.number("fouls", given.fouls)
        form = self.number(f"hand {status}", 0 if hand is None else 2 if isinstance(hand, Cards) else 1)
        if form < 2:
            maal = self.number("maal", hand if isinstance(hand, int) else 0) if form else None
            return Part(given.person, status, maal, fouls)
        held, shown, laid, asked = hand if isinstance(hand, Cards) else Cards(())
        held, shown = self.cards(held, "held"), self.cards(shown)
        laid = self.either("laid", laid, [None], lambda count: self.number("marriages", count or 0))
        asked = self.either("asked", asked, [None], lambda cards: self.cards(cards or (), "asked for"))
        return Part(given.person, status, Cards(held, shown, laid, asked), fouls)

    def person(self, given: Id) -> Id:
        """What a value names is most often a person, or else the latest evening."""
        return self.either("person", given, [self.evening, *self.people], self.id)

    def id(self, given: Id) -> Id:
        """By how many others have been met since it, or else spelt out."""
        back = self.number("back", len(self.ids) - self.ids.get(given, len(self.ids)))
        return self.listed_ids[-back] if back else self.note(self.spelt_id(given))

    def parents(self, given: Sequence[Id]) -> tuple[Id, ...]:
        return self.each("parents", given, "", self.id, _MOST_PARENTS)

    def spelt_id(self, given: Id) -> Id:
        device, run, counter = (given or _NO_CHANGE.id).split("-")
        if back := self.number("device", len(self.devices) - self.devices.get(device, len(self.devices))):
            device = self.listed_devices[-back]
        elif self.devices.setdefault(device := self.hex(device), len(self.devices)) == len(self.listed_devices):
            self.listed_devices.append(device)
        _device, old_run, old = self.last_ids.get(device, _NO_CHANGE.id).split("-")
        run = self.either("run", run, [old_run], self.hex)
        return f"{device}-{run}-{self.either('counter', int(counter), [int(old) + 1, 0], self.plain)}"

    def note(self, key: Id) -> Id:
        if self.ids.setdefault(key, len(self.ids)) == len(self.listed_ids):
            self.listed_ids.append(key)
        return key

    def either(self, context: str, given: Value, guesses: Sequence[Value], spell: Callable[[Value], Value]) -> Value:
        if self.switch(f"{context} guessed", given in guesses):
            return guesses[len(guesses) > 1 and self.number(context, guesses.index(given) if given in guesses else 0)]
        return spell(given)

    def each(
        self,
        context: str,
        given: Sequence[Value],
        blank: Value,
        walk: Callable[[Value], Value],
        most: int = _MOST_ITEMS,
    ) -> tuple[Value, ...]:
        return tuple(map(walk, _padded(given, blank, self.count(context, given, most))))

    def count(self, context: str, given: Sized, most: int = _MOST_ITEMS) -> int:
        if (count := self.number(context, len(given))) > most:
            raise Refused("packet_too_big")
        return count

    def cards(self, given: Sequence[Card], context: str = "cards") -> tuple[Card, ...]:
        """As steps through the deck, which are small in a sorted hand."""
        steps = bytes((to - start) % len(_DECK) for start, to in pairwise([0, *map(_PLACES.__getitem__, given)]))
        steps = self.data(_CARDS, steps, self.count(context, given))
        return tuple(_DECK[place % len(_DECK)] for place in accumulate(steps))

    def text(self, given: str) -> str:
        return self.data(_TEXT, given.encode()).decode()

    def hex(self, given: str) -> str:
        return self.data(_RANDOM, data := bytes.fromhex(given), self.count("bytes", data, 8)).hex()

    def plain(self, given: int) -> int:
        return self.number("plain", given)

    def signed(self, context: str, given: int) -> int:
        size = self.number(context, abs(given))
        return -size if size and self.switch("negative", given < 0) else size


def _is_plain_play(change: Change) -> bool:
    """Whether its text can be written again from its value, to the letter."""
    return change.text.startswith("[") and values.to_json(change.value) == change.text


def _line_up(play: Play) -> tuple[Id, ...]:
    return tuple(part.person for part in play.parts)


def _out(play: Play) -> tuple[int, ...]:
    return tuple(seat for seat, part in enumerate(play.parts) if part.status == "out")


def _padded(given: Iterable[Value], blank: Value, count: int) -> Iterable[Value]:
    return islice(chain(given, repeat(blank)), count)
