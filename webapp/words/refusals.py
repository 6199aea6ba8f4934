"""Why something was not done, by code. The placeholders are the refusal's facts."""

from webapp.book.refusal import Refused
from webapp.entry.hand import CARDS
from webapp.words import round_wording, wording
from webapp.words.i18n import N_, _

REFUSALS = {
    **round_wording.REFUSALS,
    "no_table": N_("There is nothing here. It may have been deleted."),
    "no_player": N_("That player is no longer at the table."),
    "no_round": N_("That round is no longer in the evening."),
    "no_payment": N_("That payment has already been taken back."),
    "no_action": N_("That change is not in this log."),
    "no_foul": N_("That foul is no longer left over."),
    "watching": N_("This link is for watching only. It cannot change anything."),
    "ended": N_("This evening has ended. Reopen it to change anything."),
    "not_starter": N_("Only the phone that started this evening, or the computer that keeps it, can delete it."),
    "restored": N_("Not saved: a backup has been restored since this page was opened. Look again."),
    "built_on": N_("That cannot be undone, because later changes build on it."),
    "answered": N_("That question has just been answered, or has changed. Look again."),
    "too_long": N_("“{text}…” is longer than {n} letters."),
    "no_name": N_("Type the player's name."),
    "same_name": N_("Two players are called {name}. Add an initial to one of them."),
    "table_size": N_("A table needs from 2 to {n} players."),
    "seats_taken": N_("From 2 to {n} can play at once with these packs. The others sit out."),
    "bench_moved": N_("The bench has just changed. Look again."),
    "book_changed": N_("The book has changed meanwhile. Look again."),
    "bad_day": N_("Give the date as year, month and day, like 2026-10-21."),
    "no_rules_name": N_("Give the rules a name."),
    "too_many_rule_sets": N_("At most {most} sets of rules can be saved. Forget one first."),
    "not_played_yet": N_("Round {n} has not been played yet."),
    "not_in_account": N_("The names or the currency have just changed. Look again."),
    "same_person": N_("Choose two different names."),
    "played_together": N_("{name} and {other} played in one evening, so they cannot be one person in the book."),
    "pays_self": N_("Choose two different people."),
    "pays_nothing": N_("A payment must be more than nothing."),
    "altered_change": N_("Nothing was taken in: it tells a change differently from this book, so it has been altered."),
    "no_book": N_("That book is no longer on this phone."),
    "last_in_book": N_("This is the book's only evening."),
    "bad_file": "{why}",
    "packet_cut": N_("It has been cut short, so nothing was taken in. Copy the whole of it, or ask for it again."),
    "packet_altered": N_("It has been altered since it was sent, so nothing was taken in. Ask for it again."),
    "packet_newer": N_("It comes from a newer Marriage Scorer. Update this one, and open it again."),
    "packet_too_big": N_("That is more than a link or its file can hold. Move this book as a backup file."),
    "no_link": N_("There is no family link in that. Copy the whole message, and paste it here."),
    "own_address": N_("That address opens only where it was copied. Ask for the link from Send to the family."),
    "only_standings": N_("This link has room only for the standings. Ask for the book's file."),
    "no_evenings": N_("Nothing was taken in: it holds no evening."),
    "too_many_people": N_("Not saved: a book holds at most {n} people. Start a new one."),
    "too_many_changes": N_("Not saved: a book holds at most {n} changes. Start a new one."),
}


def refusal(refused: Refused) -> str:
    card = CARDS.get(str(refused.facts.get("card")))
    return _(REFUSALS[refused.code], **refused.facts | ({"card": wording.card_label(card)} if card else {}))
