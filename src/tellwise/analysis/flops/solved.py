"""A spot of the solver, in sound play on each flop or on each next card."""

import dataclasses
import functools
import json
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from tellwise.analysis.flops.boards import ALL_FLOPS, Board, chance_of, representative_flops
from tellwise.analysis.flops.records import FlopAction
from tellwise.analysis.flops.study import BoardDecision, SolvedBoard
from tellwise.analysis.spots.spot import Spot
from tellwise.analysis.spots.street_game import street_game
from tellwise.analysis.strategy.before_flop import preflop_ranges
from tellwise.cards.card import CARD_NAMES, as_cards, format_cards
from tellwise.cards.combos import COMBO_CLASS, COMBO_MASKS, N_CLASSES, Weights
from tellwise.cards.evaluator import card_mask
from tellwise.cards.range import Range
from tellwise.errors import InputError
from tellwise.files import digest
from tellwise.game.hand import Structure
from tellwise.game.notation import read_tokens
from tellwise.game.rules import NOBODY
from tellwise.solver.boards import Sample
from tellwise.solver.cfr import Goal
from tellwise.solver.equities import equities_of
from tellwise.solver.layout import Layout, lay_out
from tellwise.solver.line import amount, follow_line, moves_at, steps_at
from tellwise.solver.locks import lay_out_spot
from tellwise.solver.solution import Solution, locks_of, values_of
from tellwise.solver.spot import PostflopSpot, cards_of, chip_of, players_of, ranges_of, tree_of
from tellwise.solver.stages import solve_in_stages
from tellwise.solver.traversal import EVALUATE
from tellwise.solver.tree import Tree, TreeNode
from tellwise.solver.walk import Place

SAMPLES = {2: Sample(13, 7, coarse=True), 3: Sample(13, 4, coarse=True)}
"""By the number of players. ``benchmarks/flops.py`` gives the cost and the error."""
_LOOSER = 2  # on the accuracy of a sampled flop: beyond that, the sample is the larger error
_HELD = 0.005  # of the likeliest hand's weight: the others are in a sound range by a slip alone


