"""Hands of any site as PokerStars text, which most study tools read."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from datetime import UTC
from decimal import Decimal
from itertools import pairwise
from typing import Any

import numpy as np

from tellwise.cards.card import CARD_NAMES, Card
from tellwise.cards.evaluator import hand_rank
from tellwise.formats.stars_note import format_note
from tellwise.formats.times import EASTERN
from tellwise.game.batch import EPOCH
from tellwise.game.hand import BOARD_SIZE, Action, Hand, Move, Street, Structure

_SIGNS = {"USD": "$", "EUR": "€", "GBP": "£", "INR": "₹"}
_LIMITS = {Structure.NO_LIMIT: "No Limit", Structure.POT_LIMIT: "Pot Limit", Structure.FIXED_LIMIT: "Limit"}
_RUNS = ("FIRST", "SECOND", "THIRD", "FOURTH")
_TABLE_SIZES = (2, 6, 9, 10, 12)
_NUMERALS = (
    (100, "C"),
    (90, "XC"),
    (50, "L"),
    (40, "XL"),
    (10, "X"),
    (9, "IX"),
    (5, "V"),
    (4, "IV"),
    (1, "I"),
)


def format_pokerstars(hand: Hand) -> str:
    """Return a finished hand's text, with the blank lines that end it."""
    writer = _Writer(hand)
    note = format_note(hand, writer.as_read(), writer.number, cashed_out=writer.cashed_out)
    return "\n".join(writer.lines()) + note + "\n\n\n\n"


