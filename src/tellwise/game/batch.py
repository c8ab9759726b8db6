"""Many hands as three record arrays, the form that kernels and the library work on."""

import dataclasses
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import product
from operator import attrgetter
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tellwise.cards.card import NO_CARD
from tellwise.game.hand import (
    MAX_BOARDS,
    MAX_SEATS,
    POSITIONS,
    Action,
    Hand,
    Move,
    Player,
    Seat,
    Street,
    Structure,
    position_names,
    starts_with_big_blind,
)

Records: TypeAlias = NDArray[Any]
Record: TypeAlias = Any
"""One element of a record array, as a kernel sees it."""

NO_TIME = -(2**62)
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)

# The fields that are plain numbers have the same name and meaning in the arrays as in Hand and Seat.
HAND_NUMBERS = {
    **dict.fromkeys(("small_blind", "big_blind", "min_bet", "big_bet", "bring_in", "cap"), "i8"),
    **dict.fromkeys(("rake", "fees", "house_added", "house_kept"), "i8"),
    **dict.fromkeys(("structure", "opener", "max_bets", "table_size", "decimals"), "i1"),
    **dict.fromkeys(("bomb_pot", "tournament", "play_money", "fast_fold", "exact"), "?"),
    "level": "i2",
}
SEAT_NUMBERS = {
    **dict.fromkeys(("stack", "ante", "dead_blind", "blind", "put_in", "won", "side_money", "bounty"), "i8"),
    "number": "i1",
    **dict.fromkeys(("shown", "showdown", "hero", "anonymous"), "?"),
}
HAND_TEXTS = ("site", "hand_id", "table", "currency", "tournament_id")

HAND = np.dtype(
    [
        ("time", "i8"),  # microseconds since 1970 in UTC, or NO_TIME
        ("first_seat", "i8"),
        ("first_action", "i8"),
        *HAND_NUMBERS.items(),
        ("import_number", "i4"),  # of the import that first stored it, from 1; 0 if not known
        ("n_seats", "i1"),
        ("n_actions", "i2"),
        ("n_boards", "i1"),
        ("boards", "i1", (MAX_BOARDS, 5)),  # padded with NO_CARD
    ],
    align=True,
)
SEAT = np.dtype([*SEAT_NUMBERS.items(), ("cards", "i1", (2,)), ("player", "i4")], align=True)
ACTION = np.dtype(
    [("to", "i8"), ("paid", "i8"), ("seat", "i1"), ("street", "i1"), ("move", "i1"), ("all_in", "?")],
    align=True,
)
TEXT = np.dtype([(name, "O") for name in (*HAND_TEXTS, "variant", "file")])
"""Beside the texts of ``Hand``: ``Draft.variant``, and the file that the hand was read from, if known."""

_POSITION_OF_SEAT = np.zeros((2, MAX_SEATS + 1, MAX_SEATS), np.int8)
for _first, _n_seats in product((0, 1), range(2, MAX_SEATS + 1)):
    _names = position_names(_n_seats, big_blind_first=bool(_first))
    _POSITION_OF_SEAT[_first, _n_seats, :_n_seats] = list(map(POSITIONS.index, _names))


@dataclass(frozen=True, slots=True, eq=False)
class HandBatch:
    """Hands in columns. Indexing and iterating give ``Hand`` records.

    Hand ``h`` owns ``seats[h.first_seat:][:h.n_seats]`` and ``actions[h.first_action:][:h.n_actions]``, and
    these runs follow each other without gaps. ``seats["player"]`` indexes ``players``, which has no repeats.
    """

    hands: Records
    texts: Records
    seats: Records
    actions: Records
    players: Sequence[Player]

    @classmethod
    def of(cls, hands: Iterable[Hand]) -> "HandBatch":
        """Pack hands as they are, without replaying them."""
        hands = list(hands)
        return pack(hands, [hand.seats for hand in hands], _action_rows(hands))

    @classmethod
    def concat(cls, batches: Iterable["HandBatch"]) -> "HandBatch":
        batches = list(batches) or [cls.of([])]
        index: dict[Player, int] = {}
        renumbered = [
            np.array([index.setdefault(player, len(index)) for player in batch.players], "i4")[
                batch.seats["player"]
            ]
            for batch in batches
        ]
        hands, seats, actions = (
            join_records([getattr(batch, name) for batch in batches])
            for name in ("hands", "seats", "actions")
        )
        texts = np.concatenate([batch.texts for batch in batches])
        seats["player"] = np.concatenate(renumbered)
        return cls(set_offsets(hands), texts, seats, actions, tuple(index))

    def take(self, which: ArrayLike | slice) -> "HandBatch":
        """Select hands by indices, mask or slice. ``players`` stays whole, so its indices still hold."""
        rows = np.arange(len(self))[which]  # type: ignore[index]
        hands = self.hands.take(rows)
        seats = self.seats.take(runs(hands["first_seat"], hands["n_seats"]))
        actions = self.actions.take(runs(hands["first_action"], hands["n_actions"]))
        return HandBatch(set_offsets(hands), self.texts.take(rows), seats, actions, self.players)

    def renamed(self, players: Sequence[Player]) -> "HandBatch":
        """Replace each of ``self.players`` by its counterpart. Those that become equal are merged."""
        return HandBatch.concat([dataclasses.replace(self, players=players)])

    def hand_of_seats(self) -> NDArray[np.int64]:
        return np.repeat(np.arange(len(self)), self.hands["n_seats"])

    def hand_of_actions(self) -> NDArray[np.int64]:
        return np.repeat(np.arange(len(self)), self.hands["n_actions"])

    def positions(self) -> NDArray[np.int8]:
        """Return each seat's position, as an index into ``POSITIONS``."""
        hands, posts, owner = self.hands, self.seats["blind"], self.hand_of_seats()
        first, n_seats = hands["first_seat"], hands["n_seats"]
        stakes = hands["small_blind"], hands["big_blind"]
        no_small = starts_with_big_blind(n_seats, posts[first], posts[first + 1], *stakes)
        return _POSITION_OF_SEAT[no_small[owner] * 1, n_seats[owner], np.arange(len(owner)) - first[owner]]

    def __len__(self) -> int:
        return len(self.hands)

    def __iter__(self) -> Iterator[Hand]:
        return (self[index] for index in range(len(self)))

    def __getitem__(self, index: int) -> Hand:
        row = dict(zip(HAND.names or (), self.hands[index].item(), strict=True))
        seats = self.seats[row["first_seat"] :][: row["n_seats"]].tolist()
        actions = self.actions[row["first_action"] :][: row["n_actions"]].tolist()
        fields = {name: row[name] for name in HAND_NUMBERS}
        fields["structure"] = Structure(fields["structure"])
        return Hand(
            **fields,
            **dict(zip(HAND_TEXTS, self.texts[index].item(), strict=False)),
            time=None if row["time"] == NO_TIME else EPOCH + timedelta(microseconds=row["time"]),
            boards=tuple(_known(board) for board in row["boards"][: row["n_boards"]]),
            seats=tuple(
                Seat(
                    name=self.players[player].name,
                    cards=_known(cards),
                    **dict(zip(SEAT_NUMBERS, numbers, strict=True)),
                )
                for *numbers, cards, player in seats
            ),
            actions=tuple(
                Action(seat, Street(street), Move(move), to, paid, all_in)
                for to, paid, seat, street, move, all_in in actions
            ),
        )


