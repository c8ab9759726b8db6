"""Charts as inline SVG that takes its colours from the stylesheet.

Marks are placed in percent, so a chart fills any width while its text keeps its size. Points that are not
finite are left out. A ``*_format`` is a format specification such as ``".0%"``, or a function.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import quantiles

from markupsafe import Markup

from tellwise.report.markup import tag
from tellwise.report.words import MISSING, short

Format = str | Callable[[float], str]
Limits = tuple[float, float]

_N_COLOURS = 8
_MOST_MARKERS = 30


@dataclass(frozen=True, slots=True)
class Series:
    name: str
    x: Sequence[float]
    y: Sequence[float]
    low: Sequence[float] | None = None
    """With ``high``, a band around the line."""
    high: Sequence[float] | None = None
    dashed: bool = False
    """A reference line, drawn in grey."""
    hrefs: Sequence[str | None] | None = None
    """Where each point leads."""


@dataclass(frozen=True, slots=True)
class Point:
    x: float
    y: float
    label: str = ""
    group: str = ""
    radius: float = 4
    href: str | None = None


class _Axis:
    """A linear scale with round ticks."""

    def __init__(self, values: Iterable[float], spell: Format, limits: Limits | None) -> None:
        finite = [float(value) for value in values if math.isfinite(value)] or [0.0]
        low, high = limits or (min(finite), max(finite))
        if high <= low:
            low, high = low - 0.5, high + 0.5
        power = 10 ** math.floor(math.log10((high - low) / 5))
        step = next(power * factor for factor in (1, 2, 5, 10) if (high - low) / (power * factor) <= 6)
        if limits is None:
            low, high = math.floor(low / step) * step, math.ceil(high / step) * step
        self.low, self.high = low, high
        self.spell = _speller(spell)
        steps = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
        self.ticks = {index * step: self.spell(index * step) for index in steps}

    def across(self, value: float) -> float:
        return round(100 * min(max((value - self.low) / (self.high - self.low), 0), 1), 2)

    def down(self, value: float) -> float:
        return round(100 - self.across(value), 2)


def line_chart(
    series: Sequence[Series],
    *,
    x_label: str = "",
    y_label: str = "",
    x_format: Format = "",
    y_format: Format = "",
    x_limits: Limits | None = None,
    y_limits: Limits | None = None,
    x_ticks: Mapping[float, str] | None = None,
    height: int = 240,
) -> Markup:
    """Draw lines. ``x_ticks`` names positions: for a log axis, pass logarithms and name them."""
    xs = [value for line in series for value in line.x]
    x = _Axis(xs, x_format, x_limits or ((min(xs), max(xs)) if xs else None))
    ys = (
        value
        for line in series
        for part in (line.y, line.low, line.high)
        if part is not None
        for value in part
    )
    y = _Axis(ys, y_format, y_limits)
    x.ticks = dict(x_ticks or x.ticks)

    def path(line: Series, values: Sequence[float]) -> list[str]:
        pairs = zip(line.x, values, strict=True)
        return [f"{x.across(a)},{y.down(b)}" for a, b in pairs if math.isfinite(b)]

    colours = ["reference" if line.dashed else _colour(index) for index, line in enumerate(series)]
    shapes, markers = [], []
    for line, colour in zip(series, colours, strict=True):
        if line.low is not None and line.high is not None:
            outline = path(line, line.low) + path(line, line.high)[::-1]
            shapes.append(tag("polygon", points=" ".join(outline), class_=colour))
        shapes.append(tag("polyline", points=" ".join(path(line, line.y)), class_=colour))
        if len(line.x) <= _MOST_MARKERS and not line.dashed:
            for a, b, href in zip(line.x, line.y, line.hrefs or [None] * len(line.x), strict=True):
                label = f"{line.name}, {x.ticks.get(a, x.spell(a))}: {y.spell(b)}"
                markers.append(_dot(Point(a, b, label, radius=3.5, href=href), x, y, colour))
    lines = tag("svg", shapes, viewBox="0 0 100 100", preserveAspectRatio="none")
    legend = dict(zip((line.name for line in series), colours, strict=True))
    return _frame([lines, markers], x, y, x_label, y_label, legend, height)


def scatter_chart(
    points: Sequence[Point],
    *,
    x_label: str = "",
    y_label: str = "",
    x_format: Format = "",
    y_format: Format = "",
    x_limits: Limits | None = None,
    y_limits: Limits | None = None,
    groups: Sequence[str] = (),
    height: int = 320,
) -> Markup:
    """Draw points, coloured by group. Naming the ``groups`` keeps their colours whichever of them occur."""
    x = _Axis((point.x for point in points), x_format, x_limits)
    y = _Axis((point.y for point in points), y_format, y_limits)
    names = dict.fromkeys([*groups, *(point.group for point in points)])
    colours = {name: _colour(index) for index, name in enumerate(names)}
    marks = [_dot(point, x, y, colours[point.group]) for point in points]
    return _frame(marks, x, y, x_label, y_label, colours, height)


def box_chart(
    groups: Sequence[str],
    series: Mapping[str, Sequence[Sequence[float]]],
    *,
    y_label: str = "",
    y_format: Format = "",
    height: int = 280,
) -> Markup:
    """Draw a box of each series in each group: median and quartiles, with whiskers to the extremes."""
    x = _Axis((), "", (0, len(groups)))
    x.ticks = {place + 0.5: name for place, name in enumerate(groups)}
    y = _Axis((value for boxes in series.values() for box in boxes for value in box), y_format, None)
    colours = {name: _colour(index) for index, name in enumerate(series)}
    slot, marks = 0.8 / max(len(series), 1), []
    for index, (name, boxes) in enumerate(series.items()):
        for place, values in enumerate(boxes):
            if not values:
                continue
            quartiles = quantiles([*values] * (2 if len(values) == 1 else 1), method="inclusive")
            low, lower, median, upper, high = map(y.down, (min(values), *quartiles, max(values)))
            left, middle, right = (x.across(place + 0.1 + (index + at) * slot) for at in (0.15, 0.5, 0.85))
            size = {"width": f"{right - left:.2f}%", "height": f"{lower - upper:.2f}%"}
            parts = [
                tag("title", f"{name}, {groups[place]}: median {y.spell(quartiles[1])}"),
                _line(middle, low, middle, high, "whisker"),
                tag("rect", x=f"{left}%", y=f"{upper}%", **size),
                _line(left, median, right, median, "median"),
            ]
            marks.append(tag("g", parts, class_=f"box {colours[name]}"))
    return _frame(marks, x, y, "", y_label, colours, height)


def bar_chart(
    labels: Sequence[str],
    series: Mapping[str, Sequence[float]],
    *,
    value_format: Format = "",
    limits: Limits | None = None,
    intervals: Mapping[str, Sequence[Limits]] | None = None,
) -> Markup:
    """Draw horizontal bars from zero: a row for each label, with a bar of each series in it."""
    ends = [end for pairs in (intervals or {}).values() for pair in pairs for end in pair]
    values = [0.0, *ends, *(value for bars in series.values() for value in bars if math.isfinite(value))]
    axis = _Axis(values, value_format, limits or (min(values), max(values)))
    colours = {name: _colour(index) for index, name in enumerate(series)}

    def bar(name: str, row: int) -> list[Markup]:
        value = series[name][row]
        if not math.isfinite(value):
            return [tag("span"), tag("b", MISSING)]
        marks = [tag("i", class_=colours[name], style=_span(axis, 0, value))]
        if intervals and name in intervals:
            marks.append(tag("u", style=_span(axis, *intervals[name][row])))
        return [tag("span", marks, class_="track", title=name), tag("b", axis.spell(value))]

    rows = (
        [tag("dt", label), tag("dd", (bar(name, row) for name in series))] for row, label in enumerate(labels)
    )
    return tag("figure", _legend(colours), tag("dl", rows, class_="bars"), class_="chart")


def heat_table(
    rows: Sequence[str],
    columns: Sequence[str],
    values: Iterable[Iterable[float]],
    *,
    value_format: Format = "",
    limits: Limits | None = None,
    corner: str = "",
) -> Markup:
    """Lay numbers out as a table whose cells are the darker the larger they are."""
    cells = [[float(value) for value in row] for row in values]
    finite = [value for row in cells for value in row if math.isfinite(value)] or [0.0]
    axis = _Axis(finite, value_format, limits or (min(finite), max(finite)))

    def cell(value: float) -> Markup:
        if not math.isfinite(value):
            return tag("td", MISSING)
        return tag("td", axis.spell(value), style=f"--w:{axis.across(value) / 100:.2f}")

    head = tag("thead", tag("tr", tag("th", corner), (tag("th", name, scope="col") for name in columns)))
    body = (
        tag("tr", tag("th", name, scope="row"), map(cell, row)) for name, row in zip(rows, cells, strict=True)
    )
    return tag("div", tag("table", head, tag("tbody", body), class_="heat"), class_="scroll", tabindex=0)


def interval_bar(
    estimate: float,
    low: float,
    high: float,
    *,
    reference: float | None = None,
    limits: Limits = (0, 1),
    value_format: Format = ".0%",
) -> Markup:
    """Draw an estimate as a dot on its interval, and ``reference`` as a tick. Fits a table cell."""
    axis = _Axis((), value_format, limits)
    label = f"{axis.spell(estimate)}, between {axis.spell(low)} and {axis.spell(high)}"
    marks = [tag("i", style=_span(axis, low, high)), tag("b", style=f"left:{axis.across(estimate)}%")]
    if reference is not None and math.isfinite(reference):
        marks.append(tag("u", style=f"left:{axis.across(reference)}%"))
        label += f"; compare {axis.spell(reference)}"
    return tag("span", marks, class_="interval", role="img", aria_label=label, title=label)


def _speller(spell: Format) -> Callable[[float], str]:
    if callable(spell):
        return spell
    return (lambda value: format(value, spell).replace("-", "−")) if spell else lambda value: short(value, 4)


def _colour(index: int) -> str:
    return f"c{index % _N_COLOURS}"


def _span(axis: _Axis, one: float, other: float) -> str:
    left, right = sorted((axis.across(one), axis.across(other)))
    return f"left:{left}%;width:{right - left:.2f}%"


def _line(x1: float, y1: float, x2: float, y2: float, kind: str) -> Markup:
    return tag("line", x1=f"{x1}%", y1=f"{y1}%", x2=f"{x2}%", y2=f"{y2}%", class_=kind)


def _dot(point: Point, x: _Axis, y: _Axis, colour: str) -> Markup | None:
    if not math.isfinite(point.x + point.y):
        return None
    place = {"cx": f"{x.across(point.x)}%", "cy": f"{y.down(point.y)}%", "r": round(point.radius, 1)}
    dot = tag("circle", tag("title", point.label), class_=colour, **place)
    return tag("a", dot, href=point.href, tabindex=-1) if point.href else dot


def _legend(colours: Mapping[str, str]) -> Markup | None:
    if len(colours) < 2:
        return None
    return tag("ul", (tag("li", name, class_=colour) for name, colour in colours.items()), class_="legend")


def _frame(
    marks: object, x: _Axis, y: _Axis, x_label: str, y_label: str, legend: Mapping[str, str], height: int
) -> Markup:
    rules = [
        [
            _line(0, y.down(value), 100, y.down(value), "rule" if value else "rule zero"),
            tag("text", text, x=-8, y=f"{y.down(value)}%", dy=4, text_anchor="end"),
        ]
        for value, text in y.ticks.items()
    ]
    ticks = [
        tag("text", text, x=f"{x.across(value)}%", y="100%", dy=18, text_anchor="middle")
        for value, text in x.ticks.items()
    ]
    description = " by ".join(filter(None, (y_label, x_label))) or "Chart"
    margin = max(map(len, y.ticks.values()), default=0) * 7 + 12
    plot = tag("svg", rules, ticks, marks, width="100%", height=height, role="img", aria_label=description)
    return tag(
        "figure",
        tag("header", tag("span", y_label), _legend(legend)),
        tag("div", plot, class_="plot", style=f"padding-left:{margin}px"),
        tag("figcaption", x_label) if x_label else None,
        class_="chart",
    )
