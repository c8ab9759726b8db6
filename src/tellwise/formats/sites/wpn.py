"""The Winning Poker Network (ACR, Black Chip and others), in its current format and that before 2019."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

from tellwise.errors import InputError
from tellwise.formats.amounts import AMOUNT
from tellwise.formats.events import LEVEL
from tellwise.formats.grammar import Grammar, ignore
from tellwise.formats.limits import LONGEST_LINE
from tellwise.formats.sites.stars_layout import ALL_IN, StarsTranscript
from tellwise.formats.skips import UnreadableError
from tellwise.formats.times import find_time
from tellwise.formats.transcript import Transcript
from tellwise.formats.wagers import is_pot_limit
from tellwise.game.draft import Draft, SeatDraft, Skip
from tellwise.game.hand import Structure

_JACKPOT_CENTS = 25
_SEAT = re.compile(rf"\nSeat (\d\d?): (.{{1,80}}) \(({AMOUNT})\)(?:\.| is sitting out)? *(?=\n)")
_BARE_STAKES = re.compile(rf" - ({AMOUNT}/{AMOUNT}) - ")
_OLD_HEAD = re.compile(
    rf"Game started at: (.*)\s+Game ID: \d+ ({AMOUNT})/([\d.,]+) (.*) \((.*)\)\s+"
    r"(?:Seat (\d\d?) is the button)?"
)


def _cap(transcript: Transcript, seat: SeatDraft, amount: str) -> None:
    """Wager up to the cap, which nothing else states."""
    transcript.go_all_in(seat, amount)
    transcript.draft.cap = transcript.paid_by(seat)


class Current(StarsTranscript):
    SITE = "wpn"
    START = re.compile(r"Hand #(\d{1,30}) - ")
    FAST_FOLD = ("Blitz",)
    SEAT = _SEAT
    AFTER_NAME = " "
    EVENT = (r"\d - (?:(?P<name>.*) )?Tournament #(?P<id>\d+)", LEVEL)

    def read_header(self, line: str) -> None:
        super().read_header(_BARE_STAKES.sub(r" (\1) ", line))
        self.draft.rake = 0

    def has_unpaid_pot(self) -> bool:
        """Only the summary pays a pot that was not shown down, unless it came back with an uncalled bet."""
        draft = self.draft
        return sum(self.paid_by(seat) - seat.won for seat in draft.seats) > draft.rake + draft.fees

    PHRASES = StarsTranscript.PHRASES.extended(
        {
            "raises {amount} to {amount}" + ALL_IN: lambda self, seat, added, _: self.bet(seat, added),
            "caps {amount}" + ALL_IN: _cap,
            "posts {amount}" + ALL_IN: Transcript.post_live,
            "posts dead {amount}" + ALL_IN: Transcript.post_both,
            r"collected {amount} from (?:main|side) pot[- (\d)]*": StarsTranscript.collect_pot,
            "does not show|waits for big blind": ignore,
        }
    )
    LINES = StarsTranscript.LINES.extended(
        {r"(?:Main|Side) pot(?:\(\d+\))?(?: \d)? {amount}(?: \|.*)?": ignore}
    )


class Old(Transcript):
    SITE = "wpn"
    START = re.compile(r"Game started at: .{1,40}\s{1,9}Game ID: (\d{1,30})")
    ONCE = "------ Summary ------"
    SEAT = _SEAT

    def follow(self, text: str) -> None:
        draft = self.draft
        head = _OLD_HEAD.match(text, 0, LONGEST_LINE)
        if head is None:
            raise InputError("The first lines do not give the stakes and the game.")
        time, low, high, draft.table, game, button = head.groups()
        self.set_game(game)
        if "\nGame ended at" not in text or not button:
            raise UnreadableError("incomplete", "The hand lacks its button or its last line.")
        draft.time, draft.button, draft.rake = find_time(time, zone=None), int(button), 0
        draft.tournament = re.search(r", Table \d+$", draft.table) is not None
        draft.play_money = draft.table.startswith("PM ")
        self.set_stakes(low, high, currency_in="play" if draft.play_money else "$")
        text = self.read_seats("\n" + text[head.end() :])
        self.read_lines(text.replace("\nPlayer ", "\n").replace("\n*Player ", "\n"))
        if "JP" in draft.table and not draft.fees:  # early versions do not list the jackpot's drop
            unpaid = sum(max(0, seat.put_in) - seat.won for seat in draft.seats) - draft.rake
            draft.fees = unpaid if 0 < unpaid <= _JACKPOT_CENTS else 0
        # The structure is not named, but limit stakes are bets, the smaller of which is the big blind.
        posts = [
            seat.blind for seat in (self.small_blind, self.big_blind) if seat and seat.blind < seat.stack
        ]
        if "(PL" in game or "Pot Limit" in draft.table:
            draft.structure = Structure.POT_LIMIT
        elif self.big_blind and posts and posts[-1] == self.big_blind.blind == draft.small_blind:
            draft.structure = Structure.FIXED_LIMIT
        self.stakes_are_bets()

    def receive_card(self, seat: SeatDraft, card: str) -> None:
        self.deal_to(seat.name, card)

    def settle(self, seat: SeatDraft, shows: str | None, cards: str | None, bets: str, collects: str) -> None:
        self.hold(seat, cards)
        seat.shown = bool(shows)
        seat.put_in, seat.won = self.chips[bets], self.chips[collects]

    def charge(self, rake: str | None, jackpot: str | None) -> None:
        self.draft.rake, self.draft.fees = self.chips[rake or "0"], self.chips[jackpot or "0"]

    PHRASES = Grammar(
        {
            "folds": Transcript.fold,
            "checks": Transcript.check,
            r"calls \({amount}\)": Transcript.call,
            r"(?:bets|raises) \({amount}\)": Transcript.bet,
            r"allin \({amount}\)": Transcript.go_all_in,
            r"caps \({amount}\)": _cap,
            r"has small blind \({amount}\)": Transcript.post_small_blind,
            r"has big blind \({amount}\)": Transcript.post_big_blind,
            r"(?:posts|straddle) \({amount}\)": Transcript.post_live,
            r"posts \({amount}\) as a dead bet": Transcript.post_dead,
            r"(?:posts )?ante \({amount}\)": Transcript.post_ante,
            "received card: {cards}": receive_card,
            r"(?:(shows)|mucks|does not show)[^\[]*?(?:{cards}\)?)?"
            r"\. ?Bets: {amount}\. Collects: {amount}\. .*": settle,
            r"received a card\.|mucks cards|is timed out\.|sitting out|wait BB": ignore,
        }
    )
    LINES = Grammar(
        {
            r"\*\*\* (FLOP|TURN|RIVER) \*\*\*: (.*)": Transcript.deal,
            r"Pot: [\d.,]+?(?:\. Rake {amount})?(?:\. JP fee {amount})?\.?": charge,
            r"Uncalled bet \(.*|Board: .*|Game ended at: .*|": ignore,
        }
    )


def recognises(text: str) -> bool:
    return Old.recognises(text) or Current.recognises(text)


def read(text: str, *, file_name: str = "") -> Iterator[Draft | Skip]:
    """Yield a draft or a skip for each hand of a file."""
    return _with_structures(list(Old.read(text))) if Old.recognises(text) else Current.read(text)


def _with_structures(found: list[Draft | Skip]) -> Iterator[Draft | Skip]:
    """The old format need not name pot limit, which then shows in the wagers of a table."""
    tables = defaultdict[str, list[Draft]](list)
    for each in found:
        if isinstance(each, Draft) and each.structure == Structure.NO_LIMIT:
            tables[each.table].append(each)
    for draft in chain.from_iterable(filter(is_pot_limit, tables.values())):
        draft.structure = Structure.POT_LIMIT
    return iter(found)
