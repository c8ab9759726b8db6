import dataclasses
import json
import shutil
from datetime import UTC, datetime

import polars as pl
import pytest
from fastapi.testclient import TestClient
from typer.testing import CliRunner

from tellwise import Drill, LineQuestion, sound_line
from tellwise.analysis.advice.records import Option
from tellwise.analysis.review import judging, kept, review as reviewing
from tellwise.analysis.review.basis import Basis
from tellwise.analysis.review.grader import grade_among
from tellwise.analysis.review.review import kept_mistakes, review
from tellwise.analysis.review.sample import first_hands, hands_in_order
from tellwise.analysis.review.totals import SPLITS
from tellwise.analysis.review.verdict import judge_hand
from tellwise.analysis.spots.lookup import find_spot
from tellwise.analysis.spots.own_hands import latest_seats
from tellwise.cards.card import parse_cards
from tellwise.cli.app import app
from tellwise.errors import NotFoundError
from tellwise.game.hand import Move, Player
from tellwise.game.table import Table
from tellwise.library.filter import EVERY_HAND, StatFilter
from tellwise.library.library import Library
from tellwise.play.simulated import HERO, simulated_hands
from tellwise.web.background.tasks import review_hands
from tellwise.web.server import create_app
from tests.analysis.advice.made_up import always

pytest_plugins = ["tests.cluster"]


@pytest.fixture(scope="module")
def hands():
    return simulated_hands(60)


def folding(cards, like, hand_id):
    """A hand in which the hero, alone in it with these cards, folds to the big blind."""
    start = dataclasses.replace(like, hand_id=hand_id, actions=())
    table, hero = Table(start), start.seat_of(HERO)
    while table.actor is not None:
        table.fold()
    return table.finish([parse_cards(cards) if seat == hero else () for seat in range(6)], [()])


@pytest.fixture
def library(hands, tmp_path):
    """The hero's last hands are folds of aces, of seven-deuce and of kings."""
    likes = [hand for hand in hands if hand.seat_of(HERO) == 5][-3:]
    library = Library(tmp_path)
    library.add([*hands[:20], *map(folding, ("AhAd", "7h2d", "KhKd"), likes, ("aces", "junk", "kings"))])
    return library


def test_mistakes_are_listed_by_cost_and_totalled_whatever_the_limit(library):
    found = review(library, last=3)
    assert [(each.hand_id, each.taken, each.kind) for each in found.mistakes] == [
        ("aces", "fold", "mistake"),
        ("kings", "fold", "mistake"),
    ]
    assert library.hand("aces").decisions[found.mistakes[0].step].move == Move.FOLD
    assert found.mistakes_bb_per_100 == pytest.approx(100 * sum(each.loss_bb for each in found.mistakes) / 3)
    assert review(library, HERO, last=3, limit=1) == dataclasses.replace(found, mistakes=found.mistakes[:1])
    assert review(library, where=StatFilter(cards="KK"), last=1).mistakes == found.mistakes[1:]


def test_a_second_run_judges_only_what_is_new_or_has_changed(library, hands, monkeypatch):
    assert review(library, last=2).new_hands == 2
    assert review(library, last=3).new_hands == 1
    library.add([folding("QhQd", hands[-1], "queens")])
    assert review(library, last=4).new_hands == 1
    in_full, judge = [], judging.judge_in_full
    monkeypatch.setattr(judging, "judge_in_full", lambda *given: in_full.append(1) or judge(*given))
    assert review(library, last=2).new_hands == 0 and not in_full
    library.add(hands[20:22])  # earlier hands, which change the read behind the two findings
    assert review(library, last=2).new_hands == 0 and len(in_full) == 2
    assert review(library, last=1, model=always(fold=True)).new_hands == 1
    (path := library.path / "cache" / "verdicts" / "verdicts.arrow").write_bytes(path.read_bytes()[:-99])
    assert review(library, last=3, trust=0).new_hands == 3


def test_kept_mistakes_are_those_of_hands_that_are_still_there(library):
    assert kept_mistakes(library) == []
    found = review(library, last=3).mistakes
    assert tuple(kept_mistakes(library)) == found
    assert kept_mistakes(library, library.player("Sim Maniac")) == []
    library.remove(where=StatFilter(cards="AA"))
    assert review(library, last=2).new_hands == 0
    assert [each.hand_id for each in kept_mistakes(library)] == ["kings"]


