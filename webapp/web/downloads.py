"""A file for the player to keep."""

from flask import Response

_TYPES = {"csv": "text/csv", "json": "application/json", "txt": "text/plain"}


def download(name: str, content: bytes) -> Response:
    """`name` is ours, and plain ASCII."""
    disposition = f"attachment; filename={name}"
    return Response(content, mimetype=_TYPES[name.rpartition(".")[2]], headers={"Content-Disposition": disposition})
