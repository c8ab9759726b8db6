"""The text in which PokerTracker exports the hands of networks that write none of their own.

A hand keeps its network's site key and number, so it is known when the network's own file comes too.
"""

import re
from collections.abc import Iterator

from tellwise.cards.card import Card
from tellwise.errors import InputError
from tellwise.formats.amounts import AMOUNT, UNIT
from tellwise.formats.card_text import read_cards, read_suit_first
from tellwise.formats.events import BUY_IN
from tellwise.formats.grammar import Grammar, Handler, ignore
from tellwise.formats.limits import LONGEST_LINE
from tellwise.formats.sites.stars_layout import ALL_IN
from tellwise.formats.skips import UnreadableError
from tellwise.formats.times import find_time
from tellwise.formats.transcript import Transcript
from tellwise.game.draft import UNKNOWN, Draft, SeatDraft, Skip
from tellwise.game.hand import Move, Structure

_STAKES = re.compile(rf"(?<![\d/])({AMOUNT}) ?[/|] ?({AMOUNT})(?![\d/])")
_DATE = re.compile(r" (?=\d{4}[-/]\d\d[-/]|\d\d/\d\d/\d{4})")
_MONTH_FIRST = re.compile(r"^(\d\d)/(\d\d)/(\d{4})")
_TABLE = re.compile(r"\nTable (.*?)(?:, Seats (\d\d?))?(?: \(Tournament: .*)? *\n")
_DEALER = re.compile(r"\nSeat (\d\d?): .*\) DEALER")
_STREETS: dict[str, Handler] = {
    r"\*\*\* (FLOP|TURN|RIVER) \*\*\* *(\[.*\])": Transcript.deal,
    "Dealt to (.+) {cards}": Transcript.deal_to,
    r"\*\*\* [A-Z ]+ \*\*\*|": ignore,
}


class _Export(Transcript):
    """What the layouts share: no fixed end, and blinds that a tournament's first line leaves out."""

    ONCE = "*** SUMMARY ***"

    def finish(self) -> None:
        draft = self.draft
        if not any(seat.won for seat in draft.seats):
            raise UnreadableError("incomplete", "The hand stops before anyone is paid.")
        if not draft.big_blind or draft.structure == Structure.FIXED_LIMIT:
            self.stakes_from_posts()
        if draft.button is None and (blind := self.small_blind or self.big_blind):  # a dead button
            draft.button = blind.number - 1
        super().finish()

    def post_to_come_in(self, seat: SeatDraft, amount: str) -> None:
        """Post the big blind, or else what a newcomer posts, which may include a dead small blind."""
        if self.big_blind and self.chips[amount] > self.big_blind.blind > 0 and not self.draft.tournament:
            self.post_both(seat, amount)
        else:
            self.post_big_blind(seat, amount)

    def charge(self, rake: str) -> None:
        self.draft.rake = self.chips[rake]


