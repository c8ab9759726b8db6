"""A CSV file as typed columns to learn from. What is left out or assumed is logged; a doubt is an error."""

import logging
import os
import unicodedata
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import compress
from pathlib import Path
from typing import Any, Literal

import polars as pl

from tellwise.errors import InputError
from tellwise.trees.cells import Date, Number, is_empty, is_placeholder, parse_date, parse_number
from tellwise.trees.sheet import Sheet, lines_text, read_sheet

MAX_CLASSES = 1000

# A column with this many rows and no repeat names its rows; one with this few values may hold codes.
_FEW = 10
_log = logging.getLogger(__name__)


def read_table(
    path: str | os.PathLike[str],
    *,
    target: str,
    symbolic: Collection[str] = (),
    numeric: Collection[str] = (),
    ignore: Collection[str] = (),
    encoding: str = "utf-8",
    decimal: Literal[".", ","] | None = None,
    day_first: bool | None = None,
) -> tuple[pl.DataFrame, pl.Series]:
    """Return ``X`` and ``y``. ``y`` holds text if it is to be classified, and floats otherwise.

    ``symbolic`` columns are kept as typed, and ``numeric`` ones must hold numbers. ``decimal`` and
    ``day_first`` are needed only where the file leaves ``1.234`` or ``01/02/2024`` open. Columns come in
    alphabetical order, so that their order in the file never decides between equal gains; those that
    never vary are dropped.
    """
    sheet = read_sheet(Path(path), target, encoding)
    target = sheet.name_of(target)
    symbolic, numeric, ignore = (set(map(sheet.name_of, names)) for names in (symbolic, numeric, ignore))
    if both := symbolic & numeric:
        raise InputError(f"{min(both)!r} cannot be both symbolic and numeric.")
    sheet = _with_target(sheet, target, ignore)
    reader = _Reader(sheet, symbolic, decimal, day_first)
    columns = {
        name: reader.column(name, numeric=name in numeric) for name in sorted(sheet.columns, key=str.casefold)
    }

    y = columns.pop(target)
    if y.dtype == pl.Datetime:
        y = reader.text(target)
    elif y.dtype == pl.Float64 and target not in numeric and _are_class_codes(y):
        _log.warning("Took the numbers in %r as classes. To predict a mean, name it with `numeric`.", target)
        y = y.cast(pl.Int64).cast(pl.String)
    if y.dtype == pl.String and y.n_unique() > MAX_CLASSES:
        raise InputError(
            f"{sheet.file}: {target!r} has {y.n_unique():,} classes; the limit is {MAX_CLASSES:,}."
        )
    for name, column in list(columns.items()):
        known = column.drop_nulls()
        if column.dtype == pl.String and name not in symbolic and known.n_unique() == len(known) >= _FEW:
            _log.warning(
                "Left out %r, which differs in every row. To keep it, name it with `symbolic`.", name
            )
            del columns[name]
    if not columns:
        raise InputError(f"{sheet.file} has no column to learn from besides {target!r}.")
    columns = {name: column for name, column in columns.items() if column.n_unique() > 1} or columns
    if y.has_nulls():
        lines = [sheet.lines[row] for row in y.is_null().arg_true()]
        _log.warning("Left out rows with no %r: %s.", target, lines_text(lines))
    return pl.DataFrame(columns).filter(y.is_not_null()), y.drop_nulls()


def _with_target(sheet: Sheet, target: str, ignore: Collection[str]) -> Sheet:
    """Keep the rows that have a target, so that footnotes do not decide what kind a column is."""
    kept = [not is_empty(cell) for cell in sheet.columns[target]]
    if not any(kept):
        raise InputError(f"{sheet.file}: column {target!r} has no values.")
    if not all(kept):
        lines = [line for line, keep in zip(sheet.lines, kept, strict=True) if not keep]
        _log.warning("Left out rows with no %r: %s.", target, lines_text(lines))
    columns: dict[str, Sequence[str]] = {
        name: list(compress(cells, kept))
        for name, cells in sheet.columns.items()
        if name == target or name not in ignore
    }
    return Sheet(sheet.file, sheet.separator, list(compress(sheet.lines, kept)), columns)


