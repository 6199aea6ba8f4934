import random
from collections import Counter
from dataclasses import replace

from scoring import ALL_CARDS, HOUSE_RULES, PRESETS, Player, Rules, is_wild, maal_items, most_maal, parse_card
from scoring.maal import cards_outside_tunnelas, marriages_in

TIPLU = parse_card("4C")


def odd_rules(rng):
    stacks = [key for key, rule in HOUSE_RULES.items() if rule.kind == "stack"]
    values = {key: tuple(rng.choices(range(30), k=rng.randrange(4))) for key in stacks}
    tunnelas = {key: rng.randrange(40) for key in HOUSE_RULES if key.startswith("tunnela_") and key not in stacks}
    if rng.random() < 0.5:  # or the tunnelas' share would hide a mistake in the rest
        tunnelas = dict.fromkeys(tunnelas, 0)
    return Rules(**values, **tunnelas, packs=rng.choice([3, 4, 5]))


def rich_deal(rng, rules):
    """Each hand's maal, when wild cards and whole tunnelas are dealt first."""
    faces = sorted(ALL_CARDS, key=lambda card: rng.random() - is_wild(card, TIPLU))
    pile = [card for card in faces for _ in range(rules.packs)]
    for _ in range(rules.most_dealt_in):
        size = rng.choice([1, 2, 21, 22])
        cards, pile = tuple(pile[:size]), pile[size:]
        share = rng.choice([0, 0.5, 1])
        shown = tuple(card for card, copies in Counter(cards).items() if copies >= 3 and rng.random() < share)
        player = Player("Mina", "seen", cards, shown_tunnelas=shown)
        laid = rng.randint(0, marriages_in(cards_outside_tunnelas(player, rules), TIPLU))
        yield sum(item.points for item in maal_items(replace(player, laid_marriages=laid), TIPLU, rules))


def test_no_deal_passes_the_bounds():
    rng = random.Random(1)
    for rules in [preset.rules for preset in PRESETS.values()] * 20 + [odd_rules(rng) for _ in range(400)]:
        hands, (for_hand, for_table) = list(rich_deal(rng, rules)), most_maal(rules)
        assert max(hands) <= for_hand, rules
        assert sum(hands) <= for_table, rules


def test_three_numbers_run_together_pass_every_presets_bound():
    assert max(most_maal(preset.rules)[0] for preset in PRESETS.values()) < 1250
