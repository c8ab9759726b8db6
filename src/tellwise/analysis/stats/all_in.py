"""Winnings with the luck of all-ins taken out."""

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.all_in import all_in_equity
from tellwise.cards.classes import KINDS, kinds_on
from tellwise.cards.combos import COMBO_CARDS, COMBO_CLASS, COMBO_MASKS
from tellwise.cards.evaluator import card_mask, hand_rank
from tellwise.features.starting_hands import PERCENTILE
from tellwise.game.batch import HandBatch, Record, Records
from tellwise.game.hand import BOARD_SIZE, Street

_GOES_ALL_IN = 0.2  # of the starting hands
_PLAYS_ON = np.array([kind.group in ("value", "draw") for kind in KINDS])
_DEALS = 8


def adjusted_nets(batch: HandBatch, all_ins: Records) -> NDArray[np.float64]:
    """Each seat's net chips, with every all-in before the river paid by equity."""
    adjusted = (batch.seats["won"] + batch.seats["side_money"] - batch.seats["put_in"]).astype(np.float64)
    early = (all_ins["street"] < Street.RIVER) & all_ins["reach"].any(axis=1) & batch.hands["exact"]
    for hand, all_in in zip(batch.hands[early], all_ins[early], strict=True):
        live = np.flatnonzero(all_in["reach"])
        rows, reach, dealt = hand["first_seat"] + live, all_in["reach"][live], BOARD_SIZE[all_in["street"]]
        boards = {tuple(each) for each in hand["boards"][: hand["n_boards"], :dealt]}
        if deals := _deals(hand, batch.seats[rows], dealt):
            shares = np.mean([_shares(cards, reach, boards) for cards in deals], axis=0)
            paid_out = batch.seats["won"][rows].sum() + hand["house_kept"]
            adjusted[rows] = shares * paid_out - batch.seats["put_in"][rows]
    return adjusted


def _shares(
    cards: NDArray[np.int8], reach: NDArray[np.int64], boards: set[tuple[int, ...]]
) -> NDArray[np.float64]:
    shares, levels = np.zeros(len(reach)), np.unique(reach)
    for level, pot in zip(levels, np.diff(levels, prepend=0) / levels[-1], strict=True):
        playing = reach >= level
        for board in sorted(boards):
            dead = set(cards[~playing].ravel()).union(*boards).difference(board)
            equities = all_in_equity(list(cards[playing]), board, dead=dead) if playing.sum() > 1 else [1]
            shares[playing] += pot * np.array(equities) / len(boards)
    return shares


def _deals(hand: Record, seats: Records, dealt: int) -> list[NDArray[np.int8]]:
    """Return the players' cards. Whoever mucked gets, in several deals, hands that go all-in and lose here.

    To leave such all-ins out would keep the luck of those that a hero wins, and take away that of the others.
    """
    cards, won = seats["cards"], seats["won"] > 0
    if not (mucked := (cards < 0).any(axis=1)).any():
        return [cards]
    if (mucked & won).any() or not won.any():
        return []
    board = hand["boards"][0].tolist()
    winning = min(hand_rank((*each, *board)) for each in cards[won].tolist())
    seen = {*hand["boards"].ravel().tolist(), *cards.ravel().tolist()} - {-1}
    free = np.flatnonzero(COMBO_MASKS & card_mask(tuple(seen)) == 0)
    losing = free[[hand_rank((*each, *board)) < winning for each in COMBO_CARDS[free].tolist()]]
    likely = (
        _PLAYS_ON[kinds_on(tuple(board[:dealt]))] if dealt else PERCENTILE[COMBO_CLASS] > 1 - _GOES_ALL_IN
    )
    if len(losing := losing[likely[losing]] if likely[losing].any() else losing) < mucked.sum():
        return []
    random, deals = np.random.default_rng(board), np.repeat(cards[None], _DEALS, axis=0)
    deals[:, mucked] = COMBO_CARDS[random.choice(losing, (_DEALS, mucked.sum()))]
    return [each for each in deals if len(np.unique(each)) == each.size]
