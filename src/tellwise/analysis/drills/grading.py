"""The grade of a decision, from the advice on it and nothing else."""

from dataclasses import dataclass
from typing import Literal

from tellwise.analysis.advice.advise import Advice

MIXED = 0.02
"""An option that the plan takes this often is right."""
CLOSE = 0.03
"""Of the pot. A smaller loss is within the quick plan's own error, and is not a miss."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Grade:
    """How one of the options of an ``Advice`` did."""

    option: int
    verdict: Literal["right", "close", "mistake"]
    loss_bb: float
    """Beside the plan's own mix; 0 for any option in it."""
    values_bb: tuple[float, ...]
    """Of every option, against what the plan supposes: the read at ``trust``, else sound play."""


def grade(advice: Advice, option: int) -> Grade:
    values = tuple(
        each.ev_bb
        if each.sound_ev_bb is None
        else advice.trust * each.ev_bb + (1 - advice.trust) * each.sound_ev_bb
        for each in advice.options
    )
    chosen = advice.options[option]
    if chosen.frequency >= MIXED:
        return Grade(option=option, verdict="right", loss_bb=0, values_bb=values)
    planned = sum(each.frequency * value for each, value in zip(advice.options, values, strict=True))
    loss = max(0.0, planned - values[option])
    unsure = max(CLOSE * advice.pot_bb, chosen.error_bb, advice.options[advice.best].error_bb)
    return Grade(
        option=option, verdict="close" if loss < unsure else "mistake", loss_bb=loss, values_bb=values
    )
