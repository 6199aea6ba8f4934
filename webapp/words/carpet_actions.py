"""What the log says of each action on a carpet photo, and why one was refused. See `webapp.words.actions`."""

from webapp.words.i18n import N_

SUMMARIES = {
    "add_carpet": N_("Round {n}: the carpet was photographed"),
    "remove_carpet": N_("Round {n}: the photo of the carpet was removed"),
    "set_carpet_tiplu": N_("Round {n}: a question about the carpet was answered"),
    "seat_piles": N_("Round {n}: the piles were given out, starting with {name}'s"),
    "give_pile": N_("Round {n}: a pile was given to {name}"),
    "move_cards": N_("Round {n}: cards were moved to {name} ({count})"),
    "leave_out_cards": N_("Round {n}: cards were left out ({count})"),
    "name_pile_card": N_("Round {n}: a card of {name}'s was corrected"),
    "pass_question": N_("Round {n}: a question about the carpet was answered"),
    "answer_status": N_("Round {n}: {name}, {old_status} → {status}"),
    "answer_tunnelas": N_("Round {n}: tunnelas shown before the first draw: {count}"),
    "accept_carpet": N_("Round {n}: the hands on the carpet were confirmed"),
    "score_carpet": N_("Round {n} was scored: {name} won"),
}

REFUSALS = {
    "no_carpet": N_("This round no longer has a photo of the carpet."),
    "no_pile": N_("That pile has just been moved. Look again."),
    "empty_carpet": N_(
        "No hand was found in that photo. It may be too far away: move closer, so that the cards fill the picture."
    ),
    "own_hand": N_("{name}'s hand was entered on its own. Change it there, or give {name} the whole pile."),
}
