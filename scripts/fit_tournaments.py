"""Fit the curves that estimate payouts, entrants and players left to half of the public tournaments.

Usage: python scripts/fit_tournaments.py DATA_FOLDER [--libraries DIR]

``benchmarks/tournament_stages.py`` scores them on the other half.
"""

import argparse
import dataclasses
import json
import math
import sys
from collections.abc import Callable
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "benchmarks"))

import numpy as np
from public_sets import add_arguments, is_training_event, open_set
from scipy.optimize import least_squares, minimize

from tellwise.library.tournaments.course import Course
from tellwise.library.tournaments.curves import PATH, SMALL_FIELDS, Curves
from tellwise.library.tournaments.events import courses_in
from tellwise.library.tournaments.listing import events_of

PAID_SPREAD = 0.1
"""The logistic scale of an event's last paid place around the curve's, as a logarithm."""


def finishes(courses: list[Course]) -> list[tuple[int, int, float]]:
    """Return the entrants, the place and its share of the pool, for each distinct finish on record."""
    found = set()
    for course in courses:
        event = course.event
        # GGPoker's prizes hold the bounties, and freerolls pay out cents to fields of thousands.
        if event.kind in ("regular", "knockout") and event.site != "ggpoker" and event.term("prize_pool"):
            prizes = {fact.place: fact.prize for fact in (*event.outcomes, *event.summaries[:1])}
            for place, prize in (prizes | dict(enumerate(event.payouts, 1))).items():
                if place and prize is not None and course.field.entrants > max(SMALL_FIELDS):
                    found.add((course.field.entrants, place, round(prize / 100 / course.money.prize_pool, 5)))
    return sorted(found)


def fitted(curves: Curves, start: dict[str, float], misses: Callable[[Curves], list[float]]) -> Curves:
    """Return the curves with these fields at their robust least squares."""

    def trial(values: np.ndarray) -> Curves:
        return dataclasses.replace(curves, **dict(zip(start, values.tolist(), strict=True)))

    best = least_squares(
        lambda values: misses(trial(values)),
        [*start.values()],
        bounds=(0, np.inf),
        loss="soft_l1",
        f_scale=0.2,
    )
    return trial(best.x)


def fit_payouts(curves: Curves, courses: list[Course]) -> Curves:
    entrants, places, shares = np.array(finishes(courses)).T
    print(f"{len(places)} finishes, of which {np.count_nonzero(shares)} were paid")

    def surprise(values: np.ndarray) -> float:
        inside = values[0] + values[1] * np.log(entrants / 100) - np.log(places - 0.5)
        return float(np.logaddexp(0, np.where(shares > 0, -inside, inside) / PAID_SPREAD).sum())

    level, power = minimize(surprise, [2.5, 1.0]).x
    curves = dataclasses.replace(curves, paid_of_100=math.exp(level), paid_power=power)
    paid = [
        (int(count), int(place), share)
        for count, place, share in zip(entrants, places, shares, strict=True)
        if share
    ]
    return fitted(
        curves,
        {"least_profit": 0.5, "steepness": 1.0, "top_offset": 1.0},
        lambda each: [
            math.log(each.shares(count, max(place, each.paid_places(count)))[place - 1] / share)
            for count, place, share in paid
        ],
    )


def fit_field(curves: Curves, courses: list[Course]) -> Curves:
    rows = [
        (
            hand.chips / hand.players / stack,
            hand.big_blind / stack,
            hand.level,
            math.log(course.field.entrants / left),
        )
        for course in courses
        if course.field.entrants > 10
        and (stack := course.event.starting_stack)
        and not course.event.has_rebuys
        for hand in course.event.hands
        if (left := course.event.players_left_at.get(hand.hand_id, 0)) > hand.players
    ]
    means, blinds, levels, true = np.array(rows).T
    print(f"{len(true)} hands with a known number of players left")
    start = {"table_weight": 0.5, "blind_weight": 0.5, "blind_depth": 20.0}
    curves = fitted(curves, start, lambda each: each.shrinkage(means, blinds) - true)
    curves = fitted(curves, {"per_level": 0.1}, lambda each: each.per_level * levels - true)
    # The error matters only once the field has shrunk enough for the prizes to be near.
    late = curves.shrinkage(means, blinds) > 1
    error = np.sqrt(np.mean((curves.shrinkage(means, blinds) - true)[late] ** 2))
    large = [each for each in courses if each.field.entrants > max(SMALL_FIELDS)]
    paying = [each for each in large if each.event.kind != "freeroll"]
    satellites = [each for each in large if each.event.kind == "satellite" and each.money.payouts[1:]]
    return dataclasses.replace(
        curves,
        left_error=error,
        entrants_per_seat=np.median(
            [each.field.entrants / seats for each in large if (seats := each.field.seats_in_sight)]
        ),
        usual_entrants=np.median([each.field.entrants for each in paying if each.event.kind != "satellite"]),
        usual_satellite_entrants=np.median([each.field.entrants for each in satellites]),
        entries_per_ticket=np.median([each.field.entrants / len(each.money.payouts) for each in satellites]),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    events = events_of(open_set("tournaments", parser.parse_args()))
    training = {
        key: each for key, each in events.items() if is_training_event(key[1]) and each.term("entrants")
    }
    curves = Curves(**{each.name: 7.0 for each in dataclasses.fields(Curves)})
    courses = list(courses_in(training, curves).values())
    curves = fit_field(fit_payouts(curves, courses), courses)
    text = json.dumps(
        {name: round(float(value), 3) for name, value in dataclasses.asdict(curves).items()}, indent=1
    )
    PATH.write_text(text + "\n", encoding="utf-8")
    print(text)


if __name__ == "__main__":
    main()
