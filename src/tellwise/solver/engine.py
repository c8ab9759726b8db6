"""A game in memory, and passes over it on several threads."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.combos import COMBO_CARDS, N_COMBOS, Weights
from tellwise.game.batch import Records
from tellwise.solver.boards import Runout
from tellwise.solver.hands import RANKED, blocks_for, number_hands
from tellwise.solver.lanes import LANES, aligned_zeros
from tellwise.solver.outcomes import is_constant_sum
from tellwise.solver.rivals import Room, find_overlaps, new_room
from tellwise.solver.schedule import Schedule
from tellwise.solver.sweep import Scratch
from tellwise.solver.three_way import traverse_three_way
from tellwise.solver.traversal import AVERAGES, VISIT, Pass, Tables, traverse
from tellwise.solver.tree import Tree, TreeNode

_WORTH_A_THREAD = 150_000  # stored numbers; on fewer, waking a thread costs more than it saves
_WIDE_RANGE = 30  # equally likely combos
_THREADS = ThreadPoolExecutor(48, "solver")  # started as needed; no more than there are cards


def meeting(*rivals: NDArray[Any]) -> Weights:
    """Return for each combo the weight of the deals to one or two rivals in which no card comes twice."""
    if len(rivals) == 1:
        (weights,) = rivals
        held = np.bincount(COMBO_CARDS.ravel(), np.repeat(weights, 2), 52)
        return np.maximum(weights.sum() - held[COMBO_CARDS].sum(axis=1) + weights, 0)
    # As in the exact sweep: all deals, less those with either card, plus those with both.
    (high, low), (first, second) = COMBO_CARDS.T, np.array(rivals, np.float64)
    by_cards = np.zeros((2, 52, 52))
    by_cards[:, high, low] = by_cards[:, low, high] = first, second
    deals = first * meeting(second) + second * meeting(first)
    with_card = np.bincount(COMBO_CARDS.ravel(), np.repeat(deals, 2), 52)
    held, clashing = by_cards.sum(axis=2), by_cards[0] @ by_cards[1]
    one_each = sum(
        (held[0, one] - first) * (held[1, other] - second) - clashing[one, other]
        for one, other in ((high, low), (low, high))
    )
    return np.maximum(deals.sum() / 2 - with_card[high] - with_card[low] + deals + one_each, 0)


def bytes_needed(tree: Tree, boards: Sequence[Sequence[Runout]], counts: Sequence[int]) -> int:
    """Return the size of an ``Engine``'s tables, for players with so many hands."""
    n_boards = np.array([len(street) for street in boards])
    return sum(
        int(n_boards @ tree.rows[:, player]) * (4 * LANES * blocks_for(count) + 4)
        + int(n_boards.sum()) * RANKED.itemsize * (count + 1)
        for player, count in enumerate(counts)
    )


class _Memory(NamedTuple):
    """What one thread works in."""

    work: Scratch
    room: Room | None


