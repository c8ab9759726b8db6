"""Winnings with the luck of all-ins taken out."""

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.all_in import all_in_equity
from tellwise.game.batch import HandBatch, Records
from tellwise.game.hand import BOARD_SIZE, Street


def adjusted_nets(batch: HandBatch, all_ins: Records) -> NDArray[np.float64]:
    """Each seat's net chips, with every all-in before the river paid by equity if all its cards are known."""
    adjusted = (batch.seats["won"] + batch.seats["side_money"] - batch.seats["put_in"]).astype(np.float64)
    early = (all_ins["street"] < Street.RIVER) & all_ins["reach"].any(axis=1) & batch.hands["exact"]
    for hand, all_in in zip(batch.hands[early], all_ins[early], strict=True):
        live = np.flatnonzero(all_in["reach"])
        rows, reach = hand["first_seat"] + live, all_in["reach"][live]
        cards = batch.seats["cards"][rows]
        if (cards < 0).any():
            continue
        boards = {tuple(each) for each in hand["boards"][: hand["n_boards"], : BOARD_SIZE[all_in["street"]]]}
        shares, levels = np.zeros(len(live)), np.unique(reach)
        for level, pot in zip(levels, np.diff(levels, prepend=0) / levels[-1], strict=True):
            playing = reach >= level
            for board in sorted(boards):
                dead = set(cards[~playing].ravel()).union(*boards).difference(board)
                equities = all_in_equity(list(cards[playing]), board, dead=dead) if playing.sum() > 1 else [1]
                shares[playing] += pot * np.array(equities) / len(boards)
        paid_out = batch.seats["won"][rows].sum() + hand["house_kept"]
        adjusted[rows] = shares * paid_out - batch.seats["put_in"][rows]
    return adjusted
