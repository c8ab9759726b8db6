"""The key under which each site's hands and players are stored."""

import re
import unicodedata

_KEYS = "888 coinpoker ggpoker ignition ipoker partypoker pokernow pokerstars winamax wpn"
SITES = {key: key for key in _KEYS.split()} | {
    "ggnetwork": "ggpoker",
    "natural8": "ggpoker",
    "bovada": "ignition",
    "bodog": "ignition",
    "winningpoker": "wpn",
    "americascardroom": "wpn",
    "pacific": "888",
    "partygaming": "partypoker",
}
"""The key of each site that has a reader of its own, by how its name starts."""


FORMER_KEYS = {"clubgg": "poker"}
"""The key under which the first release stored a site's hands, where that was another."""


def site_key(name: str) -> str:
    """Return the key that the site's own histories get, so that both sources name the same players."""
    plain = re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).lower())
    return next((key for start, key in SITES.items() if plain.startswith(start)), plain[:40])
