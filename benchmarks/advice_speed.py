"""Model-driven playouts against PokerKit's random ones, and the time to advise on a three-way flop.

tellwise --library pluribus import pluribus/pokerstars; python benchmarks/advice_speed.py pluribus
"""

import argparse
import statistics
import time
from random import Random

from pokerkit import Automation, NoLimitTexasHoldem

from tellwise.analysis.advice.advise import advise_at
from tellwise.analysis.advice.simulation import Simulation
from tellwise.analysis.spots.lookup import find_spot
from tellwise.analysis.spots.spot import Spot
from tellwise.cards.card import parse_cards
from tellwise.features.history import History
from tellwise.game.hand import Move, Street
from tellwise.game.play import RAISE, Play
from tellwise.library.library import Library
from tellwise.models.model import Model
from tellwise.play.dealer import new_table

N_FLOPS = 15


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


def three_way_flops(library: Library) -> None:
    cpu, wall = [], []
    for hand in library.hands(last=3000):
        preflop = [action for action in hand.decisions if action.street == Street.PREFLOP]
        live = len(hand.seats) - sum(action.move == Move.FOLD for action in preflop)
        step = len(preflop) + len(cpu) % 3
        if live == 3 and step < len(hand.decisions) and len(cpu) <= N_FLOPS:
            spot = find_spot(library, hand.hand_id).at(step)
            cards = hand.seats[hand.decisions[step].seat].cards
            if len(spot.node.rivals) == 2 and len(cards) == 2:
                start = time.process_time(), time.perf_counter()
                advise_at(spot, cards, seconds=600)
                cpu.append(time.process_time() - start[0])
                wall.append(time.perf_counter() - start[1])
    if len(cpu) <= N_FLOPS:
        raise SystemExit(f"{library.path} has too few three-way flops with known cards.")
    for name, times in (("CPU", cpu[1:]), ("elapsed", wall[1:])):
        low, median, high = statistics.quantiles(times)
        print(f"three-way flop to ±2%, {name}: median {median:.2f} s, quartiles {low:.2f} and {high:.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Library, help="hands in which the players' cards are known")
    three_way_flops(parser.parse_args().library)
    for seats in (2, 6):
        ours, theirs = model_rate(seats), pokerkit_rate(seats)
        print(f"{seats} seats: {ours:,.0f} playouts/s, PokerKit {theirs:,.0f}: {ours / theirs:.0f} x")
