import dataclasses

import numpy as np
import pytest

from tellwise.analysis.advice.advise import advice_from, weigh
from tellwise.analysis.advice.planning import Planning
from tellwise.analysis.advice.reasons import hand_notes
from tellwise.analysis.advice.trust import Evidence
from tellwise.analysis.strategy import after_flop
from tellwise.analysis.strategy.crowd import best_of
from tellwise.cards.combos import COMBO_INDEX, COMBO_NAMES
from tellwise.cards.range import Range
from tellwise.errors import InputError
from tellwise.features.betting import advance_play
from tellwise.game.hand import Structure
from tellwise.game.payoff import CHIPS
from tellwise.game.play import CALL, RAISE, Play
from tellwise.models.policy.tree_strategy import Decisions, chances_at
from tellwise.solver.cfr import Goal, Minimiser
from tellwise.solver.layout import Lock, lay_out
from tellwise.solver.traversal import RESPOND, Pass
from tellwise.solver.tree import Tree
from tellwise.solver.walk import Place
from tests.analysis.advice.made_up import advise_at, always, spot
from tests.analysis.strategy.plain_river import river_values, usual_plays

RIVER, TO_RIVER = "Kh9d4c2s7h", "r3 c c r4 c c c"
SIX = (100,) * 6


def best(line, board, cards, **options):
    advice = advise_at(spot(line, board, **options), cards, quick=True)
    return advice.options[advice.best].action


@pytest.mark.parametrize(
    ("line", "board", "cards", "right"),
    [
        ("", "", "AsAh", "raise"),
        ("f f f r2.5 f", "", "7s2d", "fold"),
        ("r2.5 r7.5 f f f f", "", "Kd9c", "fold"),
        ("f f f r2.5 f c c r1.8", "Ks7d2c", "9h3c", "fold"),
        ("f f r2.5 c f c c r4 r13", "QsJs8d", "5c5h", "fold"),
    ],
)
def test_the_default_plays_standard_spots_as_strong_players_do(line, board, cards, right):
    assert best(line, board, cards, stacks=SIX) == right


@pytest.fixture(scope="module", params=[(TO_RIVER, RIVER), ("r3 c c r4 c c r8", RIVER[:8]), ("r2.5", "")])
def planning(request):
    return Planning(spot(*request.param), quick=True)


def test_the_dial_runs_from_sound_play_to_the_best_response(planning):
    sound, half, all_out = (planning.plan(trust) for trust in (0, 0.5, 1))
    assert (sound.gain_bb, sound.risk_bb) == pytest.approx((0, 0), abs=1e-3)
    np.testing.assert_allclose(sound.strategy, sound.sound_strategy)
    assert 0 < half.gain_bb < all_out.gain_bb == pytest.approx(all_out.max_gain_bb, rel=0.1)
    assert half.risk_bb < all_out.risk_bb / 3
    assert half.max_gain_bb == pytest.approx(sound.max_gain_bb, rel=0.05)


def test_a_plan_gives_each_hand_of_the_range_a_whole_strategy(planning):
    plan = planning.plan()
    np.testing.assert_allclose(plan.strategy.sum(axis=0), plan.range.weights > 0, atol=1e-6)
    assert sum(each.frequency for each in plan.actions) == pytest.approx(1)
    assert planning.plan().strategy.tolist() == plan.strategy.tolist()  # other settings leave no trace


def test_on_the_river_a_hands_usual_play_is_seldom_clearly_behind_by_the_read(monkeypatch):
    def giving_up():
        plan = Planning(spot(f"{TO_RIVER} r10", RIVER)).plan(0.7)
        values = np.nan_to_num(plan.values_bb)
        usual = np.take_along_axis(values, plan.strategy.argmax(axis=0)[None], 0)[0]
        return np.average(values.max(axis=0) - usual > 0.05 * plan.pot_bb, weights=plan.range.weights)

    firm = giving_up()
    monkeypatch.setattr(after_flop, "_FIRM", (0.8, 0.9))
    assert firm < giving_up() / 2


def test_advice_is_the_plans_answer_for_one_hand():
    here = spot(TO_RIVER, RIVER)
    plan, advice = Planning(here).plan(), advice_from(Planning(here, cards="Ks8s"))
    assert [each.label for each in advice.options] == [each.label for each in plan.actions]
    combo = COMBO_NAMES.index("Ks8s")
    assert [each.frequency for each in advice.options] == pytest.approx(plan.strategy[:, combo], abs=0.02)
    assert [each.ev_bb for each in advice.options] == pytest.approx(plan.values_bb[:, combo], abs=0.05)


