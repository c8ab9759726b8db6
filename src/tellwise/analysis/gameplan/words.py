"""Rules in a player's words."""

from collections.abc import Sequence

from tellwise.analysis.advice.options import play_fields
from tellwise.analysis.gameplan.rules import FlopRule, Rules
from tellwise.analysis.gameplan.traits import OF_THE_FLOP, TRAITS
from tellwise.game.batch import Record
from tellwise.game.hand import Structure
from tellwise.game.play import RAISE, Play

_FLOPS = {
    "paired": {(0, 0): "unpaired", (1, 1): "paired"},
    "connected": {(0, 0): "unconnected", (1, 1): "connected"},
    "suits": {
        (0, 0): "rainbow",
        (1, 1): "two-tone",
        (2, 2): "monotone",
        (0, 1): "non-monotone",
        (1, 2): "non-rainbow",
    },
    "top": {
        (0, 0): "ten-high or lower",
        (0, 1): "queen-high or lower",
        (0, 2): "king-high or lower",
        (1, 1): "jack- or queen-high",
        (1, 2): "jack- to king-high",
        (1, 3): "jack-high or higher",
        (2, 2): "king-high",
        (2, 3): "king- or ace-high",
        (3, 3): "ace-high",
    },
}
_HANDS = {
    "made": (
        "ace high or better",
        "any pair or better",
        "middle pair or better",
        "top pair or better",
        "an overpair or better",
        "two pair or better",
    ),
    "draw": (
        "any draw (a backdoor flush draw counts)",
        "a gutshot or a better draw",
        "an open-ended or flush draw",
        "a flush draw",
    ),
    "overcards": ("an overcard", "two overcards"),
}
"""For each least level but the lowest."""
_SHARES = {
    1 / 3: "a third",
    1 / 2: "half the pot",
    2 / 3: "two thirds",
    3 / 4: "three quarters",
    1: "the pot",
}
_SAME_SHARE = 0.04


def rule_words(rules: Rules, state: Record, plays: Sequence[Play]) -> tuple[str, ...]:
    names = [_play_words(state, play) for play in plays]
    return tuple(_sentence(rule, rules[:index], names) for index, rule in enumerate(rules))


def _sentence(rule: FlopRule, earlier: Rules, names: Sequence[str]) -> str:
    bounds = dict(zip(TRAITS, zip(rule.least, rule.most, strict=True), strict=True))
    flops = {trait: words[bounds[trait]] for trait, words in _FLOPS.items() if bounds[trait] in words}
    if flops.get("connected") == "connected":  # which no paired flop is
        flops.pop("paired", None)
    hands = [words[bounds[trait][0] - 1] for trait, words in _HANDS.items() if bounds[trait][0]]
    rest = any(any(each.least[OF_THE_FLOP:]) and _share_a_flop(each, rule) for each in earlier)
    held = " plus ".join(hands) or "everything" + " else" * rest
    if earlier and not (flops or hands or rest):
        flops = {"": "other"}
    *other, chosen = (name for name, chance in zip(names, rule.chances, strict=True) if chance)
    text = f"{chosen} with {held}"
    if other:
        text = f"{chosen} half the time with {held}, and otherwise {other[0]}"
    if flops:
        text = f"on {' '.join(flops.values())} flops, {text}"
    return f"{text[0].upper()}{text[1:]}."


def _share_a_flop(one: FlopRule, other: FlopRule) -> bool:
    return all(
        one.least[at] <= other.most[at] and other.least[at] <= one.most[at] for at in range(OF_THE_FLOP)
    )


def _play_words(state: Record, play: Play) -> str:
    fields = play_fields(state, play)
    if play.choice != RAISE or state["structure"] == Structure.FIXED_LIMIT:
        return str(fields["action"])
    if fields["all_in"]:
        return "go all-in"
    if state["bet"]:
        return f"raise to {round(2 * play.to / int(state['bet'])) / 2:g} times their bet"
    share = play.to / int(state["pot"])
    named = (words for usual, words in _SHARES.items() if abs(share - usual) < _SAME_SHARE)
    return f"bet {next(named, f'{share:.0%} of the pot')}"
