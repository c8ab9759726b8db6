import errno
from pathlib import Path

import numpy as np
import pytest

from tellwise import Range
from tellwise.cards.combos import COMBO_NAMES
from tellwise.cards.strategy_classes import class_names
from tellwise.errors import NotFoundError, StorageError
from tellwise.solver import PostflopSpot, Solution, solution_file, solve
from tellwise.solver.cfr import Minimiser
from tellwise.solver.solution import locks_of
from tellwise.solver.traversal import RESPOND
from tests.solver.plain import Referee

STORED = Path(__file__).with_name("stored")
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
    solution = Solution.load(STORED / "1.tws")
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


def test_a_lock_for_each_combo_is_saved_whichever_way_it_lies_in_memory(tmp_path):
    least = np.asfortranarray([Range("KQs").weights, Range("AA").weights])
    before = solve(SPOT, locks={"": least}, iterations=2, quick=True)
    before.save(tmp_path / "spot.tws")
    after = Solution.load(tmp_path / "spot.tws")
    np.testing.assert_array_equal(after.node().strategy, before.node().strategy)


def test_format_1_opens_with_a_lock_on_the_hands_that_had_it():
    solution = Solution.load(STORED / "lock-sets-bet.solution")
    sets = np.array(class_names(solution.node().board)) == "set"
    np.testing.assert_allclose(locks_of(solution)[""], [0 * sets, sets])

    solution = Solution.load(STORED / "lock-whole-range.solution")
    np.testing.assert_allclose(locks_of(solution)["check, bet 15"].sum(axis=0), 1)
    assert np.subtract(solution.best_response(), solution.ev).mean() == pytest.approx(0.0422, abs=1e-4)


@pytest.mark.parametrize("old", [False, True])
def test_a_zeroed_block_is_noticed(tmp_path, old):
    path = tmp_path / "spot.tws"
    solve(SPOT, iterations=2, quick=True).save(path)
    content = bytearray((STORED / "lock-sets-bet.solution" if old else path).read_bytes())
    content[-90_000:-50_000] = bytes(40_000)
    path.write_bytes(content)
    with pytest.raises(StorageError, match="damaged"):
        Solution.load(path)


def test_a_save_that_fails_leaves_the_earlier_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "spot.tws"
    solve(SPOT, iterations=1, quick=True).save(path)
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(StorageError, match="No space"):
        solve(SPOT, iterations=2, quick=True).save(path)
    assert (Solution.load(path).iterations, list(tmp_path.iterdir())) == (1, [path])


def test_format_2_holds_coarse_rivers_in_the_order_that_they_have_now():
    solution = Solution.load(STORED / "2-quick.tws")
    values = solution._engine.from_root(Minimiser(solution._engine).values(RESPOND))
    assert solution.approximate and values == pytest.approx(solution.best_response(), abs=1e-3)


def test_format_2_holds_three_players():
    solution = Solution.load(STORED / "2.tws")
    assert solution.node("check").player == "mid"
    assert solution.node("check").strategy[1, COMBO_NAMES.index("KsKh")] == 1  # locked
    assert Referee(solution).value(2) == pytest.approx(solution.ev[2], abs=1e-3)
