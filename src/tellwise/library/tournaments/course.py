"""The course of a tournament: its stage at each hand, from what is known and what can be estimated."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import median

from tellwise.formats.events import MYSTERY, PROGRESSIVE
from tellwise.library.filter_text import STAGES
from tellwise.library.tournaments.curves import Curves, bundled_curves
from tellwise.library.tournaments.event import UNTOLD_BOUNTIES, Event
from tellwise.library.tournaments.field import BATTLE_ROYALE, Field
from tellwise.library.tournaments.hands import PlayedHand
from tellwise.library.tournaments.money import Money
from tellwise.library.tournaments.series import Series
from tellwise.library.tournaments.tournament import Tournament

EARLY, MIDDLE, BUBBLE, IN_THE_MONEY, FINAL_TABLE = STAGES
_BUBBLE = 1.3
"""The bubble starts with so many players left for each paid place."""
_PAID_ERROR = 0.15
"""How far, as a share, the places that events of one size pay differ from the usual number."""
_BATTLE_ROYALE_PHASE = 9
_USUAL_SHARE = 0.5
_FROM_KNOCKOUTS = "The bounties are estimated from the knockouts in the hands."
_SURE = 1.28
"""So many standard errors beyond the paid places, a bust won nothing nine times in ten or more."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Stage:
    """A tournament as one of its hands began."""

    name: str
    """One of ``early``, ``middle``, ``bubble``, ``in the money`` and ``final table``."""
    currency: str | None
    """Of all money here. None where no price is known: the prize pool then counts as 100."""
    entrants: int
    starting_stack: float
    players_left: int
    payouts: tuple[float, ...]
    """The prize of each paid place, the first first. Those beyond ``players_left`` have been paid."""
    chips_elsewhere: float
    """At the other tables, in the table's own unit."""
    bounty_kind: str | None
    """``fixed``, ``progressive`` or ``mystery``."""
    starting_bounty: float
    bounties: tuple[float, ...]
    """On each seat's head; of mystery bounties the mean, and 0 before their phase. Empty without any."""
    bounty_share: float
    """The part of a bounty that is paid at once. The rest goes on the winner's own head."""
    bounties_elsewhere: float
    """The bounty money that is on no head at this table."""
    estimated: tuple[str, ...]
    """Which of ``entrants``, ``starting stack``, ``players left``, ``payouts`` and ``bounties`` are."""
    doubt: float
    """The standard error, as a share, of where the paid places end among the players left."""


