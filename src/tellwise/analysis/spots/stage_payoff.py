"""The payoff of a hand at a stage of its tournament."""

from collections.abc import Sequence

import numpy as np
from scipy.special import ndtr

from tellwise.game.icm import Amounts
from tellwise.game.payoff import Payoff
from tellwise.game.prizes import MAX_PLAYERS, prize_payoff
from tellwise.library.tournaments.course import Stage

_DRAWS = np.linspace(-2.5, 2.5, 41)
_WEIGHTS = np.diff(ndtr([-np.inf, *(_DRAWS[1:] + _DRAWS[:-1]) / 2, np.inf]))


def stage_payoff(stage: Stage, stacks: Sequence[float], *, chip: float = 1) -> Payoff | None:
    """Return None if nothing is left to play for. ``chip`` is what one of ``stacks`` is in the stage's unit.

    Bounties that this hand does not pay out go by the share of chips, as the first prize does. So they are
    added to it: those at other tables, and the part of each here that would stay on the winner's head.
    """
    left, others = stage.players_left, stage.players_left - len(stacks)
    prizes, elsewhere = _blurred(stage.payouts, left, stage.doubt), stage.chips_elsewhere / chip
    prizes[0] += stage.bounties_elsewhere + (1 - stage.bounty_share) * sum(stage.bounties)
    paid_at_once = [stage.bounty_share * each for each in stage.bounties]
    prizes[0] = max(prizes[0], 1e-9 * sum(paid_at_once))  # where the whole buy-in goes to bounties
    if left > MAX_PLAYERS:  # a field of the same shape, with as much money for each chip
        edges = np.interp(np.linspace(0, left, MAX_PLAYERS + 1), np.arange(left + 1), np.cumsum([0, *prizes]))
        prizes = np.minimum.accumulate(np.diff(edges).clip(0)) * MAX_PLAYERS / left
        elsewhere, others = elsewhere * (MAX_PLAYERS - len(stacks)) / others, MAX_PLAYERS - len(stacks)
    if np.ptp(prizes) <= 1e-6 * prizes[0] and not any(paid_at_once):
        return None
    field = [elsewhere / others] * others if others else []
    return prize_payoff(stacks, prizes.tolist(), bounties=paid_at_once, elsewhere=field)


def _blurred(payouts: Sequence[float], left: int, doubt: float) -> Amounts:
    """Return the mean prize of each of so many places, when it is in doubt how far down they reach.

    Otherwise an estimate that happened to fall on the bubble would be played as if it were certain.
    """
    ladder = np.append(payouts, 0.0)
    below_first = np.rint(np.arange(left) * np.exp(doubt * _DRAWS[:, None])).astype(np.int64)
    if not doubt:
        return ladder[below_first[0].clip(max=len(payouts))]
    mean: Amounts = _WEIGHTS @ ladder[below_first.clip(max=len(payouts))]
    return np.minimum.accumulate(mean)
