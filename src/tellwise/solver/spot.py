"""A ``PostflopSpot``: all that defines a game to solve."""

import functools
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
from tellwise.solver.sizes import PLAYERS, SizeList, SizeRules, read_scope, read_sizes
from tellwise.solver.tree import Tree, TreeNode

_MOST_CHIPS = 10**12
_MOST_POTS = 1000  # deeper, a share of the pot is lost in the rounding of an all-in's value
_LIMIT_BETS = 4


@dataclass(frozen=True, kw_only=True)
class PostflopSpot:
    """Two or three players at the start of the flop, turn or river. Amounts are in any one unit."""

    board: Cards
    oop: Range | str
    """The range of the player who acts first."""
    ip: Range | str
    mid: Range | str | None = None
    """A third player, who acts between the two."""
    pot: float
    stack: float
    """The smaller of the two. Three players all have it, unless there are ``stacks``."""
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
    """What each player has behind, in the order of acting. With ``payouts``, then all others who are left."""
    bounties: Sequence[float] = ()
    """With ``payouts``: what knocking out each player in the pot pays."""


def cards_of(spot: PostflopSpot) -> tuple[Card, ...]:
    (board,) = as_cards(spot.board)
    if not 3 <= len(board) <= 5:
        raise InputError(f"A board is three, four or five cards, not {len(board)}.")
    return board


def players_of(spot: PostflopSpot) -> tuple[str, ...]:
    """Name the players, in the order of acting."""
    return PLAYERS[2 if spot.mid is None else 3]


def ranges_of(spot: PostflopSpot) -> list[Weights]:
    return [_weights(getattr(spot, player), player.upper()) for player in players_of(spot)]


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
        amounts = spot.pot, spot.stack, spot.min_bet or 1, *(() if spot.mid is None else spot.stacks[:3])
        return 1.0 if all(amount % 1 == 0 for amount in amounts) else 0.01
    if not 0 < spot.chip < math.inf:
        raise InputError("A chip must be worth more than 0.")
    return spot.chip


def tree_of(spot: PostflopSpot, *, quick: bool = False) -> Tree:
    """Return the spot's betting, in chips. A ``quick`` tree of three players is plainer after the flop."""
    state, sizes = first_state(spot), rules_of(spot)
    plain = quick and spot.mid is not None
    return Tree(state, functools.partial(_plain_later, sizes) if plain else sizes, _payoff(spot, state))


def _plain_later(sizes: SizeRules, node: TreeNode) -> list[int]:
    """After the first street keep the middle one of the bets, and no raise."""
    if not node.dealt:
        return sizes(node)
    totals = [] if node.state["bet"] else sorted(set(sizes(node)))
    return totals[len(totals) // 2 :][:1]


def _payoff(spot: PostflopSpot, state: Record) -> Payoff:
    if not len(spot.payouts):
        return Payoff.chips(rake_share=spot.rake, rake_cap=spot.rake_cap / chip_of(spot))
    if spot.rake:
        raise InputError("A tournament's pots are not raked: give a rake or payouts, not both.")
    count = len(players_of(spot))
    others = [stack / chip_of(spot) for stack in spot.stacks[count:]]
    with_the_pot = state["stack"][:count] + state["pot"] / count
    return prize_payoff(with_the_pot, spot.payouts, bounties=spot.bounties, elsewhere=others)


def _stacks(spot: PostflopSpot) -> list[int]:
    """Return what the players in the pot have behind, in chips."""
    effective, players = _chips(spot, spot.stack, "stack"), players_of(spot)
    count, names = len(players), " and ".join((", ".join(players[:-1]), players[-1])).upper()
    if not (len(spot.payouts) or len(spot.stacks) or len(spot.bounties)):
        return [effective] * count
    if len(spot.payouts) or len(spot.bounties) or count == 2:
        if not len(spot.payouts) or len(spot.stacks) < count:
            raise InputError(
                f"ICM needs both the `payouts` and the `stacks` of all who are left, {names} first."
            )
    elif len(spot.stacks) != count:
        raise InputError(f"Give three `stacks`, those of {names}, not {len(spot.stacks)}.")
    # One of three may be all-in already.
    stacks = [_chips(spot, each, "stack") if each or count == 2 else 0 for each in spot.stacks[:count]]
    if count == 2 and min(stacks) != effective:
        smaller = min(spot.stacks[:2])
        raise InputError(
            f"The stack is {spot.stack:g}, but the smaller of the first two `stacks` is {smaller:g}."
        )
    if effective not in stacks:
        raise InputError(f"The stack is {spot.stack:g}, but none of the first three `stacks` is.")
    if stacks.count(0) > 1:
        raise InputError("Two of the three `stacks` are 0, so nobody has anything to decide.")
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
        if "mid" in scope and spot.mid is None:
            raise InputError(f"There are sizes for {text!r}, but no range for `mid`.")
        try:
            scopes[scope] = read_sizes(sizes, raising="raises" in scope)
        except InputError as error:
            raise InputError(f"In {text}: {error}") from error
    return SizeRules(
        scopes=scopes,
        players=players_of(spot),
        all_in_above=spot.all_in_above,
        add_all_in_below=spot.add_all_in_below,
        max_raises=spot.max_raises,
    )


def _chips(spot: PostflopSpot, amount: float, name: str) -> int:
    chips = amount / chip_of(spot)
    if not 0.5 < chips < _MOST_CHIPS:
        raise InputError(f"The {name} must be at least one chip and at most 10^12, not {amount:g}.")
    return round(chips)


def first_state(spot: PostflopSpot) -> Record:
    """Start a hand with the pot as dead money, and check it through to the board's street."""
    count = len(players_of(spot))
    hand, seats, state = np.zeros(1, HAND)[0], np.zeros(count, SEAT), np.zeros(1, rules.STATE)[0]
    fixed = spot.structure == Structure.FIXED_LIMIT
    if fixed and spot.min_bet is None:
        raise InputError("Fixed limit needs the size of the flop's bet, as `min_bet`.")
    least = 1 if spot.min_bet is None else _chips(spot, spot.min_bet, "smallest bet")
    hand["n_seats"], hand["structure"] = count, spot.structure
    hand["big_blind"] = hand["min_bet"] = least
    hand["big_bet"] = 2 * least if fixed else least
    hand["max_bets"] = _LIMIT_BETS if fixed and spot.max_raises is None else 0
    hand["house_added"] = _chips(spot, spot.pot, "pot")
    seats["stack"] = _stacks(spot)
    if sorted(seats["stack"])[-2] > _MOST_POTS * hand["house_added"]:
        raise InputError(f"The stack can be at most {_MOST_POTS:,} times the pot.")
    rules.begin(state, hand, seats)
    while state["street"] < len(cards_of(spot)) - 2:
        make_play(state, CALL, 0)
    return state
