"""Ignition, Bovada and Bodog: anonymous tables, whose histories give every player's cards."""

import re

from tellwise.errors import InputError
from tellwise.formats.amounts import AMOUNT
from tellwise.formats.card_text import read_cards
from tellwise.formats.events import BUY_IN, LEVEL
from tellwise.formats.grammar import Grammar, ignore
from tellwise.formats.limits import LONGEST_LINE
from tellwise.formats.skips import UnreadableError
from tellwise.formats.times import EASTERN, find_time
from tellwise.formats.transcript import Transcript
from tellwise.game.draft import UNKNOWN, SeatDraft
from tellwise.game.hand import MAX_SEATS, Structure

HERO = "Hero"
_POSITIONS = ("Small Blind", "Big Blind", "UTG", *(f"UTG+{n}" for n in range(1, MAX_SEATS)), "Dealer")
_ME = re.compile(r"\nSeat \d+: ?(.{1,20}?) +\[ME\]")
_TABLE = re.compile(r"(?:Tournament #\S+ )?(?:TBL|ID)#\d+")
_LEVEL = re.compile(rf"Level \d+ \(({AMOUNT})/({AMOUNT})\)")
_BOARD = re.compile(r"\nBoard \[(.*?)\]")
_RAKE = re.compile(rf"\| (Rake|Jackpot) \(({AMOUNT})\)")
_SHORT_POST = re.compile(r"\n(.{1,20}) : All-in ")
# The server sometimes logs an action several times over.
_REPEATS = re.compile(
    r"(\n.{1,20} : (?:Ante|B|Call|Raises|All-in|Fold|Return|Small|Hand .esult ).*)(?:\n*\1(?=\n))+"
)
_WHY = r"(?: ?\([a-z -]+\))?"  # a timeout, a disconnection and the like


