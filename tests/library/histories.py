"""Made-up hands for the library's tests: as PokerStars text, and as records played by the engine."""

import dataclasses
import random
from datetime import UTC, datetime, timedelta

from tellwise.game.batch import HandBatch
from tellwise.game.table import Table
from tellwise.library.filter import StatFilter
from tellwise.library.library import load_batch
from tellwise.library.writer import writing

START = datetime(2024, 3, 1, 12, tzinfo=UTC)
NAMES = ("Aardvark", "Bittern", "Capybara", "Dugong", "Echidna", "Fossa", "Gannet", "Hoopoe")

_TEXT = """\
PokerStars Hand #{number}:  Hold'em No Limit ($0.25/$0.50 USD) - {time:%Y/%m/%d %H:%M:%S} UTC
Table 'Meadow' 6-max Seat #3 is the button
Seat 1: {0} ($50 in chips)
Seat 2: {1} ($50 in chips)
Seat 3: {2} ($50 in chips)
{0}: posts small blind $0.25
{1}: posts big blind $0.50
*** HOLE CARDS ***
{dealt}{2}: raises $1 to $1.50
{0}: folds
{1}: calls $1
*** FLOP *** [2c 7d Jh]
{1}: checks
{2}: bets $2
{1}: folds
Uncalled bet ($2) returned to {2}
{2} collected ${won} from pot
*** SUMMARY ***
Total pot $3.25 | Rake $0.15
Board [2c 7d Jh]


"""


def text(number, *, names=NAMES[:3], minute=None, dealt="", won="3.10"):
    """One hand in which the button wins 1.60. By default its number is also its minute."""
    time = START + timedelta(minutes=number if minute is None else minute)
    return _TEXT.format(*names, number=number, time=time, dealt=dealt and f"Dealt to {dealt}\n", won=won)


def write(path, *hands):
    """Write hands, given as text or by number, and return the path."""
    path.parent.mkdir(parents=True, exist_ok=True)
    content = "".join(hand if isinstance(hand, str) else text(hand) for hand in hands)
    path.write_text(content, encoding="utf-8")
    return path


def played(number, **changes):
    """A hand of random play with every card known, the same for the same number."""
    rng = random.Random(number)
    names = rng.sample(NAMES, rng.randint(2, 6))
    table = Table.deal([rng.randint(20, 200) for _ in names], small_blind=1, big_blind=2, names=names)
    while table.actor is not None:
        roll = rng.random()
        if roll < 0.25 and table.raise_bounds:
            table.bet_or_raise(table.raise_bounds[roll < 0.02])
        elif roll < 0.6 and table.call_price:
            table.fold()
        else:
            table.check_or_call()
    deck = rng.sample(range(52), 17)
    hand = table.finish([deck[5 + 2 * seat : 7 + 2 * seat] for seat in range(len(names))], [deck[:5]])
    fields = {"site": "simulated", "hand_id": str(number), "time": START + timedelta(minutes=number)}
    return dataclasses.replace(hand, **fields | changes)


def with_seats(hand, **changes):
    """Change every seat: each value is a function of the seat's index and the seat."""
    seats = (
        dataclasses.replace(seat, **{name: change(index, seat) for name, change in changes.items()})
        for index, seat in enumerate(hand.seats)
    )
    return dataclasses.replace(hand, seats=tuple(seats))


def store(library, hands):
    """Add hands without replaying them, for records that are doctored to differ in one thing alone."""
    with writing(library.path) as writer:
        writer.add(HandBatch.concat([hands]) if isinstance(hands, HandBatch) else HandBatch.of(hands))
        writer.commit()


def ids(library, *, site=None, since=None, until=None, **selection):
    return (
        load_batch(library, StatFilter(site=site, since=since, until=until), **selection)
        .texts["hand_id"]
        .tolist()
    )
