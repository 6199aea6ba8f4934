"""Dates in both calendars, and names for evenings and books that have none."""

from datetime import date, datetime
from functools import lru_cache

from babel.dates import format_date

from webapp.book.book import Book
from webapp.book.evening import Evening
from webapp.words import wording
from webapp.words.i18n import _, digits, language


def bikram_sambat(day: date) -> str:
    """Empty for a day outside the years whose months have been published."""
    return digits(_bikram_sambat(day, "%d %N %Y" if language() == "ne" else "%d %B %Y"))


def both(day: date) -> str:
    return " · ".join(filter(None, (wording.day(day), bikram_sambat(day))))


def day_and_month(day: date) -> str:
    return digits(format_date(day, "d\N{NO-BREAK SPACE}MMM", locale=language()))


def moment(when: datetime | int) -> str:
    """A number is in seconds since 1970."""
    when = datetime.fromtimestamp(when) if isinstance(when, int) else when
    return f"{wording.day(when.date())}, {digits(f'{when:%H:%M}')}"


def evening_title(evening: Evening) -> str:
    return evening.title or wording.day(evening.day)


def book_title(book: Book) -> str:
    return book.title or _("Our book")


@lru_cache(maxsize=512)
def _bikram_sambat(day: date, pattern: str) -> str:
    import nepali_datetime  # reads its calendar when imported, which a first page need not wait for

    try:
        return str(nepali_datetime.date.from_datetime_date(day).strftime(pattern)).lstrip("0")
    except (OverflowError, ValueError):
        return ""
