"""What a filter asks of each seat, and which seats pass it."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from tellwise.game.batch import HandBatch
from tellwise.game.hand import BOARD_SIZE, POSITIONS, Move, Player, Street
from tellwise.library.filter import StatFilter, on_play, period_of
from tellwise.library.filter_text import CHIPS, MONEY, PLAY_MONEY, RANKS, read_line
from tellwise.library.parts import stored_time, text_column

Mask = NDArray[np.bool_]

STARTING_HANDS = tuple(
    RANKS[max(row, column)]
    + RANKS[min(row, column)]
    + ("" if row == column else "s" if row > column else "o")
    for row in range(13)
    for column in range(13)
)


def seat_settings(batch: HandBatch) -> pl.DataFrame:
    """A row for each seat, with the row of its ``hand`` and the columns that ``on_setting`` tests."""
    hands = batch.hands
    stakes = np.where(hands["tournament"], 0, hands["big_blind"] / 10.0 ** hands["decimals"])
    numbers = ("time", "structure", "tournament", "play_money")
    currency = (
        pl.when("tournament")
        .then(pl.lit(""))
        .when("play_money")
        .then(pl.lit(PLAY_MONEY))
        .when(pl.col("currency") != "")
        .then("currency")
        .when(pl.Series((hands["decimals"] > 0) & ((stakes < 10) | (batch.texts["site"] == "pokernow"))))
        .then(pl.lit(MONEY))
        .otherwise(pl.lit(CHIPS))
    )
    by_hand = pl.DataFrame(
        {
            "hand": np.arange(len(batch), dtype=np.int32),
            **{name: text_column(batch.texts[name].tolist()) for name in ("site", "currency")},
            **{name: np.ascontiguousarray(hands[name]) for name in numbers},
            "stakes": stakes.round(9),
            "players": hands["n_seats"].copy(),
            "table_size": np.maximum(hands["table_size"], hands["n_seats"]),
        }
    ).with_columns(stored_time(), currency=currency)
    owner = batch.hand_of_seats()
    seat = (np.arange(len(owner)) - hands["first_seat"][owner]).astype(np.int8)
    return by_hand[owner].with_columns(seat=seat, position=batch.positions())


def on_setting(where: StatFilter) -> pl.Expr:
    """All but the dates and ``on_play``, as a condition on the columns of ``seat_settings``."""
    wanted = pl.col("table_size").is_between(*where.table_size) & pl.col("players").is_between(*where.players)
    if where.site:
        wanted &= pl.col("site") == where.site.lower()
    if where.positions:
        wanted &= pl.col("position").is_in([POSITIONS.index(name) for name in where.positions])
    if where.stakes:
        wanted &= pl.col("stakes").is_in([round(float(each), 9) for each in where.stakes])
    if where.structure is not None:
        wanted &= pl.col("structure") == int(where.structure)
    if where.tournament is not None:
        wanted &= pl.col("tournament") == where.tournament
    if where.play_money is not None:
        wanted &= pl.col("play_money") == where.play_money
    if where.currency:
        wanted &= pl.col("currency").str.to_lowercase() == where.currency.lower()
    return wanted


def on_time(where: StatFilter) -> pl.Expr:
    """The dates, as a condition on a stored column ``time``."""
    if period := period_of(where):
        return pl.col("time").cast(pl.Int64).is_between(*period, closed="left").fill_null(value=False)
    return pl.lit(value=True)


def matching_seats(batch: HandBatch, where: StatFilter, player: Player | None = None) -> Mask:
    """Tell for each seat whether it passes and, if a player is given, is theirs."""
    passes = seat_settings(batch).select(on_setting(where) & on_time(where))
    matches = passes.to_series().to_numpy(writable=True)
    if player:
        index = batch.players.index(player) if player in batch.players else -1
        matches &= (batch.seats["player"] == index) & ~batch.seats["anonymous"]
    return matches & _played_so(batch, where) if on_play(where) and len(batch) else matches


def starting_hands(batch: HandBatch) -> NDArray[np.int16]:
    """Return each seat's index into ``STARTING_HANDS``; -1 unless both cards are known."""
    cards = batch.seats["cards"].astype(np.int16)
    low, high = cards.min(axis=1), cards.max(axis=1)
    index = np.where(low % 4 == high % 4, 13 * (high // 4) + low // 4, 13 * (low // 4) + high // 4)
    return np.where(low >= 0, index, -1).astype(np.int16)


def _holds(batch: HandBatch, cards: str) -> Mask:
    from tellwise.cards.combos import COMBO_INDEX
    from tellwise.cards.range import Range  # it loads Numba, which most users of a filter do not need

    first, second = batch.seats["cards"].T
    holds: Mask = (first >= 0) & (second >= 0) & (Range(cards).weights[COMBO_INDEX[first, second]] > 0)
    return holds


def effective_stacks(batch: HandBatch) -> NDArray[np.float64]:
    """Return the most that each seat could lose to one opponent, in big blinds."""
    hands, stacks, owner = batch.hands, batch.seats["stack"], batch.hand_of_seats()
    ordered = stacks[np.lexsort((stacks, owner))]
    second_largest = ordered[hands["first_seat"] + hands["n_seats"] - 2]
    return np.minimum(stacks, second_largest[owner]) / hands["big_blind"][owner]


def depth_tables(batch: HandBatch) -> dict[str, pl.DataFrame]:
    """Return the ``hand``, ``seat`` and effective ``depth`` of every seat, for the cache."""
    owner = batch.hand_of_seats()
    seat = np.arange(len(owner)) - batch.hands["first_seat"][owner]
    columns = {
        "hand": owner.astype(np.int32),
        "seat": seat.astype(np.int16),
        "depth": effective_stacks(batch),
    }
    return {"seats": pl.DataFrame(columns)}


def _played_so(batch: HandBatch, where: StatFilter) -> Mask:
    hands, actions = batch.hands, batch.actions
    depth = effective_stacks(batch)
    matches = _hands_played_so(batch, where)[batch.hand_of_seats()]
    matches &= (where.stack_bb[0] <= depth) & (depth <= where.stack_bb[1])
    if where.cards:
        matches &= _holds(batch, where.cards)
    if where.showdown:
        matches &= batch.seats["showdown"]
    actors = hands["first_seat"][batch.hand_of_actions()] + actions["seat"]
    if where.street:
        gave_up = np.isin(actions["move"], (Move.FOLD, Move.LEAVE)) & (actions["street"] < where.street)
        matches[actors[gave_up]] = False
    if line := read_line(where.line):
        matches &= _took_line(batch, actors, line, where.street)
    return matches


def _hands_played_so(batch: HandBatch, where: StatFilter) -> Mask:
    hands, actions = batch.hands, batch.actions
    pot = np.add.reduceat(batch.seats["put_in"], hands["first_seat"]) / hands["big_blind"]
    matches: Mask = (where.pot_bb[0] <= pot) & (pot <= where.pot_bb[1])
    if where.street:
        matches &= hands["boards"][:, 0, BOARD_SIZE[where.street] - 1] >= 0
    if where.raises is not None:
        raised = (actions["street"] == Street.PREFLOP) & np.isin(actions["move"], (Move.BET, Move.RAISE))
        counts = np.bincount(batch.hand_of_actions()[raised], minlength=len(hands))
        matches &= np.minimum(counts, 3) == where.raises
    return matches


def _took_line(
    batch: HandBatch, actors: NDArray[np.int64], line: list[Move], street: Street | None
) -> NDArray[np.bool_]:
    turns = actors * len(Street) + batch.actions["street"]
    order = np.argsort(turns, kind="stable")
    turns, moves = turns[order], batch.actions["move"][order]
    starts = np.flatnonzero(np.diff(turns, prepend=-1))
    if street is not None:
        starts = starts[turns[starts] % len(Street) == street]
    for offset, move in enumerate(line):
        starts = starts[starts + offset < len(turns)]
        starts = starts[(turns[starts + offset] == turns[starts]) & (moves[starts + offset] == move)]
    return np.bincount(turns[starts] // len(Street), minlength=len(batch.seats)) > 0
