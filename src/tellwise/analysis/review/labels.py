"""What review calls a decision's spot, and the ways to get it wrong."""

import bisect
import itertools
from typing import NamedTuple

from tellwise.analysis.advice.records import Option
from tellwise.analysis.players.tendency_words import said_of
from tellwise.cards.classes import hand_class
from tellwise.game.batch import Record
from tellwise.game.hand import BOARD_SIZE, Hand, Move
from tellwise.game.play import CALL, FOLD, RAISE
from tellwise.game.rules import deepest_rival
from tellwise.library.questions.lines import LINES
from tellwise.library.questions.question import POTS, LineQuestion

CHOICES = {"fold": FOLD, "check": CALL, "call": CALL, "bet": RAISE, "raise": RAISE}

_FIRST_IN, _LIMPED = "Before anyone has raised", "Raised after limping"
_RAISED = ("Facing an open", "Facing a 3-bet", "Facing a 4-bet")
_LEAD, _BEFORE, _NO_LEAD = (
    "With the lead on the {}",
    "Before the aggressor on the {}",
    "When nobody has the lead on the {}",
)
_BET, _RAISE = "Facing a {} bet", "Facing a {} raise"
_DEPTHS = (15, 40, 80, 150)
_DEPTH_NAMES = ("up to 15 bb", "15 to 40 bb", "40 to 80 bb", "80 to 150 bb", "over 150 bb")
_MADE, _UNMADE = ("value", "marginal"), ("draw", "air")


class Setting(NamedTuple):
    """All that totals are split by. The spots have the names that notes have."""

    spot: str
    street: str
    position: str
    pot: str
    depth: str
    holding: str


class Error(NamedTuple):
    title: str
    """With ``~`` for a verb's ending in the third person."""
    choice: int | None
    """Whose frequency shows the error."""
    too_often: bool
    holdings: tuple[str, ...] = ()
    """The classes of hand that it is made with; by default any."""


ERRORS = {
    "folds too much": Error("fold~ hands worth playing", FOLD, True),
    "calls too much": Error("call~ with hands to fold", CALL, True),
    "limps too much": Error("limp~ with hands to raise or fold", CALL, True),
    "raises too much": Error("raise~ with the wrong hands", RAISE, True),
    "raises too little": Error("skip~ good raises", RAISE, False),
    "misses value": Error("leave~ value unbet", RAISE, False, _MADE),
    "misses bluffs": Error("skip~ good bluffs", RAISE, False, _UNMADE),
    "bluffs too much": Error("bluff~ with the wrong hands", RAISE, True, _UNMADE),
    "overplays": Error("overplay~ made hands", RAISE, True, _MADE),
    "wrong size": Error("pick~ a poor size", None, True),
}


def setting_of(hand: Hand, step: int, state: Record) -> Setting:
    action = hand.decisions[step]
    seat, street, cards = action.seat, int(action.street), hand.seats[action.seat].cards
    raises = sum(each.move >= Move.BET and not each.street for each in hand.decisions[:step])
    own = int(state["stack"][seat] + state["street_bet"][seat])
    behind = min(own, deepest_rival(state, seat)) - int(state["street_bet"][seat])
    if street:
        holding = hand_class(cards, hand.board[: BOARD_SIZE[street]]).group
    else:
        (high, suit), (low, other) = (divmod(card, 4) for card in cards)
        holding = "pocket pair" if high == low else "suited" if suit == other else "offsuit"
    return Setting(
        spot=_spot_of(hand, step, state),
        street=LINES[street],
        position=hand.positions[seat],
        pot=POTS[min(raises, len(POTS) - 1)],
        depth=_DEPTH_NAMES[bisect.bisect_left(_DEPTHS, (behind + state["wagered"][seat]) / hand.big_blind)],
        holding=holding,
    )


def _spot_of(hand: Hand, step: int, state: Record) -> str:
    earlier, (seat, street) = hand.decisions[:step], (hand.decisions[step].seat, hand.decisions[step].street)
    now = [each for each in earlier if each.street == street]
    bets, acted = sum(each.move >= Move.BET for each in now), {each.seat for each in now}
    if not street:
        return (
            _FIRST_IN if not bets else _LIMPED if bets == 1 and seat in acted else _RAISED[min(bets, 3) - 1]
        )
    leaders = [each.seat for each in earlier if each.street == street - 1 and each.move >= Move.BET]
    if bets:
        name = _BET if bets == 1 else _RAISE
    elif leaders[-1:] == [seat]:
        name = _LEAD
    else:
        name = _BEFORE if leaders and leaders[-1] not in acted and state["stack"][leaders[-1]] else _NO_LEAD
    return name.format(LINES[street])


def error_of(setting: Setting, taken: Option, better: Option) -> str:
    did, should = CHOICES[taken.action], CHOICES[better.action]
    before_flop, made = setting.street == LINES[0], setting.holding in _MADE
    if did == FOLD:
        return "folds too much"
    if did == RAISE:
        too_much = "raises too much" if before_flop else "overplays" if made else "bluffs too much"
        return "wrong size" if should == RAISE else too_much
    if setting.spot == _FIRST_IN and taken.action == "call":
        return "limps too much"
    if should == FOLD:
        return "calls too much"
    return "raises too little" if before_flop else "misses value" if made else "misses bluffs"


def title_of(error: str, pronoun: str = "") -> str:
    """Say an error of ``You`` or ``They``, or by default of one player."""
    return said_of(ERRORS[error].title, pronoun)


def _questions() -> dict[str, LineQuestion]:
    questions = {
        _FIRST_IN: LineQuestion(),
        _LIMPED: LineQuestion(preflop="call, opp raise"),
        _RAISED[0]: LineQuestion(preflop="opp raise"),
        _RAISED[1]: LineQuestion(preflop="raise, opp raise"),
        _RAISED[2]: LineQuestion(preflop="…, opp raise", pot="4-bet"),
    }
    for before, street in itertools.pairwise(LINES):
        bet = "bet" if street != LINES[1] else "raise"
        unled = {before: "check"} if street != LINES[1] else {"role": "caller", "order": "in-position"}
        fields = {
            _LEAD: {before: f"…, {bet}"},
            _BEFORE: {before: "…, call", "order": "out-of-position"},
            _NO_LEAD: unled,
            _BET: {street: "…, opp bet"},
            _RAISE: {street: "…, opp raise"},
        }
        questions |= {
            name.format(street): LineQuestion(street=street, **each) for name, each in fields.items()
        }
    return questions


QUESTIONS = _questions()
"""For each spot, a question of line research that has most of its decisions."""
