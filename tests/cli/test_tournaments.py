from tellwise import Library
from tests.cli.test_library_commands import tellwise
from tests.library.spins import hands, summary


def test_import_list_correct_export_and_remove(tmp_path):
    (tmp_path / "hands.txt").write_text(hands(silent=True), encoding="utf-8")
    (tmp_path / "summary.txt").write_text(summary(72, won=False), encoding="utf-8")
    assert "read 1 tournament summary" in tellwise("import", tmp_path / "hands.txt", tmp_path / "summary.txt")
    assert "Not counted: 1 tournament" in tellwise("results")
    assert [
        each["tournament_id"] for each in tellwise("tournaments", "--unknown", "--json")["tournaments"]
    ] == ["71"]
    assert "+$20.00" in tellwise("tournaments", "71", "--prize", "30")
    [total] = tellwise("results", "--json")["tournaments"]
    assert (total["currency"], total["count"], total["buy_ins"], total["prizes"]) == ("USD", 2, 20, 30)
    assert "+50%" in tellwise("tournaments", "--by", "kind")
    assert "Open shove" in tellwise("stats", "Apple", "--by-depth")

    assert tellwise("export", "--format", "pokerstars", "--out", tmp_path / "out.txt", "--json")["hands"] == 2
    assert Library().import_paths(tmp_path / "out.txt").duplicates == 2
    assert "Removed 1 tournament summary" in tellwise("remove", "--file", tmp_path / "summary.txt", "--yes")
    assert len(tellwise("tournaments", "--json")["tournaments"]) == 1
