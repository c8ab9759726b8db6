"""PartyPoker and its skins, e-mailed histories, and the exports of trackers that imitate it."""

import re

from tellwise.formats.events import BUY_IN, LEVEL
from tellwise.formats.games import find_structure
from tellwise.formats.grammar import ignore
from tellwise.formats.sites.keys import site_key
from tellwise.formats.sites.party_layout import STAKES, SUM, PartyTranscript
from tellwise.formats.times import find_time
from tellwise.formats.transcript import Transcript
from tellwise.game.draft import ALL_IN, UNKNOWN, SeatDraft
from tellwise.game.hand import MAX_CHIPS, Move, Structure

_NO_ID = "1111111111"
_SOURCE = re.compile(r"\*\*\*\*\* \(([\w ]+)\)")
_TOURNAMENT = re.compile(r"Trny:|Tourney|Buy-in")
_TABLE = re.compile(r"Table (.*?) ?(?:\( ?(?:Real|Play) Money ?\).*)?")
_JOINS = re.compile(r"\n(.{1,80}) has joined the table")
# The client for the Mac runs the lines of a split pot together.
_SECOND_WIN = re.compile(r" from the (?:main |side )?pot[\w ,-]{0,100}\.(?=.{1,80} wins )")
_SEAT_NAME = re.compile(r"Player\d+")


