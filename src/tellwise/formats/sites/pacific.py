"""888poker, once Pacific Poker, and its skins."""

import re

from tellwise.cards.card import Card
from tellwise.errors import InputError
from tellwise.formats.card_text import read_cards
from tellwise.formats.events import BUY_IN
from tellwise.formats.sites.party_layout import STAKES, SUM, PartyTranscript
from tellwise.formats.times import find_time
from tellwise.formats.transcript import Transcript
from tellwise.game.draft import UNKNOWN, SeatDraft

_TABLE = re.compile(r"(?:Table )?(.*?)(?: (\d\d?) Max)?(?: \([A-Za-z ]+\))?")
# The Russian, Swedish and German clients translate the cards, and nothing else.
_RANKS = {"Т": "A", "К": "K", "Д": "Q", "В": "J", "E": "A", "D": "Q", "Kn": "J", "B": "J"}
_SUITS = {"Kreuz": "c", "Karo": "d", "Herz": "h", "Pik": "s"}
_CARD = re.compile(rf"\b({'|'.join(_RANKS)}|10|[2-9TJQKA]) ?({'|'.join(_SUITS)}|[cdhs])\b")
# Where running it twice is on offer, each payment names its run, even if there was only one.
_RUNOUT = re.compile(r"\n(?:First|Second) runout ")


class Pacific(PartyTranscript):
    SITE = "888"
    START = re.compile(r"\*\*\*\*\*? \w[\w. -]{1,40} Hand History for Game (\d{1,30})")
    EVENT = (rf"\nTournament #(?P<id>\d+) +{BUY_IN}?", r"(?P<name>BLAST) Hand History")

    def follow(self, text: str) -> None:
        super().follow(_RUNOUT.sub("\n", text))

    @staticmethod
    def cards_in(text: str) -> list[Card]:
        return read_cards(
            _CARD.sub(lambda card: _RANKS.get(card[1], card[1]) + _SUITS.get(card[2], card[2]), text)
        )

    def read_header(self, title: str, game: str, table: str) -> None:
        draft = self.draft
        game, _, time = game.partition(" - ***")
        self.set_game(game)
        stakes, named = STAKES.match(game), _TABLE.fullmatch(table)
        if not stakes or not named:
            raise InputError("The second line does not give the blinds.")
        draft.table, draft.table_size = named[1], int(named[2] or 0)
        draft.tournament, draft.fast_fold = table.startswith("Tournament"), "snap" in (title + game).lower()
        draft.won_includes_uncalled = UNKNOWN
        draft.time = find_time(time, zone=None) if time.strip() else None
        draft.play_money = "(Practice" in table or "(Play Money" in table
        self.set_stakes(*stakes.groups(), currency_in="play" if draft.play_money else stakes[2])

    def post_dead_and_live(self, seat: SeatDraft, dead: str, live: str) -> None:
        self.post_dead(seat, dead)
        self.post_live(seat, live)

    PHRASES = PartyTranscript.PHRASES.extended(
        {
            "collected" + SUM: Transcript.collect,
            r"posts dead blind \[{amount} \+ {amount}\]": post_dead_and_live,
            "posts dead blind" + SUM: Transcript.post_dead,
        }
    )


recognises = Pacific.recognises
read = Pacific.read
