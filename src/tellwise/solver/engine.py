"""A game in memory, and passes over it on several threads."""

import functools
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.combos import N_COMBOS, Weights
from tellwise.game.batch import Records
from tellwise.solver.boards import Deal, Runout
from tellwise.solver.correction import list_corrections
from tellwise.solver.families import EVERY_SUIT
from tellwise.solver.hands import number_hands
from tellwise.solver.lanes import LANES, aligned_zeros
from tellwise.solver.outcomes import is_constant_sum
from tellwise.solver.removal import are_wide, meeting
from tellwise.solver.rivals import Room, find_overlaps, new_room
from tellwise.solver.schedule import Schedule
from tellwise.solver.seating import Seating
from tellwise.solver.sweep import Scratch
from tellwise.solver.sweep_coarse import MOST_SUMS, list_contest
from tellwise.solver.three_way import traverse_three_way
from tellwise.solver.traversal import AVERAGES, Pass, Tables, traverse
from tellwise.solver.tree import Tree, TreeNode
from tellwise.solver.visits import all_visits, visits_to

_WORTH_A_THREAD = 150_000  # stored numbers; on fewer, waking a thread costs more than it saves
_THREADS = ThreadPoolExecutor(48, "solver")  # started as needed; no more than there are cards


@functools.lru_cache(6)
def _schedule(tree: Tree, player: int, blocks: tuple[int, ...], unit: float) -> Schedule:
    """A coarse game takes the same steps as the exact one."""
    return Schedule(tree, player, blocks, unit)


def _compiled(traversal: Any) -> Any:
    """Skip Numba's look at the arguments, which takes longer than a small pass. Their types never vary."""
    return _only_overload(traversal) if getattr(traversal, "overloads", None) else traversal


@functools.cache
def _only_overload(traversal: Any) -> Any:
    return traversal.get_overload(traversal.signatures[0])


class _Memory(NamedTuple):
    """What one thread works in."""

    work: Scratch
    room: Room | None


