"""How a player acts, as the rules of a small pruned decision tree, each beside the pool's figure."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from tellwise.analysis.players.explain_words import WORDS, code_decisions
from tellwise.analysis.stats.kinds import one_kind
from tellwise.errors import InputError
from tellwise.game.batch import HandBatch
from tellwise.game.hand import Move, Player
from tellwise.game.play import CHOICE_OF_MOVE
from tellwise.library.filter import EVERY_HAND, StatFilter
from tellwise.library.library import Library, load_batch, segments_of

if TYPE_CHECKING:
    from tellwise.trees import Rule, TreeClassifier

MIN_HANDS = 30
MAX_HANDS = 50_000

_POOL_SEGMENTS = 6
_POOL_HANDS = 16_000  # from each
_GAME = ("site", "structure", "tournament", "play_money", "size")
_EARLIER = 0.7
_MIN_BRANCH = 8
_MAX_DEPTH = 4
_LISTED = 50

Spot = dict[str, list[int]]


@dataclass(frozen=True, slots=True)
class Choices:
    """Numbers of decisions. ``calls`` include checks, and ``raises`` bets."""

    folds: int
    calls: int
    raises: int

    @property
    def total(self) -> int:
        return self.folds + self.calls + self.raises


@dataclass(frozen=True, slots=True)
class RuleCase:
    """One decision behind a rule. ``action`` is fold, check, call, bet or raise."""

    site: str
    hand_id: str
    step: int
    action: str


@dataclass(frozen=True, slots=True, kw_only=True)
class PlayerRule:
    """What the player does most often in one spot. The spots of an explanation do not overlap."""

    spot: str
    """As in "river, facing over ¾ pot, did not raise preflop"."""
    action: str
    """As in "folds"."""
    count: int
    chances: int
    pool_share: float | None
    """How often the others take that action in this spot; None if they were never in it."""
    player: Choices
    pool: Choices
    hands: tuple[RuleCase, ...]
    """The latest 50 decisions in this spot, newest first."""

    def __str__(self) -> str:
        pool = "" if self.pool_share is None else f"; pool {self.pool_share:.0%}"
        return f"{self.spot}: {self.action} {self.count / self.chances:.0%} of {self.chances:,}{pool}"


@dataclass(frozen=True, slots=True, kw_only=True)
class Explanation:
    """A player's rules in the order of play. With too few hands there are none, and no accuracy."""

    player: Player
    hands: int
    """Hands in which the player had a decision, up to the latest 50,000."""
    rules: tuple[PlayerRule, ...] = ()
    later_decisions: int = 0
    """Decisions in the last 30% of the hands, which the tree was neither grown nor pruned on."""
    accuracy: float | None = None
    """The share of those where the tree names the choice: fold, check or call, bet or raise."""
    baseline: float | None = None
    """The same for always naming the choice that was most common in the earlier hands."""

    @property
    def summary(self) -> str:
        if self.accuracy is None:
            return f"Too few hands for rules: {self.hands}, where they need at least {MIN_HANDS}."
        return (
            f"Learned from the first {_EARLIER:.0%} of {self.hands:,} hands, the tree gets "
            f"{self.accuracy:.0%} of the {self.later_decisions:,} later decisions right; "
            f"the most-chosen action gets {self.baseline:.0%}."
        )


def explain(
    library: Library,
    player: Player | str,
    *,
    site: str | None = None,
    max_rules: int = 20,
    where: StatFilter = EVERY_HAND,
) -> Explanation:
    """Learn a tree of at most ``max_rules`` rules from the player's earlier hands and test it on the later.

    The counts in the rules cover both. The pool is everyone else in the same kind of game, in a sample of
    the hands from the same period. Where cash, play-money and tournament hands pass, only the most count.
    """
    if max_rules < 1:
        raise InputError("max_rules must be at least 1.")
    who = library.player(player, site=site)
    batch = load_batch(library, one_kind(library, who, where).where, player=who, last=MAX_HANDS)
    rows = np.flatnonzero(_decisions(batch, who, own=True))
    hands, hand_of_row = np.unique(batch.hand_of_actions()[rows], return_inverse=True)
    if len(hands) < MIN_HANDS:
        return Explanation(player=who, hands=len(hands))
    codes, choices = code_decisions(batch)[rows], CHOICE_OF_MOVE[batch.actions["move"][rows]]
    later = hand_of_row >= int(_EARLIER * len(hands))
    held = hand_of_row[~later] % 3 == 2
    tree = _learn(codes[~later], choices[~later], held, max_rules)

    nodes, (pool_codes, pool_counts) = tree.apply(codes), _pool(library, who, batch)
    rules = []
    for rule in tree.rules():
        here = nodes == rule.node
        spot = _spot(rule, codes[here])
        pool = pool_counts[_within(spot, pool_codes)].sum(axis=0)
        order = spot["street"] != [0], codes[here, list(WORDS).index("spot")].min(), *spot.values()
        rules.append((order, _rule(_words(spot), batch, rows[here], pool)))
    return Explanation(
        player=who,
        hands=len(hands),
        rules=tuple(rule for _, rule in sorted(rules, key=lambda pair: pair[0])),
        later_decisions=int(later.sum()),
        accuracy=float(np.mean(tree.predict(codes[later]) == choices[later])),
        baseline=float(np.mean(choices[later] == np.bincount(choices[~later]).argmax())),
    )