def test_a_review_knows_why_it_is_out_of_date(library, hands):
    def now():
        return Basis.of(library, None, EVERY_HAND)

    then = now()
    assert then.changes(now()) == ()
    library.add(hands[20:22])
    assert then.changes(now()) == ("Earlier hands have been added or removed.",)
    library.add(hands[-1:])
    assert then.changes(now()) == ("There are new hands.",)
    library.add([dataclasses.replace(hands[0], site="elsewhere")])
    then, name = now(), hands[0].seats[0].name
    library.merge_players(Player("simulated", name), Player("elsewhere", name))
    assert then.changes(now()) == ("Names have been merged or split.",)


def test_review_needs_a_hero(tmp_path):
    with pytest.raises(NotFoundError, match="hero"):
        review(Library(tmp_path))


def test_the_command(library):
    def run(*arguments):
        return CliRunner().invoke(app, ["--library", str(library.path), "review", *arguments]).output

    assert "Mistakes: 2, costing" in run("--last", "3")
    document = json.loads(run("--last", "3", "--json"))
    assert (document["hands"], document["new_hands"], document["mistakes"][0]["kind"]) == (3, 0, "mistake")


def test_the_page_shows_the_findings_and_says_when_they_are_out_of_date(library, hands):
    review_hands(library, library.player(HERO), EVERY_HAND, 3, lambda label, until: None)
    with TestClient(create_app(library), base_url="http://localhost") as client:
        page = client.get("/leaks").text
        assert "2 mistakes" in page and "id=aces" in page and "out of date" not in page
        library.add(hands[-1:])
        assert "out of date. There are new hands." in client.get("/leaks").text
        shown = client.get("/api/player/review", params={"name": HERO}).json()
        assert shown["outdated"] == ["There are new hands."]


def test_a_review_that_was_stopped_shows_only_where_it_was_started(library):
    review_hands(library, library.player(HERO), EVERY_HAND, 3, lambda label, until: None)
    with TestClient(create_app(library), base_url="http://localhost") as client:
        job = client.post("/api/jobs/review", params={"name": HERO, "position": "BB"}).json()
        client.delete(f"/api/jobs/{job['id']}")
        there, everything, session = (
            client.get(path).text for path in ("/leaks?position=BB", "/leaks", "/session")
        )
    assert "Stopped." in there and "Stopped." not in everything + session
    assert "Review this session" in session and "Not reviewed" not in session  # its hands have been


def test_a_call_for_chips_is_a_mistake_on_the_bubble(tmp_path):
    table = Table.deal([1000, 1000, 100], small_blind=50, big_blind=100)
    table.fold()
    table.bet_or_raise(1000)
    table.check_or_call()
    hand = table.finish([parse_cards("9c8c"), parse_cards("AhTd"), ()], [parse_cards("2s3s4dKcKd")])
    library = Library(tmp_path)
    library.add([dataclasses.replace(hand, site="home", hand_id="1")])
    name = hand.seats[1].name
    assert review(library, name).mistakes == ()
    [found] = review(library, name, payouts=[50, 50]).mistakes
    assert (found.kind, found.best, found.unit) == ("mistake", "fold", "prizes")
    assert 10 < found.loss_money < 25  # nearly sure of 50, it stakes all that at about 60 to 40


def test_a_refit_of_the_bundled_tables_outdates_every_verdict(tmp_path, monkeypatch):
    assert len([path for pattern in kept._TABLES for path in kept._PACKAGE.glob(pattern)]) >= 2
    (table := tmp_path / "solver" / "preflop" / "bundled" / "values.safetensors").parent.mkdir(parents=True)
    monkeypatch.setattr(kept, "_PACKAGE", tmp_path)
    digests = set()
    for fit in (b"one", b"another"):
        table.write_bytes(fit)
        digests.add(kept.method_digest.__wrapped__())
    assert len(digests) == 2