class _Writer:
    def __init__(self, hand: Hand) -> None:
        self.hand = hand
        self.decimals = hand.decimals if hand.decimals == 2 else 0
        """PokerStars has whole chips and cents. Any other unit is written as its chips."""
        money = hand.currency and not hand.tournament and self.decimals
        self.currency = (hand.currency if hand.currency in _SIGNS else "USD") if money else ""
        self.names = _plain_names([seat.name for seat in hand.seats])
        self.numbers = _seat_numbers(hand)
        self.hand_id = _digits(hand.hand_id)
        self.tournament_id = _digits(hand.tournament_id or hand.table) if hand.tournament else ""
        self.blinds = _blind_seats(hand)
        self.cashed_out = _cashed_out(hand)
        self.wins = [
            [0 if at in self.cashed_out else won for at, won in enumerate(run)] for run in _wins_by_run(hand)
        ]

    def as_read(self) -> dict[str, Any]:
        """What a reader makes of the first lines."""
        hand = self.hand
        unsigned_zoom = hand.fast_fold and not (hand.tournament or self.currency)
        plain = hand.structure != Structure.FIXED_LIMIT and not hand.tournament
        full = "BB" in self.blinds and hand.seats[self.blinds["BB"]].blind == hand.big_blind == hand.min_bet
        halved = hand.seats[self.blinds.get("SB", 0)].blind == hand.small_blind
        return {
            "hand_id": self.hand_id,
            "tournament_id": self.tournament_id,
            "currency": self.currency,
            "decimals": self.decimals,
            "time": hand.time or EPOCH,
            "play_money": hand.play_money or unsigned_zoom,
            **({} if plain or (full and halved) else {"small_blind": None, "big_blind": None}),
        }

    def number(self, chips: int) -> str:
        return f"{Decimal(chips).scaleb(-self.decimals):f}".removesuffix(".00")

    def money(self, chips: int) -> str:
        return _SIGNS.get(self.currency, "") + self.number(chips)

    def lines(self) -> Iterator[str]:
        hand = self.hand
        yield from self.head()
        yield from self.posts()
        yield "*** HOLE CARDS ***"
        for name, seat in zip(self.names, hand.seats, strict=True):
            if seat.hero and seat.cards:
                yield f"Dealt to {name} {_cards(seat.cards)}"
        street, level = 0, hand.bring_in
        for action in hand.actions:
            if action.street > street:
                yield from self.deals(street, action.street)
                street, level = action.street, 0
            yield self.action(action, level)
            level = max(level, action.to)
        yield from self.uncalled()
        yield from self.deals(street, Street.RIVER)
        yield from self.showdown()
        yield from self.summary()

    def head(self) -> Iterator[str]:
        hand = self.hand
        limit = hand.structure == Structure.FIXED_LIMIT
        stakes = "/".join(
            map(self.money, (hand.min_bet, hand.big_bet) if limit else (hand.small_blind, hand.big_blind))
        )
        stakes += f" - {self.money(hand.cap)} Cap - " if hand.cap else ""
        stakes = f"({f'{stakes} {self.currency}'.strip()})"
        game, zoom = f"Hold'em {_LIMITS[hand.structure]}", "Zoom " * hand.fast_fold
        if hand.tournament:
            event = f"{zoom}Tournament #{self.tournament_id},  {game} - Level {_roman(hand.level or 1)}"
            title = f"PokerStars Hand #{self.hand_id}: {event}"
        else:
            title = f"PokerStars {zoom}Hand #{self.hand_id}:  {game}"
        utc, eastern = (
            f"{(hand.time or EPOCH).astimezone(zone):%Y/%m/%d %H:%M:%S}" for zone in (UTC, EASTERN)
        )
        yield f"{title} {stakes} - {utc} UTC [{eastern} ET]"
        most = max(self.numbers)
        size = (
            hand.table_size if hand.table_size >= most else min(each for each in _TABLE_SIZES if each >= most)
        )
        table = " ".join(hand.table.split())[:200] or hand.site
        play = " (Play Money)" * hand.play_money
        yield f"Table '{table}' {size}-max{play} Seat #{self.numbers[-1]} is the button"
        for at in self.by_number():
            seat = hand.seats[at]
            bounty = f", ${seat.bounty / 100:.2f} bounty" if seat.bounty else ""
            yield f"Seat {self.numbers[at]}: {self.names[at]} ({self.money(seat.stack)} in chips{bounty})"

    def by_number(self) -> list[int]:
        return sorted(range(len(self.numbers)), key=self.numbers.__getitem__)

    def posts(self) -> Iterator[str]:
        hand, seats = self.hand, self.hand.seats

        def post(at: int, what: str, chips: int, total: int) -> str:
            all_in = " and is all-in" * (total == seats[at].stack)
            return f"{self.names[at]}: posts {what} {self.money(chips)}{all_in}"

        for at in self.by_number():
            if seats[at].ante:
                yield post(at, "the ante", seats[at].ante, seats[at].ante)
        regular = {
            self.blinds[name]: what for name, what in (("SB", "small"), ("BB", "big")) if name in self.blinds
        }
        for at in [*regular, *(at for at in range(len(seats)) if at not in regular)]:
            seat = seats[at]
            total = seat.ante + seat.dead_blind + seat.blind
            if at not in regular and seat.dead_blind and seat.blind == hand.big_blind:
                yield post(at, "small & big blinds", seat.dead_blind + seat.blind, total)
                regular[at] = "both"
            elif seat.blind:
                straddle = at not in regular and seat.blind > hand.big_blind
                yield post(
                    at, "straddle" if straddle else f"{regular.get(at, 'big')} blind", seat.blind, total
                )
        for at, seat in enumerate(seats):  # a small blind that comes after the big one is dead
            if seat.dead_blind and regular.get(at) != "both":
                yield post(at, "small blind", seat.dead_blind, 0)

    def action(self, action: Action, level: int) -> str:
        words = {
            Move.CHECK: "checks",
            Move.CALL: f"calls {self.money(action.paid)}",
            Move.BET: f"bets {self.money(action.paid)}",
            Move.RAISE: f"raises {self.money(action.to - level)} to {self.money(action.to)}",
        }.get(action.move, "folds")
        return f"{self.names[action.seat]}: {words}{' and is all-in' * bool(action.all_in and action.paid)}"

    def uncalled(self) -> Iterator[str]:
        for at, seat in enumerate(self.hand.seats if self.hand.exact else ()):
            paid = sum(action.paid for action in self.hand.actions if action.seat == at)
            if back := seat.ante + seat.dead_blind + seat.blind + paid - seat.put_in:
                yield f"Uncalled bet ({self.money(back)}) returned to {self.names[at]}"

    def deals(self, dealt: int, street: int) -> Iterator[str]:
        """Deal the streets after ``dealt``: those that all boards share, then the rest board by board."""
        boards = self.hand.boards
        due = [each for each in range(dealt + 1, street + 1) if len(boards[0]) >= BOARD_SIZE[each]]
        shared = [each for each in due if len({board[: BOARD_SIZE[each]] for board in boards}) == 1]
        own = [
            (f"{_RUNS[run]} ", board, each) for run, board in enumerate(boards) for each in due[len(shared) :]
        ]
        for run, board, each in [("", boards[0], each) for each in shared] + own:
            old, new = board[: BOARD_SIZE[each - 1]], board[BOARD_SIZE[each - 1] : BOARD_SIZE[each]]
            yield f"*** {run}{Street(each).name} *** {f'{_cards(old)} ' if old else ''}{_cards(new)}"

    def showdown(self) -> Iterator[str]:
        hand = self.hand
        for run, wins in enumerate(self.wins):
            if any(seat.showdown for seat in hand.seats):
                yield f"*** {f'{_RUNS[run]} ' * (len(self.wins) > 1)}SHOW DOWN ***"
            for name, seat in zip(self.names, hand.seats, strict=True):
                if seat.shown and seat.cards:
                    yield f"{name}: shows {_cards(seat.cards)}"
                elif seat.showdown and not seat.won:
                    yield f"{name}: mucks hand"
            for name, won in zip(self.names, wins, strict=True):
                if won:
                    yield f"{name} collected {self.money(won)} from pot"
        for at in self.cashed_out:  # a hand keeps the amount after the fee
            paid = self.money(hand.seats[at].won + hand.seats[at].side_money)
            yield f"{self.names[at]} cashed out the hand for {paid} | Cash Out Fee {self.money(0)}"

    def summary(self) -> Iterator[str]:
        hand = self.hand
        pot = sum(seat.put_in for seat in hand.seats) + hand.house_added
        yield "*** SUMMARY ***"
        yield f"Total pot {self.money(pot)} | Rake {self.money(hand.rake + hand.fees)}"
        if len(self.wins) > 1:
            yield f"Hand was run {('twice', 'three times', 'four times')[len(self.wins) - 2]}"
        for run, board in enumerate(hand.boards):
            if board:
                yield f"{f'{_RUNS[run]} ' * (len(hand.boards) > 1)}Board {_cards(board)}"
        roles = {len(hand.seats) - 1: " (button)"}
        for name, what in (("SB", " (small blind)"), ("BB", " (big blind)")):
            if name in self.blinds:
                roles[self.blinds[name]] = roles.get(self.blinds[name], "") + what
        for at in self.by_number():
            yield f"Seat {self.numbers[at]}: {self.names[at]}{roles.get(at, '')} {self.fate(at)}"

    def fate(self, at: int) -> str:
        seat = self.hand.seats[at]
        for action in self.hand.actions:
            if action.seat == at and action.move in (Move.FOLD, Move.LEAVE):
                return (
                    f"folded on the {action.street.name.title()}" if action.street else "folded before Flop"
                )
        wins, sold = [run[at] for run in self.wins], " (cashed out)" * (at in self.cashed_out)
        if seat.showdown and seat.cards and (seat.shown or seat.won):
            fates = (f"won ({self.money(won)})" if won else "lost" for won in wins)
            return f"showed {_cards(seat.cards)} and {', and '.join(fates)}{sold}"
        if any(wins):
            return f"collected ({self.money(sum(wins))})"
        return f"mucked {_cards(seat.cards) if seat.cards else ''}".strip() + sold


