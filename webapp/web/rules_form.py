"""House rules to and from the fields of a form."""

import re
from collections.abc import Sequence
from dataclasses import asdict

from flask import request

import scoring
from scoring import Rules
from webapp.book.evening import Terms
from webapp.store.rule_sets import RuleSet
from webapp.web import forms
from webapp.web.refusal import Refusal
from webapp.words import rule_wording
from webapp.words.i18n import _

OWN_RULES = "own"
_TALLEST_STACK = 6


def to_fields(rules: Rules) -> dict[str, str]:
    return {key: _to_text(getattr(rules, key)) for key in scoring.HOUSE_RULES}


def saved_key(rule_set: RuleSet) -> str:
    return f"saved-{rule_set.id}"


def preset_of(rules: Rules, saved: Sequence[RuleSet]) -> str:
    return next((key for key, offered in _offered(saved).items() if offered == rules), OWN_RULES)


def terms(shown: Rules, saved: Sequence[RuleSet]) -> Terms:
    currency = forms.field("currency")
    return Terms(scoring.typed_rate(forms.field("rate"), currency), currency, from_form(shown, saved))


def from_form(shown: Rules, saved: Sequence[RuleSet]) -> Rules:
    """The rules that were posted, from a form that first showed `shown`."""
    chosen = _offered(saved).get(forms.field("preset"), shown)
    fields = to_fields(chosen)
    # Without the script, choosing a preset leaves the fields as they were; then only edited ones count.
    untouched = {} if forms.field("filled_from") == forms.field("preset") else to_fields(shown)
    fields |= {
        key: forms.field(key) for key in fields if key in request.form and forms.field(key) != untouched.get(key)
    }
    # An imported evening may hold values past this form's limits, and keeps them until they are edited.
    kept = to_fields(chosen)
    edited = {key: _from_text(key, text) for key, text in fields.items() if text != kept[key]}
    return scoring.rules_from_dict(asdict(chosen) | edited)


def _offered(saved: Sequence[RuleSet]) -> dict[str, Rules]:
    presets = {name: preset.rules for name, preset in scoring.PRESETS.items()}
    return {saved_key(one): one.rules for one in saved} | presets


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
