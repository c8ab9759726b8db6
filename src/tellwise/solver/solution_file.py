"""Solution files: safetensors, with a format version, the spot and a checksum in its metadata.

Only the average strategies are kept, as they lie in memory. So the order of plays, boards and hands is part
of the format.
"""

import dataclasses
import itertools
import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tellwise.cards.range import Range
from tellwise.errors import NotFoundError, StorageError
from tellwise.game.hand import Structure
from tellwise.solver.boards import Sample
from tellwise.solver.cfr import Minimiser
from tellwise.solver.engine import Engine
from tellwise.solver.layout import Layout
from tellwise.solver.locks import is_a_lock, lay_out_spot
from tellwise.solver.sizes import PLAYERS, restated
from tellwise.solver.spot import PostflopSpot, cards_of, chip_of, players_of, ranges_of
from tellwise.solver.traversal import EVALUATE
from tellwise.tensor_file import TensorFile

FORMAT_VERSION = 2
_FILE = TensorFile("solution", key="tellwise_solution")
_MOST_READINGS = 64
_SAME_VALUE, _DAMAGED = 1e-5, 1e-3  # of the pot, between a stored value and that of the stored strategies


class Outcome(NamedTuple):
    ev: tuple[float, ...]
    exploitability: float
    iterations: int
    best_response: tuple[float, ...] = ()
    """Empty in files of format 1."""


class Stored(NamedTuple):
    spot: PostflopSpot
    locks: Mapping[str, ArrayLike]
    sample: Sample | None
    outcome: Outcome
    engine: Engine


def write_solution(path: Path, stored: Stored) -> None:
    spot, locks, sample, outcome, engine = stored
    if not path.parent.is_dir():
        raise StorageError(f"{path} cannot be written: there is no such folder.")
    fields = {each.name: getattr(spot, each.name) for each in dataclasses.fields(spot)}
    fields |= {"board": cards_of(spot), "sizes": dict(spot.sizes), **dict.fromkeys(PLAYERS[3])}
    about = {"format_version": FORMAT_VERSION, "spot": fields, "locks": list(locks), "sample": sample}
    tensors: dict[str, Any] = {
        f"lock.{i}": np.array(each, np.float64) for i, each in enumerate(locks.values())
    }
    for player, weights, tables in zip(players_of(spot), ranges_of(spot), engine.tables, strict=True):
        tensors |= {f"{player}.range": weights, f"{player}.averages": tables.averages}
    text = json.dumps(about | outcome._asdict(), default=lambda value: np.asarray(value).tolist())
    _FILE.write(path, tensors, json.loads(text))


def read_solution(path: Path) -> Stored:
    if not path.is_file():
        raise NotFoundError(f"There is no solution file {path}.")
    tensors, about = _FILE.read(path)
    try:
        if (version := about["format_version"]) > FORMAT_VERSION:
            raise StorageError(
                f"{path} has solution format {version}, and this Tellwise reads up to {FORMAT_VERSION}. "
                "Upgrade Tellwise."
            )
        players, fields = PLAYERS[len(about["ev"])], about["spot"]
        fields |= {player: Range(tensors[f"{player}.range"]) for player in players}
        spot = PostflopSpot(**fields | {"structure": Structure(fields["structure"])})
        locks = {line: tensors[f"lock.{i}"] for i, line in enumerate(about["locks"])}
        sample = Sample(*about["sample"]) if about["sample"] else None
        best = tuple(about.get("best_response", ()))
        outcome = Outcome(tuple(about["ev"]), about["exploitability"], about["iterations"], best)
        averages = [tensors[f"{player}.averages"] for player in players]
        if version == 1:
            spot = _with_restated_sizes(spot)
        layouts = _layouts(spot, _readings(locks) if version == 1 else iter([locks]), sample, averages)
        first = next(layouts)
    except (ValueError, LookupError, TypeError) as error:
        raise _FILE.damaged(path, error) from error
    if version > 1:
        return Stored(spot, locks, sample, outcome, _engine(first[1], averages))
    # Format 1 has no checksum, but its values show whether the strategies and the locks are read right.
    found, least = None, _DAMAGED
    for reading, layout in itertools.chain([first], layouts):
        engine = _engine(layout, averages)
        values = engine.from_root(Minimiser(engine).values(EVALUATE)) * chip_of(spot)
        if (miss := np.abs(values - outcome.ev).max() / spot.pot) < least:
            found, least = Stored(spot, reading, sample, outcome, engine), miss
        if miss < _SAME_VALUE:
            break
    if found is None:
        raise _FILE.damaged(path, ValueError("its strategies do not give its values"))
    return found


def _layouts(
    spot: PostflopSpot, readings: Iterator[dict[str, Any]], sample: Sample | None, averages: list[Any]
) -> Iterator[tuple[dict[str, Any], Layout]]:
    """Give the readings of the locks with which the strategies fit the tree. There must be one."""
    fitting = 0
    for locks in readings:
        layout = lay_out_spot(spot, locks, sample)
        if [(each.shape, each.dtype) for each in averages] == [((size,), np.uint16) for size in layout.sizes]:
            fitting += 1
            yield locks, layout
    if not fitting:
        raise ValueError("its strategies do not fit its tree")


def _engine(layout: Layout, averages: list[Any]) -> Engine:
    engine = layout.build()
    for tables, stored in zip(engine.tables, averages, strict=True):
        tables.averages[:] = stored
    return engine


def _with_restated_sizes(spot: PostflopSpot) -> PostflopSpot:
    sizes = {scope: restated(each) for scope, each in spot.sizes.items()}
    return dataclasses.replace(spot, bets=restated(spot.bets), raises=restated(spot.raises), sizes=sizes)


def _readings(locks: dict[str, NDArray[np.float64]]) -> Iterator[dict[str, NDArray[np.float64]]]:
    """Format 1 holds a lock by action or by combo, as it lay in memory. Give the likelier readings first."""
    orders = []
    for least in locks.values():
        turned = least.reshape(least.shape[::-1]).T
        both = [least] if np.array_equal(least, turned) else [least, turned]
        orders.append(sorted(filter(is_a_lock, both), key=_partly_locked))
    readings = (dict(zip(locks, each, strict=True)) for each in itertools.product(*orders))
    return itertools.islice(readings, _MOST_READINGS)


def _partly_locked(least: NDArray[np.float64]) -> int:
    """Count the combos that are neither free nor wholly locked. The app makes none."""
    totals = least.sum(axis=0)
    return int(np.count_nonzero(~np.isclose(totals, totals.round())))
