"""Says what a file or a link brings."""

from collections import Counter
from collections.abc import Sequence

from webapp.book.news import News
from webapp.words import changes, dates
from webapp.words.i18n import _, ngettext

_MOST_NAMED = 3


def brings(told: Sequence[News]) -> list[str]:
    counts, evenings = (
        sum((one.counts for one in told), Counter[str]()),
        [each for one in told for each in one.evenings],
    )
    titles = ", ".join([*map(dates.evening_title, evenings[-_MOST_NAMED:]), *["…"] * (len(evenings) > _MOST_NAMED)])
    lines = {
        "rounds": ngettext("{n} new round", "{n} new rounds", counts["rounds"]),
        "corrected": ngettext("{n} round corrected", "{n} rounds corrected", counts["corrected"]),
        "taken_back": ngettext("{n} round taken back", "{n} rounds taken back", counts["taken_back"]),
        "payments": ngettext("{n} new payment", "{n} new payments", counts["payments"]),
        "payments_taken_back": ngettext(
            "{n} payment taken back", "{n} payments taken back", counts["payments_taken_back"]
        ),
        "deleted": ngettext("{n} evening deleted", "{n} evenings deleted", counts["deleted"]),
        "questions": ngettext("{n} question to answer", "{n} questions to answer", counts["questions"]),
    }
    new = [ngettext("{n} new evening ({titles})", "{n} new evenings ({titles})", len(evenings), titles=titles)]
    found = new * bool(evenings) + [line for key, line in lines.items() if counts[key]]
    return found or [_("Changes to names, seats, rules or the rate")] * any(one.changes for one in told)


def senders(told: Sequence[News]) -> str:
    return ", ".join(dict.fromkeys(changes.author(change) for one in told for change in one.senders))


def taken_in(told: Sequence[News]) -> str:
    lines = brings(told)
    return _("Taken in: {what}.", what=", ".join(lines)) if lines else _("There was nothing new in it.")
