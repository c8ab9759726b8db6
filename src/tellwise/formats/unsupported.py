"""Files from poker sites that hold no hands that Tellwise can read. Each gets a skip that says why."""

import re
from collections.abc import Iterator

from tellwise.formats.limits import OPENING
from tellwise.formats.skips import IN_ENGLISH
from tellwise.game.draft import Draft, Skip

_SUMMARY = re.compile(r"Tournament summary|^(?:PokerStars )?Tournament #\d+, .*\s+Buy-in", re.I | re.M)
_OTHER_SUMMARY = (
    "This tournament summary cannot be read. Those of PokerStars, Winamax and GGPoker can, in English."
)
_LEDGER = re.compile(r"player_nickname\W{1,3}player_id", re.IGNORECASE)
_SITE = re.compile(r"PokerStars|Winamax|888|PartyPoker|Покер|扑克|ポーカー", re.IGNORECASE)
_HAND_NUMBER = re.compile(r"\d{7}")
_CLOCK = re.compile(r"\d:\d\d:\d\d")
_SEAT_LINE = re.compile(r"^(?!Seat )\D{1,12}\d\d?\D{0,6} ?[:：].{1,80}[(（].{0,20}\d", re.MULTILINE)
_PLAY = re.compile(
    r"^\*\*\* (?:HOLE CARDS|FLOP|SUMMARY) \*\*\*|^\*\* Dealing |: posts (?:small|big) blind", re.M
)


def recognises(text: str) -> bool:
    return _explain(text[:OPENING]) is not None


def read(text: str, *, file_name: str = "") -> Iterator[Draft | Skip]:
    """Yield the reason why the file cannot be read."""
    if skip := _explain(text[:OPENING]):
        yield skip


def _explain(opening: str) -> Skip | None:
    if _SUMMARY.search(opening):
        return Skip("no_hands", _OTHER_SUMMARY, line=1)
    if _LEDGER.search(opening):
        return Skip("no_hands", "This is a PokerNow ledger, which holds no hands. Download the log.", line=1)
    titled = any(
        _SITE.search(line) and _HAND_NUMBER.search(line) for line in opening.split("\n")
    ) and _CLOCK.search(opening)
    if titled and len(_SEAT_LINE.findall(opening)) >= 2:
        return Skip("other_language", f"This hand history is in another language. {IN_ENGLISH}", line=1)
    if _PLAY.search(opening):
        return Skip("incomplete", "This looks like a hand, but no first line names a known site.", line=1)
    return None
