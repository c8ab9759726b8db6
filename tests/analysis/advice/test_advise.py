import dataclasses
import json

import pytest
from typer.testing import CliRunner

from tellwise.analysis.advice.advise import advise
from tellwise.analysis.spots.tracker import track
from tellwise.analysis.spots.usual_rake import usual_rake
from tellwise.cards.equity import equity
from tellwise.cards.range import Range
from tellwise.cli.app import app
from tellwise.errors import InputError, NotFoundError
from tellwise.formats.phh import parse_spot
from tellwise.game.hand import Move, Structure
from tellwise.game.payoff import NO_RAKE, Rake
from tellwise.game.table import Table
from tellwise.library.library import Library
from tellwise.play.simulated import simulated_hands
from tests.analysis.advice.made_up import advise_at, always, spot
from tests.library.histories import store

RIVER = "Kh9d4c2s7h"
TO_RIVER = "r3 c c r4 c c c"
QUICK = {"quick": True}
SPOT = """
variant = "NT"
antes = [0, 0, 0]
blinds_or_straddles = [0.5, 1, 0]
min_bet = 1
starting_stacks = [100, 100, 100]
players = ["Nobody Here", "{rival}", "Sim Hero"]
actions = ["d dh p1 ????", "d dh p2 ????", "d dh p3 6s5s", "p3 cbr 3", "p1 f", "p2 cc",
           "d db Kh9d4c", "p2 cc", "p3 cc", "d db 2d", "p2 cc", "p3 cc", "d db Jh", "p2 cc"]
"""


@pytest.fixture(scope="module")
def hands():
    return simulated_hands(600)


@pytest.fixture(scope="module")
def library(hands, tmp_path_factory):
    library = Library(tmp_path_factory.mktemp("library"))
    library.add(hands)
    return library


def flop_decision(hands):
    return next(
        (hand, step)
        for hand in hands[300:]
        for step, action in enumerate(hand.decisions)
        if action.street == 1 and hand.seats[action.seat].hero and len(hand.board) == 5
    )


@pytest.mark.parametrize(
    ("line", "board", "stacks"),
    [
        (f"{TO_RIVER} c r93", "AhKhQh2s7d", (100, 100)),
        ("r3 c c r20", "AhKhQh", (100, 100)),
        ("r3 c c c r9 r40", "AhKhQh", (100, 100, 100)),
    ],
)
def test_the_nuts_never_fold(line, board, stacks):
    advice = advise_at(spot(line, board, stacks=stacks), "JhTh", **QUICK)
    assert advice.options[0].action == "fold"
    assert advice.options[0].ev_bb == 0
    assert advice.best > 0
    assert advice.equity == 1


@pytest.mark.parametrize(("rake", "taken"), [(NO_RAKE, 0), (Rake(0.05), 1.7), (Rake(0.05, 1), 1)])
def test_a_closing_river_call_is_equity_times_the_final_pot_less_the_price(rake, taken):
    here = spot(f"{TO_RIVER} c r10", RIVER)
    advice = advise_at(here.with_rake(rake), "9s8s")
    share = equity(["9s8s", Range(here.node.ranges[1])], RIVER).equities[0]
    assert advice.options[1].ev_bb == pytest.approx(share * (34 - taken) - 10, abs=0.01)
    assert advice.options[1].error_bb == 0


@pytest.mark.parametrize(
    ("line", "board", "stacks", "pot"),
    [
        ("r3 c", "Kh9d4c", (100, 100), 6),
        ("r3 c c", "Kh9d4c", (100,) * 3, 9),
        (TO_RIVER, RIVER, (100, 100), 14),
    ],
)
def test_against_players_who_always_fold_a_bet_is_worth_the_pot(line, board, stacks, pot):
    advice = advise_at(spot(line, board, stacks=stacks, model=always(fold=True)), "6s3d", trust=1, **QUICK)
    bets = [option for option in advice.options if option.action == "bet"]
    assert advice.options[advice.best].ev_bb == pytest.approx(pot, rel=0.06)  # it may wait a street to bet
    for bet in bets:
        assert bet.ev_bb == pytest.approx(pot, abs=0.03)
        assert bet.fold_chance == pytest.approx(1, abs=1e-3)


def test_a_size_that_nobody_uses_is_valued_but_never_best():
    here = spot("c c", "AhKhQh", stacks=(300, 300))
    advice = advise_at(here, "JhTh", sizes=[29_900], **QUICK)
    assert not advice.options[-1].familiar
    assert advice.options[-1].frequency == 0 and advice.options[-1].ev_bb > 0
    assert any("not recommended" in note for note in advice.notes)


