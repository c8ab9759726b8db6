"""One moment of a hand as a page shows it: the table, everyone's range, and what the next player may do."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

import numpy as np
from numpy.typing import NDArray

from tellwise.analysis.spots.spot import Spot
from tellwise.cards.card import CARD_NAMES, Card
from tellwise.cards.classes import RangeClasses, hand_class, range_classes
from tellwise.cards.combos import CLASS_NAMES, COMBO_CLASS, COMBO_INDEX, N_CLASSES
from tellwise.cards.range import Range
from tellwise.game import notation
from tellwise.game.hand import BOARD_SIZE, MAX_CHIPS, Action, Hand, Move, Player
from tellwise.game.table import Table
from tellwise.models.policy.follower import Prediction
from tellwise.report import words
from tellwise.report.pots import PostView, PotView, post_views, pot_views


@dataclass(frozen=True, slots=True, kw_only=True)
class RangeView:
    grid: list[list[float]]
    """13×13, aces first, suited above the diagonal. The likeliest class is 1; blocked combos do not count."""
    classes: RangeClasses | None
    """None before the flop."""
    true_cell: str | None
    """The class of the real cards, such as "AKs", where the record has them."""
    true_kind: str | None
    """What the real cards make on this board, such as "top pair"."""


@dataclass(frozen=True, slots=True, kw_only=True)
class SeatView:
    seat: int
    name: str
    player: Player | None
    """None where the name identifies nobody."""
    position: str
    hero: bool
    live: bool
    stack_bb: float | None
    """None where the record has no stacks."""
    bet_bb: float
    cards: list[str]
    """As far as the record knows them."""
    net_bb: float
    """Over the whole hand; in an unfinished one, less what is put in so far."""
    won_bb: float
    """From the pots, after rake."""
    side_money_bb: float
    """Received outside the pots, as for a cash-out; negative if paid."""
    range: RangeView | None
    """None once they have folded."""
    hands_read: int
    """How many of their hands of this game the read rests on."""


@dataclass(frozen=True, slots=True, kw_only=True)
class StepView:
    step: int
    seat: int
    street: str
    action: str
    """Fold, check, call, bet or raise."""
    to_bb: float
    """The player's total on this street afterwards."""
    text: str


@dataclass(frozen=True, slots=True, kw_only=True)
class SizeView:
    name: str
    to_bb: float
    chance: float
    """Given a bet or raise."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Forecast:
    """What the actor will do. A call includes a check, and a raise a bet."""

    p_fold: float
    p_call: float
    p_raise: float
    sizes: list[SizeView]
    choices: list[list[list[float]]]
    """The same three chances for each cell of the grid."""
    cautions: list[str]


@dataclass(frozen=True, slots=True, kw_only=True)
class Moment:
    site: str
    hand_id: str
    time: datetime | None
    stakes: str
    step: int
    """The decision that comes next; the number of decisions if none does."""
    street: str
    boards: list[list[str]]
    """The cards that are out. Several only at the end of a hand that was run more than once."""
    pot_bb: float
    pots: list[PotView]
    """The main pot, then any side pots."""
    rake_bb: float
    """With fees such as a jackpot drop; 0 until the hand is paid out."""
    to_call_bb: float
    actor: int | None
    forecast: Forecast | None
    """None once the betting is over, or while board cards are missing."""
    seats: list[SeatView]
    posts: list[PostView]
    steps: list[StepView]
    """All of the hand's decisions, later ones too."""