def test_the_solver_locked_to_the_model_agrees_with_the_exact_river():
    node = spot(TO_RIVER, RIVER, stacks=(20, 20)).node
    hero, nodes = node.actor, {}

    def totals(tree_node):
        """The sizes that ``river_values`` uses: all of the model's for the rival, the usual for the hero."""
        here = node
        for play in tree_node.path():
            here = here.after(play, narrowing=False)
        nodes[tree_node] = here
        return [
            play.to
            for play in (usual_plays(here) if here.actor == hero else here.strategy.actions()[0])
            if play.to
        ]

    tree = Tree(node.state, totals, CHIPS)
    for each in tree.decisions[0]:
        totals(each)
    locks = [
        Lock(each, (), nodes[each].strategy.over(each.plays))
        for each in tree.decisions[0]
        if each.turn != hero
    ]
    engine = lay_out(tree, node.board.cards, node.ranges, locks=locks).build()
    exact = river_values(node, tree.root.plays, CHIPS, rare=0)
    np.testing.assert_allclose(Place.root(engine).values(Pass(hero, RESPOND)) / 100, exact, atol=1e-3)
    Minimiser(engine).run(Goal(1e-4))
    root = Place.root(engine)
    assert np.nansum((root.strategy * exact).sum(axis=0) * root.shares(hero)) == pytest.approx(
        np.nansum(exact.max(axis=0) * root.shares(hero)), abs=0.01
    )


def test_the_model_gives_a_whole_tree_the_chances_that_it_gives_one_node():
    node = spot(TO_RIVER, RIVER).node
    plays = [Play(CALL), Play(RAISE, 500), Play(RAISE, 1400)]
    betting = node.betting.copy()
    advance_play(betting, CALL, 0)
    combos = np.flatnonzero(~node.board.blocked).astype(np.uint16)
    decisions = Decisions.of([(node.betting, plays), (betting, plays[:2])])
    one_by_one = [node.strategy.over(plays), node.after(Play(CALL)).strategy.over(plays[:2])]
    together = chances_at(node.policy, node.reads, decisions, node.board.cards, combos)
    np.testing.assert_allclose(together, np.concatenate(one_by_one)[:, combos], atol=1e-5)


def test_a_player_who_always_folds_is_bluffed_more_and_a_station_less():
    def bluffs(fold):
        plan = Planning(spot("r3 c c c c c c", RIVER, model=always(fold=fold))).plan(0.6)
        air = Range("A8,A6,A5,A3,QJ,QT,JT,65").weights * plan.range.weights
        return [1 - each[0] @ air / air.sum() for each in (plan.strategy, plan.sound_strategy)]

    (more, sound), (less, _) = bluffs(True), bluffs(False)
    assert less < sound < more


@pytest.mark.parametrize(("players", "method"), [(3, "solver"), (5, "estimate")])
def test_a_multiway_plan_bets_more_against_folders_and_knows_its_risk(players, method):
    line = "r3" + " c" * (2 * players - 1)
    planning = Planning(spot(line, "Kh9d4c2s", stacks=(30,) * players, model=always(fold=True)), quick=True)
    sound, bold = planning.plan(0), planning.plan(0.9)
    assert (sound.method, sound.risk_bb, sound.gain_bb) == (method, 0, 0)
    assert any("is an estimate" in each for each in sound.cautions) == (players > 3)
    assert bold.actions[0].frequency < sound.actions[0].frequency == sound.actions[0].sound_frequency
    assert 0 < bold.gain_bb <= bold.max_gain_bb
    assert bold.risk_bb > 0


@pytest.mark.parametrize("players", [3, 4])
def test_cards_that_sound_play_never_has_get_a_real_answer(players):
    line = "r3" + " c" * (players - 1) + " r3"
    planning = Planning(spot(line, "Kh7d2c", stacks=(15,) * players), cards="7s2d", quick=True)
    fold, *others = weigh(planning, 0, planning.question.cards)
    assert planning.plan(0).range.weights[COMBO_INDEX[planning.question.cards]] == 0
    assert (fold.sound_frequency, sum(each.sound_frequency for each in others)) == (0, pytest.approx(1))
    assert min(each.sound_ev_bb for each in others) > 0


