import pytest

from tellwise.analysis.spots.spot import Spot
from tellwise.features.history import History
from tellwise.game.batch import HandBatch
from tellwise.game.payoff import Payoff, Rake
from tellwise.models.model import Model
from tellwise.play.simulated import simulated_hands


@pytest.fixture(scope="module")
def hands():
    return simulated_hands(300)


@pytest.fixture
def history(hands):
    history = History()
    history.learn(HandBatch.of(hands[:250]))
    return history


@pytest.fixture
def spot(hands, history):
    """The station's first decision in a later hand."""
    hand, step = next(
        (hand, step)
        for hand in hands[250:]
        for step, action in enumerate(hand.decisions)
        if hand.seats[action.seat].name == "Sim Station" and hand.decisions[step:][1:]
    )
    return Spot.of(hand, history, Model.bundled()).at(step)


def test_a_spot_keeps_what_was_known_when_it_was_made(hands, history, spot):
    before = spot.predict().fold
    history.learn(HandBatch.of(hands[250:]))
    assert spot.at(spot.step).predict().fold == before
    assert Spot.of(spot.hand, history, spot.model).at(spot.step).predict().fold != before


def test_following_on_leaves_the_spot_where_it_is(spot):
    node = spot.node
    spot.follow().advance()
    assert spot.node is node
    assert spot.follow().step == spot.step


def test_a_station_calls_more_than_the_pool_unless_its_read_is_kept(spot):
    pool, kept = spot.like_the_pool(), spot.like_the_pool(keep=spot.node.actor)
    assert pool.predict().call < min(spot.predict().call, kept.predict().call) - 0.1


def test_the_payoff_has_the_rake_in_the_hands_chips(spot):
    cap = 3 * spot.hand.big_blind
    assert spot.with_rake(Rake(0.05, 3)).payoff() == Payoff.chips(rake_share=0.05, rake_cap=cap)
