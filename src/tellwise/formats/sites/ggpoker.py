"""GGPoker and the other rooms of its network, as PokerCraft exports them, and ClubGG."""

import contextlib
import re
from collections.abc import Iterator
from datetime import timedelta, timezone, tzinfo
from functools import cache

from tellwise.errors import InputError
from tellwise.formats.events import LEVEL
from tellwise.formats.grammar import ignore
from tellwise.formats.sites.stars_layout import ALL_IN, StarsTranscript
from tellwise.formats.times import find_time
from tellwise.formats.transcript import Transcript
from tellwise.game.draft import Draft, Skip

_NAMED_TIME = re.compile(r"GG(\d{4})(\d\d)(\d\d)-(\d\d)(\d\d)[^/\\]*$")
_HAND_TIME = re.compile(r"\) - (\d{4}/\d\d/\d\d \d\d:\d\d)")
_ZONE_STEP = timedelta(minutes=30)
_FIRST_DEAL = timedelta(minutes=3)
"""The longest wait from the time in a file's name to its first hand. Real files have up to 2 minutes."""


class GGPoker(StarsTranscript):
    SITE = "ggpoker"
    # A word before "Poker" would make it another brand.
    START = re.compile(
        r"Poker Hand #(?<![A-Za-z] Poker Hand #)(?<![A-Za-z]Poker Hand #)"
        r"((?:[A-Z]{0,3}|[a-z]{1,9}_)\d{1,30}):"
    )
    ZONE = None
    FAST_FOLD = ("#RC",)
    EVENT = (
        r"Tournament #(?P<id>\d+), (?P<price>(?P<name>.*)) (?:Hold.?em|Omaha|PLO|Short ?Deck|NLH)",
        r"Tournament #(?P<id>\d+)",
        LEVEL,
    )

    def read_summary(self, text: str) -> None:
        super().read_summary(text)
        draft = self.draft
        if "_" in draft.hand_id:
            draft.site = "clubgg"
        if draft.fees:  # a tax is listed even where it is taken from the account and not from the pot
            taken = self.chips[self.total_pot] - sum(self.collected.values()) - draft.rake
            draft.fees = taken if 0 <= taken < draft.fees else draft.fees

    # Whoever cashes out still collects the pot, and settles the difference on the side.
    PHRASES = StarsTranscript.PHRASES.extended(
        {
            "posts missed blind {amount}" + ALL_IN: Transcript.post_dead,
            r"Pays Cashout Risk \({amount}\)": Transcript.pay,
            r"Receives Cashout \({amount}\)": Transcript.receive,
            r"pays? premium of all-in insurance \({amount}\)": Transcript.pay,
            r"gets? compensation of all-in insurance \({amount}\)": Transcript.receive,
            "Bet & Muck {amount}" + ALL_IN: Transcript.bet,
            "Bet & Muck folds": Transcript.fold,
            "Chooses to EV Cashout|get an all-in insurance .*": ignore,
        }
    )
    LINES = StarsTranscript.LINES.extended({"Cash Drop to Pot ?: total {amount}": Transcript.add_to_pot})


def read(text: str, *, file_name: str = "") -> Iterator[Draft | Skip]:
    return _reader_in(_zone_of(text, file_name)).read(text)


def _zone_of(text: str, file_name: str) -> tzinfo | None:
    """Hands are timed by the user's clock, but the file is named after the first one's minute in UTC."""
    named, first = _NAMED_TIME.search(file_name), min(_HAND_TIME.findall(text), default="")
    if not named:
        return None
    with contextlib.suppress(InputError):
        ahead = find_time(first) - find_time("{}/{}/{} {}:{}".format(*named.groups()))
        if (wait := ahead % _ZONE_STEP) <= _FIRST_DEAL and -12 <= (ahead - wait) / timedelta(hours=1) <= 14:
            return timezone(ahead - wait)
    return None


@cache
def _reader_in(zone: tzinfo | None) -> type[GGPoker]:
    return type("GGPoker", (GGPoker,), {"ZONE": zone})


recognises = GGPoker.recognises