def _decisions(batch: HandBatch, who: Player, *, own: bool) -> NDArray[np.bool_]:
    """Mark the actions that are the player's decisions, or else everyone else's."""
    is_player = np.array([player == who for player in batch.players], bool)
    seats = batch.hands["first_seat"][batch.hand_of_actions()] + batch.actions["seat"]
    return (is_player[batch.seats["player"][seats]] == own) & (batch.actions["move"] != Move.LEAVE)


def _learn(
    codes: NDArray[np.uint8], choices: NDArray[Any], held: NDArray[np.bool_], max_rules: int
) -> "TreeClassifier":
    from tellwise.trees import TreeClassifier  # scikit-learn takes a second to import

    tree = TreeClassifier(max_depth=_MAX_DEPTH, min_samples_leaf=_MIN_BRANCH, symbolic=range(len(WORDS)))
    tree.fit(codes[~held], choices[~held])
    # Counting errors alone would merge "folds 90%" with "folds 55%".
    cost = 0.1
    while len(tree.prune(codes[held], choices[held], loss="brier", leaf_cost=cost).rules()) > max_rules:
        cost *= 1.5
    return tree


def _games(batch: HandBatch) -> pl.DataFrame:
    """Return each hand's kind of game: site, betting, tournament, play money, and heads-up, short or full."""
    hands = batch.hands
    columns = batch.texts["site"].tolist(), *(hands[name].copy() for name in _GAME[1:-1])
    return pl.DataFrame(dict(zip(_GAME, (*columns, np.digitize(hands["n_seats"], (3, 7))), strict=True)))


def _pool(library: Library, who: Player, own: HandBatch) -> tuple[NDArray[np.uint8], NDArray[np.int64]]:
    """Count the others' decisions, in the player's mix of games, in segments spread over their hands.

    Return the distinct rows of codes, and how often each choice was made at each.
    """
    quotas = _games(own).group_by(_GAME).agg(quota=pl.len() / len(own) * _POOL_HANDS)
    within_quota = pl.int_range(pl.len()).over(_GAME) < pl.col("quota").fill_null(0)
    segments = [segment for segment in segments_of(library) if segment.has(who)]
    shape = tuple(map(len, WORDS.values()))
    counts = np.zeros((math.prod(shape), 3), np.int64)
    for index in np.unique(np.linspace(0, len(segments) - 1, _POOL_SEGMENTS).round().astype(int)):
        batch = segments[index].load()
        games = _games(batch).join(quotas, on=_GAME, how="left", maintain_order="left")
        kept = games.select(within_quota).to_series().to_numpy()
        others = _decisions(batch, who, own=False) & kept[batch.hand_of_actions()]
        cells = np.ravel_multi_index(tuple(code_decisions(batch).T), shape)
        np.add.at(counts.ravel(), (3 * cells + CHOICE_OF_MOVE[batch.actions["move"]])[others], 1)
    seen = np.flatnonzero(counts.any(axis=1))
    return np.stack(np.unravel_index(seen, shape), axis=1).astype(np.uint8), counts[seen]


def _spot(rule: "Rule", codes: NDArray[np.uint8]) -> Spot:
    """Return the values that a rule's decisions have for each attribute that it tests, and their streets."""
    tested = {condition.attribute for condition in rule.conditions}
    seen = {
        name: np.flatnonzero(np.bincount(column)).tolist()
        for name, column in zip(WORDS, codes.T, strict=True)
    }
    streets = [0] * (min(seen["street"]) == 0) + [1, 2, 3] * (max(seen["street"]) > 0)
    return {"street": streets} | {name: seen[name] for at, name in enumerate(WORDS) if f"x{at}" in tested}


def _within(spot: Spot, codes: NDArray[np.uint8]) -> NDArray[np.bool_]:
    columns = dict(zip(WORDS, codes.T, strict=True))
    return np.all([np.isin(columns[name], values) for name, values in spot.items()], axis=0)


def _words(spot: Spot) -> str:
    words = {name: " or ".join(WORDS[name][value] for value in values) for name, values in spot.items()}
    words["street"] = {(1, 2, 3): "postflop", (0, 1, 2, 3): "any street"}.get(
        tuple(spot["street"]), words["street"]
    )
    if "size" in words and words.get("spot") == "facing a bet":
        del words["spot"]
    return ", ".join(words.values())


def _rule(spot: str, batch: HandBatch, rows: NDArray[np.int64], pool: NDArray[np.int64]) -> PlayerRule:
    """Describe the decisions at ``rows`` of ``batch.actions``."""
    moves = batch.actions["move"][rows]
    counts = np.bincount(CHOICE_OF_MOVE[moves], minlength=3)
    choice = counts.argmax()
    taken = np.unique(moves[CHOICE_OF_MOVE[moves] == choice])
    return PlayerRule(
        spot=spot,
        action=" or ".join(f"{Move(move).name.lower()}s" for move in taken),
        count=int(counts[choice]),
        chances=len(rows),
        pool_share=float(pool[choice] / pool.sum()) if pool.any() else None,
        player=Choices(*counts.tolist()),
        pool=Choices(*pool.tolist()),
        hands=tuple(_case(batch, row) for row in rows[::-1][:_LISTED]),
    )


def _case(batch: HandBatch, row: int) -> RuleCase:
    hand = np.searchsorted(batch.hands["first_action"], row, side="right") - 1
    moves = batch.actions["move"][batch.hands["first_action"][hand] : row + 1]
    step = int(np.count_nonzero(moves != Move.LEAVE)) - 1
    return RuleCase(
        batch.texts["site"][hand], batch.texts["hand_id"][hand], step, Move(moves[-1]).name.lower()
    )
