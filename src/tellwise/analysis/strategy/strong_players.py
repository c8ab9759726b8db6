"""The model's picture of strong players. It stands in for sound play where there is no solver."""

import functools
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from tellwise.features.habits import HABITS, POOL, Reads
from tellwise.game.batch import NO_TIME, Record
from tellwise.game.hand import Structure
from tellwise.models.policy.node import Node

PATH = Path(__file__).parent / "bundled" / "strong_players.safetensors"
"""Sums over a table of professionals and Pluribus, by ``scripts/build_strong_players.py``."""


@functools.cache
def _bundled() -> tuple[Record, Record]:
    records = {"habits": np.zeros(1, HABITS), "pool": np.zeros(1, POOL)}
    for key, sums in load_file(PATH).items():
        record, name = key.split(".")
        records[record][name] = sums
    return records["habits"], records["pool"][0]


def strong_reads(node: Node) -> Reads:
    """Return reads that put a strong player in every seat. In fixed limit they are just like the pool."""
    if node.state["structure"] == Structure.FIXED_LIMIT:
        return node.reads.like_the_pool()
    habits, pool = _bundled()
    return Reads(habits, np.zeros(len(node.ranges), np.int64), pool, NO_TIME)


def as_strong(node: Node, ranges: NDArray[np.float64]) -> Node:
    """Return the node with strong players who hold these ranges."""
    live = ranges * ~node.board.blocked
    return replace(node, reads=strong_reads(node), ranges=live / live.sum(axis=1, keepdims=True))
