"""Any other room or converter that writes the PokerStars layout under its own name."""

import re

from tellwise.formats.sites.keys import site_key
from tellwise.formats.sites.stars_layout import UNCALLED, StarsTranscript
from tellwise.formats.wagers import reread_raises

_FAST_FOLD = ("Rush ", "Zoom ")


class Lookalike(StarsTranscript):
    """The site is the brand in the first line, in lower case and without spaces."""

    SITE = ""
    START = re.compile(r"^((?:[A-Z0-9][\w.]{1,19} ){1,4})(?:Hand|Game) #(\w{1,30}):", re.MULTILINE)
    FAST_FOLD = _FAST_FOLD

    def read_header(self, line: str) -> None:
        super().read_header(line)
        brand = line.partition(" #")[0].split()[:-1]
        self.draft.site = (
            site_key("".join(word for word in brand if word + " " not in _FAST_FOLD)) or "unknown"
        )

    def give_back_to(self, amount: str, name: str) -> None:
        """Run It Once counts its splash as part of an uncalled bet, so the engine must work that out."""
        if not self.draft.house_added:
            super().give_back_to(amount, name)

    LINES = StarsTranscript.LINES.extended(
        {UNCALLED: give_back_to, "STP added: {amount}": StarsTranscript.add_to_pot}
    )

    def finish(self) -> None:
        if self.draft.site == "runitoncepoker":  # deals the hero first, and makes up the others' names
            self.dealt = self.dealt[:1]
            reread_raises(self.draft, self.draft.seats, pot=self.chips[self.total_pot])
            for seat in self.draft.seats:
                seat.anonymous = seat not in self.dealt
        super().finish()


def recognises(text: str) -> bool:
    return Lookalike.recognises(text) and "*** HOLE CARDS ***" in text and " in chips" in text.lower()


read = Lookalike.read
