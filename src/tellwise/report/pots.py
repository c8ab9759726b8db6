"""A hand's money as a page tells it: the posts, each pot with its winners, and what left the table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tellwise.cards.evaluator import describe_rank, hand_rank
from tellwise.game.batch import Record
from tellwise.game.hand import BOARD_SIZE, Hand
from tellwise.game.payout import claim
from tellwise.game.rules import is_live
from tellwise.report import words


@dataclass(frozen=True, slots=True, kw_only=True)
class PostView:
    seat: int | None
    """None for what everyone posts, and for what the house adds."""
    text: str


@dataclass(frozen=True, slots=True, kw_only=True)
class WinnerView:
    seat: int
    holding: str | None
    """Such as "two pair, kings and fours", if they showed it."""


@dataclass(frozen=True, slots=True, kw_only=True)
class PotView:
    name: str
    size_bb: float
    """Before rake."""
    seats: list[int]
    """Those who can win it."""
    winners: list[list[WinnerView]]
    """For each board. Empty until the hand is paid out."""


def post_views(hand: Hand) -> list[PostView]:
    """Tell what was put in before the first decision."""
    return [
        PostView(seat=seat, text=text.format(words.short(chips / hand.big_blind, 2)))
        for seat, text, chips in _posts(hand)
        if chips
    ]


def _posts(hand: Hand) -> Iterator[tuple[int | None, str, int]]:
    yield None, "The house adds {}", hand.house_added
    if len({seat.ante for seat in hand.seats}) == 1:
        yield None, "All ante {}", hand.seats[0].ante
    else:
        yield from ((index, "antes {}", seat.ante) for index, seat in enumerate(hand.seats))
    for index, seat in enumerate(hand.seats):
        yield index, "straddles {}" if seat.blind > hand.big_blind else "posts {}", seat.blind
        yield index, "posts {} dead", seat.dead_blind


def pot_views(hand: Hand, state: Record, *, paid: bool) -> list[PotView]:
    """Divide the chips of a rules state into the main pot and a side pot above each player who is all-in."""
    total = int(state["pot"])
    reach = {
        seat: total if state["stack"][seat] else claim(state, seat)
        for seat in range(len(hand.seats))
        if is_live(state, seat)
    }
    tops = sorted({*reach.values(), total})
    pots = []
    for name, bottom, top in zip(_names(len(tops)), [0, *tops], tops, strict=False):
        seats = [seat for seat, most in reach.items() if most >= top]
        winners = _winners(hand, seats) if paid else []
        pots.append(PotView(name=name, size_bb=(top - bottom) / hand.big_blind, seats=seats, winners=winners))
    return pots


def _names(count: int) -> list[str]:
    if count <= 2:
        return ["Pot"] if count == 1 else ["Main pot", "Side pot"]
    return ["Main pot", *(f"Side pot {number}" for number in range(1, count))]


def _winners(hand: Hand, contenders: Sequence[int]) -> list[list[WinnerView]]:
    """The record has only each seat's total. Among those who were paid, the cards tell whose pot this was."""
    rivals = [seat for seat in contenders if hand.seats[seat].won] or contenders  # the winner may cash out
    known = all(len(hand.seats[seat].cards) == 2 for seat in rivals)
    if len(contenders) == 1 or not known or len(hand.board) < BOARD_SIZE[-1]:
        # Whoever was paid with the least in the pot can have won no later pot, and so won this one.
        least = min(hand.seats[seat].put_in - hand.seats[seat].ante for seat in rivals)
        shortest = [seat for seat in rivals if hand.seats[seat].put_in - hand.seats[seat].ante == least]
        return [[WinnerView(seat=seat, holding=None) for seat in shortest]]
    by_board = [{seat: hand_rank(hand.seats[seat].cards + board) for seat in rivals} for board in hand.boards]
    return [
        [
            WinnerView(seat=seat, holding=describe_rank(rank) if hand.seats[seat].shown else None)
            for seat, rank in ranks.items()
            if rank == max(ranks.values())
        ]
        for ranks in by_board
    ]
