from collections import Counter

import pytest

from benchmarks.tendencies import simulate
from tellwise.analysis.players.tendencies import tendencies
from tellwise.analysis.players.tendency_words import WORDS
from tellwise.analysis.stats.definitions import STATS
from tellwise.analysis.stats.summary import player_stats
from tellwise.game.hand import Move
from tellwise.library.filter import StatFilter
from tellwise.library.library import Library

LEAKY = {"Pushover": "fold_to_cbet_flop", "Hothead": "three_bet", "Timid": "cbet_flop"}
SOUND = dict.fromkeys(f"Sound {number}" for number in range(21))


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    library, seen = Library(tmp_path_factory.mktemp("bots")), Counter()
    library.add(simulate(LEAKY | SOUND, 5000, seed=0, seen=seen))
    return library, seen


@pytest.mark.parametrize(("name", "more"), [("Pushover", True), ("Hothead", True), ("Timid", False)])
def test_a_planted_leak_is_ranked_first(played, name, more):
    first = tendencies(played[0], name).found[0]
    assert (first.key, first.more) == (LEAKY[name], more)
    assert f"{first.stat.count} of {first.stat.chances}" in first.sentence
    assert first.value_bb_per_100 > 0


def test_under_a_tenth_of_sound_players_get_any(played):
    assert sum(bool(tendencies(played[0], name).found) for name in SOUND) < len(SOUND) / 10


def test_examples_show_the_tendency(played):
    examples = tendencies(played[0], "Pushover").found[0].examples
    assert len(examples) == 5
    for example in examples:
        hand = played[0].hand(example.hand_id)
        action = hand.decisions[example.step]
        assert (hand.seats[action.seat].name, action.street, action.move) == ("Pushover", 1, Move.FOLD)


def test_too_few_hands_are_said_to_be_so(played):
    early = StatFilter(until=played[0].hand("40").time)
    result = tendencies(played[0], "Pushover", where=early)
    assert result.found == ()
    assert result.note.startswith("Too few hands")


@pytest.mark.parametrize(
    "key", ["steal", "fold_to_steal", "fold_to_three_bet", "cbet_flop", "fold_to_cbet_flop"]
)
def test_counts_match_what_the_bots_noted_themselves(played, key):
    library, seen = played
    moves = [Move.FOLD] if STATS[key].counts == "fold" else [Move.BET, Move.RAISE]
    for name in LEAKY:
        stat = player_stats(library, name).stats[key]
        assert stat.count == sum(seen[name, key, move] for move in moves)
        assert stat.chances == sum(seen[name, key, move] for move in Move)


def test_words_are_for_statistics_of_single_decisions():
    assert all(STATS[key].counts for key in WORDS)
