"""Lets the app answer an upload that finds the disk full, where waitress would drop the connection."""

import io
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser

from webapp.store.space import NoRoom

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer


class _LostBody(io.RawIOBase):
    def readinto(self, _buffer: "WriteableBuffer", /) -> int:
        raise NoRoom


class _Body(OverflowableBuffer):
    """Once its temporary file fails, it lets the rest arrive and drops it: a browser listens only after sending."""

    lost = False

    def append(self, s: bytes) -> None:
        if self.lost:
            return
        try:
            super().append(s)
        except OSError:
            self.lost = True
            with suppress(OSError):  # closing tries once more to write
                self.close()
            self.buf = None

    def getfile(self) -> Any:
        return _LostBody() if self.lost else super().getfile()


class _Parser(HTTPRequestParser):
    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if self.body_rcv is not None:
            self.body_rcv.buf = _Body(self.adj.inbuf_overflow)


class Channel(HTTPChannel):
    parser_class = _Parser
