"""A spot to solve as the Solver's form and the JSON API give it."""

import dataclasses
import math
from itertools import product
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from tellwise.cards.card import format_cards, parse_cards
from tellwise.cards.range import Range
from tellwise.formats.number_list import read_numbers, write_numbers
from tellwise.game.games import game_name, read_game
from tellwise.solver import PostflopSpot
from tellwise.solver.sizes import KINDS, STREETS, scope_for, write_sizes
from tellwise.solver.solving import ACCURACY
from tellwise.solver.spot import cards_of, players_of, rules_of
from tellwise.web.solver.order import Order

_LISTS = ("payouts", "stacks", "bounties")

EXAMPLE = PostflopSpot(
    board="Ks 9d 6d",
    oop="99-22, AJs-A6s, A3s-A2s, KTs-K2s, QTs-Q2s, J9s-J4s, T8s-T6s, 96s+, 85s+, 74s+, 64s+, 53s+, 43s, "
    "AJo-A5o, K9o+, Q9o+, J9o+, T9o, 98o",
    ip="22+, A2s+, K2s+, Q4s+, J6s+, T6s+, 96s+, 86s+, 75s+, 65s, 54s, A4o+, K8o+, Q9o+, J9o+, T8o+, 98o",
    pot=5.5,
    stack=97.5,
    bets="75%",
    raises="60%",
    sizes={"oop flop bets": "33%", "ip flop bets": "33%, 75%", "leads": "none"},
    all_in_above=0.67,
    max_raises=2,
    min_bet=1,
    chip=0.01,
)
"""The big blind against the button. Its sizes also serve a spot that comes from a hand."""
EXAMPLE_OF_THREE = dataclasses.replace(
    EXAMPLE,
    mid="22+, A2s+, K8s+, Q9s+, J9s+, T8s+, 98s, 87s, 76s, ATo+, KJo+, QJo",
    ip="JJ-22, AQs-A7s, A5s-A4s, K9s+, Q9s+, J9s+, T9s, 98s, 87s, 76s, AQo-AJo, KQo",
    pot=8,
    sizes={"flop bets": "33%", "leads": "none"},
    max_raises=1,
)
"""The big blind, the hijack who raised, and the button who called."""


class SolveForm(BaseModel):
    """The fields of Python's `PostflopSpot`, and how to solve it."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)

    board: str
    oop: str
    ip: str
    mid: str | None = None
    """A third player, who acts between the two."""
    pot: float
    stack: float
    bets: str = "50%"
    raises: str = "100%"
    sizes: dict[str, str] = {}
    """Exceptions, as in `{"ip river bets": "75%, all-in"}`."""
    all_in_above: float = 1.0
    add_all_in_below: float = 0.0
    max_raises: int | None = None
    game: Literal["no-limit", "pot-limit", "fixed-limit"] = "no-limit"
    min_bet: float | None = None
    chip: float | None = None
    rake: float = Field(default=0.0, ge=0, le=0.5)
    rake_cap: float | None = Field(default=None, ge=0)
    payouts: str = ""
    """Like `50, 30, 20`, as are the next two."""
    stacks: str = ""
    """In the order of acting; with payouts, then those of all others who are left."""
    bounties: str = ""
    quick: bool = False
    accuracy: float = Field(default=ACCURACY, gt=0)
    cards: str = ""
    """A hand that the page points out."""

    def order(self) -> Order:
        fields = self.model_dump(exclude={"game", "quick", "accuracy", "cards"})
        fields |= {name: read_numbers(fields[name], name) for name in _LISTS}
        cap = math.inf if self.rake_cap is None else self.rake_cap
        fields |= {"structure": read_game(self.game), "rake_cap": cap}
        spot = PostflopSpot(**fields)
        cards = format_cards(sorted(parse_cards(self.cards), reverse=True))
        return Order(spot=spot, quick=self.quick, accuracy=self.accuracy, cards=cards)


def form_of(order: Order) -> SolveForm:
    """Return the form with the sizes of every player and street spelled out."""
    spot, scopes = order.spot, rules_of(order.spot).scopes
    sizes = {}
    for player, street, kind in product(players_of(spot), STREETS, KINDS):
        scope = scope_for(scopes, player, street, kind)
        if kind in scope:
            sizes[f"{player} {street} {kind}"] = write_sizes(scopes[scope]) or "none"
    fields = {each.name: getattr(spot, each.name) for each in dataclasses.fields(spot)}
    fields |= {
        "board": format_cards(cards_of(spot), separator=" "),
        "oop": _text(spot.oop),
        "ip": _text(spot.ip),
        "mid": None if spot.mid is None else _text(spot.mid),
        "sizes": sizes,
        "game": game_name(fields.pop("structure")),
        "rake_cap": None if spot.rake_cap == math.inf else spot.rake_cap,
    }
    fields |= {name: write_numbers(fields[name]) for name in _LISTS}
    del fields["bets"], fields["raises"]
    return SolveForm(**fields, quick=order.quick, accuracy=order.accuracy, cards=order.cards)


def solved_as(order: Order) -> SolveForm:
    """Return a form that is equal for orders with the same solution, however their ranges are written."""
    ranges = {player: Range(getattr(order.spot, player)).to_text() for player in players_of(order.spot)}
    return form_of(order).model_copy(update=ranges | {"cards": ""})


def _text(hands: Range | str) -> str:
    return hands if isinstance(hands, str) else hands.to_text()
