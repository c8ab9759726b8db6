import shutil
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from tellwise import InputError, Library, LineQuestion, StatFilter, advise, correct_tournament, review
from tellwise.analysis.drills.cards import fresh_cards
from tellwise.analysis.drills.deciding import Drill
from tellwise.analysis.drills.progress import INTERVALS, drill_progress
from tellwise.analysis.drills.reading import ReadDrill
from tellwise.analysis.review.grader import grade
from tellwise.cards.classes import hand_class
from tellwise.cards.combos import COMBO_INDEX
from tellwise.game.play import CHOICE_OF_MOVE
from tellwise.play.simulated import FEATURED
from tests.analysis.stats.scripted import scripted, with_seat
from tests.library import spins

NOW = datetime(2025, 1, 1, 12, tzinfo=UTC)
FACING = LineQuestion(river="…, opp bet", opponents="one")


@pytest.fixture
def library(_simulated_folder, tmp_path):
    return Library(shutil.copytree(_simulated_folder, tmp_path / "library"))


@pytest.fixture(scope="module")
def drill(_simulated_folder):
    return Drill(Library(_simulated_folder), FACING, against=FEATURED, seed=3)


@pytest.fixture(scope="module")
def spot(drill):
    return drill.deal()


def test_a_solved_spot_leaves_spares_with_other_cards(drill, spot):
    spares = list(iter(drill.spare, None))
    assert spares
    assert {(each.hand_id, each.step) for each in spares} == {(spot.hand_id, spot.step)}
    assert len({each.advice.cards for each in (spot, *spares)}) == len(spares) + 1


def test_a_spot_is_graded_by_what_advise_says_of_it(library, spot):
    advice, seats = advise(library, spot.hand), spot.hand.seats
    for index, (own, other) in enumerate(zip(spot.advice.options, advice.options, strict=True)):
        assert (own.label, grade(spot.advice, index).verdict) == (other.label, grade(advice, index).verdict)
        assert (own.frequency, own.ev_bb) == pytest.approx((other.frequency, other.ev_bb), abs=0.02)
    assert [seat.name for seat in seats if not seat.anonymous and not seat.hero] == [FEATURED]
    assert [seat.cards for seat in seats if seat.cards] == [advice.cards]
    assert spot.plan.range.weights[COMBO_INDEX[advice.cards]] > 0
    assert grade(spot.advice, advice.best).verdict == "right"


def test_fresh_cards_cover_every_answer_and_a_repeat_keeps_the_lesson(spot):
    plan, random = spot.plan, np.random.default_rng(0)
    drawn = [fresh_cards(plan, random) for _ in range(60)]
    best = {cards: int(plan.strategy[:, COMBO_INDEX[cards]].argmax()) for cards in drawn}
    assert len(best) > 20
    assert len(set(best.values())) >= 3
    folds = np.average(plan.strategy.argmax(axis=0) == 0, weights=plan.range.weights)
    assert abs(list(best.values()).count(0) / len(best) - 1 / 3) < abs(folds - 1 / 3)
    repeats = {cards: fresh_cards(plan, random, like=cards) for cards in drawn}
    assert all(hand_class(old, plan.board) == hand_class(new, plan.board) for old, new in repeats.items())
    assert sum(old != new for old, new in repeats.items()) > len(repeats) / 2


def test_a_mistake_is_dealt_again_and_comes_back_until_it_is_learnt(tmp_path):
    library = Library(tmp_path)
    library.add([with_seat(scripted("f f f f f"), "btn", hero=True)])  # aces
    assert Drill(library).deal() is None
    review(library)
    spot = Drill(library).deal()
    assert (spot.advice.cards, spot.step) == (library.hand(spot.hand_id).seats[5].cards, 3)
    graded, due = Drill(library).answer(spot, spot.played, now=NOW)
    assert (graded.verdict, due) == ("mistake", NOW + INTERVALS[0])
    assert Drill(library).deal(now=NOW) is None

    rests = []
    while due:
        drill, now = Drill(Library(tmp_path), "missed"), due  # nothing but the folder is shared
        assert drill_progress(library, now=now).due == 1
        again = drill.deal(now=now)
        assert again.again
        assert drill.deal(now=now) is None
        _, due = drill.answer(again, again.advice.best, now=now)
        rests.append(due and due - now)
    assert rests == [*INTERVALS[1:], None]
    progress = drill_progress(library)
    assert (progress.due, progress.resting, progress.learnt) == (0, 0, 1)
    assert [sum(getattr(day, name) for day in progress.days) for name in ("answers", "right", "loss_bb")] == [
        5,
        4,
        graded.loss_bb,
    ]


def test_a_missed_spot_goes_when_its_hand_is_removed(library, spot):
    worst = int(np.argmax(grade(spot.advice, 0).losses_bb))
    assert Drill(library, FACING).answer(spot, worst, now=NOW)[1]
    library.remove(where=StatFilter(site=spot.site))
    assert Drill(library, "missed").deal(now=NOW + timedelta(hours=1)) is None
    assert drill_progress(library).due == 0


def test_a_guess_at_a_move_hides_it_and_is_scored_beside_the_model(library):
    drill = ReadDrill(library, "move", player=FEATURED, question=LineQuestion(flop="opp bet, fold"), seed=0)
    spots = [drill.deal() for _ in range(10)]
    assert len({each.truth for each in spots}) > 1  # the question's own move does not choose the hands
    for each in spots:
        assert each.truth == CHOICE_OF_MOVE[each.whole_hand.decisions[each.step].move]
        assert (len(each.hand.decisions), len(each.hand.board)) == (each.step, 3)
        assert not any(seat.cards for seat in each.hand.seats if not seat.hero)
    sure = np.eye(len(each.options))[each.truth]
    assert drill.answer(each, 3 * sure).points == 100
    assert drill.answer(each, np.roll(sure, 1)).points == 0
    copied = drill.answer(each, each.model)
    assert copied.points == pytest.approx(copied.model_points)
    assert drill_progress(library).days[0].answers == 3
    for weights in ([1], 0 * sure, sure - 0.1, sure * np.nan):
        with pytest.raises(InputError, match="weights"):
            drill.answer(each, weights)


def test_a_guess_at_a_range_is_of_a_showdown(library):
    spot = ReadDrill(library, "range", player=FEATURED, seed=0).deal()
    seat = spot.whole_hand.seats[spot.seat]
    assert (seat.name, seat.showdown, spot.hand.seats[spot.seat].cards) == (FEATURED, True, ())
    assert (spot.truth < 2) == (hand_class(seat.cards, spot.hand.board).group == "value")
    assert sum(spot.model) == pytest.approx(1)


def test_a_drill_deals_hands_with_fewer_players_left_than_places_paid(tmp_path):
    library = Library(tmp_path / "library")
    spins.give(library, hands=spins.hands())
    correct_tournament(library, "71", payouts="15, 10, 5")
    drill = Drill(library, LineQuestion(street="preflop"), where=StatFilter(players=(2, 2)), seed=0)
    spot = drill.deal()
    assert len(spot.hand.seats) == 2 and spot.advice.unit == "prizes"
