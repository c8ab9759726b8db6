import dataclasses
import random
import warnings
from datetime import UTC, datetime

import pytest
from pokerkit import HandHistory

from tellwise.errors import InputError
from tellwise.formats.phh import parse_spot
from tellwise.formats.phh_writer import format_phh, format_phhs
from tellwise.game.hand import MAX_CHIPS, Structure
from tellwise.game.table import Table
from tests.formats.open_formats import RECORDS, boards, edited, line_of
from tests.formats.transcripts import HISTORIES, cards, hands_of, load, nets

HANDS = RECORDS["phh"]
SPOT = """\
variant = "NT"
blinds_or_straddles = [1, 2]
starting_stacks = [200, 200, 200]
actions = ["d dh p2 Ah Kh", "P3 CBR 6", "p1 f", "p2 cc", "d db Kd 7s 10c", "p2 cc", "p3 cbr 8"]
"""


def kit_nets(hand):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        *_, state = HandHistory.loads(format_phh(hand))
    assert not state.status
    return state.payoffs


def random_hand(seed):
    """Amounts are multiples of 60, so that pots split evenly."""
    rng = random.Random(seed)
    stacks = [rng.randint(20, 100) * 60 for _ in range(rng.randint(2, 6))]
    structure = rng.choice(list(Structure))
    table = Table.deal(stacks, small_blind=60, big_blind=120, ante=rng.choice((0, 60)), structure=structure)
    short_all_in = False
    while table.actor is not None:
        roll, bounds = rng.random(), table.raise_bounds
        if bounds and roll < 0.3 and not short_all_in:  # PokerKit differs on who may raise after one
            short_all_in = table.bet_or_raise(rng.choice(bounds)).all_in
        elif table.call_price and roll < 0.55:
            table.fold()
        else:
            table.check_or_call()
    deck = rng.sample(range(52), 17)
    return table.finish([deck[5 + 2 * seat :][:2] for seat in range(len(stacks))], [deck[:5]])


def test_without_results_the_cards_decide():
    hand = hands_of(HANDS)[0]
    assert hand.time == datetime(2023, 7, 2, 0, 30, tzinfo=UTC)
    assert line_of(hand)[:5] == [
        "Cedar raise 6",
        "Aspen fold",
        "Birch call 6",
        "Birch bet 10",
        "Cedar call 10",
    ]
    assert cards(hand) == {"Birch": ("AhKh", True), "Cedar": ("9c9d", False)}
    assert nets(hand) == {"Aspen": -1, "Birch": 17, "Cedar": -16}


def test_a_muck_gives_up_the_best_hand():
    hand = hands_of(edited(HANDS, '"p2 sm -"', '"p2 sm"', '"p3 sm"', '"p3 sm 9c9d"'))[0]
    assert nets(hand) == {"Aspen": -1, "Birch": -18, "Cedar": 19}


def test_heads_up_blinds_are_reversed_and_finishing_stacks_show_the_rake():
    hand = hands_of(HANDS)[1]
    assert [(seat.name, seat.blind, seat.anonymous) for seat in hand.seats] == [
        ("Aspen", 100, False),
        ("p2", 50, True),
    ]
    assert (hand.structure, hand.big_bet, hand.rake) == (Structure.FIXED_LIMIT, 200, 20)
    assert nets(hand) == {"Aspen": 180, "p2": -200}


def test_unknown_stacks_with_winnings():
    text = edited(HANDS, "[40, 25.5]", "[inf, inf]", "finishing_stacks = [41.8, 23.5]", "winnings = [3.8, 0]")
    hand = hands_of(text)[1]
    assert (hand.seats[0].stack, nets(hand)) == (MAX_CHIPS, {"Aspen": 180, "p2": -200})


def test_more_board_cards_are_a_second_run():
    text = edited(SPOT, '"p3 cbr 8"', '"p3 cbr 194", "p2 cc", "p3 sm QsQd", "d db 2c3c", "d db Qh4d"')
    (hand,) = hands_of(text)
    assert boards(hand) == ["Kd7sTc2c3c", "Kd7sTcQh4d"]
    assert nets(hand) == {"p1": -1, "p2": 1, "p3": 0}


def test_ids_follow_the_content_unless_a_site_gave_them():
    first = hands_of(HANDS)[0]
    assert hands_of(HANDS.replace('"', "'").replace("  # opens", ""))[0].hand_id == first.hand_id
    assert hands_of(edited(HANDS, "day = 1", "day = 2"))[0].hand_id != first.hand_id
    online = hands_of(edited(HANDS, "hand = 1", 'hand = 123456789\nvenue = "PokerStars"'))[0]
    assert (online.site, online.hand_id) == ("pokerstars", "123456789")


