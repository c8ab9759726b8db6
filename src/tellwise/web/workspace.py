"""What the app's requests share: the library, its jobs, and results that hold until the library changes."""

import contextlib
import copy
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Future
from itertools import islice
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Request

from tellwise.analysis.results.nights import home_hands
from tellwise.analysis.spots.spot import Spot
from tellwise.analysis.spots.stand_ins import history_of
from tellwise.errors import InputError, NotFoundError, TellwiseError
from tellwise.game.hand import Hand, Player
from tellwise.library.check import CheckReport
from tellwise.library.labels import LABELS
from tellwise.library.library import Library, revision_of, segments_of
from tellwise.library.manifest import read_manifest
from tellwise.library.players import PlayerSummary
from tellwise.library.search import Found, hand_by_id
from tellwise.library.tournaments.facts import FACTS
from tellwise.models.corrections import CorrectedHistory
from tellwise.models.model import Model, model_path
from tellwise.models.timeline import history_at
from tellwise.web.background.compiling import Compiling
from tellwise.web.background.jobs import Job, Jobs, Kind
from tellwise.web.background.tasks import ModelState, model_state
from tellwise.web.turns import AbandonedError, stop_if_abandoned

Result = TypeVar("Result")

_KEPT = 400
_OFFERED = 300
_READ_AT_ONCE = 5000
"""So many hands are read in about a second."""
_PATIENCE = 0.7
"""Seconds that a page waits for the reads before it goes without."""


