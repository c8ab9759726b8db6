import pytest

from tellwise.game.hand import BOARD_SIZE, Move, Player, Street
from tellwise.library import search
from tellwise.library.filter import StatFilter
from tellwise.library.library import Library
from tellwise.library.search import count_hands, find_hands, hands_by_id
from tests.library import histories

HANDS = [histories.played(number) for number in range(300)]
DUGONG = Player("simulated", "Dugong")


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    library = Library(tmp_path_factory.mktemp("library"))
    library.add(HANDS)
    return library


def moves(hand, seat, street):
    return [action.move for action in hand.actions if (action.seat, action.street) == (seat, street)]


def saw_the_turn(hand, seat):
    folded = Move.FOLD in moves(hand, seat, Street.PREFLOP) + moves(hand, seat, Street.FLOP)
    return len(hand.board) >= BOARD_SIZE[Street.TURN] and not folded


@pytest.mark.parametrize(
    ("query", "passes"),
    [
        (
            {"player": DUGONG, "street": Street.TURN},
            lambda h, s: h.seats[s].name == "Dugong" and saw_the_turn(h, s),
        ),
        (
            {"line": "Check/Raise"},
            lambda h, s: any(moves(h, s, at)[:2] == [Move.CHECK, Move.RAISE] for at in Street),
        ),
        (
            {"positions": ("BTN",), "street": Street.RIVER, "line": "bet"},
            lambda h, s: h.positions[s] == "BTN" and moves(h, s, Street.RIVER)[:1] == [Move.BET],
        ),
        (
            {"cards": "k2O"},
            lambda h, s: (
                sorted(c // 4 for c in h.seats[s].cards) == [0, 11]
                and len({c % 4 for c in h.seats[s].cards}) == 2
            ),
        ),
        (
            {"player": DUGONG, "stack_bb": (20, 40), "players": (3, 4)},
            lambda h, s: (
                h.seats[s].name == "Dugong"
                and len(h.seats) in (3, 4)
                and 40 <= min(h.seats[s].stack, max(o.stack for o in h.seats if o.name != "Dugong")) <= 80
            ),
        ),
        ({"raises": 2}, lambda h, s: sum(a.move == Move.RAISE and not a.street for a in h.actions) == 2),
        (
            {"pot_bb": (5, 10), "showdown": True},
            lambda h, s: h.seats[s].showdown and 10 <= sum(seat.put_in for seat in h.seats) <= 20,
        ),
    ],
)
def test_a_search_finds_what_reading_each_hand_finds(library, query, passes):
    expected = [hand for hand in HANDS[::-1] if any(passes(hand, seat) for seat in range(len(hand.seats)))]
    player = query.pop("player", None)
    where = StatFilter(**query)
    found = list(find_hands(library, where, player=player))
    assert count_hands(library, where, player=player) == len(found)
    assert list(find_hands(library, where, player=player, offset=2)) == found[2:]
    assert 0 < len(expected) < len(HANDS)
    assert [each.hand for each in found] == expected
    assert all(passes(each.hand, each.seat) and HANDS[each.position] == each.hand for each in found)


def test_hands_are_fetched_by_id_with_the_players_seat(library):
    theirs = list(find_hands(library, player=DUGONG))[:3]
    keys = [("simulated", each.hand.hand_id) for each in theirs] + [("elsewhere", "1")]
    assert hands_by_id(library, keys, DUGONG) == theirs


def test_a_late_page_builds_none_of_the_hands_before_it(library, monkeypatch):
    built, build = [], search._found
    monkeypatch.setattr(search, "_found", lambda *given: (built.extend(given[1]), build(*given))[1])
    assert [each.hand.hand_id for each in find_hands(library, offset=298)] == ["1", "0"]
    assert len(built) == 2
