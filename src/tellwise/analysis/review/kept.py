"""Each hand's latest verdict, kept in the library's cache with a digest of all that it rests on."""

import contextlib
import dataclasses
import functools
import json
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.lib.recfunctions import repack_fields

from tellwise.analysis.review.verdict import Mistake, judge_hand
from tellwise.analysis.spots.spot import Spot
from tellwise.errors import StorageError
from tellwise.files import digest, write_whole
from tellwise.game.hand import Hand
from tellwise.jit import source_digest
from tellwise.library.library import Library
from tellwise.models.model import Model, digest_of

_MOST_KEPT = 200_000  # hands, in about 25 MB
_SECONDS_UNSAVED = 20
_PACKAGE = Path(__file__).parents[2]
_TABLES = ("solver/**/bundled/*", "analysis/strategy/**/bundled/*")


class Case(NamedTuple):
    """One player's part in one hand. Some sites use an id twice, so the time counts too."""

    site: str
    hand_id: str
    time: str
    seat: int

    @classmethod
    def of(cls, hand: Hand, seat: int) -> "Case":
        return cls(hand.site, hand.hand_id, str(hand.time), seat)


class Verdict(NamedTuple):
    grounds: str
    charge: Mistake | None


@functools.cache
def method_digest() -> str:
    """Changes with the code that judges a hand, and with the fitted tables that sound play uses."""
    tables = sorted(path for pattern in _TABLES for path in _PACKAGE.glob(pattern))
    return digest(source_digest(judge_hand.__module__).encode() + b"".join(map(Path.read_bytes, tables)))


def model_digest(model: Model) -> str:
    return digest(digest_of(model).encode())


def grounds_of(spot: Spot, setting: str) -> str:
    """Digest the hand, what it is played for, the read of its players, and the review's ``setting``."""
    payoff = [np.asarray(each).tolist() for each in spot.payoff()]
    facts = repr((method_digest(), setting, dataclasses.astuple(spot.hand), payoff)).encode()
    habits = repack_fields(spot.reads.habits.take(spot.reads.rows))  # padding may hold anything
    return digest(facts + habits.tobytes() + spot.reads.pool.tobytes())


class KeptVerdicts:
    """One file for the whole library: the cache of a segment would be lost whenever hands join it."""

    def __init__(self, library: Library) -> None:
        self._path = library.path / "cache" / "review" / "verdicts.json"
        self._saved_at = time.monotonic()
        self._unsaved: dict[Case, Verdict] = {}
        self.found = _read(self._path)

    def add(self, case: Case, verdict: Verdict) -> None:
        """Keep a verdict. The file is written now and then, so that a run that is killed loses little."""
        self.found[case] = self._unsaved[case] = verdict
        if time.monotonic() - self._saved_at > _SECONDS_UNSAVED:
            self.save()

    def save(self) -> None:
        if not self._unsaved:
            return
        latest = [*(_read(self._path) | self._unsaved).items()]  # another review may have added to the file
        rows = [
            (case, grounds, charge and dataclasses.asdict(charge))
            for case, (grounds, charge) in latest[-_MOST_KEPT:]
        ]
        with contextlib.suppress(StorageError):  # a library that is read-only or full works without
            write_whole(self._path, json.dumps(rows).encode(), durable=False)
        self._saved_at = time.monotonic()
        self._unsaved = {}


def _read(path: Path) -> dict[Case, Verdict]:
    with contextlib.suppress(
        OSError, ValueError, TypeError
    ):  # absent, damaged, or of another version's shape
        return {
            Case(*case): Verdict(grounds, Mistake(**charge) if charge else None)
            for case, grounds, charge in json.loads(path.read_bytes())
        }
    return {}
