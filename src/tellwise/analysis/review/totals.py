"""What verdicts add up to: by spot and in other ways, and as leaks."""

import dataclasses
from collections import defaultdict
from typing import Any

import polars as pl

from tellwise.analysis.review.labels import ERRORS, QUESTIONS
from tellwise.analysis.review.records import Leak, Mistake, Review, SpotLoss
from tellwise.analysis.review.sample import first_hands
from tellwise.cards.card import format_cards
from tellwise.game.hand import BOARD_SIZE
from tellwise.library.library import Library
from tellwise.library.search import hands_at, ids_of

SPLITS = ("street", "position", "pot", "depth", "holding", "error")
_SOUND = ("sound_fold", "sound_call", "sound_raise")
_FEWEST_ERRORS, _MOST_LEAKS, _HANDS_OF_A_LEAK = 3, 12, 5
_NORMAL_95 = 1.96
_LOST = pl.col("loss") * pl.col("stands_for") * pl.col("weight")
_CHARGED = pl.col("cost") * pl.col("stands_for") / pl.col("chance")


def with_verdicts(hands: pl.DataFrame, verdicts: pl.DataFrame) -> pl.DataFrame:
    """Return a row for each decision.

    A hand is ``charged`` only for its costliest mistake, or else its costliest missed exploit. Its later
    errors mostly follow from an earlier one or repeat it.
    """
    rows = hands.join(verdicts.drop_nulls("step"), on=["key", "grounds"])
    rows = rows.sort(pl.col("kind") == "mistake", "cost", "place", "step", descending=True)
    return rows.with_columns(charged=pl.col("key").is_first_distinct() & (pl.col("kind") != ""))


