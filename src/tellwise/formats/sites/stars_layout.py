"""The layout of a PokerStars history, which several other sites imitate."""

import re
from datetime import UTC, tzinfo
from typing import ClassVar, NamedTuple

from tellwise.errors import InputError
from tellwise.formats.amounts import AMOUNT
from tellwise.formats.events import BUY_IN, LEVEL, hundredths
from tellwise.formats.grammar import Grammar, Memo, ignore
from tellwise.formats.limits import LONGEST_LINE
from tellwise.formats.skips import UnreadableError
from tellwise.formats.times import find_time
from tellwise.formats.transcript import Transcript
from tellwise.game.draft import UNKNOWN, Draft, SeatDraft

ALL_IN = r"(?:,? and is all[- ]in| ALLIN| and has reached the .+ cap)?"
"""What may trail any wager."""
UNCALLED = r"Uncalled bet \({amount}\) returned to (.+)"

_RUNS = {"first": 0, "second": 1, "third": 2, "fourth": 3}
_DATE = re.compile(r"[ \[](?=\d{4}[-/.]\d\d?[-/.]\d)")
_STAKES = re.compile(
    rf"(?:\((?: |Button Blind )?|(?<=Limit), )({AMOUNT})(?: ?/ ?| - Ante )({AMOUNT})"
    rf"(?: - ({AMOUNT}) Cap)?[^)]*\)"
)
_TABLE = re.compile(
    r"(?:Table:? (?:ID )?)?['‘]?(.*?)(?:['’](?:\(\d+\))?)?"
    r"(?: (\d\d?)-max)?(?: \([a-z ]+\))? *Seat #(\d\d?) ",
    re.I,
)
_CHARGE = re.compile(rf"\| *([A-Za-z][A-Za-z ]*?):? ({AMOUNT})")
_POT_PARTS = ("main pot", "side pot", "stp")
_TOTAL = re.compile(rf"\nTotal pot:? ({AMOUNT})?(.{{0,{LONGEST_LINE}}})")
_WON = re.compile(rf"\nSeat (\d\d?): .* (?:and won|collected) \(?({AMOUNT})")
_BOUNTY = re.compile(rf"\nSeat (\d\d?): .*, ({AMOUNT}) [Bb]ounty\)")
_TOURNAMENT = re.compile(r"Tournament (?:#|\"|\(|')")
_KNOWN_CARDS = re.compile(r"\nSeat (\d\d?): .* (showed|mucked) \[([^\]\n]*)\]")
_NEWS = (
    r"joins the table at seat #\d+|leaves the table|is (?:dis)?connected|has returned|has timed out[a-z ]*"
    r"|sits out|is sitting out|will be allowed to play after the button|was removed from the table[a-z ]*"
)


class Header(NamedTuple):
    game: str
    low: str
    high: str
    cap: str | None
    stakes: str