class Engine:
    """``weights`` are the players' ranges, without combos that the first board blocks, and at most 1.

    Values are kept less each player's ``centre`` and in ``unit``s. The centre is the value of a split pot,
    so a card that a sample of boards lacks favours no player.
    """

    def __init__(self, tree: Tree, deal: Deal, weights: Sequence[Weights], threads: int) -> None:
        self.tree, self.deal, self.boards, self.weights = tree, deal, deal.streets, weights
        players = tree.players
        self.seatings = [Seating(deal, tree.rows[:, player], weights[player]) for player in players]
        self.combos = [each.combos for each in self.seatings]
        self.deals = float(weights[0] @ meeting(*weights[1:]))
        """The weight of all deals in which no card comes twice."""
        self.may_be_rough = len(players) > 2 and are_wide(weights)
        """Whether the rough sweep is a fair stand-in for the exact one."""
        theirs = [[self.combos[rival] for rival in tree.rivals(player)] for player in players]
        self.hands = [number_hands(deal, self.seatings[each], theirs[each]) for each in players]
        self._against = [self._describe_rivals(player) for player in players]

        self.centres = tree.centres
        self.unit = float(np.abs(tree.payoffs - self.centres[:, None]).max())
        self.constant_sum = is_constant_sum(tree.payoffs, 1e-9 * self.unit)

        self.tables = [self._new_tables(player) for player in players]
        blocks = tuple(hands.blocks for hands in self.hands)
        self._schedules = [_schedule(tree, player, blocks, self.unit) for player in players]

        stored = sum(len(each.regrets) for each in self.tables)
        shares = sum(len(branch.boards) for branch in deal.root.branches)
        threads = max(1, min(threads, shares, stored // _WORTH_A_THREAD))
        self._scratch = [[self._new_scratch(player) for _ in range(threads)] for player in players]
        self._whole = all_visits(deal.root, len(players), threads)

    def width(self, player: int) -> int:
        return LANES * self.hands[player].blocks

    def rows(self, table: NDArray[Any], player: int, board: Runout) -> NDArray[Any]:
        """Return a board's part of one of the player's tables, as ``[play, hand]``."""
        blocks, _, first = self.hands[player].places[board.index].item()
        count = self.tree.rows[board.dealt, player]
        return table[LANES * first : LANES * (first + count * blocks)].reshape(count, LANES * blocks)

    def stand_ins(self, player: int, board: Runout) -> NDArray[np.uint16]:
        """Return a combo for each of the player's hands on a board."""
        if board.suit == EVERY_SUIT:
            return self.combos[player]
        seating = self.seatings[player]
        families = seating.families[board.suit, : seating.counts[board.suit]]
        return self.deal.rivers.stand_ins[board.index - self.deal.n_exact, families]

    def spread(self, player: int, rows: NDArray[Any]) -> NDArray[np.float64]:
        """Turn rows of the player's hands into rows of all 1326 combos."""
        wide = np.zeros((*rows.shape[:-1], N_COMBOS))
        wide[..., self.combos[player]] = rows[..., : len(self.combos[player])]
        return wide

    def strategy(self, board: Runout, node: TreeNode) -> NDArray[np.float64]:
        """Return each play's chance for each combo by the average strategy; 0 outside the range."""
        tables, width = self.tables[node.turn], self.width(node.turn)
        codes = self.rows(tables.averages, node.turn, board)[node.row : node.row + len(node.plays)]
        chances = AVERAGES.unpack(codes).astype(np.float64)
        chances /= chances.sum(axis=0)
        if at := tables.lock_of_row[self._first_row(board, node)]:
            *forced, free = tables.locks.reshape(-1, width)[at : at + len(node.plays) + 1]
            chances = np.array(forced) + free * chances
        return self.spread(node.turn, chances)

    def set_strategy(self, player: int, board: Runout, chances: NDArray[Any]) -> None:
        """Set the average strategy on a board, from a row of the player's own hands for each play there."""
        rows = self.rows(self.tables[player].averages, player, board)
        rows[: len(chances), : chances.shape[1]] = AVERAGES.pack(chances)

    def lock(self, board: Runout, node: TreeNode, least: NDArray[Any]) -> None:
        """Give each play at a node at least these chances, which are for all 1326 combos."""
        player, width = node.turn, self.width(node.turn)
        tables, combos = self.tables[player], self.combos[player]
        rows = np.zeros((len(least) + 1, width), np.float32)
        rows[:-1, : len(combos)] = least[:, combos]
        rows[-1] = np.maximum(1 - rows.sum(axis=0), 0)
        tables.lock_of_row[self._first_row(board, node)] = len(tables.locks) // width
        self.tables[player] = tables._replace(locks=np.append(tables.locks, rows))

    def learn(self, task: Pass) -> None:
        """Make a pass for what it stores alone."""
        self._run(task, self._whole)

    def run(self, task: Pass) -> float:
        """Make a pass, and return the player's mean value less their centre."""
        values = self._run(task, self._whole)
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
        means = self.spread(player, self._run(task, self._whole)) / np.where(known, met, np.nan)
        return means * self.unit + self.centres[player] - tree.baseline(tree.root, player)

    def watch(self, task: Pass, board: Runout) -> NDArray[np.float64]:
        """Return the counterfactual value of each of the player's plays on a board, for all 1326 combos."""
        player, root = task.player, self.deal.root
        seen = np.zeros((self.tree.rows[board.dealt, player], self.width(player)), np.float32)
        visits = self._whole if board is root else visits_to(root, board, len(self.hands))
        self._run(task._replace(watched=board.index, seen=seen.ravel()), visits)
        return self.spread(player, seen) * self.unit / board.weight

    def _first_row(self, board: Runout, node: TreeNode) -> int:
        return int(self.hands[node.turn].places[board.index]["first_row"]) + node.row

    def _run(self, task: Pass, visits: list[Records]) -> NDArray[np.float32]:
        """Return the values at the root, which last until the player's next pass."""
        first = self._scratch[task.player][0]
        first.work.values[: self.width(task.player)] = 0
        try:
            self._traverse(visits[0], first, task)
            if len(visits) > 1:
                self._share(task, visits[1:-1])
                self._traverse(visits[-1], first, task)
        except BaseException:  # after Ctrl-C too, the next pass must find its rows clear
            first.work.values[:] = 0
            raise
        return first.work.values[: len(self.combos[task.player])]

    def _share(self, task: Pass, shares: list[Records]) -> None:
        """Make each thread's visits, from the first one's reach and into its values."""
        first, *others = self._scratch[task.player]
        running = []
        try:
            for share, other in zip(shares[1:], others, strict=True):
                other.work.reach[:], other.work.values[:] = first.work.reach, 0
                running.append(_THREADS.submit(self._traverse, share, other, task))
            self._traverse(shares[0], first, task)
        finally:
            wait(running)
        for other, future in zip(others, running, strict=True):
            future.result()
            first.work.values[:] += other.work.values

    def _traverse(self, visits: Records, memory: _Memory, task: Pass) -> None:
        player, hands, tables = task.player, self.hands, self.tables
        own = visits, self._schedules[player].arrays, hands[player], tables[player]
        if memory.room is None:
            _compiled(traverse)(
                *own, hands[1 - player], tables[1 - player], *self._against[player], memory.work, task
            )
        else:
            first, second = self.tree.rivals(player)
            rivals = (hands[first], hands[second]), (tables[first], tables[second])
            _compiled(traverse_three_way)(
                *own, *rivals, *self._against[player], memory.room, memory.work, task
            )

    def _describe_rivals(self, player: int) -> tuple[Any, Any]:
        """Return what the player's kind of pass needs to know of the others' hands."""
        own, rivals = self.seatings[player], [self.seatings[each] for each in self.tree.rivals(player)]
        contests = tuple(list_contest(self.deal, own, each, showdowns=len(rivals) > 1) for each in rivals)
        if len(rivals) == 1:
            return contests[0], list_corrections(self.deal, own, rivals[0])
        return contests, find_overlaps(own.combos, [each.combos for each in rivals])

    def _new_tables(self, player: int) -> Tables:
        seating = self.seatings[player]
        return Tables(
            regrets=aligned_zeros(seating.n_numbers, np.uint16),
            averages=aligned_zeros(seating.n_numbers, np.uint16),
            gradient=np.zeros(0, np.float32),
            lock_of_row=np.zeros(seating.n_rows, np.int32),
            locks=np.zeros(self.width(player), np.float32),
        )

    def _new_scratch(self, player: int) -> _Memory:
        schedule, rivals = self._schedules[player], self.tree.rivals(player)
        slots = sum(self.width(rival) for rival in rivals) + 1
        vectors = (
            schedule.reach_size,
            schedule.value_size,
            slots,
            self.width(player),
            52,
            2 * MOST_SUMS * bool(self.tree.to_come),
        )
        work = Scratch(*(aligned_zeros(LANES * count, np.float32) for count in vectors))
        for side, rival in enumerate(rivals):
            row = work.reach[side * LANES * schedule.reach_stride :]
            row[: len(self.combos[rival])] = self.weights[rival][self.combos[rival]]
        if len(rivals) == 1:
            return _Memory(work, None)
        levels, ordered = int(self.hands[player].levels.max()), bool(schedule.arrays.ordered.any())
        return _Memory(work, new_room(self.width(player), slots, levels, ordered=ordered))
