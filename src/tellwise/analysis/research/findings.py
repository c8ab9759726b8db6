"""The answer to a question: how often, at what size, what came back, and with which hands."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import polars as pl

from tellwise.analysis.research.matches import WHOLE, Matches, Subject
from tellwise.analysis.research.rows import NO_ANSWER
from tellwise.analysis.stats.groups import Group
from tellwise.analysis.stats.kinds import one_kind
from tellwise.cards.classes import DRAWS, GROUPS, KINDS, MADE_HANDS
from tellwise.cards.combos import CLASS_NAMES
from tellwise.game.hand import Hand, Move, Player, Street
from tellwise.library.filter import EVERY_HAND, StatFilter
from tellwise.library.library import Library
from tellwise.library.questions.lines import BANDS, DIGIT_BITS, NO_BAND, LineStep, step_of
from tellwise.library.questions.question import LineQuestion, split_line, street_of
from tellwise.library.search import hands_at

_KEYS = ("own", "digit", "faced", "answer", "holding")
_TALLY = {**dict.fromkeys(_KEYS, pl.Int64), "own": pl.Boolean, "count": pl.Int64, "size": pl.Float64}


@dataclass(frozen=True, slots=True, kw_only=True)
class LineMove:
    """One thing that was done at the decision."""

    move: str
    """fold, check, call, bet or raise."""
    size: str
    """small, medium, large, overbet or all-in; empty for the move at any size."""
    count: int
    others: int
    """The same count for everyone else."""
    mean_size: float | None
    """In big blinds before the flop, then as a share of the pot."""
    answers: dict[str, int]
    """The opponents' strongest reply: ``fold`` means that all of them folded."""
    shown: dict[str, int]
    """From the flop on: the cards on record, as value, marginal, draw and air."""


@dataclass(frozen=True, slots=True, kw_only=True)
class SizeFaced:
    """What was done against bets of one size."""

    size: str
    moves: dict[str, int]
    others: dict[str, int]


@dataclass(frozen=True, slots=True, kw_only=True)
class LineFindings:
    """Plain counts. The others are everyone else but the hero, in the same sites and kinds of game."""

    question: LineQuestion
    dealt: int | None
    """Hands of these players in these positions; None where the filter has dates or stacks."""
    chances: int
    """Decisions that the line leads to."""
    count: int
    """Those with the question's move; all of them if it has none."""
    others_chances: int
    others_count: int
    moves: tuple[LineMove, ...]
    """Each move, and after a bet or raise each of its sizes."""
    sizes_faced: tuple[SizeFaced, ...]
    """Where the line ends in an opponent's bet or raise that has a size."""
    known: int
    """Of ``count``, those with the cards on record. They lean to hands that reach a showdown."""
    shown: dict[str, int]
    """Those cards: by starting hand before the flop, then by group, made hand and draw, which overlap."""


@dataclass(frozen=True, slots=True)
class LineCase:
    """One decision that a question counts."""

    hand: Hand
    seat: int
    step: int


def findings_of(matches: Matches, *, compared: bool) -> LineFindings:
    question, street = matches.question, street_of(matches.question)
    before, move = split_line(question)
    faced = pl.col(question.street) % (1 << DIGIT_BITS)
    sums = {"count": pl.len(), "size": pl.col("size").cast(pl.Float64).sum()}
    tallies = [
        rows.with_columns(faced=faced).group_by(_KEYS).agg(**sums).cast(pl.Schema(_TALLY))
        for rows in matches.chances(own=True, others=compared)
    ]
    tally = pl.concat([pl.DataFrame(schema=_TALLY), *tallies]).group_by(_KEYS).sum()
    own, others = tally.filter("own"), tally.filter(~pl.col("own"))
    asked, seen = _with(own, move), sorted(set(tally["digit"]))
    steps = [step_of(digit) for digit in seen]
    steps = sorted({*steps, *(step._replace(band=NO_BAND) for step in steps)}, key=_whole_move_first)
    facing = before and before[-1] and before[-1].aggressive
    return LineFindings(
        question=question,
        dealt=matches.dealt(),
        chances=_total(own),
        count=_total(asked),
        others_chances=_total(others),
        others_count=_total(_with(others, move)),
        moves=tuple(_move(step, _with(own, step), _with(others, step), street) for step in steps),
        sizes_faced=_sizes_faced(own, others) if facing else (),
        known=sum(_counts(asked, "holding").values()),
        shown=_shown(asked, street),
    )


def _whole_move_first(step: LineStep) -> tuple[Move, int]:
    return step.move, -1 if step.band == NO_BAND else step.band


