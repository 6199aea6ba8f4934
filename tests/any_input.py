"""Strategies that spoil a sound file a little, which gets further into a parser than noise does."""

import copy
import json

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

SEEDED = settings(
    max_examples=200, derandomize=True, database=None, deadline=None, suppress_health_check=[*HealthCheck]
)

_AWKWARD = ["", " ", "\0", "\ud800", "\u202e", "../x", "a" * 300, "{x}", "-1", "१२", "1,500", "MAN", "7H", "2026-02-30"]
ANY_TEXT = st.sampled_from(_AWKWARD) | st.text(st.characters(exclude_categories=()), max_size=8)
_NUMBERS = st.sampled_from([0, 1, 2, -1, 2.5, 3.0, 10**6, 2**63, 10**40, 1e308]) | st.integers() | st.floats()
JSON = st.recursive(
    st.none() | st.booleans() | _NUMBERS | ANY_TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(ANY_TEXT, inner, max_size=2),
    max_leaves=4,
)

SAVED_AS = {
    "notepad": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "powershell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "big-endian": lambda text: text.encode("utf-16-be"),
    "pasted from a page": lambda text: text.replace("\n  ", "\n\u00a0\u00a0").encode(),
    "trailing comma": lambda text: (text.rstrip()[:-1] + ",}\n\n").encode(),
}


def _slots(data):
    if isinstance(data, dict | list):
        for key in data if isinstance(data, dict) else range(len(data)):
            yield data, key
            yield from _slots(data[key])


@st.composite
def mangled_data(draw, sound):
    """`sound` with a value or two replaced, dropped, or taken from elsewhere in it."""
    data = copy.deepcopy(sound)
    for _ in range(draw(st.integers(1, 2))):
        slots = list(_slots(data))
        (holder, key), (other, other_key) = (slots[draw(st.integers(0, len(slots) - 1))] for _ in range(2))
        match draw(st.sampled_from(["replace", "replace", "drop", "copy"])):
            case "replace":
                holder[key] = draw(JSON)
            case "drop":
                del holder[key]
            case "copy":
                holder[key] = copy.deepcopy(other[other_key])
    return data


@st.composite
def mangled_bytes(draw, sound):
    """`sound` as JSON, with a few bytes changed."""
    content = json.dumps(sound, ensure_ascii=False).encode()
    start = draw(st.integers(0, len(content)))
    typed = st.text('{}[]",:\\-.e0 \n', max_size=3).map(str.encode)
    return content[:start] + draw(typed | st.binary(max_size=2)) + content[start + draw(st.integers(0, 4)) :]
