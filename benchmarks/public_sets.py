"""The public hand sets as libraries, for the model's benchmarks and the bundled models."""

import argparse
import atexit
import hashlib
import math
import re
import shutil
import tarfile
import tempfile
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from tellwise.features.decisions import describe
from tellwise.features.history import Game, History, games_of
from tellwise.game.batch import HandBatch
from tellwise.library.library import Library, batches_of, load_batch
from tellwise.models.model import Model, policy_for
from tellwise.models.policy.parameters import Policy
from tellwise.models.training.train import Corpus

BIG_BET_SETS = ("pokerstars-2021", "ipoker-2022", "pluribus", "bovada-2019", "ggpoker-2025", "pokernow")


def _folder(text: str) -> Path:
    if not (Path(text) / "irc").is_dir():
        raise argparse.ArgumentTypeError(f"{text} does not hold the sets that docs/benchmarks.md lists")
    return Path(text)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", type=_folder, help="the folder of public sets")
    parser.add_argument("--libraries", type=Path, help="keep the imported sets here for the next run")


def open_set(name: str, arguments: argparse.Namespace) -> Library:
    """Import a set if need be. Besides the archives: ``irc``, ``irc-YYYYMM``, ``bovada-zone``."""
    if arguments.libraries is None:
        arguments.libraries = Path(tempfile.mkdtemp())
        atexit.register(shutil.rmtree, arguments.libraries, ignore_errors=True)
    library = Library(arguments.libraries / name)
    if len(library):
        return library
    if name == "bovada-zone":
        everything = load_batch(open_set("bovada-2019", arguments))
        library.add(everything.take(everything.hands["fast_fold"]))
    elif name == "pluribus":  # the archive holds each hand in three formats
        with (
            tempfile.TemporaryDirectory() as folder,
            tarfile.open(arguments.data / "pluribus.tar.xz") as archive,
        ):
            archive.extractall(
                folder, [each for each in archive if "/pokerstars/" in each.name], filter="data"
            )
            library.import_paths([folder])
    elif name.startswith("irc"):
        library.import_paths(sorted((arguments.data / "irc").glob(f"holdem.{name[4:]}*.tgz")))
    else:
        library.import_paths([arguments.data / f"{name}.tar.xz"])
    return library


def is_training_event(tournament_id: str) -> bool:
    """Split tournaments in two halves: one to fit the curves of ``fit_tournaments.py``, and one to score."""
    return hashlib.sha256(tournament_id.encode()).digest()[0] % 2 == 0


def tournament_folders(arguments: argparse.Namespace) -> dict[str, HandBatch]:
    """Return the no-limit and pot-limit tournament hands of each folder of that archive."""
    batch = load_batch(open_set("tournaments", arguments))
    batch = batch.take(batch.hands["tournament"] & (games_of(batch) == Game.BIG_BET))
    folders = np.array(
        [re.split(r"[\\/]", file.rpartition("tournaments")[2])[1] for file in batch.texts["file"]]
    )
    return {name: batch.take(folders == name) for name in np.unique(folders).tolist()}


def fit_tournaments(folders: Iterable[HandBatch]) -> Policy:
    """Adapt the bundled cash policy. Each folder is a pool of its own, so the fit sees pools that are new."""
    corpus = Corpus()
    for batch in folders:
        corpus.add(describe(batch, History()))
    print(f"Adapting to {corpus.size(Game.BIG_BET):,} tournament decisions", flush=True)
    # Faster than usual, as the weights of the inputs for the stage start at 0.
    return corpus.fit(Game.BIG_BET, start=policy_for(Model.bundled(), Game.BIG_BET), learning_rate=2.5e-3)


def fit_across(libraries: list[Library], game: Game, *, most: int, fits: int | None = None) -> Policy:
    """Fit one policy to several libraries: at ``most`` so many hands of each, spread evenly over it."""
    corpus = Corpus(max_decisions=10**7)
    for library in libraries:
        history, every = History(), math.ceil(len(library) / most)
        for batch in batches_of(library):
            corpus.add(describe(batch, history, wanted=np.arange(len(batch)) % every == 0))
    print(f"Fitting to {corpus.size(game):,} decisions", flush=True)
    return corpus.fit(game, fits=fits)