def _cashed_out(hand: Hand) -> list[int]:
    """The seats whom the site paid a settled sum at the showdown, whether as a cash-out or as insurance."""
    with_the_site = hand.house_kept or sum(seat.side_money for seat in hand.seats)
    return [
        at
        for at, seat in enumerate(hand.seats if with_the_site and not hand.tournament else ())
        if seat.showdown and seat.side_money and seat.won + seat.side_money > 0
    ]


def _wins_by_run(hand: Hand) -> list[list[int]]:
    """Split what each seat won over the boards, in proportion to the pots that its cards win on each."""
    seats = hand.seats
    if len(hand.boards) == 1 or not any(seat.showdown for seat in seats):
        return [[seat.won for seat in seats]]
    shares = np.full((len(hand.boards), len(seats)), 1e-9)  # a winner with unknown cards wins evenly
    levels = sorted({0, *(seat.put_in for seat in seats if seat.showdown)})
    for run, board in enumerate(hand.boards):
        ranks = [hand_rank((*seat.cards, *board)) if len(seat.cards) == 2 else -1 for seat in seats]
        for low, high in pairwise(levels):
            pot = sum(min(seat.put_in, high) - min(seat.put_in, low) for seat in seats)
            rivals = [at for at, seat in enumerate(seats) if seat.showdown and seat.put_in >= high]
            winners = [at for at in rivals if ranks[at] == max(ranks[each] for each in rivals)]
            shares[run, winners] += pot / len(winners)
    so_far = np.rint(shares.cumsum(axis=0) / shares.sum(axis=0) * [seat.won for seat in seats]).astype(
        np.int64
    )
    so_far[-1] = [seat.won for seat in seats]
    wins: list[list[int]] = np.diff(so_far, axis=0, prepend=0).tolist()
    return wins