@dataclass(frozen=True, kw_only=True, eq=False)
class SolverStudy:
    """A ``Study``. Make one with ``of_flops`` or ``of_next_card``."""

    spot: PostflopSpot
    goal: Goal
    exact: bool
    """Whether a flop is solved on every turn and river."""
    locks: Mapping[str, ArrayLike]
    before: tuple[str, ...] = ()
    """The line that leads to the next card; none for flops."""
    reach: tuple[Weights, ...] = ()
    """The ranges after it."""

    @classmethod
    def of_flops(
        cls, spot: PostflopSpot, goal: Goal, *, exact: bool, locks: Mapping[str, ArrayLike] | None = None
    ) -> Self:
        """The spot's own board plays no part."""
        goal.check()
        (board,) = as_cards(spot.board)
        ranges = [_before_the_board(each, board) for each in ranges_of(spot)]
        flop = next((each for each in representative_flops(ALL_FLOPS) if chance_of(each, ranges)), None)
        if flop is None:
            raise InputError("The ranges cannot meet: however they are dealt, two hands share a card.")
        changes: dict[str, Any] = dict(zip(players_of(spot), map(Range, ranges), strict=True))
        spot = dataclasses.replace(spot, board=flop, **changes)
        study = cls(spot=spot, goal=goal, exact=exact, locks=dict(locks or {}))
        study.lay_out(flop)
        return study

    @classmethod
    def of_next_card(cls, solution: Solution, line: str, goal: Goal) -> tuple[Self, str]:
        """Go over the last card that is due in a line. Also return the rest of the line."""
        goal.check()
        before, rest = cls.split_line(solution.spot, line)
        node = solution.node(before)
        study = cls(
            spot=solution.spot,
            goal=goal,
            exact=not solution.approximate,
            locks=locks_of(solution),
            before=node.line,
            reach=tuple(each.weights for each in node.ranges),
        )
        return study, rest

    @staticmethod
    def split_line(spot: PostflopSpot, line: str) -> tuple[list[str], str]:
        """Part a line where it leaves out a card."""
        tokens, root, board = read_tokens(line), tree_of(spot).root, cards_of(spot)
        texts, node = [token.text for token in tokens], root
        for index, token in enumerate([*tokens, None]):
            if not node.plays and node.state["actor"] != NOBODY and (token is None or token.card is None):
                return texts[:index], ", ".join(texts[index:])
            if token:
                node = _end_of(follow_line(root, board, texts[: index + 1], chip_of(spot)))
        raise InputError("The line must go on until the next card is due, as “check, check” does.")

    @classmethod
    def of_recipe(cls, recipe: Mapping[str, Any]) -> Self:
        fields = dict(recipe["spot"])
        fields |= {"structure": Structure(fields["structure"]), "rake_cap": _or_infinite(fields["rake_cap"])}
        fields |= {player: Range(np.array(each)) for player, each in recipe["ranges"].items()}
        accuracy, seconds, iterations = recipe["goal"]
        return cls(
            spot=PostflopSpot(**fields),
            goal=Goal(accuracy, _or_infinite(seconds), iterations),
            exact=recipe["exact"],
            locks={line: np.array(each) for line, each in recipe["locks"].items()},
            before=tuple(recipe["before"]),
            reach=tuple(map(np.array, recipe["reach"])),
        )

    @property
    def recipe(self) -> dict[str, Any]:
        spot, players = self.spot, players_of(self.spot)
        fields = {each.name: getattr(spot, each.name) for each in dataclasses.fields(spot)}
        fields |= {"board": cards_of(spot), "sizes": dict(spot.sizes), **dict.fromkeys(players)}
        recipe = vars(self) | {"spot": fields, "ranges": dict(zip(players, ranges_of(spot), strict=True))}
        kept = {name: recipe[name] for name in ("ranges", *(each.name for each in dataclasses.fields(self)))}
        text = json.dumps(kept, default=lambda value: np.asarray(value).tolist())
        return dict(json.loads(text, parse_constant=lambda _: None))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SolverStudy) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    @functools.cached_property
    def key(self) -> str:
        rough = [(each / each.max()).round(2).tolist() for each in self.reach]  # threads differ in rounding
        return digest(json.dumps(self.recipe | {"reach": rough}, sort_keys=True).encode())

    @property
    def title(self) -> str:
        spot = self.spot
        sizes = " against ".join(f"{each.sum():,.0f}" for each in ranges_of(spot))
        where = f"after {', '.join(self.before)}" if self.before else f"{sizes} combos"
        return f"Sound play, pot {spot.pot:g}, stack {spot.stack:g}, {where}"

    @property
    def dealt(self) -> Board:
        later = [CARD_NAMES.index(step) for step in self.before if step in CARD_NAMES]
        return (*cards_of(self.spot), *later) if self.before else ()

    @functools.cached_property
    def ranges(self) -> list[Weights]:
        return list(self.reach) or ranges_of(self.spot)

    def steps(self, line: str) -> tuple[str, ...]:
        """Spell a line from the start of the street as the tree does. A decision must follow it."""
        root, chip = _shared_tree(self).root, chip_of(self.spot)
        path = follow_line(root, self.dealt, line, chip)
        if not all(node.plays and node.children[choice].plays for node, choice in path):
            raise InputError(f"Nobody is left to act on this street after {line!r}.")
        return tuple(steps_at(node, chip)[choice] for node, choice in path)

    def lay_out(self, board: Board) -> Layout:
        sample = None if self.exact or self.before else SAMPLES[len(players_of(self.spot))]
        if self.locks and not self.before:
            return lay_out_spot(dataclasses.replace(self.spot, board=board), self.locks, sample)
        return lay_out(_shared_tree(self), board, self.ranges, sample=sample)

    def solve(self, board: Board) -> SolvedBoard:
        accuracy = self.goal.accuracy * (1 if self.exact or self.before else _LOOSER)
        minimiser = solve_in_stages(self.lay_out(board), self.goal._replace(accuracy=accuracy), threads=1)
        engine, chip = minimiser.engine, chip_of(self.spot)
        root, players = Place.root(engine), players_of(self.spot)
        values = values_of(engine, minimiser.values(EVALUATE), chip)
        left = [player for player in engine.tree.players if engine.tree.is_in(root.node, player)]
        equities = dict(zip(left, equities_of([root.reach[each] for each in left], board), strict=True))
        return SolvedBoard(
            board=format_cards(board),
            ev=dict(zip(players, values, strict=True)),
            equity=tuple(
                float(np.nansum(equities.get(player, 0) * root.shares(player)))
                for player in engine.tree.players
            ),
            decisions=dict(self._decisions(root, (), 1.0)),
        )

    def _decisions(
        self, place: Place, line: tuple[str, ...], chance: float
    ) -> Iterator[tuple[str, BoardDecision]]:
        node, chip = place.node, chip_of(self.spot)
        frequencies = (place.strategy @ place.shares(node.turn)).tolist()
        actions = tuple(
            FlopAction(action=action, to=to, step=step, frequency=frequency)
            for (action, to), step, frequency in zip(
                moves_at(node, chip), steps_at(node, chip), frequencies, strict=True
            )
        )
        player, pot = players_of(self.spot)[node.turn], amount(int(node.state["pot"]), chip)
        yield ", ".join(line), BoardDecision(player=player, pot=pot, chance=chance, actions=actions)
        for index, each in enumerate(actions):
            if node.children[index].plays:
                yield from self._decisions(place.after(index), (*line, each.step), chance * each.frequency)


