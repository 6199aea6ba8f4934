"""What the log says of each action on a book or its money, and why one was refused. See `webapp.words.actions`."""

from webapp.words.i18n import N_

SUMMARIES = {
    "record_payment": N_("{payer} paid {payee} {amount}"),
    "remove_payment": N_("A payment was taken back: {payer} to {payee}, {amount}"),
    "set_coin": N_("Rounding: {old_amount} → {amount}"),
    "foul_paid": N_("{name}'s foul was paid to the winner of round {n}"),
    "foul_waived": N_("{name}'s foul in round {n} was waived"),
    "foul_carried": N_("{name}'s foul in round {n} was carried to the next evening"),
    "foul_owed": N_("{name}'s foul in round {n} is owed again"),
    "start_book": N_("A book was started"),
    "join_book": N_("The evening was put into a book"),
    "add_evenings": N_("Put into the book: {evenings}"),
    "leave_book": N_("The evening was taken out of its book"),
    "rename_book": N_("The book's name: {old} → {new}"),
    "merge_people": N_("{old} and {name} were made one person"),
    "unmerge_people": N_("{old} and {name} are two people again"),
    "import_book": N_("The book was imported"),
    "merge_book": N_("Taken from a file. Evenings: {evenings}; rounds: {rounds}; payments: {payments}"),
    "delete_evening": N_("The evening {evening} was deleted"),
}

REFUSALS = {
    "no_book": N_("This evening is no longer in that book."),
    "in_other_book": N_("That evening is already in another book. Take it out of that one first."),
    "copy_in_book": N_("A copy of that evening is already in the book, and would be counted twice."),
    "no_evening_chosen": N_("Tick an evening first."),
    "last_in_book": N_(
        "This is the book's only evening, and payments have been made over the book. Remove those first."
    ),
    "not_in_account": N_("The names or the currency have just changed. Look again."),
    "same_person": N_("Choose two different names."),
    "played_together": N_("{name} and {other} played in one evening, so they cannot be one person in the book."),
    "pays_self": N_("Choose two different people."),
    "pays_nothing": N_("A payment must be more than nothing."),
    "no_foul": N_("That foul is no longer left over."),
    "foul_taken": N_("{name}'s foul has already gone to a later evening."),
    "round_under_way": N_("Round {n} of {evening} is being entered. Score or discard it, then import again."),
}
