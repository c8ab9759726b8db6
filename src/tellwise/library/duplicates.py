"""Telling one hand recorded twice from two hands that share a number.

Two records of one site, number and count of seats are the same hand if nothing speaks against it, and two
of these three agree: the players, the time, the betting. So a copy is known even in another time zone, with
no time, or under the names that another hero saw. Against it speak cards that cannot be of one deal, and
times that differ by other than a time zone.
"""

from collections import Counter
from dataclasses import dataclass
from pathlib import PureWindowsPath
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from tellwise.cards.card import NO_CARD
from tellwise.formats.unread import UNREAD, has_unread
from tellwise.game.batch import HAND, HAND_TEXTS, NO_TIME, HandBatch, runs
from tellwise.game.hand import Hand, Player
from tellwise.library.parts import keys_of

_MINUTE = 60_000_000
_ZONE_STEP, _CLOCK_ERROR, _DAY = 30 * _MINUTE, _MINUTE, 24 * 60 * _MINUTE

_CONTENT = [name for name in HAND.names or () if name not in ("first_seat", "first_action", "import_number")]

Rows = NDArray[np.int64]


@dataclass(frozen=True, slots=True, eq=False)
class Reconciled:
    """What follows from comparing new hands with stored ones, as rows of the batch that holds both."""

    known: Rows
    """New hands that are stored already."""
    dropped: Rows
    """Stored hands that must be taken out."""
    written: Rows
    """What takes their place."""
    counts: Counter[str]
    respelt: dict[Player, Player]
    """Names that another encoding spells differently, from the stored spelling to the new."""


def reconcile(both: HandBatch, n_stored: int, *, replace: bool, may_rename: bool) -> Reconciled:
    """Compare the first ``n_stored`` hands with the new ones after them, and complete either in place.

    The stored record of a hand stays, unless ``replace``, or the new one is a later reading of the same file.
    Without ``may_rename``, such a reading must also spell as before all names that were legible.
    """
    new, old = find_copies(both, distinct=n_stored)
    new, old = new[old < n_stored], old[old < n_stored]
    misread_new, misread_old = _misread(both, n_stored, matched=np.concatenate([new, old]))
    new, old = np.concatenate([new, misread_new]), np.concatenate([old, misread_old])
    one_deal = np.arange(len(new)) < len(new) - len(misread_new)

    wins = np.ones(len(new), bool) if replace else _is_reread(both, new, old, may_rename)
    completed = share_cards(both, givers=new[one_deal & ~wins], takers=old[one_deal & ~wins])
    share_cards(both, givers=old[one_deal & wins], takers=new[one_deal & wins])
    both.hands["import_number"][new] = both.hands["import_number"][old]
    respelt = _respelt(both, new[one_deal & wins], old[one_deal & wins])
    if replace:
        return Reconciled(new, old, new, Counter(replaced=len(new)), respelt)
    updated = wins & _differ(both, new, old)
    rewritten = updated | (wins & (both.texts["file"][old] == ""))
    counts = Counter(duplicates=len(new), completed=len(completed), updated=int(updated.sum()))
    kept = np.setdiff1d(completed, old[rewritten])
    return Reconciled(new, np.append(kept, old[rewritten]), np.append(kept, new[rewritten]), counts, respelt)


def _respelt(batch: HandBatch, new: Rows, old: Rows) -> dict[Player, Player]:
    these, those, _ = _seat_pairs(batch, new, old)
    indices = batch.seats["player"][np.stack([those, these], axis=1)]
    pairs = [
        (batch.players[one], batch.players[other])
        for one, other in np.unique(indices, axis=0)
        if one != other
    ]
    return {one: other for one, other in pairs if _plain_letters(one) == _plain_letters(other)}


def _plain_letters(player: Player) -> bytes:
    return UNREAD.sub("", player.name).encode("ascii", "ignore")


def _misread(both: HandBatch, n_stored: int, *, matched: Rows) -> tuple[Rows, Rows]:
    """Pair the hands that are one although their cards or seats conflict: one file, id, time and play."""
    times = both.hands["time"]
    left = np.setdiff1d(
        np.flatnonzero((times != NO_TIME) & (times % _DAY != 0)), matched
    )  # a date is no time
    keys = keys_of(both)[left].with_columns(row=left)
    stored = pl.col("row") < n_stored
    pairs = keys.filter(~stored).join(keys.filter(stored), on=["site", "hand_id", "time"])
    pairs = pairs.filter(pl.col("row").is_unique(), pl.col("row_right").is_unique()).sort("row")
    new, old = pairs["row"].to_numpy(), pairs["row_right"].to_numpy()
    met = [_played_alike(both[one], both[other]) for one, other in zip(new, old, strict=True)]
    same = _from_one_file(both, new, old) & np.array(met, bool)
    return new[same], old[same]


