"""Takes a photo from a form into a draft, and serves it again."""

from collections.abc import Callable

from flask import g, render_template
from werkzeug import Response

from vision.options import ReadOptions
from webapp.entry.draft import Draft
from webapp.entry.hand import ReadPhoto
from webapp.entry.revisions import Undoable
from webapp.store import photos
from webapp.web import drafting, forms
from webapp.web.context import current_table, db, host, photo_store, shelf


def read(options: ReadOptions) -> ReadPhoto:
    """It is slow, so it comes before the tap, which holds up every other phone."""
    (file := forms.upload("photo")).stream.seek(0)
    if "secret" in g:
        deck = shelf().open(name) if (name := current_table().deck) else None
    else:
        name = table.deck if (table := drafting.own_table()) else ""
        deck = next((deck for deck in shelf().decks() if deck.name == name), None)
    return host().read_photo(file.stream, file.filename or "", options, deck)


def keep(draft_id: int, photo: ReadPhoto, edit: Callable[[Draft, int], Draft], undoable: Undoable = None) -> Draft:
    """`edit` is given the photo's id."""
    written = []

    def with_photo(draft: Draft) -> Draft:
        written.append(photos.put(photo_store(), photo.jpeg))
        return edit(draft, photos.add(db(), written[0], len(photo.jpeg), **_owner(draft.id)))

    try:
        return drafting.change(draft_id, with_photo, undoable=undoable)
    except Exception:
        for name in written:
            photo_store().delete(name)
        raise


def jpeg(draft_id: int, photo_id: int) -> bytes | None:
    return photos.jpeg(db(), photo_store(), photo_id, **_owner(draft_id))


def serve(draft_id: int, photo_id: int) -> Response:
    if not (content := jpeg(draft_id, photo_id)):
        return Response(render_template("photo_gone.svg"), 404, mimetype="image/svg+xml")  # browsers still draw it
    return Response(content, mimetype="image/jpeg", headers={"Cache-Control": "private, max-age=600"})


def _owner(draft_id: int) -> dict[str, int]:
    return {"evening_id": current_table().id} if "secret" in g else {"count_id": draft_id}
