"""People's names as they are typed: which are the same, which may be, and a pasted list of them."""

import re
import unicodedata

from scoring.text import fold

_PUNCTUATION = str.maketrans(dict.fromkeys("‘’ʼ`´′", "'") | dict.fromkeys("‐‑–—", "-") | {"ः": ":"})
# Letters and marks that can also be typed as the strokes they are drawn with. Unicode keeps the two ways apart.
_STROKES = str.maketrans(
    {"ो": "ाे", "ौ": "ाै", "ॉ": "ाॅ", "ँ": "ॅं"}
    | {"आ": "अा", "ओ": "अाे", "औ": "अाै", "ऑ": "अाॅ", "ॲ": "अॅ", "ऐ": "एे", "ऍ": "एॅ", "ई": "र्इ", "ऊ": "उु"}
)
_MARKS = re.compile("[\u0900-\u0902\u093c\u093e-\u094d]+")

_BETWEEN_NAMES = re.compile(r"[,;|/&\t\r\n\u2028，、।•]|\s(?:and|र|अनि)\s|(?<!\S)(?:\d{1,2}[.)]|[-*](?=\s))", re.I)

_SPELLINGS = {"ee": "i", "oo": "u", "[vw]": "b", "f": "p", "z": "j", "x": "ks", "(?<=[bcdgjkpst])h+": ""}
_SIGNS = {"ं": "n", "ँ": "n", "ृ": "ri", "ऋ": "ri", "्": "", "़": ""}
_SHORTEST_WITH_A_SLIP = 5
"""Shorter names that are a letter apart are mostly two people's: Amit and Amrit."""


def name_key(text: str) -> str:
    """Equal for names that look the same, whatever keys typed them. It is for comparing, not for showing.

    >>> name_key("म\u094bहन") == name_key("म\u093e\u0947हन"), name_key(" D’Souza") == name_key("d'souza")
    (True, True)
    """
    letters = unicodedata.normalize("NFD", fold(text.translate(_PUNCTUATION))).translate(_STROKES)
    letters = letters.replace("र\u093c\u094d", "र\u094d")  # the eyelash र, whose other spelling has a joiner
    letters = letters.replace("\u094d\u093e", "")  # a half letter and a stem make the whole letter
    return _MARKS.sub(lambda marks: "".join(sorted(set(marks[0]))), letters)


def split_names(text: str) -> list[str]:
    """The names in a pasted list, in order. A space alone parts nothing, and a name that is repeated stays so.

    >>> split_names("Asha, Ram Bahadur and Dipa")
    ['Asha', 'Ram Bahadur', 'Dipa']
    """
    return [" ".join(part.split()) for part in _BETWEEN_NAMES.split(text) if fold(part)]


def names_are_near(one: str, other: str) -> bool:
    """Whether to ask if two names are one person's: they sound alike, one adds words, or one has a slip in it.

    >>> names_are_near("Bikas", "Bikash"), names_are_near("Sita", "सीता"), names_are_near("Sita", "Gita")
    (True, True, False)
    """
    short, long = sorted((name_key(one), name_key(other)), key=len)
    few, many = sorted((_sounds(one), _sounds(other)), key=len)
    if short == long or _has_slip(short, long):
        return True
    return bool(few) and (many[: len(few)] == few or "".join(many) == "".join(few))


def _has_slip(short: str, long: str) -> bool:
    """Two letters swapped, or one left out. Not the first or the last, which tell Kamal from Kamala."""
    swapped = (long[:at] + long[at + 1] + long[at] + long[at + 2 :] for at in range(1, len(long) - 1))
    dropped = (long[:at] + long[at + 1 :] for at in range(1, len(long) - 1) if long[at].isalpha())
    return len(short) >= _SHORTEST_WITH_A_SLIP and (short in swapped or short in dropped)


def _sounds(name: str) -> list[str]:
    """Each word in Latin letters, less what romanised Nepali spells in several ways."""
    spoken = re.sub(r"(्[क-ह])(?!\S)", r"\1ा", fold(name))  # a last conjunct keeps its vowel: कृष्ण is Krishna
    latin = "".join(map(_latin, spoken))
    for spelling, sound in _SPELLINGS.items():
        latin = re.sub(spelling, sound, latin)
    latin = re.sub(r"([a-z])\1+", r"\1", latin)
    return re.sub(r"\Ba\B", "", latin).split()  # Devanagari leaves most of these unwritten


def _latin(char: str) -> str:
    if char in _SIGNS:
        return _SIGNS[char]
    title = unicodedata.name(char, "").lower()
    if not title.startswith("devanagari"):
        return char
    sound = title.split()[-1]
    return sound.removesuffix("a") if "क" <= char <= "ह" else sound
