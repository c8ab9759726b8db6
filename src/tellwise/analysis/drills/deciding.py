"""The first drill: take a decision, and have it graded against the plan."""

import contextlib
import dataclasses
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

import numpy as np

from tellwise.analysis.advice.advise import advice_from
from tellwise.analysis.advice.asking import find_decision
from tellwise.analysis.advice.planning import Planning
from tellwise.analysis.advice.records import Advice, Plan
from tellwise.analysis.advice.trust import check_trust
from tellwise.analysis.drills.cards import fresh_cards
from tellwise.analysis.drills.progress import add_to_tally, drop_spot, kept_spots, schedule
from tellwise.analysis.drills.sampling import Cases
from tellwise.analysis.drills.sources import id_of, source_of
from tellwise.analysis.research.conditions import question_at
from tellwise.analysis.research.matches import Matches
from tellwise.analysis.review.grader import Grade, grade
from tellwise.analysis.review.review import kept_mistakes
from tellwise.analysis.spots.spot import Spot
from tellwise.analysis.spots.stand_ins import names_group, stand_in
from tellwise.cards.card import Card, format_cards, parse_cards
from tellwise.errors import InputError, NotFoundError
from tellwise.game.hand import Hand, Player
from tellwise.game.table import Table
from tellwise.library.drill_rows import DrillDay, Source
from tellwise.library.filter import EVERY_HAND, StatFilter
from tellwise.library.library import Library
from tellwise.library.questions.question import LineQuestion, fields_of, without_move
from tellwise.library.search import ids_of
from tellwise.models.model import Model

_OWN_ENOUGH = 30  # of the user's own decisions on a line, to deal from those alone
_TRIES = 12
_SPARES = 3  # further hands from each plan after the flop


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class DrillSpot:
    """A decision to take. ``advice`` and ``plan`` are the answer."""

    hand: Hand
    """Up to the decision, with only the user's cards."""
    site: str
    hand_id: str
    step: int
    """With these, the stored decision that it is made from."""
    against: str | None
    """Who was seated: a player, a group, or nothing for strangers. None in the user's own mistakes."""
    advice: Advice
    plan: Plan
    played: int | None
    """In a mistake dealt with its real cards: the option that was taken at the table."""
    again: bool
    """It has come before."""


