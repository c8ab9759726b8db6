import dataclasses
from pathlib import Path

import numpy as np
import pytest

from tellwise.analysis.advice.advise import advise
from tellwise.analysis.advice.planning import Planning
from tellwise.analysis.charts.beside import own_hands_beside
from tellwise.analysis.charts.chart import Charting, after_line, preflop_chart
from tellwise.analysis.charts.typed import read_prizes, typed_table
from tellwise.analysis.spots.spot import Spot
from tellwise.cards.range import Range
from tellwise.errors import InputError
from tellwise.features.history import History
from tellwise.formats.number_list import read_numbers
from tellwise.formats.phh import parse_spot
from tellwise.game.play import CALL, Play
from tellwise.library.library import Library
from tellwise.models.model import Model
from tellwise.solver.preflop.dealing import deal, payoff_for
from tellwise.solver.preflop.tables import ONE_COMBO
from tests.analysis.stats.scripted import CARDS, NAMES, scripted, with_seat


def spot_after(line, stacks=(100,) * 6):
    return Spot.of(after_line(deal(stacks), line), History(), Model.bundled())


def test_a_chart_walks_a_line_and_offers_the_turns_to_come():
    chart = preflop_chart([100] * 6, "fold, fold, raise to 2.5")
    assert (chart.line, chart.position, chart.pot_bb) == ("f,f,r2.5", "BTN", 4)
    assert [action.line for action in chart.actions] == ["f,f,r2.5,f", "f,f,r2.5,c", "f,f,r2.5,r7.5"]
    assert [(turn.position, turn.taken) for turn in chart.turns] == [
        *[("UTG", 0), ("HJ", 0), ("CO", 1), ("BTN", None), ("SB", None), ("BB", None)]
    ]
    assert chart.turns[-1].line == "f,f,r2.5,f,f" and chart.turns[-1].actions[0].frequency is None
    assert sum(action.frequency for action in chart.actions) == pytest.approx(1)
    assert chart.hands["72o"].strategy == (1, 0, 0) and chart.hands["AA"].values_bb[2] > 5
    opened = preflop_chart([100] * 6, "f,f").actions[-1].frequency
    assert Range(chart.ranges["CO"]).weights.mean() == pytest.approx(opened, abs=0.005)


def test_a_chart_ends_with_the_ranges_that_see_the_flop():
    chart = preflop_chart([20, 20], "c, x", big_blind_ante=1)
    assert (chart.position, chart.actions, chart.hands, chart.pot_bb) == (None, (), {}, 3)
    assert set(chart.ranges) == {"BTN", "BB"}


@pytest.mark.parametrize(
    ("line", "table", "message"),
    [
        ("f,r1.5", {}, "SB cannot play 'r1.5', move 2"),
        ("f,f,c", {}, "over before move 3"),
        ("jump", {}, "not a move"),
        ("", {"rake": 5}, "from 0 to 50%"),
        ("", {"rake": 0.05, "payouts": [2, 1]}, "not both"),
    ],
)
def test_a_chart_refuses_what_cannot_be(line, table, message):
    with pytest.raises(InputError, match=message):
        preflop_chart([30] * 3, line, **table)


def test_the_chart_is_the_plans_sound_play():
    charting = Charting(spot := spot_after("f,c,r4", (30,) * 4))
    sound = Planning(spot).sound
    assert list(sound.plays) == charting.plays
    assert np.array_equal(sound.frequencies[:, ONE_COMBO], charting.frequencies)
    assert np.allclose(sound.values[:, ONE_COMBO], charting.values * spot.hand.big_blind)


def test_an_open_limper_holds_what_real_limpers_do():
    limped = Range(preflop_chart([100] * 6, "f,f,c").ranges["CO"]).grid()
    assert limped[12, 12] > 2 * limped[0, 0] and limped[6, 7] > 2 * limped[12, 7]  # 22 and AA, 87s and 72o


def test_an_open_limp_is_valued_but_never_planned():
    planning = Planning(spot_after("f,f"), extra=[Play(CALL)])
    plan = planning.plan(1.0)
    assert [(each.action, each.familiar) for each in plan.actions][1] == ("call", False)
    assert plan.actions[1].frequency == 0 and planning.sound_values[1, ONE_COMBO[-2]] < -0.2  # 32o


@pytest.mark.parametrize(
    ("name", "payouts", "best"),
    [
        ("final-table", (100, 70, 50, 36, 26, 19), "fold"),
        ("heads-up-12bb", None, "call"),
        ("hijack-15bb", None, "fold"),
    ],
)
def test_short_stacks_get_the_model_labelled_answers(tmp_path, name, payouts, best):
    spot = parse_spot((Path(__file__).parent / "cases" / f"spot-{name}.phh").read_text(encoding="utf-8"))
    advice = advise(Library(tmp_path), spot, payouts=payouts)
    assert advice.options[advice.best].action == best


def test_own_hands_are_found_by_seat_line_and_depth_and_priced(tmp_path):
    def big_blind(line, cards, names=NAMES, **table):
        held = (CARDS[0], cards, *CARDS[2 : len(names)])
        return with_seat(scripted(line, names=names, cards=held, **table), "bb", hero=True)

    kings = big_blind("f f f r5 f f", "KcKd")
    library = Library(tmp_path)
    library.add(
        [
            kings,
            big_blind("f f f r5 f f", "7c2d"),
            big_blind("f r5 f f", "7c2d", names=("sb", "bb", "co", "btn")),
            big_blind("f f r5 f f f", "KcKd"),  # another opener
            big_blind("f f f r5 c f c c c c c c", "KcKd"),  # a caller
            big_blind("f f f r5 f f", "KcKd", stacks=[40] * 6),
            big_blind("f f f r20 f f", "KcKd"),
            scripted("f f f r5 f f"),  # not the hero's
        ]
    )
    charting = Charting(spot_after("f,f,f,r2.5,f"))
    beside = own_hands_beside(library, charting, tournament=None)
    lost = max(charting.chart.hands["KK"].values_bb)
    assert (beside.decisions, beside.choices) == (3, (1, 0, 0))
    assert beside.sound_choices[0] == pytest.approx(2 / 3) and beside.loss_bb == pytest.approx(
        lost / 3, abs=1e-3
    )
    assert {name: (hand.weight, hand.differs) for name, hand in beside.hands.items()} == {
        "KK": (1, True),
        "72o": (2, False),
    }
    assert [dataclasses.astuple(each)[1:6] for each in beside.costliest] == [
        (kings.hand_id, 5, "KK", "fold", "raise")
    ]
    assert own_hands_beside(library, charting, tournament=True).decisions == 0


def test_a_table_written_for_the_form_reads_back():
    prizes = {"payouts": [50, 30.125, 10, 10, 10], "bounties": [1.125, 2, 0, 2], "elsewhere": [33.5] * 7}
    hand = deal([12.5, 40, 40, 7.25], big_blind_ante=1)
    typed = typed_table(hand, payoff_for(hand, **prizes))
    assert read_numbers(typed["stacks"], "stacks") == [12.5, 40, 40, 7.25]
    assert (typed["ante"], typed["big_blind_ante"]) == (0, 1)
    assert read_prizes(*(typed[name] for name in prizes)) == prizes
