import dataclasses
import json

import pytest
from typer.testing import CliRunner

from tellwise.analysis.advice import review as reviewing
from tellwise.analysis.advice.review import Basis, kept_mistakes, review
from tellwise.cards.card import parse_cards
from tellwise.cli.app import app
from tellwise.errors import NotFoundError
from tellwise.game.hand import Move
from tellwise.game.table import Table
from tellwise.library.filter import EVERY_HAND, HandFilter
from tellwise.library.library import Library
from tellwise.play.simulated import HERO, simulated_hands
from tests.analysis.advice.made_up import always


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
    likes = [hand for hand in hands if hand.seat_of(HERO) == 2][-3:]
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
    assert review(library, where=HandFilter(cards="KK"), last=1).mistakes == found.mistakes[1:]


def test_a_second_run_judges_only_what_is_new_or_has_changed(library, hands, monkeypatch):
    judged = []
    monkeypatch.setattr(reviewing, "judge_hand", lambda spot, *_: judged.append(spot.hand.hand_id))
    assert review(library, last=2).new_hands == 2
    assert review(library, last=3).new_hands == 1
    library.add([folding("QhQd", hands[-1], "queens")])
    assert review(library, last=4).new_hands == 1
    assert judged == ["junk", "kings", "aces", "queens"]
    library.add(hands[20:22])  # earlier hands, which change the read
    assert review(library, last=2).new_hands == 2
    assert review(library, last=2, model=always(fold=True)).new_hands == 2
    (library.path / "cache" / "review" / "verdicts.json").write_text('[[1, 2], "half a fi')
    assert review(library, last=2).new_hands == 2


def test_kept_mistakes_are_those_of_hands_that_are_still_there(library):
    assert kept_mistakes(library) == []
    found = review(library, last=3).mistakes
    assert tuple(kept_mistakes(library)) == found
    assert kept_mistakes(library, library.player("Sim Maniac")) == []
    library.remove(where=HandFilter(cards="AA"))
    assert tuple(kept_mistakes(library)) == found[1:]


def test_a_review_knows_why_it_is_out_of_date(library, hands):
    def now():
        return Basis.of(library, None, EVERY_HAND)

    then = now()
    assert then.changes(now()) == ()
    library.add(hands[20:22])
    assert then.changes(now()) == ("Earlier hands have been added or removed.",)
    library.add(hands[-1:])
    assert then.changes(now()) == ("There are new hands.",)


def test_review_needs_a_hero(tmp_path):
    with pytest.raises(NotFoundError, match="hero"):
        review(Library(tmp_path))


def test_the_command(library):
    def run(*arguments):
        return CliRunner().invoke(app, ["--library", str(library.path), "review", *arguments]).output

    assert "Mistakes: 2, costing" in run("--last", "3")
    document = json.loads(run("--last", "3", "--json"))
    assert (document["hands"], document["new_hands"], document["mistakes"][0]["kind"]) == (3, 0, "mistake")
