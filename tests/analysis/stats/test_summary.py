import json
from datetime import UTC, date, datetime

import pytest
from typer.testing import CliRunner

from tellwise.analysis.stats import tables
from tellwise.analysis.stats.history import stat_hands, stats_over_time, winnings
from tellwise.analysis.stats.summary import player_stats, players_table
from tellwise.cli.app import app
from tellwise.errors import InputError, NotFoundError
from tellwise.game.hand import Structure
from tellwise.library import writer
from tellwise.library.filter import StatFilter
from tellwise.library.library import Library, segments_of
from tests.analysis.stats.scripted import NAMES, scripted, with_seat

STEAL, FOLD = "f f f r5 f f", "f f f f f"
NEWCOMER = (*NAMES[:5], "Newcomer")


@pytest.fixture
def library(tmp_path):
    """The pool steals 1 button in 4; Newcomer stole 3 of 4, the last of them in April at other stakes."""
    library = Library(tmp_path / "library")
    hands = [scripted(FOLD if n % 4 else STEAL, names=(*NAMES[:5], f"regular {n % 5}")) for n in range(200)]
    hands += [scripted(line, names=NEWCOMER) for line in (STEAL, FOLD, STEAL)]
    april = datetime(2024, 4, 30, 23, 59, tzinfo=UTC)
    library.add([*hands, scripted("f f f r9 f f", names=NEWCOMER, big_blind=4, time=april, table_size=9)])
    return library


def test_three_of_four_is_no_sure_75_percent(library):
    steal = player_stats(library, "newcomer").stats["steal"]
    assert (steal.count, steal.chances, steal.observed) == (3, 4, 0.75)
    assert steal.pool == pytest.approx(0.25, abs=0.01)  # of buttons only: the cutoff never steals
    assert steal.low < 0.25 < steal.estimate < 0.5 < steal.high + 0.2


def test_many_chances_outweigh_the_pool(library):
    result = player_stats(library, "bb")
    assert result.stats["fold_to_steal"].estimate > 0.95
    assert result.style == "tight-passive"


def test_estimates_lie_in_their_intervals_even_without_a_chance(library):
    for stat in player_stats(library, "Newcomer").stats.values():
        assert stat.low <= stat.estimate <= stat.high


def test_aggression_factor_is_bets_and_raises_over_calls(tmp_path):
    library = Library(tmp_path)
    library.add([scripted("r6 f f c f c / r9 r27 f c / c c / r40 c")])
    stats = player_stats(library, "bb").stats
    assert (stats["af"].observed, stats["afq"].observed) == (2, pytest.approx(2 / 3))
    assert stats["bb_per_100"].observed == -3650


@pytest.mark.parametrize(
    ("typed", "hands"),
    [
        ({"position": "co, Button"}, 4),
        ({"position": "blinds"}, 0),
        ({"stakes": "$2/$4"}, 1),
        ({"stakes": "NL200"}, 3),
        ({"stakes": "1,00/2,00; 4"}, 4),
        ({"stakes": "1/2,2/4"}, 4),
        ({"table_size": "6-max"}, 3),
        ({"table_size": "7+"}, 1),
        ({"players": "2-5"}, 0),
        ({"game": "Fixed limit"}, 0),
        ({"tournament": True}, 0),
        ({"since": "2024-04"}, 1),
        ({"until": "2024/4/30"}, 4),
        ({"until": "2024-04-29"}, 3),
        ({"since": "30/04/2024", "until": "4/30/2024"}, 1),
        ({"until": "01.04.2024"}, 3),
        ({"since": "2024", "until": "2024"}, 4),
    ],
)
def test_filters(library, typed, hands):
    assert player_stats(library, "Newcomer", where=StatFilter.parse(**typed)).hands == hands


def test_filters_as_values(library):
    assert StatFilter.parse(stakes="0,25/0,50").stakes == StatFilter.parse(stakes="0,5").stakes == (0.5,)
    where = StatFilter(positions=["BTN"], structure=Structure.NO_LIMIT, since=date(2024, 4, 1))
    assert player_stats(library, "Newcomer", where=where).hands == 1


@pytest.mark.parametrize(
    "typed",
    [
        *({"position": "dealer"}, {"stakes": "high"}, {"table_size": "13"}, {"game": "omaha"}),
        *({"since": "01/02/2024"}, {"until": "2024-02-30"}, {"since": "2025", "until": "2024"}),
    ],
)
def test_unclear_filters_are_refused(typed):
    with pytest.raises(InputError):
        StatFilter.parse(**typed)


