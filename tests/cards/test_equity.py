import json
import random
from itertools import combinations, product

import numpy as np
import pytest
from typer.testing import CliRunner

from tellwise.cards.all_in import all_in_equity
from tellwise.cards.card import parse_cards
from tellwise.cards.equity import equity
from tellwise.cards.evaluator import hand_rank
from tellwise.cards.range import Range
from tellwise.cards.strength import hand_strength
from tellwise.cli.app import app
from tellwise.errors import InputError


def dealt_out(hands, board, dead=()):
    """Each hand's share, by dealing every board."""
    deck = set(range(52)).difference(board, dead, *hands)
    shares = np.zeros(len(hands))
    for runout in combinations(deck, 5 - len(board)):
        ranks = np.array([hand_rank((*hand, *board, *runout)) for hand in hands])
        shares += (ranks == ranks.max()) / (ranks == ranks.max()).sum()
    return shares / shares.sum()


def matched_up(texts, board, dead=""):
    """Each range's share, one deal of hole cards at a time."""
    shares = np.zeros(len(texts))
    for deal in product(*(Range(text).without(board + dead).as_dict().items() for text in texts)):
        names, weights = zip(*deal, strict=True)
        if len({card for name in names for card in parse_cards(name)}) == 2 * len(names):
            shares += np.prod(weights) * np.array(all_in_equity(names, board, dead=dead))
    return shares / shares.sum()


@pytest.mark.parametrize("seed", range(24))
def test_known_hands_match_dealing_every_board(seed):
    rng = random.Random(seed)
    deck = rng.sample(range(52), 52)
    hands = [(deck.pop(), deck.pop()) for _ in range(2 + seed % 3)]
    board = [deck.pop() for _ in range((0, 3, 4, 5)[seed % 4])]
    dead = deck[: 25 if board else len(deck) - 14]
    assert all_in_equity(hands, board, dead=dead) == pytest.approx(dealt_out(hands, board, dead))


def test_published_preflop_equities():
    assert all_in_equity(["AhKh", "QsQd"])[0] == pytest.approx(0.46214, abs=1e-5)
    result = equity(["AA", "random"])
    assert result.exact
    assert result.equities[0] == pytest.approx(0.85204, abs=1e-5)
    assert (result.wins[0], result.ties[0]) == pytest.approx((0.84932, 0.00544), abs=1e-5)


@pytest.mark.parametrize("board", ["Ks7d2c", "Th9h4h", "AsAd5c", "QhJh3h2h", "5s6s7s8s9s", "KcKdKh2s2d"])
@pytest.mark.parametrize("dead", ["", "Ac"])
@pytest.mark.parametrize("texts", [("QQ+,AK:0.3,65s", "JJ+:0.6,AKs,AJo"), ("AhKh,TsTd:0.2,AJ", "QQ,AQs")])
def test_the_sweep_matches_single_matchups(texts, board, dead):
    result = equity(texts, board, dead=dead)
    assert result.exact
    assert result.equities == pytest.approx(matched_up(texts, board, dead))
    assert sum(result.wins) + result.ties[0] == pytest.approx(1)


def test_sampling_is_unbiased_and_its_error_is_true():
    texts, board = ["AA,KK:0.3", "AK", "AQs,77"], "Kh7h2c"
    truth = matched_up(texts, board)
    results = [equity(texts, board, samples=4000, seed=seed) for seed in range(30)]
    scores = np.array([(each.equities - truth) / each.errors for each in results])
    assert np.abs(scores.mean(axis=0)).max() < 0.6
    assert 0.7 < scores.std() < 1.3
    assert not results[0].exact
    assert results[0] == equity(texts, board, samples=4000, seed=0)


@pytest.mark.parametrize(
    ("ranges", "board", "cause"),
    [
        (["AA"], "", "2 to 12"),
        (["AA", "KK"], "2c3c", "three, four or five"),
        (["AhAd", "AhKd"], "", "same cards"),
        (["AhAd", "AhKd,AhQd:0.3"], "2c3c4c", "same cards"),
        (["AA", "AA", "AA"], "", "same cards"),
        (["AhAd", "KK"], "Ah3c4c", "No hand of 'AhAd'"),
        (["", "KK"], "", "no hand"),
    ],
)
def test_impossible_deals_are_refused(ranges, board, cause):
    with pytest.raises(InputError, match=cause):
        equity(ranges, board)


def test_strength_and_potential_of_the_textbook_hand():
    result = hand_strength("AdQc", "3h4cJh")
    assert result.strength == pytest.approx((628 + 9 / 2) / 1081)
    assert (result.positive_potential, result.negative_potential) == pytest.approx((0.208, 0.274), abs=5e-4)
    assert result.equity == pytest.approx(equity(["AdQc", "random"], "3h4cJh").equities[0])


def test_no_potential_is_left_on_the_river():
    result = hand_strength("AdQc", "3h4cJhQd9s", "KK,TT")
    assert (result.strength, result.positive_potential, result.negative_potential) == (0.5, 0, 0)


def test_command():
    arguments = ["equity", "AhKh", "QsQd", "--board", "2h 7h 9c Jd"]
    document = json.loads(CliRunner().invoke(app, [*arguments, "--json"]).stdout)
    assert document["exact"] is True
    assert document["equities"] == pytest.approx([15 / 44, 29 / 44])
    assert "34.09%" in CliRunner().invoke(app, arguments).stdout
    assert "±" in CliRunner().invoke(app, ["equity", "AA", "KK", "15%", "--samples", "999"]).stdout
