"""How bets of each size were answered, beside what the model expected."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tellwise.features.sizes import NO_SIZE, SIZE_NAMES
from tellwise.game.hand import Move
from tellwise.game.play import FOLD
from tellwise.library.library import Library
from tellwise.models.model import Model, forecast_all
from tellwise.models.timeline import described


@dataclass(frozen=True, slots=True, kw_only=True)
class SizeCheck:
    """Bets of one class of size after the flop. Shares are from 0 to 1, and margins are 95%."""

    size: str
    bets: int
    """Each is counted once, with the first opponent to answer it."""
    predicted_folds: float
    real_folds: float
    margin: float
    called: int
    """Heads-up river bets that were called, with the bettor's cards on record. The rest is of those."""
    predicted_wins: float | None
    real_wins: float | None
    wins_margin: float | None


def check_sizes(
    library: Library, model: Model, start: int, callers: Sequence[tuple[int, float, float]]
) -> tuple[SizeCheck, ...]:
    """``callers`` have the class of size of a called bet, and the bettor's predicted and real share."""
    answers = [np.zeros((0, 3))]
    for decisions in described(library, model, start=start):
        rows = decisions.rows
        sizes = np.append(NO_SIZE, np.where(rows["move"] == Move.BET, rows["size"], NO_SIZE)[:-1])
        wanted = (sizes != NO_SIZE) & (rows["step"] > 0) & ~decisions.batch.seats["hero"][rows["seat"]]
        hands = np.isin(rows["hand"], rows["hand"][wanted])  # a forecast needs a hand's earlier decisions
        some = dataclasses.replace(decisions, rows=rows[hands], inputs=decisions.inputs[hands])
        folds = forecast_all(model, some)["triple"][wanted[hands], FOLD]
        answers.append(np.column_stack([sizes[wanted], folds, rows["choice"][wanted] == FOLD]))
    every, shown = np.concatenate(answers), np.array(callers).reshape(-1, 3)
    checks = []
    for size in np.unique(every[:, 0]).astype(int):
        (_, folds, folded), (_, wins, won) = (each[each[:, 0] == size].T for each in (every, shown))
        checks.append(
            SizeCheck(
                size=SIZE_NAMES[size],
                bets=len(folds),
                predicted_folds=float(folds.mean()),
                real_folds=float(folded.mean()),
                margin=_margin(folds),
                called=len(wins),
                predicted_wins=float(wins.mean()) if len(wins) else None,
                real_wins=float(won.mean()) if len(wins) else None,
                wins_margin=_margin(wins) if len(wins) else None,
            )
        )
    return tuple(checks)


def _margin(chances: NDArray[np.float64]) -> float:
    """How far from their mean the real share would stray by luck, if these chances were true."""
    return 1.96 * float(np.sqrt(chances @ (1 - chances))) / len(chances)
