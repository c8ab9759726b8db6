"""Tellwise's own policy on the test patterns of the chronological split.

The bundled model has seen the IRC hands, so one is fitted from scratch on the players' training hands.
"""

import logging
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tellwise.features.decisions import Decisions, describe
from tellwise.features.history import History, games_of
from tellwise.game.batch import HandBatch
from tellwise.game.hand import MAX_ACTIONS
from tellwise.library.library import Library, batches_of, segments_of
from tellwise.models.classic.trial import Answers
from tellwise.models.model import Model, forecast_all
from tellwise.models.training.train import MIN_DECISIONS, Corpus
from tellwise.study.jobs import part_path, read_part, write_part
from tellwise.study.splits import CHRONOLOGICAL, Row, score
from tellwise.study.subjects import Subject

POLICY = "tellwise"
_OPPONENT_WEIGHT = 0.25
_ABSENT = -1


def score_policy(
    library: Library,
    subjects: Sequence[Subject],
    *,
    out: Path,
    seed: int,
    progress: Callable[[int, int], None] | None,
) -> list[Row]:
    """Return the rows of results, from ``out`` if an earlier run got that far."""
    players = [(subject.player, len(subject.hands)) for subject in subjects]
    path = part_path(out, POLICY, [segment.fingerprint for segment in segments_of(library)], players, seed)
    if (rows := read_part(path)) is None:
        rows = list(_score(library, subjects, seed, progress))
        write_part(path, rows)
    for name in sorted({subject.player.name for subject in subjects} - {row["player"] for row in rows}):
        logging.getLogger("tellwise").warning(
            "Tellwise's model is left out for %s: it needs %d earlier decisions with known amounts.",
            name,
            MIN_DECISIONS,
        )
    return rows


def _score(
    library: Library, subjects: Sequence[Subject], seed: int, progress: Callable[[int, int], None] | None
) -> Iterator[Row]:
    corpus, history, asked = Corpus(), History(), []
    scored = [subject.scored for subject in subjects]
    for batch, numbers, seats in _walk(library, subjects):
        fitted, theirs = training_hands(numbers, subjects), seats.any(axis=0)
        tested = np.any([np.isin(own, each.hand) for own, each in zip(numbers, scored, strict=True)], axis=0)
        decisions = describe(batch, history, wanted=fitted | tested)
        corpus.add(decisions, np.where(theirs, 1.0, _OPPONENT_WEIGHT) * fitted[batch.hand_of_seats()])
        asked.append((_only(decisions, tested), numbers[:, tested]))
    games = corpus.games()
    model = Model({game: corpus.fit(game, seed=seed, progress=progress) for game in games})

    triples = [np.full((len(patterns), 3), np.nan) for patterns in scored]
    for decisions, numbers in asked:
        # The bundled model would answer for any other game.
        known = np.isin(games_of(decisions.batch), games)
        decisions, numbers = _only(decisions, known), numbers[:, known]
        found, rows = forecast_all(model, decisions)["triple"], decisions.rows
        for own, patterns, result in zip(numbers, scored, triples, strict=True):
            keys = own[rows["hand"]] * MAX_ACTIONS + rows["step"], patterns.hand * MAX_ACTIONS + patterns.step
            _, source, target = np.intersect1d(*keys, return_indices=True)
            result[target] = found[source]
    for subject, result in zip(subjects, triples, strict=True):
        if not np.isnan(result).any():
            labels = {"player": subject.player.name, "split": CHRONOLOGICAL}
            yield from (labels | row for row in score(POLICY, Answers.of(result), subject.scored))


def training_hands(numbers: NDArray[np.int64], subjects: Sequence[Subject]) -> NDArray[np.bool_]:
    """Mark the hands in which a subject sits and none has reached their own scored part."""
    cuts = np.array([[subject.scored.hand[0]] for subject in subjects])
    return (numbers != _ABSENT).any(axis=0) & (numbers < cuts).all(axis=0)


def _only(decisions: Decisions, hands: NDArray[np.bool_]) -> Decisions:
    """Keep the decisions of some hands, in a batch of just those."""
    batch, rows = decisions.batch, decisions.rows
    kept = hands[rows["hand"]]
    rows = rows[kept]
    rows["hand"] = (np.cumsum(hands) - 1)[rows["hand"]]
    rows["seat"] = (np.cumsum(hands[batch.hand_of_seats()]) - 1)[rows["seat"]]
    return Decisions(batch.take(hands), rows, decisions.inputs[kept])


def _walk(
    library: Library, subjects: Sequence[Subject]
) -> Iterator[tuple[HandBatch, NDArray[np.int64], NDArray[np.bool_]]]:
    """Yield each batch and, by subject, each hand's number among their hands and a mask of their seats.

    The whole library goes by, up to the last hand under study, because the model reads every player's past.
    """
    passed = np.zeros(len(subjects), np.int64)
    for batch in batches_of(library):
        index = {player: number for number, player in enumerate(batch.players)}
        seats = np.array([batch.seats["player"] == index.get(each.player, _ABSENT) for each in subjects])
        numbers = np.full((len(subjects), len(batch)), _ABSENT)
        for row, own in enumerate(seats):
            hands = np.unique(batch.hand_of_seats()[own])
            numbers[row, hands] = passed[row] + np.arange(len(hands))
            passed[row] += len(hands)
        yield batch, numbers, seats
        if all(count >= len(subject.hands) for count, subject in zip(passed, subjects, strict=True)):
            return
