"""How much of what full plans find a review finds, and how often it charges a decision that they clear.

python benchmarks/review_agreement.py LIBRARY FILE [--each 75] [--first N] [--plans-only]

The decisions are the hero's: a seeded draw of as many on each street, from the later half of their hands.
Review was developed on other draws. Losses are against sound play. FILE keeps the full plans' options,
so a second run only reviews.
"""

import argparse
import json
from pathlib import Path

import numpy as np

from tellwise.analysis.advice.planning import Planning
from tellwise.analysis.advice.records import Option
from tellwise.analysis.research.matches import Matches, Narrowing
from tellwise.analysis.review.grader import sound_loss, soundest
from tellwise.analysis.review.judging import StoredSpots
from tellwise.analysis.review.screen import MOST_THINNING, screen
from tellwise.analysis.review.verdict import NOISE, is_plain_fold, judge_roughly
from tellwise.analysis.spots.spot import Spot
from tellwise.analysis.strategy.sketch import Sketch
from tellwise.cards.combos import COMBO_INDEX
from tellwise.library.library import Library
from tellwise.library.questions.lines import LINES
from tellwise.library.questions.question import LineQuestion
from tellwise.models.model import Model

SEED = 2027


def drawn(library: Library, each: int) -> list[Spot]:
    heroes, cases = frozenset(one.player for one in library.players() if one.hero), []
    for street in LINES:
        matches = Matches(library, LineQuestion(street=street, **{street: "…"}), heroes)
        later = [one for one in matches.page(Narrowing(known=True), 0, 10**9) if one[0] >= len(library) // 2]
        cases += [later[index] for index in np.random.default_rng(SEED).permutation(len(later))[:each]]
    cases.sort()
    spots = StoredSpots(library, Model.bundled()).at([place for place, *_ in cases])
    return [spot.at(step) for spot, (*_, step) in zip(spots, cases, strict=True)]


def full_plan(spot: Spot) -> dict:
    cards = spot.hand.seats[spot.node.actor].cards
    planning, own = Planning(spot, cards=cards), COMBO_INDEX[cards]
    frequencies = dict(zip(planning.sound.plays, planning.sound.frequencies[:, own].tolist(), strict=True))
    options = [
        planning.fields_of(play) | {"sound_frequency": frequencies.get(play, 0), "sound_ev_bb": value}
        for play, value in zip(
            planning.plays, np.nan_to_num(planning.sound_values[:, own]).tolist(), strict=True
        )
    ]
    return {"options": options, "taken": planning.plays.index(planning.played)}


def compared(spot: Spot, plan: dict) -> tuple[float, ...]:
    """Return the full plan's loss, the same with no tolerance, and the pot. Then come a short review's loss
    and its chance of solving the decision, and a long one's."""
    unused = {"frequency": 0, "ev_bb": 0, "ev_money": None, "close": False}
    options, taken = [Option(**each, **unused) for each in plan["options"]], plan["taken"]
    sketch, cards = Sketch(spot, spot.step), spot.hand.seats[spot.node.actor].cards
    figures = [
        sound_loss(options, taken, pot_bb=spot.node.pot_bb, noise=NOISE[spot.node.street]),
        soundest(options).sound_ev_bb - options[taken].sound_ev_bb,
        spot.node.pot_bb,
    ]
    solved = not is_plain_fold(spot, sketch, spot.step)
    for thinning in (1, MOST_THINNING):
        figures += [
            solved and judge_roughly(spot, sketch, spot.step, 0, thinning).loss,
            screen(sketch.steps[-1], COMBO_INDEX[cards], thinning).solved,
        ]
    return tuple(figures)


def row(name: str, *figures: np.ndarray) -> str:
    """A charge is false if the full plan has the play within a hundredth of the pot of the best."""
    full, raw, pots, rough, solved = figures
    charged = solved * (rough > 0)
    false = charged * (raw < 0.01 * pots)
    cells = (
        f"{np.count_nonzero(full)}, {full.sum():.1f} bb",
        f"{charged.sum():.1f}, {charged @ rough:.1f} bb",
        f"{charged @ full / full.sum():.0%}",
        f"{false.sum():.1f}, {false @ rough:.1f} bb",
    )
    return f"| {name} | {' | '.join(cells)} |"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Library)
    parser.add_argument("file", type=Path)
    parser.add_argument("--each", type=int, default=75)
    parser.add_argument("--first", type=int, help="stop after so many, in time order")
    parser.add_argument("--plans-only", action="store_true")
    given = parser.parse_args()
    plans, figures = json.loads(given.file.read_text()) if given.file.exists() else {}, []
    for spot in drawn(given.library, given.each)[: given.first]:
        if (name := f"{spot.hand.hand_id} {spot.step}") not in plans:
            plans[name] = full_plan(spot)
            given.file.write_text(json.dumps(plans))
        figures += [] if given.plans_only else [compared(spot, plans[name])]
    if figures:
        table = np.array(figures).T
        print(f"| of {len(figures)} decisions | full plans charge | review charges | found | false charges |")
        print("|---|--:|--:|--:|--:|")
        print(row("a review of 200 hands", *table[:5]))
        print(row("a review of 2,000 or more", *table[:3], *table[5:]))
