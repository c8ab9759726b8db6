"""The grade of a decision, from its options and nothing else. Review, drills and the replayer all use it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from tellwise.analysis.advice.advise import most_played
from tellwise.analysis.advice.reasons import CLEAR
from tellwise.analysis.advice.records import Advice, Option

Kind: TypeAlias = Literal["mistake", "missed_exploit"]

PLAYED = 0.05
"""An option that the plan takes this often is right, unless it misses an exploit."""
SELDOM = 0.25
"""One that it takes this often misses none."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Grade:
    """How one of the options of an ``Advice`` did."""

    option: int
    verdict: Literal["right", "close", "mistake"]
    kind: Kind | None
    """Of a verdict of mistake: whether it loses against sound play too, or against the read alone."""
    loss_bb: float
    """Its worth below the best option's; 0 if it is right."""
    margin_bb: float
    """What a loss must be above to count."""
    losses_bb: tuple[float, ...]
    """``loss_bb`` for every option."""


def grade(advice: Advice, option: int) -> Grade:
    return grade_among(advice.options, option, trust=advice.trust, pot_bb=advice.pot_bb)


def grade_among(
    options: Sequence[Option], option: int, *, trust: float, pot_bb: float, noise: float = CLEAR
) -> Grade:
    """``noise`` is how far off a value can be, as a share of the pot."""
    best, sound = options[most_played(options)], soundest(options)

    def judged(taken: Option) -> tuple[Kind | None, float, float]:
        margin = noise * _at_stake(options, taken, best, pot_bb)
        loss = max(0.0, best.worth_bb(trust) - taken.worth_bb(trust))
        unsound = taken.sound_frequency < PLAYED and sound.sound_ev_bb - taken.sound_ev_bb > margin
        if loss > margin and unsound and taken.frequency < PLAYED:
            return "mistake", loss, margin
        if loss > margin and trust * (best.ev_bb - taken.ev_bb) > margin and taken.frequency < SELDOM:
            return "missed_exploit", loss, margin
        return None, loss if taken.frequency < PLAYED else 0.0, margin

    every = [judged(each) for each in options]
    kind, loss, margin = every[option]
    return Grade(
        option=option,
        verdict="mistake" if kind else "right" if options[option].frequency >= PLAYED else "close",
        kind=kind,
        loss_bb=loss,
        margin_bb=margin,
        losses_bb=tuple(each for _, each, _ in every),
    )


def soundest(options: Sequence[Option]) -> Option:
    return max(options, key=lambda each: each.sound_frequency)


def sound_loss(options: Sequence[Option], option: int, *, pot_bb: float, noise: float) -> float:
    """Return what an option loses against sound play, whatever the read.

    A solver's inaccuracy would add up to a loss over many decisions. So that of an option which sound play
    mixes in is 0, and so is one within the ``noise``.
    """
    taken, best = options[option], soundest(options)
    loss = best.sound_ev_bb - taken.sound_ev_bb
    counts = taken.sound_frequency < PLAYED and loss > noise * _at_stake(options, taken, best, pot_bb)
    return loss if counts else 0.0


def _at_stake(options: Sequence[Option], taken: Option, best: Option, pot_bb: float) -> float:
    """A raise is valued by the play that follows it, in a pot that it has grown. None follows an all-in."""
    call_bb = max((each.paid_bb for each in options if each.action == "call"), default=0)
    sizes = 2 if taken.action == best.action else 1  # a tree has few, so it is least sure of them
    return sizes * (pot_bb + max(call_bb, 0 if taken.all_in else taken.paid_bb))