class Ignition(Transcript):
    """Players are named by position, so all are anonymous but the hero, who is called ``HERO``."""

    SITE = "ignition"
    START = re.compile(r"(?:Ignition|Bovada|Bodog)[\w. ]{0,12} Hand #([A-Z]?\d{1,30})")
    ONCE = "*** SUMMARY ***"
    SEAT = re.compile(r"\nSeat (\d{1,6}): ?(.{1,20}) \(([^()\n]{1,40}) (?i:in chips).*")
    AFTER_NAME = " : "
    EVENT = (r"Tournament #(?P<id>\S+)", f"Buyin: {BUY_IN}", LEVEL)
    OUTCOMES = (
        r"(?P<player>.+?) +\[ME\] : (?:(?P<out>Ranking) (?P<place>\d+)"
        r"|Prize .*\[(?P<prize>.+)\]|BOUNTY PRIZE \[(?P<bounty>.+)\]|(?P<unpriced>Rebuyin|Addon))",
    )

    def follow(self, text: str) -> None:
        draft = self.draft
        hero = _ME.search(text)
        first, _, text = text.replace("  [ME]", "").replace(" [ME]", "").partition("\n")
        play, summarised, summary = ("\n" + text).partition(self.ONCE)
        self._read_header(first[:LONGEST_LINE], play)
        play = self.read_seats(play)
        if not summarised:
            raise UnreadableError("incomplete", "The hand stops before its summary.")
        self._order_seats()
        if "*** FLOP ***" not in play:  # some versions mark no streets
            self.street = UNKNOWN
        draft.won_includes_uncalled = UNKNOWN  # a walk is paid whole
        posts, _, play = _REPEATS.sub(r"\1", play).partition("*** HOLE CARDS ***")
        self.read_lines(_name_short_posts(posts) + play)
        if not draft.big_blind or draft.structure == Structure.FIXED_LIMIT:
            self.stakes_from_posts()
        if (board := _BOARD.search(summary)) and len(cards := read_cards(board[1])) > len(draft.boards[0]):
            draft.boards[0] = cards
        for name, amount in _RAKE.findall(summary):
            setattr(draft, "rake" if name == "Rake" else "fees", self.chips[amount])
        if hero:
            seat = self.seat(hero[1])
            seat.name, seat.hero, seat.anonymous = HERO, True, False

    def _read_header(self, line: str, play: str) -> None:
        draft = self.draft
        self.set_game(line.partition(draft.hand_id)[2].rpartition(" - ")[0].replace("ZonePoker", ""))
        draft.time = find_time(line, zone=EASTERN)
        draft.table = table[0] if (table := _TABLE.search(line)) else ""
        draft.tournament, draft.fast_fold = "Tournament" in line, "Zone" in line
        if seat := self.SEAT.search(play):
            self.set_currency(seat[3])
            draft.play_money = not (draft.currency or draft.tournament)
        if level := _LEVEL.search(line):
            self.set_stakes(*level.groups())

    def _order_seats(self) -> None:
        """Go by position, since a tournament's seat numbers are those of its entrants."""
        if stranger := self.seats.keys() - _POSITIONS:
            raise InputError(f"{stranger.pop()} is not a position.")
        self.draft.seats = [self.seats[name] for name in _POSITIONS if name in self.seats]
        for seat in self.draft.seats:
            seat.anonymous = True
            seat.number = 0 if self.draft.tournament else seat.number

    def is_chatter(self, line: str) -> bool:
        return "Table deposit" in line or line.startswith(("Table Info:", "Player Info:"))

    def turn_over(self, seat: SeatDraft) -> None:
        seat.shown = True

    PHRASES = Grammar(
        {
            "Card dealt to a spot {cards}": Transcript.hold,
            "Folds?" + _WHY: Transcript.fold,
            "Checks" + _WHY: Transcript.check,
            f"Calls?{_WHY} {{amount}}": Transcript.call,
            f"Bets(?: chip info)?{_WHY} {{amount}}": Transcript.bet,
            rf"(?:Raises{_WHY}|All-in\(raise[a-z-]*\)(?=.* to ))(?: .+ to)? {{amount}}": Transcript.raise_to,
            r"All-in\(raise[a-z-]*\) .*": Transcript.shove,
            f"All-in{_WHY} {{amount}}": Transcript.go_all_in,
            "Return uncalled portion of bet {amount}": Transcript.give_back,
            "Hand result(?:-Side pot)? {amount}": Transcript.collect,
            "(?:Ante/)?Small blind {amount}": Transcript.post_small_blind,
            "Big blind(?:/Bring in)? {amount}": Transcript.post_big_blind,
            "Ante chip {amount}": Transcript.post_ante,
            "Posts chip {amount}": Transcript.post_live,
            "Posts dead chip {amount}": Transcript.post_both,
            r"Showdown \[.*": turn_over,
            "Folds & shows {cards}": Transcript.fold_showing,
            r"Folds & shows \[.*\] Show1 .*": Transcript.fold,
            r"(?:Does not show|Mucks|Showdown\(|Set dealer|Table deposit).*|(?:Enter|Leave)\(Auto\)": ignore,
        }
    )
    LINES = Grammar(
        {
            r"\*\*\* (FLOP|TURN|RIVER) \*\*\* (.*)": Transcript.deal,
            r"(?:Enter|Leave)\(Auto\)|(?:Seat|Table) [a-z -]+|": ignore,
        }
    )


def _name_short_posts(posts: str) -> str:
    """Reword "All-in", which before the deal stands for whichever post the player could not cover."""

    def reword(found: re.Match[str]) -> str:
        name = found[1]
        if "Ante chip" in posts and f"\n{name} : Ante chip" not in posts:
            return f"\n{name} : Ante chip "
        return f"\n{name} : {'Big' if name == 'Big Blind' else 'Small'} blind "

    return _SHORT_POST.sub(reword, posts)


recognises = Ignition.recognises
read = Ignition.read
