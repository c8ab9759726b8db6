"""What each option at a decision earns against these players, how sure that is, and why."""

import dataclasses
import math
import time
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tellwise.analysis.advice.best_response import is_heads_up_river, river_values
from tellwise.analysis.advice.options import FAMILIAR, label, usual_plays
from tellwise.analysis.advice.simulation import Simulation, Values
from tellwise.analysis.spots.lookup import find_spot
from tellwise.analysis.spots.spot import Spot
from tellwise.analysis.spots.usual_rake import usual_rake
from tellwise.cards.card import Card, Cards, as_cards
from tellwise.cards.combos import COMBO_INDEX, N_COMBOS
from tellwise.cards.equity import equity
from tellwise.cards.range import Range, live_weights
from tellwise.errors import InputError, NotFoundError
from tellwise.features.sizes import size_of, typical_total
from tellwise.game.hand import Hand
from tellwise.game.payoff import Payoff, Rake
from tellwise.game.play import FOLD, RAISE, Play, action_of
from tellwise.game.rules import can_raise, raise_bounds
from tellwise.library.library import Library
from tellwise.models.model import Model
from tellwise.models.policy.node import Node

SECONDS = 5.0
PRECISION = 0.02
MAX_SIZES_ASKED = 12
_STREAMS, _FIRST_DEALS, _MAX_DEALS = 4, 600, 2_000_000
_EQUITY_DEALS = 40_000
_NEGLIGIBLE = 1e-3  # of the pot


