import dataclasses
import itertools
from collections import Counter

import pytest

from benchmarks.tendencies import OPPOSITES, opposite_advice, simulate
from tellwise.analysis.players.sound_play import worth_in_pots
from tellwise.analysis.players.tendencies import one_plan, tendencies
from tellwise.analysis.players.tendency_words import WORDS
from tellwise.analysis.stats.definitions import STATS
from tellwise.analysis.stats.groups import find_group, set_labels
from tellwise.analysis.stats.summary import player_stats
from tellwise.game.hand import Move
from tellwise.library.filter import StatFilter
from tellwise.library.library import Library
from tests.analysis.stats.scripted import NAMES, scripted, with_seat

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


def test_no_page_gives_opposite_advice(played):
    """Any two findings in either order, and all of them together, for each way that two can point."""
    like = tendencies(played[0], "Pushover").found[0]
    every = [
        dataclasses.replace(
            like, key=key, more=more, spot=words.spot, counter_play=" ".join(step.text for step in tip.steps)
        )
        for key, words in WORDS.items()
        for more, tip in ((True, words.more), (False, words.less))
        if tip
    ]
    assert len({one for one, _ in opposite_advice(every)}) == sum(1 + 2 * ("{0}" in a) for a, _ in OPPOSITES)
    pairs = [pair for pair in itertools.permutations(every, 2) if pair[0].key != pair[1].key]
    for found in (*pairs, *([each for each in every if each.more == more] for more in (True, False))):
        page = one_plan(found)
        assert not opposite_advice(page)
        assert len({each.spot for each in page}) == len(page)
        assert page[0].key == found[0].key
        assert all(each.counter_play for each in page)


def facing_a_steal(tmp_path, answers, **seat):
    """The button opens, and the big blind answers with each line so many times."""
    library = Library(tmp_path / "library")
    lines = (line for line, times in answers.items() for _ in range(times))
    library.add(with_seat(scripted(f"f f f r5 f {line}"), "bb", **seat) for line in lines)
    return library


def test_one_decision_is_one_note_held_against_sound_play(tmp_path):
    [note] = tendencies(facing_a_steal(tmp_path, {"f": 200}), "bb", against="sound").found
    assert {each.key for each in (note, *note.also)} == {"fold_to_steal", "three_bet"}
    assert note.counter_play.lower().count("open wider") == 1
    [folding] = [each for each in (note, *note.also) if each.key == "fold_to_steal"]
    [baseline] = folding.baselines
    assert baseline.title == "sound play"
    assert 0.4 < baseline.rate == folding.stat.pool < 0.65
    assert folding.sentence.startswith("Folds a blind to a steal 100% of the time (200 of 200), against")


def test_a_sound_rate_over_both_blinds_does_not_hide_giving_up_the_big_one(tmp_path):
    def steals(name, seat, folds):
        lines = ("f f", "r20 f f") if seat == "sb" else ("f f", "f r20 f")
        for n in range(100):
            names = [name if each == seat else f"{each} {n}" for each in NAMES]
            yield scripted("f f f r5 " + lines[n >= folds], names=names)

    library = Library(tmp_path / "library")
    library.add([*steals("Tight", "sb", 55), *steals("Tight", "bb", 85)])
    library.add([*steals("Loose", "sb", 5), *steals("Loose", "bb", 0), *steals("Wild", "bb", 0)])
    found = [each for note in tendencies(library, "Tight").found for each in (note, *note.also)]
    assert ("fold_to_steal", True) in [(each.key, each.more) for each in found]


def test_the_user_is_spoken_to(tmp_path):
    [note] = tendencies(facing_a_steal(tmp_path, {"f": 180, "r20 f": 20}, hero=True), "bb").found
    assert note.title == "You give up the blinds"
    assert note.sentence.startswith("You fold a blind to a steal 90% of the time")
    assert note.fix.startswith("Defend more hands")
    assert note.cost_bb_per_100 > note.value_bb_per_100 > 0


def test_never_calling_an_open_is_no_leak(tmp_path):
    library = Library(tmp_path / "library")
    library.add(scripted("f f r5 " + ("f f f" if n % 13 else "r15 f f f")) for n in range(300))
    assert player_stats(library, "btn").stats["call_open"].observed == 0
    assert tendencies(library, "btn").found == ()


def test_any_group_can_be_the_baseline_and_has_a_plan(played):
    library = played[0]
    set_labels(library, "Pushover", "soft")
    [note] = tendencies(library, "Sound 0", against="Soft").found
    assert (note.key, note.more) == ("fold_to_cbet_flop", False)
    assert [each.title for each in note.baselines] == ["players labelled “soft”"]
    plan = tendencies(library, find_group(library, "soft"))
    assert (plan.player.name, plan.found[0].title) == ("group:soft", "They over-fold to flop c-bets")
    assert "limp" in {
        each.key
        for note in tendencies(library, "Sound 0", against="sound").found
        for each in (note, *note.also)
    }


def test_every_note_has_a_value_that_grows_with_the_gap():
    for key, words in WORDS.items():
        for sign in (1, -1) if words.less else (1,):
            assert 0 < worth_in_pots(key, sign * 0.1)[0] < worth_in_pots(key, sign * 0.3)[0] < 0.5


def test_words_are_for_statistics_of_single_decisions():
    assert all(STATS[key].counts for key in WORDS)


@pytest.mark.parametrize(("large_bets", "noted"), [(60, False), (0, True)])
def test_folding_more_to_larger_bets_is_no_leak(tmp_path, large_bets, noted):
    """The pool folds to a fifth of small c-bets, and to four fifths of the few large ones."""

    def faced(name, count, to, folds_of_five):
        lines = (
            f"f f f r6 f c / c r{to} {'f' if n % 5 < folds_of_five else 'c / c c / c c'}"
            for n in range(count)
        )
        return [scripted(line, names=(NAMES[0], name, *NAMES[2:])) for line in lines]

    library = Library(tmp_path)
    library.add([*faced("bb", 200, 4, 1), *faced("bb", 50, 20, 4)])
    library.add([*faced("Careful", large_bets, 20, 4), *faced("Careful", 60 - large_bets, 4, 4)])
    keys = [each.key for each in tendencies(library, "Careful", against="pool").found]
    assert ("fold_to_cbet_flop" in keys) == noted
