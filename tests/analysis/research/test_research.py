import numpy as np
import pytest

from benchmarks.research import QUESTIONS, found, plain_count
from tellwise import InputError, Library, LineQuestion, StatFilter, line_hands, research_line
from tellwise.analysis.research.conditions import question_at
from tellwise.analysis.research.matches import Matches
from tellwise.analysis.research.model_range import range_of, spots_at
from tellwise.analysis.spots.lookup import find_spot
from tellwise.cards.card import parse_cards
from tellwise.library.questions.question import fields_of
from tellwise.library.questions.textures import NAMES, textures_of
from tellwise.models.model import Model
from tests.analysis.stats.scripted import scripted, with_seat

# The button opens and the big blind calls, so the pot is 13 chips on the flop.
OPEN = "f f f r6 f c"
LINES = {
    "probe": f"{OPEN} / c r4 c / c c / r21 f",
    "stab": f"{OPEN} / c r10 c / c c / c r10 c",
    "raised": f"{OPEN} / c r4 r16 c / r20 c / r158 c",
    "three": "f f r6 c f c / c r10 c c / c c c / c c r25 f r75 f",
    "limped": "f f f c c c / c c c / c c c / c c c",
}


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    library = Library(tmp_path_factory.mktemp("lines"))
    library.add(scripted(line, hand_id=name) for name, line in LINES.items())
    return library


@pytest.fixture(scope="module")
def simulated(_simulated_folder):
    return Library(_simulated_folder)


def test_three_questions_give_the_hands_of_a_plain_count(simulated):
    plain = list(plain_count(simulated.hands()))
    for question in QUESTIONS:
        expected = {case for asked, case in plain if asked == question}
        assert expected
        assert found(simulated, question) == expected


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"turn": "check", "river": "bet"}, {"probe bb", "stab btn", "three btn"}),
        ({"turn": "check", "river": "opp check, bet"}, {"stab btn", "three btn"}),
        ({"turn": "check", "river": "bet", "order": "oop"}, {"probe bb"}),
        ({"turn": "check", "river": "bet", "opponents": "multiway"}, {"three btn"}),
        ({"turn": "check", "river": "bet", "role": "raiser"}, {"stab btn"}),
        ({"river": "bet 100%"}, {"probe bb"}),
        ({"river": "all-in"}, {"raised bb"}),
        ({"flop": "bet small", "street": "turn"}, {"probe btn"}),
        ({"flop": "check-raise", "turn": "bet"}, {"raised bb"}),
        ({"flop": "…, call", "river": "bet"}, {"probe bb", "three btn"}),
        ({"river": "check, opp bet, raise", "against": "btn"}, {"three co"}),
        ({"river": "bet-fold"}, {"three btn"}),
        ({"preflop": "check", "flop": "check"}, {"limped bb"}),
        ({"preflop": "call"}, {"limped btn"}),
        ({"preflop": "opp raise, call", "opponents": "several"}, {"three bb"}),
        ({"flop": "bet", "cards": "AA", "holding": "overpair"}, {"probe btn", "stab btn", "raised btn"}),
        ({"flop": "bet", "board": "ace-high"}, set()),
        ({"pot": "limped", "position": "blinds", "river": "check"}, {"limped sb", "limped bb"}),
    ],
)
def test_a_question_finds_just_its_decisions(small, fields, expected):
    cases = line_hands(small, LineQuestion(**fields))
    assert {f"{case.hand.hand_id} {case.hand.seats[case.seat].name}" for case in cases} == expected
    assert all(case.hand.decisions[case.step].seat == case.seat for case in cases)


def test_findings_count_sizes_replies_and_cards(small):
    findings = research_line(small, LineQuestion(turn="check", river="bet"), "btn")
    assert (findings.count, findings.chances, findings.dealt) == (2, 3, 5)
    assert (findings.others_count, findings.others_chances) == (1, 6)
    moves = {(move.move, move.size): move for move in findings.moves}
    assert moves["bet", ""].answers == {"call": 1, "raise": 1}
    assert moves["bet", "small"].mean_size == pytest.approx(10 / 33)
    assert (moves["bet", "large"].count, moves["bet", "large"].others) == (0, 1)
    assert findings.shown == {"value": 2, "overpair": 2}

    faced = research_line(small, LineQuestion(flop="check, opp bet"), "bb").sizes_faced
    assert {size.size: size.moves for size in faced} == {
        "small": {"call": 1, "raise": 1},
        "medium": {"call": 1},
        "large": {"call": 1},
    }


