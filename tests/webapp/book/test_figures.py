"""The cache of results outlives an upgrade, so it must be told when the sums change."""

import hashlib
import random

import scoring
from webapp.book import figures

NETS_BY_ENGINE = {"1": "52597a312a37f208"}


def test_changing_what_rounds_come_to_raises_the_engines_version():
    rng, nets = random.Random(1), []
    pack = [card for card in scoring.ALL_CARDS if not card.is_printed_joker]
    for preset in ("standard", "simple", "tabletop", "classic", "high") * 40:
        cards = rng.sample(pack * 3, 85)
        players = tuple(
            scoring.Player(name, status, tuple(cards[21 * seat : 21 * seat + 21]), fouls=rng.choice([0, 0, 1]))
            for seat, (name, status) in enumerate(
                zip("ABCD", (rng.choice(["seen", "dubli"]), "seen", "unseen", "dubli"), strict=True)
            )
        )
        played = scoring.Round(players, "A", cards[-1], scoring.PRESETS[preset].rules, rng.choice([1, 2]))
        nets.append(scoring.score_round(played).nets)
    assert hashlib.sha256(repr(nets).encode()).hexdigest()[:16] == NETS_BY_ENGINE[figures.ENGINE]
