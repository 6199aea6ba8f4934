"""Makes a score file of today's schema from an older one, which is only read, and moves its photos into files."""

import hashlib
import json
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import scoring
from webapp.book.values import Id
from webapp.store import books, damage, database
from webapp.store.database import Db
from webapp.store.photo_files import PhotoStore
from webapp.upgrade import older
from webapp.upgrade.books import changes_of
from webapp.upgrade.older import OldEvening, person_id
from webapp.upgrade.score_file import Row, ScoreFile

_PICTURES = {"photos": ("jpeg",), "suit_photos": ("jpeg", "cut_outs"), "scratch_photos": ()}
"""The columns that are kept, by table. A hand that someone was counting for themselves is dropped."""


def copy_scores(source: Path, target: Path) -> None:
    """Into an empty file: all but the pictures' rows, which is what that version's own backups held."""
    with closing(database.connect(target)) as db:
        db.execute("PRAGMA foreign_keys = OFF")
        db.execute("ATTACH ? AS old", (str(source),))
        db.execute("BEGIN")
        schema = db.execute("SELECT type, name, sql FROM old.sqlite_master WHERE name NOT GLOB 'sqlite_*'").fetchall()
        for kind, name, sql in sorted(schema, key=lambda row: row[0] != "table"):
            db.execute(sql)
            if kind == "table" and name not in _PICTURES:
                damage.check_table(db, name, "old")
                db.execute(f'INSERT INTO main."{name}" SELECT * FROM old."{name}"')
        db.execute("DELETE FROM main.sqlite_sequence")
        db.execute("INSERT INTO main.sqlite_sequence SELECT * FROM old.sqlite_sequence")
        db.execute(f"PRAGMA main.user_version = {db.execute('PRAGMA old.user_version').fetchone()[0]}")
        db.execute("COMMIT")


def save_pictures(source: Path, store: PhotoStore) -> dict[str, list[Row]]:
    """One at a time, so that damage costs only those that it touches. Gives the rest of their rows, by table."""
    found: dict[str, list[Row]] = {table: [] for table in _PICTURES}
    with _unless_damaged(), closing(database.connect(source)) as db:
        for table, key in [(name, key) for name in ("photos", "suit_photos") for key in _ids(db, name)]:
            with _unless_damaged():
                for row in map(dict, db.execute(f"SELECT * FROM {table} WHERE id = ?", (key,)).fetchall()):
                    for column in _PICTURES[table]:
                        store.put(_file_name(table, column, key), row.pop(column))
                    found[table].append(row)
    return found


def build(scores: Path, target: Path, store: PhotoStore, pictures: dict[str, list[Row]]) -> None:
    """`target` is an empty file. The pictures are already in the store."""
    database.prepare(target)
    with closing(database.connect(scores)) as source, closing(database.connect(target)) as db, db:
        db.execute("BEGIN")
        old = ScoreFile(source)
        try:
            _Builder(old, db, store, pictures).build()
        except (ValueError, LookupError, TypeError, ArithmeticError) as error:
            raise damage.Damaged(f"a row makes no sense: {error!r}") from error


