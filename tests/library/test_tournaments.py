"""Tournaments are joined from hands, summaries and what the user types, in any order."""

import dataclasses
from itertools import permutations

import pytest

from tellwise import InputError, Library, NotFoundError, correct_tournament, list_tournaments
from tellwise.library.filter import StatFilter
from tellwise.library.removal import Removal, count_removable, remove, stored_imports
from tellwise.library.tournaments.stage import stage_of
from tests.library.spins import give, hands, summary


def only(library, names):
    [found] = list_tournaments(library)
    return tuple(getattr(found, name) for name in names.split())


def test_any_order_gives_the_same(tmp_path):
    early = summary().replace("$30.00 (100%)", "still playing").replace("You finished in 1st place.", "")
    files = {"hands": hands(silent=True), "early": early, "summary": summary()}
    results = set()
    for number, order in enumerate(permutations(files)):
        library = Library(tmp_path / str(number))
        reports = [give(library, **{name: files[name]}) for name in order]
        assert [(each.skipped, each.warnings) for each in reports] == [({}, ())] * 3
        results.add(only(library, "player kind cost fee place entrants prize profit payouts source hands"))
    assert results == {("Apple", "spin", 10, 0.8, 1, 3, 30, 20, (30,), "summary", 2)}


def test_a_copy_counts_once(library):
    report = give(library, a=hands(), b=hands(), c=summary(), d=summary())
    assert (report.summaries, only(library, "entries profit hands")) == (2, (1, 20, 2))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (hands(), (1, 30, 20, "hands", (30,))),
        (hands(silent=True), (1, None, None, None, ())),
        (hands(only=1), (None, None, None, None, ())),
    ],
)
def test_without_a_summary_the_hands_tell_what_they_can(library, text, expected):
    give(library, hands=text)
    assert only(library, "place prize profit source payouts") == expected


def test_a_bust_that_is_followed_by_more_hands_is_a_second_entry(library):
    lost = hands(only=1, silent=True).replace("Dealt to Apple [Ah Ad]", "Dealt to Cedar [Kh Kd]")
    give(library, hands=lost + lost.replace("#711", "#712").replace("20:01", "20:05"))
    assert only(library, "player entries cost") == ("Cedar", 2, 20)


def test_a_tournament_that_was_only_watched_is_no_result(library):
    watched = summary(72).replace("You finished in 1st place.", "")
    give(library, hands=hands().replace("Dealt to Apple", "Seen"), summary=watched)
    assert (len(library), list_tournaments(library)) == (2, [])


def test_what_is_typed_outlasts_imports_until_it_is_reset(library):
    give(library, hands=hands(silent=True))
    assert correct_tournament(library, "#71", payouts="$20, $10").prize == 20
    assert correct_tournament(library, "71", prize="18,50").payouts == (20, 10)
    give(library, summary=summary())
    assert only(library, "prize source payouts") == (18.5, "typed", (20, 10))
    assert correct_tournament(library, "71", reset=True).prize == 30


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({"payouts": [10, 20]}, "cannot rise"),
        ({"payouts": "4x5"}, "4 places, but only 3 players"),
        ({"payouts": "9999x1, 9999x1"}, "10,000 places"),
        ({"place": 4}, "from 1 to 3"),
        ({"prize": -5}, "0 or more"),
        ({"prize": float("nan")}, "0 or more"),
        ({"prize": "9" * 18}, "out of range"),
        ({"currency": "chips"}, "not a currency"),
    ],
)
def test_impossible_values_change_nothing(library, typed, message):
    give(library, summary=summary())
    before = correct_tournament(library, "71", bounties=1)
    with pytest.raises(InputError, match=message):
        correct_tournament(library, "71", bounties=2, **typed)
    assert list_tournaments(library) == [before]


def test_an_unknown_number_makes_no_library(library):
    with pytest.raises(NotFoundError):
        correct_tournament(library, "71", prize=1)
    assert not library.path.exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (summary(won=False), "place 2, but the hands 1"),
        (summary().replace("9.20/", "4.20/"), "buy-in of 5.00, but the hands 10.00"),
        (summary().replace("3 players", "2 players"), "2 players, but 3 sat"),
        (summary().replace("(Chad),", "(Chad), $40.00"), "cannot rise"),
        (summary().replace("$", "€").replace("USD", "EUR"), "in EUR, but the hands in USD"),
    ],
)
def test_a_summary_that_contradicts_its_hands_is_named_and_nothing_is_lost(library, text, message):
    give(library, hands=hands())
    [warning] = give(library, summary=text).warnings
    assert message in warning and "Tournament 71" in warning
    assert message in only(library, "problems")[0][0]
    remove(library.path, Removal(file="summary.txt"))
    assert (len(library), only(library, "place prize problems")) == (2, (1, 30, ()))


def test_removal_takes_events_with_their_hands_and_summaries(library):
    give(library, a=hands(), b=summary())
    give(library, c=hands(72, day=9), d=summary(73, day=9))
    assert [(each.hands, each.summaries) for each in stored_imports(library.path)] == [(2, 1), (2, 1)]
    assert count_removable(library.path, Removal(where=StatFilter(positions=("BB",)))).summaries == 0
    assert remove(library.path, Removal(where=StatFilter.parse(since="2026-03-05"))).hands == 2
    assert only(library, "tournament_id") == ("71",)
    remove(library.path, Removal(file="a.txt"))
    assert only(library, "hands prize") == (0, 30)
    assert (remove(library.path, Removal(import_number=1)).hands, list_tournaments(library)) == (0, [])
    assert library.check().problems == ()


def test_the_stage_of_a_hand(library):
    give(library, hands=hands().replace("(490 in chips)", "(490 in chips, $2 bounty)"))
    first, last = (stage_of(library, hand) for hand in library.hands())
    assert (first.payouts, first.players_left, first.chips_elsewhere) == ((30,), 3, 0)
    assert (last.players_left, last.entrants, last.bounties, last.bounty_share) == (2, 3, (2, 0), 0.5)
    assert stage_of(library, dataclasses.replace(library.hand("711"), tournament_id="")) is None


def test_the_stage_with_other_tables(library):
    text = hands(only=1).replace("3rd place", "41st place").replace("3-max", "9-max")
    give(library, hands=text + hands(only=1, silent=True).replace("#711", "#710").replace("3-max", "9-max"))
    stages = [stage_of(library, hand) for hand in library.hands()]
    assert [(each.players_left, "players left" in each.estimated) for each in stages] == [
        (42, True),
        (41, False),
    ]
