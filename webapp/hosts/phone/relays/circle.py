"""One book as it is shared: the keys of its links, the phones that are trusted, and what a player can do about them."""

import secrets
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, Literal, NamedTuple, cast

from webapp.hosts.phone.relays import messages, trust
from webapp.hosts.phone.relays.messages import Head
from webapp.hosts.phone.relays.trust import Word
from webapp.store import database, relays
from webapp.store.books import Kept
from webapp.store.database import Db
from webapp.store.relays import Event, Said

State = Literal["private", "restored", "stopped", "shut_out", "left", "waiting", "shared"]
"""`left`: those that it follows have stopped. `waiting`: it has made changes, and nobody takes them."""

_KEY_BYTES, _PUBLIC_BYTES = 16, 32
_FROM_KEEPER, _FORWARDED = 1, 2


class Invitation(NamedTuple):
    """What a link carries. A watcher's names the phone that it follows, and so admits nobody to a keeper's book."""

    key: str
    phone: str
    forwarded: bool
    name: str


def invitation(source: Mapping[str, Any]) -> Invitation | None:
    data = bytes.fromhex(source.get("keys") or "")
    if len(data) != 1 + _KEY_BYTES + _PUBLIC_BYTES or data[0] not in (_FROM_KEEPER, _FORWARDED):
        return None
    name = messages.plain_name(source.get("from") or "") if data[0] == _FROM_KEEPER else ""
    return Invitation(data[1:-_PUBLIC_BYTES].hex(), data[-_PUBLIC_BYTES:].hex(), data[0] == _FORWARDED, name)


class Circle:
    """As it stood when this was made: after a change, make another."""

    def __init__(self, db: Db, kept: Kept) -> None:
        self.db, self.kept = db, kept
        self.signer, self.consent = relays.signer(db), relays.consent(db, kept.id)
        self.keys, self.events = relays.keys(db, kept.id), relays.events(db, kept.id)
        self.own = self.signer.public
        self.heads = {event: _head(event.head) for event in self.events if event.head}
        self.said = relays.said(db, kept.id)
        mine = {one.phone: Word(one.version, bool(one.admitted), one.name) for one in self.said if self._holds(one)}
        self.words = {self.own: mine}
        for event, head in self.heads.items():
            known = self.words.setdefault(event.author, {})
            known |= {key: word for key, word in head.phones.items() if key not in known or word[0] > known[key][0]}
        self.trusted = trust.trusted(self.words, self.own)
        closed = {one for event, head in self.heads.items() if event.author in self.trusted for one in head.closed}
        self.open_keys = [one for one in self.keys if not one.closed and messages.topic(one.key) not in closed]

    @property
    def state(self) -> State:
        if self.consent is None:
            return "private"
        if self.consent.stopped or self.consent.restores != database.restores(self.db):
            return "stopped" if self.consent.stopped else "restored"
        if not self.open_keys:
            return "shut_out"
        if any(one.own for one in self.open_keys):
            return "shared"
        others = list(filter(None, map(self.last_head, self.trusted[1:])))
        if len(self.trusted) == 1 or (others and all(head.stopped for head in others)):
            return "left"
        unheard = not self.word_on(self.own).admitted and self.kept.device in self.kept.book.counters
        return "waiting" if unheard and not self.kept.watching else "shared"

    @property
    def is_paused(self) -> bool:
        return self.state in ("restored", "stopped")

    @property
    def has_sent(self) -> bool:
        return bool(self.consent and self.consent.sent)

    @property
    def speaks(self) -> bool:
        """Until its link is out, nobody could be listening."""
        return not self.kept.watching and (self.has_sent or self.word_on(self.own).admitted)

    def word_on(self, phone: str) -> Word:
        return trust.latest(self.words, self.trusted, phone)

    def name_of(self, phone: str) -> str:
        names = (self.words[one][phone].name for one in self.trusted if phone in self.words.get(one, {}))
        return next(filter(None, names), "")

    def last_head(self, phone: str) -> Head | None:
        heads = (head for event, head in self.heads.items() if event.author == phone)
        return max(heads, key=lambda head: head.serial, default=None)

    def held(self, key: str) -> list[Event]:
        return [event for event in self.events if event.key == key and event.author in self.trusted]

    def for_link(self) -> bytes:
        """Empty where there is nothing to join."""
        key, phone = self._link_key(), self.trusted[1:2] if self.kept.watching else [self.own]
        if not (key and phone and phone[0]):
            return b""
        return bytes([_FORWARDED if self.kept.watching else _FROM_KEEPER]) + bytes.fromhex(key + phone[0])

    def note_sent(self) -> None:
        if self.for_link() and not self.kept.watching and not self.has_sent:
            relays.add_key(self.db, self.kept.id, self._link_key(), own=True)
            relays.set_consent(self.db, self.kept.id, sent=True)

    def would_admit(self, link: Invitation) -> bool:
        return link.phone not in self.trusted and (self.kept.watching or not link.forwarded)

    def take(self, link: Invitation) -> None:
        """A watcher has opened it, or a keeper has accepted it."""
        if self.consent is None or (self.kept.watching and self.is_paused):
            relays.set_consent(self.db, self.kept.id, sent=self.has_sent)
        relays.add_key(self.db, self.kept.id, link.key, own=False)
        if self.would_admit(link):
            # A watcher's word is as early as it can be, so that an old link undoes no keeper's withdrawal.
            last = trust.latest(self.words, [self.own] if self.kept.watching else self.trusted, link.phone)
            version = last.version - 1 if self.kept.watching and last.admitted else last.version
            # Whoever takes over goes on following the phone that the book came from. Any other must be accepted.
            lasting = not self.kept.watching or len(self.trusted) == 1
            self._say(Said(link.phone, version, True, link.name, lasting))

    def withdraw(self, phone: str) -> None:
        if phone in self.trusted[1:]:
            lasting = not self.kept.watching or any(one.phone == phone and one.lasting for one in self.said)
            self._say(Said(phone, self.word_on(phone).version, False, self.name_of(phone), lasting))

    def stop(self) -> None:
        if self.consent and not self.consent.stopped:
            tells = self.speaks and not self.is_paused
            stopped = relays.STOPPING if tells else relays.STOPPED
            relays.set_consent(self.db, self.kept.id, sent=self.has_sent, stopped=stopped)

    def resume(self) -> None:
        if self.is_paused:
            relays.set_consent(self.db, self.kept.id, sent=self.has_sent)

    def replace_link(self) -> None:
        relays.close_keys(self.db, self.kept.id)
        relays.add_key(self.db, self.kept.id, secrets.token_hex(_KEY_BYTES), own=True)
        relays.set_consent(self.db, self.kept.id, sent=True)

    def _link_key(self) -> str:
        """The first is derived, so that a link holds good even if storage was full when it was shown."""
        if self.consent is None and self.signer.secret:
            return messages.slot(self.signer.secret, "first key", self.kept.device)
        return self.open_keys[0].key if self.open_keys and not self.is_paused else ""

    def _holds(self, said: Said) -> bool:
        return said.lasting or self.kept.watching

    def _say(self, said: Said) -> None:
        relays.say(self.db, self.kept.id, said._replace(version=min(said.version + 1, messages.MOST_VERSION)))


@lru_cache(maxsize=64)
def _head(text: str) -> Head:
    return cast(Head, messages.read(text))
