"""Faults, which stop a round from being scored, and warnings, which don't: codes with values, and their English."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

FAULT_TEXT: Mapping[str, str] = {
    "file_too_large": "The file is over {most} MB.",
    "empty_file": "The file is empty.",
    "not_unicode": "The file is not UTF-8 or UTF-16 text. Save it as UTF-8.",
    "not_json": "Not valid JSON at line {line}, column {column}. Check the commas, quotes and brackets there.",
    "wrong_quotes": "Not valid JSON at line {line}, column {column}. Use straight double quotes.",
    "json_cut_short": "Not valid JSON at line {line}, column {column}: it ends with a bracket or a quote still open.",
    "nested_too_deep": "Brackets are nested over {most} deep.",
    "broken_text": "{key} holds half of a character, in {value}. Type it again.",
    "endless_number": "{key} must be a number of at most {most} digits.",
    "not_an_object": "{key} must be an object in curly brackets, not {value}.",
    "not_a_list": "{key} must be a list in square brackets, not {value}.",
    "not_text": "{key} must be text on one line, not {value}.",
    "not_a_number": "{key} must be a whole number, not {value}.",
    "not_a_switch": "{key} must be true or false, not {value}.",
    "negative": "{key} cannot be negative, but is {value}.",
    "too_large": "{key} cannot be over {most}, but is {value}.",
    "missing": "{key} is missing.",
    "unknown_key": "Unknown key {value}. The keys here are {choices}.",
    "misspelt_key": "Unknown key {value}. Did you mean {guess}?",
    "repeated_key": "The key {key} is given twice.",
    "unknown_choice": "Unknown {key} {value}. Choose from {choices}.",
    "unknown_card": "Unknown card {value} in {key}. Write the rank and then the suit, as in AS or 10H, or MAN.",
    "not_one_card": "{key} must be one card, not {value}.",
    "bad_rate": "The rate must be from 0 to {most}, written as in 5, 2.50 or 2,50, not {value}.",
    "bad_amount": "The amount must be from 0 to {most}, written as in 500 or 2.50, not {value}.",
    "ambiguous_amount": "{value} could mean {whole} or {fraction}. Write one of those.",
    "tiplu_missing": "The tiplu is missing. It is needed to count a hand from its cards or photo.",
    "tiplu_printed": "The tiplu cannot be the printed joker {card}.",
    "same_name": "Two players are called {name}.",
    "too_few_players": "A round needs at least two players dealt in, but has {count}.",
    "winner_unknown": "The winner, {name}, is not one of the players.",
    "winner_unseen": "The winner cannot be unseen.",
    "winner_out": "The winner cannot be out of the round.",
    "hand_given_twice": "The hand is given as {keys}. Keep only one.",
    "too_many_cards": "The hand has {count} cards, which is more than all the packs hold.",
    "photo_not_read": "The photo {photo} has not been read.",
    "tunnela_not_held": "The shown tunnela needs {needed} of {card} among the cards, which hold {held}.",
    "marriage_not_held": "Laid marriages: {laid} claimed, but the cards hold {held}.",
}

WARNING_TEXT: Mapping[str, str] = {
    "wrong_hand_size": "The hand has {count} cards, not {expected}.",
    "too_many_copies": "There are {count} of {card} across the table ({holders}), which is more than the packs hold.",
    "three_tiplus": "Every tiplu ({card}) is in a hand ({holders}), though one normally lies under the pile.",
    "winner_not_melded": "The winning hand does not meld. Left over: {cards}.",
    "too_few_pure_sequences": "A seen hand has three pure sequences, but this one has {count}.",
    "too_few_dublis": "The hand needs {needed} dublis, but has {count}.",
    "too_many_players": "{count} players are dealt in, but a pack seats only two. The house rule packs adds more.",
    "out_with_hand": "This player is out of the round, so their hand earns nothing.",
    "laid_but_not_seen": "A laid marriage was counted, though only a seen player lays sequences.",
    "multiplier_zero": "The multiplier is 0, so only carried fouls are paid.",
    "carried_fouls_differ": "Carried fouls: this round lists {listed} and the last left {left}; {charged} charged.",
}


@dataclass(frozen=True)
class Finding:
    """A fault or a warning. `player` names the player it is about, if it is about one."""

    code: str
    values: Mapping[str, int | str] = field(default_factory=dict)
    player: str | None = None

    def __str__(self) -> str:
        template = FAULT_TEXT.get(self.code) or WARNING_TEXT[self.code]
        sentence = template.format(**self.values)
        return f"{self.player}: {sentence}" if self.player else sentence


class InputError(ValueError):
    """Input that cannot be scored, with every fault that was found in it."""

    def __init__(self, faults: Iterable[Finding]) -> None:
        self.faults = tuple(faults)
        super().__init__(self.faults)

    def __str__(self) -> str:
        return "\n".join(map(str, self.faults))


def quoted(value: object) -> str:
    """A piece of bad input, made short and printable enough to repeat in a message."""
    if isinstance(value, Mapping):
        return "an object"
    if isinstance(value, list | tuple):
        return "a list"
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    text = repr(value)
    return text if len(text) <= 40 else f"{text[:39]}…"
