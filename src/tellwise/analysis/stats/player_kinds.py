"""Telling regulars, recreational players and winners apart by how they play.

Results say little: after 2,000 hands a win rate is still 40 bb/100 either way. So they play no part in who is
a regular, and count toward being a winner only as far as their noise allows.
"""

import numpy as np
import polars as pl

from tellwise.analysis.stats.pool import Floats, ratio

REGULAR_HANDS, RECREATIONAL_HANDS, WINNER_HANDS = 100, 20, 500

# Shares of hands times the players dealt in, which makes tables of any size alike. Six-handed these are a
# VPIP of 35%, and 12.5 points between VPIP and PFR.
_MOST_PLAYED, _MOST_CALLED = 2.1, 0.75
_SOUNDEST = 1 / 3  # in a loose game each limit rises until this share of the hands is within it
_SKILL_SPREAD = 0.006  # of true win rates a hand among players of one style, as a share of a hand's swing
_STYLE_SPREAD = 0.02  # the same, of what one standard deviation of a trait is worth
_TRAIT_PRIOR = 30.0
_TRAITS = ("limp", "three_bet", "afq")


def kinds_of(players: pl.DataFrame) -> pl.DataFrame:
    """Add ``regular``, ``recreational``, ``winner`` and ``skill`` to the ``listed_sums`` of one site.

    ``skill`` is the win rate to expect, in bb/100.
    """
    hands, seated = players["players_chances"].to_numpy(), _rate(players, "players")
    vpip, pfr = _rate(players, "vpip"), _rate(players, "pfr")
    within, clearly_beyond = np.ones(len(players), bool), np.zeros(len(players), bool)
    for share, most in ((vpip, _MOST_PLAYED), ((vpip - pfr).clip(0), _MOST_CALLED)):
        limit = ratio(np.array(max(most, _soundest(share * seated, hands))), seated).clip(0, 1)
        within &= share <= limit
        clearly_beyond |= share > limit + np.sqrt(ratio(limit * (1 - limit), hands))
    regular = within & (hands >= REGULAR_HANDS)
    recreational = np.where(hands >= REGULAR_HANDS, ~within, clearly_beyond & (hands >= RECREATIONAL_HANDS))
    looseness = (vpip * seated - _MOST_PLAYED * 0.75).clip(0)
    traits = [(vpip - pfr) * seated, looseness, *(_rate(players, key, _TRAIT_PRIOR) for key in _TRAITS)]
    skill = _expected_win_rates(players, np.column_stack(traits))
    winner = regular & (hands >= WINNER_HANDS) & (skill > 0)
    return players.with_columns(regular=regular, recreational=recreational, winner=winner, skill=100 * skill)


def _rate(players: pl.DataFrame, key: str, prior: float = 0) -> Floats:
    count, chances = players[f"{key}_count"].to_numpy(), players[f"{key}_chances"].to_numpy()
    return ratio(count + prior * count.sum() / max(chances.sum(), 1), chances + prior)


def _soundest(values: Floats, hands: Floats) -> float:
    known = hands >= REGULAR_HANDS
    if not known.any():
        return 0.0
    return float(np.quantile(values[known], _SOUNDEST, weights=hands[known], method="inverted_cdf"))


def _expected_win_rates(players: pl.DataFrame, traits: Floats) -> Floats:
    """What the others who play that way win, moved toward the player's own all-in adjusted result.

    The first is a ridge regression from which each player is left out in turn.
    """
    hands, won = players["players_chances"].to_numpy(), _rate(players, "adjusted")
    variance = players["squared_count"].to_numpy().sum() / max(hands.sum(), 1)
    if not variance or len(players) < 2:
        return np.zeros(len(players))
    skill_variance = _SKILL_SPREAD**2 * variance
    weights = ratio(hands, variance + hands * skill_variance)
    centred = traits - np.average(traits, axis=0, weights=weights)
    scaled = ratio(centred, np.sqrt(np.average(centred**2, axis=0, weights=weights)).round(9))
    design = np.column_stack([np.ones(len(players)), scaled])
    precision = design.T * weights @ design + np.eye(design.shape[1]) / (_STYLE_SPREAD**2 * variance)
    influence = np.linalg.solve(precision, design.T * weights)
    leverage = np.einsum("pt,tp->p", design, influence)
    by_style = (design @ (influence @ won) - leverage * won) / (1 - leverage)
    return by_style + weights * skill_variance * (won - by_style)