class StarsTranscript(Transcript):
    """A first line with game, stakes and time; the table; the seats; the play; a summary."""

    ZONE: ClassVar[tzinfo | None] = UTC
    """Of a time that names none. None is the user's own."""
    FAST_FOLD: ClassVar[tuple[str, ...]] = ()
    """Words in the first two lines that mark a fast-fold game."""
    ONCE = "*** SUMMARY ***"
    SEAT = re.compile(r"\nSeat (\d\d?): (.{1,80}) \(([^()\n]{1,40}?) (?i:in chips).*")
    AFTER_NAME = ": "
    EVENT: ClassVar[tuple[str, ...]] = (
        rf"Tournament (?:\((?P<name>.*)\))?#(?P<id>\d+)(?:, {BUY_IN}(?= ))?",
        r"(?P<name>Spin & Go)",
        LEVEL,
    )
    OUTCOMES = (
        r"(?P<player>.+) (?P<out>finished) the tournament(?: in (?P<place>\d+)\w\w place)?"
        r"(?: and received (?P<prize>.+))?",
        r"(?P<player>.+) (?P<won>(?P<out>wins)) the tournament(?: and receives (?P<prize>.+) - )?",
        r"(?P<player>.+) wins an? (?:'(?P<ticket>.+)' ticket|(?P<seat>entry to tournament.*))",
        rf"(?P<player>.+) (?:wins|split) (?:the )?(?P<bounty>{AMOUNT}) (?:bounty )?for .*elimina",
        r"(?P<player>.+) (?:re-buys|takes the add-on) and receives \d+ chips for (?P<rebuy>.+)",
    )

    def __init__(self, draft: Draft, *, fractions: bool) -> None:
        super().__init__(draft, fractions=fractions)
        self.collected: dict[SeatDraft, int] = {}
        self.cashed_out: list[SeatDraft] = []
        self.total_pot = ""
        draft.won_includes_uncalled = UNKNOWN

    def follow(self, text: str) -> None:
        play, _, summary = text.partition(self.ONCE)
        first, _, play = play.partition("\n")
        table, _, play = play.lstrip().partition("\n")
        self.table_line = table[:LONGEST_LINE]
        self.read_header(first[:LONGEST_LINE])
        if "\nHand cancelled" in play:
            self.cancel()
        bounties = _BOUNTY.findall("\n" + play) if "ounty)" in play else ()
        play = self.read_seats("\n" + play)
        for number, amount in bounties:
            for seat in self.draft.seats:
                seat.bounty = hundredths(amount) if seat.number == int(number) else seat.bounty
        if not summary:
            raise UnreadableError("incomplete", "The hand stops before its summary.")
        self.read_table(self.table_line)
        self.draft.fast_fold = any(map((first + table).__contains__, self.FAST_FOLD))
        self.read_lines(play)
        self.read_summary(summary)
        self.stakes_are_bets()
        for seat in self.cashed_out:
            seat.won -= self.collected.pop(seat, 0)

    def read_header(self, line: str) -> None:
        draft = self.draft
        description, *times = _DATE.split(line.partition(draft.hand_id)[2])
        header = _HEADERS[description]
        self.set_game(header.game)
        if not header.stakes or not times:
            raise InputError("The first line lacks the stakes or the date, which starts with its year.")
        draft.tournament |= _TOURNAMENT.search(line) is not None
        self.set_stakes(header.low, header.high, currency_in=header.stakes)
        draft.play_money = "(play money)" in self.table_line.lower()
        draft.cap = self.chips[header.cap] if header.cap else 0
        # Of two times, the second is in the site's own zone, whose name is never ambiguous.
        # Only UTC is better, as it has no hour that comes twice in autumn.
        draft.time = find_time(times[0] if " UTC" in times[0] else times[-1], zone=self.ZONE)

    def read_table(self, line: str) -> None:
        self.draft.table, self.draft.table_size, self.draft.button = _TABLES[line]

    def read_summary(self, text: str) -> None:
        draft = self.draft
        if (total := _TOTAL.search(text)) is None:
            raise UnreadableError("incomplete", "The summary stops before the total pot.")
        self.total_pot, rest = total[1] or "0", text[total.end() :]
        for name, amount in _CHARGES[total[2]]:
            if name.lower() == "rake":
                draft.rake = self.chips[amount]
            elif name.lower() not in _POT_PARTS:
                draft.fees += self.chips[amount]
        if self.has_unpaid_pot():
            self._pay_from_summary(rest)
        if "ed [" in rest:
            numbered = {seat.number: seat for seat in draft.seats}
            for number, verb, cards in _KNOWN_CARDS.findall(rest):
                if seat := numbered.get(int(number)):
                    self.hold(seat, cards)
                    # Some sites say "showed" of every hand that the hero wins.
                    seat.shown |= verb == "showed" and seat not in self.dealt

    def has_unpaid_pot(self) -> bool:
        """Whether only the summary says who won, as in the output of some converters."""
        return not self.collected and not self.cashed_out

    def _pay_from_summary(self, text: str) -> None:
        unpaid = {seat.number: seat for seat in self.draft.seats if seat not in self.collected}
        for number, amount in _WON.findall(text):
            if seat := unpaid.get(int(number)):
                self.collect_pot(seat, amount)

    def deal_run(self, run: str | None, street: str, cards: str) -> None:
        self.deal(street, cards, _RUNS[run.lower()] if run else None)

    def deal_numbered_run(self, street: str, run: str, cards: str) -> None:
        self.deal(street, cards, int(run) - 1)

    def raise_by_to(self, seat: SeatDraft, _by: str, amount: str) -> None:
        self.raise_to(seat, amount)

    def collect_pot(self, seat: SeatDraft, amount: str) -> None:
        self.collect(seat, amount)
        self.collected[seat] = self.collected.get(seat, 0) + self.chips[amount]

    def cash_out(self, seat: SeatDraft, amount: str) -> None:
        super().cash_out(seat, amount)
        self.cashed_out.append(seat)

    PHRASES = Grammar(
        {
            "folds": Transcript.fold,
            "checks": Transcript.check,
            "calls {amount}" + ALL_IN: Transcript.call,
            "bets {amount}" + ALL_IN: Transcript.bet,
            "raises {amount} to {amount}" + ALL_IN: raise_by_to,
            r"collected {amount} from (?:the )?(?:main |side )?pot(?:[- ]\d+)?(?: ?\(\w+\))?": collect_pot,
            "shows {cards}.*": Transcript.show,
            "folds {cards}": Transcript.fold_showing,
            "posts (?:the )?small blind {amount}" + ALL_IN: Transcript.post_small_blind,
            "posts (?:the )?big blind {amount}" + ALL_IN: Transcript.post_big_blind,
            "posts (?:the )?ante {amount}" + ALL_IN: Transcript.post_ante,
            "posts button blind {amount}" + ALL_IN: Transcript.post_big_blind,
            "posts small & big blinds {amount}" + ALL_IN: Transcript.post_both,
            "raises {amount},? and is all[- ]in": lambda self, seat, _: self.shove(seat),
            "(?:posts )?straddle {amount}" + ALL_IN: Transcript.straddle_to,
            r"cashed out (?:the )?hand for {amount}(?: \| Cash Out Fee .*)?": cash_out,
            "doesn't show hand|mucks hand|is sitting out|sits out|Table deposit .*": ignore,
        }
    )
    LINES = Grammar(
        {
            r"\*\*\* (?:(FIRST|SECOND|THIRD|FOURTH) )?(FLOP|TURN|RIVER) \*\*\*:? *(\[.*\])": deal_run,
            r"\*\*\* (FLOP|TURN|RIVER) ([1-4]) \*\*\* *(\[.*\])": deal_numbered_run,
            UNCALLED: Transcript.give_back_to,
            "Dealt to (.+) {cards}.*": Transcript.deal_to,
            r"Dealt to .*|\*\*\* [A-Z -]+ \*\*\*|": ignore,
            f'.+ (?:{_NEWS}|said, ".*)': ignore,
        }
    )


def _parse_header(description: str) -> Header:
    *_, stakes = None, *_STAKES.finditer(description)
    if stakes is None:
        return Header(description, "", "", None, "")
    return Header(description[: stakes.start()], stakes[1], stakes[2], stakes[3], stakes[0])


def _parse_table(line: str) -> tuple[str, int, int]:
    found = _TABLE.match(line)
    if found is None:
        raise InputError("The second line does not name the table and the button.")
    return found[1], int(found[2] or 0), int(found[3])


_HEADERS = Memo(_parse_header)
_TABLES = Memo(_parse_table)
_CHARGES = Memo(_CHARGE.findall)
