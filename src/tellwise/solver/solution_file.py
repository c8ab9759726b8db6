"""Solution files: safetensors, with a format version and the spot in its metadata.

Only the average strategies are kept, as they lie in memory. So the order of plays, boards and hands is part
of the format.
"""

import dataclasses
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import safetensors
import safetensors.numpy
from numpy.typing import ArrayLike

from tellwise.cards.range import Range
from tellwise.errors import NotFoundError, StorageError
from tellwise.game.hand import Structure
from tellwise.solver.boards import Sample
from tellwise.solver.engine import Engine
from tellwise.solver.locks import lay_out_spot
from tellwise.solver.sizes import PLAYERS
from tellwise.solver.spot import PostflopSpot, cards_of, players_of, ranges_of

FORMAT_VERSION = 1
_KEY = "tellwise_solution"


class Outcome(NamedTuple):
    ev: tuple[float, ...]
    exploitability: float
    iterations: int
    best_response: tuple[float, ...] = ()
    """Empty in files of format 1."""


def write_solution(
    path: Path,
    spot: PostflopSpot,
    locks: Mapping[str, ArrayLike],
    sample: Sample | None,
    outcome: Outcome,
    engine: Engine,
) -> None:
    fields = {each.name: getattr(spot, each.name) for each in dataclasses.fields(spot)}
    fields |= {"board": cards_of(spot), "sizes": dict(spot.sizes), **dict.fromkeys(players_of(spot))}
    about = {"format_version": FORMAT_VERSION, "spot": fields, "locks": list(locks), "sample": sample}
    tensors: dict[str, Any] = {
        f"lock.{i}": np.array(each, np.float64) for i, each in enumerate(locks.values())
    }
    for player, weights, tables in zip(players_of(spot), ranges_of(spot), engine.tables, strict=True):
        tensors |= {f"{player}.range": weights, f"{player}.averages": tables.averages}
    text = json.dumps(about | outcome._asdict(), default=lambda value: np.asarray(value).tolist())
    try:
        safetensors.numpy.save_file(tensors, path, {_KEY: text})
    except safetensors.SafetensorError as error:
        raise StorageError(f"{path} cannot be written ({error}).") from error


def read_solution(path: Path) -> tuple[PostflopSpot, dict[str, Any], Sample | None, Outcome, Engine]:
    if not path.is_file():
        raise NotFoundError(f"There is no solution file {path}.")
    try:
        with safetensors.safe_open(path, "numpy") as file:
            about = json.loads(file.metadata()[_KEY])
            if about["format_version"] > FORMAT_VERSION:
                raise StorageError(
                    f"{path} has solution format {about['format_version']}, and this Tellwise reads up to "
                    f"{FORMAT_VERSION}. Upgrade Tellwise."
                )
            players = PLAYERS[len(about["ev"])]
            fields = about["spot"] | {player: Range(file.get_tensor(f"{player}.range")) for player in players}
            spot = PostflopSpot(**fields | {"structure": Structure(fields["structure"])})
            locks = {line: file.get_tensor(f"lock.{i}") for i, line in enumerate(about["locks"])}
            sample = Sample(*about["sample"]) if about["sample"] else None
            outcome = Outcome(tuple(about["ev"]), about["exploitability"], about["iterations"])
            layout = lay_out_spot(spot, locks, sample)
            averages = [file.get_tensor(f"{player}.averages") for player in players]
    except (safetensors.SafetensorError, ValueError, LookupError, TypeError) as error:
        raise StorageError(f"{path} is not a Tellwise solution, or is damaged ({error}).") from error
    engine = layout.build()
    for tables, stored in zip(engine.tables, averages, strict=True):
        if (stored.shape, stored.dtype) != (tables.averages.shape, tables.averages.dtype):
            raise StorageError(f"{path} is damaged: its strategies do not fit its tree.")
        tables.averages[:] = stored
    return spot, locks, sample, outcome, engine