def _played_alike(one: Hand, other: Hand) -> bool:
    shared = {seat.name for seat in one.seats} & {seat.name for seat in other.seats}
    return len(shared) >= 2 and [each.move for each in one.actions] == [each.move for each in other.actions]


def _from_one_file(batch: HandBatch, new: Rows, old: Rows) -> NDArray[np.bool_]:
    """Files go by their names, as folders move. A stored hand without a file may be from any."""
    pairs = batch.texts["file"][new], batch.texts["file"][old]
    name = {path: PureWindowsPath(path).name for path in {*pairs[0], *pairs[1]}}
    return np.array([bool(a) and (not b or name[a] == name[b]) for a, b in zip(*pairs, strict=True)], bool)


def _is_reread(batch: HandBatch, new: Rows, old: Rows, may_rename: bool) -> NDArray[np.bool_]:
    """Whether each new hand is a later reading of the stored one's own record, and no worse in its names."""
    reread = _from_one_file(batch, new, old)
    aligned = np.flatnonzero(reread & (batch.hands["n_seats"][new] == batch.hands["n_seats"][old]))
    these, those, pair = _seat_pairs(batch, new[aligned], old[aligned])
    seats, size = batch.seats, len(aligned)
    heroes = [np.bincount(pair, seats["hero"][rows], size) > 0 for rows in (these, those)]
    one_hero = np.bincount(pair, seats["hero"][these] & seats["hero"][those], size) > 0
    garbled = np.array([has_unread(player.name) for player in batch.players], bool)[seats["player"]]
    renamed = seats["player"][these] != seats["player"][those]
    worse = np.bincount(pair, renamed & ~garbled[those] & (garbled[these] | (not may_rename)), size) > 0
    reread[aligned] = (one_hero | ~(heroes[0] & heroes[1])) & ~worse
    # Of several new copies of one stored hand, only the first may take its place.
    return reread & np.isin(np.arange(len(old)), np.unique(old, return_index=True)[1])


def _differ(batch: HandBatch, these: Rows, those: Rows) -> NDArray[np.bool_]:
    """Whether the pairs differ in anything but where they came from."""
    hands = batch.hands
    differ: NDArray[np.bool_] = hands[these][_CONTENT] != hands[those][_CONTENT]
    for name in (*HAND_TEXTS, "variant"):
        differ |= batch.texts[name][these] != batch.texts[name][those]
    alike = np.flatnonzero(~differ)
    for records, first, count in (
        (batch.seats, "first_seat", "n_seats"),
        (batch.actions, "first_action", "n_actions"),
    ):
        counts = hands[count][these[alike]]
        one, other = (records.take(runs(hands[first][rows[alike]], counts)) for rows in (these, those))
        differ[np.repeat(alike, counts)[one != other]] = True
    return differ


def find_copies(batch: HandBatch, *, distinct: int = 0) -> tuple[Rows, Rows]:
    """Return the rows that repeat an earlier hand, and for each the row that it repeats.

    The first ``distinct`` hands are known to differ from each other.
    """
    keys = keys_of(batch).with_row_index("row").with_columns(pl.col("row").cast(pl.Int64))
    keys = keys.filter(pl.len().over("site", "hand_id") > 1)
    copies, originals = [np.empty(0, np.int64)], [np.empty(0, np.int64)]
    if len(keys):
        betting = _betting_digests(batch)
        keys = keys.with_columns(betting=betting[keys["row"].to_numpy()])
        # Copies share their betting or their time, so only hands that do are compared.
        for shared in ("betting", "time"):
            left = keys.filter(~pl.col("row").is_in(np.concatenate(copies).tolist()))
            left = left.filter(pl.col("time") != NO_TIME) if shared == "time" else left
            while len(left):
                left = left.with_columns(head=pl.first("row").over("site", "hand_id", shared))
                left = left.filter(pl.col("row") != pl.col("head"))
                rows, heads = left["row"].to_numpy(), left["head"].to_numpy()
                same = (rows >= distinct) & _same_hand(batch, betting, heads, rows)
                copies.append(rows[same])
                originals.append(heads[same])
                left = left.filter(~same)
    original_of = np.arange(len(batch))
    original_of[np.concatenate(copies)] = np.concatenate(originals)
    repeats = np.flatnonzero(original_of != np.arange(len(batch)))
    return repeats, original_of[original_of[repeats]]


