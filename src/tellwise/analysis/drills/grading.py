"""The grade of a decision, from the advice on it and nothing else."""

from dataclasses import dataclass
from typing import Literal

from tellwise.analysis.advice.advise import Advice

Verdict = Literal["right", "close", "mistake"]

MIXED = 0.02
"""An option that the plan takes this often is right."""
CLOSE = 0.03
"""Of the pot. A smaller loss is within the plan's own error, and is not a miss."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Grade:
    """How one of the options of an ``Advice`` did."""

    option: int
    verdict: Verdict
    loss_bb: float
    """Beside the plan's own mix; 0 for any option in it."""
    losses_bb: tuple[float, ...]
    """The same for every option."""


def grade(advice: Advice, option: int) -> Grade:
    """Grade an option. Its value weighs the read by the plan's trust, and sound play by the rest."""
    options, trust = advice.options, advice.trust
    values = [
        each.ev_bb if each.sound_ev_bb is None else trust * each.ev_bb + (1 - trust) * each.sound_ev_bb
        for each in options
    ]
    planned = sum(each.frequency * value for each, value in zip(options, values, strict=True))
    losses = tuple(
        0.0 if each.frequency >= MIXED else max(0.0, planned - value)
        for each, value in zip(options, values, strict=True)
    )
    unsure = max(CLOSE * advice.pot_bb, options[option].error_bb, options[advice.best].error_bb)
    verdict: Verdict = "close" if losses[option] < unsure else "mistake"
    if options[option].frequency >= MIXED:
        verdict = "right"
    return Grade(option=option, verdict=verdict, loss_bb=losses[option], losses_bb=losses)