def moment(spot: Spot) -> Moment:
    hand, follower = spot.hand, spot.follow()
    table = Table(hand, step=spot.step)
    over = table.actor is None
    boards = hand.boards if over else (hand.board[: BOARD_SIZE[table.street]],)
    ready = not over and len(boards[0]) == BOARD_SIZE[table.street]
    paid = over and any(seat.won or seat.side_money for seat in hand.seats)
    seats = [
        SeatView(
            seat=index,
            name=seat.name,
            player=None if seat.anonymous else spot.players[index],
            position=position,
            hero=seat.hero,
            live=live,
            stack_bb=None if seat.stack >= MAX_CHIPS else stack / hand.big_blind,
            bet_bb=0 if over else bet / hand.big_blind,
            cards=card_names(seat.cards),
            net_bb=seat.net / hand.big_blind,
            won_bb=seat.won / hand.big_blind,
            side_money_bb=seat.side_money / hand.big_blind,
            range=range_view(follower.range(index), hand, index, boards[0]) if live else None,
            hands_read=spot.reads.hands_seen(index),
        )
        for index, (seat, position, live, stack, bet) in enumerate(
            zip(hand.seats, hand.positions, table.live, table.stacks, table.bets, strict=True)
        )
    ]
    return Moment(
        site=hand.site,
        hand_id=hand.hand_id,
        time=hand.time,
        stakes=words.stakes(hand),
        step=follower.step,
        street=table.street.name.lower(),
        boards=[card_names(board) for board in boards],
        pot_bb=(sum(seat.put_in for seat in hand.seats) if over else table.pot) / hand.big_blind,
        pots=pot_views(hand, follower.node.state, paid=paid),
        rake_bb=(hand.rake + hand.fees) / hand.big_blind if over else 0,
        to_call_bb=table.call_price / hand.big_blind,
        actor=table.actor,
        forecast=forecast_view(follower.predict(), follower.range(table.actor or 0), hand.big_blind)
        if ready
        else None,
        seats=seats,
        posts=post_views(hand),
        steps=step_views(hand),
    )


def card_names(cards: Sequence[Card]) -> list[str]:
    return [CARD_NAMES[card] for card in cards]


def range_view(hands: Range, hand: Hand, seat: int, board: Sequence[Card]) -> RangeView:
    """Describe a seat's range on a board."""
    cards, flopped = hand.seats[seat].cards, len(board) >= BOARD_SIZE[1]
    kind = hand_class(cards, board) if flopped and len(cards) == 2 else None
    return RangeView(
        grid=grid_of(hands.without(board)),
        classes=range_classes(hands, board) if flopped else None,
        true_cell=CLASS_NAMES[COMBO_CLASS[COMBO_INDEX[cards]]] if len(cards) == 2 else None,
        true_kind=kind and ", ".join(filter(None, (kind.made, kind.draw))),
    )


def grid_of(hands: Range) -> list[list[float]]:
    """Average each class over its possible combos, so that a blocker does not read as a choice."""
    means = _class_means(hands.weights, (hands.weights > 0).astype(np.float64))
    return (means / (means.max() or 1)).round(3).reshape(13, 13).tolist()


def forecast_view(prediction: Prediction, hands: Range, big_blind: int) -> Forecast:
    """Describe a prediction for a player who holds ``hands``."""
    columns = [_class_means(chances, hands.weights) for chances in prediction.by_combo.T]
    return Forecast(
        p_fold=prediction.fold,
        p_call=prediction.call,
        p_raise=prediction.raise_,
        sizes=[
            SizeView(name=size.name, to_bb=size.to / big_blind, chance=size.chance)
            for size in prediction.sizes
        ],
        choices=np.stack(columns, axis=1).round(3).reshape(13, 13, 3).tolist(),
        cautions=list(prediction.cautions),
    )


def step_views(hand: Hand) -> list[StepView]:
    return [
        StepView(
            step=step,
            seat=action.seat,
            street=action.street.name.lower(),
            action=action.move.name.lower(),
            to_bb=action.to / hand.big_blind,
            text=_told(hand, action),
        )
        for step, action in enumerate(hand.decisions)
    ]


def _told(hand: Hand, action: Action) -> str:
    chips = action.paid if action.move == Move.CALL else action.to
    return notation.label(action.move, words.short(chips / hand.big_blind), all_in=action.all_in, told=True)


def _class_means(values: NDArray[np.floating], weights: NDArray[np.float64]) -> NDArray[np.float64]:
    totals = np.bincount(COMBO_CLASS, weights, N_CLASSES)
    return np.bincount(COMBO_CLASS, values * weights, N_CLASSES) / np.where(totals > 0, totals, 1)