@functools.lru_cache(2)
def _shared_tree(study: SolverStudy) -> Tree:
    """Return the betting from the start of the street. A worker grows it once for all its boards."""
    spot = study.spot
    if not study.before:
        return tree_of(spot, quick=not study.exact)
    tree = tree_of(spot)
    path = follow_line(tree.root, cards_of(spot), study.before, chip_of(spot))
    return Tree.from_node(tree, _end_of(path).children[0])


def _end_of(path: list[tuple[TreeNode, int]]) -> TreeNode:
    last, choice = path[-1]
    return last.children[choice if last.plays else 0]


def _or_infinite(number: float | None) -> float:
    return math.inf if number is None else number


def _before_the_board(weights: Weights, board: Board) -> Weights:
    """A range that was read on a board lacks the combos that it blocks. They get their fellows' weight."""
    blocked = COMBO_MASKS & card_mask(board) != 0
    if weights[blocked].any():
        return weights
    least = np.full(N_CLASSES, np.inf)
    np.minimum.at(least, COMBO_CLASS[~blocked], weights[~blocked])
    return np.where(blocked, np.nan_to_num(least, posinf=0)[COMBO_CLASS], weights)


def after_preflop(spot: Spot, usual: PostflopSpot, usual_of_three: PostflopSpot) -> PostflopSpot:
    """Return the flop that follows a hand's betting, with the ranges of sound play and the usual sizes."""
    hand = dataclasses.replace(spot.hand, boards=(representative_flops(1)[0],))
    spot = dataclasses.replace(spot, hand=hand)
    if spot.node.actor is None or not spot.node.street or len(spot.node.rivals) > 2:
        raise InputError("The line must end the betting before the flop, and leave two or three with chips.")
    game, ranges = street_game(spot, usual, usual_of_three), preflop_ranges(spot, len(hand.decisions))
    held = ranges[list(game.seats)] / ranges[list(game.seats)].max(axis=1, keepdims=True)
    texts = [Range((each * (each >= _HELD)).round(2)).to_text() for each in held]
    changes: dict[str, Any] = dict(zip(players_of(game.spot), texts, strict=True))
    return dataclasses.replace(game.spot, **changes)