def _with(tally: pl.DataFrame, move: LineStep | None) -> pl.DataFrame:
    return tally.filter(pl.col("digit").is_in(move.digits)) if move else tally


def _total(tally: pl.DataFrame) -> int:
    return int(tally["count"].sum())


def _counts(tally: pl.DataFrame, column: str) -> dict[int, int]:
    """Count by a column, but for the rows in which it is negative: there it is not known."""
    return dict(sorted(tally.filter(pl.col(column) > NO_ANSWER).group_by(column).agg(pl.sum("count")).rows()))


def _move(step: LineStep, own: pl.DataFrame, others: pl.DataFrame, street: Street) -> LineMove:
    count, shown = _total(own), _shown(own, street)
    replies = _counts(own, "answer") if step.aggressive or (step.move == Move.CHECK and street) else {}
    return LineMove(
        move=step.move.name.lower(),
        size="" if step.band == NO_BAND else BANDS[step.band],
        count=count,
        others=_total(others),
        mean_size=float(own["size"].sum()) / count if step.aggressive and count else None,
        answers={Move(answer).name.lower(): times for answer, times in replies.items()},
        shown={group: shown[group] for group in GROUPS if group in shown},
    )


def _sizes_faced(own: pl.DataFrame, others: pl.DataFrame) -> tuple[SizeFaced, ...]:
    def moves(tally: pl.DataFrame, band: int) -> dict[str, int]:
        digits = [LineStep(move, own=False, band=band).digits[0] for move in (Move.BET, Move.RAISE)]
        counts = Counter[str]()
        for digit, times in _counts(tally.filter(pl.col("faced").is_in(digits)), "digit").items():
            counts[step_of(digit).move.name.lower()] += times
        return dict(counts)

    sizes = (
        SizeFaced(size=name, moves=moves(own, band), others=moves(others, band))
        for band, name in enumerate(BANDS)
    )
    return tuple(each for each in sizes if each.moves or each.others)


def _shown(tally: pl.DataFrame, street: Street) -> dict[str, int]:
    counts = _counts(tally, "holding")
    if not street:
        return {CLASS_NAMES[index]: times for index, times in counts.items()}
    return {name: int(times) for name, times in by_class(counts).items()}


def by_class(kinds: Mapping[int, float]) -> dict[str, float]:
    """Add up weights of kinds under their group, their made hand and their draw. Leave out what has none."""
    totals = dict.fromkeys((*GROUPS, *MADE_HANDS, *DRAWS), 0.0)
    for kind, weight in kinds.items():
        for name in filter(None, KINDS[kind]):
            totals[name] += weight
    return {name: total for name, total in totals.items() if total}


def subject_of(
    library: Library, players: Player | str | Iterable[Player | str] | None, where: StatFilter
) -> Subject:
    if players is None:
        return None
    names = [players] if isinstance(players, Player | str) else list(players)
    aliases = library.aliases()
    return frozenset(
        aliases.get(each, each) if isinstance(each, Player) else library.player(each, site=where.site)
        for each in names
    )


def matches_of(
    library: Library,
    question: LineQuestion,
    players: Player | str | Iterable[Player | str] | None,
    where: StatFilter,
) -> Matches:
    """Keep to the kind of game in which these players have most hands."""
    subject = subject_of(library, players, where)
    group = None if subject is None else Group(name="", title="", members=tuple(subject))
    who = next(iter(subject)) if subject and len(subject) == 1 else group
    return Matches(library, question, subject, one_kind(library, who, where).where)


def research_line(
    library: Library,
    question: LineQuestion,
    players: Player | str | Iterable[Player | str] | None = None,
    *,
    where: StatFilter = EVERY_HAND,
) -> LineFindings:
    """Answer a question for a player, for several together, or for None the pool: all but the hero.

    As in ``player_stats``, cash games, play money and tournaments are never counted together.
    """
    return findings_of(matches_of(library, question, players, where), compared=players is not None)


def line_hands(
    library: Library,
    question: LineQuestion,
    players: Player | str | Iterable[Player | str] | None = None,
    *,
    where: StatFilter = EVERY_HAND,
    limit: int = 100,
    offset: int = 0,
) -> list[LineCase]:
    """List the decisions that ``research_line`` counts, newest first."""
    cases = matches_of(library, question, players, where).page(WHOLE, offset, limit)
    found = hands_at(library, [case[:2] for case in cases])
    return [LineCase(each.hand, seat, step) for each, (_, seat, step) in zip(found, cases, strict=True)]
