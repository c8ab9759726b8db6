import os
import sys

import pytest

from tellwise.windows import lend_runtime


@pytest.mark.parametrize("installed", [(), ("msvcp140.dll",), ("msvcp140.dll", "vcomp140.dll")])
def test_scikit_learns_runtime_is_lent_only_where_windows_lacks_one(tmp_path, monkeypatch, installed):
    for name in (
        "sklearn/__init__.py",
        "sklearn/.libs/msvcp140.dll",
        *(f"System32/{each}" for each in installed),
    ):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    added = []
    monkeypatch.setenv("SYSTEMROOT", str(tmp_path))
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "sklearn", raising=False)
    monkeypatch.setattr(os, "add_dll_directory", added.append, raising=False)
    lend_runtime()
    assert added == [str(tmp_path / "sklearn" / ".libs")] * (len(installed) < 2)
