"""A chart: what sound play does with each starting hand at one decision before the flop."""

import dataclasses
import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from tellwise.analysis.advice.options import play_fields
from tellwise.analysis.spots.spot import Spot
from tellwise.analysis.spots.what_if import fit_of, what_if, write_line, write_raise
from tellwise.analysis.strategy.before_flop import preflop_line
from tellwise.cards.combos import CLASS_NAMES, COMBO_CLASS
from tellwise.cards.range import Range
from tellwise.errors import InputError
from tellwise.features.history import History
from tellwise.game.batch import Record
from tellwise.game.hand import Hand
from tellwise.game.notation import read_tokens
from tellwise.game.payoff import Rake
from tellwise.game.play import CALL, FOLD, RAISE, Play, make_play
from tellwise.models.model import Model
from tellwise.solver.preflop.dealing import deal, payoff_for
from tellwise.solver.preflop.sound import plays_at
from tellwise.solver.preflop.tables import COMBOS
from tellwise.solver.preflop.tree import betting_goes_on

_HELD = 0.005  # of the likeliest hand's weight: the others are in a range by a slip alone
_MOST_RAKE = 0.5


@dataclass(frozen=True, slots=True, kw_only=True)
class ChartAction:
    """One thing that a player can do at a turn."""

    action: str
    """fold, check, call or raise."""
    label: str
    to_bb: float
    all_in: bool
    line: str
    """The line that ends with this action."""
    frequency: float | None
    """Over the whole range; None at any decision but the chart's own."""


@dataclass(frozen=True, slots=True, kw_only=True)
class ChartTurn:
    """One player's turn to act."""

    position: str
    stack_bb: float
    """What they have behind."""
    line: str
    """The line that leads here."""
    actions: tuple[ChartAction, ...]
    taken: int | None
    """The index of the action that the line takes."""


@dataclass(frozen=True, slots=True, kw_only=True)
class ChartHand:
    """What one starting hand does in a chart, for each of its actions."""

    weight: float
    """How much of the hand gets here, where the likeliest has 1."""
    strategy: tuple[float, ...]
    """The chance of each action."""
    values_bb: tuple[float, ...]
    """What each action gains from now on against sound play, so folding is 0."""


@dataclass(frozen=True, slots=True, kw_only=True)
class PreflopChart:
    """Sound play after a line before the flop."""

    line: str
    position: str | None
    """Who is to act; None once the betting before the flop is over. Then there are no actions or hands."""
    pot_bb: float
    unit: Literal["chips", "prizes"]
    money_per_bb: float | None
    """In prizes, the money that a big blind of any value stands for."""
    actions: tuple[ChartAction, ...]
    hands: dict[str, ChartHand]
    """All 169, whether they get here or not."""
    ranges: dict[str, str]
    """By position, the range of each player who has acted and is still in."""
    turns: tuple[ChartTurn, ...]
    """Those of the line, the chart's own, and those that follow if each player folds."""
    notes: tuple[str, ...]


def preflop_chart(
    stacks: Sequence[float],
    line: str = "",
    *,
    ante: float = 0,
    big_blind_ante: float = 0,
    rake: float = 0,
    rake_cap: float = math.inf,
    payouts: Sequence[float] = (),
    bounties: Sequence[float] = (),
    elsewhere: Sequence[float] = (),
) -> PreflopChart:
    """Solve a decision at a no-limit table of 2 to 10, after a ``line`` such as ``f, f, r2.5, c``.

    Amounts are in big blinds, and the table is as ``push_fold`` takes it. ``rake`` is a share of each pot
    that sees a flop.
    """
    hand = deal(stacks, ante=ante, big_blind_ante=big_blind_ante)
    spot = Spot.of(after_line(hand, line), History(), Model.bundled())
    return Charting(
        played_for(
            spot, rake=rake, rake_cap=rake_cap, payouts=payouts, bounties=bounties, elsewhere=elsewhere
        )
    ).chart


def played_for(
    spot: Spot,
    *,
    rake: float,
    rake_cap: float,
    payouts: Sequence[float],
    bounties: Sequence[float],
    elsewhere: Sequence[float],
) -> Spot:
    """Give a dealt table its rake or its prizes."""
    if not 0 <= rake <= _MOST_RAKE:
        raise InputError(f"The `rake` must be from 0 to {_MOST_RAKE:.0%} of the pot, not {rake:.0%}.")
    if rake and len(payouts):
        raise InputError("A tournament's pots are not raked. Give the `rake` or the `payouts`, not both.")
    payoff = payoff_for(spot.hand, payouts=payouts, bounties=bounties, elsewhere=elsewhere)
    return dataclasses.replace(spot, rake=Rake(rake, rake_cap), prizes=payoff if len(payouts) else None)