class Course:
    """An event that has hands, among those of its series."""

    def __init__(self, event: Event, series: Series, curves: Curves | None = None) -> None:
        self.event, self.series, self._curves = event, series, curves or bundled_curves()
        self.field = Field(event, series, self._curves)
        self.money = Money(event, series, self.field, self._curves)

    @cached_property
    def index(self) -> Mapping[str, int]:
        return {hand.hand_id: at for at, hand in enumerate(self.event.hands)}

    @cached_property
    def names(self) -> Mapping[str, str]:
        """The name of each hand's stage, by the hand's id."""
        return {hand_id: self.name_at(at) for hand_id, at in self.index.items()}

    def stage_at(self, at: int, listed: Sequence[int] = ()) -> Stage:
        """Return the stage of the event's hand ``at``. ``listed`` are its seats' own bounties."""
        field, money, left = self.field, self.money, int(self.field.left[at])
        heads, elsewhere = self._bounties(at, listed)
        guessed = {
            "entrants": not field.stated_entrants,
            "starting stack": not field.stated_stack,
            "players left": at not in field.known_left,
            "payouts": not money.stated_payouts,
            "bounties": self._bounties_are_estimated(listed),
        }
        return Stage(
            name=self.name_at(at),
            currency=None if money.in_percent else self.event.term("currency"),
            entrants=field.entrants,
            starting_stack=field.starting_stack,
            players_left=left,
            payouts=money.payouts,
            chips_elsewhere=field.chips_elsewhere(at),
            bounty_kind=money.bounty_kind and money.bounty_kind.removesuffix("-bounty"),
            starting_bounty=money.bounty,
            bounties=heads,
            bounty_share=self._share,
            bounties_elsewhere=elsewhere,
            estimated=tuple(name for name, guess in guessed.items() if guess),
            doubt=self.doubt_at(at),
        )

    def name_at(self, at: int) -> str:
        hand, left, paid = self.event.hands[at], self.field.left[at], len(self.money.payouts)
        if left <= paid or (paid == 1 and left == hand.players):
            return FINAL_TABLE if left == hand.players else IN_THE_MONEY
        if left <= max(paid + 1, _BUBBLE * paid) and paid > 1:
            return BUBBLE
        return EARLY if 2 * left > self.field.entrants else MIDDLE

    def doubt_at(self, at: int) -> float:
        counted = at in self.field.known_left or self.field.left[at] == self.event.hands[at].players
        return math.hypot(
            self._curves.left_error * (not counted), _PAID_ERROR * (not self.money.paid_is_certain)
        )

    def completed(self, result: Tournament) -> Tournament:
        """Fill in what the hands tell of a result that its records leave open."""
        hands = self.event.hands_of(result.player)
        result = self._without_a_prize(self._with_bounties(result, hands), hands)
        if result.cost is None or result.prize is None or result.bounties is None:
            return result
        return replace(result, profit=round(result.prize + result.bounties - result.cost, 2))

    def _with_bounties(self, result: Tournament, hands: Sequence[PlayedHand]) -> Tournament:
        """Count the knockouts, if the hands go on to the player's finish."""
        finished = hands and (hands[-1].bust or result.place == 1)
        if result.bounties is not None or not finished:
            return result
        own = self._head(result.player or "", len(self.event.hands)) if result.place == 1 else 0
        notes = [_FROM_KNOCKOUTS if note == UNTOLD_BOUNTIES else note for note in result.notes]
        return replace(result, bounties=round(self._bounties_won(hands[-1]) + own, 2), notes=tuple(notes))

    def _without_a_prize(self, result: Tournament, hands: Sequence[PlayedHand]) -> Tournament:
        """Give a result no prize if its hands end in a bust well before the money."""
        if result.prize is not None or result.ticket or not hands or not hands[-1].bust:
            return result
        at, last = self.index[hands[-1].hand_id], hands[-1]
        place = result.place or self.field.left[at] - (last.players - 1 - last.outlasted_by)
        doubt = _PAID_ERROR * (not self.money.paid_is_certain) if result.place else self.doubt_at(at)
        if place <= len(self.money.payouts) * math.exp(_SURE * doubt):
            return result
        notes = ["The hands end in a bust before the paid places, so the prize counts as 0."]
        bounties = result.bounties
        told = any(fact.bounties is not None for fact in (*self.event.typed, *self.event.outcomes))
        if not (told or self.money.in_percent) and (bounties := round(self._bounties_won(last), 2)):
            notes.append(_FROM_KNOCKOUTS)
        notes = list(dict.fromkeys([*result.notes, *notes]))
        return replace(result, prize=0.0, bounties=bounties, source="hands", notes=tuple(notes))

    def _bounties_won(self, hand: PlayedHand) -> float:
        return self._knockouts[1].get(hand.hero or "", 0.0)

    def _bounties(self, at: int, listed: Sequence[int]) -> tuple[tuple[float, ...], float]:
        """Return what is on the heads at the table, and the bounty money elsewhere."""
        kind, start, entrants = self.money.bounty_kind, self.money.bounty, self.field.entrants
        left = int(self.field.left[at])
        names = self.event.hands[at].names.split("\n")
        others = left - len(names)
        if not kind:
            return (), 0.0
        if kind == MYSTERY:
            mean = self._mystery_bounty(at)
            return (mean,) * len(names), mean * others if mean else start * entrants
        if any(listed):
            heads = tuple(each / 100 for each in listed)
        else:
            heads = tuple(self._head(name, at) for name in names)
        # Each knockout takes its share of a mean bounty out of play.
        in_play = start * entrants * (left / entrants) ** self._share
        return heads, max(in_play - sum(heads), start * others) if others else 0.0

    def _mystery_bounty(self, at: int) -> float:
        """Nothing is paid before the phase, which starts in the money. Then those left share the pool."""
        phase = _BATTLE_ROYALE_PHASE if BATTLE_ROYALE.search(self.event.words) else len(self.money.payouts)
        started = self.field.left[at] <= phase or self.event.is_later_day
        return self.money.bounty * self.field.entrants / phase if started else 0.0

    def _head(self, name: str, at: int) -> float:
        changes = [head for since, head in self._knockouts[0].get(name, ()) if since <= at]
        return changes[-1] if changes else self.money.bounty

    def _head_by_stack(self, stack: float) -> float:
        """A stack of so many starting stacks took about as many knockouts, of which each left a part."""
        grown = max(stack / self.field.starting_stack, 1.0)
        return float(self.money.bounty * grown ** (1 - self._share))

    @cached_property
    def _knockouts(self) -> tuple[dict[str, list[tuple[int, float]]], dict[str, float]]:
        """Follow the bounties. Return each player's head from which hand on, and what each won."""
        heads: dict[str, list[tuple[int, float]]] = {}
        won: dict[str, float] = {}
        for at, hand in enumerate(self.event.hands if self.money.bounty_kind else ()):
            news = hand.news or ()
            for seat in news:
                if seat["bounty"] or seat["name"] not in heads:
                    # A short stack has been larger, so a newcomer's lies between its own and the table's.
                    stack = math.sqrt(seat["stack"] * max(seat["stack"], hand.chips / hand.players))
                    fresh = seat["stack"] == self.field.starting_stack
                    head = seat["bounty"] / 100 or self._head_by_stack(seat["stack"] if fresh else stack)
                    heads.setdefault(seat["name"], []).append((at, head))
            winners = [seat["name"] for seat in news if seat["wins"]]
            for name in (seat["name"] for seat in news if seat["out"]):
                mystery = self.money.bounty_kind == MYSTERY
                part = (self._mystery_bounty(at) if mystery else heads[name][-1][1]) / max(len(winners), 1)
                heads[name].append((at + 1, self.money.bounty))  # they may enter again
                for winner in winners:
                    won[winner] = won.get(winner, 0) + self._share * part
                    heads[winner].append((at + 1, heads[winner][-1][1] + (1 - self._share) * part))
        return heads, won

    @cached_property
    def _share(self) -> float:
        """A half as a rule. Where the hands list the bounties, their growth shows the event's own rule."""
        if self.money.bounty_kind != PROGRESSIVE:
            return 1.0
        due: dict[str, tuple[int, int]] = {}
        shares = []
        for hand in self.event.hands:
            news = hand.news or ()
            for seat in (seat for seat in news if seat["name"] in due):
                before, taken = due.pop(seat["name"])
                shares.append(1 - (seat["bounty"] - before) / taken)
            winners = [seat for seat in news if seat["wins"]]
            if len(winners) == 1 and (taken := sum(seat["bounty"] for seat in news if seat["out"])):
                due[winners[0]["name"]] = winners[0]["bounty"], taken
        possible = [share for share in shares if 0 < share <= 1]
        return round(20 * median(possible)) / 20 if possible else _USUAL_SHARE

    def _bounties_are_estimated(self, listed: Sequence[int]) -> bool:
        kind = self.money.bounty_kind
        if not kind or any(listed):
            return False
        return kind in (MYSTERY, PROGRESSIVE) or not self.money.stated_bounty