class PartyPoker(PartyTranscript):
    SITE = "partypoker"
    START = re.compile(r"\*\*\*\*\* Hand History [Ff]or Game (\w{1,40})")
    EVENT = (
        r"(?:Trny: ?|Tournament #)(?P<id>\d+)",
        rf"{BUY_IN} Buy-in",
        rf"\(Buyin {BUY_IN}",
        r"\nTable +(?P<name>.*?) ?\(\d+\)",
        LEVEL,
    )
    OUTCOMES = (
        r"(?:Player )?(?P<player>.+?) (?P<out>finished) in (?P<place>\d[\d, ]*)"
        r"(?:place and received (?P<prize>.+))?",
    )
    ante = 0

    def follow(self, text: str) -> None:
        self.newcomers = {name: SeatDraft(name, MAX_CHIPS) for name in _JOINS.findall(text)}
        super().follow(_SECOND_WIN.sub("\\g<0>\n", text).replace(" is sitting out", " is sitting out\n"))
        if self.draft.big_blind:
            self.stakes_are_bets()
        else:
            self.stakes_from_posts()
        self._seat_newcomers()
        self._allow_for_rounding()
        if self.draft.tournament and not any(seat.blind for seat in self.draft.seats):
            self._post_unlisted()

    def read_header(self, title: str, game: str, table: str) -> None:
        draft = self.draft
        game, _, time = game.rpartition(" - ")
        self.set_game(game)
        if find_structure(game) is None:
            draft.structure = Structure.FIXED_LIMIT
        draft.time = find_time(time)
        draft.table = named[1] if (named := _TABLE.fullmatch(table)) else ""
        draft.tournament, draft.fast_fold = bool(_TOURNAMENT.search(game)), "fastforward" in game + table
        draft.won_includes_uncalled = True
        draft.play_money = "Play Money" in table
        self.exported = "Game Table" in game
        self.set_currency(game + (" $" if self.exported and "Real Money" in table else ""))
        if stakes := STAKES.search(game):
            self.set_stakes(*stakes.groups())
        if source := _SOURCE.search(title):
            draft.site = site_key(source[1]) or draft.site
        if draft.hand_id == _NO_ID:
            draft.hand_id = f"{draft.time:%Y%m%d%H%M%S}-{draft.table}"

    def read_seats(self, text: str) -> str:
        """Also admit those who join as the hand starts. They may play with no seat, or a stack of 0."""
        rest = super().read_seats(text)
        for name in self.newcomers.keys() & self.seats.keys():
            self.seats[name].stack = self.seats[name].stack or MAX_CHIPS
        self.newcomers = {name: seat for name, seat in self.newcomers.items() if name not in self.seats}
        self.seats |= self.newcomers
        return rest

    def _seat_newcomers(self) -> None:
        draft = self.draft
        acting = list(dict.fromkeys(action[0] for action in draft.actions))
        if any(seat.blind or seat in acting for seat in self.newcomers.values()):
            blinds = [seat for seat in (self.small_blind, self.big_blind) if seat]
            everyone = list(dict.fromkeys([*blinds, *acting]))
            draft.seats, draft.button = everyone[::-1] if len(everyone) == 2 else everyone, None
            draft.seats += [seat for seat in self.seats.values() if seat not in everyone]

    def _post_unlisted(self) -> None:
        """Post the blinds, which older tournament histories leave out, and the antes if they do too."""
        draft = self.draft
        acted = {action[0] for action in draft.actions}
        seats = sorted(draft.seats, key=lambda seat: seat.number <= (draft.button or 0))
        # Someone just moved to the table sits out; anyone else who never acts has a walk or is all-in.
        if len(seats) > 2 and seats[0] not in acted and seats[0].stack > draft.small_blind + self.ante:
            del seats[0]
        blinds = [draft.small_blind, draft.big_blind]
        if len(seats) == 2:
            seats.reverse()
        elif len(seats) > 2 and draft.actions and draft.actions[0][:2] == (seats[1], 0):
            del blinds[0]  # the second seat opens, so the small blind is dead
        for seat in seats:
            seat.ante = seat.ante or min(self.ante, seat.stack)
        for seat, blind in zip(seats, blinds, strict=False):
            seat.blind = min(blind, seat.stack - seat.ante)

    def _allow_for_rounding(self) -> None:
        """Wagers in the millions are written to about seven digits. The summary has the true totals."""
        draft = self.draft
        stated = [seat for seat in draft.seats if seat.put_in != UNKNOWN]
        if any(0 < abs(self.paid_by(seat) - seat.put_in) <= seat.put_in // 10**6 for seat in stated):
            draft.exact = False
            last = {action[0]: index for index, action in enumerate(draft.actions)}
            for index, (seat, street, move, _, _) in enumerate(draft.actions):
                all_in = seat.put_in == seat.stack and index == last[seat]
                if all_in or move == Move.CALL:
                    draft.actions[index] = (seat, street, ALL_IN if all_in else move, UNKNOWN, UNKNOWN)

    def finish(self) -> None:
        super().finish()
        others = [seat for seat in self.draft.seats if not seat.hero]
        if self.exported and all(_SEAT_NAME.fullmatch(seat.name) for seat in others):
            for seat in others:
                seat.anonymous = True

    def is_chatter(self, line: str) -> bool:
        return any(line.startswith(name + ": ") for name in self.seats) or " finished in " in line

    def post_small_blind_live(self, seat: SeatDraft, amount: str) -> None:
        self.small_blind = self.small_blind or seat
        self.post_live(seat, amount)

    def raise_adding(self, seat: SeatDraft, added: str, total: str) -> None:
        self.draft.actions.append((seat, self.street, Move.RAISE, self.chips[total], self.chips[added]))

    def settle(self, seat: SeatDraft, bet: str | None, won: str | None, lost: str | None, cards: str) -> None:
        seat.put_in, seat.won = self.chips[bet or lost or "0"], self.chips[won or "0"] - seat.side_money
        if cards:
            self.show(seat, cards)

    def charge(self, rake: str | None) -> None:
        self.draft.rake = self.chips[rake] if rake else UNKNOWN

    def set_level(self, low: str, high: str, ante: str | None) -> None:
        self.set_stakes(low, high)
        self.ante = self.chips[ante or "0"]

    PHRASES = PartyTranscript.PHRASES.extended(
        {
            r"Forward Folds\.?": Transcript.fold,
            "is all-In" + SUM: Transcript.go_all_in,
            "raises {amount} to {amount}": raise_adding,
            "posts small blind" + SUM: post_small_blind_live,
            r"posts big blind \+ dead" + SUM: Transcript.post_both,
            # Something must follow the number, or the line may have been cut off in it.
            "wins {amount}(?:(?<=[A-Z]{3})| chips| from .*| chips from .*)": Transcript.collect,
            "(?:Cashed out )?balance .+?, (?:bet {amount}, collected {amount}, (?:net|lost) |lost {amount})"
            r"(?![.,]?\d)[^\[]*(?:{cards}.*)?": settle,
            "Cashout Amount is {amount}": Transcript.cash_out,
            "Cash-out Premium .*|opted for cash-out|probabili?ty is .*": ignore,
            r"is all-In\.|balance .*, (?:sits out|didn't bet).*": ignore,
        }
    )
    LINES = PartyTranscript.LINES.extended(
        {
            "Main Pot: .*?(?:Rake: {amount})?": charge,
            r"(?:Blinds|Blinds-Antes|Stakes) ?\({amount}/{amount}(?: ?- ?{amount})?\)": set_level,
            "Creating (?:Main|Side) Pot .*": ignore,
        }
    )


recognises = PartyPoker.recognises
read = PartyPoker.read
