"""Line research against a plain count over ``Hand`` records: the same hands, and the CPU time of each.

python benchmarks/research.py DATA_FOLDER [--set irc] [--counted 100000]
"""

import argparse
import time
from collections.abc import Callable, Iterable, Iterator

from tellwise.analysis.research.findings import research_line
from tellwise.analysis.research.matches import Matches
from tellwise.game.hand import Action, Hand, Move, Street
from tellwise.library.library import Library
from tellwise.library.questions.question import LineQuestion

Case = tuple[int, int, int]
"""A hand's position, a seat and a step."""

AGGRESSIVE = (Move.BET, Move.RAISE)


def on(hand: Hand, street: Street) -> list[Action]:
    return [action for action in hand.decisions if action.street == street]


def bettors(hand: Hand, street: Street) -> list[int]:
    return [action.seat for action in on(hand, street) if action.move in AGGRESSIVE]


def moves(hand: Hand, street: Street, seat: int) -> list[Move]:
    return [action.move for action in on(hand, street) if action.seat == seat]


def river_bet_after_checks(hand: Hand, step: int) -> bool:
    action = hand.decisions[step]
    checked = moves(hand, Street.TURN, action.seat) == [Move.CHECK] and not bettors(hand, Street.TURN)
    return checked and (action.street, action.move) == (Street.RIVER, Move.BET)


def second_barrel_on_ace_high(hand: Hand, step: int) -> bool:
    action = hand.decisions[step]
    if (action.street, action.move) != (Street.TURN, Move.BET) or action != on_first(hand, action):
        return False
    alone = bettors(hand, Street.PREFLOP) == bettors(hand, Street.FLOP) == [action.seat]
    late = hand.positions[action.seat] in ("CO", "BTN")
    return alone and late and max(hand.board[:3]) >= 48


def fold_to_river_after_two_check_calls(hand: Hand, step: int) -> bool:
    action = hand.decisions[step]
    if (action.street, action.move) != (Street.RIVER, Move.FOLD):
        return False
    for street in (Street.FLOP, Street.TURN):
        if moves(hand, street, action.seat) != [Move.CHECK, Move.CALL] or len(bettors(hand, street)) != 1:
            return False
    earlier = [each for each in hand.decisions[:step] if each.street == Street.RIVER]
    own = [each.move for each in earlier if each.seat == action.seat]
    return own == [Move.CHECK] and sum(each.move in AGGRESSIVE for each in earlier) == 1


def on_first(hand: Hand, action: Action) -> Action:
    return next(each for each in on(hand, action.street) if each.seat == action.seat)


QUESTIONS: dict[LineQuestion, Callable[[Hand, int], bool]] = {
    LineQuestion(turn="check", river="bet"): river_bet_after_checks,
    LineQuestion(
        position="CO,BTN", pot="single-raised", role="raiser", board="ace-high", flop="bet", turn="bet"
    ): second_barrel_on_ace_high,
    LineQuestion(
        flop="check-call", turn="check-call", river="check-fold"
    ): fold_to_river_after_two_check_calls,
}


def plain_count(hands: Iterable[Hand], first: int = 0) -> Iterator[tuple[LineQuestion, Case]]:
    """Yield the pool's decisions that each question counts. The hands are at positions from ``first``."""
    for position, hand in enumerate(hands, first):
        for step, action in enumerate(hand.decisions):
            if action.street >= Street.TURN and not hand.seats[action.seat].hero:
                for question, fits in QUESTIONS.items():
                    if fits(hand, step):
                        yield question, (position, action.seat, step)


def found(library: Library, question: LineQuestion) -> set[Case]:
    return {case for rows in Matches(library, question, None).cases() for case in rows.rows()}


def seconds(job: Callable[[], object]) -> float:
    start = time.process_time()
    job()
    return time.process_time() - start


def main() -> None:
    from public_sets import add_arguments, open_set

    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    parser.add_argument("--set", default="irc")
    parser.add_argument("--counted", type=int, default=100_000, help="the latest hands, for the plain count")
    arguments = parser.parse_args()
    library = open_set(arguments.set, arguments)
    first, plain = max(0, len(library) - arguments.counted), []
    print(f"{len(library):,} hands. First question: {seconds(lambda: found(library, LineQuestion())):.1f} s")
    slow = seconds(lambda: plain.extend(plain_count(library.hands(last=arguments.counted), first)))
    slow *= len(library) / (len(library) - first)
    print(f"Plain count of all three, scaled to the whole set: {slow:.0f} s")
    regular = library.players(limit=1)[0].player
    for question in (*QUESTIONS, LineQuestion(preflop="opp raise, raise")):
        pool = seconds(lambda question=question: research_line(library, question))
        player = seconds(lambda question=question: research_line(library, question, regular))
        line = f"{QUESTIONS[question].__name__ if question in QUESTIONS else '3-bet':36}"
        line += f" pool {pool:.2f} s (1/{slow / pool:.0f} of that), player and others {player:.2f} s"
        if question in QUESTIONS:
            counted = {case for asked, case in plain if asked == question}
            differing = counted ^ {case for case in found(library, question) if case[0] >= first}
            line += f"; {len(counted):,} decisions counted plainly, {len(differing)} differ"
        print(line)


if __name__ == "__main__":
    main()
