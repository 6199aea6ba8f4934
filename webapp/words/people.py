"""People's names, in the page's language."""

from collections.abc import Iterable

from webapp.book.book import Book
from webapp.book.people import Person
from webapp.book.values import Id
from webapp.words.i18n import language


def name(person: Person) -> str:
    return (person.nepali if language() == "ne" else "") or person.name


def is_long(person: Person) -> bool:
    """Vowel marks take little room."""
    return sum(map(str.isalpha, name(person))) > 9


def names(book: Book, *ids: Id) -> str:
    return listed(book.people[one] for one in ids)


def listed(people: Iterable[Person]) -> str:
    return ", ".join(map(name, people))