def costliest(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.filter("charged").sort("cost", descending=True, maintain_order=True)


def summed_up(
    library: Library, hands: pl.DataFrame, count: int, verdicts: pl.DataFrame, limit: int
) -> Review:
    """Add up the verdicts on the first ``count`` of the hands."""
    rows = with_verdicts(first_hands(hands, count), verdicts)
    rows = rows.with_columns(missed=_CHARGED * pl.col("charged") * (pl.col("kind") == "missed_exploit"))
    months = dict(sorted(hands.drop_nulls("month").group_by("month").len().rows()))
    charges = costliest(rows)
    mistakes, whole = charges.filter(kind="mistake"), _loss("", rows, len(hands))
    by = {name: _split(rows, name, len(hands)) for name in SPLITS[:-1]}
    return Review(
        hands=len(hands),
        decisions=len(rows),
        mistakes=mistakes_of(library, charges.head(limit)),
        n_mistakes=len(mistakes),
        mistakes_bb_per_100=100 * mistakes.select(_CHARGED.sum()).item() / len(hands),
        n_missed_exploits=len(charges) - len(mistakes),
        missed_exploits_bb_per_100=whole.missed_exploits_bb_per_100,
        judged_hands=count,
        loss_bb_per_100=whole.loss_bb_per_100,
        margin_bb_per_100=whole.margin_bb_per_100,
        missed_margin_bb_per_100=whole.missed_margin_bb_per_100,
        spots=_split(rows, "spot", len(hands)),
        by={**by, "error": _by_error(rows, len(hands)), "month": _by_month(rows, months)},
        leaks=_leaks(library, rows, len(hands), months),
    )


def mistakes_of(library: Library, rows: pl.DataFrame) -> tuple[Mistake, ...]:
    found = hands_at(library, rows.select("place", "seat").rows())
    return tuple(
        Mistake(
            site=(hand := each.hand).site,
            hand_id=hand_id,
            step=row["step"],
            street=row["street"],
            cards=format_cards(hand.seats[row["seat"]].cards),
            board=format_cards(hand.board[: BOARD_SIZE[hand.decisions[row["step"]].street]]),
            pot_bb=row["pot_bb"],
            taken=row["taken"],
            best=row["best"],
            loss_bb=row["cost"],
            error_bb=row["margin"],
            kind=row["kind"],
            unit="prizes" if row["money_per_bb"] else "chips",
            loss_money=row["money_per_bb"] and row["money_per_bb"] * row["cost"],
            confirmed=bool(row["read"]),
        )
        for each, hand_id, row in zip(found, ids_of(library, found), rows.iter_rows(named=True), strict=True)
    )


def _loss(name: str, rows: pl.DataFrame, hands: int) -> SpotLoss:
    """The interval takes the hands as a draw from all that the player might play, so it never closes."""
    by_hand = rows.group_by("key", maintain_order=True).agg(_LOST.sum(), pl.sum("missed"))
    amounts = by_hand["loss", "missed"].to_numpy().astype(float)
    lost, missed = (100 * amounts.sum(axis=0) / hands).tolist()
    variances = (amounts**2).sum(axis=0) - amounts.sum(axis=0) ** 2 / hands
    margin, missed_margin = (100 * _NORMAL_95 * variances.clip(0) ** 0.5 / hands).tolist()
    return SpotLoss(
        spot=name,
        decisions=len(rows),
        loss_bb_per_100=lost,
        margin_bb_per_100=margin,
        missed_exploits_bb_per_100=missed,
        missed_margin_bb_per_100=missed_margin,
    )


def _split(rows: pl.DataFrame, column: str, hands: int) -> tuple[SpotLoss, ...]:
    parts = [_loss(name, part, hands) for (name,), part in rows.group_by(column)]
    return tuple(sorted(parts, key=lambda each: (-each.loss_bb_per_100, each.spot)))


def _by_error(rows: pl.DataFrame, hands: int) -> tuple[SpotLoss, ...]:
    """A decision can be one error by sound play, and another by the plan."""
    lost = rows.filter(pl.col("loss") > 0).with_columns(missed=0.0)
    missed = rows.filter(pl.col("missed") > 0).with_columns(loss=0.0, error="plan_error")
    return _split(pl.concat([lost, missed]), "error", hands)


def _by_month(rows: pl.DataFrame, months: dict[str, int]) -> tuple[SpotLoss, ...]:
    parts = rows.partition_by("month", as_dict=True)
    return tuple(_loss(month, parts[month,], hands) for month, hands in months.items() if (month,) in parts)


def _leaks(library: Library, rows: pl.DataFrame, hands: int, months: dict[str, int]) -> tuple[Leak, ...]:
    found = rows.filter(pl.col("loss") > 0).group_by("spot", "error").agg(_LOST.sum(), pl.len())
    found = found.filter(pl.col("len") >= _FEWEST_ERRORS).sort("loss", "spot", "error", descending=True)
    named = found.head(_MOST_LEAKS).select("spot", "error")
    shown = (
        rows.filter(pl.col("loss") > 0)
        .join(named, on=["spot", "error"])
        .sort("loss", "place", descending=True)
    )
    shown = shown.group_by("spot", "error", maintain_order=True).head(_HANDS_OF_A_LEAK)
    looked_up = mistakes_of(library, shown.with_columns(cost="loss", best="soundest", kind=pl.lit("mistake")))
    costly = defaultdict[tuple[str, str], list[Mistake]](list)
    for name, mistake in zip(shown["spot", "error"].rows(), looked_up, strict=True):
        costly[name].append(mistake)
    return tuple(
        _leak(rows.filter(spot=spot), spot, error, costly[spot, error], hands, months)
        for spot, error in named.rows()
    )


def _leak(
    rows: pl.DataFrame, spot: str, error: str, costly: list[Mistake], hands: int, months: dict[str, int]
) -> Leak:
    _, choice, _, holdings = ERRORS[error]
    rows = rows.filter(pl.col("holding").is_in(holdings)) if holdings else rows
    rows = rows.with_columns(
        loss=pl.col("loss") * (pl.col("error") == error),
        missed=pl.col("missed") * (pl.col("plan_error") == error),
    )
    errors, whole = rows.filter(pl.col("loss") > 0), _loss(spot, rows, hands)
    position = _split(errors, "position", hands)[0].spot

    def share(chances: pl.Expr) -> Any:
        return rows.select((chances.dot("stands_for") / pl.sum("stands_for")).clip(0, 1)).item()

    taken = (pl.col("choice") == (choice or 0)).cast(float)
    sound = taken + (pl.col(_SOUND[choice or 0]) - taken) * pl.col("weight")

    return Leak(
        spot=spot,
        error=error,
        loss_bb_per_100=whole.loss_bb_per_100,
        margin_bb_per_100=whole.margin_bb_per_100,
        errors=len(errors),
        decisions=len(rows),
        frequency=None if choice is None else share(taken),
        sound_frequency=None if choice is None else share(sound),
        position=position,
        question=dataclasses.replace(QUESTIONS[spot], position=position),
        hands=tuple(costly),
        months=_by_month(rows, months),
    )
