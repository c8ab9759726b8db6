"""A prediction for every decision of a library, each from what was public before it."""

import logging
import os
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import polars as pl

from tellwise.features.decisions import Decisions
from tellwise.features.sizes import N_SIZES, NO_SIZE
from tellwise.files import replacing
from tellwise.game.batch import Records
from tellwise.game.hand import Move, Street
from tellwise.game.play import CALL, FOLD, RAISE
from tellwise.library.export import inert
from tellwise.library.library import Library
from tellwise.models.model import Model, forecast_all, was_fitted_on
from tellwise.models.timeline import described
from tellwise.models.training.train import split_at

_SIZE_KEYS = (
    "quarter",
    "third",
    "half",
    "two_thirds",
    "three_quarters",
    "pot",
    "overbet",
    "double",
    "all_in",
)
_TEXTS = ("site", "hand_id", "player")
_SCHEMA = pl.Schema(
    {
        "site": pl.String(),
        "hand_id": pl.String(),
        "step": pl.Int64(),
        "player": pl.String(),
        **dict.fromkeys(("street", "action"), pl.String()),
        **dict.fromkeys(("p_fold", "p_call", "p_raise", "range_bits"), pl.Float64()),
        "size": pl.String(),
        **dict.fromkeys((f"p_size_{key}" for key in _SIZE_KEYS), pl.Float64()),
    }
)


def predict(
    library: Library,
    *,
    model: Model | None = None,
    last: float = 1.0,
    progress: Callable[[int, int], None] | None = None,
) -> pl.DataFrame:
    """Return a row for each decision in the ``last`` share of the hands. See docs/model.md."""
    return pl.concat([pl.DataFrame(schema=_SCHEMA), *_frames(library, model, last, progress)])


def write_predictions(
    library: Library,
    out: str | os.PathLike[str],
    *,
    model: Model | None = None,
    last: float = 1.0,
    progress: Callable[[int, int], None] | None = None,
) -> int:
    """Write what ``predict`` returns as CSV, in bounded memory. Return the number of decisions."""
    count = 0
    with replacing(Path(out)) as file:
        pl.DataFrame(schema=_SCHEMA).write_csv(file)
        for frame in _frames(library, model, last, progress):
            safe = frame.with_columns(inert(pl.col(name)).alias(name) for name in _TEXTS)
            safe.write_csv(file, include_header=False, float_precision=8)
            count += len(frame)
    return count


def _frames(
    library: Library, model: Model | None, last: float, progress: Callable[[int, int], None] | None
) -> Iterator[pl.DataFrame]:
    model, total = model or Model.of(library), len(library)
    start, done, seen = split_at(total, 1 - last), 0, False
    for decisions in described(library, model, start=start):
        yield _frame(decisions, forecast_all(model, decisions))
        done += len(decisions.batch)
        seen = seen or was_fitted_on(model, decisions.batch)
        if progress:
            progress(done, total - start)
    if seen:
        logging.getLogger("tellwise").warning(
            "The model was fitted on some of these hands, so do not score it on them. "
            "Use evaluate, or train with `first=0.7, from_scratch=True` and then predict with `last=0.3`."
        )


def _frame(decisions: Decisions, forecasts: Records) -> pl.DataFrame:
    batch, rows = decisions.batch, decisions.rows

    def pick(texts: list[str], indices: np.ndarray) -> pl.Series:
        return pl.Series(texts, dtype=pl.String).gather(indices.astype(np.int64))

    sized = rows["size"] != NO_SIZE
    columns = (
        pick(batch.texts["site"].tolist(), rows["hand"]),
        pick(batch.texts["hand_id"].tolist(), rows["hand"]),
        rows["step"],
        pick([player.name for player in batch.players], batch.seats["player"][rows["seat"]]),
        pick([street.name.lower() for street in Street], rows["street"]),
        pick([move.name.lower() for move in Move], rows["move"]),
        *(forecasts["triple"][:, choice] for choice in (FOLD, CALL, RAISE)),
        forecasts["range_bits"],
        pl.Series([*_SIZE_KEYS, None]).gather(np.where(sized, rows["size"], N_SIZES)),
        *np.where(sized, forecasts["sizes"].T, np.nan),
    )
    return pl.DataFrame(dict(zip(_SCHEMA, columns, strict=True))).cast(_SCHEMA).fill_nan(None)
