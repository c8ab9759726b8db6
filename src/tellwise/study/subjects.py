"""The players of a study and their patterns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from tellwise.errors import InputError, NotFoundError
from tellwise.features.thesis import PLAYER_TYPES, Patterns, patterns
from tellwise.game.batch import HandBatch
from tellwise.game.hand import Player
from tellwise.library.library import Library, load_batch
from tellwise.models.classic.learners import BACKPROP
from tellwise.models.classic.trial import chronological_cut

# Their nicknames in the IRC Poker Database, and their hands in the thesis (tables 5.4 and 5.3).
TEST_PLAYERS = {
    "Aries": 1900,
    "Cardwiz2": 861,
    "Cheyenne": 464,
    "cyclops": 2018,
    "shavedleg": 1318,
    "Squidy": 5122,
    "theking": 3037,
}
TUNING_PLAYERS = {
    "beomar": 200,
    "fuzzyfish": 853,
    "OpusX": 721,
    "TKChuck": 1276,
    "TresEquis": 1927,
    "wolfdog99": 1318,
}

MIN_PATTERNS = 20


@dataclass(frozen=True, eq=False)
class Subject:
    """A player under study. All that is known of anybody comes from the hands at this player's tables."""

    player: Player
    hands: HandBatch
    patterns: Patterns
    pool: Patterns
    """The opponents' patterns in the hands before the chronological cut."""

    @classmethod
    def of(cls, player: Player, hands: HandBatch) -> "Subject":
        every = patterns(hands)
        is_own = every.player == hands.players.index(player)
        own = every[is_own]
        if len(own) < MIN_PATTERNS:
            raise InputError(
                f"{player.name} has {len(own)} first actions after the flop in {len(hands):,} hands. "
                f"A study needs at least {MIN_PATTERNS}."
            )
        pool = np.flatnonzero(~is_own & (every.hand < own.hand[chronological_cut(own)]))
        return cls(player, hands, own, every[pool[-BACKPROP.max_patterns :]])

    @property
    def scored(self) -> Patterns:
        """The test patterns of the chronological split."""
        return self.patterns[chronological_cut(self.patterns) :]

    def profile(self) -> dict[str, object]:
        """Return a row of table 5.4, with the frequencies as they stood at the last pattern."""
        last = self.patterns[-1:]
        return {
            "player": self.player.name,
            "hands": len(self.hands),
            "patterns": len(self.patterns),
            "play_frequency": last.input("Playfrequency").item(),
            "bet_frequency": last.input("Betfrequency").item(),
            "type": PLAYER_TYPES[last.player_type.item()],
        }


def load_subjects(
    library: Library,
    players: Sequence[str] | None,
    *,
    default: Mapping[str, int],
    max_hands: int | Sequence[int] | None,
    site: str | None,
) -> list[Subject]:
    """Load each player's first ``max_hands`` hands. Without ``players``, take the thesis's and its counts."""
    names = list(default) if players is None else [players] if isinstance(players, str) else list(players)
    if not names:
        raise InputError("Name at least one player.")
    caps: Sequence[int | None]
    if max_hands is None:
        caps = list(default.values()) if players is None else [None] * len(names)
    else:
        caps = [max_hands] * len(names) if isinstance(max_hands, int) else max_hands
    if len(caps) != len(names) or any(cap is not None and cap < 1 for cap in caps):
        raise InputError(f"Give one positive number of hands, or one for each of the {len(names)} players.")
    try:
        found = {library.player(name, site=site): cap for name, cap in zip(names, caps, strict=True)}
    except NotFoundError as error:
        if players is not None:
            raise
        raise NotFoundError(
            f"{error} The thesis's players are in the IRC Poker Database: import it, or name others."
        ) from error
    return [
        Subject.of(player, load_batch(library, player=player).take(slice(cap)))
        for player, cap in found.items()
    ]