@dataclass(frozen=True, slots=True, kw_only=True)
class Option:
    """One thing that the player can do, and what it is worth."""

    action: str
    """fold, check, call, bet or raise."""
    to: int
    """The player's total on this street afterwards, in chips."""
    label: str
    ev_bb: float
    """What it gains from now on, so folding is 0."""
    error_bb: float
    """Half the width of a 95% interval for the sampling error. It leaves out the model's own error."""
    close: bool
    """It is not the best option, but cannot be told from it."""
    familiar: bool
    """False for a size that players hardly use here. The model's answer is a guess, and is never best."""
    pool_ev_bb: float | None
    """``ev_bb`` if the opponents were just like the pool; None if nothing is known of them."""
    fold_chance: float | None = None
    """For a bet or raise: that everyone folds."""
    calling_range: Range | None = None
    """For a bet or raise: the hands of the first opponent to call or raise."""
    equity_when_called: float | None = None
    best_with: Range | None = None
    """Heads-up on the river: the part of the player's own range with which this is best."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Advice:
    """The options at one decision. Fields that end in ``_bb`` are in big blinds."""

    seat: int
    cards: tuple[Card, ...]
    board: tuple[Card, ...]
    pot_bb: float
    equity: float
    """The share of a showdown against the ranges of all who are still in."""
    exact: bool
    deals: int
    """How many were simulated; 0 if ``exact``."""
    rake: Rake
    options: tuple[Option, ...]
    best: int
    """An index into ``options``."""
    pool_best: int | None
    """The best if the opponents were just like the pool. It differs from ``best`` only beyond doubt."""
    notes: tuple[str, ...]
    """Sentences on ties, on what the choice rests on, and on what the model has not seen."""


def advise(
    library: Library,
    hand: Hand | str,
    step: int | None = None,
    *,
    site: str | None = None,
    cards: Cards | None = None,
    sizes: Sequence[float] = (),
    rake: Rake | None = None,
    model: Model | None = None,
    seconds: float = SECONDS,
    precision: float = PRECISION,
    seed: int = 0,
) -> Advice:
    """Advise on decision ``step`` of a stored hand, given by its id, or on the last of a spot.

    ``cards`` are by default those on record for the player to act, and ``rake`` is what earlier hands on
    the site suggest. ``sizes`` are further totals to bet or raise to, in the table's own unit.

    A simulation stops once every error is within ``precision`` times the pot, or after about ``seconds``.
    Only the first way of stopping gives the same figures each time.
    """
    spot = find_spot(library, hand, site=site, model=model).at(step)
    record = spot.hand
    if isinstance(hand, str) and (step is None or not 0 <= step < len(record.decisions)):
        raise NotFoundError(_steps_of(record))
    if spot.node.actor is None:
        raise InputError("The betting is over, so there is nothing to decide.")
    seat = record.seats[spot.node.actor]
    if cards is None and len(seat.cards) < 2:
        raise InputError(f"{seat.name} is to act, and their cards are not on record. Give them with `cards`.")
    if not all(map(math.isfinite, sizes)):
        raise InputError("A size must be a number.")
    return advise_at(
        spot.with_rake(usual_rake(library, record, position=spot.position) if rake is None else rake),
        seat.cards if cards is None else cards,
        sizes=[round(size * 10**record.decimals) for size in sizes],
        seconds=seconds,
        precision=precision,
        seed=seed,
    )


def advise_at(
    spot: Spot,
    cards: Cards,
    *,
    sizes: Sequence[int] = (),
    seconds: float = SECONDS,
    precision: float = PRECISION,
    seed: int = 0,
) -> Advice:
    """``advise`` the actor of a spot. ``sizes`` are in chips."""
    if not (seconds > 0 and precision >= 0):
        raise InputError("The time must be above 0, and the precision 0 or more.")
    prediction, node = spot.predict(), spot.node
    cards, board = as_cards(cards, node.board.cards)
    if len(cards) != 2:
        raise InputError(f"A player holds two cards, not {len(cards)}.")
    seat, rivals, pot_bb = prediction.seat, node.rivals, node.pot_bb
    usual = spot.like_the_pool().node
    plays = sorted({*usual_plays(usual), *_asked(spot, sizes)})
    familiar = np.array([_is_familiar(usual, play) for play in plays])

    known = any(map(spot.reads.hands_seen, rivals))
    valuation = _Valuation(cards, plays, familiar, spot.payoff(whole_chips=True), seed)
    values, deals, by_combo = valuation.values(node, seconds * (0.7 if known else 1), precision * pot_bb)
    best, pool_values, pool_best = _best(values, familiar), None, None
    close = values.means[best] - values.means <= values.errors_against(best) + _NEGLIGIBLE * pot_bb
    if known:
        pool_values, _, _ = valuation.values(
            spot.like_the_pool(keep=seat).node, seconds * 0.3, 2 * precision * pot_bb
        )
        pool_best = _best(pool_values, familiar)
        lead = pool_values.means[pool_best] - pool_values.means[best]
        if lead <= pool_values.errors_against(best)[pool_best] + _NEGLIGIBLE * pot_bb:
            pool_best = best

    options = []
    for index, play in enumerate(plays):
        action = action_of(node.state, play)
        option = Option(
            action=action.move.name.lower(),
            to=action.to,
            label=label(spot.hand, action),
            ev_bb=float(values.means[index]),
            error_bb=float(values.errors[index]),
            close=bool(close[index] and familiar[index] and index != best),
            familiar=bool(familiar[index]),
            pool_ev_bb=None if pool_values is None else float(pool_values.means[index]),
            best_with=None if by_combo is None else Range(node.ranges[seat] * (by_combo == index)),
        )
        options.append(_with_answers(option, node, play, cards) if play.choice == RAISE else option)
    return Advice(
        seat=seat,
        cards=cards,
        board=board,
        pot_bb=pot_bb,
        equity=_equity(cards, [Range(node.ranges[rival]) for rival in rivals], board),
        exact=by_combo is not None,
        deals=deals,
        rake=spot.rake,
        options=tuple(options),
        best=best,
        pool_best=pool_best,
        notes=(*_notes(options, best, pool_best), *prediction.cautions, *spot.notes),
    )


@dataclass(frozen=True, slots=True)
class _Valuation:
    """The plays to value, and all that must be alike against these players and against the pool."""

    cards: tuple[Card, ...]
    plays: list[Play]
    familiar: NDArray[np.bool_]
    payoff: Payoff
    seed: int

    def values(
        self, node: Node, seconds: float, error_bb: float
    ) -> tuple[Values, int, NDArray[np.intp] | None]:
        """Return the values, the deals simulated and, where it is exact, the best play of every combo."""
        if is_heads_up_river(node):
            table = river_values(node, self.plays, self.payoff)
            values = Values(table[:, COMBO_INDEX[self.cards]], np.zeros((len(table), len(table))))
            return values, 0, np.where(self.familiar[:, None], np.nan_to_num(table), -np.inf).argmax(axis=0)
        simulation = Simulation(
            node, self.cards, self.plays, payoff=self.payoff, seed=self.seed, streams=_STREAMS
        )
        simulation.run(_STREAMS)  # compiling, the first time, is not part of the time allowed
        start, values = time.perf_counter(), simulation.run(_FIRST_DEALS)
        while (error := values.errors[self.familiar].max()) > error_bb and simulation.deals < _MAX_DEALS:
            spent, done = time.perf_counter() - start, simulation.deals
            needed = done * (1.05 * (error / error_bb) ** 2 - 1) if error_bb else done
            more = min(max(needed, _FIRST_DEALS / 3), done)
            affordable = done * (seconds / spent - 1)
            if affordable < min(more, done / 10):
                break
            values = simulation.run(int(min(more, affordable)))
        return values, simulation.deals, None


def _best(values: Values, familiar: NDArray[np.bool_]) -> int:
    return int(np.where(familiar, values.means, -np.inf).argmax())


def _steps_of(hand: Hand) -> str:
    known = [
        str(step) for step, action in enumerate(hand.decisions) if len(hand.seats[action.seat].cards) == 2
    ]
    if not hand.decisions:
        return f"Nobody had a decision to take in hand {hand.hand_id}."
    steps = f"Give a step from 0 to {len(hand.decisions) - 1} of hand {hand.hand_id}."
    return f"{steps} The player's cards are known at: {', '.join(known) or 'none'}."


def _asked(spot: Spot, sizes: Sequence[int]) -> list[Play]:
    state = spot.node.state
    if sizes and not can_raise(state):
        raise InputError("No bet or raise is allowed here.")
    if len(sizes) > MAX_SIZES_ASKED:
        raise InputError(f"Ask for at most {MAX_SIZES_ASKED} sizes at once.")
    low, high = raise_bounds(state)
    for size in sizes:
        if not low <= size <= high:
            least, most, asked = map(spot.hand.amount, (low, high, size))
            raise InputError(f"A bet or raise must be to between {least} and {most}, not {asked}.")
    return [Play(RAISE, size) for size in sizes]


def _is_familiar(usual: Node, play: Play) -> bool:
    frequencies = usual.strategy.size_frequencies
    if play.choice != RAISE or not frequencies:
        return True
    return any(
        size == size_of(usual.state, play.to) or typical_total(usual.state, size) == play.to
        for size, frequency in frequencies.items()
        if frequency >= FAMILIAR
    )


def _equity(cards: tuple[Card, ...], against: list[Range], board: tuple[Card, ...]) -> float:
    own = np.zeros(N_COMBOS)
    own[COMBO_INDEX[cards]] = 1
    exact = len(against) == 1 and bool(board)
    return equity([Range(own), *against], board, samples=None if exact else _EQUITY_DEALS).equities[0]


def _with_answers(option: Option, node: Node, play: Play, cards: tuple[Card, ...]) -> Option:
    """Add how the others answer a bet or raise, by letting each in turn fold to it."""
    board, all_fold, calling = node.board.cards, 1.0, np.zeros(N_COMBOS)
    after = node.after(play, narrowing=False)
    while after.actor not in (None, node.actor):
        folds = after.strategy.choices[:, FOLD]
        weights = live_weights(Range(after.ranges[after.actor]), cards)
        calling += all_fold * weights * (1 - folds)
        all_fold *= float(weights @ folds)
        after = after.after(Play(FOLD), narrowing=False)
    called_by = Range(calling).normalized()
    return dataclasses.replace(
        option,
        fold_chance=all_fold,
        calling_range=called_by,
        equity_when_called=_equity(cards, [called_by], board),
    )


def _notes(options: list[Option], best: int, pool_best: int | None) -> list[str]:
    notes, chosen = [], options[best].label
    if close := [f'"{option.label}"' for option in options if option.close]:
        notes.append(f'Too close to tell from "{chosen}": {", ".join(close)}.')
    if pool_best is None:
        notes.append(
            "No earlier hand of these opponents is known, so this is advice against unknown players."
        )
    elif pool_best != best:
        notes.append(f'This rests on the read: against the pool, "{options[pool_best].label}" would be best.')
    notes += [
        f"Players hardly ever {option.label} here, so its value is a guess and it is not recommended."
        for option in options
        if not option.familiar
    ]
    return notes
