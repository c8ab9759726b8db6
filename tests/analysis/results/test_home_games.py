from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given, strategies as st

from tellwise.analysis.results.home_games import home_games, payments
from tellwise.analysis.results.settling import fewest_payments
from tellwise.analysis.results.summary import results
from tellwise.library.filter import EVERY_HAND, StatFilter
from tellwise.library.library import Library
from tests.analysis.results.logs import OMAHA, walk, write_log

IBEX, ORYX, VOLE, VOLE_AGAIN = "Ibex @ a", "Oryx @ b", "Vole @ c", "vole @ d"


@pytest.fixture
def library(tmp_path):
    (folder := tmp_path / "logs").mkdir()
    write_log(
        folder, "one", walk(1, IBEX, ORYX), walk(2, ORYX, VOLE, game=OMAHA), walk(3, IBEX, VOLE, won="9.00")
    )
    write_log(folder, "two", walk(1, ORYX, VOLE_AGAIN, game=OMAHA), day=7)
    library = Library(tmp_path / "library")
    library.import_paths(folder)
    return library


def nets(shares):
    return {share.player.name: share.net for share in shares}


def test_omaha_counts_in_money_and_nowhere_else(library):
    later, earlier = home_games(library, EVERY_HAND).nights
    assert nets(earlier.shares) == {VOLE: 0.25, ORYX: 0, IBEX: -0.25}
    assert (earlier.hands, earlier.other_hands, later.hands) == (2, 1, 1)
    assert [(each.payer.name, each.payee.name, each.amount) for each in payments(earlier)] == [
        (IBEX, VOLE, 0.25)
    ]
    [oryx] = results(library, ORYX).cash
    assert (oryx.hands, oryx.other_hands, oryx.net, oryx.net_bb) == (3, 2, -0.25, 0.5)
    assert len(list(library.hands())) == len(library) == 1
    assert [each.player.name for each in library.players()] == [IBEX, ORYX]


def test_a_night_names_the_hands_that_it_lacks_until_they_come(library, tmp_path):
    later, earlier = home_games(library, EVERY_HAND).nights
    assert [(gap.reason, gap.line) for gap in earlier.lacking] == [("unbalanced", 9)] and not later.lacking
    hands = walk(1, IBEX, ORYX), walk(2, ORYX, VOLE, game=OMAHA), walk(3, IBEX, VOLE)
    library.import_paths(write_log(tmp_path, "one", *hands))
    mended = home_games(library, EVERY_HAND).nights[1]
    assert (mended.hands, mended.lacking) == (3, [])


def test_totals_follow_merges_and_the_filter_takes_whole_nights(library):
    [group] = library.likely_aliases()
    library.merge_players(*group)
    assert nets(home_games(library, EVERY_HAND).totals) == {VOLE: 0.5, ORYX: -0.25, IBEX: -0.25}
    [night] = home_games(library, StatFilter.parse(until="2024-03-01 12:00")).nights
    assert night.hands == 2


def most_circles(balances):
    if not balances:
        return 0
    first, *rest = balances
    return 1 + max(
        most_circles([each for index, each in enumerate(rest) if index not in chosen])
        for size in range(len(rest) + 1)
        for chosen in combinations(range(len(rest)), size)
        if first + sum(rest[index] for index in chosen) == 0
    )


@given(st.lists(st.integers(-6, 6), max_size=7))
def test_payments_settle_everyone_and_none_could_be_saved(balances):
    balances = [*balances, -sum(balances)]
    found, received = fewest_payments(balances), Counter()
    for payer, payee, amount in found:
        assert balances[payer] < 0 < amount and balances[payee] > 0
        received.update({payer: -amount, payee: amount})
    assert [received[index] for index in range(len(balances))] == balances
    assert len(found) == len(balances) - most_circles(balances)