def test_fixed_limit_has_one_size_and_none_at_the_cap():
    actions = [
        [
            option.label
            for option in advise_at(spot(line, "", structure=Structure.FIXED_LIMIT), "AsKs", **QUICK).options
        ]
        for line in ("r2", "r2 r3 r4")
    ]
    assert actions == [["fold", "call 1 bb", "raise to 3 bb"], ["fold", "call 1 bb"]]


def test_nothing_later_is_used(hands, library, tmp_path):
    hand, step = flop_decision(hands)
    seats = tuple(seat if seat.hero else dataclasses.replace(seat, cards=()) for seat in hand.seats)
    cut = Library(tmp_path)
    cut.add(hands[: hands.index(hand)])
    played = [float(hand.amount(hand.decisions[step].to))] * (hand.decisions[step].move >= Move.BET)
    so_far = Table(dataclasses.replace(hand, seats=seats), step=step).spot()
    then = advise(cut, so_far, sizes=played, **QUICK)
    assert advise(library, hand.hand_id, step, **QUICK) == then


def test_a_bluff_is_worth_less_against_a_station_than_against_the_pool(library):
    advice = advise(library, parse_spot(SPOT.format(rival="sim station")))
    assert advice.options[-1].ev_bb < advice.options[-1].pool_ev_bb
    assert any("Nobody Here is read as an unknown player" in note for note in advice.notes)


def test_a_choice_that_rests_on_the_read_says_so(library):
    advice = [
        advise(library, parse_spot(SPOT.format(rival="Sim Station")), cards=cards)
        for cards in ("6s5s", "Qs8s", "As8s", "4s3s", "7s7h", "9s8s")
    ]
    flipped = [each for each in advice if each.pool_best != each.best]
    assert flipped
    for each in flipped:
        assert any(each.options[each.pool_best].label in note and "rests on" in note for note in each.notes)


def test_a_name_merged_across_sites_brings_its_reads(hands, tmp_path):
    hand, step = flop_decision(hands)
    rival = next(
        hand.seats[each.seat].name
        for each in hand.decisions
        if each.street and not hand.seats[each.seat].hero
    )
    seats = tuple(dataclasses.replace(seat, name=f"Other {seat.name}") for seat in hand.seats)
    library = Library(tmp_path)
    library.add([*hands[:300], dataclasses.replace(hand, site="winamax", seats=seats)])
    assert advise(library, hand.hand_id, step, **QUICK).pool_best is None
    library.merge_players(rival, f"Other {rival}")
    assert advise(library, hand.hand_id, step, **QUICK).pool_best is not None


def test_a_typed_spot_is_tracked_with_the_reads_that_advice_has(library):
    station, stranger = (parse_spot(SPOT.format(rival=name)) for name in ("Sim Station", "Nobody Else"))
    checks = [track(library, hand).seek(3).predict().call for hand in (station, stranger)]
    assert checks[0] != checks[1]


def test_mistakes_in_the_request_are_explained(hands, library):
    hand, step = flop_decision(hands)
    hidden = next(index for index, each in enumerate(hand.decisions) if not hand.seats[each.seat].cards)
    for arguments, options, message in [
        ((99,), {}, "Give a step from 0 to"),
        ((), {}, "cards are known at"),
        ((hidden,), {}, "not on record"),
        ((step,), {"cards": hand.board[:2]}, "comes twice"),
        ((step,), {"cards": "As"}, "two cards|comes twice"),
        ((step,), {"sizes": [1000]}, "between"),
        ((step,), {"rake": Rake(5)}, "share from 0 to 1"),
    ]:
        with pytest.raises((InputError, NotFoundError), match=message):
            advise(library, hand.hand_id, *arguments, **options)


def test_rake_is_read_from_earlier_hands(hands, tmp_path):
    def with_rake(hand):
        pot = sum(seat.put_in for seat in hand.seats)
        return dataclasses.replace(hand, rake=min(300, pot // 20) * bool(hand.board))

    library = Library(tmp_path)
    store(library, map(with_rake, hands))
    assert usual_rake(library, hands[-1]) == (pytest.approx(0.05, abs=0.001), 3, False)
    assert usual_rake(library, hands[0], position=0) == NO_RAKE


def test_the_commands(library, tmp_path):
    def run(*arguments):
        return (
            CliRunner()
            .invoke(app, ["--library", str(library.path), *arguments], catch_exceptions=False)
            .stdout
        )

    file = tmp_path / "spot.phh"
    file.write_bytes(SPOT.format(rival="Sim Station").replace("\n", "\r\n").encode("utf-16"))
    document = json.loads(run("advise", "--spot", str(file), "--size", "4.5", "--json"))
    assert [option["action"] for option in document["options"]][:2] == ["check", "bet"]
    assert 4.5 in [option["to"] for option in document["options"]]
    assert document["options"][document["best"]]["error_bb"] == 0
    assert "What stays in" in run("advise", "--spot", str(file), "--rake", "5")
