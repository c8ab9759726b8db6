"""Lines cut into arrays of fixed shape, with a sample of combos for those that go past the flop.

Before the flop a line's unseen cards are summed out exactly, over 169 starting hands. After it, all 1326
combos on every board would cost too much. So each pass draws a few for each line, spread evenly over hand
strength and in proportion to what the preflop actions made likely on the pass before. Importance weights
correct for that choice.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.combos import COMBO_CLASS, COMBO_MASKS, N_CLASSES, N_COMBOS
from tellwise.features.board import BOARD, read_board, slot_of
from tellwise.features.combo import N_COMBO_FEATURES, fill_combo
from tellwise.features.decisions import has_size
from tellwise.features.inputs import N_INPUTS
from tellwise.game.batch import Record, Records, runs
from tellwise.game.hand import BOARD_SIZE
from tellwise.jit import as_bool, kernel
from tellwise.models.policy.network import Floats
from tellwise.models.training.dataset import UNSEEN, Lines

_STRATA = 64


class Steps(NamedTuple):
    """The decisions on one side of the flop. Padding points past the last line, and so counts for none."""

    inputs: NDArray[np.float16]
    line: NDArray[np.int32]
    choice: NDArray[np.int32]
    facing: NDArray[np.int32]
    can_raise: NDArray[np.int32]
    sized: NDArray[np.int32]
    """Which of these decisions have a size. The next three fields follow this one."""
    has_size: NDArray[np.int32]
    """0 for padding."""
    size: NDArray[np.int32]
    possible_sizes: NDArray[np.int32]


class Minibatch(NamedTuple):
    weight: Floats
    """For each line; the first ``len(drawn)`` are kept for those that go past the flop."""
    known: NDArray[np.int32]
    """The true starting hand, or UNSEEN."""
    preflop: Steps
    postflop: Steps
    drawn: NDArray[np.int32]
    """The starting hand of each combo drawn for a line. The first is the true one, outside the sample."""
    log_importance: Floats
    log_possible: Floats
    """Far below 0 for a combo that would not have been mucked."""
    combos: Floats
    """Shape (postflop decisions, drawn, features)."""


class Minibatches:
    """Passes over lines in random order. ``size`` is about how many decisions a minibatch holds."""

    def __init__(self, data: Lines, *, size: int, n_drawn: int, rng: np.random.Generator) -> None:
        self._n_drawn = n_drawn
        self._data, self._rng = data, rng
        lines, decisions = data.lines, data.decisions
        late = lines["n_decisions"] > lines["n_preflop"]
        self._late_row = np.cumsum(late) - 1
        self._proposals = np.full((max(1, late.sum()), N_CLASSES), 255, np.uint8)
        self._sized = has_size(decisions)
        sized = [
            np.add.reduceat(self._sized & ((decisions["street"] > 0) == side), lines["first"])
            for side in (0, 1)
        ]
        # What each line needs of each of a minibatch's capacities.
        self._needs = np.column_stack(
            [late, ~late, lines["n_preflop"], lines["n_decisions"] - lines["n_preflop"], *sized]
        )
        usual = self._needs.sum(axis=0) * size / len(decisions)
        self._room = np.maximum(
            np.ceil(usual + 1.5 * np.sqrt(usual)).astype(int), self._needs.max(axis=0).clip(1)
        )
        self._boards = np.zeros(4, BOARD)

    def one_pass(self) -> Iterator[tuple[Minibatch, NDArray[np.int64]]]:
        """Yield each minibatch, and the lines in it that go past the flop."""
        order, start = self._rng.permutation(len(self._needs)), 0
        while start < len(order):
            ahead = order[start : start + self._room[:2].sum()]
            chosen = ahead[(np.cumsum(self._needs[ahead], axis=0) <= self._room).all(axis=1)]
            start += len(chosen)
            late = self._needs[chosen, 0] > 0
            yield self._build(chosen[late], chosen[~late]), chosen[late]

    def propose(self, late: NDArray[np.int64], preflop_log_chances: Floats) -> None:
        """Keep each starting hand's chance of these lines' preflop actions, flattened, for the next draw."""
        logs = preflop_log_chances[: len(late)]
        relative = np.exp(0.8 * (logs - logs.max(axis=1, keepdims=True)))
        self._proposals[self._late_row[late]] = 1 + 254 * relative

    def _build(self, late: NDArray[np.int64], early: NDArray[np.int64]) -> Minibatch:
        n_late, n_early, n_preflop, n_postflop, *n_sized = self._room
        lines = self._data.lines[np.concatenate([late, early])]
        slots = np.concatenate([np.arange(len(late)), n_late + np.arange(len(early))])
        weight, known = np.zeros(n_late + n_early, np.float32), np.full(n_late + n_early, UNSEEN, np.int32)
        weight[slots] = lines["weight"]
        known[slots] = np.where(
            lines["combo"] == UNSEEN, UNSEEN, COMBO_CLASS[lines["combo"]].astype(np.int32)
        )
        before, after = lines["n_preflop"], lines["n_decisions"] - lines["n_preflop"]
        batch = Minibatch(
            weight,
            known,
            self._steps(runs(lines["first"], before), np.repeat(slots, before), n_preflop, n_sized[0]),
            self._steps(
                runs(lines["first"] + before, after), np.repeat(slots, after), n_postflop, n_sized[1]
            ),
            np.zeros((n_late, self._n_drawn), np.int32),
            np.zeros((n_late, self._n_drawn), np.float32),
            np.zeros((n_late, self._n_drawn), np.float32),
            np.zeros((n_postflop, self._n_drawn, N_COMBO_FEATURES), np.float32),
        )
        proposals, offsets = self._proposals[self._late_row[late]], self._rng.random(len(late))
        _draw_all(lines[: len(late)], self._data.decisions, proposals, offsets, self._boards, *batch[4:])
        return batch

    def _steps(self, rows: NDArray[np.int64], line: NDArray[np.int64], room: int, sized_room: int) -> Steps:
        decisions, sized = self._data.decisions.take(rows), np.flatnonzero(self._sized[rows])
        inputs, no_line = np.zeros((room, N_INPUTS), np.float16), self._room[:2].sum()
        self._data.inputs.take(rows, axis=0, out=inputs[: len(rows)], mode="clip")
        return Steps(
            inputs,
            _padded(line, room, no_line),
            _padded(decisions["choice"], room, 1),
            _padded(decisions["facing"], room, 1),
            _padded(decisions["can_raise"], room, 1),
            _padded(sized, sized_room, 0),
            _padded(np.ones_like(sized), sized_room, 0),
            _padded(decisions["size"][sized], sized_room, 0),
            _padded(decisions["sizes"][sized], sized_room, 1),
        )


def _padded(values: NDArray[np.generic], room: int, filler: int) -> NDArray[np.int32]:
    out = np.full(room, filler, np.int32)
    out[: len(values)] = values
    return out


@kernel
def _draw(board: Record, proposal: NDArray[np.uint8], offset: float, drawn: NDArray[np.int64]) -> None:
    """Fill ``drawn[1:]`` by systematic sampling along the order of strength."""
    ends, stratum_of = np.zeros(_STRATA + 1, np.int64), np.empty(N_COMBOS, np.int64)
    total = 0
    for combo in range(N_COMBOS):
        if COMBO_MASKS[combo] & board.mask == 0:
            stratum_of[combo] = int(board.played_strength[slot_of(board, combo)] * _STRATA)
            ends[stratum_of[combo] + 1] += proposal[COMBO_CLASS[combo]]
            total += proposal[COMBO_CLASS[combo]]
    for stratum in range(_STRATA):
        ends[stratum + 1] += ends[stratum]
    per_weight = (len(drawn) - 1) / total
    for combo in range(N_COMBOS):
        if COMBO_MASKS[combo] & board.mask == 0:
            before = ends[stratum_of[combo]]
            ends[stratum_of[combo]] = after = before + proposal[COMBO_CLASS[combo]]
            for index in range(
                int(before * per_weight + offset), min(len(drawn) - 1, int(after * per_weight + offset))
            ):
                drawn[index + 1] = combo


@kernel
def _draw_all(
    lines: Records,
    decisions: Records,
    proposals: NDArray[np.uint8],
    offsets: NDArray[np.float64],
    boards: Records,
    classes: NDArray[np.int32],
    log_importance: Floats,
    log_possible: Floats,
    features: Floats,
) -> None:
    drawn, step = np.zeros(classes.shape[1], np.int64), 0
    for index in range(len(lines)):
        line = lines[index]
        mucked = line.beaten_by > 0
        last = 3 if mucked else decisions[line.first + line.n_decisions - 1].street
        for street in range(1, last + 1):
            read_board(boards[street], line.board, BOARD_SIZE[street], as_bool(True))
        _draw(boards[last], proposals[index], 0.001 + 0.998 * offsets[index], drawn)
        drawn[0] = drawn[1] if line.combo == UNSEEN else line.combo
        for each in range(len(drawn)):
            classes[index, each] = COMBO_CLASS[drawn[each]]
            log_importance[index, each] = -math.log(proposals[index, classes[index, each]])
            if mucked and boards[3].rank[slot_of(boards[3], drawn[each])] >= line.beaten_by:
                log_possible[index, each] = -6.0
        for position in range(line.first + line.n_preflop, line.first + line.n_decisions):
            for each in range(len(drawn)):
                fill_combo(features[step, each], boards[decisions[position].street], drawn[each])
            step += 1
