"""Push or fold: the equilibrium of a table at which each player can only go all-in or fold."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from tellwise.cards.combos import CLASS_NAMES, COMBO_CLASS, N_CLASSES
from tellwise.cards.range import Range
from tellwise.errors import InputError
from tellwise.game import rules
from tellwise.game.batch import Record
from tellwise.game.hand import Hand
from tellwise.game.payoff import Payoff
from tellwise.game.play import CALL, FOLD, RAISE, Play, action_of
from tellwise.game.table import Table, make_move
from tellwise.solver.preflop import hedge
from tellwise.solver.preflop.dealing import BLIND, deal, payoff_for
from tellwise.solver.preflop.flop_values import Floats
from tellwise.solver.preflop.options import Situation, all_in_size, situation
from tellwise.solver.preflop.sound import PreflopLine, SolvedDecision
from tellwise.solver.preflop.sweep import PreflopGame, new_sweep
from tellwise.solver.preflop.tables import COMBOS, bundled_matchups
from tellwise.solver.preflop.tree import PreflopTree, grow

_GOAL_BB = 0.001
_ROUND, _MOST_ROUNDS = 60, 15  # iterations between two looks at the exploitability
_LEAST_WORK = 30_000  # nodes times iterations: small tables go on, which settles their closest hands
_TRACE = 1e-6  # of every hand makes each play, so that there are values after one that nobody makes
_PURE = 0.05  # a chance this near to 0 or 1 is rounded to it


@dataclass(frozen=True, kw_only=True)
class PushFoldDecision:
    """What one player does after some others have gone all-in and the rest have folded."""

    position: str
    after: tuple[str, ...]
    """The positions that are all-in; empty for the first one in."""
    all_in: dict[str, float]
    """For each of the 169 hands, the chance of pushing, or of calling a push."""
    margin_bb: dict[str, float]
    """What going all-in wins over folding. In prizes, a big blind stands for its share of the prize money."""
    margin_money: dict[str, float] | None
    """The same in the unit of the payouts; None in chips."""
    share: float
    """Of all combos, those that go all-in."""
    chance: float
    """That a deal gets to this decision."""

    @property
    def hands(self) -> str:
        """The hands that go all-in, written as a range: ``22+,A2s+,KQo:0.5``."""
        return Range(np.array(list(self.all_in.values()))[COMBO_CLASS]).to_text() if self.share else "nothing"


@dataclass(frozen=True, kw_only=True)
class PushFold:
    """An equilibrium of push or fold."""

    unit: Literal["chips", "prizes"]
    money_per_bb: float | None
    """In prizes, a big blind's share of the money that is still to be played for."""
    positions: tuple[str, ...]
    """In the order of play. Heads-up, the small blind is the button."""
    decisions: tuple[PushFoldDecision, ...]
    """In the order of play, and for each player from the fewest all-ins to the most."""
    exploitability_bb: tuple[float, ...]
    """What each player could gain in a deal, at most, by pushing and calling with other hands."""

    def decision(self, position: str, after: Sequence[str] = ()) -> PushFoldDecision:
        """Return the decision of a position once those in ``after`` are all-in."""
        named = [name.strip().upper() for name in (position, *after)]
        named = ["BTN" if name == "SB" and len(self.positions) == 2 else name for name in named]
        for name in named:
            if name not in self.positions:
                raise InputError(f"There is no {name} here. The positions are {', '.join(self.positions)}.")
        for each in self.decisions:
            if each.position == named[0] and set(each.after) == set(named[1:]):
                return each
        before = f"all-ins by {', '.join(named[1:])}" if after else "everyone has folded"
        raise InputError(
            f"{named[0]} has no decision after {before}. The order is {', '.join(self.positions)}."
        )


def push_fold(
    stacks: Sequence[float],
    *,
    ante: float = 0,
    big_blind_ante: float = 0,
    payouts: Sequence[float] = (),
    bounties: Sequence[float] = (),
    elsewhere: Sequence[float] = (),
) -> PushFold:
    """Solve a table of 2 to 10. Stacks and antes are in big blinds, before posting.

    ``stacks`` are in the order of play, so the big blind is last. ``ante`` is each player's. With ``payouts``
    the players play for prizes by ICM; then ``bounties`` are what knocking out each one pays, and
    ``elsewhere`` the stacks at the other tables.
    """
    hand = deal(stacks, ante=ante, big_blind_ante=big_blind_ante)
    return solve_table(hand, payoff_for(hand, payouts=payouts, bounties=bounties, elsewhere=elsewhere))


def all_in_or_fold(state: Record, now: Situation) -> list[Play]:
    """List the two plays. To go all-in is to call, where nobody could be made to pay more."""
    push = Play(RAISE, all_in_size(state, now)) if rules.can_raise(state) else Play(CALL)
    return [Play(FOLD if now.price else CALL), push]


def _game(state: Record, payoff: Payoff, *, after_fold: bool) -> tuple[PreflopTree, PreflopGame]:
    plays = all_in_or_fold(state, situation(state, BLIND))
    tree = grow(state, BLIND, plays, after_fold=after_fold, push_or_fold=True)
    game = hedge.game_of(tree, payoff, bundled_matchups(), blind=BLIND)
    # Margins are small beside an all-in pot, so steps are measured in two blinds, whatever the pot.
    return tree, game._replace(pots=np.full_like(game.pots, 2))


