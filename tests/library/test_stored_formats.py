"""``stored/N`` is a small library of simulated hands in format N. Every later version must open it.

Never write one again. With a new format, add its folder, and its hands as ``stored/N.jsonl``.
"""

import dataclasses
import json
import shutil
from pathlib import Path

import polars as pl
import pytest

from tellwise.library.library import Library, batches_of, load_batch
from tellwise.library.manifest import FORMAT
from tellwise.library.parts import TABLES
from tests.library.histories import played

STORED = Path(__file__).parent / "stored"


def as_json(hand):
    return json.dumps(dataclasses.asdict(hand), default=str, separators=(",", ":"))


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_library_of_each_format_opens_and_takes_more_hands(tmp_path, version):
    library = Library(shutil.copytree(STORED / str(version), tmp_path / "library"))
    expected = (STORED / f"{version}.jsonl").read_text(encoding="utf-8").splitlines()
    assert not library.check().problems
    hands = [hand for batch in batches_of(library, aliases=False) for hand in batch]
    assert list(map(as_json, hands)) == expected
    assert library.player("Wombat").name == "Aardvark"
    assert library.notes() == {library.player("Aardvark"): "Calls too much ♠"}
    assert library.add([*hands, played(1000)]) == 1
    assert load_batch(library)[0] == hands[0] and len(library) == len(expected) + 1


def test_the_columns_do_not_change_without_a_new_format(library):
    library.add([played(1)])
    for table in TABLES:
        today, stored = (next(root.glob(f"{table}/*")) for root in (library.path, STORED / str(FORMAT)))
        assert pl.read_parquet_schema(today) == pl.read_parquet_schema(stored)
