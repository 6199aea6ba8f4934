"""The house rules and presets in a player's words."""

from collections.abc import Iterable

import scoring
from webapp.store.rule_sets import RuleSet
from webapp.words import wording
from webapp.words.i18n import _, coded, digits


def sections() -> dict[str, list[str]]:
    """The rules' keys under headings. Whatever is in no other section goes in the last."""
    tunnelas = [key for key in scoring.HOUSE_RULES if "tunnela" in key]
    maal = [key for key, rule in scoring.HOUSE_RULES.items() if rule.kind == "stack" and key not in tunnelas]
    fouls = [key for key in scoring.HOUSE_RULES if key.startswith("foul")]
    rest = [key for key in scoring.HOUSE_RULES if key not in tunnelas + maal + fouls]
    return {_("Maal"): maal, _("Tunnelas"): tunnelas, _("Fouls"): fouls, _("Seen, unseen and dubli"): rest}


def label(key: str) -> str:
    labels = {
        "marriage": _("Marriage"),
        "laid_marriage": _("Laid marriage"),
        "tunnela_plain": _("Ordinary tunnela"),
        "tunnela_joker": _("Tunnela of jokers"),
        "tunnela_maal": _("Tunnela of maal"),
        "tunnela_alter": _("Tunnela of alters"),
        "tunnela_man": _("Tunnela of printed jokers"),
        "tunnela_stack": _("Several tunnelas"),
        "unseen_tunnelas": _("Tunnelas pay even when unseen"),
        "unseen_maal": _("An unseen player's maal"),
        "seen_fee": _("Seen fee"),
        "unseen_fee": _("Unseen fee"),
        "dubli_bonus": _("Dubli bonus"),
        "dubli_loser_pays": _("A dubli loser pays the seen fee"),
        "foul_points": _("Cost of a foul"),
        "foul_paid": _("Who is paid for a foul"),
        "foul_forfeits": _("A foul forfeits the hand"),
        "packs": _("Packs"),
    }
    return labels.get(key) or wording.role(key)


def description(key: str) -> str:
    return coded(f"rule:{key}", scoring.HOUSE_RULES[key].description)


def example(key: str) -> str:
    printed_joker = _("With 5, one earns 5 and two earn 10. Left empty, it is only wild.")
    return (
        {
            "tiplu": _("With 3, 8, 13, one tiplu earns 3, two earn 8 and three earn 13."),
            "poplu": _("If the tiplu is 7♥, the poplu is 8♥. With 2, 5, 10, two of them earn 5."),
            "jhiplu": _("If the tiplu is 7♥, the jhiplu is 6♥. With just 2, three of them earn 6."),
            "alter": _("If the tiplu is 7♥, the alter is 7♦. With 5, 15, 25, two of them earn 15."),
            "marriage": _("With 10, 30, holding 6♥ 7♥ 8♥ earns 10, and holding them twice earns 30."),
            "laid_marriage": _("With 15, opening with 6♥ 7♥ 8♥ earns 15. Left empty, it is an ordinary marriage."),
            "man": printed_joker,
            "superman": printed_joker,
            "master": printed_joker,
            "tunnela_plain": _("With 5, showing 9♠ 9♠ 9♠ before the first draw earns 5."),
            "tunnela_joker": _("If the tiplu is 7♥, with 10, a shown 7♠ 7♠ 7♠ earns 10."),
            "tunnela_maal": _("If the tiplu is 7♥, with 20, a shown 8♥ 8♥ 8♥ earns 20 and nothing else."),
            "tunnela_alter": _("If the tiplu is 7♥, with 35, a shown 7♦ 7♦ 7♦ earns 35 and nothing else."),
            "tunnela_man": _("With 35, three shown printed jokers earn 35 and nothing else."),
            "tunnela_stack": _("With 1, 3, 5, two tunnelas worth 5 each earn 15. Left empty, they earn 10."),
            "unseen_tunnelas": _("With yes, a player who showed 9♠ 9♠ 9♠ but was never seen still earns its bonus."),
            "unseen_maal": _("An unseen player holds 5 maal: nobody gets it, they keep it, or the winner gets it."),
            "seen_fee": _("With 3, two seen losers pay the winner 6 between them."),
            "unseen_fee": _("With 10, two unseen losers pay the winner 20 between them."),
            "dubli_bonus": _("With 5 and a seen fee of 3, a seen loser pays a dubli winner 8."),
            "dubli_loser_pays": _("With no, a loser who showed seven dublis pays only for maal."),
            "foul_points": _("With 15, two fouls cost 30."),
            "foul_paid": _("A foul in round 2 is paid to the winner of round 2, or of round 3."),
            "foul_forfeits": _("With yes, a loser with 8 maal and a foul counts no maal, and pays no fee."),
            "packs": _("With 4, eight can play, and four of one card is no mistake. It can be 3, 4 or 5."),
        }[key]
        .replace("♥", "♥\ufe0e")
        .replace("♦", "♦\ufe0e")
        .replace("♠", "♠\ufe0e")
    )


def choices(key: str) -> dict[str, str]:
    labels = {
        "false": _("No"),
        "true": _("Yes"),
        "murder": _("Murder: it is lost"),
        "counts": _("It still counts"),
        "kidnap": _("Kidnap: the winner gets it"),
        "same": _("This round's winner"),
        "next": _("The next round's winner"),
    }
    rule = scoring.HOUSE_RULES[key]
    return {value: labels[value] for value in (("false", "true") if rule.kind == "switch" else rule.choices)}


def value(key: str, setting: object) -> str:
    if isinstance(setting, list | tuple):
        return digits(", ".join(map(str, setting))) or _("Off")
    is_number = isinstance(setting, int) and not isinstance(setting, bool)
    return digits(setting) if is_number else choices(key)[str(setting).lower()]


def name_of(rules: scoring.Rules, saved: Iterable[RuleSet]) -> str:
    named = [(one.name, one.rules) for one in saved]
    named += [(preset_label(name), preset.rules) for name, preset in scoring.PRESETS.items()]
    return next((name for name, known in named if known == rules), _("Our own"))


def preset_label(name: str) -> str:
    return coded(f"preset:{name}", name.capitalize())


def preset_description(name: str) -> str:
    return coded(f"preset:{name}:about", scoring.PRESETS[name].description)