class Workspace:
    def __init__(self, library: Library) -> None:
        self.library, self.jobs = library, Jobs()
        self.studies = Jobs()
        """Reports across flops and game plans. They have their own queue, so no import waits for them."""
        self.compiling = Compiling()
        self.sites: list[str] = []
        """Those with most hands first, roughly."""
        self.hands = 0
        self.changed = threading.Event()
        self.starting = False
        """The first count of the library is still under way."""
        self.provisional = False
        """Everyone is read as a stranger; see ``so_far``."""
        self.repair: CheckReport | None = None
        """The latest since the app began."""
        self._state: object = None
        self._outdated_jobs: set[int] = set()
        self._results: OrderedDict[Hashable, Future[Any]] = OrderedDict()
        self._lock = threading.Lock()

    def refresh(self) -> "Workspace":
        """Forget all results if the hands, aliases, labels or model have changed, in whichever process."""
        files = model_path(self.library), self.library.path / LABELS
        state = revision_of(self.library), [file.exists() and file.stat().st_mtime_ns for file in files]
        with self._lock:
            if state != self._state:
                segments = segments_of(self.library, other_games=True)
                sites = [site for segment in segments for site in segment.part.ids]
                self.sites = sorted(set(sites), key=lambda site: (-sites.count(site), site))
                self.hands = len(self.library)
                self._state, self._results = state, OrderedDict()
                self._outdated_jobs = {job.id for job in self.jobs.all() if job.error}
                self.changed.set()
        return self

    def latest_job(self, kind: Kind) -> Job | None:
        """Return the latest job of a kind, unless it failed before the library last changed."""
        job = self.jobs.latest(kind)
        return None if job and job.id in self._outdated_jobs else job

    def kept(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        """Return ``compute()``, worked out once however many requests ask at the same time."""
        if key not in self._results:
            stop_if_abandoned()
        mine = Future[Result]()
        with self._lock:
            results = self._results
            future = results.setdefault(key, mine)
            results.move_to_end(key)
            if len(results) > _KEPT:
                results.popitem(last=False)
        if future is mine:
            try:
                mine.set_result(compute())
            except Exception as error:
                with self._lock:
                    results.pop(key, None)
                mine.set_exception(error)
        elif isinstance(future.exception(), AbandonedError):  # by whoever began it, not by this request
            return self.kept(key, compute)
        return future.result()

    @property
    def model(self) -> Model:
        return self.kept("model", lambda: Model.of(self.library))

    @property
    def model_state(self) -> ModelState:
        return model_state(self.library)

    @property
    def roster(self) -> dict[Player, PlayerSummary]:
        return self.kept("roster", lambda: {each.player: each for each in self.library.players(min_hands=0)})

    @property
    def heroes(self) -> list[Player]:
        return self.kept("heroes", lambda: [player for player, each in self.roster.items() if each.hero])

    @property
    def has_tournaments(self) -> bool:
        return self.kept("has tournaments", lambda: FACTS.name in read_manifest(self.library.path).tables)

    @property
    def has_home_games(self) -> bool:
        segments = segments_of(self.library, other_games=True)
        return self.kept("has home games", lambda: any(len(home_hands(each)) for each in segments))

    def player(self, name: str, site: str | None) -> Player:
        """Find a player as the library does, but at once if the name is exact."""
        if site and (exact := Player(site, name)) in self.roster:
            return exact
        return self.kept(("player", name, site), lambda: self.library.player(name, site=site))

    def named(self, name: str | None, site: str | None) -> Player | None:
        return self.player(name, site) if name else None

    def is_namesake(self, player: Player) -> bool:
        """Whether another site has a player of just this name."""
        return any(Player(site, player.name) in self.roster for site in self.sites if site != player.site)

    def own_name(self, name: str, site: str | None) -> Player:
        """Find a player, but a name that is merged into another as itself if it is given exactly."""
        exact = Player(site or "", name)
        return exact if exact in self.library.aliases() else self.player(name, site)

    def neighbour(self, name: str, site: str) -> Player:
        """Find a player on any site, but on this one if it has just that name."""
        return Player(site, name) if Player(site, name) in self.roster else self.library.player(name)

    def player_or_pool(self, name: str | None, site: str | None) -> Player | None:
        """Find a player; without a name, only check that there is such a pool."""
        if name:
            return self.player(name, site)
        self.site(site)
        return None

    def site(self, site: str | None) -> str:
        """Return a site of the library, by default the main one."""
        if (found := site.lower() if site else next(iter(self.sites), "")) not in self.sites:
            raise NotFoundError(f"The library has no hands{f' from {site}' if site else ''}.")
        return found

    def names(self, site: str | None = None) -> list[str]:
        """The names to offer while one is typed: those with most hands."""
        return list(islice((player.name for player in self.roster if site in (None, player.site)), _OFFERED))

    @property
    def importing(self) -> bool:
        return any(job.kind == "import" and job.active for job in self.jobs.all())

    def unless_importing(self) -> Library:
        """Return the library for a quick change, which would otherwise wait for the whole of an import."""
        if self.importing:
            raise InputError("An import is running. Try again once it has finished.")
        return self.library

    def hand(self, hand_id: str, site: str | None) -> Found:
        return self.kept(("hand", hand_id, site), lambda: hand_by_id(self.library, hand_id, site))

    def read_players(self) -> None:
        """Have the model read the hands that it has not. After a large import that takes a while."""
        self.kept("reads", lambda: history_at(self.library, players=(), model=self.model))

    def so_far(self) -> "Workspace":
        """Return this workspace or, while the players are being read, a provisional copy."""
        if self.hands <= _READ_AT_ONCE:
            return self
        reader = self.kept("reader", self._start_reading)
        reader.join(_PATIENCE)
        if not reader.is_alive():
            return self
        provisional = copy.copy(self)
        with self._lock:
            provisional._results, provisional.provisional = self._results.copy(), True
        return provisional

    def _start_reading(self) -> threading.Thread:
        def read() -> None:
            with contextlib.suppress(TellwiseError):  # the page meets it again, and tells of it
                self.read_players()

        (reader := threading.Thread(target=read, daemon=True)).start()
        return reader

    def spot(self, hand: Hand, players: Sequence[Player], position: int | None) -> Spot:
        """Return the end of a hand, with what was known before ``position``; by default, with all that is."""
        if self.provisional:
            blank = CorrectedHistory(self.model)
            return Spot.of(hand, blank, self.model, players=players, position=position)
        key = "history", position, frozenset(players)
        history = self.kept(key, lambda: history_of(self.library, players, position, model=self.model))
        return Spot.of(hand, history.only(players), self.model, players=players, position=position)


def _of_request(request: Request) -> Workspace:
    workspace: Workspace = request.app.state.workspace
    return workspace.refresh()


Work = Annotated[Workspace, Depends(_of_request)]


def _so_far(work: Work) -> Workspace:
    return work.so_far()


WorkSoFar = Annotated[Workspace, Depends(_so_far)]
"""For a page that is of use before the players have been read."""
