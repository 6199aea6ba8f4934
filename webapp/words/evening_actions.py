"""What the log says of each action on an evening, and why one was refused. See `webapp.words.actions`."""

from webapp.words.i18n import N_

SUMMARIES = {
    "start_evening": N_("The evening was started"),
    "import_evening": N_("The evening was imported"),
    "end_evening": N_("The evening was ended"),
    "reopen_evening": N_("The evening was reopened"),
    "add_player": N_("{name} joined"),
    "rename_player": N_("{old} was renamed {name}"),
    "sit_out": N_("{name} sits out"),
    "sit_in": N_("{name} plays again"),
    "remove_player": N_("{name} was removed"),
    "move_player": N_("Seats: {old} → {new}"),
    "set_dealer": N_("Dealer: {old} → {name}"),
    "change_settings": N_("The rules were changed from round {start}"),
    "save_rules": N_("The rules were saved as {name}"),
    "forget_rules": N_("The saved rules {name} were forgotten"),
    "replace_link": N_("The link for playing was replaced"),
    "replace_watch_link": N_("The link for watching was replaced"),
    "pick_deck": N_("Deck: {old} → {new}"),
    "read_again": N_("Round {n}: the open hands were read again"),
}

REFUSALS = {
    "no_table": N_("There is nothing here. It may have been deleted."),
    "no_player": N_("That player is no longer at the table."),
    "no_action": N_("That change is not in this log."),
    "watching": N_("This link is for watching only. It cannot change anything."),
    "ended": N_("This evening has ended. Reopen it to change anything."),
    "not_starter": N_("Only the phone that started this evening, or the computer that keeps it, can delete it."),
    "not_reversible": N_("That change cannot be undone here."),
    "built_on": N_("That cannot be undone, because a later change builds on it: {later}. Undo that first."),
    "cannot_undo": N_("That cannot be undone, because later changes build on it."),
    "too_long": N_("“{text}…” is longer than {n} letters."),
    "no_name": N_("Type the player's name."),
    "same_name": N_("Two players are called {name}. Add an initial to one of them."),
    "table_size": N_("A table needs from 2 to {n} players."),
    "has_played": N_("{name} cannot be removed now, but can sit out."),
    "no_rules_name": N_("Give the rules a name."),
    "too_many_rule_sets": N_("At most {most} sets of rules can be saved. Forget one first."),
    "not_played_yet": N_("Round {n} has not been played yet."),
}
