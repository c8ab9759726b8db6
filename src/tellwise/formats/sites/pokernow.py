"""The log that PokerNow offers as CSV: a row an event, the newest first."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from typing import ClassVar, NamedTuple

from tellwise.errors import InputError
from tellwise.formats import structured
from tellwise.formats.card_text import read_cards
from tellwise.formats.grammar import Grammar
from tellwise.formats.limits import OPENING
from tellwise.formats.skips import UnreadableError
from tellwise.formats.times import find_time
from tellwise.formats.transcript import Transcript
from tellwise.game.draft import UNKNOWN, Draft, SeatDraft, Skip
from tellwise.game.hand import Move

STARTS_IN_A_HAND = "The log starts in the middle of a hand."
ENDS_IN_A_HAND = "The log ends in the middle of this hand."
"""Libraries store these two sentences, and nights tell by them where a log was cut."""

_COLUMN = r"""[ "']*(?:entry|at|order)[ "']*"""
_HEADER = re.compile(rf"^[,;\t]*{_COLUMN}([,;\t|])(?:.*\1)?{_COLUMN}(?:\1.*)?$", re.MULTILINE | re.IGNORECASE)
_START = re.compile(
    r"-- starting hand #(\d+)(?: +\(id: (\w+)\))?(.*?)(?:\(dealer: \"(.*)\"\)|\(dead button\))"
)
_STACK = re.compile(r'#(\d\d?) "(.+?)" \(([0-9][0-9.,]*)\)(?= \| #|$)')
_SHOWS = re.compile(r'"(.+)" shows a (.+)\.')
_BLIND_CHANGE = re.compile(r"The game's (small|big) blind was changed from \S+ to ([0-9.,]*[0-9])")
_TOURNAMENT = ("is in the tournament with a stack", "will start to play in this table")
_FIRST_POST = re.compile(r'" posts a (small|big) blind of ([0-9.,]*[0-9])$')
_GARBLED_SUIT = re.compile(r"(?:Your hand is |Flop: +\[)(?:10|[2-9JQKA])[^\scdhsCDHS]")
_OWN_CARDS = "Your hand is "
_HANDS_TO_STAKES = 20
_ALL_IN = "(?: and go all in)?"


class _Row(NamedTuple):
    entry: str
    at: str
    order: str
    line: int


@dataclass(slots=True)
class _Log:
    """What holds from hand to hand."""

    table: str
    tournament: bool
    heroes: set[str]
    blinds: dict[str, str] = field(default_factory=dict)
    """As last stated. A hand's own posts may be short or dead."""


def recognises(text: str) -> bool:
    header = _HEADER.search(text, 0, OPENING)
    return header is not None and "entry" in header[0].lower()


def read(text: str, *, file_name: str = "") -> Iterator[Draft | Skip]:
    """Read a log. Its name, ``poker_now_log_ID.csv``, gives the table's."""
    if not any(map(text.__contains__, "♣♦♥♠")) and (garbled := _GARBLED_SUIT.search(text)):
        detail = "The suits are garbled, as by a spreadsheet. Import the log as it was downloaded, in UTF-8."
        yield Skip("bad_cards", detail, line=1 + text.count("\n", 0, garbled.start()))
        return
    try:
        before, *hands = _split_hands(_rows(text))
    except (csv.Error, InputError) as error:
        yield Skip("malformed", f"The CSV is damaged: {error}", line=1)
        return
    table = re.search(r"poker_now_log_([\w-]+)[^/\\]*$", file_name)
    log = _Log(table[1] if table else "", any(map(text.__contains__, _TOURNAMENT)), _find_heroes(hands))
    # A log may open with a bomb pot or a short blind, which do not tell the stakes.
    for row in chain(*hands[:_HANDS_TO_STAKES]):
        if post := _FIRST_POST.search(row.entry):
            log.blinds.setdefault(post[1], post[2])
    if end := next((row for row in before if row.entry.startswith("-- ending hand")), None):
        yield Skip("incomplete", STARTS_IN_A_HAND, line=end.line)
    for earlier, rows in zip([before, *hands], hands, strict=False):
        for row in earlier:
            if row.entry.startswith("The game's") and (change := _BLIND_CHANGE.match(row.entry)):
                log.blinds[change[1]] = change[2]
        yield structured.draft_or_skip(partial(_draft, rows, log), rows[0].line)


def _rows(text: str) -> list[_Row]:
    """Return the rows, oldest first."""
    header = _HEADER.search(text, 0, OPENING)
    if header is None:
        raise InputError("The header entry,at,order is missing.")
    above = text.count("\n", 0, header.start())
    reader = csv.reader(text[header.start() :].split("\n"), delimiter=header[1], skipinitialspace=True)
    names = [name.strip(" '").lower() for name in next(reader)]
    if not {"entry", "at"} <= set(names):
        raise InputError("A log needs the columns entry and at.")
    entry, at = names.index("entry"), names.index("at")
    order = names.index("order") if "order" in names else at
    width = max(entry, at, order) + 1
    rows = [
        _Row(cells[entry].strip(), cells[at], cells[order].strip(), above + reader.line_num)
        for cells in reader
        if len(cells) >= width and cells[entry].strip().lower() not in ("", "entry")
    ]
    if len({len(row.order) if row.order.isdecimal() else -row.line for row in rows}) == 1:
        return sorted(
            dict(zip((row[:3] for row in rows), rows, strict=True)).values(), key=lambda row: row.order
        )
    # A spreadsheet has rounded the numbers. The stacks come just after the start of their hand.
    first = next((row.entry for row in rows if row.entry.startswith(("-- starting", "Player stacks"))), "")
    return rows if first.startswith("--") else rows[::-1]


def _split_hands(rows: list[_Row]) -> list[list[_Row]]:
    """Cut before each start, since cards may be shown after the end. The first part is of no hand."""
    parts: list[list[_Row]] = [[]]
    for row in rows:
        if row.entry.startswith("-- starting hand"):
            parts.append([])
        parts[-1].append(row)
    return parts


def _find_heroes(hands: list[list[_Row]]) -> set[str]:
    """The log gives "your" cards but not your name. Whoever shows those cards, in any hand, is you."""
    heroes: set[str] = set()
    others: set[str] = set()
    always_there: set[str] | None = None
    for rows in hands:
        own = next((row.entry[len(_OWN_CARDS) :] for row in rows if row.entry.startswith(_OWN_CARDS)), None)
        for row in rows if own else ():
            if row.entry.startswith("Player stacks"):
                seated = {name for _, name, _ in _STACK.findall(row.entry)}
                always_there = seated if always_there is None else always_there & seated
            elif own and " shows a " in row.entry and (shows := _SHOWS.fullmatch(row.entry)):
                cards = shows[2].split(", ")
                if all(card[-1:] in "♣♦♥♠cdhs" for card in cards):
                    (heroes if set(cards) <= set(own.split(", ")) else others).add(shows[1])
    unrefuted = (always_there or set()) - others
    return heroes or (unrefuted if len(unrefuted) == 1 else set())


def _draft(rows: list[_Row], log: _Log) -> Draft:
    start = _START.match(rows[0].entry)
    if start is None:
        raise InputError(f"This is not the start of a hand: {rows[0].entry[:80]}")
    number, hand_id, game, dealer = start.groups()
    stacks = next((row.entry for row in rows if row.entry.startswith("Player stacks")), "")
    seated = _STACK.findall(stacks)
    draft = Draft(site="pokernow", hand_id=hand_id, table=log.table, tournament=log.tournament, rake=0)
    hand = _Hand(draft, log, fractions=any("." in stack for _, _, stack in seated))
    hand.set_game(game.strip() or "Hold'em")  # the earliest logs name no game, and knew no other
    try:
        if not seated or len(seated) != stacks.count('" ('):
            raise UnreadableError("incomplete", "The players' stacks are missing.")
        draft.time = find_time(rows[0].at)
        draft.hand_id = hand_id or structured.content_id(number, f"{draft.time:%Y%m%d%H%M}", seated)
        draft.seats = [SeatDraft(name, hand.chips[stack], int(at)) for at, name, stack in seated]
        hand.seats = {f'"{seat.name}': seat for seat in draft.seats}
        hand.read_lines("\n".join(row.entry for row in rows[1:]))
        hand.close(dealer)
    except InputError as error:
        raise hand.reason_for(error) from None
    return draft


def _screen_name(name: str) -> str:
    return name.rpartition(" @ ")[0]


class _Hand(Transcript):
    """The entries of one hand, which read like the lines of a text history."""

    AFTER_NAME = '" '
    PHRASES: ClassVar[Grammar]
    LINES: ClassVar[Grammar]

    def __init__(self, draft: Draft, log: _Log, *, fractions: bool) -> None:
        super().__init__(draft, fractions=fractions)
        self.log = log
        self.blinds: list[SeatDraft] = []
        self.own_cards = ""
        self.ended = False

    def is_chatter(self, line: str) -> bool:
        return not line.startswith('"')

    def post_blind(self, seat: SeatDraft, kind: str, amount: str, all_in: str | None) -> None:
        self.post_live(seat, amount)
        self.blinds.append(seat)
        if not all_in or kind not in self.log.blinds:
            self.log.blinds[kind] = amount

    def post_bomb(self, seat: SeatDraft, amount: str) -> None:
        self.post_ante(seat, amount)
        self.draft.bomb_pot = True

    def call_to(self, seat: SeatDraft, amount: str) -> None:
        self.draft.actions.append((seat, self.street, Move.CALL, self.chips[amount], UNKNOWN))

    def deal_run(self, street: str, second: str | None, cards: str) -> None:
        self.deal(street, cards, 1 if second else 0)

    def return_bet(self, amount: str, name: str) -> None:
        self.give_back(self.seat(f'"{name}'), amount)

    def change_id(self, name: str) -> None:
        """A player who logs in during a hand plays on under a new id."""
        namesakes = [seat for seat in self.draft.seats if _screen_name(seat.name) == _screen_name(name)]
        if len(namesakes) == 1:
            self.seats.setdefault(f'"{name}', namesakes[0])

    def note_own_cards(self, cards: str) -> None:
        self.own_cards = cards

    def end(self) -> None:
        if self.ended:
            raise UnreadableError("incomplete", "The start of the next hand is missing.")
        self.ended = True

    def _first_after_dead_button(self) -> SeatDraft:
        """This is the first blind, unless a newcomer sat down between it and the button."""
        seats, blind = self.draft.seats, self.blinds[0]
        opener = next((action[0] for action in self.draft.actions if action[1] > 0), None)
        before = seats[seats.index(blind) - 1]
        return before if opener is before and before.blind and before not in self.blinds else blind

    def close(self, dealer: str | None) -> None:
        draft = self.draft
        if not self.ended and not any(seat.won for seat in draft.seats):
            raise UnreadableError("incomplete", ENDS_IN_A_HAND)
        draft.big_blind = self.chips[self.log.blinds.get("big", "0")] or max(
            seat.ante for seat in draft.seats
        )
        draft.small_blind = self.chips[self.log.blinds.get("small", "0")] or draft.big_blind // 2
        if button := self.seats.get(f'"{dealer}'):
            draft.button = button.number
        elif self.blinds:
            draft.button = self._first_after_dead_button().number - 1
        elif draft.actions:  # a bomb pot has no blinds, and its betting starts after the button
            draft.button = draft.actions[0][0].number - 1
        heroes = [seat for seat in draft.seats if seat.name in self.log.heroes]
        if len(heroes) == 1 and (own := read_cards(self.own_cards)) and set(heroes[0].cards) <= set(own):
            heroes[0].cards, heroes[0].hero = own, True


_Hand.PHRASES = Grammar(
    {
        "folds": _Hand.fold,
        "checks": _Hand.check,
        f"calls {{amount}}{_ALL_IN}": _Hand.call_to,
        f"(?:bets|raises to) {{amount}}{_ALL_IN}": _Hand.raise_to,
        "posts a (small|big) blind of {amount}( and go all in)?": _Hand.post_blind,
        f"posts an ante of {{amount}}{_ALL_IN}": _Hand.post_ante,
        f"posts a straddle of {{amount}}{_ALL_IN}": _Hand.straddle_to,
        f"posts a miss(?:ed|ing) small blind of {{amount}}{_ALL_IN}": _Hand.post_dead,
        f"posts a miss(?:ed|ing) big blind of {{amount}}{_ALL_IN}": _Hand.straddle_to,
        rf"(?:posts a bet of|bets|calls) {{amount}}{_ALL_IN} \(bomb pot bet\){_ALL_IN}": _Hand.post_bomb,
        r"shows a (.+)\.": _Hand.show,
        "collected {amount} from pot.*": _Hand.collect,
        "collected {amount} from .*bounty.*": _Hand.receive,
        "paid {amount} for .*bounty.*": _Hand.pay,
    }
)
_Hand.LINES = Grammar(
    {
        r"(flop|turn|river)( \(second (?:run|board)\))?:.*\[(.+)\]": _Hand.deal_run,
        'uncalled bet of {amount} returned to "(.+)"': _Hand.return_bet,
        'the player "(.+)" changed the ID from .*': _Hand.change_id,
        "your hand is (.+)": _Hand.note_own_cards,
        "-- ending hand.*": _Hand.end,
    }
)
