"""Which facts about tournaments go when hands are removed. What the user typed stays, as notes do."""

import polars as pl

from tellwise.formats.events import PLAY
from tellwise.library.filter import StatFilter, on_events
from tellwise.library.manifest import Manifest
from tellwise.library.matching import on_time
from tellwise.library.segments import segments_in
from tellwise.library.tournaments.facts import FACTS, keep_facts
from tellwise.library.tournaments.hands import played_hands
from tellwise.library.writer import Writer

_EVENT = ("site", "tournament_id")


def facts_passing(where: StatFilter) -> pl.Expr:
    """Test facts by a filter. None passes one that only single hands, or only cash games, can meet."""
    return pl.all_horizontal(
        on_events(where) == where and where.tournament is not False and not where.currency,
        not where.site or pl.col("site") == where.site.lower(),
        where.play_money is None or pl.col("currency").eq_missing(PLAY) == where.play_money,
        on_time(where),
    )


def forget_facts(writer: Writer, before: Manifest, chosen: pl.Expr) -> None:
    """Drop the chosen summaries, and the facts of the hands that were dropped since ``before``."""
    facts = FACTS.read(writer.root, before)
    if facts.is_empty():
        return
    earlier, left = (
        played_hands(segments_in(writer.root, manifest, other_games=True))
        for manifest in (before, writer.manifest)
    )

    def among(hands: pl.DataFrame, *columns: str) -> pl.Expr:
        return pl.struct(columns).is_in(hands.select(pl.struct(columns)).to_series().unique().implode())

    source, chosen = pl.col("source"), chosen.fill_null(False)
    event_gone = ~among(left, *_EVENT) & (chosen | among(earlier, *_EVENT))
    hand_gone = among(earlier, *_EVENT, "hand_id") & ~among(left, *_EVENT, "hand_id")
    gone = pl.when(source == "summary").then(chosen).otherwise((source != "typed") & (event_gone | hand_gone))
    keep_facts(writer, ~gone)
