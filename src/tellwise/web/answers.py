"""What can be asked of a lab: the value of each option, and a range as text."""

from dataclasses import dataclass

from tellwise.analysis.advice.advise import Option, advise_at
from tellwise.analysis.spots.spot import Spot
from tellwise.analysis.spots.usual_rake import usual_rake
from tellwise.cards.classes import range_classes
from tellwise.cards.range import Range
from tellwise.errors import InputError, NotFoundError
from tellwise.game.hand import Action, Hand, Move
from tellwise.game.table import Table
from tellwise.web.spots import Lab
from tellwise.web.workspace import Workspace

_SECONDS = 2.0


@dataclass(frozen=True, slots=True, kw_only=True)
class OptionView:
    action: str
    to_bb: float
    all_in: bool
    ev_bb: float
    """Folding now is 0."""
    error_bb: float
    """Half the width of a 95% interval for the sampling error."""
    pool_ev_bb: float | None
    """The value if the opponents were like the pool."""
    close: bool
    """Cannot be told from the best."""
    familiar: bool
    """The model has seen enough of this size to be trusted with it."""
    fold_chance: float | None
    equity_when_called: float | None
    callers: dict[str, float] | None
    """The hands that call, as shares of value, marginal, draw and air."""
    taken: bool
    """This is what happened in the stored hand."""


@dataclass(frozen=True, slots=True, kw_only=True)
class AdviceView:
    equity: float
    exact: bool
    best: int
    """An index into ``options``."""
    pool_best: int | None
    """The best if the opponents were like the pool; None if nothing is known of them."""
    options: list[OptionView]
    cautions: list[str]


@dataclass(frozen=True, slots=True, kw_only=True)
class RangeText:
    weights: dict[str, float]
    """By combo, summing to 1."""
    pio: str
    gto_plus: str


def advice_view(work: Workspace, lab: Lab) -> AdviceView:
    if Table(lab.hand).actor != lab.hero:
        raise InputError("It is not the hero's turn.")
    if None in lab.slots():
        raise InputError("Choose the hero's two cards and the board first.")
    return work.kept(("advice", lab.query), lambda: _advise(work, lab))


def raked_spot(work: Workspace, lab: Lab) -> Spot:
    hand = lab.hand
    key = "rake", hand.site, hand.big_blind, hand.structure, hand.tournament, lab.position
    rake = work.kept(key, lambda: usual_rake(work.library, hand, position=lab.position))
    return lab.spot(work).with_rake(rake)


def _advise(work: Workspace, lab: Lab) -> AdviceView:
    hand, real, spot = lab.hand, _real_action(work, lab), raked_spot(work, lab)
    low, high = Table(hand).raise_bounds or (1, 0)
    sizes = [real.to] if real and real.move >= Move.BET and low <= real.to <= high else []
    advice = advise_at(spot, lab.cards, sizes=sizes, seconds=_SECONDS)
    return AdviceView(
        equity=advice.equity,
        exact=advice.exact,
        best=advice.best,
        pool_best=advice.pool_best,
        options=[_option_view(option, hand, real) for option in advice.options],
        cautions=list(spot.predict().cautions),
    )


def _real_action(work: Workspace, lab: Lab) -> Action | None:
    """What was done here in the stored hand, if the spot is still that hand's."""
    if not lab.query.hand or lab.query.player:
        return None
    hand, record = lab.hand, work.hand(lab.query.hand, lab.query.site).hand
    step = len(hand.decisions)
    same_cards = record.board[: len(hand.board)] == hand.board and record.seats[lab.hero].cards == lab.cards
    same = same_cards and record.decisions[:step] == hand.decisions and step < len(record.decisions)
    return record.decisions[step] if same else None


def _option_view(option: Option, hand: Hand, real: Action | None) -> OptionView:
    table = Table(hand)
    seat = table.actor or 0
    callers = option.calling_range if hand.board else None
    return OptionView(
        action=option.action,
        to_bb=option.to / hand.big_blind,
        all_in=option.to == table.bets[seat] + table.stacks[seat],
        ev_bb=option.ev_bb,
        error_bb=option.error_bb,
        pool_ev_bb=option.pool_ev_bb,
        close=option.close,
        familiar=option.familiar,
        fold_chance=option.fold_chance,
        equity_when_called=option.equity_when_called,
        callers=None if callers is None else range_classes(callers, hand.board).groups,
        taken=real is not None and (option.action, option.to) == (real.move.name.lower(), real.to),
    )


def range_text(work: Workspace, lab: Lab, seat: int) -> RangeText:
    if not 0 <= seat < len(lab.hand.seats):
        raise NotFoundError(f"The table has seats 0 to {len(lab.hand.seats) - 1}, not {seat}.")
    return as_text(lab.spot(work).follow().range(seat))


def as_text(hands: Range) -> RangeText:
    scaled = hands.scaled()
    return RangeText(weights=hands.as_dict(), pio=scaled.to_text(), gto_plus=scaled.to_text(style="gto+"))
