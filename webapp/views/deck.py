"""Which deck a table plays with, what that deck has learnt, and its file."""

import io
import tempfile
import zipfile
from functools import partial
from http import HTTPStatus

from flask import Blueprint, abort, current_app, flash, g, redirect, render_template, request, send_file, url_for
from werkzeug import Response

from vision import Reading
from vision.decks import LONGEST_NAME, USUAL, DeckError, TaughtDeck, checked_name, deck_file
from vision.decks.memory import Memory
from vision.decks.summary import cards_of, topics
from webapp.book.refusal import Forbidden, Refused
from webapp.entry.draft import Draft
from webapp.entry.editing import Seat
from webapp.entry.rereading import open_hands, read_again
from webapp.exchange import labelled_hands
from webapp.exchange.learning import learn_from_count, learn_from_table
from webapp.store import drafts, tables
from webapp.web import drafting, forms, photographing
from webapp.web.context import current_table, db, host, photo_store, shelf, writing
from webapp.web.device import device
from webapp.web.forms import field
from webapp.words import deck_wording
from webapp.words.i18n import _, ngettext

views = Blueprint("deck", __name__)


@views.after_app_request
def learn_afterwards(response: Response) -> Response:
    """Any change to a book may take a hand back. A tap on a draft knows whether it did."""
    changed = request.method == "POST" and response.status_code < HTTPStatus.BAD_REQUEST
    if not changed or not g.get("taught", "secret" in g) or host().no_camera():
        return response
    scores = current_app.config["DATABASE"]
    if "secret" not in g:
        name = own.deck if (own := drafting.own_table()) else ""
        host().later(partial(learn_from_count, scores, shelf(), name, device()))
    elif (table := tables.by_secret(db(), g.secret)) and (g.get("taught") or drafts.has_photos(db(), table.id)):
        host().later(partial(learn_from_table, scores, shelf(), table.id))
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
        hands=sum(1 for _hand in labelled_hands.confirmed_hands(db(), table)),
        learnt_from=learnt_from,
        topics=[(topic, deck_wording.topic(topic.name)) for topic in learnt],
        fault=fault,
        longest_name=LONGEST_NAME,
    )


def _read_open_hands(draft: Draft, deck: TaughtDeck) -> dict[int, Reading]:
    readings = {}
    for entry, hand in open_hands(draft):
        options = Seat(draft, entry).read_options("add" if len(hand.photos) > 1 else "replace")
        for photo in hand.photos:
            if jpeg := photographing.jpeg(draft.id, photo.id):
                readings[photo.id] = host().read_photo(io.BytesIO(jpeg), "", options, deck).reading
    return readings


def _pick(name: str) -> None:
    with writing():
        tables.set_deck(db(), current_table().id, name)


def play_with(deck: TaughtDeck) -> None:
    """Pick the deck, and read the hands that are still open again with it."""
    under_way = [] if host().no_camera() or current_table().evening.ended else drafting.under_way()
    readings, changed = {draft.id: _read_open_hands(draft, deck) for draft in under_way}, 0
    _pick("" if deck.name == USUAL else deck.name)
    for draft in under_way:
        if readings[draft.id]:
            after = drafting.change(draft.id, partial(read_again, readings=readings[draft.id]), knew=draft.revision)
            changed += sum(old.hand != new.hand for old, new in zip(draft.entries, after.entries, strict=False))
    g.pop("taught", None)
    if changed:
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
        _pick(deck.name)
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
        raise Forbidden("not_deck_owner")
    if current_table().deck == field("deck"):
        _pick("")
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
        raise Refused("bad_file", why=f"{upload.filename}: {deck_wording.file_fault(error)}") from error
    play_with(deck)
    flash(_("This table now plays with {name}.", name=deck.name))
    return _to_deck()


@views.get("/hands.zip")
def export_hands() -> Response:
    table = current_table()
    if not any(labelled_hands.confirmed_hands(db(), table)):
        raise Refused("no_hands")
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in labelled_hands.files(db(), photo_store(), table):
            archive.writestr(name, content)
    file.seek(0)
    return send_file(
        file, "application/zip", as_attachment=True, download_name=f"marriage-hands-{table.evening.day}.zip"
    )
