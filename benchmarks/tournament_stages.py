"""How near the estimates of a tournament's stage come, with its summary hidden.

Usage: python benchmarks/tournament_stages.py DATA_FOLDER [--libraries DIR]

Only the half of the events that the curves were not fitted to is scored. No summary is seen, of any event.
"""

import argparse
import dataclasses
from collections import defaultdict

import numpy as np
from public_sets import add_arguments, is_training_event, open_set

from tellwise import Hand, Table
from tellwise.analysis.spots.pressure import needed_equity
from tellwise.analysis.spots.stage_payoff import stage_payoff
from tellwise.game.payoff import CHIPS, Payoff
from tellwise.library.tournaments.course import Course
from tellwise.library.tournaments.event import Event
from tellwise.library.tournaments.events import courses_in
from tellwise.library.tournaments.listing import events_of


def without_summary(event: Event) -> Event:
    return Event(event.site, event.tournament_id, [*event.headers, *event.outcomes], event.hands)


def without_finishes(event: Event, *, summary: bool) -> Event:
    """Hide who finished where, which is what tells the players left."""
    facts = [*event.headers, *(dataclasses.replace(each, place=None) for each in event.summaries * summary)]
    return Event(event.site, event.tournament_id, facts, event.hands)


def payoff_of(course: Course, hand: Hand) -> Payoff:
    stage = course.stage_at(course.index[hand.hand_id], [seat.bounty for seat in hand.seats])
    return stage_payoff(stage, [seat.stack for seat in hand.seats], chip=10.0**-hand.decimals) or CHIPS


def all_ins(hand: Hand) -> list[Table]:
    """The decisions at which a call would put the caller or the bettor all-in."""
    if not any(action.all_in for action in hand.actions):
        return []
    tables = (Table(hand, step=step) for step in range(len(hand.decisions)))
    return [
        table
        for table in tables
        if table.actor is not None
        and table.call_price
        and max(table.bets) > hand.big_blind
        and (table.call_price >= table.stacks[table.actor] or not table.stacks[int(np.argmax(table.bets))])
    ]


def group_of(truth: Course) -> str | None:
    money, series, entrants = truth.money, truth.series, truth.event.term("entrants")
    if not entrants:
        return None
    if money.stated_payouts or (series.payouts and series.entrants == entrants):
        return "winner takes all" if len(money.payouts) == 1 else "true payouts"
    return "true entrants and pool, payouts by the curve" if entrants > 10 else None


def print_row(label: str, errors: list[float], scale: float, within: float) -> None:
    found = scale * np.array(errors)
    print(
        f"{label:58} {len(found):6,} {np.mean(found <= within):7.1%} "
        f"{np.median(found):7.1f} {np.quantile(found, 0.9):7.1f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    parser.add_argument("--training", action="store_true", help="score the other half instead")
    arguments = parser.parse_args()
    library = open_set("tournaments", arguments)
    events = events_of(library)
    truths = courses_in(events)
    guesses = courses_in({key: without_summary(event) for key, event in events.items()})
    scored = {key for key in truths if is_training_event(key[1]) == arguments.training}

    misses = defaultdict(list)
    for hand in library.hands():
        if (key := (hand.site, hand.tournament_id)) not in scored:
            continue
        group = group_of(truths[key])
        if group and (tables := all_ins(hand)):
            payoffs = payoff_of(truths[key], hand), payoff_of(guesses[key], hand), CHIPS
            for table in tables:
                true, guessed, chips = (needed_equity(table._state, each) or 0 for each in payoffs)
                misses[group].append(abs(guessed - true))
                misses[f"{group}: chips instead"].append(abs(chips - true))
                if guesses[key].money.stated_payouts == () and group == "true payouts":
                    misses[f"{group}: where the hands do not state them"].append(abs(guessed - true))
    print(f"{'needed equity, in points':58} {'calls':>6} {'within 2':>7} {'median':>7} {'90%':>7}")
    for label in sorted(misses):
        print_row(label, misses[label], 100, 2)

    print(f"{'players left in fields of over 10, in percent':58} {'hands':>6} {'within 25':>7}")
    for label, summary in (("entrants known", True), ("from the hands alone", False)):
        blind = courses_in({key: without_finishes(event, summary=summary) for key, event in events.items()})
        counts, shares = [], []
        for key in sorted(scored):
            true, guess = truths[key].field, blind[key].field
            if (truths[key].event.term("entrants") or 0) > 10:
                for at in map(truths[key].index.get, truths[key].event.players_left_at):
                    counts.append(abs(guess.left[at] / true.left[at] - 1))
                    shares.append(abs(guess.left[at] / guess.entrants / (true.left[at] / true.entrants) - 1))
        print_row(label, counts, 100, 25)
        if not summary:
            print_row(f"{label}, as a share of the entrants", shares, 100, 25)


if __name__ == "__main__":
    main()
