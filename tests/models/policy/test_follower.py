import dataclasses

import numpy as np
import pytest

from tellwise.analysis.spots.lookup import find_spot
from tellwise.analysis.spots.range_read import read_range
from tellwise.analysis.spots.spot import Spot
from tellwise.cards.card import parse_cards
from tellwise.cards.combos import COMBO_INDEX, COMBO_NAMES
from tellwise.errors import InputError, NotFoundError
from tellwise.features.history import History
from tellwise.game.hand import BOARD_SIZE, Structure
from tellwise.game.table import Table
from tellwise.models.model import Model
from tellwise.models.scoring.predictions import predict


def spot(table, board="", **fields):
    hand = dataclasses.replace(table.spot(), boards=(parse_cards(board),), **fields)
    return Spot.of(hand, History(), Model.bundled()).follow()


def six_max(stack=10_000, **options):
    return Table.deal([stack] * 6, small_blind=50, big_blind=100, **options)


def to_the_flop(table):
    for _ in range(3):
        table.fold()
    table.bet_or_raise(250)
    table.fold()
    table.check_or_call()
    return table


def weight(follower, seat, cards):
    return follower.range(seat).weights[COMBO_INDEX[parse_cards(cards)]]


def test_following_a_hand_gives_what_predict_gives(library, hands):
    rows = predict(library, last=0.01)
    for hand in hands[-15:]:
        follower = find_spot(library, hand.hand_id).start()
        for row in rows.filter(hand_id=hand.hand_id).iter_rows(named=True):
            prediction = follower.predict()
            expected = row["p_fold"], row["p_call"], row["p_raise"]
            assert (prediction.fold, prediction.call, prediction.raise_) == pytest.approx(expected, abs=1e-5)
            action = follower.advance()
            if len(cards := hand.seats[action.seat].cards) == 2:
                left = 52 - BOARD_SIZE[action.street]
                bits = np.log2(follower.node.ranges[action.seat, COMBO_INDEX[cards]] * left * (left - 1) / 2)
                assert row["range_bits"] == pytest.approx(bits, abs=1e-3)
            else:
                assert row["range_bits"] is None
    assert rows["hand_id"].n_unique() == 15


@pytest.mark.parametrize("structure", [Structure.NO_LIMIT, Structure.FIXED_LIMIT])
def test_a_raise_means_strength_and_a_fold_weakness(structure):
    table = six_max(structure=structure)
    table.bet_or_raise(table.raise_bounds[0])
    table.fold()
    follower = spot(table)
    assert weight(follower, 2, "AsKs") > 5 * weight(follower, 2, "7s2d")
    assert weight(follower, 3, "AsAd") < weight(follower, 3, "7s2d") / 5


def test_sizes_narrow_a_range_differently():
    ranges = []
    for total in (140, 1100):
        table = to_the_flop(six_max())
        table.check_or_call()
        table.bet_or_raise(total)
        ranges.append(spot(table, "Ks9d5d").range(5).weights)
    assert np.abs(ranges[0] - ranges[1]).sum() > 0.05


def test_only_possible_sizes_are_predicted():
    prediction = spot(to_the_flop(six_max(stack=600)), "Ks9d5d").predict()
    assert [(size.name, size.to) for size in prediction.sizes] == [
        ("¼ pot", 138),
        ("⅓ pot", 183),
        ("½ pot", 275),
        ("⅔ pot", 314),
        ("all-in", 350),
    ]
    assert sum(size.chance for size in prediction.sizes) == pytest.approx(1)
    assert prediction.fold < 0.02


def test_a_wild_size_at_a_wild_depth_stays_sane():
    table = to_the_flop(six_max(stack=10**9))
    table.bet_or_raise(10**9 - 250)
    prediction = spot(table, "Ks9d5d").predict()
    assert prediction.fold > 0.6 and prediction.raise_ < 0.02
    assert (
        prediction.by_combo[COMBO_INDEX[parse_cards("KhKd")], 0]
        < prediction.by_combo[COMBO_INDEX[parse_cards("7h2c")], 0]
    )
    assert any("not seen" in caution for caution in prediction.cautions)


def test_an_ordinary_spot_has_no_caution():
    assert spot(six_max()).predict().cautions == ()
    assert spot(six_max(), tournament=True).predict().cautions == ()


def test_a_missing_board_is_named():
    with pytest.raises(InputError, match="flop has to be dealt"):
        spot(to_the_flop(six_max())).predict()


def test_a_range_leaves_out_the_board_so_far_and_the_heros_cards(library, hands):
    hand = next(hand for hand in hands if len(hand.board) == 5 and hand.actions[-1].street == 3)
    step, action = [
        (step, each)
        for step, each in enumerate(hand.decisions)
        if each.street == 1 and not hand.seats[each.seat].hero
    ][-1]
    name, hero = hand.seats[action.seat].name, next(seat.cards for seat in hand.seats if seat.hero)
    read = read_range(library, hand.hand_id, name.upper(), step=step)
    dead = {*hand.board[:3], *hero}
    assert set(read.range.as_dict()) == {combo for combo in COMBO_NAMES if not dead & set(parse_cards(combo))}
    assert read.range.weights.sum() == pytest.approx(1)
    with pytest.raises(NotFoundError, match="steps 0 to"):
        read_range(library, hand.hand_id, name, step=len(hand.decisions))
