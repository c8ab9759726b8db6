"""The policy's strategy at many decisions of one street at once, on another tree's plays."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.card import Card
from tellwise.cards.combos import COMBO_MASKS
from tellwise.features.betting import BETTING
from tellwise.features.board import BOARD, read_board
from tellwise.features.habits import Reads
from tellwise.features.sizes import N_SIZES
from tellwise.game.batch import Record, Records
from tellwise.game.play import CALL, FOLD, RAISE, Play
from tellwise.jit import as_int, kernel
from tellwise.models.policy.network import ACTIVATIONS, EMBEDDING, Floats, Network, embed, forward_at
from tellwise.models.policy.node import nearest_raises
from tellwise.models.policy.parameters import Policy
from tellwise.models.policy.strategy import STRATEGY, weigh_choices, weigh_sizes


class Decisions(NamedTuple):
    """The plays of all the decisions are numbered in a row."""

    bettings: Records
    rows: NDArray[np.int64]
    """For each decision: the rows that its fold and its call go to, and then that of each class of size."""
    n_rows: int

    @classmethod
    def of(cls, decisions: Sequence[tuple[Record, Sequence[Play]]]) -> "Decisions":
        """Take each decision's ``BETTING`` and plays. A choice that is not offered goes to the call."""
        bettings = np.zeros(len(decisions), BETTING)
        rows, first = np.zeros((len(decisions), RAISE + N_SIZES), np.int64), 0
        for index, (betting, plays) in enumerate(decisions):
            bettings[index] = betting
            rows[index] = first + plays.index(Play(CALL))
            rows[index, FOLD] = first
            if plays[-1].choice == RAISE:
                rows[index, RAISE:] = first + nearest_raises(betting["state"], plays)
            first += len(plays)
        return cls(bettings, rows, first)


@kernel(fastmath=True)
def _fill(
    network: Network,
    reads: Reads,
    decisions: Decisions,
    board: Record,
    combos: NDArray[np.uint16],
    embeddings: Floats,
    activations: Record,
    strategy: Record,
    out: Floats,
) -> None:
    weights = np.ones(len(embeddings))
    for place, combo in enumerate(combos):
        if COMBO_MASKS[combo] & board.mask == 0:
            embed(network, activations, board, as_int(combo), embeddings[place])
    for index in range(len(decisions.bettings)):
        rows = decisions.rows[index]
        forward_at(network, activations, decisions.bettings[index], board, reads)
        weigh_choices(activations, embeddings, weights, strategy)
        sized = rows[RAISE] != rows[-1]
        for choice in range(RAISE + (not sized)):
            for combo in range(len(weights)):
                out[rows[choice], combo] += strategy.choices[combo, choice]
        if sized:
            weigh_sizes(activations, embeddings, weights, strategy)
            for size in range(N_SIZES):
                for combo in range(len(weights)):
                    out[rows[RAISE + size], combo] += (
                        strategy.choices[combo, RAISE] * strategy.sizes[combo, size]
                    )


def chances_at(
    policy: Policy, reads: Reads, decisions: Decisions, cards: Sequence[Card], combos: NDArray[np.uint16]
) -> Floats:
    """Return ``chances[row, combo]`` on a board. Those of combos that it blocks mean nothing."""
    board, out = np.zeros(1, BOARD)[0], np.zeros((decisions.n_rows, len(combos)), np.float32)
    read_board(board, np.array(cards, np.int8), len(cards), True)
    scratch = (
        np.zeros((len(combos), EMBEDDING), np.float32),
        np.zeros(1, ACTIVATIONS)[0],
        np.zeros(1, STRATEGY)[0],
    )
    _fill(policy.network, reads, decisions, board, combos, *scratch, out)
    return out
