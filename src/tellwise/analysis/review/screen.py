"""Which decisions a review solves: those that may well lose much, and a random few of the others.

What is found at a decision is divided by its chance of being solved, so totals stay without bias.
"""

from collections.abc import Sequence
from typing import NamedTuple

from tellwise.analysis.strategy.sketch import is_crowded_flop
from tellwise.analysis.strategy.sound import Step
from tellwise.analysis.strategy.strong_players import as_strong
from tellwise.features.sizes import size_of
from tellwise.game.hand import Street
from tellwise.game.play import CALL, RAISE
from tellwise.game.rules import call_price, deepest_rival

MOST_THINNING = 100.0
_ALL_SOLVED = 200  # hands: a longer review is thinned

# At the most thinning, a decision is sure to be solved from so many big blinds in doubt. They follow the time
# that a solve takes, and were set on the earlier half of the hero's hands in ipoker-2022.
_PREFLOP, _LATER, _CROWDED_FLOP = 1.0, 3.0, 40.0
_EARLY_CHECK = 0.3  # for the same doubt, a check before the river loses so much less than other plays
_LEAST_DOUBT = 0.01
_USUAL_SIZE = 0.05  # of strong players' bets there
_READ_FROM_BB = (100.0, 300.0, 100.0, 40.0)  # by street, the pot from which the read is sure to be asked
_EARLY_READ_FROM_BB = 10.0  # the same before the turn in any review: there it costs most and finds least
_OFF_BY, _SELDOM_OFF_BY = 0.04, 0.06  # of the pot: how far rough ranges move the gap between two plays
_LOOK_AGAIN_FROM_BB = 3.0
_AFTER_A_CROWDED_FLOP = 4.0  # times as much, since that flop has to be solved


class Screening(NamedTuple):
    solved: float
    read: float
    """That the read is asked too. It is no larger."""


def thinning_for(hands: int) -> float:
    return min(max(1, hands // _ALL_SOLVED) ** 2, MOST_THINNING)


def screen(step: Step, combo: int, thinning: float) -> Screening:
    """A play is in doubt as far as strong players would not make it with these cards."""
    node, play = step
    state, street, seat = node.state, node.street, int(node.state["actor"])
    strategy = as_strong(node, node.ranges).strategy
    usual, paid = float(strategy.choices[combo, play.choice]), call_price(state)
    if play.choice == RAISE:
        paid = min(play.to, deepest_rival(state, seat)) - int(state["street_bet"][seat])
        usual *= min(1.0, strategy.size_frequencies.get(size_of(state, play.to), 1.0) / _USUAL_SIZE)
    in_doubt = (max(0.0, 1 - usual) ** 1.5 + _LEAST_DOUBT) * (node.pot_bb + paid / int(state["big_blind"]))
    if play.choice == CALL and not paid and street < Street.RIVER:
        in_doubt *= _EARLY_CHECK
    dear = _CROWDED_FLOP / _LATER if is_crowded_flop(step) else 1.0
    generosity = MOST_THINNING / thinning / dear
    read = min(1.0, generosity * node.pot_bb / _READ_FROM_BB[street])
    solved = min(1.0, max(read, generosity * in_doubt / (_LATER if street else _PREFLOP)))
    return Screening(solved, min(read, node.pot_bb / _EARLY_READ_FROM_BB) if street < Street.TURN else read)


def is_worth_a_closer_look(steps: Sequence[Step], behind_bb: float, thinning: float) -> bool:
    """``behind_bb`` is what the last play loses beside the best other one, by a rough solve."""
    pot_bb, least = steps[-1].node.pot_bb, _LOOK_AGAIN_FROM_BB * (thinning / MOST_THINNING) ** 0.5
    if any(map(is_crowded_flop, steps)):
        least *= _AFTER_A_CROWDED_FLOP
    return behind_bb > max(-_SELDOM_OFF_BY * pot_bb, least - _OFF_BY * pot_bb)
