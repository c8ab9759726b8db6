"""The equity of ranges: exact for two, sampled for more."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.all_in import SHARE, TIES, WINS, award, check_deal, known_hand_totals
from tellwise.cards.card import Cards, as_cards
from tellwise.cards.combos import COMBO_CARDS, COMBO_MASKS, Weights
from tellwise.cards.evaluator import card_bit, card_mask, count_bits, evaluate
from tellwise.cards.range import Range, live_weights
from tellwise.cards.runouts import showdown_totals, symmetries
from tellwise.cards.showdown import BEATEN, MET, TIED
from tellwise.errors import InputError
from tellwise.jit import kernel

DEFAULT_SAMPLES = 1_000_000

_FEW_MATCHUPS = 1500  # before the flop, up to this many are quicker one by one than by a sweep
_BATCH = 250_000
_MAX_TRIES = 100_000_000
_CLASH = "These ranges cannot be dealt together: they need the same cards."


@dataclass(frozen=True)
class Equity:
    """For each range, fractions of 1: its share of the pot, how often it wins alone, how often it splits.

    ``errors`` are the standard errors of ``equities``. They and ``samples`` are 0 when ``exact``.
    """

    equities: tuple[float, ...]
    wins: tuple[float, ...]
    ties: tuple[float, ...]
    errors: tuple[float, ...]
    exact: bool
    samples: int


def equity(
    ranges: Sequence[Range | str],
    board: Cards = (),
    *,
    dead: Cards = (),
    samples: int | None = None,
    seed: int = 0,
) -> Equity:
    """Deal each player a combo from their range, complete the board, and show down.

    Exact for two ranges and for any number of known hands; otherwise a million deals are sampled.
    Giving ``samples`` always samples.
    """
    if isinstance(ranges, str):
        raise InputError("Give one range for each player, as a list.")
    board, dead = as_cards(board, dead)
    board_mask, dead_mask = card_mask(board), card_mask(dead)
    check_deal(len(ranges), board_mask, dead_mask)
    if samples is not None and samples < 2:
        raise InputError("Sampling needs at least two deals.")
    weights = np.array([live_weights(each, board + dead) for each in ranges])
    matchups = np.count_nonzero(weights, axis=1).prod(dtype=float)
    if samples or (len(ranges) > 2 and matchups > 1):
        return _sampled(weights, board_mask, dead_mask, samples or DEFAULT_SAMPLES, seed)
    if matchups == 1 or (not board and matchups <= _FEW_MATCHUPS):
        totals = _by_matchup(weights, board_mask, dead_mask)
    else:
        totals = _by_sweep(weights, board_mask, dead_mask)
    return _result(totals, np.zeros(len(ranges)), samples=0)


def _can_meet(weights: Weights) -> NDArray[np.bool_]:
    """Which combos share no card with some combo of a range."""
    held = weights > 0
    with_card = np.bincount(COMBO_CARDS[held].ravel(), minlength=52)
    return with_card[COMBO_CARDS[:, 0]] + with_card[COMBO_CARDS[:, 1]] - held < held.sum()


def _result(totals: NDArray[np.float64], errors: NDArray[np.float64], *, samples: int) -> Equity:
    if totals[:, SHARE].sum() <= 0:
        raise InputError(_CLASH)
    rates = (totals / totals[:, SHARE].sum()).clip(0, 1)
    equities, wins, ties = (tuple(rates[:, column].tolist()) for column in (SHARE, WINS, TIES))
    return Equity(equities, wins, ties, tuple(errors.tolist()), exact=not samples, samples=samples)


def _by_matchup(weights: NDArray[np.float64], board: int, dead: int) -> NDArray[np.float64]:
    totals = np.zeros((len(weights), 3))
    for combos in map(list, product(*map(np.flatnonzero, weights))):
        hands = COMBO_MASKS[combos]
        if int(np.bitwise_or.reduce(hands)).bit_count() == 2 * len(hands):
            totals += weights[range(len(hands)), combos].prod() * known_hand_totals(hands, board, dead)
    return totals


def _by_sweep(weights: NDArray[np.float64], board: int, dead: int) -> NDArray[np.float64]:
    plainer = int(np.argmax([len(symmetries(each, board, dead)) for each in weights]))
    against, own = weights[plainer], weights[1 - plainer] * _can_meet(weights[plainer])
    sums = own @ showdown_totals(own > 0, against, board, dead)
    totals = np.empty((2, 3))
    totals[1 - plainer, WINS] = sums[BEATEN]
    totals[plainer, WINS] = sums[MET] - sums[BEATEN] - sums[TIED]
    totals[:, TIES] = sums[TIED]
    totals[:, SHARE] = totals[:, WINS] + sums[TIED] / 2
    return totals


def _sampled(weights: NDArray[np.float64], board: int, dead: int, samples: int, seed: int) -> Equity:
    rng = np.random.default_rng(seed)
    totals, squares = np.zeros((len(weights), 3)), np.zeros(len(weights))
    dealt = tries = 0
    # Tight ranges clash often. Past a limit, the deals made so far are the answer, with their larger error.
    while dealt < samples and tries < (max(_MAX_TRIES, 2 * samples) if dealt else _MAX_TRIES // 10):
        counts = (rng.multinomial(_BATCH, each / each.sum()) for each in weights)
        hands = np.array([rng.permutation(np.repeat(COMBO_MASKS, count)) for count in counts])
        dealt += _show_down(hands, board, dead, samples - dealt, int(rng.integers(2**32)), totals, squares)
        tries += _BATCH
    if dealt < 2:
        raise InputError(_CLASH)
    variances = (squares / dealt - (totals[:, SHARE] / dealt) ** 2).clip(0)
    return _result(totals, np.sqrt(variances / (dealt - 1)), samples=dealt)


@kernel
def _show_down(
    hands: NDArray[np.int64],
    board: int,
    dead: int,
    wanted: int,
    seed: int,
    totals: NDArray[np.float64],
    squares: NDArray[np.float64],
) -> int:
    """Play up to ``wanted`` columns of ``hands`` on random boards; return how many were played."""
    np.random.seed(seed)  # noqa: NPY002 (Numba's own generator, one a thread)
    players, dealt = len(hands), 0
    ranks, before = np.empty(players, np.int64), np.empty(players)
    for deal in range(hands.shape[1]):
        held = 0
        for player in range(players):
            held |= hands[player, deal]
        # Dealing only the clashing player again would favour the earlier ones.
        if count_bits(held) < 2 * players or dealt == wanted:
            continue
        full = board
        while count_bits(full) < 5:
            full |= card_bit(int(52 * np.random.random())) & ~(held | dead)  # noqa: NPY002
        for player in range(players):
            ranks[player], before[player] = evaluate(full | hands[player, deal]), totals[player, SHARE]
        award(ranks, 1.0, totals)
        for player in range(players):
            squares[player] += (totals[player, SHARE] - before[player]) ** 2
        dealt += 1
    return dealt