class _Builder:
    """Evenings, drafts and photos keep their ids, since hands and addresses name them."""

    def __init__(self, old: ScoreFile, db: Db, store: PhotoStore, pictures: dict[str, list[Row]]) -> None:
        self.old, self.db, self.pictures = old, db, pictures
        self.sizes = {name: (store.folder / name).stat().st_size for name in store.names()}
        self.carpets = {one["id"]: one["carpet"] for one in pictures.get("photos", ()) if one.get("carpet")}

    def build(self) -> None:
        found, book_of = self.old.books(), dict[int, int]()
        completed = older.completed([book for book, _tables in found])
        for book, changes, (_book, tables) in zip(completed, changes_of(completed), found, strict=True):
            kept = books.create(self.db, guests=any(one.copy for one in book.evenings))
            for evening, table in zip(book.evenings, tables, strict=True):
                book_of[table["id"]] = kept.id
                self._add_evening(kept.id, evening, table)
            books.save(self.db, kept, kept.book.plus(changes), "")
        for one in self.old.rows("rule_sets", "ORDER BY id"):
            saved = {key: one[key] for key in ("name", "rules")}
            self._add("rule_sets", book_id=book_of.get(one["table_id"]), browser=one["device"], **saved)
        for one in self.old.rows("settings", "WHERE name = 'signing_key'"):
            self._add("settings", **one)
        for one in self.old.rows("sqlite_sequence", "WHERE name = 'photos'"):  # hands name deleted photos too
            self.db.execute("DELETE FROM sqlite_sequence WHERE name = 'photos'")
            self._add("sqlite_sequence", **one)

    def _add(self, table: str, **row: object) -> None:
        marks = ", ".join("?" * len(row))
        self.db.execute(f"INSERT OR REPLACE INTO {table} ({', '.join(row)}) VALUES ({marks})", tuple(row.values()))

    def _add_evening(self, book_id: int, evening: OldEvening, table: Row) -> None:
        key, kept = table["id"], {column: table[column] for column in ("id", "secret", "starter", "deck")}
        watch_secret = table.get("watch_secret") or secrets.token_urlsafe(16)
        self._add("evenings", book_id=book_id, uid=evening.id, watch_secret=watch_secret, **kept)
        prefix = hashlib.sha256(table["secret"].encode()).hexdigest()[:16] + "/"
        self._add("lesson_prefixes", evening_id=key, prefix=prefix)
        for one in self.old.rows("members", "WHERE table_id = ?", key):
            books.join(self.db, book_id, one["device"], watching=bool(one.get("watching")))
        photo_ids = {one["id"] for one in self.pictures.get("photos", ()) if one["table_id"] == key}
        for photo_id in photo_ids | self._add_drafts(evening, table):
            if (name := _file_name("photos", "jpeg", photo_id)) in self.sizes:
                self._add("photos", id=photo_id, evening_id=key, name=name, size=self.sizes[name])
        for one in (one for one in self.pictures.get("suit_photos", ()) if one["table_id"] == key):
            name, cut_outs = (_file_name("suit_photos", column, one["id"]) for column in _PICTURES["suit_photos"])
            kept = {column: one[column] for column in ("id", "suit", "doubts")}
            self._add("suit_photos", evening_id=key, name=name, cut_outs=cut_outs, size=self.sizes[name], **kept)

    def _add_drafts(self, evening: OldEvening, table: Row) -> set[int]:
        """Open rounds and edits, and scored rounds that have a photo. Gives the photos that their hands name."""
        names, photo_ids = self.old.names(table), set[int]()
        rounds = self.old.rows("rounds", "WHERE table_id = ? AND state != 'replaced' ORDER BY number", table["id"])
        numbers = [one["number"] for one in rounds if one["state"] in ("scored", "removed")]
        ids: dict[int, Id] = {n: evening.round_id(one.uid) for n, one in zip(numbers, evening.rounds, strict=True)}
        for row in rounds:
            entries, state = self.old.entries(row), row["state"].replace("removed", "scored")
            named = {photo["id"] for one in entries if one["hand"] for photo in one["hand"]["photos"]}
            if named or state != "scored":
                draft = json.dumps(self._draft(table, row, entries, names), separators=(",", ":"))
                round_uid = None if state == "open" else ids[row["number"]]
                self._add("drafts", id=row["id"], evening_id=table["id"], state=state, round_uid=round_uid, draft=draft)
            photo_ids |= named
        return photo_ids

    def _draft(self, table: Row, row: Row, entries: list[Row], names: dict[int, str]) -> Row:
        """In format 1 of `webapp.entry.stored`."""
        uids = {key: person_id(name) for key, name in names.items()}
        progress = json.loads(row.get("carpet") or "{}")
        carpet = self.carpets.get(progress.get("photo_id"))
        return {
            "format": 1,
            "rules": scoring.rules_to_dict(self.old.rules(table, row["number"])),
            "tiplu": row["tiplu"],
            "winner": uids.get(row["winner_id"]),
            "dealer": uids.get(row.get("dealer_id") or 0),
            "multiplier": row["multiplier"],
            "clockwise": progress.get("clockwise", False),
            "carpet": carpet and json.loads(carpet) | {key: progress[key] for key in ("waiting", "answered")},
            "entries": [
                {"uid": uids[one["player_id"]], "name": names[one["player_id"]]}
                | {"was_unseen": bool(one.get("was_unseen"))}
                | {key: one[key] for key in ("status", "fouls", "hand")}
                for one in entries
            ],
        }


def _file_name(table: str, column: str, key: int) -> str:
    """The same each time, so that an older backup finds its photos again."""
    return f"{table}-{key}-{column}.jpg"


def _ids(db: Db, table: str) -> list[int]:
    ids: set[int] = set()
    for way in ("NOT INDEXED", ""):  # the table and its index seldom share a fault
        with _unless_damaged():
            for (key,) in db.execute(f"SELECT id FROM {table} {way}"):
                ids.add(key)
    return sorted(ids)


@contextmanager
def _unless_damaged() -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        if not damage.is_damage(error):
            raise
