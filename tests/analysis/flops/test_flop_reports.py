import csv
import dataclasses
import io
import itertools
import json
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from tellwise import InputError, Library, Range, equity, parse_cards
from tellwise.analysis.flops import solved
from tellwise.analysis.flops.boards import copies, read_flops, representative_flops, textures
from tellwise.analysis.flops.kept import KeptReports
from tellwise.analysis.flops.report import add_up, as_csv, flop_report
from tellwise.cli.app import app
from tellwise.solver import PostflopSpot, solve

SPOT = PostflopSpot(board="", oop="QQ+,AKs,87s", ip="JJ-99,AQs", pot=20, stack=10, bets="all-in")
TYPED = [
    "--oop",
    SPOT.oop,
    "--ip",
    SPOT.ip,
    "--pot",
    "20",
    "--stack",
    "10",
    "--bets",
    "all-in",
    "--jobs",
    "1",
]


@pytest.fixture
def library(tmp_path):
    return Library(tmp_path / "library")


def flops(*words):
    return CliRunner().invoke(app, ["flops", *words])


def test_all_flops_stand_for_the_whole_deck_once():
    every = representative_flops(1755)
    swaps = list(itertools.permutations(range(4)))
    dealt = {frozenset(card & ~3 | swap[card & 3] for card in flop) for flop in every for swap in swaps}
    assert len(dealt) == sum(map(copies, every)) == 22100


@pytest.mark.parametrize("texture", ["ace-high", "low", "rainbow", "monotone", "paired", "connected"])
def test_a_few_flops_have_the_decks_textures(texture):
    def share(count):
        some = representative_flops(count)
        return np.average([texture in each for each in textures(some)], weights=list(map(copies, some)))

    assert share(49) == pytest.approx(share(1755), abs=0.03)


@pytest.mark.parametrize(
    "text", ["Ad9d5s,Th7h6c", "ad 9d 5s; 10h 7h 6c;", "Ad9d5s Th7h6c", "\ufeffA♦9♦5♠\r\n\r\nT♥7♥6♣\r\n"]
)
def test_flops_are_read_as_people_type_them(text):
    assert read_flops(text) == [parse_cards("Ad9d5s"), parse_cards("Th7h6c")]


def test_each_flop_has_the_value_of_its_own_solve(library):
    report = flop_report(library, SPOT, flops="8h7h6c,Ad9d5s")
    assert [row.board for row in report.flops] == ["8h7h6c", "Ad9d5s"]
    for row in report.flops:
        exact = solve(dataclasses.replace(SPOT, board=row.board), accuracy=0.001, threads=1)
        assert row.ev == pytest.approx(exact.ev, abs=0.01 * SPOT.pot)
        assert row.equity[0] == pytest.approx(
            equity([SPOT.oop, SPOT.ip], board=row.board).equities[0], abs=0.002
        )
    assert report.ev[0] == pytest.approx(sum(row.weight * row.ev[0] for row in report.flops))
    assert sum(each.frequency for each in report.actions) == pytest.approx(1)


def test_a_flop_counts_by_its_suits_and_by_the_hands_that_it_leaves(library):
    spot = dataclasses.replace(SPOT, oop="AA", ip="KK")
    rows = flop_report(library, spot, flops="Qs7h2d,Qs7s2s,As7h2d").flops
    assert [row.weight for row in rows] == pytest.approx([24 / 40, 4 / 40, 12 / 40])
    with pytest.raises(InputError, match="cannot both be dealt on AsAhAd"):
        flop_report(library, spot, flops="AsAhAd")


def test_a_range_read_on_one_board_gets_back_the_combos_that_it_blocked(library):
    read = {player: Range(getattr(SPOT, player)).without("AsQh9d") for player in ("oop", "ip")}
    spot = dataclasses.replace(SPOT, board="AsQh9d", **read)
    assert flop_report(library, spot, flops=1).id == flop_report(library, SPOT, flops=1).id


def test_a_stopped_report_goes_on_and_a_larger_one_shares_its_boards(library, monkeypatch):
    asked, whole = [], solved.SolverStudy.solve
    monkeypatch.setattr(
        solved.SolverStudy, "solve", lambda study, board: asked.append(board) or whole(study, board)
    )

    def stop(done, total):
        if done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        flop_report(library, SPOT, flops=3, progress=stop)
    (rows,) = library.path.glob("flops/*.jsonl")
    rows.write_bytes(rows.read_bytes()[:-20])
    assert flop_report(library, SPOT, flops=4).missing == 0
    first, second, third, fourth = representative_flops(4)
    assert asked == [first, second, second, third, fourth]
    assert flop_report(library, SPOT, flops=4, line="check").player == "ip"
    assert len(asked) == 5


def test_turn_cards_are_those_of_the_solution(library):
    solution = solve(dataclasses.replace(SPOT, board="Td9d6h"), quick=True, threads=1)
    report = flop_report(library, solution, line="x, x")
    row = next(each for each in report.flops if each.board == "Td9d6h2c")
    assert len(report.flops) == 49
    assert row.textures == ("turn-blank",)
    wanted = [each.frequency for each in solution.node("check, check, 2c").actions]
    assert [each.frequency for each in row.actions] == pytest.approx(wanted, abs=0.02)


def test_the_command_gives_json_and_csv(library, tmp_path):
    found = json.loads(flops(*TYPED, "--flops", "2", "--json", "--csv", str(tmp_path / "out.csv")).stdout)
    rows = list(csv.DictReader(io.StringIO((tmp_path / "out.csv").read_text())))
    assert [each["board"] for each in found["flops"]] == [each["board"] for each in rows]
    assert float(rows[0]["bet 10"]) == pytest.approx(found["flops"][0]["actions"][1]["frequency"], abs=1e-6)
    assert (
        as_csv(flop_report(library, SPOT, flops=2)).splitlines()
        == (tmp_path / "out.csv").read_text().splitlines()
    )
    assert "all 2" in flops(*TYPED, "--flops", "2").stdout


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--flops 1756", "1 to 1,755"),
        ("--flops 0", "1 to 1,755"),
        ("--boards Ad9d", "three cards"),
        ("--boards Ad9d5s,5s9dAd", "twice"),
        ("--flops 2 --boards Ad9d5s", "only one"),
        ("--line check,check", "Nobody is left to act"),
        ("--turns Ad9d5s --line check", "next card is due"),
        ("--against Someone", "--preflop"),
        ("--preflop f,f,f,r2.5,f,c", "does not go with --preflop"),
    ],
)
def test_the_command_says_what_is_wrong(words, message):
    assert message in str(flops(*TYPED, *words.split()).exception)


def test_a_report_that_was_kept_in_format_1_opens_whole():
    kept = KeptReports(Library(Path(__file__).parent / "stored" / "1"))
    [order] = kept.orders()
    found = add_up(order, kept.rows(order), solved.SolverStudy.of_recipe(order.recipe).steps("check"), ())
    assert (found.missing, found.player, list(order.boards)) == (0, "ip", ["Ad9d5s"])
    assert kept.rows(order)["Ad9d5s"].ev["oop"] == pytest.approx(14.01, abs=0.01)