def after_line(hand: Hand, line: str) -> Hand:
    """Play a line from the start of a hand. A chart refuses one that the rules would change."""
    spot = what_if(hand, line=[line], hero=0, cards=(), board=())
    fit, moves = fit_of(spot, [line]), [token.text for token in read_tokens(line)]
    for step in fit.changed:
        action = spot.decisions[step]
        raise InputError(
            f"{spot.positions[action.seat]} cannot play {moves[fit.origins[step]]!r}, move {step + 1} of the "
            f"line. The nearest that the rules allow is {write_line(spot)[step]}."
        )
    if fit.left_out:
        raise InputError(
            f"The betting before the flop is over before move {len(spot.decisions) + 1} of the line."
        )
    return spot


class Charting:
    """The chart at the end of a spot's hand. Arrays are ``[play, hand]``, and values are in big blinds."""

    def __init__(self, spot: Spot) -> None:
        self.spot, self.step, self._line = spot, len(spot.hand.decisions), preflop_line(spot)
        self.state = self._line.state(self.step) if self.step < len(self._line) else None
        self.plays = [] if self.state is None else self._line.usual_plays(self.step)
        self.frequencies, self.values = (
            self.solve(self.plays) if self.plays else np.zeros((2, 0, len(COMBOS)))
        )
        ranges = self._line.ranges()
        self.ranges = ranges * (ranges >= _HELD)

    def solve(self, plays: list[Play]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        frequencies, values = self._line.solve(self.step, plays).root()
        return frequencies, values / self.spot.hand.big_blind

    @functools.cached_property
    def chart(self) -> PreflopChart:
        spot, hand, turns = self.spot, self.spot.hand, self._turns()
        moved = {action.seat: action.move.name for action in hand.decisions}
        hands = {}
        if self.state is not None:
            rows = self.ranges[self.state["actor"]], self.frequencies.T, self.values.T
            hands = {
                name: ChartHand(weight=weight, strategy=tuple(strategy), values_bb=tuple(values))
                for name, weight, strategy, values in zip(
                    CLASS_NAMES, *((each.round(4) + 0).tolist() for each in rows), strict=True
                )
            }
        return PreflopChart(
            line=",".join(write_line(hand)),
            position=turns[self.step].position if hands else None,
            pot_bb=(sum(seat.put_in for seat in hand.seats) + hand.house_added) / hand.big_blind,
            unit=spot.payoff().unit,
            money_per_bb=spot.money(),
            actions=turns[self.step].actions if hands else (),
            hands=hands,
            ranges={
                hand.positions[seat]: Range(self.ranges[seat, COMBO_CLASS].round(2)).to_text()
                for seat, move in moved.items()
                if move != "FOLD"
            },
            turns=turns,
            notes=spot.notes,
        )

    def _turns(self) -> tuple[ChartTurn, ...]:
        moves, line = write_line(self.spot.hand), self._line
        turns = [self._turn(line.state(step), moves[:step], line.played(step)) for step in range(len(line))]
        if self.state is not None:
            state = self.state.copy()
            while plays_at(state, self._line.blind)[0].choice == FOLD:
                make_play(state, FOLD, 0)
                if not betting_goes_on(state):
                    break
                turns.append(self._turn(state, moves := [*moves, "f"], None))
        return tuple(turns)

    def _turn(self, state: Record, before: list[str], played: Play | None) -> ChartTurn:
        hand, seat = self.spot.hand, int(state["actor"])
        plays = sorted({*plays_at(state, self._line.blind), *([played] if played else [])})
        frequencies: list[float | None] = [None] * len(plays)
        if len(before) == self.step:
            shares = self.ranges[seat] * COMBOS
            frequencies = (self.frequencies @ shares / shares.sum()).tolist()

        def action(play: Play, frequency: float | None) -> ChartAction:
            fields = play_fields(state, play)
            move = write_raise(hand, play.to) if play.choice == RAISE else "c" if play.choice == CALL else "f"
            shown = {name: fields[name] for name in ("action", "label", "to_bb", "all_in")}
            return ChartAction(**shown, line=",".join([*before, move]), frequency=frequency)

        return ChartTurn(
            position=hand.positions[seat],
            stack_bb=int(state["stack"][seat]) / hand.big_blind,
            line=",".join(before),
            actions=tuple(map(action, plays, frequencies)),
            taken=plays.index(played) if played else None,
        )
