"""A report across boards, as Python, the command and the web API give it."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True, kw_only=True)
class FlopAction:
    """One of the options at the decision of a report."""

    action: str
    """fold, check, call, bet or raise."""
    to: float
    """The player's total on this street afterwards."""
    step: str
    """The action as a step of a line."""
    frequency: float
    """Over the player's whole range."""
    sound_frequency: float | None = None
    """The same in sound play, where the report is on a plan."""


@dataclass(frozen=True, slots=True, kw_only=True)
class FlopFigures:
    """What happens on one board, or on average on several."""

    weight: float
    """The share of the report's boards, by how often each comes and the decision is reached on it."""
    ev: tuple[float, ...]
    """Each player's value as the street begins, as in ``Solution.ev``. Of a plan: only that of the player to
    act, from the decision on and against the read."""
    equity: tuple[float, ...]
    """The same players' shares of a showdown, at the same moment."""
    actions: tuple[FlopAction, ...]
    gain: float | None = None
    risk: float | None = None
    """Of a plan, in big blinds."""


@dataclass(frozen=True, slots=True, kw_only=True)
class FlopRow(FlopFigures):
    """One board of a report."""

    board: str
    textures: tuple[str, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class FlopTexture(FlopFigures):
    """The boards of one texture."""

    texture: str
    boards: int


@dataclass(frozen=True, slots=True, kw_only=True)
class FlopReport(FlopFigures):
    """One decision on many boards. Its own figures are their weighted means."""

    id: str
    """Under which the library keeps it."""
    title: str
    line: tuple[str, ...]
    """From the start of the street."""
    players: tuple[str, ...]
    """Those of ``ev``."""
    player: str
    """Who is to act."""
    pot: float
    """At the decision."""
    flops: tuple[FlopRow, ...]
    """In the order in which they were asked for."""
    by_texture: tuple[FlopTexture, ...]
    missing: int
    """Boards that are not solved yet."""