def test_the_pool_leaves_out_the_hero_and_the_filter_holds(tmp_path):
    library, question = Library(tmp_path), LineQuestion(flop="bet")
    own = with_seat(scripted(LINES["probe"]), "btn", hero=True)
    short = scripted(LINES["probe"], stacks=[60] * 6)
    library.add([own, short, scripted(LINES["stab"])])
    assert research_line(library, question).count == 2
    assert research_line(library, question, ["btn", "sb"]).count == 3
    assert research_line(library, LineQuestion(flop="check-call", against="me")).count == 1
    assert research_line(library, question, where=StatFilter(stack_bb=(0, 40))).count == 1
    assert research_line(library, question, "btn", where=StatFilter(since=short.time)).count == 2
    assert research_line(library, question, "btn", where=StatFilter(showdown=True)).count == 1
    assert research_line(Library(tmp_path / "none"), question).chances == 0


@pytest.mark.parametrize(
    ("typed", "spelt"),
    [
        ("X/R", "check, opp bet, raise"),
        ("Check; Villain bets 33 % pot; calls", "check, opp bet small, call"),
        ("bet pot, opp call", "bet large"),
        ("... fold", "…, fold"),
        ("opp check, opp overbet", "opp bet overbet"),
        ("bet, opp all in", "bet, opp raise all-in"),
    ],
)
def test_lines_are_read_as_people_type_them(typed, spelt):
    assert LineQuestion(flop=typed).flop == spelt == LineQuestion(flop=spelt).flop


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"flop": "bet, check"}, "cannot follow"),
        ({"flop": "donk"}, "not a move"),
        ({"flop": "check small"}, "size after a bet"),
        ({"flop": "check-fold", "turn": "bet"}, "After a fold"),
        ({"river": "bet", "street": "flop"}, "river has a line"),
        ({"flop": "bet", "board": "turn-blank"}, "not out yet"),
        ({"holding": "set"}, "begin on the flop"),
        ({"pot": "huge"}, "single-raised"),
        ({"flop": "raise " * 30}, "up to 10"),
    ],
)
def test_a_question_that_cannot_be_asked_says_why(fields, message):
    with pytest.raises(InputError, match=message):
        LineQuestion(**fields)


@pytest.mark.parametrize(
    ("board", "names"),
    [
        ("As7d2c Kh 2s", "ace-high rainbow disconnected turn-blank river-pair"),
        ("9h8h6c Qh 7d", "low two-tone connected turn-overcard turn-flush river-straight"),
        ("Ac4c2c 5d Kc", "ace-high monotone connected turn-straight river-flush"),
        ("JdJs3c 8h 9h", "queen-or-jack-high rainbow paired turn-blank river-straight"),
    ],
)
def test_textures(board, names):
    [bits] = textures_of(np.array([parse_cards(board)], np.int8))
    assert [name for index, name in enumerate(NAMES) if bits >> index & 1] == names.split()


def test_every_decision_is_among_the_hands_of_its_own_question(small):
    for hand in map(small.hand, ("three", "limped")):
        for step in range(0, len(hand.decisions), 2):
            cases = line_hands(small, question_at(hand, step))
            assert (hand.hand_id, step) in {(case.hand.hand_id, case.step) for case in cases}
    assert fields_of(question_at(small.hand("probe"), 9)) == {
        "flop": "check, opp bet, call",
        "street": "turn",
        "position": "BB",
        "against": "BTN",
        "pot": "single-raised",
        "role": "caller",
        "opponents": "one",
    }


def test_the_models_range_is_read_from_earlier_hands_and_narrowed_by_the_move(simulated):
    model = Model.of(simulated)
    spot = list(spots_at(simulated, [300, 500], model))[-1]  # at 500, the corrections are fresh too
    assert np.array_equal(spot.node.ranges, find_spot(simulated, spot.hand.hand_id).node.ranges)
    called, folded = (
        range_of(Matches(simulated, LineQuestion(flop=line), None), model, sample=8).classes
        for line in ("check-call", "check-fold")
    )
    assert sum(called[group] for group in ("value", "marginal", "draw", "air")) == pytest.approx(1)
    assert called["air"] < folded["air"] - 0.2
