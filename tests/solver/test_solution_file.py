from pathlib import Path

import numpy as np
import pytest

from tellwise.errors import NotFoundError, StorageError
from tellwise.solver import PostflopSpot, Solution, solution_file, solve

SPOT = PostflopSpot(
    board="Jc8c4c", oop="AA,KQs", ip="JTs,AQo:0.5", pot=6.5, stack=9, sizes={"river": "1"}, rake=0.05
)


@pytest.mark.parametrize("quick", [False, True])
def test_a_saved_solution_opens_as_it_was(tmp_path, quick):
    before = solve(SPOT, locks={"check": [0.2, 0.1]}, iterations=6, quick=quick)
    before.save(tmp_path / "spot.tws")
    after = Solution.load(tmp_path / "spot.tws")
    assert (after.ev, after.exploitability, after.approximate) == (before.ev, before.exploitability, quick)
    for line in ("check", "check, bet, call, Qs"):
        np.testing.assert_array_equal(after.node(line).strategy, before.node(line).strategy)
        np.testing.assert_array_equal(after.node(line).values, before.node(line).values)


def test_format_1_still_opens():
    solution = Solution.load(Path(__file__).with_name("stored") / "1.tws")
    gains = np.subtract(solution.best_response(), solution.ev)
    assert gains.mean() == pytest.approx(solution.exploitability, abs=1e-4)
    assert solution.exploitability < 0.005 * solution.spot.pot


def test_files_that_are_not_solutions_get_a_plain_error(tmp_path, monkeypatch):
    path = tmp_path / "spot.tws"
    with pytest.raises(NotFoundError):
        Solution.load(path)
    solution = solve(SPOT, iterations=1, quick=True)
    with pytest.raises(StorageError, match="cannot be written"):
        solution.save(tmp_path / "no" / "folder.tws")
    solution.save(path)
    monkeypatch.setattr(solution_file, "FORMAT_VERSION", 0)
    with pytest.raises(StorageError, match="Upgrade"):
        Solution.load(path)
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(StorageError, match="damaged"):
        Solution.load(path)