class Drill:
    """Deals decisions, grades the answers, and keeps progress in the library.

    ``spots`` is a question, whose real lines are dealt with fresh cards ``against`` a player, a group such
    as ``group:regulars``, or by default strangers. Or it is ``mistakes``, those that ``review`` has found, or
    ``missed``, the spots of any drill that are due again. ``trust`` is as in ``plan``. One thread may deal
    at a time.
    """

    def __init__(
        self,
        library: Library,
        spots: LineQuestion | Literal["mistakes", "missed"] = "mistakes",
        *,
        against: Player | str | None = None,
        where: StatFilter = EVERY_HAND,
        trust: float | None = None,
        model: Model | None = None,
        seed: int | None = None,
    ) -> None:
        self._library, self._where, self._model = library, where, model or Model.of(library)
        self._trust = check_trust(trust)
        self._random = np.random.default_rng(seed)
        self._heroes = [each.player for each in library.players() if each.hero]
        self._spares: deque[DrillSpot] = deque(maxlen=5 * _SPARES)
        self._dealt: set[tuple[Source, datetime | None]] = set()
        self._sources: dict[tuple[str, str, int, str | None], Source] = {}
        self._against, self._cases, self._topic = "", None, str(spots)
        if isinstance(spots, LineQuestion):
            self._against, where = _opponent(library, against, where)
            question = without_move(spots)
            if Player(where.site or "", self._against) in self._heroes:
                raise InputError(f"{self._against} is you. Choose an opponent.")
            self._cases = Cases(Matches(library, question, frozenset(self._heroes), where), self._random)
            if len(self._cases) < _OWN_ENOUGH:
                everyone = Cases(Matches(library, question, None, where), self._random)
                self._cases = max(self._cases, everyone, key=len)
            self._topic = f"{fields_of(question)} {self._against}"
        elif spots not in ("mistakes", "missed") or against:
            raise InputError("Drill a `LineQuestion` against someone, or else 'mistakes' or 'missed'.")

    def deal(self, *, now: datetime | None = None) -> DrillSpot | None:
        """Return a spot that is due again, else a new one; None if none is left."""
        kept, now = kept_spots(self._library.path), now or datetime.now(UTC)
        due = [(each.due, each) for each in kept.values() if each.due and each.due <= now]
        for time, each in sorted(due, key=lambda pair: pair[0]):
            if self._topic in ("missed", each.topic) and (each.source, time) not in self._dealt:
                self._dealt.add((each.source, time))
                try:
                    return self._prepare(each.source, self._spot(each.source), like=parse_cards(each.cards))
                except NotFoundError:  # its hand or its opponent has left the library
                    drop_spot(self._library.path, each.source)
        for source in self._mistakes() if self._topic == "mistakes" else ():
            if source not in kept and (source, None) not in self._dealt:
                self._dealt.add((source, None))
                with contextlib.suppress(NotFoundError):
                    return self._prepare(source, self._spot(source))
        return self._from_cases(self._cases) if self._cases else None

    def answer(
        self, spot: DrillSpot, option: int, *, now: datetime | None = None
    ) -> tuple[Grade, datetime | None]:
        """Grade one of ``spot.advice.options`` and keep the result. Also return when the spot comes back."""
        if not 0 <= option < len(spot.advice.options):
            raise InputError(f"The options are 0 to {len(spot.advice.options) - 1}, not {option}.")
        graded, now, root = grade(spot.advice, option), now or datetime.now(UTC), self._library.path
        named = spot.site, spot.hand_id, spot.step, spot.against
        source = self._sources.get(named) or source_of(self._library, *named)
        right, street = graded.verdict != "mistake", Table(spot.hand).street.name.lower()
        kept = schedule(root, source, self._topic, format_cards(spot.advice.cards), right=right, now=now)
        day = now.astimezone().date()
        add_to_tally(
            root, DrillDay(day=day, kind="decide", street=street, right=int(right), loss_bb=graded.loss_bb)
        )
        return graded, kept.due if kept else None

    def spare(self) -> DrillSpot | None:
        """Return at once, in any thread, a recent spot with other cards; None if none is left."""
        with contextlib.suppress(IndexError):
            return self._spares.popleft()
        return None

    def restart(self) -> None:
        """Let spots that were dealt but never answered come again."""
        self._dealt.clear()

    def _mistakes(self) -> Iterator[Source]:
        for each in kept_mistakes(self._library, where=self._where):
            yield source_of(self._library, each.site, each.hand_id, each.step)

    def _from_cases(self, cases: Cases) -> DrillSpot | None:
        """Pass over lines that teach little: those that the opponent seated would hardly take."""
        chosen = None
        for _ in range(min(_TRIES, len(cases))):
            found, step = cases.draw()
            if found.hand.exact and not found.hand.bomb_pot:
                [hand_id] = ids_of(self._library, [found])
                source = source_of(self._library, found.hand.site, hand_id, step, self._against)
                with contextlib.suppress(NotFoundError):
                    chosen = source, self._spot(source)
                    if not Planning(chosen[1]).dial.evidence.rare:
                        break
        return chosen and self._prepare(*chosen)

    def _spot(self, source: Source) -> Spot:
        """Return the spot as ``advise`` would find it."""
        library, site, hand_id = self._library, source.site, id_of(self._library, source)
        if source.against is None:
            return find_decision(library, hand_id, source.step, site, None, self._model)
        hero = next((each.name for each in self._heroes if each.site == site), "")
        typed = _seated(library.hand(hand_id, site=site), source.step, hero, source.against)
        return find_decision(library, typed, None, site, None, self._model)

    def _prepare(self, source: Source, spot: Spot, *, like: tuple[Card, ...] = ()) -> DrillSpot:
        so_far, seat = Table(spot.hand, step=spot.step).spot(), int(spot.node.state["actor"])
        real = spot.hand.seats[seat].cards if source.against is None and not like else ()
        planning, hand_id = Planning(spot, cards=real), id_of(self._library, source)
        self._sources[source.site, hand_id, source.step, source.against] = source
        plan = planning.plan(self._trust)

        def dealt(cards: tuple[Card, ...]) -> DrillSpot:
            advice = advice_from(planning, self._trust, cards)
            return DrillSpot(
                hand=_with_cards(so_far, seat, cards),
                site=source.site,
                hand_id=hand_id,
                step=source.step,
                against=source.against,
                advice=advice,
                plan=plan,
                played=advice.played if real else None,
                again=bool(like),
            )

        first = real or fresh_cards(plan, self._random, like=like)
        if self._cases and plan.board and not like:
            others = {fresh_cards(plan, self._random) for _ in range(_SPARES)} - {first}
            self._spares.extend([dealt(cards) for cards in sorted(others)])
        return dealt(first)


def _opponent(library: Library, against: Player | str | None, where: StatFilter) -> tuple[str, StatFilter]:
    """Return the name to seat, and the filter narrowed to the site that it is known on."""
    if not against:
        return "", where
    if isinstance(against, str) and names_group(against):
        sites = [where.site] if where.site else [each.player.site for each in library.players(limit=1)]
        if not sites:
            raise NotFoundError("The library has no named players, so it has no groups.")
        player = stand_in(library, against, sites[0].lower())
    else:
        player = library.player(against, site=where.site)
    return player.name, dataclasses.replace(where, site=player.site)


def _seated(hand: Hand, step: int, hero: str, against: str) -> Hand:
    """Cut a hand short at a decision, with the user to take it.

    A group takes every other seat. A player takes the chief opponent's, or in an unopened pot the big
    blind's. The rest are strangers.
    """
    table, positions = Table(hand, step=step), hand.positions
    live = [seat for seat, still_in in enumerate(table.live) if still_in and seat != table.actor]
    chief = question_at(hand, step).against or "BB"
    rival = positions.index(chief) if chief in [positions[seat] for seat in live] else live[0]
    names = dict.fromkeys(live if names_group(against) else [rival], against) | {table.actor: hero}
    seats = tuple(
        dataclasses.replace(
            each,
            name=names.get(seat) or ("You" if seat == table.actor else positions[seat]),
            anonymous=not names.get(seat),
        )
        for seat, each in enumerate(table.spot().seats)
    )
    return _with_cards(dataclasses.replace(table.spot(), seats=seats), table.actor, ())


def _with_cards(hand: Hand, hero: int | None, cards: tuple[Card, ...]) -> Hand:
    seats = tuple(
        dataclasses.replace(each, hero=seat == hero, cards=cards if seat == hero else ())
        for seat, each in enumerate(hand.seats)
    )
    return dataclasses.replace(hand, seats=seats)