def _blind_seats(hand: Hand) -> dict[str, int]:
    blinds = {name: at for at, name in enumerate(hand.positions) if name in ("SB", "BB")}
    if len(hand.seats) == 2:
        blinds.setdefault("SB", 1 - blinds["BB"])
    elif [seat.blind for seat in hand.seats[:3]] == [0, hand.small_blind, hand.big_blind]:
        return {"SB": 1, "BB": 2}  # the blinds have passed over a newcomer beside the button
    return blinds


def _cards(cards: Sequence[Card]) -> str:
    return f"[{' '.join(CARD_NAMES[card] for card in cards)}]"


def _digits(text: str) -> str:
    """Other programs take only a number. ``RC123`` keeps its digits, and any other id becomes a hash."""
    if plain := re.fullmatch(r"[A-Za-z_]{0,9}([0-9]{1,18})", text):
        return plain[1]
    return str(10**14 + int(hashlib.sha256(text.encode()).hexdigest(), 16) % (9 * 10**14))


def _plain_names(names: list[str]) -> list[str]:
    """Put each name on one short line, and keep them distinct."""
    plain = [re.sub(r"[\x00-\x1f\x7f\x85\xa0\u2028\u2029]", " ", name).strip()[:76] or "?" for name in names]
    return [f"{name} #{at + 1}" if plain.count(name) > 1 else name for at, name in enumerate(plain)]


def _seat_numbers(hand: Hand) -> list[int]:
    """Keep the site's numbers where they go round the table and fit it. Else keep what order they have."""
    numbers = [seat.number for seat in hand.seats]
    drops = sum(number >= after for number, after in zip(numbers, [*numbers[1:], numbers[0]], strict=True))
    if drops != 1 or min(numbers) < 1:
        return list(range(1, len(numbers) + 1))
    if max(numbers) > (hand.table_size or _TABLE_SIZES[-1]):
        return [sorted(numbers).index(number) + 1 for number in numbers]
    return numbers


def _roman(number: int) -> str:
    text = ""
    for value, numeral in _NUMERALS:
        count, number = divmod(number, value)
        text += numeral * count
    return text