class IPoker(_Export):
    SITE = "ipoker"
    START = re.compile(r"GAME #(?<!\wGAME #)(?<!\w GAME #)(\d{1,30})(?=[: ])")
    SEAT = re.compile(r"\nSeat (\d\d?): (.{1,80}) \(([^()\n]{1,40}?) in chips.*")
    AFTER_NAME = ": "
    EVENT = (rf"(?P<id>\d+) \(Tournament: (?P<name>.*?)(?:, \d+)? Buy-In: {BUY_IN}?",)
    cards_in = staticmethod(read_suit_first)

    def follow(self, text: str) -> None:
        draft = self.draft
        first = text.partition("\n")[0]
        game, *time = _DATE.split(first[:LONGEST_LINE].partition(draft.hand_id)[2])
        self.set_game(re.sub(r"\bL\b", "Limit", game))
        if not time or (table := _TABLE.search(text, 0, 2 * LONGEST_LINE)) is None:
            raise InputError("The first lines lack the time or the table.")
        draft.time = find_time(_MONTH_FIRST.sub(r"\3/\1/\2", time[0]).replace("/GMT", ""))
        draft.table, draft.table_size = table[1], int(table[2] or 0)
        draft.tournament, draft.fast_fold = "Tournament" in game, draft.table.startswith("Speed")
        if stakes := _STAKES.search(game):
            self.set_stakes(*stakes.groups())
        draft.button = int(dealer[1]) if (dealer := _DEALER.search(text)) else None
        draft.won_includes_uncalled = UNKNOWN
        self.read_lines(self.read_seats(text[table.end() - 1 :]))

    def wager(self, seat: SeatDraft, amount: str) -> None:
        """Bet or raise by what is added. Early versions give an all-in as the stack at the hand's start."""
        if self.chips[amount] == seat.stack:
            self.shove(seat)
        else:
            self.bet(seat, amount)

    PHRASES = Grammar(
        {
            "Fold": Transcript.fold,
            "Check": Transcript.check,
            "Call {amount}": Transcript.call,
            "(?:Bet|Raise) {amount}": wager,
            r"Raise (?:\(NF\)|to) {amount}": Transcript.raise_to,
            "Allin .*": Transcript.shove,
            "Post SB (?:Allin )?{amount}": Transcript.post_small_blind,
            "Post BB (?:Allin )?{amount}": _Export.post_to_come_in,
            "Post Ante (?:Allin )?{amount}": Transcript.post_ante,
            "Post DB (?:Allin )?{amount}": Transcript.post_both,
            "Shows {cards}.*": Transcript.show,
            "Mucks {cards}.*": Transcript.hold,
            "wins {amount}": Transcript.collect,
            r"wins {amount} \(uncalled\)": Transcript.give_back,
        }
    )
    LINES = Grammar({**_STREETS, "Total pot .+ Rake {amount}": _Export.charge})


class Merge(IPoker):
    SITE = "merge"
    START = re.compile(r"(?:MERGE_GAME|Merge Game) #(\d[\d-]{0,30})")
    cards_in = staticmethod(read_cards)

    def follow(self, text: str) -> None:
        super().follow(text)
        if "Version:" not in text[:LONGEST_LINE]:
            self.draft.won_includes_uncalled = True

    def post_dead_blind(self, seat: SeatDraft, amount: str) -> None:
        """A small blind that is posted alone, out of turn, counts towards the call."""
        (self.post_both if self.chips[amount] > self.draft.big_blind else self.post_live)(seat, amount)

    PHRASES = IPoker.PHRASES.extended(
        {
            "(?:Bet|Raise) {amount}": Transcript.raise_to,
            "Post DB (?:Allin )?{amount}": post_dead_blind,
        }
    )


class Everest(_Export):
    SITE = "everest"
    START = re.compile(r"EverestPoker Game #(\d{1,30}):")
    SEAT = re.compile(rf"\nSeat (\d\d?): (.{{1,80}}) \(({AMOUNT})\) *(?=\n)")
    EVENT = (r"Tourney ID: (?P<id>\d+)",)
    _HEADER = re.compile(rf".*?Table (.*) - ({AMOUNT})/({AMOUNT}) - (.*?) - (\d\d?:.*)")

    def follow(self, text: str) -> None:
        draft = self.draft
        if (header := self._HEADER.match(text, 0, LONGEST_LINE)) is None:
            raise InputError("The first line lacks the table, the stakes, the game or the time.")
        draft.table, low, high, game, time = header.groups()
        self.set_game(game)
        draft.time, draft.tournament = find_time(time), "Tourney ID" in header[0]
        self.set_stakes(low, high)
        self.read_lines(self.read_seats(text[header.end() :]))

    def place_button(self, number: str) -> None:
        self.draft.button = int(number)

    PHRASES = Grammar(
        {
            "folds": Transcript.fold,
            "checks": Transcript.check,
            "calls {amount}" + ALL_IN: Transcript.call,
            "bets {amount}" + ALL_IN: Transcript.bet,
            "raises to {amount}" + ALL_IN: Transcript.raise_to,
            "posts the small blind of {amount}" + ALL_IN: Transcript.post_small_blind,
            "posts the big blind of {amount}" + ALL_IN: Transcript.post_big_blind,
            "posts the ante of {amount}" + ALL_IN: Transcript.post_ante,
            "posts the dead blind of {amount}" + ALL_IN: Transcript.post_both,
            "posts {amount}" + ALL_IN: Transcript.post_live,
            "shows {cards}": Transcript.show,
            "mucked {cards}": Transcript.hold,
            "collects {amount}": Transcript.collect,
        }
    )
    LINES = Grammar(
        {
            **_STREETS,
            r"The button is in seat #(\d\d?)": place_button,
            "Uncalled bet of {amount} returned to (.+)": Transcript.give_back_to,
        }
    )