class Engine:
    """``weights`` are the players' ranges, without combos that the first board blocks, and at most 1.

    Values are kept less each player's ``centre`` and in ``unit``s. The centre is the value of a split pot,
    so a card that a sample of boards lacks favours no player.
    """

    def __init__(
        self,
        tree: Tree,
        boards: Sequence[Sequence[Runout]],
        weights: Sequence[Weights],
        threads: int,
        *,
        showdown_share: float = 1.0,
    ) -> None:
        """``showdown_share`` is how much of a sample's correction by showdowns is made."""
        self._showdown_share = showdown_share
        self.tree, self.boards, self.weights = tree, boards, weights
        players = tree.players
        self.combos = [np.flatnonzero(each).astype(np.uint16) for each in weights]
        self.deals = float(weights[0] @ meeting(*weights[1:]))
        """The weight of all deals in which no card comes twice."""
        narrowest = min(each.sum() ** 2 / (each @ each) for each in weights)
        self.may_be_rough = len(players) > 2 and bool(narrowest >= _WIDE_RANGE)
        """Whether the rough sweep is a fair stand-in for the exact one."""
        flat = [board for street in boards for board in street]
        theirs = [[self.combos[rival] for rival in tree.rivals(player)] for player in players]
        ranked = flat + [each for board in flat for each in board.showdowns]
        self.hands = [number_hands(self.combos[each], theirs[each], ranked) for each in players]
        self._overlaps = [
            find_overlaps(self.combos[each], theirs[each]) for each in players if len(players) > 2
        ]

        self.centres = tree.centres
        self.unit = float(np.abs(tree.payoffs - self.centres[:, None]).max())
        self.constant_sum = is_constant_sum(tree.payoffs, 1e-9 * self.unit)

        rows = np.repeat(tree.rows, [len(street) for street in boards], axis=0)
        self._first_rows = np.zeros((len(flat), *VISIT["first_row"].shape), np.int64)
        self._first_rows[:, players] = np.cumsum(rows, axis=0) - rows
        self.tables = [self._new_tables(player, int(rows[:, player].sum())) for player in players]
        blocks = [hands.blocks for hands in self.hands]
        self._schedules = [Schedule(tree, player, blocks, self.unit) for player in players]

        stored = sum(len(each.regrets) for each in self.tables)
        threads = max(1, min(threads, len(boards[0][0].children), stored // _WORTH_A_THREAD))
        self._scratch = [[self._new_scratch(player) for _ in range(threads)] for player in players]
        self._chances = {board: board.chances(len(players))[0] for board in flat if board.children}
        self._whole = [self._divide(player, threads) for player in players]

    def width(self, player: int) -> int:
        return LANES * self.hands[player].blocks

    def rows(self, board: Runout, node: TreeNode) -> slice:
        """Return where a node's plays on a board are, among the rows of the actor's tables."""
        first = int(self._first_rows[board.index, node.turn]) + node.row
        return slice(first, first + len(node.plays))

    def spread(self, player: int, rows: NDArray[Any]) -> NDArray[np.float64]:
        """Turn rows of the player's hands into rows of all 1326 combos."""
        wide = np.zeros((*rows.shape[:-1], N_COMBOS))
        wide[..., self.combos[player]] = rows[..., : len(self.combos[player])]
        return wide

    def strategy(self, board: Runout, node: TreeNode) -> NDArray[np.float64]:
        """Return each play's chance for each combo by the average strategy; 0 outside the range."""
        tables, rows, width = self.tables[node.turn], self.rows(board, node), self.width(node.turn)
        chances = AVERAGES.unpack(tables.averages.reshape(-1, width)[rows]).astype(np.float64)
        chances /= chances.sum(axis=0)
        if at := tables.lock_of_row[rows.start]:
            *forced, free = tables.locks.reshape(-1, width)[at : at + len(node.plays) + 1]
            chances = np.array(forced) + free * chances
        return self.spread(node.turn, chances)

    def set_strategy(self, player: int, board: Runout, chances: NDArray[Any]) -> None:
        """Set the average strategy on a board, from a row of the player's own hands for each play there."""
        first, count = self._first_rows[board.index, player], len(self.combos[player])
        rows = self.tables[player].averages.reshape(-1, self.width(player))
        rows[first : first + len(chances), :count] = AVERAGES.pack(chances)

    def averages_below(self, node: TreeNode, part: "Engine", player: int) -> NDArray[np.uint16]:
        """Return the player's averages for ``part``: the tree from ``node`` on, with no further hands."""
        stored = self.tables[player].averages.reshape(-1, self.width(player))
        columns = np.resize(np.searchsorted(self.combos[player], part.combos[player]), part.width(player))
        rows = [np.zeros(0, np.int64)]
        for dealt, boards in enumerate(self.boards):
            # Rows are numbered depth first, so those below a node follow each other.
            below = (
                each.row for each in self.tree.decisions[dealt] if each.turn == player and each.follows(node)
            )
            first = self._first_rows[[board.index for board in boards], player] + next(below, 0)
            rows.append((first[:, None] + np.arange(part.tree.rows[dealt, player])).ravel())
        return stored[np.concatenate(rows)].take(columns, axis=1).ravel()

    def lock(self, board: Runout, node: TreeNode, least: NDArray[Any]) -> None:
        """Give each play at a node at least these chances, which are for all 1326 combos."""
        player, width = node.turn, self.width(node.turn)
        tables, combos = self.tables[player], self.combos[player]
        rows = np.zeros((len(least) + 1, width), np.float32)
        rows[:-1, : len(combos)] = least[:, combos]
        rows[-1] = np.maximum(1 - rows.sum(axis=0), 0)
        tables.lock_of_row[self.rows(board, node).start] = len(tables.locks) // width
        self.tables[player] = tables._replace(locks=np.append(tables.locks, rows))

    def learn(self, task: Pass) -> None:
        """Make a pass for what it stores alone."""
        self._run(task, self._whole[task.player])

    def run(self, task: Pass) -> float:
        """Make a pass, and return the player's mean value less their centre."""
        values = self._run(task, self._whole[task.player])
        return float(values @ self.weights[task.player][self.combos[task.player]]) * self.unit / self.deals

    def from_root(self, passed: Sequence[float]) -> NDArray[np.float64]:
        """Turn what ``run`` gave for each player into their value from the root on."""
        tree = self.tree
        return self.centres + passed - [tree.baseline(tree.root, player) for player in tree.players]

    def root_values(self, task: Pass) -> NDArray[np.float64]:
        """Make a pass, and return each combo's value from the root on; NaN for those not in the range."""
        player, tree = task.player, self.tree
        met = meeting(*(self.weights[rival] for rival in tree.rivals(player)))
        known = (self.weights[player] > 0) & (met > 0)
        means = self.spread(player, self._run(task, self._whole[player])) / np.where(known, met, np.nan)
        return means * self.unit + self.centres[player] - tree.baseline(tree.root, player)

    def watch(self, task: Pass, board: Runout) -> NDArray[np.float64]:
        """Return the counterfactual value of each of the player's plays on a board, for all 1326 combos."""
        player, root = task.player, self.boards[0][0]
        seen = np.zeros((self.tree.rows[board.dealt, player], self.width(player)), np.float32)
        visits = (
            self._whole[player] if board is root else [np.array(self._visits(player, root, board), VISIT)]
        )
        self._run(task._replace(watched=board.index, seen=seen.ravel()), visits)
        return self.spread(player, seen) * self.unit / board.weight

    def _run(self, task: Pass, visits: list[Records]) -> NDArray[np.float32]:
        schedule, (first, *others) = self._schedules[task.player], self._scratch[task.player]
        n_reach = LANES * schedule.reach_stride * (1 + schedule.n_deals) * (len(self.hands) - 1)
        n_values = LANES * schedule.value_stride * (1 + schedule.n_deals)
        running = []
        try:
            self._traverse(visits[0], first, task)
            if len(visits) > 1:
                _, own_share, *shares, last = visits
                for share, other in zip(shares, others, strict=True):
                    other.work.reach[:n_reach] = first.work.reach[:n_reach]
                    running.append(_THREADS.submit(self._traverse, share, other, task))
                self._traverse(own_share, first, task)
                for other, future in zip(others, running, strict=True):
                    future.result()
                    first.work.values[:n_values] += other.work.values[:n_values]
                self._traverse(last, first, task)
            return first.work.values[: len(self.combos[task.player])].copy()
        finally:  # after Ctrl-C too, the next pass must find its rows clear
            if running:
                wait(running)
            for each in (first, *others):
                each.work.values[:] = 0

    def _traverse(self, visits: Records, memory: _Memory, task: Pass) -> None:
        player, hands, tables = task.player, self.hands, self.tables
        own = visits, self._schedules[player].arrays, hands[player], tables[player]
        if memory.room is None:
            traverse(*own, hands[1 - player], tables[1 - player], memory.work, task)
        else:
            first, second = self.tree.rivals(player)
            rivals = (hands[first], hands[second]), (tables[first], tables[second]), self._overlaps[player]
            traverse_three_way(*own, *rivals, memory.room, memory.work, task)

    def _divide(self, player: int, threads: int) -> list[Records]:
        """Return all visits as one list or, for threads: the first, each thread's share, and the last."""
        root = self.boards[0][0]
        if threads == 1:
            return [np.array(self._visits(player, root, root), VISIT)]
        shares: list[list[tuple[Any, ...]]] = [[] for _ in range(threads)]
        for child in root.children.values():
            min(shares, key=len).extend(self._visits(player, child, child))
        before, after = self._own_visits(player, root)
        return [
            np.array(each, VISIT)
            for each in ([before], *shares, [*self._showdown_visits(player, root), after])
        ]

    def _visits(self, player: int, board: Runout, goal: Runout) -> list[tuple[Any, ...]]:
        """List the visits from ``board`` on: to the boards that lead to ``goal``, and to those after it."""
        down, up = self._own_visits(player, board)
        if not board.children:
            return [down]
        onward = list(board.children.values())
        if goal.dealt > board.dealt:
            onward = [board.children[goal.cards[len(board.cards)]]]
        later = [visit for child in onward for visit in self._visits(player, child, goal)]
        return [down, *later, *self._showdown_visits(player, board), up]

    def _showdown_visits(self, player: int, board: Runout) -> list[tuple[Any, ...]]:
        steps, unused = self._schedules[player].showdowns, self._first_rows[0]
        share, rest = self._showdown_share, (0, False, len(board.showdowns), board.index)
        return [(each.index, *steps, unused, share * each.weight, *rest) for each in board.showdowns]

    def _own_visits(self, player: int, board: Runout) -> list[tuple[Any, ...]]:
        schedule, dealt = self._schedules[player], board.dealt
        symmetric = bool(board.children) and (board.pooled or len(board.swaps) > 1)
        rest = self._first_rows[board.index], board.weight, self._chances.get(board, 0), symmetric
        return [(board.index, *steps[dealt], *rest, 1, board.index) for steps in (schedule.down, schedule.up)]

    def _new_tables(self, player: int, n_rows: int) -> Tables:
        width = self.width(player)
        return Tables(
            regrets=aligned_zeros(n_rows * width, np.uint16),
            averages=aligned_zeros(n_rows * width, np.uint16),
            gradient=np.zeros(0, np.float32),
            lock_of_row=np.zeros(n_rows, np.int32),
            locks=np.zeros(width, np.float32),
        )

    def _new_scratch(self, player: int) -> _Memory:
        schedule, rivals = self._schedules[player], self.tree.rivals(player)
        slots = sum(self.width(rival) for rival in rivals) + 1
        vectors = schedule.reach_size, schedule.value_size, slots, self.width(player), 52
        work = Scratch(*(aligned_zeros(LANES * count, np.float32) for count in vectors))
        for side, rival in enumerate(rivals):
            row = work.reach[side * LANES * schedule.reach_stride :]
            row[: len(self.combos[rival])] = self.weights[rival][self.combos[rival]]
        if len(rivals) == 1:
            return _Memory(work, None)
        levels, ordered = int(self.hands[player].levels.max()), bool(schedule.arrays.ordered.any())
        return _Memory(work, new_room(self.width(player), slots, levels, ordered=ordered))
