import numpy as np
import pytest

from tellwise.cards.card import parse_cards
from tellwise.solver import PostflopSpot
from tellwise.solver.boards import Sample, deal_boards
from tellwise.solver.cfr import Goal, Minimiser
from tellwise.solver.locks import lay_out_spot
from tellwise.solver.traversal import EVALUATE, Pass


@pytest.mark.parametrize("turns", [13, 26])
@pytest.mark.parametrize("flop", ["Ks9d6d", "5s5d5h", "Jc8c4c"])
def test_an_even_sample_gives_each_rank_its_true_weight(flop, turns):
    cards = parse_cards(flop)
    (root,), _, _ = streets = deal_boards(cards, [0], Sample(turns, 2, 13))
    left = np.bincount([card >> 2 for card in range(52) if card not in cards])
    assert root.shares.reshape(13, 4).sum(axis=1) == pytest.approx(left)
    for turn in streets[1]:
        rivers = [*turn.children.values(), *turn.showdowns]
        assert sum(each.weight for each in rivers) == pytest.approx(48 * turn.weight)
        assert not {each.cards[-1] for each in rivers} & set(turn.cards)


def test_showdowns_bring_the_values_of_a_sample_nearer_to_the_true_ones():
    sizes = {"flop bets": "none", "ip river bets": "none"}
    ranges = {"oop": "22+,A2s+,KTs+,JTs,T9s,ATo+", "ip": "66+,A8s+,K9s+,QTs+,T9s,KJo+"}
    spot = PostflopSpot(board="8s7d5h", **ranges, pot=100, stack=300, bets="75%", max_raises=0, sizes=sizes)

    def values(sample):
        engine = lay_out_spot(spot, {}, sample).build(1)
        Minimiser(engine).run(Goal(0, iterations=25))
        return engine.root_values(Pass(0, EVALUATE))

    exact = values(None)
    in_a_row, even = (np.nanmean(np.abs(values(each) - exact)) for each in (Sample(13, 3), Sample(13, 3, 13)))
    assert even < 0.6 * in_a_row