class Microgaming(_Export):
    SITE = "microgaming"
    START = re.compile(r"\*\* (?:Game ID|Hand #) (\d{1,30})(?: Version:\d+)? starting - ")
    ONCE = " starting - "
    SEAT = Everest.SEAT
    EVENT = (r"\n\*\* (?P<name>.*)\((?P<id>\d+)\):Table",)
    _HEADER = re.compile(r".* starting - (.*)\s+\*\* (.*) \[(.*)\] \((.*)\) (Real|Play)?.*")
    _SITTING = re.compile(rf"\n(?:- )?(.{{1,80}}) sitting in seat (\d\d?) with ({AMOUNT})(.*)")

    def follow(self, text: str) -> None:
        draft = self.draft
        header = self._HEADER.match(text, 0, LONGEST_LINE)
        if header is None or (stakes := _STAKES.match(header[4])) is None:
            raise InputError("The first lines lack the table, the game or the stakes.")
        self.set_game(f"{header[3]} {header[4]}")
        draft.time, draft.table, draft.play_money = find_time(header[1]), header[2], header[5] == "Play"
        seats = self._SITTING.findall(text)
        draft.tournament = not draft.play_money and not any(re.search(UNIT, seat[2]) for seat in seats)
        self.set_stakes(*stakes.groups(), currency_in=seats[0][2] if seats else "")
        draft.button = next((int(number) for _, number, _, rest in seats if "[Dealer]" in rest), None)
        draft.won_includes_uncalled = UNKNOWN
        self.totals = " at end " not in text and "Hand #" not in header[0]
        self.read_lines(self.read_seats(self._SITTING.sub(r"\nSeat \2: \1 (\3)", text[header.end() :])))

    @staticmethod
    def cards_in(text: str) -> list[Card]:
        return read_cards(text.replace(" of ", ""))

    def call(self, seat: SeatDraft, amount: str) -> None:
        """The first layout gives each wager as the total on the street, and later ones as what it adds."""
        if self.totals:
            self.draft.actions.append((seat, self.street, Move.CALL, self.chips[amount], UNKNOWN))
        else:
            super().call(seat, amount)

    def wager(self, seat: SeatDraft, amount: str) -> None:
        (self.raise_to if self.totals else self.bet)(seat, amount)

    PHRASES = Grammar(
        {
            "folded": Transcript.fold,
            "checked": Transcript.check,
            "called - {amount}": call,
            "(?:bet|raised) - {amount}": wager,
            "raised to {amount}": Transcript.raise_to,
            "went all-in - .*": Transcript.shove,
            "posted the small blind - {amount}": Transcript.post_small_blind,
            "posted the big blind - {amount}": Transcript.post_big_blind,
            "posted ante - {amount}": Transcript.post_ante,
            "posted to play - {amount}": Transcript.post_both,
            "shows:(.*)": Transcript.show,
            "mucks:(.*)": Transcript.hold,
            "wins {amount} from .*": Transcript.collect,
        }
    )
    LINES = Grammar(
        {
            r"\*\* Dealing the (flop|turn|river): (.*)": Transcript.deal,
            r"\*\* Dealing cards? to (.+): (.*)": Transcript.deal_to,
            "Rake: {amount}": _Export.charge,
            "End of game .*|": ignore,
        }
    )


_LAYOUTS = (IPoker, Merge, Everest, Microgaming)


def recognises(text: str) -> bool:
    return any(layout.recognises(text) for layout in _LAYOUTS)


def read(text: str, *, file_name: str = "") -> Iterator[Draft | Skip]:
    """Yield a draft or a skip for each hand of a file."""
    return next(layout for layout in _LAYOUTS if layout.recognises(text)).read(text)
