"""House rules to and from the fields of a form."""

import re
from dataclasses import asdict

from flask import request

import scoring
from scoring import Rules
from webapp.game.actions.settings import Settings
from webapp.web import forms
from webapp.web.refusal import Refusal
from webapp.words import rule_wording
from webapp.words.i18n import _

OWN_RULES = "own"
_TALLEST_STACK = 6


def to_fields(rules: Rules) -> dict[str, str]:
    return {key: _to_text(getattr(rules, key)) for key in scoring.HOUSE_RULES}


def preset_of(rules: Rules) -> str:
    return next((name for name, preset in scoring.PRESETS.items() if preset.rules == rules), OWN_RULES)


def settings(shown: Rules) -> Settings:
    rate = scoring.parse_rate(forms.field("rate"))
    return Settings(forms.field("name"), rate, forms.field("currency"), from_form(shown))


def from_form(shown: Rules) -> Rules:
    """The rules that were posted, from a form that first showed `shown`."""
    chosen = scoring.PRESETS.get(forms.field("preset"))
    fields = to_fields(chosen.rules if chosen else shown)
    # Without the script, choosing a preset leaves the fields as they were; then only edited ones count.
    untouched = {} if forms.field("filled_from") == forms.field("preset") else to_fields(shown)
    fields |= {
        key: forms.field(key) for key in fields if key in request.form and forms.field(key) != untouched.get(key)
    }
    # An imported evening may hold values past this form's limits, and keeps them until they are edited.
    kept = to_fields(shown)
    edited = {key: _from_text(key, text) for key, text in fields.items() if text != kept[key]}
    return scoring.rules_from_dict(asdict(shown) | edited)


def _to_text(value: object) -> str:
    return ", ".join(map(str, value)) if isinstance(value, tuple) else str(value).lower()


def _from_text(key: str, text: str) -> object:
    kind, label = scoring.HOUSE_RULES[key].kind, rule_wording.label(key)
    if kind == "points":
        return forms.whole_number(text, label, forms.MAX_POINTS)
    if kind != "stack":
        return text
    totals = [forms.whole_number(part, label, forms.MAX_POINTS) for part in re.findall(r"[^\s,;/]+", text)]
    if len(totals) > _TALLEST_STACK or totals != sorted(totals):
        raise Refusal(_("{what}: give the total for one, two and three, smallest first, like 3, 8, 13.", what=label))
    return totals