def _pushers(
    tree: PreflopTree, positions: Sequence[str], before: tuple[str, ...]
) -> dict[int, tuple[str, ...]]:
    """Map each decision to the positions that are all-in there."""
    after = {0: before}
    for node in np.flatnonzero(tree.actor != rules.NOBODY)[1:].tolist():
        parent = tree.parent[node]
        after[node] = after[parent] + (positions[tree.actor[parent]],) * int(node != tree.children[parent, 0])
    return after


def solve_table(hand: Hand, payoff: Payoff) -> PushFold:
    """Solve a table from ``deal``."""
    line = PreflopLine(hand)
    if not len(line):
        raise InputError("The blinds and antes put the players all-in, so nobody has a decision.")
    tree, game = _game(line.state(0), payoff, after_fold=True)
    ranges = np.ones((len(hand.seats), N_CLASSES), np.float32)
    strategy, gains = _equilibrium(game, ranges)
    order = sorted(range(len(ranges)), key=lambda seat: (seat - hand.opener) % len(ranges))
    decisions = _decisions(hand, tree, game, strategy, ranges, payoff.chip_worth * BLIND)
    place = {hand.positions[seat]: index for index, seat in enumerate(order)}
    decisions.sort(key=lambda each: (place[each.position], len(each.after), [place[at] for at in each.after]))
    return PushFold(
        unit=payoff.unit,
        money_per_bb=payoff.chip_worth * BLIND or None,
        positions=tuple(place),
        decisions=tuple(decisions),
        exploitability_bb=tuple(max(0.0, float(gains[seat])) for seat in order),
    )


def _equilibrium(game: PreflopGame, ranges: Floats) -> tuple[Floats, np.ndarray]:
    """Return the strategy as it is shown, and what each seat could gain against just that."""
    learner, sweep = hedge.new_learner(game), new_sweep(game, ranges)
    for iteration in range(1, _ROUND * _MOST_ROUNDS + 1):
        hedge.evaluate(game, learner.strategy, sweep)
        hedge.advance(game, sweep.reach, sweep.values, learner, iteration)
        if iteration % _ROUND == 0 and iteration > _ROUND:
            mean = hedge.average(game, learner)
            strategy = np.where(np.abs(mean - 0.5) > 0.5 - _PURE, mean.round(), mean.round(2))
            gains = hedge.best_response_gains(game, strategy, ranges)
            if gains.max() <= _GOAL_BB and iteration * len(game.actor) >= _LEAST_WORK:
                break
    return strategy, gains


def _decisions(
    hand: Hand, tree: PreflopTree, game: PreflopGame, strategy: Floats, ranges: Floats, worth: float
) -> list[PushFoldDecision]:
    sweep = hedge.evaluate(game, np.maximum(strategy, _TRACE), new_sweep(game, ranges))
    found = []
    for node, after in _pushers(tree, hand.positions, ()).items():
        fold, push = tree.children_of(node)
        margins = (sweep.values[push] - sweep.values[fold]).astype(float)
        found.append(
            PushFoldDecision(
                position=hand.positions[tree.actor[node]],
                after=after,
                all_in=by_hand(strategy[push], 2),
                margin_bb=by_hand(margins, 4),
                margin_money=by_hand(margins * worth, 4 - math.floor(math.log10(worth))) if worth else None,
                share=float(np.average(strategy[push], weights=COMBOS)),
                chance=float(np.average(sweep.chances[node], weights=COMBOS)),
            )
        )
    return found


def by_hand(values: np.ndarray, decimals: int) -> dict[str, float]:
    return dict(zip(CLASS_NAMES, (values.astype(float).round(decimals) + 0).tolist(), strict=True))


def subgame_at(
    hand: Hand, payoff: Payoff, solution: PushFold, decision: PushFoldDecision
) -> tuple[Hand, SolvedDecision]:
    """Return the spot at one decision of a solved table, and the equilibrium from there on."""
    chances = {(each.position, each.after): list(each.all_in.values()) for each in solution.decisions}
    positions, table, after = hand.positions, Table(hand), decision.after
    ranges = np.ones((len(positions), N_CLASSES), np.float32)
    while True:
        line, position = PreflopLine(table.spot()), positions[table.actor or 0]
        state = line.state(len(line) - 1)
        if position == decision.position:
            break
        play = all_in_or_fold(state, situation(state, BLIND))[position in after]
        if position in after:
            ranges[table.actor] = np.maximum(chances[position, after[: after.index(position)]], _TRACE)
        make_move(table, action_of(state, play).move, play.to)
    tree, game = _game(state, payoff, after_fold=payoff.unit == "prizes")
    strategy = np.zeros((len(tree.actor), N_CLASSES), np.float32)
    for node, pushers in _pushers(tree, positions, after).items():
        push = np.clip(chances[positions[tree.actor[node]], pushers], _TRACE, 1 - _TRACE)
        strategy[tree.children_of(node)] = 1 - push, push
    return table.spot(), SolvedDecision(tree, game, ranges, strategy, BLIND)
