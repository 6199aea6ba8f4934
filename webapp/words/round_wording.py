"""Words the round being entered: why a tap was refused, what is questioned, and the verdict on a show."""

from dataclasses import replace

from scoring import Card
from webapp.book.evening import Round
from webapp.entry.draft import Draft, Entry
from webapp.entry.hand import HandPhoto, Recount
from webapp.entry.referee import Show
from webapp.entry.revisions import Undo
from webapp.words import wording
from webapp.words.i18n import N_, _, ngettext

REFUSALS = {
    "discarded": N_("This round has been discarded."),
    "already_scored": N_("Round {n} has already been scored. To change it, open it and tap Edit."),
    "removed": N_("This round was removed, and counts for nothing."),
    "joker_tiplu": N_("A printed joker cannot be the tiplu."),
    "sitting_out": N_("{name} is sitting this round out."),
    "too_few_dealt_in": N_("Deal in at least two players"),
    "no_winner": N_("Choose the winner"),
    "waiting": N_("Waiting for {names}"),
    "no_cards": N_("This hand has been cleared. Enter it again."),
    "no_photo": N_("That photo is no longer part of the hand."),
    "same_photo": N_("That is the same photo again, so it was left out. Photograph the other cards."),
    "other_maal_cards": N_("The tiplu is {card}, and other cards are maal now. Tap them in again."),
    "no_count": N_("That hand is no longer kept. Start again."),
    "no_card": N_("That card is no longer in the hand."),
    "too_many_cards": N_("That is {n} cards. Enter one player's hand at a time."),
    "too_many_photos": N_("A hand can be spread over at most {n} photos."),
    "tiplu_changed": N_("The tiplu is now {card}. Count the maal again."),
    "worth_changed": N_("The tiplu, the rules or this player's status has just changed. Check the maal again."),
    "open_question": N_("Answer the question first"),
    "entry_changed": N_("Not saved: what is entered for {names} has just been changed elsewhere. Look again."),
    "round_changed": N_("Not saved: this round has just been changed elsewhere. Look again."),
    "nothing_to_undo": N_("That cannot be undone, because later changes build on it."),
    "no_carpet": N_("This round no longer has a photo of the carpet."),
    "no_pile": N_("That pile has just been moved. Look again."),
    "suits_changed": N_("Another phone has just changed this. Look again, and tap again if it is still wrong."),
    "not_deck_owner": N_("A deck can be removed only on the computer that keeps the score."),
    "no_hands": N_("No photographed hand has been confirmed yet."),
    "carpet_waits": N_("Finish the carpet"),
    "empty_carpet": N_(
        "No hand was found in that photo. It may be too far away: move closer, so that the cards fill the picture."
    ),
}


def undoable(undo: Undo) -> str:
    name = next((entry.player.name for entry in undo.before.entries if entry.player.id == undo.player_id), "")
    return {
        "hand": _("Cards of {name}'s were put aside", name=name),
        "foul": _("A foul for {name}", name=name),
        "carpet": _("The photo of the carpet was removed"),
        "discarded": _("This round has been discarded."),
    }.get(undo.what) or _("The last step")


def arrival(draft: Draft, played: Round) -> str:
    if draft.round_uid:
        return _("This round has been changed elsewhere since this edit was begun. Saving replaces that.")
    return _("Round {n} has arrived from another phone. If it is this one, discard this one.", n=played.number)


def too_high(entries: list[Entry]) -> str:
    if len(entries) > 1:
        return _("These numbers are more maal than the rules allow. Are they right?")
    name, hand = entries[0].player.name, entries[0].hand
    return _("{name}: {n} is more maal than the rules allow. Is it right?", name=name, n=hand and hand.maal)


def recount(changed: Recount, tiplu: Card | None) -> str:
    if changed == "tiplu" and tiplu:
        return _("The tiplu is now {card}. Count the maal again.", card=wording.card_label(tiplu))
    return _("The rules have changed. Count the maal again.")


def photo_warnings(photo: HandPhoto) -> list[str]:
    """The reader advises teaching the deck, which only a laptop can do. Here, naming the cards teaches them."""
    others = replace(photo, warnings={code: each for code, each in photo.warnings.items() if code != "foreign_letters"})
    foreign = _("Some letters do not look like A, J, Q or K. Correct each ace and picture card, and they are learnt.")
    return wording.photo_warnings(others) + ([foreign] if others != photo else [])


def reasons(show: Show) -> list[str]:
    if show.rearranged:
        return [_("The cards do not meld as they lie, but they do as shown below.")]
    left = wording.card_labels(held.card for group in show.groups if group.kind == "left_over" for held in group.cards)
    size, dublis, pure = (show.faults.get(fault, 0) for fault in ("size", "dublis", "pure"))
    sentences = {
        "size": ngettext("{n} card is not a whole hand.", "{n} cards are not a whole hand.", size),
        "dublis": _("Dublis: {n} of the eight that win.", n=dublis),
        "pure": _("Pure sequences: {n} of the three that are needed.", n=pure),
        "left_over": _("In no meld: {cards}", cards=left),
    }
    return [sentences[fault] for fault in show.faults]
