"""Betclic's own client, since it left the iPoker network in 2025."""

import re

from tellwise.errors import InputError
from tellwise.formats.amounts import AMOUNT
from tellwise.formats.events import BUY_IN
from tellwise.formats.grammar import Grammar, ignore
from tellwise.formats.sites.stars_layout import ALL_IN
from tellwise.formats.skips import UnreadableError
from tellwise.formats.times import find_time
from tellwise.formats.transcript import Transcript
from tellwise.game.draft import UNKNOWN

_FIELD = re.compile(r"\n([A-Za-z &]{1,20}): (.{0,200}\S)")
_BLINDS = re.compile(rf"({AMOUNT}) ?/ ?({AMOUNT})")
_TAGS = re.compile(r"\nSeat (\d\d?): .*\) \[([A-Za-z ]+)\] *(?=\n)")
_SIZE = re.compile(r"\b(\d\d?)[ -]?max\b", re.IGNORECASE)
_CLOCK = re.compile(r"\n\d\d?:\d\d:\d\d - ")


class Betclic(Transcript):
    SITE = "betclic"
    START = re.compile(
        r"\*\*\* HEADER \*\*\*\s{1,9}Site: Betclic(?s:(?!\*\*\* ).){1,1000}?\nHand ID: (\w{1,40})"
    )
    ONCE = "*** SUMMARY ***"
    SEAT = re.compile(
        rf"\nSeat (\d\d?): (.{{1,80}}) \(({AMOUNT})(?:, [^()\n]*)?\)(?: \[[A-Za-z ]*\])? *(?=\n)"
    )
    AFTER_NAME = ": "
    EVENT = (
        r"\nGame ID: (?P<id>\w+)",
        r"\nGame Name: (?P<name>.+)",
        r"\nGame Mode: (?P<kind>.+)",
        rf"\nBuy In: {BUY_IN}",
        rf"\nPrize pool: (?P<pool>{AMOUNT})",
    )
    OUTCOMES = (r"(?P<player>.+) (?P<out>finished) (?P<place>\d+)\w\w(?: and wins (?P<prize>.+))?",)

    def follow(self, text: str) -> None:
        draft = self.draft
        head, _, play = text.partition("*** PLAYERS ***")
        fields = {name.lower(): value for name, value in _FIELD.findall(head)}
        self._read_header(fields)
        if self.ONCE not in play:
            raise UnreadableError("incomplete", "The hand stops before its summary.")
        tags = {tag: int(number) for number, words in _TAGS.findall(play) for tag in words.split()}
        self.read_lines(_CLOCK.sub("\n", self.read_seats(play)))
        if not (blind := self.small_blind or self.big_blind) and "BTN" not in tags:
            raise InputError("The button is not named.")
        draft.button = tags.get("BTN", blind.number - 1 if blind else 0)
        self.dealt = [seat for seat in draft.seats if seat.number == tags.get("Hero")]

    def _read_header(self, fields: dict[str, str]) -> None:
        draft = self.draft
        self.set_game(fields.get("game type", "Hold'em"))
        if (blinds := _BLINDS.match(fields.get("blinds", ""))) is None:
            raise InputError("The header does not give the blinds.")
        draft.tournament = "buy in" in fields or not fields.get("game mode", "Cash").startswith("Cash")
        self.set_stakes(*blinds.groups())
        draft.time, draft.table = find_time(fields.get("date & time", "")), fields.get("table id", "")
        draft.table_size = int(size[1]) if (size := _SIZE.search(fields.get("game name", ""))) else 0
        draft.rake = self.chips[fields["rake"]] if "rake" in fields else UNKNOWN
        # A bet to which all fold is paid back with the pot. One that is called for less is not.
        draft.won_includes_uncalled = UNKNOWN

    PHRASES = Grammar(
        {
            "Folds": Transcript.fold,
            "Checks": Transcript.check,
            "Calls {amount}" + ALL_IN: Transcript.call,
            "Bets {amount}" + ALL_IN: Transcript.bet,
            "Raises to {amount}" + ALL_IN: Transcript.raise_to,
            "Posts SB {amount}" + ALL_IN: Transcript.post_small_blind,
            "Posts BB {amount}" + ALL_IN: Transcript.post_big_blind,
            "Posts Ante {amount}" + ALL_IN: Transcript.post_ante,
            "(?:Posts )?Straddle {amount}" + ALL_IN: Transcript.straddle_to,
            "{cards}": Transcript.hold,
            "shows {cards}.*": Transcript.show,
            "mucks {cards}.*": Transcript.hold,
            r"wins (?:main|(?:\d+\w\w )?side) pot(?: \d+)? of {amount}(?: with .*)?": Transcript.collect,
            "Sits (?:in|out)|(?:Dis|Re)connected|finished .*": ignore,
        }
    )
    LINES = Grammar(
        {
            r"\*\*\* (FLOP|TURN|RIVER) \*\*\* *(\[.*\])": Transcript.deal,
            r"\*\*\* [A-Z -]+ \*\*\*|-*": ignore,
        }
    )


recognises = Betclic.recognises
read = Betclic.read