def _are_class_codes(y: pl.Series) -> bool:
    """Tell whether numbers look like 0/1, -1/1 or 1, 2, 3, each of which comes up repeatedly."""
    codes = y.drop_nulls().unique().sort().to_list()
    runs = list(range(len(codes))), list(range(1, len(codes) + 1)), [-1, 1]
    return codes in runs and 1 < len(codes) <= min(_FEW, max(2, len(y) // 2))


class _Reader:
    """Gives each column its kind. Each distinct cell is parsed once."""

    def __init__(
        self, sheet: Sheet, symbolic: Collection[str], decimal: str | None, day_first: bool | None
    ) -> None:
        self.sheet, self.symbolic, self.decimal, self.day_first = sheet, symbolic, decimal, day_first
        self.counts = {name: Counter(cells) for name, cells in sheet.columns.items()}
        self.numbers = {
            name: {
                cell: parse_number(cell) for cell in counts if not is_empty(cell) and not is_placeholder(cell)
            }
            for name, counts in self.counts.items()
            if name not in symbolic
        }
        self.marks = {
            name: {number.mark for number in cells.values() if number and number.mark}
            for name, cells in self.numbers.items()
            if all(cells.values())
        }

    def column(self, name: str, *, numeric: bool) -> pl.Series:
        if name in self.symbolic:
            return self.text(name)
        cells, counts = self.numbers[name], self.counts[name]
        numbers = _in_one_unit({cell: number for cell, number in cells.items() if number})
        if numbers and len(numbers) == len(cells):
            return self._numbers(name, numbers)
        dates = {cell: date for cell in cells if not numeric and (date := parse_date(cell))}
        if dates and len(dates) == len(cells):
            return self._dates(name, dates)
        parsed: Collection[str] = dates if len(dates) > len(numbers) else numbers
        odd = [cell for cell in cells if cell not in parsed]
        mostly = sum(counts[cell] for cell in parsed) >= sum(counts[cell] for cell in odd) > 0
        # "2", "3", "4", "5 or more" is a scale of symbols; one "approx. 7" among numbers is a slip.
        scale = len(cells) <= 2 * _FEW and all(counts[cell] > 1 for cell in odd)
        if odd and (numeric or (mostly and not scale)):
            kind = "a number" if parsed is numbers else "a date"
            fix = "Correct it, or name the column with `symbolic` or `ignore`."
            raise self._error(name, odd[0], f"is not {kind} like the rest of the column. {fix}")
        if odd and (parsed or all(cells.values())):
            _log.warning("Read %r as symbols, since it holds %r.", name, odd[0])
        return self.text(name)

    def text(self, name: str) -> pl.Series:
        """Read symbols. Those that differ only in how they were typed take the most common spelling."""
        usual: dict[str, str] = {}
        values = {}
        counts = self.counts[name]
        for cell in sorted(counts, key=lambda cell: (-counts[cell], len(cell.encode()), cell.isupper())):
            if not is_empty(cell):
                values[cell] = cell if name in self.symbolic else usual.setdefault(_gist(cell), cell)
        if merged := [cell for cell, value in values.items() if cell != value]:
            _log.warning(
                "Read %r in %r as %r. To keep them apart, name the column with `symbolic`.",
                merged[0], name, values[merged[0]],
            )  # fmt: skip
        return self._series(name, values, pl.String)

    def _numbers(self, name: str, numbers: Mapping[str, Number]) -> pl.Series:
        """A cell such as 1.234 follows its column, else the file, else the separator's usual mark."""
        usual = "," if self.sheet.separator == ";" else "."
        marks = {self.decimal} if self.decimal else self.marks[name] or set().union(*self.marks.values())
        values = {}
        for cell, number in numbers.items():
            mark = self.decimal or number.mark or (min(marks) if len(marks) == 1 else usual)
            in_doubt = len(marks) > 1 or (not marks and usual not in cell)
            if in_doubt and not number.mark and number.with_point != number.with_comma:
                raise self._error(name, cell, "can be read in two ways. Give `decimal`.")
            value = number.with_point if mark == "." else number.with_comma
            if value is None:
                raise self._error(name, cell, f"is no number if the decimal mark is {mark!r}.")
            if abs(value) > 1e150:  # its square must be finite
                raise self._error(name, cell, "is too large.")
            values[cell] = value
        return self._series(name, values, pl.Float64)

    def _dates(self, name: str, dates: Mapping[str, Date]) -> pl.Series:
        by_day = {cell: date.day_first for cell, date in dates.items()}
        by_month = {cell: date.month_first for cell, date in dates.items()}
        day_first = self.day_first
        if day_first is None:
            day_first = all(by_day.values())
            if day_first and all(by_month.values()) and by_day != by_month:
                cell = next(cell for cell in dates if by_day[cell] != by_month[cell])
                raise self._error(name, cell, "can be read in two ways. Give `day_first`.")
        values = by_day if day_first else by_month
        if wrong := [cell for cell, value in values.items() if value is None]:
            raise self._error(
                name, wrong[0], f"is no date if the {'day' if day_first else 'month'} comes first."
            )
        return self._series(name, values, pl.Datetime)

    def _series(self, name: str, values: Mapping[str, Any], dtype: type[pl.DataType]) -> pl.Series:
        lost = [cell for cell in self.counts[name] if cell and cell not in values]
        if lost:
            _log.info("Took %r in %r as missing.", lost[0], name)
        return pl.Series(name, [values.get(cell) for cell in self.sheet.columns[name]], dtype)

    def _error(self, name: str, cell: str, problem: str) -> InputError:
        line = self.sheet.lines[self.sheet.columns[name].index(cell)]
        return InputError(f"{self.sheet.file}, line {line}: {cell[:80]!r} in column {name!r} {problem}")


def _gist(symbol: str) -> str:
    """Drop letter case, letter width and a closing full stop."""
    return unicodedata.normalize("NFKC", symbol).casefold().removesuffix(".")


def _in_one_unit(numbers: dict[str, Number]) -> dict[str, Number]:
    """Keep the numbers in the most common unit. 0 fits any unit, and a bare amount fits a currency."""
    units = Counter(number.unit.casefold() for number in numbers.values() if number.with_point != 0)
    named = [unit for unit, _ in units.most_common() if unit]
    usual = {unit for unit, _ in units.most_common(1)}
    if named and unicodedata.category(named[0][-1]) == "Sc":
        usual = {named[0], ""}
    return {
        cell: number
        for cell, number in numbers.items()
        if number.unit.casefold() in usual or number.with_point == 0
    }