def test_the_pool_has_anonymous_seats_but_not_the_hero(tmp_path):
    library = Library(tmp_path)
    library.add([with_seat(with_seat(scripted(STEAL), "btn", hero=True), "bb", anonymous=True)])
    for where in (StatFilter(), StatFilter.parse(since="2024")):
        pool = player_stats(library, None, where=where)
        assert (pool.hands, pool.stats["pfr"].count, pool.stats["fold_to_steal"].count) == (5, 0, 2)
    assert "bb" not in players_table(library)["name"]
    assert [each.position for each in stat_hands(library, None, "fold_to_steal")] == ["BB", "SB"]


def test_the_hands_behind_a_number(library):
    found = stat_hands(library, "Newcomer", "steal")
    assert [each.counted for each in found] == [True, True, False, True]
    for each in found:
        hand = library.hand(each.hand_id)
        assert hand.seats[hand.decisions[each.step].seat].name == "Newcomer"
    assert stat_hands(library, "Newcomer", "steal", counted=True, offset=1, limit=1) == [found[1]]
    with pytest.raises(NotFoundError):
        stat_hands(library, "Newcomer", "stole")


def test_time_series(library):
    assert winnings(library, "Newcomer").net_bb == [1.5, 1.5, 3, 4.5]
    assert winnings(library, "bb", points=2).hands == [1, 204]
    periods = stats_over_time(library, "bb", stats=["fold_to_steal"])
    assert [each.hands for each in periods] == [102, 102]
    assert [each.stats["fold_to_steal"].count for each in periods] == [26, 27]


def test_the_table_of_players_agrees_with_their_pages(library):
    for line in players_table(library).iter_rows(named=True):
        page = player_stats(library, line["name"])
        assert (line["hands"], line["style"]) == (page.hands, page.style)
        assert {key: line[key] for key in tables.LISTED} == {
            key: page.stats[key].observed for key in tables.LISTED
        }


def test_new_hands_and_aliases_show_at_once_and_only_new_parts_are_counted(tmp_path, monkeypatch):
    monkeypatch.setattr(writer, "PART_HANDS", 10)
    library = Library(tmp_path)
    library.add([scripted(STEAL) for _ in range(40)])
    assert player_stats(library, "btn").hands == 40
    counted, count = [], tables.decision_rows
    monkeypatch.setattr(tables, "decision_rows", lambda batch: counted.append(len(batch)) or count(batch))
    library.add([scripted(STEAL), scripted(STEAL, names=NEWCOMER)])
    assert player_stats(library, "btn").hands == 41
    assert 2 <= sum(counted) <= 12
    library.merge_players("btn", "Newcomer")
    assert player_stats(library, "Newcomer").hands == 42


def test_command(library):
    def run(*arguments):
        result = CliRunner().invoke(app, ["--library", str(library.path), "stats", *arguments])
        assert result.exit_code == 0, result.exception
        return result.stdout

    document = json.loads(run("Newcomer", "--stakes", "1/2", "--json"))
    assert {"count": 2, "chances": 3}.items() <= document["stats"]["vpip"].items()
    assert {"estimate", "low", "high"} <= set(document["stats"]["vpip"])
    assert "Too few hands" in run("Newcomer")
    assert "The pool: 1,224 hands" in run()
    assert len(json.loads(run("Newcomer", "--hands", "steal", "--json"))) == 4
    assert "2024-04-30" in run("Newcomer", "--hands", "steal")


def test_results_do_not_depend_on_how_hands_fall_into_parts(tmp_path, monkeypatch):
    lines = (STEAL, FOLD, "r6 f f c f c / r9 r27 f c / c c / r40 c")
    hands = [
        scripted(lines[n % 3], table_size=6 + n % 4, names=NEWCOMER if n % 5 else NAMES) for n in range(40)
    ]
    whole, cut = Library(tmp_path / "whole"), Library(tmp_path / "cut")
    whole.add(hands)
    monkeypatch.setattr(writer, "PART_HANDS", 10)
    cut.add(hands)
    where = StatFilter(since=hands[4].time, until=hands[33].time, table_size=(7, 9))

    def read(library, player):
        stats = player_stats(library, player, where=where).stats.values()
        return [(each.count, each.chances) for each in stats], stat_hands(
            library, player, "vpip", where=where, offset=9
        )

    assert len(segments_of(cut)) > 3
    assert [read(cut, player) for player in (None, "Newcomer")] == [
        read(whole, each) for each in (None, "Newcomer")
    ]


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("30 Jul 2021", "2021-07-30"),
        ("August 2nd, 2021 20:15", "2021-08-02T20:15"),
        ("2-Sept-2021", "2021-09-02"),
        ("July 2021", "2021-07"),
    ],
)
def test_a_date_may_name_its_month(typed, plain):
    assert StatFilter.parse(since=typed, until=typed) == StatFilter.parse(since=plain, until=plain)
