"""How much of what full plans find a review finds, and how often it charges a decision that they clear.

python benchmarks/review_agreement.py LIBRARY FILE [--each 75] [--tuning]

The decisions are the hero's: a seeded draw of as many on each street, from the later half of their hands.
Review's tolerances were chosen on the earlier half, which `--tuning` draws from. FILE keeps the full plans'
options, so a second run only reviews.
"""

import argparse
import dataclasses
import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from tellwise.analysis.advice.advise import weigh
from tellwise.analysis.advice.asking import find_decision
from tellwise.analysis.advice.planning import Planning
from tellwise.analysis.advice.reasons import CLEAR
from tellwise.analysis.advice.records import Option
from tellwise.analysis.research.matches import Matches, Narrowing
from tellwise.analysis.review.grader import grade_among, sound_loss, soundest
from tellwise.analysis.review.verdict import LEAST_LOSS, NOISE, judge_hand
from tellwise.analysis.spots.spot import Spot
from tellwise.library.library import Library
from tellwise.library.questions.lines import LINES
from tellwise.library.questions.question import LineQuestion
from tellwise.library.search import hands_at

SEED = 28


def drawn(library: Library, each: int, *, tuning: bool) -> Iterator[tuple[str, int]]:
    heroes, cases = frozenset(one.player for one in library.players() if one.hero), []
    for street in LINES:
        lines = {street: "…"}
        found = Matches(library, LineQuestion(street=street, **lines), heroes).page(
            Narrowing(known=True), 0, 10**9
        )
        half = [case for case in found if (case[0] < len(library) // 2) == tuning]
        cases.append([half[index] for index in np.random.default_rng(SEED).permutation(len(half))[:each]])
    for position, seat, step in (case for round_ in zip(*cases, strict=True) for case in round_):
        yield hands_at(library, [(position, seat)])[0].hand.hand_id, step


def spot_at(library: Library, hand_id: str, step: int) -> Spot:
    return find_decision(library, hand_id, step, None, None, None)


def full_plan(spot: Spot, trust: float | None) -> dict:
    cards = spot.hand.seats[spot.node.actor].cards
    planning = Planning(spot, cards=cards)
    trust = planning.dial.setting(trust)
    options = [dataclasses.asdict(each) for each in weigh(planning, trust, cards)]
    return {"options": options, "taken": planning.plays.index(planning.played), "trust": trust}


def full_plans(library: Library, given: argparse.Namespace) -> dict[str, dict]:
    plans = json.loads(given.file.read_text()) if given.file.exists() else {}
    for hand_id, step in drawn(library, given.each, tuning=given.tuning):
        if f"{hand_id} {step}" not in plans:
            plans[f"{hand_id} {step}"] = full_plan(
                spot_at(library, hand_id, step), 0 if given.tuning else None
            )
            given.file.write_text(json.dumps(plans))
    return plans


def compared(library: Library, name: str, plan: dict) -> tuple[float, ...]:
    """Return the full plan's loss, that with no tolerance, and review's; then the same for the grade."""
    hand_id, step = name.split()
    spot, taken = spot_at(library, hand_id, int(step)), plan["taken"]
    options, pot_bb = [Option(**each) for each in plan["options"]], spot.node.pot_bb
    verdicts = judge_hand(spot.at(None), spot.node.actor, trust=plan["trust"] and None)
    verdict = next(each for each in verdicts if each.step == spot.step)
    grade = grade_among(options, taken, trust=plan["trust"], pot_bb=pot_bb, noise=CLEAR)
    return (
        sound_loss(options, taken, pot_bb=pot_bb, noise=NOISE[spot.node.street]),
        soundest(options).sound_ev_bb - options[taken].sound_ev_bb,
        verdict.loss,
        grade.loss_bb * bool(grade.kind and grade.loss_bb > LEAST_LOSS),
        grade.loss_bb,
        verdict.cost,
        pot_bb,
    )


def row(name: str, full: np.ndarray, raw: np.ndarray, rough: np.ndarray, pots: np.ndarray) -> str:
    """A charge is false if the full plan has the play within a hundredth of the pot of the best."""
    false = (rough > 0) & (raw < 0.01 * pots)
    cells = (
        f"{np.count_nonzero(full)}, {full.sum():.1f} bb",
        f"{np.count_nonzero(rough)}, {rough.sum():.1f} bb",
        f"{full[rough > 0].sum() / full.sum():.0%}",
        f"{false.sum()}, {rough[false].sum():.1f} bb",
    )
    return f"| {name} | {' | '.join(cells)} |"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Library)
    parser.add_argument("file", type=Path)
    parser.add_argument("--each", type=int, default=75)
    parser.add_argument("--tuning", action="store_true")
    given = parser.parse_args()
    plans = full_plans(given.library, given)
    *figures, pots = np.array([compared(given.library, *each) for each in plans.items()]).T
    print(f"| of {len(plans)} decisions | full plans charge | review charges | loss found | false charges |")
    print("|---|--:|--:|--:|--:|")
    print(row("against sound play", *figures[:3], pots))
    print(row("mistakes and missed exploits", *figures[3:], pots))
