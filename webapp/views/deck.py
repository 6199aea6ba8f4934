"""Which deck a table plays with, what that deck has learnt, and its file."""

import io
import tempfile
import zipfile
from functools import partial
from http import HTTPStatus

from flask import Blueprint, abort, current_app, flash, g, redirect, render_template, request, send_file, url_for
from werkzeug import Response

import scoring
from vision import Reading
from vision.decks import LONGEST_NAME, USUAL, DeckError, TaughtDeck, checked_name, deck_file
from vision.decks.memory import Memory
from vision.decks.summary import cards_of, topics
from vision.options import ReadOptions
from webapp.exchange import labelled_hands
from webapp.exchange.learning import learn_from_table
from webapp.game.actions.deck import open_hands, read_again
from webapp.game.actions.settings import pick_deck
from webapp.store import photos, rounds, tables
from webapp.web import forms
from webapp.web.context import act, current_table, db, host, shelf
from webapp.web.forms import field
from webapp.web.refusal import Refusal
from webapp.words import deck_wording
from webapp.words.i18n import _, ngettext

views = Blueprint("deck", __name__)


@views.after_app_request
def learn_afterwards(response: Response) -> Response:
    """Any change may confirm a hand, or take one back."""
    changed = request.method == "POST" and "secret" in g and response.status_code < HTTPStatus.BAD_REQUEST
    if changed and (table := tables.by_secret(db(), g.secret)) and not host().no_camera():
        host().later(partial(learn_from_table, current_app.config["DATABASE"], shelf(), table.id))
    return response


def _deck() -> TaughtDeck:
    return shelf().open(current_table().deck or USUAL)


def _to_deck() -> Response:
    return redirect(url_for("deck.show"), 303)


@views.get("/deck")
def show() -> str:
    table, decks = current_table(), {deck.name: deck for deck in shelf().decks()}
    deck = decks.get(table.deck) if table.deck else shelf().open(USUAL)
    learnt_from, learnt, fault = 0, [], None
    try:
        if deck:
            learnt_from, learnt = Memory(deck).state().hands, topics(Memory(deck).numbered())
    except DeckError as error:
        fault = deck_wording.unusable(error)
    return render_template(
        "deck.html",
        table=table,
        names=list(decks),
        deck=deck,
        hands=len(rounds.confirmed_photo_hands(db(), table)),
        learnt_from=learnt_from,
        topics=[(topic, deck_wording.topic(topic.name)) for topic in learnt],
        fault=fault,
        longest_name=LONGEST_NAME,
    )


def _read_open_hands(deck: TaughtDeck) -> dict[int, Reading]:
    table, readings = current_table(), {}
    for _round, entry, hand in () if host().no_camera() or table.ended else list(open_hands(db(), table)):
        expect = None if len(hand.photos) > 1 or entry.status == "dubli" else scoring.HAND_SIZE
        for photo in hand.photos:
            if jpeg := photos.jpeg(db(), table, photo.id):
                readings[photo.id] = host().read_photo(io.BytesIO(jpeg), "", ReadOptions(expect), deck).reading
    return readings


def play_with(deck: TaughtDeck) -> None:
    """Pick the deck, and read the hands that are still open again with it."""
    readings = _read_open_hands(deck)
    act(pick_deck, "" if deck.name == USUAL else deck.name)
    if readings and (changed := act(read_again, readings)):
        flash(ngettext("{n} open hand was read again.", "{n} open hands were read again.", changed))


@views.post("/deck")
def pick() -> Response:
    play_with(shelf().open(field("deck") or USUAL))
    return _to_deck()


@views.post("/deck/new")
def create() -> Response:
    """With `keep`, what the usual deck has learnt goes with the name."""
    name, table = checked_name(field("name")), current_table()
    deck = shelf().open(name) if shelf().has(name) else shelf().create(name)
    # The same form may come twice, and then finds its deck made.
    if deck.name != table.deck and (deck.has_models or deck.has_cards or deck.learnt.exists()):
        raise DeckError(name, "name_taken")
    if field("keep"):
        if not table.deck:
            Memory(shelf().open(USUAL)).move_to(Memory(deck))
        act(pick_deck, deck.name)
    else:
        play_with(deck)
    return _to_deck()


def _named_deck() -> TaughtDeck:
    """The one that the page showed: another phone may have picked another since."""
    return shelf().open(field("deck") or USUAL)


@views.post("/deck/forget")
def forget() -> Response:
    Memory(_named_deck()).forget(cards_of(field("topic")) if field("topic") else None)
    flash(_("Forgotten."))
    return _to_deck()


@views.post("/deck/remove")
def remove() -> Response:
    if not host().is_owner():
        raise Refusal(_("A deck can be removed only on the computer that keeps the score."))
    if current_table().deck == field("deck"):
        act(pick_deck, "")
    if shelf().has(field("deck")):
        shelf().remove(field("deck"))
    return _to_deck()


@views.get("/deck/examples/<id:number>.png")
def example(number: int) -> Response:
    return Response(Memory(_deck()).picture(number) or abort(404), mimetype="image/png")


@views.get("/deck.zip")
def export_deck() -> Response:
    file = io.BytesIO(deck_file.export_deck(deck := _deck()))
    return send_file(file, "application/zip", as_attachment=True, download_name=deck_file.file_name(deck))


@views.post("/deck/import")
def import_deck() -> Response:
    current_table()
    upload = forms.upload("file")
    try:
        parsed = deck_file.parse_deck(upload.read(deck_file.MAX_BYTES + 1))
        deck = deck_file.import_deck(shelf(), parsed, host().check_models)
    except deck_file.DeckFileError as error:
        raise Refusal(f"{upload.filename}: {deck_wording.file_fault(error)}") from error
    play_with(deck)
    flash(_("This table now plays with {name}.", name=deck.name))
    return _to_deck()


@views.get("/hands.zip")
def export_hands() -> Response:
    table = current_table()
    if not any(labelled_hands.confirmed_hands(db(), table)):
        raise Refusal(_("No photographed hand has been confirmed yet."))
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in labelled_hands.files(db(), table):
            archive.writestr(name, content)
    file.seek(0)
    return send_file(file, "application/zip", as_attachment=True, download_name=f"marriage-hands-{table.day}.zip")
