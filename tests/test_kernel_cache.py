"""The cache of compiled kernels survives damage and is shared by processes."""

import importlib.util
import sys
import threading

import filelock
import pytest

from tellwise import jit


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Returns a kernel as a new run would have it: with nothing in memory."""
    monkeypatch.setattr(jit, "CACHE", tmp_path / "cache")
    source = tmp_path / "doubling.py"
    source.write_text("def double(x):\n    return 2 * x\n", encoding="utf-8")

    def start(name="doubling"):
        spec = importlib.util.spec_from_file_location(name, source)
        module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        monkeypatch.setitem(sys.modules, name, module)
        return jit.kernel(module.double)

    return start


def compiles(kernel, value=21):
    assert kernel(value) == 2 * value
    return bool(kernel.stats.cache_misses)


def test_a_kernel_whose_module_has_moved_still_runs(start, monkeypatch):
    assert compiles(start("old_home"))
    monkeypatch.delitem(sys.modules, "old_home")
    assert start("new_home")(4) == 8


@pytest.mark.parametrize(
    "harm",
    [
        lambda content: b"",
        lambda content: content[: len(content) // 2],
        lambda content: content.replace(b"\x7fELF", b"\x7fELG").replace(b"BC\xc0\xde", b"BC\xc0\xdf"),
    ],
)
def test_a_damaged_kernel_is_compiled_again_and_kept(start, harm):
    assert compiles(start())
    for path in jit.CACHE.rglob("*.nb?"):
        path.write_bytes(harm(path.read_bytes()))
    assert compiles(start())
    assert not compiles(start())


def test_each_signature_has_its_own_entry(start):
    assert compiles(start(), 2) and compiles(start(), 0.25)
    assert not compiles(start(), 2) and not compiles(start(), 0.25)


def test_a_kernel_that_another_process_is_compiling_is_waited_for(start):
    assert compiles(start())
    (entry,) = (path for path in jit.CACHE.rglob("*.nbc") if "callee" not in path.name)
    content, kernel = entry.read_bytes(), start()
    entry.unlink()
    with filelock.FileLock(entry.with_suffix("").with_suffix(".lock")):
        (waiting := threading.Thread(target=kernel, args=(21,))).start()
        waiting.join(0.3)
        entry.write_bytes(content)
    waiting.join()
    assert not compiles(kernel)
