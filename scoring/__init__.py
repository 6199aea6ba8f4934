"""The rules of Marriage: cards, house rules, maal, melds, settlement and the evening's ledger.

>>> players = (Player("Asha", "seen", parse_cards("6H 7H 8H")), Player("Bikash", "unseen"))
>>> score_round(Round(players, winner="Asha", tiplu=parse_card("7H"))).nets
{'Asha': 20, 'Bikash': -20}
"""

from scoring.bounds import most_maal
from scoring.cards import ALL_CARDS, RANKS, SUITS, Card, is_wild, role_of
from scoring.checks.faults import round_faults
from scoring.checks.findings import FAULT_TEXT, WARNING_TEXT, Finding, InputError
from scoring.checks.warnings import round_warnings
from scoring.formats.amounts import currency_key, parse_rate, typed_payment, typed_rate
from scoring.formats.cards import parse_card, parse_cards
from scoring.formats.rounds import round_from_dict, round_to_dict
from scoring.formats.rules import rules_from_dict, rules_to_dict
from scoring.items import ITEM_TEXT, Item
from scoring.ledger import Ledger, LedgerEntry, change_rules, keep_ledger
from scoring.maal import maal_items
from scoring.melds.arrangement import HAND_SIZE, Arrangement, Swap, arrange, winning_swaps
from scoring.melds.kinds import Meld, meld_kind
from scoring.names import name_key, names_are_near, split_names
from scoring.payments import Payment, fewest_payments, money
from scoring.rounds import STATUSES, Player, Round, Status
from scoring.rules import HOUSE_RULES, PRESETS, HouseRule, Preset, Rules
from scoring.settlement import PlayerResult, RoundResult, score_round
from scoring.text import fold, whole_number

__all__ = [
    "ALL_CARDS",
    "FAULT_TEXT",
    "HAND_SIZE",
    "HOUSE_RULES",
    "ITEM_TEXT",
    "PRESETS",
    "RANKS",
    "STATUSES",
    "SUITS",
    "WARNING_TEXT",
    "Arrangement",
    "Card",
    "Finding",
    "HouseRule",
    "InputError",
    "Item",
    "Ledger",
    "LedgerEntry",
    "Meld",
    "Payment",
    "Player",
    "PlayerResult",
    "Preset",
    "Round",
    "RoundResult",
    "Rules",
    "Status",
    "Swap",
    "arrange",
    "change_rules",
    "currency_key",
    "fewest_payments",
    "fold",
    "is_wild",
    "keep_ledger",
    "maal_items",
    "meld_kind",
    "money",
    "most_maal",
    "name_key",
    "names_are_near",
    "parse_card",
    "parse_cards",
    "parse_rate",
    "role_of",
    "round_faults",
    "round_from_dict",
    "round_to_dict",
    "round_warnings",
    "rules_from_dict",
    "rules_to_dict",
    "score_round",
    "split_names",
    "typed_payment",
    "typed_rate",
    "whole_number",
    "winning_swaps",
]
