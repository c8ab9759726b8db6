import json
import re

import pytest
from typer.testing import CliRunner

from tellwise.cli.app import COMMANDS, app
from tellwise.library import labels
from tests.library import spins
from tests.library.histories import text, write


def tellwise(*arguments, status=0):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return json.loads(result.stdout) if "--json" in arguments else result.stdout


@pytest.fixture
def source(tmp_path):
    others = ("[bold]Dugong", "Echidna", "Fossa")
    return write(tmp_path / "a.txt", 1, 2, text(3, names=others), text(4, won="9"), text(5, won="9"))


def test_import_sums_up_and_lists_skips(source):
    summary = tellwise("import", source)
    assert "Imported 3 hands" in summary and "2 unbalanced" in summary
    assert "hand 4" in summary and "hand 5" not in summary
    assert "hand 5" in tellwise("import", source, "--list-skips")
    again = tellwise("import", source, "--json")
    assert (again["imported"], again["duplicates"], again["skipped"]) == (0, 3, {"unbalanced": 2})
    listed = tellwise("import", source, "--json", "--list-skips")["skips"]
    assert [skip["hand_id"] for skip in listed] == ["4", "5"]


def test_players_and_alias(source):
    assert "is empty" in tellwise("players") and tellwise("players", "--json") == []
    tellwise("import", source)
    assert "[bold]Dugong" in tellwise("players")
    assert tellwise("alias", "Fossa", "Aardvark", "--json") == [
        {"player": "Fossa", "site": "pokerstars", "alias": "Aardvark", "alias_site": "pokerstars"}
    ]
    [first] = tellwise("players", "--limit", 1, "--json")
    assert (first["player"], first["site"], first["hands"]) == ("Fossa", "pokerstars", 3)
    assert "No names are merged" in tellwise("alias", "--split", "Aardvark")
    assert len(tellwise("players", "--json")) == 6


def test_export_filters_and_takes_the_format_from_the_name(source, tmp_path):
    tellwise("import", source)
    assert tellwise("export", "--out", tmp_path / "a.csv", "--player", "bittern", "--json")["hands"] == 2
    assert tellwise("export", "--out", tmp_path / "a.csv", "--since", "2024-03-02", "--json")["hands"] == 0
    assert tellwise("export", "--out", tmp_path / "a.csv", "--until", "1.3.2024", "--json")["hands"] == 3
    tellwise("export", "--out", tmp_path / "a.phh", "--hand", 3)
    assert "Echidna" in (tmp_path / "a.phh").read_text(encoding="utf-8")


def test_check_fails_on_damage_until_it_is_repaired(source, tmp_path):
    library = ("--library", tmp_path / "library")
    tellwise(*library, "import", source)
    assert tellwise(*library, "check", "--json")["ok"]
    (part := next(tmp_path.glob("library/seats/*"))).write_bytes(b"")
    assert part.name in tellwise(*library, "check", status=1)
    assert "not all could be saved" in tellwise(*library, "check", "--repair")


def test_results_in_total_and_by_group(source):
    tellwise("import", source)
    assert "Name a player" in tellwise("results") and "+$3.20" in tellwise("results", "capybara")
    [month] = tellwise("results", "Capybara", "--by", "Month", "--json")["cash"]
    assert [month[key] for key in ("currency", "group", "hands", "net", "net_bb")] == [
        "USD",
        "2024-03",
        2,
        3.2,
        6.4,
    ]
    assert "[bold]Dugong" in tellwise("results", "--by", "player")
    assert tellwise("results", "Capybara", "--position", "sb", "--json")["cash"] == []


def test_remove_asks_first(source):
    tellwise("import", source)
    counted = tellwise("remove", "--file", source, "--json")
    assert (counted["removed"], counted["matching"], counted["done"]) == (0, 3, False)
    declined = CliRunner().invoke(app, ["remove", "--import", "1"], input="n\n")
    assert "Remove 3 hands" in declined.output and tellwise("remove", "--list", "--json")[0]["hands"] == 3
    assert tellwise("remove", "--until", "2024-03-01 12:02", "--yes", "--json")["removed"] == 2


def test_summaries_and_hands_read_again_are_called_what_they_are(source):
    summary = write(source.with_name("summary.txt"), spins.summary())
    assert tellwise("import", summary).startswith("Read 1 tournament summary.")
    assert tellwise("remove", "--file", summary, "--json")["summaries"] == 1
    tellwise("import", source)
    assert tellwise("import", source, "--replace").startswith("Read 3 stored hands again.")


def test_a_label_that_is_added_meanwhile_is_kept(source, monkeypatch):
    tellwise("import", source)
    editing = labels.editing

    def after_another_run(root):
        monkeypatch.setattr(labels, "editing", editing)
        tellwise("label", "Bittern", "tilts")
        return editing(root)

    monkeypatch.setattr(labels, "editing", after_another_run)
    assert tellwise("label", "Bittern", "limps", "--json")[0]["labels"] == ["tilts", "limps"]


def test_statistics_are_of_one_kind_of_game(tmp_path):
    cash = [text(number, names=("Apple", "Bittern", "Capybara")) for number in range(3)]
    tellwise("import", write(tmp_path / "a.txt", *cash, spins.hands()))
    for command in ("stats", "explain"):
        found, other = (tellwise(command, "Apple", *more, "--json") for more in ((), ["--tournament"]))
        assert (found["hands"], found["kind"], other["hands"], other["kind"]) == (3, "cash", 2, "tournament")
    tellwise("report", "Apple", "--out", out := tmp_path / "report.html")
    assert "cash hands alone. Left out: 2 tournament hands." in out.read_text(encoding="utf-8")


def test_the_help_names_no_type_of_python():
    for command in ([], *([name] for names in COMMANDS.values() for name in names)):
        assert not re.findall(r"<(?:bool|str|int|float|list|path)", tellwise(*command, "--help"), re.I), (
            command
        )
