import dataclasses
import json
import random
from datetime import UTC, datetime, timedelta

import pytest
from typer.testing import CliRunner

from tellwise.analysis.players.explain import Choices, explain
from tellwise.analysis.players.explain_words import WORDS, code_decisions
from tellwise.cards.card import as_cards
from tellwise.cli.app import app
from tellwise.game.batch import HandBatch
from tellwise.game.hand import Street
from tellwise.game.table import Table
from tellwise.library.library import Library

START = datetime(2020, 1, 1, tzinfo=UTC)
*HOLE_CARDS, BOARD = as_cards("AsAd", "QsQd", "JsJd", "TsTd", "Kh7h2c7c3h")


def river_bet(number, defender, bet, folds, site="test"):
    """The button limps, both check to the river, and the big blind checks and faces a bet into 20."""
    table = Table.deal([1000, 1000], small_blind=5, big_blind=10, names=[defender, "Bettor"])
    while table.street < Street.RIVER:
        table.check_or_call()
    table.check_or_call()
    table.bet_or_raise(bet)
    table.fold() if folds else table.check_or_call()
    hand = table.finish(HOLE_CARDS[:2], [BOARD])
    return dataclasses.replace(hand, site=site, hand_id=str(number), time=START + timedelta(minutes=number))


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    """Timid folds to large bets only; Turncoat too, but does the opposite in the last 30% of the hands."""
    library, dice, hands = Library(tmp_path_factory.mktemp("library")), random.Random(0), []
    for number in range(200):
        large = dice.random() < 0.5
        bet = 20 if large else 10
        hands += [
            river_bet(number, "Timid", bet, folds=large),
            river_bet(1000 + number, "Turncoat", bet, folds=large == (number < 140), site="other"),
        ]
    hands += [river_bet(2000 + number, "Sticky", 20, folds=number < 5) for number in range(20)]
    library.add(hands)
    return library


def test_a_planted_habit_becomes_a_rule_beside_the_pool_of_the_same_site(library):
    found = explain(library, "timid")
    [rule] = [rule for rule in found.rules if rule.action == "folds"]
    assert str(rule) == f"postflop, facing over ¾ pot: folds 100% of {rule.chances}; pool 25%"
    assert rule.pool == Choices(folds=5, calls=15, raises=0)
    assert sum(rule.chances for rule in found.rules) == 200 * 5
    assert (found.hands, found.later_decisions, found.accuracy) == (200, 60 * 5, 1)
    later = list(library.hands(player="Timid"))[140:]
    assert found.baseline == pytest.approx(1 - sum(hand.actions[-2].to == 20 for hand in later) / 300)


def test_the_hands_behind_a_rule_are_in_its_spot(library):
    [rule] = [rule for rule in explain(library, "Timid").rules if rule.action == "folds"]
    numbers = [int(each.hand_id) for each in rule.hands]
    assert len(numbers) == 50
    assert numbers == sorted(numbers, reverse=True)
    for each in rule.hands[:3]:
        decisions = library.hand(each.hand_id, site=each.site).decisions
        assert (decisions[each.step - 1].to, decisions[each.step].move.name, each.action) == (
            20,
            "FOLD",
            "fold",
        )


def test_accuracy_is_measured_on_hands_that_the_tree_never_saw(library):
    assert explain(library, "Turncoat").accuracy == pytest.approx(4 / 5)


def test_the_number_of_rules_is_bounded(library):
    [rule] = explain(library, "Timid", max_rules=1).rules
    assert (rule.spot, rule.action) == ("any street", "checks or calls")


def test_too_few_hands_give_no_rules(library):
    found = explain(library, "Sticky")
    assert (found.rules, found.accuracy) == ((), None)
    assert found.summary.startswith("Too few hands")


def test_decisions_in_words():
    table = Table.deal([300, 1000, 1000, 1000], small_blind=5, big_blind=10)
    table.bet_or_raise(30)  # cutoff
    table.bet_or_raise(90)  # button
    table.fold()
    table.fold()
    table.check_or_call()
    table.check_or_call()  # flop, 195 in the pot
    table.bet_or_raise(65)
    while table.actor is not None:
        table.check_or_call()
    codes = code_decisions(HandBatch.of([table.finish(HOLE_CARDS, [BOARD])]))
    words = [{values[code] for values, code in zip(WORDS.values(), row, strict=True)} for row in codes]
    assert words[0] >= {"preflop", "first in", "in the cutoff", "has not entered the pot", "40 bb or deeper"}
    assert words[1] >= {"facing an open raise", "on the button", "in position", "up to 4 bb to call"}
    assert words[2] >= {"facing a 3-bet or more", "in the blinds", "under 40 bb deep", "over 4 bb to call"}
    assert words[4] >= {"raised preflop", "has entered the pot", "two players left", "out of position"}
    assert words[6] >= {"flop", "no bet to call", "with the initiative", "3-bet pot", "unpaired board"}
    assert words[7] >= {"facing a bet", "facing up to 40% pot", "without the initiative"}
    assert words[8] >= {"turn", "paired board", "no flush possible"}
    assert words[10] >= {"river", "flush possible", "without the initiative"}


def test_the_command(library):
    def run(*arguments):
        return CliRunner().invoke(app, ["--library", str(library.path), "explain", *arguments]).stdout

    text = run("Timid", "--hands", "1")
    assert "facing over ¾ pot: folds 100%" in text
    assert "step 8: fold" in text
    document = json.loads(run("Timid", "--json"))
    assert (document["player"], document["site"], document["accuracy"]) == ("Timid", "test", 1)
    assert "Too few hands" in run("Sticky")
