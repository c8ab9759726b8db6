"""The second drill: guess an opponent's next move or their hand in a real hand, beside the model."""

import dataclasses
import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

import numpy as np

from tellwise.analysis.drills.progress import add_to_tally
from tellwise.analysis.drills.sampling import Cases
from tellwise.analysis.research.findings import subject_of
from tellwise.analysis.research.matches import Matches
from tellwise.analysis.spots.lookup import stored_spot
from tellwise.analysis.spots.range_read import last_step
from tellwise.analysis.spots.stand_ins import names_group
from tellwise.analysis.stats.groups import POOL, find_group
from tellwise.cards.classes import MADE_HANDS, hand_class, range_classes
from tellwise.cards.range import Range
from tellwise.errors import InputError
from tellwise.game.hand import Hand, Player, Street
from tellwise.game.play import CALL, CHOICE_OF_MOVE, FOLD, RAISE
from tellwise.game.table import Table
from tellwise.library.drill_rows import DrillDay
from tellwise.library.filter import EVERY_HAND, StatFilter
from tellwise.library.library import Library
from tellwise.library.questions.question import LineQuestion, without_move
from tellwise.library.search import Found
from tellwise.models.model import Model

_STRENGTHS = {
    "Two pair or better": MADE_HANDS[: MADE_HANDS.index("overpair")],
    "Top pair or overpair": ("overpair", "top pair"),
    "A weaker pair": ("middle pair", "weak pair"),
    "No pair": ("ace high", "nothing"),
}
_ANY = "…"
_TRIES = 40


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class ReadSpot:
    """A moment of a real hand, and what may be true of the player in ``seat``. The rest is the answer."""

    hand: Hand
    """Up to that moment, with only the hero's cards."""
    seat: int
    step: int
    """The decision that comes next; for a range, the number of decisions."""
    options: tuple[str, ...]
    truth: int
    model: tuple[float, ...]
    """The model's chance of each option, from the hands before this one."""
    range: Range
    """The model's."""
    whole_hand: Hand


@dataclass(frozen=True, slots=True, kw_only=True)
class ReadScore:
    """Points are 100 less 50 times the Brier score. On average, honest chances get most."""

    chances: tuple[float, ...]
    points: float
    model_points: float


class ReadDrill:
    """Deals real hands of a player, of a group such as ``group:regulars``, or by default of the pool.

    ``guess`` is ``move``, at a decision after the flop or of ``question``; or ``range``, at a showdown.
    """

    def __init__(
        self,
        library: Library,
        guess: Literal["move", "range"] = "move",
        *,
        player: Player | str | None = None,
        question: LineQuestion | None = None,
        where: StatFilter = EVERY_HAND,
        model: Model | None = None,
        seed: int | None = None,
    ) -> None:
        if guess not in ("move", "range"):
            raise InputError(f"Guess a 'move' or a 'range', not {guess!r}.")
        self._library, self._guess, self._model = library, guess, model or Model.of(library)
        self._random = np.random.default_rng(seed)
        if isinstance(player, str) and names_group(player):
            group = find_group(library, player, where=where)
            subject = None if group.name == POOL else frozenset(group.members)
        else:
            subject = subject_of(library, player, where)
        streets = ("flop", "turn", "river") if guess == "move" else ("river",)
        questions = [LineQuestion(opponents="one", **{street: _ANY}) for street in streets]
        if question:  # a guess at a move must not be chosen by that move
            questions = [without_move(question) if guess == "move" else question]
        found = (
            Cases(Matches(library, each, subject, where), self._random, known=guess == "range")
            for each in questions
        )
        self._cases = [each for each in found if each]

    def deal(self) -> ReadSpot | None:
        """Return a new hand; None if there is none to guess."""
        for _ in range(_TRIES if self._cases else 0):
            found, step = self._cases[self._random.integers(len(self._cases))].draw()
            if spot := self._move(found, step) if self._guess == "move" else self._range(found):
                return spot
        return None

    def answer(self, spot: ReadSpot, weights: Sequence[float], *, now: datetime | None = None) -> ReadScore:
        """Score a weight for each option, in any unit, and keep the result."""
        if len(weights) != len(spot.options) or min(weights) < 0 or not 0 < sum(weights) < math.inf:
            raise InputError(f"Give {len(spot.options)} weights of 0 or more, at least one of them above 0.")
        chances = tuple(weight / sum(weights) for weight in weights)
        own, model = (_points(each, spot.truth) for each in (chances, spot.model))
        tally = DrillDay(
            day=(now or datetime.now(UTC)).astimezone().date(),
            kind=self._guess,
            street=Table(spot.hand).street.name.lower(),
            right=int(round(own) >= round(model)),
            points=own,
            model_points=model,
        )
        add_to_tally(self._library.path, tally)
        return ReadScore(chances=chances, points=own, model_points=model)

    def _move(self, found: Found, step: int) -> ReadSpot | None:
        table = Table(found.hand, step=step)
        names = {FOLD: "Fold", CALL: "Call"} if table.call_price else {CALL: "Check"}
        names |= {RAISE: "Raise" if any(table.bets) else "Bet"} if table.raise_bounds else {}
        choice = int(CHOICE_OF_MOVE[found.hand.decisions[step].move])
        if len(names) < 2 or choice not in names:
            return None
        follower = stored_spot(self._library, found, self._model).at(step).follow()
        held = follower.range(found.seat)
        chances = (held.weights @ follower.predict().by_combo)[list(names)]
        return ReadSpot(
            hand=_face_down(table.spot(), found.seat),
            seat=found.seat,
            step=step,
            options=tuple(names.values()),
            truth=list(names).index(choice),
            model=tuple((chances / chances.sum()).tolist()),
            range=held,
            whole_hand=found.hand,
        )

    def _range(self, found: Found) -> ReadSpot | None:
        """Once the betting is over, to have reached a showdown says nothing more of a hand."""
        hand, seat = found.hand, found.hand.seats[found.seat]
        step = last_step(hand, found.seat)
        if (
            not seat.showdown
            or len(hand.boards) > 1
            or step is None
            or hand.decisions[step].street != Street.RIVER
        ):
            return None
        held = stored_spot(self._library, found, self._model).follow().range(found.seat)
        shares, made = range_classes(held, hand.board).made, hand_class(seat.cards, hand.board).made
        return ReadSpot(
            hand=_face_down(Table(hand).spot(), found.seat),
            seat=found.seat,
            step=len(hand.decisions),
            options=tuple(_STRENGTHS),
            truth=[made in names for names in _STRENGTHS.values()].index(True),
            model=tuple(sum(shares[name] for name in names) for names in _STRENGTHS.values()),
            range=held,
            whole_hand=hand,
        )


def _points(chances: Sequence[float], truth: int) -> float:
    return 100 - 50 * sum((chance - (index == truth)) ** 2 for index, chance in enumerate(chances))


def _face_down(hand: Hand, guessed: int) -> Hand:
    seats = tuple(
        each if each.hero and seat != guessed else dataclasses.replace(each, cards=())
        for seat, each in enumerate(hand.seats)
    )
    return dataclasses.replace(hand, seats=seats)