@pytest.mark.parametrize(
    ("taken", "sound", "sound_values", "plan", "values", "trust", "expected"),
    [
        (0, [0, 1, 0, 0], [0, 3, 0, 0], [0, 1, 0, 0], [0, 8, 0, 0], 0.5, ("mistake", 5.5)),
        (0, [0, 1, 0, 0], [0, 3, 0, 0], [1, 0, 0, 0], [0, -8, -9, -9], 0.5, ("right", 0)),  # a good exploit
        (1, [0.5, 0.5, 0, 0], [0, 0, -5, -5], [0.9, 0.1, 0, 0], [0, -6, -9, -9], 0.5, ("missed_exploit", 3)),
        (
            1,
            [0.5, 0.5, 0, 0],
            [0, 0, -5, -5],
            [0.9, 0.1, 0, 0],
            [0, -6, -9, -9],
            0.1,
            ("right", 0),
        ),  # thin read
        (1, [0.5, 0.5, 0, 0], [0, 0, -5, -5], [0.6, 0.4, 0, 0], [0, -6, -9, -9], 0.5, ("right", 0)),  # mixed
        (2, [1, 0, 0, 0], [0, -3, -9, -9], [1, 0, 0, 0], [0, -4, 1, 0], 0.2, ("mistake", 7)),  # a wild bluff
        (2, [0, 0, 0, 1], [0, 0, 5, 6.5], [0, 0, 0, 1], [0, 0, 5, 6.5], 0.5, ("close", 1.5)),  # another size
        (2, [0, 0, 0, 1], [0, 0, 5, 9], [0, 0, 0, 1], [0, 0, 5, 9], 0.5, ("mistake", 4)),
    ],
)
def test_what_is_charged(taken, sound, sound_values, plan, values, trust, expected):
    same = {"to": 0, "to_bb": 0, "paid_bb": 0, "all_in": False, "label": "", "familiar": True, "close": False}
    same |= {"ev_money": None, "error_bb": 0}
    rows = zip(("fold", "call", "raise", "raise"), sound, sound_values, plan, values, strict=True)
    names = ("action", "sound_frequency", "sound_ev_bb", "frequency", "ev_bb")
    options = [Option(**same, **dict(zip(names, row, strict=True))) for row in rows]
    graded = grade_among(options, taken, trust=trust, pot_bb=10, noise=0.1)
    assert (graded.kind or graded.verdict, graded.loss_bb) == (expected[0], pytest.approx(expected[1]))


def test_hands_that_share_an_id_are_told_apart(hands, tmp_path):
    likes = [hand for hand in hands if hand.seat_of(HERO) == 5][:2]
    library = Library(tmp_path)
    library.add(map(folding, ("KhKd", "AhAd"), likes, ("7", "7")))
    found = review(library, trust=0).mistakes
    assert [(each.hand_id, each.cards) for each in found] == [("7~2", "AhAd"), ("7~1", "KhKd")]
    drill = Drill(library, trust=0)
    _, due = drill.answer(drill.deal(), 0)
    library.remove(where=StatFilter(cards="KK"))  # the aces are no longer the second
    assert Drill(library, "missed", trust=0).deal(now=due).hand.time == likes[1].time


@pytest.fixture
def tight(hands, tmp_path):
    """In two months the hero folds three good hands and one, and two bad hands in each."""
    like = next(hand for hand in hands if hand.seat_of(HERO) == 5)
    cards = ("AhAd", "KhKd", "AhKh", "7h2d", "8h3d", "QhQd", "9h2d", "7c3d")
    times = [datetime(2025, 1 + (index > 4), 1 + index, tzinfo=UTC) for index in range(len(cards))]
    library = Library(tmp_path)
    library.add(
        folding(each, dataclasses.replace(like, time=time), each)
        for each, time in zip(cards, times, strict=True)
    )
    return library


def test_a_leak_has_its_cost_frequencies_hands_and_months(tight):
    found = review(tight, last=None, trust=0)
    [leak], [spot] = found.leaks, found.spots
    assert (leak.spot, leak.error, leak.errors, leak.decisions) == (spot.spot, "folds too much", 4, 8)
    assert (leak.frequency, leak.sound_frequency, leak.hands[0].cards) == (1, 0.5, "AhAd")
    total = 100 * sum(each.loss_bb for each in leak.hands) / 8
    assert [leak.loss_bb_per_100, spot.loss_bb_per_100, found.loss_bb_per_100] == pytest.approx([total] * 3)
    january, february = leak.months
    assert (january.spot, 5 * january.loss_bb_per_100 + 3 * february.loss_bb_per_100) == (
        "2025-01",
        pytest.approx(8 * total),
    )
    for name in SPLITS:
        assert sum(each.loss_bb_per_100 for each in found.by[name]) == pytest.approx(total)
    review_hands(tight, tight.player(HERO), EVERY_HAND, None, lambda label, until: None)
    with TestClient(create_app(tight), base_url="http://localhost") as client:
        page = client.get("/leaks").text
        assert "You fold hands worth playing" in page and "Drill this spot" in page and "2025-02" in page
        assert "Sound play in the same spots" in client.get("/research/sound", params={"name": HERO}).text


