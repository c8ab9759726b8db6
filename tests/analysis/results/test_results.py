from collections import Counter
from datetime import timedelta
from decimal import Decimal

import pytest

from tellwise.analysis.results.cash import graphs
from tellwise.analysis.results.rows import money_of
from tellwise.analysis.results.sessions import biggest_pots, during, session_at
from tellwise.analysis.results.summary import results
from tellwise.analysis.stats.summary import player_stats
from tellwise.library.filter import EVERY_HAND, StatFilter
from tellwise.library.library import Library
from tests.library.histories import START, played, text, with_seats, write

KINDS = (
    {"site": "north", "currency": "EUR", "decimals": 2},
    {"site": "south", "currency": "EUR", "decimals": 1},
    {"site": "south", "currency": "USD", "decimals": 2},
    {"site": "south", "currency": "USD", "play_money": True},
    {"site": "north", "play_money": True},
    {"site": "north", "tournament": True},
)


def own_hand(number):
    """The hero sits first, under one name a site. Every 20 hands a new session starts, 11 days later."""
    time = START + timedelta(days=11 * (number // 20), minutes=number % 20)
    hand = played(number, time=time, **KINDS[number % len(KINDS)])
    return with_seats(
        hand, hero=lambda at, _: at == 0, name=lambda at, seat: seat.name if at else f"Me {hand.site}"
    )


HANDS = [own_hand(number) for number in range(120)]


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    library = Library(tmp_path_factory.mktemp("library"))
    library.add(HANDS)
    return library


@pytest.mark.parametrize(
    ("by", "group"),
    [
        (None, lambda hand: None),
        ("month", lambda hand: f"{hand.time:%Y-%m}"),
        ("session", lambda hand: hand.time.date()),
        ("stake", lambda hand: hand.amount(hand.big_blind)),
        ("position", lambda hand: hand.positions[0]),
        (
            "hand",
            lambda hand: (
                *sorted(card // 4 for card in hand.seats[0].cards),
                len({card % 4 for card in hand.seats[0].cards}),
            ),
        ),
    ],
)
def test_every_group_is_the_sum_of_its_hands_and_no_two_kinds_of_money_meet(library, by, group):
    expected = Counter()
    for hand in HANDS:
        account = ("play", hand.site) if hand.play_money else (hand.currency, "")
        expected.update({} if hand.tournament else {(*account, group(hand)): hand.amount(hand.seats[0].net)})
    found = results(library, by=by)
    assert sorted((each.currency, each.site or "", Decimal(str(each.net))) for each in found.cash) == sorted(
        (currency, site, net) for (currency, site, _), net in expected.items()
    )
    assert (sum(each.hands for each in found.cash), found.tournament_hands) == (100, 20)


def test_everyone_together_wins_nothing(library):
    found = results(library, by="player", where=StatFilter(currency="eur"))
    assert sum(each.net for each in found.cash) == pytest.approx(0) and len(found.cash) > 10
    assert (
        found.cash[0].net
        == results(library, found.cash[0].player, where=StatFilter(currency="EUR")).cash[0].net
    )


@pytest.mark.parametrize("asked", [{}, {"stack_bb": (20, 60)}, {"positions": ("BB",), "showdown": True}])
def test_big_blinds_agree_with_the_statistics_under_any_filter(library, asked):
    where = StatFilter(currency="EUR", **asked)
    [found], stats = (
        results(library, "Me north", where=where).cash,
        player_stats(library, "Me north", where=where),
    )
    assert found.hands == stats.hands
    assert found.net_bb == pytest.approx(stats.stats["bb_per_100"].count)
    assert found.adjusted_bb == pytest.approx(stats.stats["adjusted_bb_per_100"].count)


def test_the_graph_ends_at_the_totals(library):
    for total, graph in zip(
        results(library).cash, graphs(money_of(library).rows(None, EVERY_HAND), points=7), strict=True
    ):
        for name in ("hands", "net", "showdown", "non_showdown", "adjusted"):
            assert getattr(graph, name)[-1] == pytest.approx(getattr(total, name))


def test_rake_hours_and_the_hourly_rate(tmp_path):
    hands = (
        text(n, minute=minute, dealt="Capybara [Ah Kd]") for n, minute in enumerate((0, 10, 30, 200, 230))
    )
    (library := Library(tmp_path / "library")).import_paths(write(tmp_path / "a.txt", *hands))
    [total] = results(library).cash
    assert (total.net, total.non_showdown, total.hours, total.per_hour, total.low) == (8, 8, 1, 8, None)
    assert total.rake == pytest.approx(5 * 0.15 * 1.5 / 3.25, abs=1e-6)
    assert [(each.group, each.hands) for each in results(library, by="session").cash] == [
        ("2024-03-01 15:20", 2),
        ("2024-03-01 12:00", 3),
    ]
    assert results(library, where=StatFilter(positions=("BTN",))).cash[0].hours is None


def test_a_session_has_its_neighbours_its_pots_and_its_opponents(library):
    latest = session_at(library)
    assert (latest.first, latest.later) == (HANDS[100].time, None)
    session = session_at(library, at=latest.earlier, where=StatFilter(currency="EUR"))
    hands = [hand for hand in HANDS[60:80] if hand.currency == "EUR"]  # the next has its first at minute 4
    assert [each.hands for each in session.results] == [len(hands)]
    assert sum(each.net for each in session.opponents) == pytest.approx(-session.results[0].net)
    pots = biggest_pots(library, None, during(StatFilter(currency="EUR"), session.first, session.last))
    assert (pots[0].hand, pots[0].seat) == (max(hands, key=lambda hand: abs(hand.seats[0].net)), 0)


def test_an_empty_library_has_no_results(tmp_path):
    empty = Library(tmp_path)
    assert results(empty).cash == results(empty, by="player").cash == () and session_at(empty) is None


@pytest.mark.parametrize(("result", "rake"), [("", None), ("winnings = [0, 5.7]", 0.15)])
def test_rake_that_a_phh_file_does_not_record_is_unknown(tmp_path, result, rake):
    (tmp_path / "hand.phh").write_text(f"""variant = "NT"
venue = "Full Tilt"
currency = "USD"
players = ["Aspen", "Birch"]
blinds_or_straddles = [0.5, 1]
min_bet = 1
starting_stacks = [100, 100]
actions = ["p2 cbr 3", "p1 cc", "d db Kd7sTc", "p1 cc", "p2 cbr 4", "p1 f"]
{result}
""")
    library = Library(tmp_path / "library")
    library.import_paths([tmp_path / "hand.phh"])
    assert results(library, "Birch").cash[0].rake == rake
