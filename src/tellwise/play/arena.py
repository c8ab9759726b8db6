"""Matches between bots, with duplicate deals."""

import contextlib
import os
import zlib
from collections import Counter
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tellwise.errors import InputError
from tellwise.files import replacing
from tellwise.formats.phh_writer import format_phhs
from tellwise.game.batch import HandBatch
from tellwise.game.hand import Hand
from tellwise.library.library import Library
from tellwise.models.model import Model
from tellwise.parallel import workers
from tellwise.play.bot import Bot
from tellwise.play.dealer import Deal, Entrant, new_table, play_hand, seat_players
from tellwise.play.luck import board_luck
from tellwise.play.roster import Maker, find_bot

SITTING = 500
"""Hands after which the bots are replaced by fresh ones, unless told otherwise."""
MAX_HANDS = 10_000_000


@dataclass(frozen=True, slots=True)
class Standing:
    """What one bot won in a match, and the 95% interval of its ``bb_per_100``."""

    bot: str
    bb_per_100: float
    """With the luck of the board taken out, which leaves it unbiased."""
    ci95: tuple[float, float]
    won_bb_per_100: float
    """What the chips say."""


@dataclass(frozen=True, slots=True)
class Match:
    """The outcome of ``play_match``, with a seat for each bot in the order given."""

    game: str
    hands: int
    seats: tuple[Standing, ...]
    by_deal: NDArray[np.float64] = field(repr=False, compare=False)
    """Shape (deals, bots): big blinds a hand, less luck. Matches of one seed and size share their deals."""


@dataclass(frozen=True, slots=True)
class _Sitting:
    """A run of deals with the bots in one of their rotations."""

    start: Hand
    """Has the bots' names, in the order of ``makers``."""
    makers: list[Maker]
    seed: int
    deals: range
    rotation: int
    keep_hands: bool


def play_match(
    bots: Sequence[str | Callable[[], Bot]],
    *,
    game: str = "nolimit",
    hands: int = 1000,
    seed: int = 0,
    stack_bb: int = 100,
    sitting: int = SITTING,
    out: str | os.PathLike[str] | None = None,
    library: Library | None = None,
    model: Model | None = None,
    jobs: int | None = 1,
    scheduler: str | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Match:
    """Play ``nolimit`` or ``limit`` between 2 to 9 bots, given by name or as a class or function to make one.

    Each deal is played once for each rotation of the seats, by bots that have not seen it, so ``hands`` is
    rounded up to a multiple of their number. ``out`` gets the hands as PHH. The result depends on the
    ``seed``, never on ``jobs`` or ``scheduler``. ``library`` is where clones come from.
    """
    if not 2 <= len(bots) <= 9:
        raise InputError(f"A match needs 2 to 9 bots, not {len(bots)}.")
    if not 1 <= hands <= MAX_HANDS or sitting < 1 or seed < 0:
        raise InputError(
            f"A match has 1 to {MAX_HANDS:,} hands, sittings of 1 or more, and a seed of 0 or more."
        )
    labels = [bot.strip() if isinstance(bot, str) else getattr(bot, "__name__", "bot") for bot in bots]
    match_id = f"{zlib.crc32(repr((labels, game, seed, stack_bb, sitting)).encode()):08x}"
    start = seat_players(new_table(game, len(bots), stack_bb=stack_bb), _distinct(labels), table=match_id)
    makers = [
        find_bot(bot, game, library=library, model=model) if isinstance(bot, str) else bot for bot in bots
    ]
    n_bots, n_deals = len(bots), max(2, -(-hands // len(bots)))
    sittings = [
        _Sitting(start, makers, seed, range(n_deals)[first:][:sitting], rotation, keep_hands=out is not None)
        for first in range(0, n_deals, sitting)
        for rotation in range(n_bots)
    ]
    totals = np.zeros((2, n_deals, n_bots))

    def played() -> Generator[Hand]:
        done = 0
        with workers(jobs=jobs, scheduler=scheduler) as pool:
            for each, (results, batch) in zip(sittings, pool.map(_play_sitting, sittings), strict=True):
                totals[:, each.deals] += results / n_bots
                done += len(each.deals)
                if progress:
                    progress(done, n_deals * n_bots)
                yield from batch

    with contextlib.closing(played()) as kept:
        if out is None:
            list(kept)
        else:
            with replacing(Path(out)) as file:
                file.writelines(text.encode() for text in format_phhs(kept))
    won, adjusted = totals
    seats = tuple(
        Standing(label, *per_100(adjusted[:, index]), 100 * float(won[:, index].mean()))
        for index, label in enumerate(labels)
    )
    return Match(game, n_deals * n_bots, seats, adjusted)


def per_100(by_deal: NDArray[np.float64]) -> tuple[float, tuple[float, float]]:
    """Return the mean of independent results in big blinds as bb/100, and its 95% interval."""
    from scipy.special import stdtrit

    mean, count = 100 * float(by_deal.mean()), len(by_deal)
    error = 100 * float(stdtrit(count - 1, 0.975) * by_deal.std(ddof=1) / np.sqrt(count))
    return mean, (mean - error, mean + error)


def _distinct(labels: list[str]) -> list[str]:
    counts = Counter(labels)
    return [f"{label} {index + 1}" if counts[label] > 1 else label for index, label in enumerate(labels)]


def _play_sitting(sitting: _Sitting) -> tuple[NDArray[np.float64], HandBatch]:
    """Return what each bot won at each deal, as it fell and less luck, and the hands if they are wanted."""
    n_bots, big_blind = len(sitting.makers), sitting.start.big_blind
    unused = np.random.default_rng(0)
    entrants = [
        Entrant(seat.name, make(), unused)
        for seat, make in zip(sitting.start.seats, sitting.makers, strict=True)
    ]
    results = np.zeros((2, len(sitting.deals), n_bots))
    for row, number in enumerate(sitting.deals):
        order = [(seat + number + sitting.rotation) % n_bots for seat in range(n_bots)]
        seated = [entrants[index] for index in order]
        # Whoever holds these cards in any rotation gets the same random numbers, which cancels more luck.
        shuffler, *randoms = np.random.default_rng([sitting.seed, number]).spawn(1 + n_bots)
        for entrant, random in zip(seated, randoms, strict=True):
            entrant.random = random
        hand_id = f"{sitting.start.table}-{sitting.rotation + 1}-{number + 1:07}"
        start = seat_players(sitting.start, [each.name for each in seated], hand_id=hand_id)
        hand = play_hand(start, seated, Deal.shuffled(shuffler, n_bots))
        nets = np.array([seat.net for seat in hand.seats])
        results[:, row, order] = np.stack([nets, nets - board_luck(hand)]) / big_blind
    return results, HandBatch.of(entrants[0].hands if sitting.keep_hands else [])
