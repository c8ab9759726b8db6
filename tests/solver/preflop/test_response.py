import numpy as np
import pytest

from tellwise.errors import InputError
from tellwise.game.play import FOLD, RAISE, make_play
from tellwise.solver.preflop.response import LockableGame
from tests.solver.preflop.lines import chance, hand_index, line_of


def game_after(actions, stacks=(100,) * 6):
    line = line_of(actions, stacks)
    return LockableGame(line.solve(len(line) - 1, line.usual_plays(len(line) - 1)))


@pytest.fixture(scope="module")
def button():
    return game_after("f f f")


def folding(game, share):
    """Lock the blinds to fold to an open with at least this chance, whatever they hold."""
    locks = {}
    for node in game.rival_nodes():
        if all(play.choice == FOLD for play in node.path[1:]):
            locks[node.node] = np.full((len(node.plays), 169), (1 - share) / (len(node.plays) - 1))
            locks[node.node][0] = share
    return locks


def test_trust_buys_gain_with_risk(button):
    none, half, full = (button.respond(folding(button, 0.9), trust=trust) for trust in (0, 0.5, 1))
    assert np.array_equal(none.frequencies, none.sound_frequencies)
    assert abs(none.gain) < 0.5 and none.risk < 0.5  # in hundredths of a big blind
    assert 5 < half.gain < full.gain == pytest.approx(full.max_gain, rel=0.05)
    assert 0 < half.risk < full.risk
    assert chance(none, RAISE, "72o") == 0
    assert chance(full, RAISE, "72o") == 1


def test_a_steal_from_blinds_who_always_fold_wins_them(button):
    response = button.respond(folding(button, 1), trust=1)
    assert response.values[-1, hand_index("72o")] == pytest.approx(150, abs=1)


def test_there_is_little_to_gain_from_sound_rivals(button):
    assert 0 <= button.respond({}, trust=1).max_gain < 1.5


def test_the_models_range_decides_a_call():
    game = game_after("10", (10, 10))
    aces = np.zeros((2, 169))
    aces[1, hand_index("AA")] = 1
    response = game.respond({}, trust=1, ranges=aces)
    assert response.sound_frequencies[1, hand_index("KK")] == 1
    assert response.values[1, hand_index("KK")] == pytest.approx(0.18054 * 2000 - 900, abs=0.1)
    assert response.frequencies[1, hand_index("KK")] == 0


def test_paths_lead_to_their_nodes():
    line = line_of("f 2.5")
    nodes = game_after("f 2.5").rival_nodes()
    assert len(nodes) > 20
    for node in nodes:
        state = line.state(2).copy()
        for play in node.path:
            make_play(state, *play)
        assert state == node.state and state["actor"] == node.seat


def test_bad_locks_are_refused(button):
    node = button.rival_nodes()[0]
    for locks in ({0: np.ones((2, 169))}, {node.node: np.ones((9, 169))}):
        with pytest.raises(InputError):
            button.respond(locks, trust=0.5)
    with pytest.raises(InputError, match="Trust"):
        button.respond({}, trust=1.5)
