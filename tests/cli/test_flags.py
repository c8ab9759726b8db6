import sys

import pytest

from tellwise.cli.app import main
from tellwise.cli.flags import with_flags
from tellwise.errors import InputError
from tellwise.formats.sources import find_sources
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


@pytest.fixture
def complaint(monkeypatch, capsys, tmp_path):
    """Runs a command that must end in a message, and returns that on one line."""
    monkeypatch.setattr("logging.Logger.addHandler", lambda *_: None)
    monkeypatch.chdir(tmp_path)

    def run(line):
        monkeypatch.setattr(sys, "argv", ["tellwise", *line.split()])
        with pytest.raises(SystemExit) as ending:
            main()
        assert ending.value.code
        return " ".join(capsys.readouterr().err.replace("│", "").split())

    return run


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("import **x/*", "There is no file or folder **x"),
        ("import ~nouser/x", "There is no file or folder"),
        ("--library ~nouser/x check", "There is no library at"),
        ("--library typo check --repair", "There is no library at"),
        (f"players --min-hands {10**50}", "--min-hands"),
        (f"players --limit {10**50}", "is too large"),
        (f"review --last {10**50}", "is too large"),
        (f"range --hand 1 --player A --step -{10**50}", "is too large"),
        ("stats -dash-", 'after --: tellwise stats -- "-dash-"'),
        ("report --=Joe=--", "If --=Joe=-- is a name"),
        ("alias A -B", "If -B is a name"),
    ],
)
def test_odd_arguments_get_a_message(complaint, line, told):
    assert told in complaint(line)


def test_a_mistyped_flag_is_not_taken_for_a_name(complaint):
    assert "is a name" not in complaint("stats A --jsno") + complaint("train -x")


def test_two_stars_within_a_name_match_as_one_does(tmp_path):
    (file := tmp_path / "box" / "a.txt").parent.mkdir()
    file.touch()
    assert len(find_sources([tmp_path / "**x" / "*"])) == 1
