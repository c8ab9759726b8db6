"""Fitting a model to a library."""

import math
import os
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from tellwise.errors import InputError
from tellwise.features.decisions import Decisions, describe
from tellwise.features.history import Game, History, games_of
from tellwise.features.inputs import INPUT_NAMES
from tellwise.library.library import Library, batches_of
from tellwise.models.corrections import CorrectedHistory
from tellwise.models.fingerprints import Fingerprints, fingerprints
from tellwise.models.model import Model, forecast_all, model_path, policy_for, with_policies
from tellwise.models.policy.parameters import Policy
from tellwise.models.scoring.metrics import log_losses
from tellwise.models.training.dataset import CardsUsed, Lines, lines_of
from tellwise.progress import Progress, portion

MAX_DECISIONS = 2_000_000
"""A fit takes the latest decisions of each game up to this number, which bounds its time and memory."""
MIN_DECISIONS = 500
_CHECKED_SHARE, _MAX_CHECKED_HANDS = 0.15, 20_000


@dataclass(frozen=True, slots=True)
class Fit:
    """How the fit of one game went. The losses are on later hands that neither model had been adapted to."""

    game: str
    decisions: int
    kept: bool
    log_loss_before: float | None = None
    log_loss_after: float | None = None


@dataclass(frozen=True, slots=True)
class Training:
    """The model that ``train`` saved, and how the fit of each game went."""

    model: Model
    fits: tuple[Fit, ...]


class Corpus:
    """Gathers the lines to fit on, game by game."""

    def __init__(self, *, cards: CardsUsed = "all", max_decisions: int = MAX_DECISIONS) -> None:
        self._cards, self._max_decisions = cards, max_decisions
        self._parts: dict[Game, deque[tuple[Lines, Fingerprints]]] = {}

    def add(self, decisions: Decisions, weights: NDArray[np.floating] | None = None) -> None:
        """Add later hands, but none with estimated amounts or two live boards. ``weights`` are by seat."""
        batch = decisions.batch
        hands, games = batch.hands, games_of(batch)
        usable = hands["exact"] & ~(hands["bomb_pot"] & (hands["n_boards"] > 1))
        for game in map(Game, np.unique(games[usable])):
            chosen = usable & (games == game)
            by_seat = chosen[batch.hand_of_seats()] * (1.0 if weights is None else weights)
            fitted = np.bincount(decisions.rows["hand"], by_seat[decisions.rows["seat"]], len(batch)) > 0
            parts = self._parts.setdefault(game, deque())
            parts.append(
                (lines_of(decisions, cards=self._cards, weights=by_seat), fingerprints(hands[fitted]))
            )
            while self.size(game) - len(parts[0][0].decisions) >= self._max_decisions:
                parts.popleft()

    def size(self, game: Game) -> int:
        return sum(len(lines.decisions) for lines, _ in self._parts[game])

    def is_mostly_tournaments(self, game: Game) -> bool:
        column = INPUT_NAMES.index("tournament")
        return 2 * sum(
            int(np.count_nonzero(lines.inputs[:, column])) for lines, _ in self._parts[game]
        ) > self.size(game)

    def games(self) -> list[Game]:
        return [game for game in sorted(self._parts) if self.size(game) >= MIN_DECISIONS]

    def fit(
        self,
        game: Game,
        *,
        start: Policy | None = None,
        seed: int = 0,
        fits: int | None = None,
        learning_rate: float | None = None,
        progress: Progress | None = None,
    ) -> Policy:
        """``fits``, the number of networks that are averaged, and ``learning_rate`` overrule the recipe."""
        from tellwise.models.training.fitting import fit_policy, recipe_for  # JAX takes a second to load

        data = Lines.concat(lines for lines, _ in self._parts[game])
        recipe = recipe_for(len(data.decisions), adapting=start is not None)
        recipe = replace(
            recipe, fits=fits or recipe.fits, learning_rate=learning_rate or recipe.learning_rate
        )
        policy = fit_policy(data, recipe, start=start, seed=seed, progress=progress)
        seen = [each for _, each in self._parts[game]] + ([start.fitted_on] if start else [])
        return Policy(policy.parameters, np.unique(np.concatenate(seen)))


