"""The plan for a decision of push or fold, against what is known of the other players."""

import dataclasses
import functools
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from tellwise.analysis.advice.evidence import weigh_evidence
from tellwise.analysis.advice.planner import anchor_for, steps_to
from tellwise.analysis.spots.spot import Spot
from tellwise.game.payoff import Payoff
from tellwise.game.play import FOLD, Play
from tellwise.models.policy.node import Node
from tellwise.solver.preflop.response import LockableGame, RivalNode
from tellwise.solver.preflop.tables import COMBOS, ONE_COMBO
from tellwise.solver.pushfold import BLIND, PushFold, PushFoldDecision, by_hand, subgame_at

_WORTH_ASKING = 0.0005  # the chance of a decision; at rarer ones the others keep to the equilibrium


@dataclass(frozen=True, slots=True, kw_only=True)
class PushFoldRead:
    """The width of one opponent's range: for the all-in that they have made, or for calling the player's."""

    position: str
    name: str
    """Empty for a stranger."""
    behind: bool
    hands_seen: int
    share: float
    sound_share: float


@dataclass(frozen=True, slots=True, kw_only=True)
class PushFoldPlan:
    """Gain and risk are as in any plan: means over all hands."""

    unit: Literal["chips", "prizes"]
    trust: float
    all_in: dict[str, float]
    margin_bb: dict[str, float]
    """What going all-in wins over folding, against the read."""
    share: float
    gain_bb: float
    max_gain_bb: float
    risk_bb: float
    gain_money: float | None
    risk_money: float | None
    reads: tuple[PushFoldRead, ...]
    notes: tuple[str, ...]


def _locks(root: Node, nodes: list[RivalNode]) -> dict[int, NDArray[np.floating]]:
    """Whoever does not fold to an all-in is taken to go all-in too."""

    @functools.cache
    def node_after(path: tuple[Play, ...]) -> Node:
        return node_after(path[:-1]).after(path[-1], narrowing=False) if path else root

    folds = (node_after(each.path).strategy.choices[ONE_COMBO, FOLD] for each in nodes)
    return {each.node: np.array([fold, 1 - fold]).clip(0) for each, fold in zip(nodes, folds, strict=True)}


def plan_push_fold(
    dealt: Spot, payoff: Payoff, solution: PushFold, decision: PushFoldDecision, *, trust: float | None = None
) -> PushFoldPlan:
    """Answer one decision of a solved table, whose players and posts are those of ``dealt``."""
    hand, subgame = subgame_at(dealt.hand, payoff, solution, decision)
    spot = dataclasses.replace(
        dealt, hand=dataclasses.replace(dealt.hand, seats=hand.seats, actions=hand.actions)
    )
    game = LockableGame(subgame)
    # First in, real players also limp and make small raises, so the model is asked only about calling.
    nodes = [
        node
        for node in game.rival_nodes(least=_WORTH_ASKING)
        if decision.after or any(play.choice != FOLD for play in node.path)
    ]
    locks, read = _locks(spot.node, nodes), spot.node.ranges[:, ONE_COMBO]
    trust = weigh_evidence(spot, steps_to(spot)).trust if trust is None else trust
    answer, moved = game.respond(locks, trust=trust, ranges=read), 1 - anchor_for(trust)
    all_in = (1 - moved) * answer.sound_frequencies[1] + moved * answer.frequencies[1]
    most = max(0.0, answer.max_gain)
    gain, risk = moved * min(max(0.0, answer.gain), most), moved * answer.risk

    def width(
        seat: int, chances: NDArray[np.floating], sound: NDArray[np.floating], behind: bool
    ) -> PushFoldRead:
        return PushFoldRead(
            position=hand.positions[seat],
            name=spot.players[seat].name if spot.players[seat].site else "",
            behind=behind,
            hands_seen=spot.reads.hands_seen(seat),
            share=float(np.average(chances, weights=COMBOS)),
            sound_share=float(np.average(sound, weights=COMBOS)),
        )

    pushers = map(hand.positions.index, decision.after)
    reads = [width(seat, read[seat] / read[seat].max(), game.ranges[seat], False) for seat in pushers]
    reads += [
        width(node.seat, locks[node.node][1], game.sound_at(node.node)[1], True)
        for node in nodes
        if node.path[0] == game.plays[1] and set(node.path[1:]) <= {Play(FOLD)}
    ]
    return PushFoldPlan(
        unit=payoff.unit,
        trust=trust,
        all_in=by_hand(all_in, 2),
        margin_bb=by_hand((answer.model_values[1] - answer.model_values[0]) / BLIND, 4),
        share=float(np.average(all_in, weights=COMBOS)),
        gain_bb=gain / BLIND,
        max_gain_bb=most / BLIND,
        risk_bb=risk / BLIND,
        gain_money=gain * payoff.chip_worth if payoff.chip_worth else None,
        risk_money=risk * payoff.chip_worth if payoff.chip_worth else None,
        reads=tuple(reads),
        notes=tuple(spot.predict().cautions),
    )
