"""What the log says of each action on a round, and why one was refused. See `webapp.words.actions`."""

from webapp.words.i18n import N_

SUMMARIES = {
    "start_round": N_("Round {n} was opened"),
    "set_tiplu": N_("Round {n}: tiplu {old_card} → {card}"),
    "set_winner": N_("Round {n}: winner {old} → {name}"),
    "set_multiplier": N_("Round {n}: stakes ×{old} → ×{new}"),
    "set_status": N_("Round {n}: {name}, {old_status} → {status}"),
    "set_fouls": N_("Round {n}: {name}, fouls {old} → {new}"),
    "score_round": N_("Round {n} was scored: {name} won"),
    "discard_round": N_("Round {n} was discarded"),
    "start_edit": N_("Round {n} was opened for editing"),
    "save_edit": N_("Round {n} was edited"),
    "discard_edit": N_("An edit of round {n} was dropped"),
    "remove_round": N_("Round {n} was removed"),
    "restore_round": N_("Round {n} was counted again"),
    "add_photo": N_("Round {n}: {name}'s hand was photographed"),
    "type_maal": N_("Round {n}: {name}'s maal was typed as {maal}"),
    "tap_in": N_("Round {n}: {name}'s hand was tapped in"),
    "correct_card": N_("Round {n}: {name}'s {old_card} → {card}"),
    "add_card": N_("Round {n}: {card} was added to {name}'s hand"),
    "answer_tunnela": N_("Round {n}: did {name} show three {card}? {answer}"),
    "answer_laid": N_("Round {n}: {name}'s laid marriages: {count}"),
    "confirm_hand": N_("Round {n}: {name}'s {maal} maal was confirmed"),
    "clear_hand": N_("Round {n}: {name}'s hand was cleared"),
}

REFUSALS = {
    "discarded": N_("This round has been discarded."),
    "already_scored": N_("Round {n} has already been scored. To change it, open it and tap Edit."),
    "being_edited": N_("Round {n} is being edited. The totals change only when the edit is saved."),
    "removed": N_("This round was removed, and counts for nothing."),
    "no_round": N_("There is no round {n}."),
    "joker_tiplu": N_("A printed joker cannot be the tiplu."),
    "sitting_out": N_("{name} is sitting this round out."),
    "too_few_dealt_in": N_("Deal in at least two players"),
    "no_winner": N_("Choose the winner"),
    "waiting": N_("Waiting for {names}"),
    "no_cards": N_("{name}'s hand has been cleared. Enter it again."),
    "no_card": N_("That card is no longer in the hand."),
    "too_many_cards": N_("That is {n} cards. Enter one player's hand at a time."),
    "too_many_photos": N_("A hand can be spread over at most {n} photos."),
    "tiplu_changed": N_("The tiplu is now {card}. Count the maal again."),
    "worth_changed": N_("The tiplu, the rules or this player's status has just changed. Check the maal again."),
    "open_question": N_("Answer the question first"),
}
