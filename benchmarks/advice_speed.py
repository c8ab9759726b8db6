"""Model-driven playouts against PokerKit's random ones, and the time that advice takes.

tellwise --library pluribus import pluribus/pokerstars; python benchmarks/advice_speed.py pluribus
"""

import argparse
import statistics
import time
from collections.abc import Iterator
from itertools import cycle, islice
from random import Random

from pokerkit import Automation, NoLimitTexasHoldem

from tellwise.analysis.advice.advise import advice_from
from tellwise.analysis.advice.planning import Planning
from tellwise.analysis.spots.lookup import find_spot
from tellwise.analysis.spots.spot import Spot
from tellwise.cards.card import Cards, parse_cards
from tellwise.features.history import History
from tellwise.game.hand import Move, Street
from tellwise.game.play import RAISE, Play
from tellwise.library.library import Library
from tellwise.models.model import Model
from tellwise.play.dealer import new_table
from tellwise.play.simulation import Simulation

N_SPOTS = 7
KINDS = {
    "before the flop": (Street.PREFLOP, 3),
    "three-way flop": (Street.FLOP, 3),
    "heads-up flop": (Street.FLOP, 2),
    "heads-up turn": (Street.TURN, 2),
    "heads-up river": (Street.RIVER, 2),
}


def pokerkit_rate(n_seats: int, hands: int = 200) -> float:
    random, start = Random(0), time.process_time()
    for _ in range(hands):
        state = NoLimitTexasHoldem.create_state(tuple(Automation), True, 0, (50, 100), 100, 10_000, n_seats)
        while state.status:
            choice = random.randrange(3)
            if choice == 0 and state.checking_or_calling_amount:
                state.fold()
            elif choice == 2 and state.can_complete_bet_or_raise_to():
                state.complete_bet_or_raise_to()
            else:
                state.check_or_call()
    return hands / (time.process_time() - start)


def model_rate(n_seats: int, hands: int = 20_000) -> float:
    """Each playout has a deal of its own and one set of hole cards, from an opening raise to the end."""
    node = Spot.of(new_table("nolimit", n_seats), History(), Model.bundled()).node
    simulation = Simulation(node, parse_cards("AsJd"), [Play(RAISE, 250)], n_sets=1)
    simulation.run(10)
    start = time.process_time()
    simulation.run(hands)
    return hands / (time.process_time() - start)


def decisions(library: Library, street: Street, players: int) -> Iterator[tuple[Spot, Cards]]:
    """Yield one decision a hand. A later street may find its earlier ones already solved."""
    for hand in library.hands(last=3000):
        live = len(hand.seats)
        for step, action in enumerate(hand.decisions):
            if (
                action.street == street
                and live == players
                and len(cards := hand.seats[action.seat].cards) == 2
            ):
                yield find_spot(library, hand.hand_id).at(step), cards
                break
            live -= action.move == Move.FOLD


def advice_times(library: Library) -> None:
    print("median CPU seconds of advice: quick, then full")
    ways = ({"quick": True}, {"quick": False})
    for name, where in KINDS.items():
        spots = list(islice(decisions(library, *where), len(ways) * N_SPOTS))
        if len(spots) < len(ways) * N_SPOTS:
            raise SystemExit(f"{library.path} has too few such decisions with known cards: {name}.")
        seconds = []
        for (spot, cards), way in zip(spots, cycle(ways)):
            start = time.process_time()
            advice_from(Planning(spot, cards=cards, **way))
            seconds.append(time.process_time() - start)
        print(f"  {name:16}", *(f"{statistics.median(seconds[way :: len(ways)]):5.2f}" for way in (0, 1)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Library, help="hands in which the players' cards are known")
    advice_times(parser.parse_args().library)
    for seats in (2, 6):
        ours, theirs = model_rate(seats), pokerkit_rate(seats)
        print(f"{seats} seats: {ours:,.0f} playouts/s, PokerKit {theirs:,.0f}: {ours / theirs:.0f} x")
