"""Which solver gives sound play at a decision, and the sizes that it has there."""

from tellwise.analysis.spots.spot import Spot
from tellwise.analysis.strategy.after_flop import AfterFlop
from tellwise.analysis.strategy.before_flop import BeforeFlop, preflop_totals
from tellwise.analysis.strategy.crowd import Crowd
from tellwise.analysis.strategy.line import MOST_PLAYERS, count_players
from tellwise.analysis.strategy.menu import legal_total, usual_totals
from tellwise.analysis.strategy.sound import SoundPlay
from tellwise.models.policy.node import Node


def solver_for(node: Node) -> type[SoundPlay]:
    if not node.street:
        return BeforeFlop
    return AfterFlop if count_players(node) <= MOST_PLAYERS else Crowd


def menu_totals(spot: Spot) -> list[int]:
    """Return the totals that a full solve weighs unasked, where the actor may bet or raise."""
    state = spot.node.state
    totals = usual_totals(state, rich=True) if spot.node.street else preflop_totals(spot)
    return [legal_total(state, total) for total in totals]
