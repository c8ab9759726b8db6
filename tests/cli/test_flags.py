import sys

import pytest

from tellwise.cli.app import main
from tellwise.cli.flags import with_flags
from tellwise.errors import InputError
from tellwise.trees import read_table


def test_python_is_told_the_argument_and_the_command_line_the_flag(tmp_path, monkeypatch, capsys):
    table = tmp_path / "table.csv"
    table.write_bytes("size,kind\n1,grün\n2,rot\n".encode("windows-1252"))
    with pytest.raises(InputError, match="with `encoding`,"):
        read_table(table, target="kind")
    monkeypatch.setattr(sys, "argv", ["tellwise", "tree", str(table), "--target", "kind"])
    monkeypatch.setattr("logging.Logger.addHandler", lambda *_: None)
    with pytest.raises(SystemExit):
        main()
    assert "--encoding," in capsys.readouterr().err


def test_other_backticks_stay():
    assert with_flags("No player `ace` on this `site`.") == "No player `ace` on this --site."