@pytest.mark.parametrize(
    ("old", "new", "reason", "line", "detail"),
    [
        ('"NT"', '"NS"', "not_holdem", 1, "NS"),
        ("min_bet = 2", "min_bet = two", "malformed", 5, "TOML"),
        ("p1 f", "p1 folds", "malformed", 1, "p1 folds"),
        ("p1 f", "p2 f", "illegal_action", 1, "turn of Aspen"),
        ("America/Toronto", "Mars/Base", "malformed", 1, "time zone"),
    ],
)
def test_a_bad_hand_costs_no_other(old, new, reason, line, detail):
    hands, (skip,) = load(edited(HANDS, old, new))
    assert (len(hands), skip.reason, skip.line) == (1, reason, line)
    assert detail in skip.detail


def test_a_spot_as_people_type_it():
    spot = parse_spot(f"\ufeff```toml\n{SPOT}```".replace("\n", "\r\n"))
    table = Table(spot)
    assert (table.actor, table.pot, table.call_price, boards(spot)) == (1, 21, 8, ["Kd7sTc"])
    assert parse_spot(format_phh(spot)) == spot
    assert [skip.reason for skip in load(SPOT)[1]] == ["incomplete"]


@pytest.mark.parametrize(
    ("text", "detail"),
    [
        (edited(SPOT, '"p3 cbr 8"', '"p3 cc"'), "needs 4 board cards"),
        (edited(SPOT, '"p3 cbr 8"', '"p3 cbr 8", "p2 f"'), "is over"),
        (edited(SPOT, "cbr 8", "cbr 800"), "194 left"),
        (edited(SPOT, "Kd 7s", "Kh 7s"), "dealt twice"),
        (HANDS, "holds 2"),
        ("", "variant"),
    ],
)
def test_a_bad_spot_names_its_fault(text, detail):
    with pytest.raises(InputError, match=detail):
        parse_spot(text)


@pytest.mark.parametrize("text", [*RECORDS.values(), *HISTORIES.values()], ids=[*RECORDS, *HISTORIES])
def test_an_export_reads_back_as_the_same_hands(text):
    hands = load(text)[0]
    assert hands
    assert hands_of("".join(format_phhs(hands))) == hands


def test_any_name_survives_an_export():
    hand = hands_of(HANDS)[0]
    names = ['"a\\b"\n[2]', "'''#\x7f\x00", "🍒 = 1"]
    seats = tuple(dataclasses.replace(seat, name=name) for seat, name in zip(hand.seats, names, strict=True))
    hand = dataclasses.replace(hand, seats=seats)
    assert hands_of(format_phh(hand)) == [hand]
    assert HandHistory.loads(format_phh(hand)).players == names


def test_pokerkit_replays_an_export_to_the_same_stacks():
    for hand in [*map(random_hand, range(80)), *hands_of(RECORDS["irc"]), *hands_of(RECORDS["acpc"])]:
        assert kit_nets(hand) == [hand.amount(seat.net) for seat in hand.seats]
        assert hands_of(format_phh(hand)) == [hand]


def test_a_raise_cut_to_the_rivals_stack_is_written_as_a_legal_one():
    text = edited(SPOT, "200, 200, 200", "200, 200, 17", '"p3 cbr 8"', '"p3 cbr 8", "p2 cbr 11", "p3 f"')
    (hand,) = hands_of(text)
    assert "p2 cbr 16 # really 11" in format_phh(hand)
    assert kit_nets(hand) == [-1, 15, -14]
    assert hands_of(format_phh(hand)) == [hand]


@pytest.mark.parametrize(
    "changes",
    [
        ("variant", "What would you do here?\n\nVariant"),
        ('"NT"', "“nt”", '"p1 f"', "‘p1 f’"),
        (" = [1, 2]", "\xa0=\xa0[1,2]"),
        ("starting", "> starting"),
        ("CBR 6", "cbr $6", "cbr 8", "cbr 8,00"),
        ("Kd 7s 10c", "K♦-7♠-T♣"),
    ],
)
def test_a_spot_from_a_word_processor_or_a_forum(changes):
    spot, plain = parse_spot(edited(SPOT, *changes)), parse_spot(SPOT)
    assert (spot.actions, spot.seats, spot.boards) == (plain.actions, plain.seats, plain.boards)


@pytest.mark.parametrize(
    ("old", "new", "detail"),
    [
        ("[1, 2]", "[0,5, 1]", r"line 2\). A comma between digits"),
        ("[1, 2]", "[1, 2]\nante = [1, 1, 1]", r"line 3\). There is no field ante. Write antes"),
        ("starting_stacks", "stacks", "Write starting_stacks"),
    ],
)
def test_a_slip_in_a_spot_is_not_read_as_something_else(old, new, detail):
    with pytest.raises(InputError, match=detail):
        parse_spot(edited(SPOT, old, new))


def test_a_post_to_come_in_of_less_than_the_big_blind_is_dead():
    text = edited(SPOT, "[1, 2]", "[1, 2, -1]", '"p3 cbr 8"]', '"p3 cbr 8", "p2 f"]\nwinnings = [0, 0, 14]')
    assert [(seat.dead_blind, seat.net) for seat in hands_of(text)[0].seats] == [(0, -1), (0, -6), (1, 7)]
