"""Kernels are compiled with less work than Numba would spend, and behave as Numba's functions do."""

import gc
import importlib.util
import sys

import numba
import numpy as np
import pytest

from tellwise import jit

SOURCE = """
import numpy as np
from tellwise.jit import kernel

@kernel
def scale(values, factor):
    for index, value in enumerate(values):
        values[index] = factor * value

@kernel
def scale_rows(table):
    scale(table[0], 2)
    scale(table[1], 3)

@kernel
def tail(values):
    return values[1:]

@kernel
def second(values):
    return tail(values)[0]

@kernel
def ends(values):
    both = np.empty(2)
    both[0], both[1] = values[0], values[-1]
    return both

@kernel
def last(values):
    return ends(values)[1]

@kernel
def triangle(n, total):
    if n < 0:
        raise ValueError("negative")
    return total if n == 0 else n + triangle(n - 1, 0) + total
"""


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Returns the module as a new run would have it."""
    monkeypatch.setattr(jit, "CACHE", tmp_path / "cache")
    (source := tmp_path / "small.py").write_text(SOURCE, encoding="utf-8")

    def start():
        spec = importlib.util.spec_from_file_location("small", source)
        module = importlib.util.module_from_spec(spec)
        monkeypatch.setitem(sys.modules, "small", module)
        spec.loader.exec_module(module)
        return module

    return start


def test_a_callee_is_translated_once_and_gets_no_machine_code_of_its_own(start):
    small, table = start(), np.ones((2, 2))
    small.scale_rows(table)
    assert table.tolist() == [[2, 2], [3, 3]]
    assert (len(small.scale.callee.signatures), small.scale.signatures) == (1, [])
    assert "NRT_incref" not in small.scale_rows.callee.inspect_llvm(small.scale_rows.signatures[0])


def test_a_later_run_finishes_a_callee_that_an_earlier_one_translated(start):
    assert start().last(np.arange(3.0)) == 2
    for _ in range(2):  # the second time it is finished already
        small = start()
        assert small.ends(np.arange(3.0)).tolist() == [0, 2]
        assert not small.ends.callee.stats.cache_misses


def test_arrays_are_neither_kept_nor_freed_early(start):
    small, values = start(), np.arange(3.0)
    calls = small.second, small.last, small.tail, lambda values: small.scale(values, 1)
    for call in calls:
        call(values)
    gc.collect()
    held = sys.getrefcount(values)
    for call in calls:
        call(values)
        assert sys.getrefcount(values) == held
    assert small.tail(np.arange(3.0)).tolist() == [1, 2]


def test_recursion_and_errors(start):
    small = start()
    assert small.triangle(4, 1) == 11
    with pytest.raises(ValueError, match="negative"):
        small.triangle(-1, 0)


def test_a_programs_own_numba_functions_still_compile_and_may_call_kernels(start):
    second = start().second
    with pytest.raises(numba.TypingError):
        second(1)
    assert gc.isenabled()
    assert numba.njit(lambda values: max(second(values), 0.5))(np.arange(3.0)) == 1
