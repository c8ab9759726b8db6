"""A strategy for a whole range, in the terminal: as a 13×13 grid, and by class of hand."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.card import Card
from tellwise.cards.combos import CLASS_NAMES, COMBO_CLASS, COMBO_NAMES, N_CLASSES, Weights
from tellwise.cards.strategy_classes import strategy_by_class
from tellwise.cli import terminal

_RARE = 0.005  # of the likeliest hand's weight


def by_combo(strategy: NDArray[np.float64], weights: Weights) -> dict[str, list[float]]:
    """Return the chances of each combo that has any weight, for JSON."""
    return {COMBO_NAMES[combo]: strategy[:, combo].round(6).tolist() for combo in np.flatnonzero(weights)}


def show_strategy(
    labels: Sequence[str], strategy: NDArray[np.float64], weights: Weights, board: Sequence[Card]
) -> None:
    """``labels`` start with fold, check, call, bet or raise. ``strategy`` has a row for each."""
    if board:
        rows = [
            (name, f"{share:.0%}", *(f"{chance:.0%}" for chance in chances))
            for name, share, chances in strategy_by_class(strategy, weights, tuple(board))
            if share >= _RARE
        ]
        terminal.print_table(["hands", "of the range", *labels], rows)
    raising = [label.startswith(("bet", "raise")) for label in labels]
    if any(raising):
        show_grid(labels[-1].split()[0] + "s", strategy[raising], weights)
    if labels[0] == "fold":
        show_grid("calls", strategy[1:2], weights)


def show_grid(does: str, chances: NDArray[np.float64], weights: Weights) -> None:
    held, chosen = (np.bincount(COMBO_CLASS, each, N_CLASSES) for each in (weights, weights * chances.sum(0)))
    present = held / np.bincount(COMBO_CLASS) > _RARE * weights.max()
    shares = [
        f"{100 * part / whole:.0f}" if there else "·"
        for part, whole, there in zip(chosen, held, present, strict=True)
    ]
    terminal.say(f"How often each hand {does}, in percent; suited hands are above the diagonal:")
    terminal.say("  " + "".join(f"{CLASS_NAMES[14 * column][0]:>4}" for column in range(13)), style="bold")
    for row in range(13):
        terminal.say(
            f"{CLASS_NAMES[14 * row][0]} " + "".join(f"{cell:>4}" for cell in shares[13 * row :][:13])
        )
    terminal.say()