def share_cards(batch: HandBatch, *, givers: Rows, takers: Rows) -> Rows:
    """Give each taker, in place, what only its giver knows of the hole cards. Return those that gained."""
    given, taken, pair = _seat_pairs(batch, givers, takers)
    seats = batch.seats
    known = (seats["cards"] != NO_CARD).sum(axis=1)
    better = known[given] > known[taken]
    shown = seats["shown"][given] & ~seats["shown"][taken] & (known[taken] == 0)
    seats["cards"][taken[better]] = seats["cards"][given[better]]
    seats["shown"][taken[shown]] = True
    has_hero = np.bincount(pair, seats["hero"][taken], len(takers)) > 0
    hero = seats["hero"][given] & ~has_hero[pair]
    seats["hero"][taken[hero]] = True
    return np.unique(takers[pair[better | shown | hero]])


def _seat_pairs(batch: HandBatch, these: Rows, those: Rows) -> tuple[Rows, Rows, Rows]:
    """Line up the seats of pairs of hands. The third array numbers the pair."""
    first, counts = batch.hands["first_seat"], batch.hands["n_seats"][these]
    return runs(first[these], counts), runs(first[those], counts), np.repeat(np.arange(len(these)), counts)


def _same_hand(batch: HandBatch, betting: NDArray[np.uint64], these: Rows, those: Rows) -> NDArray[np.bool_]:
    same = batch.hands["n_seats"][these] == batch.hands["n_seats"][those]
    these, those = these[same], those[same]
    left, right, pair = _seat_pairs(batch, these, those)
    one, other = batch.seats[left], batch.seats[right]
    nameless = one["hero"] | other["hero"] | one["anonymous"] | other["anonymous"]
    players = np.bincount(pair, (one["player"] != other["player"]) & ~nameless, len(these)) == 0

    times = batch.hands["time"]
    timed = (times[these] != NO_TIME) & (times[those] != NO_TIME)
    gap = np.abs(times[these] - times[those]) * timed

    held = _masks(one["cards"]) | _masks(other["cards"])
    boards = batch.hands["boards"][:, 0]
    board = _masks(boards[these]) | _masks(boards[those])
    longer = np.maximum(*((boards[rows] != NO_CARD).sum(axis=1) for rows in (these, those)))
    dealt = board.copy()
    np.bitwise_or.at(dealt, pair, held)
    one_deal = (
        (np.bincount(pair, np.bitwise_count(held) > 2, len(these)) == 0)
        & (np.bitwise_count(dealt) == longer + np.bincount(pair, np.bitwise_count(held), len(these)))
        & (np.bitwise_count(board) == longer)
    )
    votes = players.astype(int) + (timed & (gap == 0)) + (betting[these] == betting[those])
    same[same] = one_deal & zones_apart(gap) & (votes >= 2)
    return same


def zones_apart(gap: Any) -> Any:
    """Whether times so many microseconds apart can be one time on two clocks. It takes an array too."""
    return (gap < _DAY - _CLOCK_ERROR) & ((gap + _CLOCK_ERROR) % _ZONE_STEP <= 2 * _CLOCK_ERROR)


def _masks(cards: NDArray[np.int8]) -> NDArray[np.int64]:
    return np.bitwise_or.reduce((cards != NO_CARD).astype(np.int64) << cards.clip(0), axis=1)


def _betting_digests(batch: HandBatch) -> NDArray[np.uint64]:
    """Hash each hand's actions, with amounts in big blinds since sources differ in the size of a chip."""
    owner, actions = batch.hand_of_actions(), batch.actions
    steps = pl.DataFrame(
        {
            "step": np.arange(len(owner)) - batch.hands["first_action"][owner],
            "seat": actions["seat"],
            "move": actions["move"],
            "to": actions["to"] / batch.hands["big_blind"][owner],
        }
    )
    digests = np.zeros(len(batch), np.uint64)
    np.add.at(digests, owner, steps.hash_rows().to_numpy())
    return digests
