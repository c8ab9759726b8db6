"""Drills in the app: spots are prepared ahead in a thread, and each is answered once."""

import dataclasses
import secrets
import threading
from collections import OrderedDict, deque
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from datetime import datetime

from tellwise.analysis.drills.deciding import Drill, DrillSpot
from tellwise.analysis.drills.reading import ReadDrill, ReadScore, ReadSpot
from tellwise.analysis.review.grader import Grade
from tellwise.analysis.spots.spot import Spot
from tellwise.errors import InputError, NotFoundError
from tellwise.features.history import History
from tellwise.models.model import Model
from tellwise.report.drill_words import seat_words
from tellwise.report.moments import Moment, moment

AHEAD = 3
_DEALS_KEPT = 60


@dataclass(eq=False)
class DealtSpot:
    """A spot that has been prepared, and once it is answered, how that went."""

    drill: Drill | ReadDrill
    spot: DrillSpot | ReadSpot
    table: Moment
    """For drawing the table alone: its ranges are of strangers."""
    token: str = field(default_factory=lambda: secrets.token_hex(6))
    outcome: Grade | ReadScore | None = None
    returns: datetime | None = None
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def answer(self, option: int | None, weights: Sequence[float] | None) -> Grade | ReadScore:
        """Only the first answer counts; a later one gets the same outcome."""
        with self._lock:
            if self.outcome:
                return self.outcome
            match self.drill, self.spot:
                case Drill() as drill, DrillSpot() as spot if option is not None:
                    self.outcome, self.returns = drill.answer(spot, option)
                case ReadDrill() as reads, ReadSpot() as guessed if weights is not None:
                    self.outcome = reads.answer(guessed, weights)
                case _:
                    raise InputError("A decision is answered with an option, and a guess with weights.")
            return self.outcome


class Dealer:
    """Keeps the next spots of one drill ready."""

    def __init__(self, drill: Drill | ReadDrill, model: Model) -> None:
        self._drill, self._model = drill, model
        self._worker = ThreadPoolExecutor(1, "drill")
        self._ready: deque[Future[DealtSpot | None]] = deque()
        self._dealt: OrderedDict[str, DealtSpot] = OrderedDict()
        self._lock = threading.Lock()

    def at_once(self, seconds: float) -> DealtSpot | None:
        """Return the next spot if it is ready, else a spare one, else the next if it takes only so long."""
        with self._lock:
            self._fill()
            first = self._ready[0]
        if not first.done() and isinstance(self._drill, Drill) and (spot := self._drill.spare()):
            return self._hand_out(self._deal_of(spot))
        ready = wait([first], seconds).done and not first.exception() and first.result()
        return self.next() if ready else None

    def next(self) -> DealtSpot | None:
        """Wait for the next spot; None if there is none, even among those that were skipped."""
        for _ in range(AHEAD):
            with self._lock:
                self._fill(1)
                future = self._ready.popleft()
            if deal := future.result():
                return self._hand_out(deal)
        # Those Nones are out of date as soon as a spot falls due, so the drill is asked once more.
        deal = self._worker.submit(self._prepare, restart=True).result()
        return deal and self._hand_out(deal)

    def dealt(self, token: str) -> DealtSpot:
        if not (deal := self._dealt.get(token)):
            raise NotFoundError(
                "This spot is gone, as Tellwise has restarted or its hands have changed. Deal the next."
            )
        return deal

    def _fill(self, least: int = AHEAD) -> None:
        while len(self._ready) < least:
            self._ready.append(self._worker.submit(self._prepare))

    def _prepare(self, *, restart: bool = False) -> DealtSpot | None:
        if restart and isinstance(self._drill, Drill):
            self._drill.restart()
        spot = self._drill.deal()
        return self._deal_of(spot) if spot else None

    def _deal_of(self, spot: DrillSpot | ReadSpot) -> DealtSpot:
        table = moment(Spot.of(spot.hand, History(), self._model))
        seats = list(map(seat_words, table.seats))
        return DealtSpot(self._drill, spot, dataclasses.replace(table, forecast=None, seats=seats))

    def _hand_out(self, deal: DealtSpot) -> DealtSpot:
        with self._lock:
            self._fill()
            self._dealt[deal.token] = deal
            if len(self._dealt) > _DEALS_KEPT:
                self._dealt.popitem(last=False)
        return deal
