"""What a player does in the spots that come up all the time, beside what their pool does."""

import dataclasses
import statistics
from dataclasses import dataclass

import numpy as np

from tellwise.analysis.spots.spot import Spot
from tellwise.analysis.spots.stand_ins import history_of, stand_in
from tellwise.analysis.stats.groups import POOL, Group
from tellwise.cards.card import parse_cards
from tellwise.cards.range import Range
from tellwise.errors import NotFoundError
from tellwise.game.games import fresh_hand
from tellwise.game.hand import Hand, Player, position_names
from tellwise.game.table import Table
from tellwise.library.filter import StatFilter
from tellwise.library.library import Library, load_batch
from tellwise.models.model import Model
from tellwise.models.policy.follower import Prediction

_Line = tuple[tuple[str, float | str], ...]

_RECENT_HANDS = 200
_BOARD = parse_cards("Ks 9d 5d 2c 7h")

# The player is the one to act at the end of each line. Positions that are not named fold. A raise is to so
# many big blinds before the flop, and a bet so much of the pot after it.
_OPEN, _DEFEND = (("BTN", 2.5),), (("BTN", 2.5), ("BB", "call"))
_C_BET = (*_DEFEND, ("BB", "check"), ("BTN", 0.5))
_BARREL = (*_C_BET, ("BB", "call"), ("BB", "check"), ("BTN", 0.66))
_RIVER = (*_BARREL, ("BB", "call"), ("BB", "check"), ("BTN", 0.75))
_SPOTS: dict[str, tuple[tuple[str, str, _Line], ...]] = {
    "Opening": (
        ("First in, under the gun", "UTG", ()),
        ("First in, in the hijack", "HJ", ()),
        ("First in, in the cutoff", "CO", ()),
        ("First in, on the button", "BTN", ()),
        ("First in, in the small blind", "SB", ()),
        ("On the button, after a limp", "BTN", (("CO", "call"),)),
    ),
    "Facing a raise": (
        ("On the button, facing a cutoff raise", "BTN", (("CO", 2.5),)),
        ("In the small blind, facing a button raise", "SB", _OPEN),
        ("In the big blind, facing a button raise", "BB", _OPEN),
        ("In the big blind, facing an early raise", "BB", (("UTG", 2.5),)),
        ("Raised on the button, facing a 3-bet", "BTN", (*_OPEN, ("BB", 10))),
        ("3-bet from the big blind, facing a 4-bet", "BB", (*_OPEN, ("BB", 10), ("BTN", 23))),
    ),
    "After the flop": (
        ("Raised on the button, checked to on the flop", "BTN", _C_BET[:-1]),
        ("Bet the flop, checked to on the turn", "BTN", _BARREL[:-1]),
        ("Bet twice, checked to on the river", "BTN", _RIVER[:-1]),
        ("Defended the big blind, facing a flop bet", "BB", _C_BET),
        ("Called the flop, facing a turn bet", "BB", _BARREL),
        ("Called twice, facing a river bet", "BB", _RIVER),
    ),
}


@dataclass(frozen=True, slots=True, eq=False)
class CommonSpot:
    """A decision that comes up all the time, with the player in ``seat`` to act."""

    group: str
    title: str
    hand: Hand
    """The spot, against unknown players, at the kind of table that the player has sat at lately."""
    seat: int
    range: Range
    """What the player holds on getting here."""
    prediction: Prediction
    pool_prediction: Prediction
    """For the pool's typical player, with the stack that is usual at those tables."""


def common_spots(
    library: Library,
    player: Player | Group | str | None,
    *,
    site: str | None = None,
    model: Model | None = None,
) -> list[CommonSpot]:
    """Predict a player, or on ``site`` a group or for None the pool, in the spots that their table has.

    The spots after the flop share one ordinary board.
    """
    group = player if isinstance(player, Group) and player.name != POOL else None
    player = library.player(player, site=site) if isinstance(player, Player | str) else None
    recent = load_batch(library, StatFilter(site=None if player else site), player=player, last=_RECENT_HANDS)
    if not len(recent):
        raise NotFoundError(f"The library has no hands of {player.name if player else site or 'anyone'}.")
    tables = recent.hands[["structure", "tournament", "play_money", "n_seats"]].tolist()
    like = recent[tables.index(statistics.mode(tables))]
    depths = recent.seats["stack"] / recent.hands["big_blind"][recent.hand_of_seats()]
    own = recent.seats["player"] == (recent.players.index(player) if player else -1)
    usual_depth = np.median(depths[~own]).clip(40, 200)
    depth = np.median(depths[own]).clip(40, 200) if player else usual_depth
    player = stand_in(library, group.name, like.site) if group else player
    history = history_of(library, [player] if player else [], model=model)
    positions, spots = position_names(len(like.seats)), []

    def spot_with(line: _Line, seat: int, depth: float) -> Spot:
        stacks = [depth if index == seat else 100 for index in range(len(positions))]
        start = fresh_hand(stacks, like.structure, site=like.site)
        hand = _seat_player(_play(start, line, seat), like, seat, player)
        players = [player if player and not each.anonymous else Player("", each.name) for each in hand.seats]
        return Spot.of(hand, history, history.model, players=players)

    for kind, title, position, line in ((kind, *spot) for kind, some in _SPOTS.items() for spot in some):
        if not {position, *(name for name, _ in line)} <= set(positions):
            continue
        seat = positions.index(position)
        usual = spot_with(line, seat, usual_depth)
        typical = usual.reads.with_habits(seat, usual.reads.like_the_pool().habits[seat])
        usual = dataclasses.replace(usual, reads=typical)
        spot = spot_with(line, seat, depth) if player else usual
        held = spot.follow().range(seat)
        spots.append(CommonSpot(kind, title, spot.hand, seat, held, spot.predict(), usual.predict()))
    return spots


def _play(start: Hand, line: _Line, seat: int) -> Hand:
    table, positions = Table(start), position_names(len(start.seats))
    for position, move in line:
        while table.actor != positions.index(position):
            table.fold()
        if isinstance(move, str) or not (bounds := table.raise_bounds):
            table.check_or_call()
        else:
            to = round(move * (table.pot if table.street else start.big_blind))
            table.bet_or_raise(min(max(to, bounds[0]), bounds[1]))
    while table.actor != seat:
        table.fold()
    return Table(dataclasses.replace(table.spot(), boards=(_BOARD,))).spot()


def _seat_player(hand: Hand, like: Hand, seat: int, player: Player | None) -> Hand:
    # The others' names are made to differ from the player's, whatever that is.
    name = player.name if player else ""
    seats = tuple(
        dataclasses.replace(
            each, name=name + each.name * (index != seat), anonymous=index != seat or not player
        )
        for index, each in enumerate(hand.seats)
    )
    return dataclasses.replace(
        hand, seats=seats, tournament=like.tournament, play_money=like.play_money, fast_fold=like.fast_fold
    )
