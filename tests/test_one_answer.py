"""One decision gets one answer: on the page, in its grid, from the command, Python, review and drills."""

import dataclasses
import json

import pytest
from fastapi.testclient import TestClient
from typer.testing import CliRunner

import tellwise as tw
from tellwise.analysis.review.grader import grade
from tellwise.cards.combos import COMBO_INDEX, COMBO_NAMES
from tellwise.cli.app import app
from tellwise.report.grades import loss_words
from tellwise.web.queries import url
from tellwise.web.server import create_app
from tests.web.test_lab import text
from tests.web.test_pages import page

BOARD = "Kh9d4c2s7h"
# Stacks in big blinds, the hero's seat and cards, and a line that ends in the hero's blunder.
DECISIONS = {
    "before the flop": ((30, 30, 30), 1, "AsAd", [250, "f", "f"]),
    "flop": ((18, 18), 0, "Ks6d", [250, "c", "c", 200, "f"]),
    "turn": ((20, 20), 0, "Ks9s", [250, "c", "c", "c", "c", 300, "f"]),
    "river, an odd size": ((40, 40), 0, "QsJd", [250, "c", "c", "c", "c", "c", "c", 400, 3750]),
    "river, a usual size": ((20, 20), 1, "Ts5s", [250, "c", "c", "c", "c", "c", 500, "c"]),
    "three players": ((20, 20, 20), 1, "7s4s", [250, "c", "c", *"cccccc", 400, "f"]),
}


@pytest.fixture(scope="module", params=DECISIONS)
def stored(request, tmp_path_factory):
    """A library that ends in the hand, among players whom it knows, and the step of the blunder."""
    stacks, hero, cards, line = DECISIONS[request.param]
    earlier = tw.simulated_hands(150)
    names = ["Sim Station", "Sim Maniac"][: len(stacks) - 1]
    names.insert(hero, "Sim Hero")
    table = tw.Table.deal([100 * each for each in stacks], small_blind=50, big_blind=100, names=names)
    for move in line:
        {"f": table.fold, "c": table.check_or_call}.get(move, lambda to=move: table.bet_or_raise(to))()
    while table.actor is not None:
        table.fold()
    holes = [tw.parse_cards(cards if seat == hero else "Ac3c") for seat in range(2)] + [()] * (
        len(stacks) - 2
    )
    board = tw.parse_cards(BOARD)[: (0, 3, 4, 5)[table.street]]
    hand = table.finish(holes, [board])
    seats = tuple(dataclasses.replace(each, hero=seat == hero) for seat, each in enumerate(hand.seats))
    last = earlier[-1]
    hand = dataclasses.replace(
        hand, site=last.site, hand_id="x", seats=seats, time=last.time.replace(year=2030)
    )
    library = tw.Library(tmp_path_factory.mktemp("library"))
    library.add([*earlier, hand])
    with TestClient(create_app(library), base_url="http://localhost") as client:
        yield library, client, len(line) - 1


def rows(options):
    names = ("label", "frequency", "sound_frequency", "ev_bb", "sound_ev_bb")
    return [
        [(each if isinstance(each, dict) else {n: getattr(each, n) for n in names})[n] for n in names]
        for each in options
    ]


@pytest.mark.parametrize("trust", [0, None, 1])
def test_every_screen_gives_the_same_answer(stored, trust):
    library, client, step = stored
    advice = tw.advise(library, "x", step, trust=trust)
    labels, frequencies = ([row[column] for row in rows(advice.options)] for column in (0, 1))
    best, graded = advice.options[advice.best], grade(advice, advice.played)
    assert best.frequency == max(frequencies) and sum(frequencies) == pytest.approx(1)
    assert len(set(labels)) == len(labels)
    assert graded.verdict == "mistake"

    dial = [] if trust is None else ["--trust", str(trust)]
    command = ["--library", str(library.path), "advise", "--hand", "x", "--step", str(step), *dial, "--json"]
    query = {"hand": "x", "step": step} | ({} if trust is None else {"trust": trust})
    answers = (
        json.loads(CliRunner().invoke(app, command).stdout),
        client.get("/api/spot/advice", params=query).json(),
    )
    for answer in answers:
        assert rows(answer["options"]) == rows(advice.options)
        assert (answer["best"], answer["trust"], answer["equity"]) == (
            advice.best,
            advice.trust,
            advice.equity,
        )
        assert (answer["reasons"], answer["notes"]) == (list(advice.reasons), list(advice.notes))

    panel = page(
        client, url("/lab/advice") + "?" + "&".join(f"{key}={value}" for key, value in query.items())
    )
    assert text(panel, "//*[contains(@class, 'verdict')]/span/b")[0].lower() == best.label
    assert loss_words(graded.loss_bb) in text(panel, "//*[@id='played']")[0]

    plan, combo = tw.plan(library, "x", step, trust=trust), COMBO_INDEX[advice.cards]
    grid = client.get("/api/spot/plan", params=query).json()["hands"]["combos"][COMBO_NAMES[combo]]
    assert [each.label for each in plan.actions] == labels
    assert plan.strategy[:, combo].tolist() == frequencies == pytest.approx(grid["strategy"], abs=1e-4)

    (charged,) = tw.review(library, last=1, trust=trust).mistakes
    assert (charged.step, charged.best, charged.loss_bb) == (step, best.label, graded.loss_bb)

    dealt = tw.Drill(library, trust=trust).deal()
    assert (dealt.advice, grade(dealt.advice, dealt.played)) == (advice, graded)


def test_the_sentences_speak_of_the_headline_and_of_one_equity(stored):
    library, _, step = stored
    for trust in (0, 1):
        advice = tw.advise(library, "x", step, trust=trust, quick=True)
        contrasts = ("Sound play prefers", "This size earns")  # these name another option on purpose
        told = " ".join(each for each in advice.reasons if not each.startswith(contrasts)).lower()
        best = advice.options[advice.best]
        assert f"this hand has {advice.equity:.0%} by the read" in told
        assert [each for each in advice.options if f'"{each.label}"' in told] == [best] * (
            best.action == "raise"
        )
