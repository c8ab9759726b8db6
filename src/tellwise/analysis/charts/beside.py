"""Real play beside a chart: the user's own hands from its spot, or the model's read of a player there."""

import dataclasses
from dataclasses import dataclass
from typing import Literal

import numpy as np
import polars as pl
from numpy.typing import NDArray

from tellwise.analysis.charts.chart import Charting
from tellwise.analysis.research.rows import PartLines, decision_lines
from tellwise.analysis.spots.spot import Spot
from tellwise.analysis.stats.store import counts_of
from tellwise.cards.combos import CLASS_NAMES, N_CLASSES
from tellwise.errors import InputError
from tellwise.game.batch import HandBatch, Record
from tellwise.game.hand import MAX_SEATS, POSITIONS, Move, Street, position_names
from tellwise.game.play import CALL, FOLD, RAISE, Play, action_of
from tellwise.library.library import Library, segments_of
from tellwise.library.questions.lines import FIRST_BET
from tellwise.solver.preflop.tables import COMBOS, ONE_COMBO

_NEAR_DEPTH, _DEEP = 1.3, 150  # stacks within this ratio play alike, as do all beyond so many big blinds
_MIXED_IN = 0.05  # a choice that sound play makes this often with a hand costs nothing
_NOTICED, _MARKED = 0.005, 0.02  # of the pot: the least loss that counts, and that marks a hand
_COSTLIEST = 8


@dataclass(frozen=True, slots=True, kw_only=True)
class HandBeside:
    weight: float
    """The times that it was held; in a read, its weight in the range, where the likeliest has 1."""
    choices: tuple[float, ...]
    """The shares of fold, check or call, and raise."""
    loss_bb: float
    """What that loses against sound play, each time that the hand is held."""
    differs: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class CostlyHand:
    site: str
    hand_id: str
    step: int
    hand: str
    choice: str
    sound_choice: str
    loss_bb: float


@dataclass(frozen=True, slots=True, kw_only=True)
class BesideChart:
    """How a player's play at a chart's decision differs from it, priced by the chart's values."""

    source: Literal["hands", "read"]
    decisions: int
    """How many were found; for a read, how many hands of the player are known."""
    depth_bb: tuple[float, float | None] | None
    """The effective stacks that were taken to be alike; None for a read."""
    choices: tuple[float, ...]
    """The shares of fold, check or call, and raise."""
    sound_choices: tuple[float, ...]
    """Those of sound play with the same cards."""
    loss_bb: float
    """The mean of a decision."""
    hands: dict[str, HandBeside]
    costliest: tuple[CostlyHand, ...] = ()


def _decision_of(charting: Charting) -> Record:
    if charting.state is None:
        raise InputError("The betting before the flop is over, so there is nothing to compare.")
    return charting.state


class _Prices:
    """A chart's plays, with the limp that it may lack. ``losses`` are ``[play, hand]``."""

    def __init__(self, charting: Charting, *, limp: bool) -> None:
        self.state = _decision_of(charting)
        self.plays, self.frequencies = list(charting.plays), charting.frequencies
        self.losses = (charting.values.max(axis=0) - charting.values) * (self.frequencies < _MIXED_IN)
        if limp and Play(CALL) not in self.plays:
            self.plays.insert(1, Play(CALL))
            values = charting.solve(self.plays)[1]
            self.losses = np.insert(self.losses, 1, values.max(axis=0) - values[1], axis=0)
            self.frequencies = np.insert(self.frequencies, 1, 0, axis=0)
        self.pot = charting.chart.pot_bb
        self.losses[self.losses < _NOTICED * self.pot] = 0
        self.choices = np.eye(3)[[play.choice for play in self.plays]].T

    def beside(self, made: NDArray[np.float64], weights: NDArray[np.float64], **about: object) -> BesideChart:
        """``made[play, hand]`` is how much of the range is each hand making each play."""
        held = made.sum(axis=0)
        chances, shares = made / held.clip(1e-30), held / (held.sum() or 1)
        choices, losses = self.choices @ chances, (chances * self.losses).sum(axis=0)
        hands = {
            CLASS_NAMES[hand]: HandBeside(
                weight=float(weights[hand]),
                choices=tuple(choices[:, hand].round(4).tolist()),
                loss_bb=round(float(losses[hand]), 4),
                differs=bool(losses[hand] >= _MARKED * self.pot),
            )
            for hand in np.flatnonzero(weights)
        }
        return BesideChart(
            **about,  # type: ignore[arg-type]
            choices=tuple((choices @ shares).tolist()),
            sound_choices=tuple((self.choices @ self.frequencies @ shares).tolist()),
            loss_bb=float(losses @ shares),
            hands=hands,
        )


def read_beside(charting: Charting, spot: Spot) -> BesideChart:
    """Compare the read of the player to act in ``spot``, over the range that the model gives them."""
    prices, node = _Prices(charting, limp=True), spot.node
    seat = int(node.state["actor"])
    held = node.ranges[seat, ONE_COMBO] / node.ranges[seat].max()
    made = node.strategy.over(prices.plays)[:, ONE_COMBO] * held * COMBOS
    seen = spot.reads.hands_seen(seat)
    return prices.beside(made, held.round(2), source="read", decisions=seen, depth_bb=None)


