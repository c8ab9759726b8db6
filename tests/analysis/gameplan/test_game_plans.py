import dataclasses
import shutil

import numpy as np
import pytest

from tellwise import InputError, Library, NotFoundError, Player, StatFilter, Structure, Table, parse_cards
from tellwise.analysis.advice.asking import find_decision
from tellwise.analysis.flops.planned import PlanStudy, seated
from tellwise.analysis.gameplan import gameplan, trials
from tellwise.analysis.gameplan.meetings import meetings
from tellwise.analysis.gameplan.rules import FlopRule, Lesson, candidates, chances_by
from tellwise.analysis.gameplan.traits import TRAITS, is_possible, traits_on
from tellwise.analysis.gameplan.words import rule_words
from tellwise.analysis.strategy.effort import QUICK
from tellwise.cards.combos import COMBO_INDEX
from tellwise.game.games import fresh_hand
from tellwise.game.play import CALL, FOLD, RAISE, Play
from tellwise.report.opponent import report
from tellwise.solver.cfr import Goal

STATION = Player("simulated", "Sim Station")
TOP = tuple(len(levels) - 1 for levels in TRAITS.values())


@pytest.fixture(scope="module")
def library(_simulated_folder, tmp_path_factory):
    return Library(shutil.copytree(_simulated_folder, tmp_path_factory.mktemp("plans") / "library"))


def spot_after(library, line):
    table = fresh_hand([12, 12], Structure.NO_LIMIT, site="simulated")
    return find_decision(library, seated(table, line, parse_cards("Ks7d2c"), STATION.name), None)


@pytest.mark.parametrize(
    ("cards", "levels"),
    [
        ("KdQd", ("top pair", "backdoor flush draw", "none")),
        ("Ah3h", ("ace high", "flush draw", "one")),
        ("JcTc", ("nothing", "gutshot", "none")),
        ("9c9s", ("two pair", "none", "none")),
    ],
)
def test_traits_name_a_flop_and_a_hand(cards, levels):
    found = traits_on(parse_cards("Kh9h4d"))[:, COMBO_INDEX[parse_cards(cards)]]
    names = [each[int(level)] for each, level in zip(TRAITS.values(), found, strict=True)]
    assert names == ["king-high", "two-tone", "unpaired", "disconnected", *levels]


def test_rules_are_found_again_and_worded_in_the_order_in_which_they_are_followed(library):
    traits = np.indices([top + 1 for top in TOP]).reshape(len(TOP), -1).astype(float)
    _, _, paired, _, made, draw, _ = traits
    best = np.where(made >= 6, 2, np.where((made >= 2) | ((draw >= 3) & (paired == 0)), 1, 0))
    plan = np.eye(3)[best].T
    lesson = Lesson(
        traits=traits, weights=np.ones(len(best)), frequencies=plan, values=0.1 * plan, read_values=plan
    )
    rules = candidates(lesson, facing=True)[0]
    assert (chances_by(rules, traits) == plan)[:, is_possible(traits)].all()
    state = spot_after(library, "r2,c,x,r1").node.state
    words = rule_words(rules, state, [Play(FOLD), Play(CALL), Play(RAISE, 300)])
    assert words[:2] == (
        "Raise to 3 times their bet with two pair or better.",
        "Call with any pair or better.",
    )
    assert words[2:] == (
        "On paired flops, fold with everything else.",
        "Call with an open-ended or flush draw.",
        "Fold with everything else.",
    )


def test_a_rule_on_the_flop_alone_is_for_everything(library):
    rule = FlopRule((3, 0, 0, 0, 0, 0, 0), (3, 2, 0, *TOP[3:]), (0, 1))
    words = rule_words((rule,), spot_after(library, "r3,c,x").node.state, [Play(CALL), Play(RAISE, 200)])
    assert words == ("On unpaired ace-high flops, bet a third with everything.",)


def test_a_rule_says_nothing_that_an_earlier_one_has_settled(library):
    traits = np.indices([top + 1 for top in TOP]).reshape(len(TOP), -1).astype(float)
    plan = np.eye(2)[((traits[1] < 2) & (traits[3] == 0)).astype(int)].T
    lesson = Lesson(
        traits=traits, weights=np.ones(plan.shape[1]), frequencies=plan, values=0.1 * plan, read_values=plan
    )
    state = spot_after(library, "r3,c,x").node.state
    *first, last = rule_words(candidates(lesson, facing=False)[0], state, [Play(CALL), Play(RAISE, 200)])
    assert set(first) == {f"On {name} flops, check with everything." for name in ("monotone", "connected")}
    assert last == "On other flops, bet a third with everything."


def test_folding_everything_loses_what_sound_play_wins(library, monkeypatch):
    monkeypatch.setattr(trials, "_EFFORT", QUICK)
    monkeypatch.setattr(trials, "_TRIAL", QUICK.response[0])
    study = PlanStudy.of(spot_after(library, "r2,c,x,r1"))
    flop = parse_cards("Qs8s5h")
    plays, _ = trials.learn(study, flop)
    folding = (FlopRule((0,) * len(TOP), TOP, (1.0, *[0.0] * (len(plays) - 1))),)
    trial = trials.try_out(study, [folding], flop)
    sound = dataclasses.replace(study, trust=0).solve(flop)
    assert trial.rules[0].gain == pytest.approx(-sound.ev["BB"], abs=0.02)
    assert trial.rules[0].alone == pytest.approx(trial.rules[0].gain, abs=0.02)
    assert trial.rules[0].risk > 0.5 > trial.plan.risk
    assert trial.plan.gain == pytest.approx(study.solve(flop).gain, abs=0.001)


def test_spots_are_those_in_which_the_user_meets_the_player_most(library):
    found = meetings(library, frozenset([STATION]), STATION.name, StatFilter(), 3)
    assert [each.count for each in found] == sorted((each.count for each in found), reverse=True)
    for each in found:
        table = Table(each.hand)
        (rival,) = (seat for seat, live in enumerate(table.live) if live and seat != table.actor)
        assert each.hand.seats[rival].name == STATION.name
        assert (table.actor > rival) == (each.question.order == "in-position")
        assert bool(table.call_price) == ("opp bet" in each.question.flop or "raise" in each.question.flop)


def test_a_plan_is_valued_on_other_flops_kept_and_put_in_the_report(library, monkeypatch):
    seen = []
    for name, count in ("FITTED", 2), ("CHOSEN", 1), ("TESTED", 2):
        monkeypatch.setattr(gameplan, name, count)
    for name in "learn", "try_out":
        work = getattr(gameplan, name)
        monkeypatch.setattr(gameplan, name, lambda *given, work=work: seen.append(given[-1]) or work(*given))
    monkeypatch.setattr(trials, "_TRIAL", Goal(0, iterations=3))
    shown = []
    plan = gameplan.game_plan(library, "sim station", spots=1, on_spot=shown.append)
    (spot,) = plan.spots
    assert shown == [spot]
    assert len(set(seen)) == len(seen) == 5
    assert 1 <= len(spot.rules) <= 8
    assert sum(spot.shares) == pytest.approx(1)
    assert gameplan.game_plan(library, STATION, spots=1) == plan
    assert len(seen) == 5
    assert spot.rules[0] in report(library, STATION)


def test_there_is_no_plan_against_oneself_or_without_hands(library, tmp_path):
    with pytest.raises(InputError, match="is you"):
        gameplan.game_plan(library, "Sim Hero")
    with pytest.raises(NotFoundError, match="no hands"):
        gameplan.game_plan(Library(tmp_path), None)
