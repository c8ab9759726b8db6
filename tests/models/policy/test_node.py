import numpy as np
import pytest

from tellwise.cards.card import parse_cards
from tellwise.errors import IllegalActionError, InputError
from tellwise.game.hand import Structure
from tellwise.game.play import CALL, FOLD, RAISE, Play
from tests.analysis.advice.made_up import node_at

FLOP, TURN = "Kh9d4c", "Kh9d4c2s"


@pytest.mark.parametrize(
    ("line", "structure", "n_plays"),
    [
        ("r3 c", Structure.NO_LIMIT, 10),
        ("r3 c r97", Structure.NO_LIMIT, 2),
        ("r2 c r1", Structure.FIXED_LIMIT, 3),
    ],
)
def test_every_possible_combo_takes_one_of_the_legal_plays(line, structure, n_plays):
    node = node_at(line, FLOP, structure=structure)
    plays, chances = node.strategy.actions()
    assert (len(plays), plays) == (n_plays, sorted(plays))
    assert chances.sum(axis=0) == pytest.approx(1.0 - node.board.blocked, abs=1e-5)


def test_a_play_narrows_the_range_by_its_chances():
    node = node_at("r3 c c", FLOP)
    plays, chances = node.strategy.actions()
    expected = node.ranges[1] * chances[3]
    assert node.after(plays[3]).ranges[1] == pytest.approx(expected / expected.sum())
    assert (node.after(plays[3]).ranges[0] == node.ranges[0]).all()


def test_a_branch_equals_the_hand_that_went_that_way_and_leaves_its_root_alone():
    root = node_at("r3 c", FLOP)
    before = root.betting.tobytes(), root.ranges.copy()
    root.after(Play(CALL)).after(Play(CALL)).deal(parse_cards(f"{FLOP}As"))
    branch, real = (
        root.after(Play(RAISE, 400)).after(Play(CALL)).deal(parse_cards(TURN)),
        node_at("r3 c r4 c", TURN),
    )
    assert (branch.ranges == real.ranges).all()
    assert (branch.strategy.choices == real.strategy.choices).all()
    assert root.betting.tobytes() == before[0] and (root.ranges == before[1]).all()


def test_ranges_do_not_change_how_a_combo_is_played():
    root = node_at("r3 c", FLOP)
    narrowed, plain = (
        root.after(Play(CALL), narrowing=each).after(Play(RAISE, 400), narrowing=each)
        for each in (True, False)
    )
    assert (plain.ranges == root.ranges).all() and (narrowed.ranges != root.ranges).any()
    assert (narrowed.strategy.actions()[1] == plain.strategy.actions()[1]).all()


def test_another_trees_plays_take_the_nearest_sizes():
    strategy = node_at("r3 c", FLOP).strategy
    plays, chances = strategy.actions()
    small = np.array(
        [play.choice == RAISE and play.to < 346 for play in plays]
    )  # between 200 and 600 by ratio
    large = np.array([play.to > 346 for play in plays])
    expected = [chances[0], chances[small].sum(axis=0), chances[large].sum(axis=0)]
    assert strategy.over([Play(CALL), Play(RAISE, 200), Play(RAISE, 600)]) == pytest.approx(
        np.array(expected), abs=1e-6
    )


def test_a_raise_that_another_tree_lacks_becomes_a_call():
    strategy = node_at("r3 c r4", FLOP).strategy
    folds, calls = strategy.over([Play(FOLD), Play(CALL)])
    assert (folds == strategy.choices[:, FOLD]).all()
    assert calls == pytest.approx(strategy.choices[:, CALL] + strategy.choices[:, RAISE])


def test_there_is_no_strategy_before_the_deal_or_after_the_end():
    node = node_at("r3", "")
    with pytest.raises(InputError, match="flop has to be dealt"):
        node.after(Play(CALL)).strategy.actions()
    with pytest.raises(IllegalActionError, match="over"):
        node.after(Play(FOLD)).strategy.actions()
