"""The table that both views of the Preflop page ask about."""

from typing import Any

from tellwise.analysis.charts.typed import read_prizes
from tellwise.analysis.spots.stand_ins import stand_in
from tellwise.formats.number_list import read_numbers
from tellwise.game.hand import Hand, Player
from tellwise.solver.preflop.dealing import deal
from tellwise.web.players.groups import is_group
from tellwise.web.queries import _Query
from tellwise.web.workspace import Workspace


class TableQuery(_Query):
    stacks: str = "6x100"
    """In big blinds before posting, from the first to act to the big blind. `6x100` is six of 100."""
    ante: float = 0
    """Each player's, in big blinds."""
    big_blind_ante: float = 0
    payouts: str = ""
    """From first place down. Without them the game is for chips."""
    bounties: str = ""
    """What knocking out each player pays."""
    elsewhere: str = ""
    """The stacks at the other tables."""

    def dealt(self) -> Hand:
        return deal(read_numbers(self.stacks, "stacks"), ante=self.ante, big_blind_ante=self.big_blind_ante)

    def prizes(self) -> dict[str, list[float]]:
        return read_prizes(self.payouts, self.bounties, self.elsewhere)

    def table(self) -> dict[str, Any]:
        """The values that a link to the other view carries."""
        return {name: getattr(self, name) or None for name in TableQuery.model_fields}


def seated(work: Workspace, name: str, site: str | None) -> Player:
    """Find a player, or the stand-in of a group."""
    return (
        stand_in(work.library, name, work.site(site))
        if is_group(work, name, site)
        else work.player(name, site)
    )
