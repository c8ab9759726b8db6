"""Bots by name."""

import contextlib
import copy
import functools
import importlib
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from tellwise.errors import InputError, NotFoundError
from tellwise.features.history import Game
from tellwise.game.hand import Structure
from tellwise.library.library import Library
from tellwise.models.model import Model
from tellwise.play.bot import Bot
from tellwise.play.dealer import failure, structure_of
from tellwise.play.model_bots import CloneMaker, PlanBot
from tellwise.play.rule_bot import RuleBot
from tellwise.play.styles import FIT_OR_FOLD, MANIAC, NIT, STATION

Maker: TypeAlias = Callable[[], Bot]
"""Makes a fresh bot for each sitting. To reach worker processes it must pickle, as a class does."""

STYLES = {"station": STATION, "maniac": MANIAC, "nit": NIT, "fit-or-fold": FIT_OR_FOLD}
NAMES = ("plan", "adaptive", "static", "rules", "tree", *STYLES)


def find_bot(name: str, game: str, *, library: Library | None = None, model: Model | None = None) -> Maker:
    """Find one of ``NAMES``, ``plan:TRUST``, ``clone:PLAYER`` of the library, or your own ``module:name``."""
    known = name.strip().lower().replace("_", "-")
    if known in ("plan", "adaptive", "static"):
        return functools.partial(PlanBot, model, adaptive=known != "static")
    # A module of the user's may be called plan too, but what it holds has no number for a name.
    if known.startswith("plan:") and not (dial := name.partition(":")[2].strip()).isidentifier():
        return functools.partial(PlanBot, model, trust=_trust(dial))
    if known == "rules":
        return RuleBot
    if known == "tree":
        from tellwise.play.tree_bot import TreeBot  # loads scikit-learn

        return TreeBot
    if known in STYLES:
        return functools.partial(copy.copy, STYLES[known])
    if known.startswith("clone:"):
        kind = Game.FIXED_LIMIT if structure_of(game) == Structure.FIXED_LIMIT else Game.BIG_BET
        return CloneMaker.of(library or Library(), name.partition(":")[2], kind, model=model)
    module, _, attribute = name.strip().rpartition(":")
    if not module or not attribute:
        raise NotFoundError(
            f"There is no bot {name!r}. Choose {', '.join(NAMES)}, plan:TRUST, clone:PLAYER or module:name."
        )
    file = Path(module).absolute()
    own = (
        _Own(str(file.parent), file.stem, attribute)
        if file.suffix == ".py"
        else _Own(str(Path.cwd()), module, attribute)
    )
    own()
    return own


def _trust(text: str) -> float:
    with contextlib.suppress(ValueError):
        if 0 <= float(text) <= 1:
            return float(text)
    raise InputError(f"The trust in plan:TRUST is from 0 (sound) to 1 (all-out), not {text!r}.")


@dataclass(frozen=True, slots=True)
class _Own:
    """A user's bot, which each worker process imports for itself."""

    folder: str
    module: str
    attribute: str

    def __call__(self) -> Bot:
        name = f"{self.module}:{self.attribute}"
        if self.folder not in sys.path:
            sys.path.append(self.folder)
        try:
            found = getattr(importlib.import_module(self.module), self.attribute)
            bot = found() if isinstance(found, type) or not hasattr(found, "act") else copy.deepcopy(found)
        except Exception as error:
            raise InputError(f"The bot {name} cannot be made: {failure(error)}") from error
        if not callable(getattr(bot, "act", None)):
            raise InputError(f"{name} is not a bot: it needs a method act(view).")
        return bot
