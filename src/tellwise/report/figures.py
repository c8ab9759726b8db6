"""Laying a player's numbers out for the charts."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import datetime
from itertools import accumulate

from markupsafe import Markup

from tellwise.analysis.players.tendencies import COST_METHOD, VALUE_METHOD
from tellwise.analysis.players.tendency_words import worth_text
from tellwise.analysis.results.cash import Graph
from tellwise.analysis.stats.definitions import STATS
from tellwise.analysis.stats.groups import TITLES, title_of
from tellwise.analysis.stats.history import Period, Winnings
from tellwise.analysis.stats.summary import Stat
from tellwise.features.sizes import SIZE_NAMES
from tellwise.report import words
from tellwise.report.charts import Limits, Series, heat_table, line_chart
from tellwise.report.markup import tag
from tellwise.report.profile import TRACKED, SpotView

STYLES = {
    "tight-aggressive": "Plays few hands, and raises most of them.",
    "loose-aggressive": "Plays many hands, and raises most of them.",
    "loose-passive": "Plays many hands, and often just calls.",
    "tight-passive": "Plays few hands, and often just calls.",
}

BASELINES = {
    "sound play": "The solver's rate at 100 big blinds, in the same seats.",
    "professionals": "The rate in 10,000 six-handed hands between professionals and the bot Pluribus.",
    "winners": "Regulars of this library whose way of playing wins here, in the same games and seats.",
}


def stat_keys(*, main: bool, groups: Collection[str]) -> list[str]:
    return [key for key, kind in STATS.items() if kind.main == main and kind.group in groups]


def group_heading(name: str) -> str:
    """A group as the head of a column."""
    return words.sentence(name) if name in TITLES else f"“{name}”"


def stat_limits(key: str, stat: Stat) -> Limits:
    """The ends of a statistic's bar. The pool is in the middle, and a rare action gets a finer scale."""
    unit = STATS[key].unit
    if stat.pool is None:
        reach = 1.1 * max(-stat.low, stat.high)
        return {"share": (0.0, 1.0), "ratio": (0.0, max(reach, 5.0)), "bb/100": (-reach, reach)}[unit]
    usual = 0.55 * math.sqrt(stat.pool * (1 - stat.pool)) if unit == "share" else 1.5
    reach = max(usual, 1.05 * (stat.pool - stat.low), 1.05 * (stat.high - stat.pool))
    return stat.pool - reach, stat.pool + reach


def size_table(spots: Sequence[SpotView]) -> Markup | None:
    rows: dict[str, list[float]] = {}
    for spot in spots:
        if sizes := spot.forecast.sizes:
            usual = max(sizes, key=lambda size: size.chance)
            amount = usual.name if usual.name == SIZE_NAMES[-1] else f"{words.short(usual.to_bb)} bb"
            title = tag("span", spot.title, " ", tag("small", f"most often {amount}", class_="muted"))
            chances = {size.name: size.chance for size in sizes}
            rows[title] = [chances.get(name, math.nan) for name in SIZE_NAMES]
    if not rows:
        return None
    return heat_table(
        list(rows), SIZE_NAMES, rows.values(), value_format=".0%", limits=(0, 0.7), corner="Spot"
    )


def trend_chart(
    periods: Sequence[Period], url: Callable[..., str | None], who: Mapping[str, object]
) -> Markup:
    """Each point leads to the hands of its period, which come after so many later chances."""
    ends, series = list(accumulate(period.hands for period in periods)), []
    for key in TRACKED:
        stats = [period.stats[key] for period in periods]
        later = [sum(stat.chances for stat in stats[index + 1 :]) for index in range(len(stats))]
        series.append(
            Series(
                STATS[key].label,
                ends,
                [stat.estimate for stat in stats],
                low=[stat.low for stat in stats],
                high=[stat.high for stat in stats],
                hrefs=[url("/hands", stat=key, offset=offset, **who) for offset in later],
            )
        )
    label = _hands_played([periods[0].first, periods[-1].last])
    return line_chart(series, x_label=label, y_format=".0%", x_format=words.number, height=220)


def _hands_played(times: Sequence[datetime | None]) -> str:
    return ", ".join(filter(None, ("Hands played", words.days(times))))


def winnings_chart(winnings: Winnings) -> Markup:
    hands = [0, *winnings.hands]
    series = [
        Series("Won", hands, [0, *winnings.net_bb]),
        Series("All-in adjusted", hands, [0, *winnings.adjusted_bb]),
    ]
    return line_chart(
        series, x_label=_hands_played(winnings.times), y_label="Big blinds", x_format=words.number, height=280
    )


def money_chart(graph: Graph) -> Markup:
    lines = {
        "Won": graph.net,
        "All-in adjusted": graph.adjusted,
        "At showdown": graph.showdown,
        "Without showdown": graph.non_showdown,
    }
    series = [Series(name, [0, *graph.hands], [0, *totals]) for name, totals in lines.items()]
    label = words.account(graph.currency, graph.site)
    return line_chart(
        series, x_label=_hands_played(graph.times), y_label=label, x_format=words.number, height=280
    )


FOR_TEMPLATES = {
    "money_chart": money_chart,
    "STATS": STATS,
    "STYLES": STYLES,
    "TRACKED": TRACKED,
    "BASELINES": BASELINES,
    "COST_METHOD": COST_METHOD,
    "group_title": title_of,
    "worth_text": worth_text,
    "VALUE_METHOD": VALUE_METHOD,
    **{
        each.__name__: each
        for each in (group_heading, stat_keys, stat_limits, size_table, trend_chart, winnings_chart)
    },
}