def test_a_three_way_street_narrows_the_ranges_of_the_next():
    def air(line, board):
        ranges = Planning(spot(line, board, stacks=(30,) * 3), quick=True).sound.ranges
        return ranges[2] @ Range("A8,A7,A6,87,76,65").weights / ranges[2].sum()

    assert air("r3 c c r9 f c", "Kh9d4c2s") < 0.3 * air("r3 c c", "Kh9d4c")


def test_a_free_fold_among_three_is_followed():
    assert Planning(spot("r3 c c f", "Kh9d4c", stacks=(10,) * 3), quick=True).plan(0).method == "solver"


def test_a_crowd_has_the_raises_that_only_its_deepest_player_can_call():
    # The first player is all-in, so the short bettor and the deep player behind are one team.
    crowd = spot("r3 c c c r2", "Kh9d4c", stacks=(3, 8, 20, 20))
    assert Play(RAISE, 1700) in Planning(crowd, extra=[Play(RAISE, 1700)], quick=True).sound.plays


def test_a_team_holds_the_best_of_its_hands():
    strengths = np.array([0.1, 0.5, 0.9])
    best = best_of(np.array([[1, 1, 0], [2, 1, 1]]), strengths)
    assert best == pytest.approx([1 / 4, 1 / 2, 1 / 4])


def test_trust_falls_with_a_rare_size():
    usual, odd = (spot(f"{TO_RIVER} c r{size}", RIVER, stacks=(300, 300)) for size in (9, 250))
    assert Planning(odd).dial.evidence.trust < Planning(usual).dial.evidence.trust / 2
    assert "size is a rare one" in Planning(odd).dial.notes(None)[0]


def test_reasons_give_the_break_even_point_and_the_evidence():
    calling, *_ = advise_at(spot(f"{TO_RIVER} c r14", RIVER), "5s5d").reasons
    assert calling.startswith("A call needs 33% equity;")
    assert "no earlier hand is known" in calling
    (betting,) = Planning(spot(TO_RIVER, RIVER, stacks=(9, 9))).plan().reasons
    assert betting.startswith('As a pure bluff, "bet 2 bb, all-in" needs 12% folds.')


def test_a_bet_is_labelled_by_the_effective_stack():
    plan = Planning(spot(TO_RIVER, RIVER, stacks=(100, 20))).plan()
    assert (plan.actions[-1].label, plan.actions[-1].to) == ("bet 13 bb, all-in", 1300)


@pytest.mark.parametrize("structure", [Structure.FIXED_LIMIT, Structure.POT_LIMIT])
def test_other_limits_get_legal_plans(structure):
    here = spot("r2 c c c c r2", RIVER[:8], structure=structure)
    actions = Planning(here, quick=True).plan().actions
    assert [each.action for each in actions] == ["fold", "call", "raise"]
    assert actions[-1].to <= (400 if structure == Structure.FIXED_LIMIT else 1000)


@pytest.mark.parametrize("trust", [-0.1, 1.5, float("nan")])
def test_trust_is_from_0_to_1(trust):
    with pytest.raises(InputError, match="Trust is from 0"):
        Planning(spot(TO_RIVER, RIVER)).plan(trust)


def test_the_default_is_lowered_until_it_risks_at_most_a_fifth_of_the_pot():
    planning = Planning(spot(TO_RIVER, RIVER))
    planning.dial.evidence = Evidence(0.995, None)
    default, unbounded = planning.plan(), planning.plan(planning.dial.evidence.trust)
    assert 0 < default.risk_bb <= default.pot_bb / 5 < unbounded.risk_bb
    assert "would risk more than 20% of the pot" in default.notes[0]


def test_advice_says_what_it_gives_up_to_stay_near_sound_play():
    advice = advise_at(spot("r3 c c c c c c", RIVER, model=always(fold=True)), "3s3d", trust=0)
    assert advice.options[advice.best].action == "check"
    assert any(note.startswith('If the read is right and they never adjust, "bet') for note in advice.notes)


def test_mixed_options_are_called_fine_only_if_they_are_worth_about_the_same():
    first, second, *_ = advise_at(spot(TO_RIVER, RIVER), "KsTs", quick=True).options

    def notes(gap):
        best, mixed = (
            dataclasses.replace(first, ev_bb=5, close=False),
            dataclasses.replace(second, ev_bb=5 + gap, close=True),
        )
        return " ".join(hand_notes([best, mixed], 0, 0, pot_bb=10))

    assert "is fine" in notes(0.1) and "is fine" not in notes(3.5) + notes(-3.5)
    assert "3.5 bb more" in notes(3.5) and "3.5 bb less" in notes(-3.5)
