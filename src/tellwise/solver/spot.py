"""A ``PostflopSpot``: all that defines a game to solve."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from tellwise.cards.card import Card, Cards, as_cards
from tellwise.cards.combos import Weights
from tellwise.cards.range import Range
from tellwise.errors import InputError
from tellwise.game import rules
from tellwise.game.batch import HAND, SEAT, Record
from tellwise.game.hand import Structure
from tellwise.game.payoff import Payoff
from tellwise.game.play import CALL, make_play
from tellwise.game.prizes import prize_payoff
from tellwise.solver.sizes import SizeList, SizeRules, read_scope, read_sizes
from tellwise.solver.tree import Tree

_MOST_CHIPS = 10**12
_MOST_POTS = 1000  # deeper, a share of the pot is lost in the rounding of an all-in's value
_LIMIT_BETS = 4


@dataclass(frozen=True, kw_only=True)
class PostflopSpot:
    """Two players at the start of the flop, turn or river. Amounts are in any one unit."""

    board: Cards
    oop: Range | str
    """The range of the player who acts first."""
    ip: Range | str
    pot: float
    stack: float
    """The smaller of the two."""
    bets: SizeList = (0.5,)
    raises: SizeList = (1.0,)
    """A share of the pot as it would be after calling, which is added to the call."""
    sizes: Mapping[str, SizeList] = field(default_factory=dict)
    """Exceptions, as in ``{"river bets": "75%, all-in", "ip raises": "3x", "turn leads": "none"}``."""
    all_in_above: float = 1.0
    """A bet or raise of more than this share of the stack becomes all-in."""
    add_all_in_below: float = 0.0
    """All-in is one more size wherever it is at most this share of the pot."""
    max_raises: int | None = None
    """On each street, after the bet. By default there is no limit, or 3 in fixed limit."""
    structure: Structure = Structure.NO_LIMIT
    min_bet: float | None = None
    """The big blind, by default one chip. In fixed limit the flop's bet; later ones are twice that."""
    chip: float | None = None
    """Amounts are rounded to this. By default 1 if all are whole numbers, else 0.01."""
    rake: float = 0.0
    """A share of the final pot, less any uncalled bet."""
    rake_cap: float = math.inf
    payouts: Sequence[float] = ()
    """A tournament's prizes that are still to be won, first place first. Results are then valued by ICM."""
    stacks: Sequence[float] = ()
    """With ``payouts``: what every player left has behind, OOP and IP first."""
    bounties: Sequence[float] = ()
    """With ``payouts``: what knocking out OOP and IP pays."""


def cards_of(spot: PostflopSpot) -> tuple[Card, ...]:
    (board,) = as_cards(spot.board)
    if not 3 <= len(board) <= 5:
        raise InputError(f"A board is three, four or five cards, not {len(board)}.")
    return board


def ranges_of(spot: PostflopSpot) -> list[Weights]:
    return [_weights(spot.oop, "OOP"), _weights(spot.ip, "IP")]


def _weights(hands: Range | str, player: str) -> Weights:
    try:
        weights = Range(hands).weights
    except InputError as error:
        raise InputError(f"In the {player} range: {error}") from error
    if not weights.any():
        raise InputError(f"The {player} range holds no hand.")
    return weights


def chip_of(spot: PostflopSpot) -> float:
    if spot.chip is None:
        return 1.0 if all(amount % 1 == 0 for amount in (spot.pot, spot.stack, spot.min_bet or 1)) else 0.01
    if not 0 < spot.chip < math.inf:
        raise InputError("A chip must be worth more than 0.")
    return spot.chip


def tree_of(spot: PostflopSpot) -> Tree:
    """Return the spot's betting, in chips."""
    state = _first_state(spot)
    return Tree(state, rules_of(spot), _payoff(spot, state))


def _payoff(spot: PostflopSpot, state: Record) -> Payoff:
    if not len(spot.payouts):
        return Payoff.chips(rake_share=spot.rake, rake_cap=spot.rake_cap / chip_of(spot))
    if spot.rake:
        raise InputError("A tournament's pots are not raked: give a rake or payouts, not both.")
    others = [stack / chip_of(spot) for stack in spot.stacks[2:]]
    with_the_pot = state["stack"][:2] + state["pot"] / 2
    return prize_payoff(with_the_pot, spot.payouts, bounties=spot.bounties, elsewhere=others)


def _stacks(spot: PostflopSpot) -> list[int]:
    """Return what the two have behind, in chips."""
    effective = _chips(spot, spot.stack, "stack")
    if not (len(spot.payouts) or len(spot.stacks) or len(spot.bounties)):
        return [effective, effective]
    if not len(spot.payouts) or len(spot.stacks) < 2:
        raise InputError(
            "ICM needs both the `payouts` and the `stacks` of all who are left, OOP and IP first."
        )
    stacks = [_chips(spot, stack, "stack") for stack in spot.stacks[:2]]
    if min(stacks) != effective:
        smaller = min(spot.stacks[:2])
        raise InputError(
            f"The stack is {spot.stack:g}, but the smaller of the first two `stacks` is {smaller:g}."
        )
    return stacks


def rules_of(spot: PostflopSpot) -> SizeRules:
    if not (0 < spot.all_in_above <= 1 and 0 <= spot.add_all_in_below < math.inf):
        raise InputError(
            "`all_in_above` is a share of the stack up to 1, and `add_all_in_below` one of the pot."
        )
    if spot.max_raises is not None and spot.max_raises < 0:
        raise InputError("The number of raises cannot be below 0.")
    scopes = {}
    for text, sizes in {"bets": spot.bets, "raises": spot.raises, **spot.sizes}.items():
        scope = read_scope(text)
        try:
            scopes[scope] = read_sizes(sizes, raising="raises" in scope)
        except InputError as error:
            raise InputError(f"In {text}: {error}") from error
    return SizeRules(
        scopes=scopes,
        all_in_above=spot.all_in_above,
        add_all_in_below=spot.add_all_in_below,
        max_raises=spot.max_raises,
    )


def _chips(spot: PostflopSpot, amount: float, name: str) -> int:
    chips = amount / chip_of(spot)
    if not 0.5 < chips < _MOST_CHIPS:
        raise InputError(f"The {name} must be at least one chip and at most 10^12, not {amount:g}.")
    return round(chips)


def _first_state(spot: PostflopSpot) -> Record:
    """Start a hand with the pot as dead money, and check it through to the board's street."""
    hand, seats, state = np.zeros(1, HAND)[0], np.zeros(2, SEAT), np.zeros(1, rules.STATE)[0]
    fixed = spot.structure == Structure.FIXED_LIMIT
    if fixed and spot.min_bet is None:
        raise InputError("Fixed limit needs the size of the flop's bet, as `min_bet`.")
    least = 1 if spot.min_bet is None else _chips(spot, spot.min_bet, "smallest bet")
    hand["n_seats"], hand["structure"] = 2, spot.structure
    hand["big_blind"] = hand["min_bet"] = least
    hand["big_bet"] = 2 * least if fixed else least
    hand["max_bets"] = _LIMIT_BETS if fixed and spot.max_raises is None else 0
    hand["house_added"] = _chips(spot, spot.pot, "pot")
    seats["stack"] = _stacks(spot)
    if spot.stack > _MOST_POTS * spot.pot:
        raise InputError(f"The stack can be at most {_MOST_POTS:,} times the pot.")
    rules.begin(state, hand, seats)
    while state["street"] < len(cards_of(spot)) - 2:
        make_play(state, CALL, 0)
    return state
