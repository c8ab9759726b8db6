"""Rules on the flop and the hand: fitting them to the plan, and following them."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from tellwise.analysis.gameplan.traits import OF_THE_FLOP, TRAITS, is_possible

Floats: TypeAlias = NDArray[np.float64]

MOST_RULES = 8
_MOST_CONDITIONS = 4
_RULE_COST = 0.0001  # of the pot, that a rule must be worth; more where the plan's frequencies count too
_COST_OF_PULL = 0.004


class FlopRule(NamedTuple):
    least: tuple[int, ...]
    most: tuple[int, ...]
    """The levels of each trait that it is for."""
    chances: tuple[float, ...]
    """Of each play."""


Rules: TypeAlias = tuple[FlopRule, ...]
"""The first that fits is followed. One always does."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Lesson:
    """What the plan does on some flops. The last axis has a row for each combo on each."""

    traits: Floats
    weights: Floats
    frequencies: Floats
    values: Floats
    """Of each play in pots, by the plan's own measure: against the read or else a rival who adapts."""
    read_values: Floats
    """The same against the read alone."""

    @classmethod
    def joined(cls, lessons: Sequence["Lesson"]) -> "Lesson":
        return cls(**{name: np.hstack([getattr(each, name) for each in lessons]) for name in cls.__slots__})


def candidates(lesson: Lesson, *, facing: bool) -> list[Rules]:
    """Return a few sets of rules that are worth trying against a rival who adapts to them.

    A value holds for one hand's change of play. When a whole class changes, the rival's answer changes too,
    and that loss grows about as the square of the change. ``pull`` stands for it. How large it is, and
    whether a second size pays for the ranges that it splits, only a solve can tell. Facing a bet, a
    class has hands on both sides of the margin, so rules keep the gain only if they ``lean`` to the read.
    """
    plays = range(len(lesson.values))
    if facing or len(plays) < 3:
        found = [_fit(lesson, plays, *each) for each in ((0.04, 0), (0.04, 0.15), (0.04, 0.3), (0.01, 0.15))]
    else:
        found = [_fit(lesson, some, 0.02) for some in ((0, 1), (0, plays[-1]), plays)]
        always = tuple(float(play == 1) for play in plays)
        found.append((FlopRule((0,) * len(TRAITS), _TOP, always),))
    return list(dict.fromkeys(found))


_TOP = tuple(len(levels) - 1 for levels in TRAITS.values())


def _fit(lesson: Lesson, plays: Sequence[int], pull: float, lean: float = 0.0) -> Rules:
    from tellwise.trees.by_value import grow_by_value  # here, as the workers need no scikit-learn

    pure = np.eye(len(lesson.values))
    options = np.array(
        [*pure[list(plays)], *((pure[a] + pure[b]) / 2 for a, b in itertools.combinations(plays, 2))]
    )
    planned = lesson.frequencies * pure[list(plays)].sum(axis=0)[:, None]
    planned[plays[-1]] += 1 - planned.sum(axis=0)  # the sizes that are left out go to the one that is kept
    values = options @ (lesson.values + lean * lesson.read_values)
    values -= pull * ((options[:, :, None] - planned) ** 2).sum(axis=1)
    tree = grow_by_value(
        list(TRAITS),
        lesson.traits,
        values.T,
        lesson.weights,
        max_leaves=MOST_RULES,
        max_depth=_MOST_CONDITIONS,
        leaf_cost=_RULE_COST + _COST_OF_PULL * pull,
    )

    def leaves(node: int, least: list[int], most: list[int]) -> list[FlopRule]:
        """The better hands come first, so that a rule need not say which hands it is not for."""
        if not (children := tree.children(node)):
            return [FlopRule(tuple(least), tuple(most), tuple(options[tree.values[node].argmax()].tolist()))]
        trait, level = int(tree.nodes["attribute"][node]), int(tree.nodes["threshold"][node])
        above, below = least.copy(), most.copy()
        above[trait] = level + 1
        if trait < OF_THE_FLOP:
            below[trait] = level
        return leaves(children[1], above, most) + leaves(children[0], least, below)

    return _shortened(tuple(leaves(0, [0] * len(TRAITS), list(_TOP))))


def _shortened(rules: Rules) -> Rules:
    """Leave out each rule that the later ones make needless, and then each condition that changes nothing."""
    every = np.indices([top + 1 for top in _TOP]).reshape(len(TRAITS), -1)
    whole = chances_by(rules, every)

    def is_the_same(others: Rules, where: NDArray[np.bool_] | slice) -> bool:
        covered = others and _fitting(others, every[:, where]).any(axis=0).all()
        return bool(covered and (chances_by(others, every[:, where]) == whole[:, where]).all())

    for rule in rules:
        if is_the_same(rest := tuple(each for each in rules if each is not rule), slice(None)):
            rules = rest
    for index, trait in itertools.product(range(len(rules)), range(len(TRAITS))):
        for side, widest in ("most", _TOP[trait]), ("least", 0):
            bounds = list(getattr(rules[index], side))
            bounds[trait] = widest
            wider = rules[index]._replace(**{side: tuple(bounds)})
            if is_the_same(changed := (*rules[:index], wider, *rules[index + 1 :]), is_possible(every)):
                rules = changed
    return rules


def _fitting(rules: Rules, traits: NDArray[np.number]) -> NDArray[np.bool_]:
    least, most = (np.array(bounds)[:, :, None] for bounds in list(zip(*rules, strict=True))[:2])
    return np.asarray(((least <= traits) & (traits <= most)).all(axis=1))


def rule_for(rules: Rules, traits: NDArray[np.number]) -> NDArray[np.intp]:
    """Return the index of the rule that each column follows."""
    return np.asarray(_fitting(rules, traits).argmax(axis=0))


def chances_by(rules: Rules, traits: NDArray[np.number]) -> Floats:
    """Return ``chances[play, column]``."""
    return np.array([rule.chances for rule in rules])[rule_for(rules, traits)].T
