"""House rules to and from plain data: a preset, and what differs from it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from scoring.checks.findings import Finding, InputError, quoted
from scoring.formats.fields import Fields
from scoring.rules import HOUSE_RULES, PRESETS, STANDARD, HouseRule, Rules, RuleValue


def rules_from_dict(data: object) -> Rules:
    """Raises `InputError` with every fault.

    >>> rules_from_dict({"preset": "classic", "seen_fee": 5}).tiplu
    (3, 7)
    """
    rules, faults = read_rules(data)
    if faults:
        raise InputError(faults)
    return rules


def rules_to_dict(rules: Rules) -> dict[str, Any]:
    """Told from the nearest preset.

    >>> rules_to_dict(Rules(alter=(10, 30, 50)))
    {'preset': 'standard', 'alter': [10, 30, 50]}
    """
    told = ({"preset": name, **_differences(rules, preset.rules)} for name, preset in PRESETS.items())
    return min(told, key=len)


def read_rules(data: object) -> tuple[Rules, list[Finding]]:
    """The rules as far as they can be read, and the faults of the rest."""
    if not isinstance(data, Mapping):
        return STANDARD, [Finding("not_an_object", {"key": "rules", "value": quoted(data)})]
    fields = Fields(data, ("preset", *HOUSE_RULES))
    preset = PRESETS[fields.choice("preset", PRESETS) or "standard"]
    changes: dict[str, Any] = {
        key: value for key, rule in HOUSE_RULES.items() if key in fields and (value := _value(fields, rule)) is not None
    }
    return replace(preset.rules, **changes), fields.faults


def _value(fields: Fields, rule: HouseRule) -> RuleValue | None:
    match rule.kind:
        case "stack":
            return fields.numbers(rule.key)
        case "points" if rule.choices:
            number = fields.number(rule.key)
            if number is None or str(number) in rule.choices:
                return number
            fields.fault("unknown_choice", key=rule.key, value=number, choices=", ".join(rule.choices))
            return None
        case "points":
            return fields.number(rule.key)
        case "switch":
            return fields.switch(rule.key)
        case "choice":
            return fields.choice(rule.key, rule.choices)


def _differences(rules: Rules, base: Rules) -> dict[str, Any]:
    changed = {key: value for key in HOUSE_RULES if (value := getattr(rules, key)) != getattr(base, key)}
    return {key: list(value) if isinstance(value, tuple) else value for key, value in changed.items()}
