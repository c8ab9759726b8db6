"""The games by name, and a hand of each with nothing played yet."""

import dataclasses
import re
from collections.abc import Sequence

from tellwise.errors import InputError
from tellwise.game.hand import Hand, Structure
from tellwise.game.table import Table

_BIG_BLIND = 100
_SPELLINGS = {
    **dict.fromkeys(("nolimit", "nl"), Structure.NO_LIMIT),
    **dict.fromkeys(("potlimit", "pl"), Structure.POT_LIMIT),
    **dict.fromkeys(("fixedlimit", "limit", "fl"), Structure.FIXED_LIMIT),
}


def game_name(structure: Structure) -> str:
    """Return ``no-limit``, ``pot-limit`` or ``fixed-limit``."""
    return structure.name.lower().replace("_", "-")


def read_game(text: str) -> Structure:
    """Read a game's name in any of its usual spellings."""
    if (structure := _SPELLINGS.get(re.sub(r"[\W_]", "", text.lower()))) is None:
        raise InputError(f"{text!r} is not a game. Use no-limit, pot-limit or fixed-limit.")
    return structure


def fresh_hand(stacks_bb: Sequence[float], structure: Structure, *, site: str) -> Hand:
    """Return a hand with blinds of 0.50 and 1 posted, and no cards."""
    stacks = [round(stack * _BIG_BLIND) for stack in stacks_bb]
    table = Table.deal(stacks, small_blind=_BIG_BLIND // 2, big_blind=_BIG_BLIND, structure=structure)
    return dataclasses.replace(table.spot(), site=site, decimals=2)
