import json
import subprocess
import sys

import pytest
from lxml import html

from tellwise.analysis.players.tendencies import tendencies
from tellwise.analysis.players.tendency_words import worth_text
from tellwise.analysis.stats.summary import player_stats
from tellwise.library.library import Library
from tellwise.play.simulated import FEATURED, HERO, simulated_hands
from tellwise.report.opponent import report
from tests.library import histories


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    library = Library(tmp_path_factory.mktemp("simulated"))
    library.add(simulated_hands(900))
    library.set_note(FEATURED, "a private remark")
    return library


@pytest.fixture(scope="module")
def page(library):
    return html.fromstring(report(library, FEATURED))


def tellwise(library, *arguments, cwd=None):
    command = [sys.executable, "-m", "tellwise", "--library", library.path, *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8", cwd=cwd, check=False)


def test_the_page_needs_nothing_else(page):
    assert not page.xpath("//script | //@src | //a")
    assert [address[:5] for address in page.xpath("//@href")] == ["data:"]
    assert "url(" not in page.xpath("string(//style)")


def test_it_tells_the_tendencies_with_their_values_and_hands(library, page):
    text, found = page.text_content(), tendencies(library, FEATURED).found
    assert found
    for each in found:
        assert each.counter_play in text
        assert worth_text(each.value_bb_per_100) in text
        assert f"#{each.examples[0].hand_id}" in text


def test_it_has_statistics_spots_sizes_rules_and_stories(library, page):
    vpip = player_stats(library, FEATURED).stats["vpip"]
    assert f"{vpip.count:,} of {vpip.chances:,}" in page.text_content()
    assert {len(grid) for grid in page.find_class("range")} == {169}
    assert len(page.find_class("spot")) >= 10
    assert page.find_class("sizes")
    assert len(page.find_class("rules")[0].xpath(".//tr")) > 3
    assert [len(story.xpath(".//*[@data-true]")) for story in page.find_class("story")] == [4, 4, 4]


def test_it_says_that_it_is_simulated_and_keeps_notes_out(page):
    assert "These hands are simulated" in page.text_content()
    assert "private remark" not in page.text_content()


def test_the_users_own_page_speaks_of_leaks(library):
    assert "Your leaks" in report(library, HERO)


def test_one_hand_is_enough_for_a_page(tmp_path):
    library = Library(tmp_path / "library")
    library.import_paths(histories.write(tmp_path / "one.txt", 1))
    assert "Too few hands" in report(library, "Aardvark")


def test_the_command_writes_a_file_or_suggests_a_name(library, tmp_path):
    written = json.loads(tellwise(library, "report", "sim nit", "--json", cwd=tmp_path).stdout)
    assert written == {
        "out": "tellwise-Sim_Nit.html",
        "player": "Sim Nit",
        "site": "simulated",
        "kind": "cash",
    }
    assert "Sim Nit" in (tmp_path / written["out"]).read_text(encoding="utf-8")
    missed = tellwise(library, "report", "Sim Nitt", cwd=tmp_path)
    assert (missed.returncode, "Did you mean Sim Nit" in missed.stderr) == (1, True)
