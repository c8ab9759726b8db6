"""Times are stored in UTC. They are shown, and typed, by this computer's clock."""

from datetime import UTC, datetime

import polars as pl


def local(time: datetime) -> datetime:
    """Return a time by the user's clock. One without a zone is taken to be by that clock already."""
    try:
        return time.astimezone()
    except (OSError, OverflowError, ValueError):  # Windows knows no zone before 1970
        return time.replace(tzinfo=time.tzinfo or UTC)


def local_month(times: pl.Series) -> pl.Series:
    """Return each time's month by the user's clock, as ``2024-03``."""
    quarters = times.dt.truncate("15m")  # every zone's midnight falls on one
    distinct = quarters.drop_nulls().unique()
    months = pl.Series([f"{local(each):%Y-%m}" for each in distinct], dtype=pl.String)
    return quarters.replace_strict(distinct, months, default=None, return_dtype=pl.String)