def own_hands_beside(library: Library, charting: Charting, *, tournament: bool | None) -> BesideChart:
    """Compare the hero's decisions after the same line, in the same seats, at about the same depth."""
    rows, depths = _own_decisions(library, charting, tournament)
    digits, sizes, held = (rows[name].to_numpy() for name in ("digit", "size", "holding"))
    choices = np.where(digits >= FIRST_BET, RAISE, np.where(digits == Move.FOLD + 1, FOLD, CALL))
    prices = _Prices(charting, limp=bool((choices == CALL).any()))
    # The nearest play: of the same choice if there is one, and then by the ratio of sizes.
    offered = np.array(prices.plays) / [1, charting.spot.hand.big_blind]
    apart = np.abs(np.log(sizes.clip(1)[:, None] / offered[:, 1].clip(1)))
    plays = (100 * np.abs(choices[:, None] - offered[:, 0]) + apart).argmin(axis=1)
    made = np.zeros((len(prices.plays), N_CLASSES))
    np.add.at(made, (plays, held), 1)

    def named(play: int) -> str:
        action = action_of(prices.state, prices.plays[play])
        return "all-in" if action.all_in and action.move == Move.RAISE else action.move.name.lower()

    losses, counts = prices.losses[plays, held], counts_of(library)
    costliest = tuple(
        CostlyHand(
            **counts.hand_at(rows["hand"][at]),
            step=rows["step"][at],
            hand=CLASS_NAMES[held[at]],
            choice=named(plays[at]),
            sound_choice=named(int(prices.frequencies[:, held[at]].argmax())),
            loss_bb=float(losses[at]),
        )
        for at in _costliest(losses, plays * N_CLASSES + held)
    )
    about = {"source": "hands", "decisions": len(rows), "depth_bb": depths, "costliest": costliest}
    return prices.beside(made, made.sum(axis=0), **about)


def _costliest(losses: NDArray[np.float64], kinds: NDArray[np.intp]) -> list[int]:
    """Return the latest decision of each of the kinds that cost most."""
    latest = len(kinds) - 1 - np.unique(kinds[::-1], return_index=True)[1]
    return sorted(latest[losses[latest] > 0].tolist(), key=lambda at: -losses[at])[:_COSTLIEST]


def _own_decisions(
    library: Library, charting: Charting, tournament: bool | None
) -> tuple[pl.DataFrame, tuple[float, float | None]]:
    hand, state = charting.spot.hand, _decision_of(charting)
    # The spot's own row says what to look for. Any move will do to give it one.
    finished = dataclasses.replace(hand, actions=(*hand.actions, action_of(state, Play(CALL))))
    wanted = decision_lines(HandBatch.of([finished]))[1].row(-1, named=True)
    low, high = min(wanted["depth"], _DEEP) / _NEAR_DEPTH, wanted["depth"] * _NEAR_DEPTH
    alike = pl.col("depth").is_between(low, np.inf if high > _DEEP else high) & (pl.col("combo") >= 0)
    for name in ("preflop", "raises", "opponents"):
        alike &= pl.col(name) == wanted[name]
    seated = pl.col("hero") & (pl.col("structure") == int(hand.structure))
    seated &= pl.lit(value=True) if tournament is None else pl.col("tournament") == tournament
    seats = _same_seats(hand.positions, wanted["seat"], wanted["against"])
    found = [pl.DataFrame(schema={"hand": int, "step": int, "digit": int, "size": float, "holding": int})]
    for segment in segments_of(library):
        part = PartLines(segment)
        own = part.seatings().with_row_index("seating").filter(seated).join(seats, on=["players", "position"])
        if len(own):
            rows = (
                part.decisions(Street.PREFLOP).filter(alike).join(own, on=["seating", "against"], how="semi")
            )
            found.append(
                rows.select(found[0].columns)
                .cast(found[0].schema)
                .with_columns(pl.col("hand") + segment.start)
            )
    return pl.concat(found).sort("hand"), (low, None if high > _DEEP else high)


def _same_seats(positions: tuple[str, ...], seat: int, against: int) -> pl.DataFrame:
    """List the ``players``, ``position`` and ``against`` at which the two sit as far from the button."""
    rival = None if against < 0 else positions.index(POSITIONS[against])
    rows = []
    for count in range(3, MAX_SEATS + 1) if len(positions) > 2 else (2,):
        names = position_names(count)
        own, other = (at if at is None or at < 2 else at + count - len(positions) for at in (seat, rival))
        if all(moved is None or moved >= min(at or 0, 2) for at, moved in ((seat, own), (rival, other))):
            rows.append(
                (
                    count,
                    POSITIONS.index(names[own or 0]),
                    -1 if other is None else POSITIONS.index(names[other]),
                )
            )
    return pl.DataFrame(rows, dict.fromkeys(("players", "position", "against"), pl.Int8), orient="row")