def test_a_review_that_runs_out_of_time_estimates_and_the_next_goes_on(tight, monkeypatch):
    monkeypatch.setattr(reviewing, "_ROUND", 3)
    monkeypatch.setattr(judging, "CONFIRMED", 0)
    first, seen = review(tight, last=None, seconds=0, trust=0), []
    assert (first.hands, first.judged_hands) == (8, 3) and "estimates from 3 of 8" in first.notes[0]
    rest = review(tight, last=None, trust=0, so_far=lambda found: seen.append(found.judged_hands))
    assert (seen, rest.new_hands, rest.judged_hands, rest.notes) == ([3, 6], 5, 8, ())


def test_whoever_watches_a_review_gets_a_first_result_before_a_whole_round(tight, monkeypatch):
    monkeypatch.setattr(reviewing, "_FIRST_LOOK", 2)
    monkeypatch.setattr(judging, "CONFIRMED", 0)
    seen = []
    found = review(tight, last=None, trust=0, so_far=lambda each: seen.append(each.judged_hands))
    assert (seen, found.judged_hands) == ([2], 8)


def test_a_sample_favours_large_pots_and_has_no_bias(hands, tmp_path):
    library = Library(tmp_path)
    library.add(hands)
    chosen = latest_seats(library, None, EVERY_HAND, len(hands))
    draws = pl.concat(first_hands(hands_in_order(library, chosen, "", seed), 15) for seed in range(200))
    weights = hands_in_order(library, chosen, "", 0)["size"]
    assert draws["size"].mean() > 1.2 * weights.mean()
    assert draws["stands_for"].sum() / 200 == pytest.approx(len(hands), rel=0.05)
    assert draws["stands_for"].dot(draws["size"]) / 200 == pytest.approx(weights.sum(), rel=0.05)


def test_sound_play_on_a_line_is_that_of_the_range_asked_about(tight):
    def folds(**fields):
        return sound_line(tight, LineQuestion(preflop="fold", **fields), HERO).fold

    assert 0.45 < folds() < 0.7 and folds(cards="QQ+") == 0 and folds(cards="72o") == 1


def test_an_opponents_review_says_what_showdowns_hide(hands, tmp_path):
    like = next(hand for hand in hands if hand.seat_of(HERO) == 5)
    shown, unseen = (dataclasses.replace(like, time=datetime(2025, 1, day, tzinfo=UTC)) for day in (1, 2))
    library = Library(tmp_path)
    library.add([folding("7h2d", shown, "1"), folding("", unseen, "2")])
    assert "known in 1 of 2 hands" in review(library, HERO).notes[0]


def test_rough_solves_find_a_blunder_and_clear_good_play(tmp_path):
    table = Table.deal([1000, 1000], small_blind=50, big_blind=100)
    for _ in range(6):
        table.check_or_call()
    table.bet_or_raise(100)
    table.bet_or_raise(900)
    table.fold()
    hand = table.finish([parse_cards("AhKh"), ()], [parse_cards("QhJh2c3dTh")])
    spot = find_spot(Library(tmp_path), hand)
    *_, bet, fold = judge_hand(spot, hand.decisions[-1].seat, trust=0)
    assert (bet.spot, bet.kind) == ("When nobody has the lead on the river", "")
    assert (fold.spot, fold.error, fold.loss) == (
        "Facing a river raise",
        "folds too much",
        pytest.approx(12, 1e-5),
    )


def test_a_cluster_gives_the_same_review(library, cluster, monkeypatch):
    monkeypatch.setattr(judging, "CONFIRMED", 1)
    there = review(library, last=3, scheduler=cluster)
    shutil.rmtree(library.path / "cache" / "verdicts")
    here = review(library, last=3)
    assert there == here and there.new_hands == here.new_hands == 3 and there.mistakes