def split_at(n_hands: int, share: float) -> int:
    """Return how many hands the first ``share`` holds. ``first=0.7`` and ``last=0.3`` never overlap."""
    if not 0 <= share <= 1:
        raise InputError("A share of the hands must lie between 0 and 1, like 0.7.")
    return math.floor(round(n_hands * share, 6))


def fit_library(
    library: Library, *, stop: int, base: Model | None, cards: CardsUsed, seed: int, progress: Progress | None
) -> Training:
    """Fit to the library's first ``stop`` hands, adapting ``base`` if there is one. Stores nothing."""
    if cards not in ("all", "showdown"):
        raise InputError(f"cards must be 'all' or 'showdown', not {cards!r}.")
    checked = 0 if base is None else min(split_at(stop, _CHECKED_SHARE), _MAX_CHECKED_HANDS)
    corpus, history = Corpus(cards=cards), History()
    lately: deque[Decisions] = deque(maxlen=2)
    for batch in batches_of(library, stop=stop - checked):
        lately.append(describe(batch, history))
        corpus.add(lately[-1])
    games = _games_of(corpus)
    if base is None:
        model = Model(_fit_each(corpus, games, None, seed, progress))
        return Training(model, tuple(Fit(game.name.lower(), corpus.size(game), kept=True) for game in games))

    policies = _fit_each(corpus, games, base, seed, portion(progress, 0, 0.5))
    later = [describe(batch, history) for batch in batches_of(library, start=stop - checked, stop=stop)]
    before, after = (_losses_by_game(model, lately, later) for model in (base, with_policies(base, policies)))
    for decisions in later:
        corpus.add(decisions)
    better = [game for game in games if game in after and after[game] < before[game]]
    kept = _fit_each(corpus, better, base, seed, portion(progress, 0.5, 1))
    fits = (
        Fit(game.name.lower(), corpus.size(game), game in kept, before.get(game), after.get(game))
        for game in games
    )
    return Training(with_policies(base, kept), tuple(fits))


def train(
    library: Library,
    *,
    first: float = 1.0,
    from_scratch: bool = False,
    cards: CardsUsed = "all",
    out: str | os.PathLike[str] | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Training:
    """Fit to the ``first`` share of the library's hands. Save the model in ``out``, else in the library.

    Unless ``from_scratch``, the bundled model is adapted, and only if that predicts the latest of those hands
    better when fitted on the rest. With ``cards="showdown"``, hole cards count only where they reached one.
    """
    stop = split_at(len(library), first)
    training = fit_library(
        library,
        stop=stop,
        base=None if from_scratch else Model.bundled(),
        cards=cards,
        seed=seed,
        progress=progress,
    )
    training.model.save(out or model_path(library))
    return training


def _fit_each(
    corpus: Corpus, games: Sequence[Game], base: Model | None, seed: int, progress: Progress | None
) -> dict[Game, Policy]:
    return {
        game: corpus.fit(
            game,
            start=policy_for(base, game, tournament=corpus.is_mostly_tournaments(game)) if base else None,
            seed=seed,
            progress=portion(progress, done / len(games), (done + 1) / len(games)),
        )
        for done, game in enumerate(games)
    }


def _games_of(corpus: Corpus) -> list[Game]:
    if not (games := corpus.games()):
        raise InputError(
            f"A fit needs at least {MIN_DECISIONS} decisions with known amounts. Import more hands."
        )
    return games


def _losses_by_game(model: Model, earlier: Iterable[Decisions], later: list[Decisions]) -> dict[Game, float]:
    """Score the model as it would be used: with the corrections that the hands before have taught."""
    history = CorrectedHistory(model)
    for part in earlier:
        history.correct(part)
    parts = [history.correct(part) for part in later]
    games = np.concatenate([games_of(part.batch)[part.rows["hand"]] for part in parts])
    losses = np.concatenate(
        [log_losses(forecast_all(model, part)["triple"], part.rows["choice"]) for part in parts]
    )
    return {Game(game): float(losses[games == game].mean()) for game in np.unique(games)}