def join_records(parts: Sequence[Records]) -> Records:
    """Concatenate record arrays of one type as bytes. NumPy would copy them field by field."""
    dtype = parts[0].dtype
    return np.concatenate([part.view(f"V{dtype.itemsize}") for part in parts]).view(dtype)


def runs(starts: NDArray[np.integer], lengths: NDArray[np.integer]) -> NDArray[np.int64]:
    """Concatenate ``range(start, start + length)`` for each pair."""
    ends = np.cumsum(lengths, dtype=np.int64)
    return np.repeat(starts - (ends - lengths), lengths) + np.arange(ends[-1] if len(ends) else 0)


def set_offsets(hands: Records) -> Records:
    """Fill ``first_seat`` and ``first_action`` in place from the counts."""
    for first, count in (("first_seat", "n_seats"), ("first_action", "n_actions")):
        hands[first] = np.cumsum(hands[count], dtype=np.int64) - hands[count]
    return hands


def pack(hands: Sequence[Any], seats: Sequence[Sequence[Any]], actions: Records) -> HandBatch:
    """Build a batch from objects that have the attributes of ``Hand`` and, hand by hand, of ``Seat``."""
    rows = _numbers(hands, HAND_NUMBERS, HAND)
    tick = timedelta(microseconds=1)
    rows["time"] = [NO_TIME if hand.time is None else (hand.time - EPOCH) // tick for hand in hands]
    rows["n_seats"] = [len(group) for group in seats]
    rows["n_actions"] = [len(hand.actions) for hand in hands]
    rows["n_boards"] = [len(hand.boards) for hand in hands]
    boards = (b"".join([bytes(board).ljust(5, b"\xff") for board in hand.boards]) for hand in hands)
    rows["boards"] = _cards(boards, MAX_BOARDS * 5).reshape(-1, MAX_BOARDS, 5)

    everyone = [seat for group in seats for seat in group]
    seat_rows = _numbers(everyone, SEAT_NUMBERS, SEAT)
    seat_rows["cards"] = _cards((bytes(seat.cards) for seat in everyone), 2)
    index: dict[tuple[str, str], int] = {}
    seat_rows["player"] = [
        index.setdefault((hand.site, seat.name), len(index))
        for hand, group in zip(hands, seats, strict=True)
        for seat in group
    ]
    own_texts = attrgetter(*HAND_TEXTS)
    texts = np.array([(*own_texts(hand), getattr(hand, "variant", ""), "") for hand in hands], TEXT)
    return HandBatch(set_offsets(rows), texts, seat_rows, actions, tuple(Player(*key) for key in index))


def _numbers(items: Sequence[Any], fields: dict[str, str], dtype: np.dtype[Any]) -> Records:
    rows = np.zeros(len(items), dtype)
    for name, kind in fields.items():
        rows[name] = np.fromiter(map(attrgetter(name), items), kind, len(items))
    return rows


def _cards(groups: Iterable[bytes], width: int) -> NDArray[np.int8]:
    return np.frombuffer(b"".join([group.ljust(width, b"\xff") for group in groups]), "i1").reshape(-1, width)


def _action_rows(hands: Sequence[Hand]) -> Records:
    fields = attrgetter(*ACTION.names or ())
    return np.array([fields(action) for hand in hands for action in hand.actions], ACTION)


def _known(cards: NDArray[np.int8]) -> tuple[int, ...]:
    return tuple(card for card in cards.tolist() if card != NO_CARD)
