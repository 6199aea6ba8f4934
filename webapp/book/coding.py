"""Numbers and bytes in little room, and a frame with a version, a length and a checksum.

Bytes are deflated. Numbers are range coded, since deflate spends a third more on a week's few thousand.
"""

import hashlib
import zlib
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Sequence

from webapp.book.refusal import Refused

MOST_BYTES = 4_000_000
"""Once inflated."""
MOST_BITS = 1_500_000
"""In its numbers, before they are coded."""
_HEAD, _CHECK = 4, 4
_STRATEGIES = (zlib.Z_DEFAULT_STRATEGY, zlib.Z_FILTERED, zlib.Z_HUFFMAN_ONLY)
_WIDTH, _LONGEST_NUMBER, _LEARNT_BITS = 48, 48, 16
_TOP, _MASK = _WIDTH - 8, (1 << _WIDTH) - 1


def framed(version: int, body: bytes) -> bytes:
    data = bytes([version]) + len(body).to_bytes(_HEAD - 1) + body
    return data + hashlib.sha256(data).digest()[:_CHECK]


def framed_size(data: bytes) -> int:
    """As its first bytes give it."""
    return _HEAD + int.from_bytes(data[1:_HEAD]) + _CHECK


def unframed(version: int, data: bytes) -> bytes:
    """Every version has this frame, so that damage is never taken for a newer one."""
    if len(data) < framed_size(data):
        raise Refused("packet_cut")
    if not data[0] or framed(data[0], data[_HEAD:-_CHECK]) != data:
        raise Refused("packet_altered")
    if data[0] > version:
        raise Refused("packet_newer")
    return data[_HEAD:-_CHECK]


class Coder(ABC):
    """A writer answers with what it is given. A reader ignores that, and answers with what was written."""

    def __init__(self) -> None:
        self._low, self._high, self._room = 0, _MASK, MOST_BITS
        self._counts: dict[tuple[str, int, int], list[int]] = defaultdict(lambda: [2, 2])

    def switch(self, context: str, given: bool) -> bool:
        self._room -= 1
        return self._bit(self._counts[context, -1, 0], given)

    def number(self, context: str, given: int) -> int:
        """As an Elias gamma code. Each context learns how likely each of its bits is."""
        size, given = 0, given + 1
        while self._bit(self._counts[context, size, 0], given >> size > 1):
            size += 1
            if size > _LONGEST_NUMBER:
                raise ValueError("a number does not end")
        found = 1
        for place in reversed(range(size)):
            counts = self._counts[context, size, found] if found < _LEARNT_BITS else [1, 1]
            found = 2 * found + self._bit(counts, given >> place & 1 > 0)
        self._room -= 2 * size + 1
        if self._room < 0:
            raise Refused("packet_too_big")
        return found - 1

    @abstractmethod
    def data(self, column: int, given: bytes, size: int | None = None) -> bytes:
        """With no size, a zero ends it."""

    def _bit(self, counts: list[int], given: bool) -> bool:
        middle = self._low + (self._high - self._low) * counts[0] // (counts[0] + counts[1])
        if bit := self._is_above(middle, given):
            self._low = middle + 1
        else:
            self._high = middle
        counts[bit] += 6
        while self._low >> _TOP == self._high >> _TOP:
            self._shift()
            self._low, self._high = self._low << 8 & _MASK, (self._high << 8 | 255) & _MASK
        return bit

    @abstractmethod
    def _is_above(self, middle: int, given: bool) -> bool: ...

    @abstractmethod
    def _shift(self) -> None:
        """The range's top byte is settled."""


class Writer(Coder):
    """It has a column of bytes for each preset dictionary."""

    def __init__(self, presets: Sequence[bytes]) -> None:
        super().__init__()
        self._presets, self._columns, self._numbers = presets, [bytearray() for _ in presets], bytearray()

    def data(self, column: int, given: bytes, size: int | None = None) -> bytes:
        self._columns[column] += given + b"\0" * (size is None)
        return given

    def finished(self) -> bytes:
        if sum(map(len, self._columns)) > MOST_BYTES:
            raise Refused("packet_too_big")
        deflated = map(_deflated, self._columns, self._presets)
        return b"".join((*deflated, self._numbers, bytes([(self._low >> _TOP) + 1])))

    def _is_above(self, middle: int, given: bool) -> bool:
        return given

    def _shift(self) -> None:
        self._numbers.append(self._low >> _TOP)


class Reader(Coder):
    """Raises `ValueError`, `IndexError` or `zlib.error` for what no writer made."""

    def __init__(self, presets: Sequence[bytes], body: bytes) -> None:
        super().__init__()
        self._columns, self._places, room = list[bytes](), [0] * len(presets), MOST_BYTES
        for preset in presets:
            stream = zlib.decompressobj(-15, preset)
            self._columns.append(stream.decompress(body, room + 1))
            if (room := room - len(self._columns[-1])) < 0:
                raise Refused("packet_too_big")
            body = stream.unused_data
        self._numbers, self._read = body + bytes(_TOP // 8), _WIDTH // 8
        self._code = int.from_bytes(self._numbers[: self._read])

    def data(self, column: int, given: bytes, size: int | None = None) -> bytes:
        start = self._places[column]
        stop = self._columns[column].index(0, start) if size is None else start + size
        self._places[column] = stop + (size is None)
        return self._columns[column][start:stop]

    @property
    def is_used_up(self) -> bool:
        return self._places == list(map(len, self._columns)) and self._read == len(self._numbers)

    def _is_above(self, middle: int, given: bool) -> bool:
        return self._code > middle

    def _shift(self) -> None:
        self._code = (self._code << 8 | self._numbers[self._read]) & _MASK
        self._read += 1


def _deflated(column: bytearray, preset: bytes) -> bytes:
    """Looking for repeats only lengthens what has none."""
    streams = (zlib.compressobj(9, wbits=-15, strategy=one, zdict=preset) for one in _STRATEGIES)
    return min((stream.compress(column) + stream.flush() for stream in streams), key=len)
