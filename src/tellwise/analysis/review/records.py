"""What a review holds. Python, the command and the web API all give these records."""

from dataclasses import dataclass, field
from typing import Literal

from tellwise.analysis.review.grader import Kind
from tellwise.library.questions.question import LineQuestion


@dataclass(frozen=True, slots=True, kw_only=True)
class Mistake:
    """A decision at which another option was worth more, by what was known then."""

    site: str
    hand_id: str
    """With ``~2`` for the second of several hands that share one."""
    step: int
    street: str
    cards: str
    board: str
    pot_bb: float
    taken: str
    best: str
    """What the plan does most often with these cards."""
    loss_bb: float
    """The ``loss_bb`` of its ``Grade``."""
    error_bb: float
    """The margin that the loss had to clear."""
    kind: Kind = "mistake"
    """A mistake loses against sound play too; a missed exploit, against the read alone."""
    unit: Literal["chips", "prizes"] = "chips"
    loss_money: float | None = None
    """In prizes, the money that the loss stands for."""
    confirmed: bool = True
    """Whether the figures are those of the full plan, as in ``advise``, rather than of a rough solve."""


@dataclass(frozen=True, slots=True, kw_only=True)
class SpotLoss:
    """What some of a player's decisions lose, in big blinds for 100 hands."""

    spot: str
    """Such as ``Facing a 3-bet``; or the street, position or month that the decisions share."""
    decisions: int
    """Those that were weighed."""
    loss_bb_per_100: float
    """Against sound play."""
    margin_bb_per_100: float
    """Half of the 95% interval of that loss."""
    missed_exploits_bb_per_100: float
    missed_margin_bb_per_100: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Leak:
    """One kind of error that a player keeps making in one spot."""

    spot: str
    error: str
    """Such as ``folds too much`` or ``misses value``."""
    loss_bb_per_100: float
    margin_bb_per_100: float
    errors: int
    decisions: int
    """Those weighed in the spot. For an error with made hands, or with unmade ones, only with such hands."""
    frequency: float | None
    """How often the player makes the move in question in those decisions. None for a wrong size."""
    sound_frequency: float | None
    """How often sound play makes it in the same decisions, with the same cards."""
    position: str
    """Where it costs most."""
    question: LineQuestion
    """The spot in that position, for line research and drills."""
    hands: tuple[Mistake, ...]
    """The costliest, each with its loss against sound play and what that does."""
    months: tuple[SpotLoss, ...]


@dataclass(frozen=True, slots=True)
class Review:
    """What a player's decisions lose, where, and which of them cost the most."""

    hands: int
    decisions: int
    """In the hands that were judged."""
    mistakes: tuple[Mistake, ...]
    """Of both kinds, the costliest first, and at most one a hand. The figures below ignore ``limit``."""
    n_mistakes: int = 0
    mistakes_bb_per_100: float = 0.0
    n_missed_exploits: int = 0
    missed_exploits_bb_per_100: float = 0.0
    new_hands: int = field(default=0, compare=False)
    """How many were judged in this run. The verdicts on the others were kept from earlier ones."""
    judged_hands: int = 0
    """If fewer than ``hands``, they are a sample, and all rates are estimates for the whole."""
    loss_bb_per_100: float = 0.0
    """All that was lost against sound play, small losses too."""
    margin_bb_per_100: float = 0.0
    missed_margin_bb_per_100: float = 0.0
    spots: tuple[SpotLoss, ...] = ()
    """The costliest first."""
    by: dict[str, tuple[SpotLoss, ...]] = field(default_factory=dict)
    """The same by ``street``, ``position``, ``pot``, ``depth``, ``holding`` and ``error``. By ``month`` it is
    in time order, and for 100 hands of that month."""
    leaks: tuple[Leak, ...] = ()
    notes: tuple[str, ...] = ()
    """Sentences on what the figures cannot vouch for."""
