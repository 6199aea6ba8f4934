"""Who is who in a book. A person is a spelling, whatever its case or spacing, and those merged into it."""

from collections.abc import Iterable, Sequence

from webapp.records.book import Book, spelling_key
from webapp.records.table import Table


class People:
    """Each goes by the first spelling of their name, in evenings given newest first, or else among `others`."""

    def __init__(self, book: Book, evenings: Sequence[Table], others: Iterable[str] = ()) -> None:
        self._book = book
        self.spellings: dict[str, str] = {}
        played = (player.name for table in reversed(evenings) for player in table.players)
        for name in dict.fromkeys((*played, *others)):
            self.spellings.setdefault(spelling_key(name), name)
        self._known: dict[str, str] = {}
        self.names = list(dict.fromkeys(map(self.name_of, self.spellings.values())))

    def name_of(self, spelling: str) -> str:
        if spelling not in self._known:
            key = self._book.person_key(spelling)
            merged_into = (person for person in self._book.merges.values() if spelling_key(person) == key)
            self._known[spelling] = self.spellings.get(key) or next(merged_into, spelling)
        return self._known[spelling]

    def merged(self) -> dict[str, tuple[str, str]]:
        """By key, each merged spelling and whose it is."""
        return {key: (self.spellings.get(key, key), self.name_of(person)) for key, person in self._book.merges.items()}


def counted_as_one(book: Book, evenings: Iterable[Table]) -> tuple[str, str] | None:
    """Two players of one evening whom this book would take for one person."""
    for table in evenings:
        seen: dict[str, str] = {}
        for player in table.players:
            if (other := seen.setdefault(book.person_key(player.name), player.name)) != player.name:
                return other, player.name
    return None
