"""Which game, and which betting structure, a site's description of a table names."""

import re

from tellwise.game.hand import Structure

_GAMES = re.compile(
    r"(?:6\+|six plus|short ?deck|swap|super|double|triple|royal|fusion) ?(?:texas )?hold ?['’`]?em"
    r"|hold ?['’`]?em ?(?:6\+|six plus|short ?deck|hi[-/ ]?lo)"
    r"|(?P<holdem>hold ?['’`]?em|\b[nfp]?lhe?\b)"
    r"|omaha|\bplo|\bnlo\b|short ?deck|stud|razz|\bdraw\b|badugi|lowball|courchevel|fusion|irish|pineapple",
    re.IGNORECASE,
)
_FLOP_GAMES = {
    name: re.compile(words, re.IGNORECASE)
    for name, words in {
        "omaha": "omaha|[pn]lo|courchevel",
        "short deck": r"6\+|six plus|short",
        "pineapple": "pineapple|irish",
        "fusion": "fusion",
        "other": "hold",
    }.items()
}
_HI_LO = re.compile(r"hi(?:gh)?[-/ ]?lo|h/l|8 or better|(?:plo|omaha)[ /]?8", re.IGNORECASE)
_STRUCTURES = re.compile(
    r"(?P<NO_LIMIT>no[- ]?limit|\bNL(?:HE?)?\b)|(?P<POT_LIMIT>pot[- ]?limit|\bPL(?:HE?)?\b)"
    r"|(?P<FIXED_LIMIT>limit|\bFL(?:HE?)?\b|\bLHE\b)",
    re.IGNORECASE,
)


def find_variant(description: str) -> str | None:
    """Name the last game as ``Draft.variant`` does. None unless it has a flop and is bet as hold'em is.

    A tournament's title, before the game, may name any.
    """
    games = list(_GAMES.finditer(description))
    if not games or games[-1]["holdem"]:
        return "" if games else None
    name = next((name for name, words in _FLOP_GAMES.items() if words.search(games[-1][0])), None)
    split = name and _HI_LO.search(description, games[-1].start())
    return f"{name} hi/lo" if split else name


def find_structure(description: str) -> Structure | None:
    """Return the last betting structure that is named."""
    names = [found.lastgroup for found in _STRUCTURES.finditer(description) if found.lastgroup]
    return Structure[names[-1]] if names else None
