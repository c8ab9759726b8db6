"""The plan for a decision of push or fold, against what is known of the other players."""

from dataclasses import dataclass
from typing import Literal

from tellwise.analysis.advice.trust import Dial
from tellwise.analysis.spots.spot import Spot
from tellwise.analysis.strategy.push_fold import PushOrFold, share_of
from tellwise.analysis.strategy.sound import steps_to
from tellwise.game.payoff import Payoff
from tellwise.solver.preflop.dealing import BLIND
from tellwise.solver.pushfold import PushFold, PushFoldDecision, by_hand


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


def plan_push_fold(
    dealt: Spot, payoff: Payoff, solution: PushFold, decision: PushFoldDecision, *, trust: float | None = None
) -> PushFoldPlan:
    """Answer one decision of a solved table, whose players and posts are those of ``dealt``."""
    solved = PushOrFold(dealt, payoff, solution, decision)
    spot = solved.spot
    dial = Dial(spot, steps_to(spot), lambda: solved)
    response = dial.respond(setting := dial.setting(trust))
    gain, risk = response.gain, response.risk or 0.0
    reads = tuple(
        PushFoldRead(
            position=spot.hand.positions[seat],
            name=spot.players[seat].name if spot.players[seat].site else "",
            behind=behind,
            hands_seen=spot.reads.hands_seen(seat),
            share=share,
            sound_share=sound_share,
        )
        for seat, behind, share, sound_share in solved.widths()
    )
    return PushFoldPlan(
        unit=payoff.unit,
        trust=setting,
        all_in=by_hand(response.frequencies[1], 2),
        margin_bb=by_hand((response.values[1] - response.values[0]) / BLIND, 4),
        share=share_of(response.frequencies[1]),
        gain_bb=gain / BLIND,
        max_gain_bb=response.max_gain / BLIND,
        risk_bb=risk / BLIND,
        gain_money=gain * payoff.chip_worth if payoff.chip_worth else None,
        risk_money=risk * payoff.chip_worth if payoff.chip_worth else None,
        reads=reads,
        notes=(*dial.notes(trust), *spot.predict().cautions),
    )
