"""Keeps the manual and the docstrings true."""

import doctest
import importlib
import json
import pkgutil
import re
from pathlib import Path

import scoring
from scoring import HOUSE_RULES, PRESETS, parse_cards, round_from_dict, rules_from_dict, score_round

DOCS = Path(__file__).parents[2] / "docs"
RULES_PAGE = (DOCS / "rules.md").read_text(encoding="utf-8")
ROUNDS_PAGE = (DOCS / "rounds.md").read_text(encoding="utf-8")


def first_json(page):
    return json.loads(re.search(r"```json\n(.*?)```", page, re.DOTALL)[1])


def test_the_worked_round_comes_out_as_printed():
    for player in score_round(round_from_dict(first_json(RULES_PAGE))).players:
        from_maal = sum(item.points for item in player.items if item.code.startswith("maal_"))
        row = player.name, player.maal, player.counted_maal, from_maal, player.net - from_maal, player.net
        assert "| {} | {} | {} | {:+} | {:+} | {:+} |".format(*row) in RULES_PAGE


def test_every_house_rule_is_listed_with_its_default_and_meaning():
    for key, rule in HOUSE_RULES.items():
        assert f"| `{key}` | `{json.dumps(rule.default)}` | {rule.description} |" in RULES_PAGE


def test_every_preset_is_listed_with_its_values():
    for name, preset in PRESETS.items():
        row = next(line for line in RULES_PAGE.splitlines() if line.startswith(f"| `{name}` | {preset.description}"))
        listed = {key: json.loads(value) for key, value in re.findall(r"`(\w+)` `([^`]+)`", row)}
        assert rules_from_dict(listed) == preset.rules


def test_the_sample_round_file_is_accepted():
    round_ = round_from_dict(first_json(ROUNDS_PAGE), lambda player: parse_cards("QD"))
    assert [player.maal for player in score_round(round_).players] == [3, 10, 3, 0]


def test_every_public_name_is_documented():
    assert [name for name in scoring.__all__ if f"`{name}`" not in ROUNDS_PAGE] == []


def test_the_examples_run():
    modules = [importlib.import_module(each.name) for each in pkgutil.walk_packages(scoring.__path__, "scoring.")]
    results = [doctest.testmod(module) for module in (scoring, *modules)]
    results.append(doctest.testfile(str(DOCS / "rounds.md"), module_relative=False, encoding="utf-8"))
    assert sum(result.attempted for result in results) > 10
    assert sum(result.failed for result in results) == 0
