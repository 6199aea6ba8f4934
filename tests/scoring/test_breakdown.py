import random

import pytest

from scoring import Player, Round, Rules, score_round
from scoring.breakdown import breakdowns


def random_round(rng):
    def player(name, statuses):
        fouls = [rng.choice((0, 0, 1, 2)) for _ in range(2)]
        return Player(name, rng.choice(statuses), maal=rng.randrange(30), fouls=fouls[0], carried_fouls=fouls[1])

    others = [player(name, ("seen", "unseen", "dubli", "out")) for name in "CDEF"[: rng.randrange(5)]]
    rules = Rules(
        unseen_maal=rng.choice(("murder", "kidnap", "counts")),
        dubli_loser_pays=rng.random() < 0.5,
        foul_paid=rng.choice(("same", "next")),
        foul_forfeits=rng.random() < 0.5,
    )
    players = (player("A", ("seen", "dubli")), player("B", ("seen", "unseen")), *others)
    return Round(players, "A", rules=rules, multiplier=rng.randint(1, 4))


@pytest.mark.parametrize("seed", range(3))
def test_the_sum_as_it_is_said_gives_every_net(seed):
    rng = random.Random(seed)
    for _ in range(200):
        result = score_round(random_round(rng))
        handed = dict.fromkeys(result.nets, 0)
        for one in breakdowns(result):
            extras = sum(item.points for item in one.extras)
            said = (one.total_maal + one.fee + extras - one.own_maal * one.players) * one.multiplier + one.carried
            assert said == one.pays
            if one.payment:
                assert "A" in (one.payment.payer, one.payment.payee)
                handed[one.payment.payer] -= one.payment.points
                handed[one.payment.payee] += one.payment.points
        assert handed == result.nets
