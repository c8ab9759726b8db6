"""Finding the table in a CSV file as spreadsheets save it: its separator, its header and its data rows."""

import csv
import io
import itertools
import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import webencodings

from tellwise.errors import InputError
from tellwise.trees.cells import is_empty, is_placeholder, parse_number

MAX_BYTES = 50 * 2**20

_SEPARATORS = "\t;,|"
_HEADER_WITHIN = 50
_SUMMARY = re.compile(r"(grand |sub)?(totals?|sum|summe|gesamt\w*|average|mean|mittelwert)\b", re.IGNORECASE)
_log = logging.getLogger(__name__)

Row = tuple[int, list[str]]


@dataclass(frozen=True)
class Sheet:
    """Cells as trimmed text, by column name. ``lines`` holds each row's line in the file, from 1."""

    file: str
    separator: str
    lines: Sequence[int]
    columns: dict[str, Sequence[str]]

    def name_of(self, typed: str) -> str:
        """Return the column that a user means, whatever the letter case."""
        if typed in self.columns:
            return typed
        matches = [name for name in self.columns if _folded(name) == _folded(typed)]
        if len(matches) != 1:
            raise _no_column(self.file, typed, list(self.columns))
        return matches[0]


def _folded(name: str) -> str:
    return re.sub(r"[\s_]+", " ", unicodedata.normalize("NFKC", name)).strip().casefold()


def _no_column(file: str, typed: str, names: Sequence[str]) -> InputError:
    return InputError(f"{file} has no column {typed!r}. Its columns: {', '.join(names)[:1000]}.")


def read_sheet(path: Path, target: str, encoding: str) -> Sheet:
    """Read the rows below the header, which is the fullest of the first rows that name ``target``."""
    text = _decoded(path, encoding)
    starts = [
        (separator, row)
        for separator in _SEPARATORS
        for row in itertools.islice(_rows(path.name, text, separator, strict=False), _HEADER_WITHIN)
    ]
    if not starts:
        raise InputError(f"{path.name} is empty.")
    naming = [start for start in starts if _folded(target) in map(_folded, filter(None, start[1][1]))]
    if not naming:
        worded = ([cell for cell in cells if cell and not parse_number(cell)] for _, (_, cells) in starts)
        raise _no_column(path.name, target, max(worded, key=len))
    # The first column may hold row names and have none of its own.
    separator, (header_line, header) = max(naming, key=lambda start: sum(map(bool, start[1][1][1:])))
    while not header[-1]:
        header.pop()
    if twice := [name for name, count in Counter(header).items() if name and count > 1]:
        raise InputError(f"{path.name}, line {header_line}: two columns are named {twice[0]!r}. Rename one.")

    rows = [row for row in _rows(path.name, text, separator, strict=True) if row[0] > header_line]
    rows = _without_remarks(_squared(path.name, rows, header))
    if not rows:
        raise InputError(f"{path.name} has no rows below its header.")
    columns = list(zip(header, zip(*(cells for _, cells in rows), strict=True), strict=True))
    for position, (name, cells) in enumerate(columns, 1):
        if not name and any(cells):
            _log.warning("Left out column %d, which has no name.", position)
    return Sheet(
        path.name, separator, [line for line, _ in rows], {name: cells for name, cells in columns if name}
    )


def _decoded(path: Path, encoding: str) -> str:
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise InputError(f"{path.name} is larger than {MAX_BYTES >> 20} MB, the limit for a table.")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise InputError(f"{path.name} is a workbook or an archive. Save the sheet as CSV.")
    try:
        return unicodedata.normalize("NFC", webencodings.decode(data, encoding, errors="strict")[0])
    except LookupError:
        raise InputError(f"{encoding!r} is no known encoding. Try windows-1252.") from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{path.name}, line {line}: this is not {error.encoding} text. Name its encoding with "
            "`encoding`, such as windows-1252."
        ) from None


def _rows(file: str, text: str, separator: str, *, strict: bool) -> Iterator[Row]:
    """Yield the rows that are not blank. Unless ``strict``, end quietly where the text makes no sense."""
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for raw in reader:
            cells = [" ".join(cell.split()) for cell in raw]
            # The csv module lets an open quotation mark swallow the rest of the file.
            if strict and reader.line_num > line and _swallows(raw, separator):
                raise csv.Error("a cell runs over several rows")
            if any(cells) and not cells[0].startswith("```"):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise InputError(f"{file}, line {line}: {error}. Is a quotation mark left open?") from None


def _swallows(cells: list[str], separator: str) -> bool:
    """Tell whether a cell of several lines holds what looks like whole rows."""
    return any(
        len(parts) > 1 and all(separator in part.replace(f"{separator} ", "") for part in parts[1:])
        for parts in (cell.strip().splitlines() for cell in cells)
    )


def _squared(file: str, rows: list[Row], header: list[str]) -> list[Row]:
    """Give each row one cell for each column, and drop repeats of the header."""
    width, squared, short = len(header), [], []
    for line, cells in rows:
        if any(cells[width:]):
            raise InputError(
                f"{file}, line {line}: {len(cells)} cells under a header of {width}. Name every column, "
                "and put quotation marks around a value that holds the separator."
            )
        if len(cells) < width:
            short.append(line)
        if cells[:width] != header:
            squared.append((line, cells[:width] + [""] * (width - len(cells))))
    if short:
        _log.warning(
            "Took the last cells as missing where a row is shorter than the header: %s.", lines_text(short)
        )
    return squared


def _without_remarks(rows: list[Row]) -> list[Row]:
    """Drop a row of units below the header, and rows of totals."""
    if len(rows) > 2 and _holds_units(rows[0][1], [cells for _, cells in rows[1:_HEADER_WITHIN]]):
        _log.warning("Left out line %d, which holds units.", rows[0][0])
        rows = rows[1:]
    totals = [
        line
        for line, cells in rows[-5:]
        if len(words := _words(cells)) == 1
        and _SUMMARY.fullmatch(words[0].rstrip(":"))
        and sum(words[0] in others for _, others in rows) == 1
    ]
    if totals:
        _log.warning("Left out the totals: %s.", lines_text(totals))
    return [row for row in rows if row[0] not in totals]


def _words(cells: list[str]) -> list[str]:
    return [cell for cell in cells if cell and not is_placeholder(cell) and not parse_number(cell)]


def _holds_units(first: list[str], others: list[list[str]]) -> bool:
    """Tell whether a row has words only above columns of numbers, and no number of its own."""
    worded = [at for at, cell in enumerate(first) if not is_empty(cell) and not is_placeholder(cell)]
    return not any(map(parse_number, first)) and all(
        first[at][0] in "([" or all(is_empty(row[at]) or parse_number(row[at]) for row in others)
        for at in worded
    )


def lines_text(lines: Sequence[int]) -> str:
    more = f" and {len(lines) - 5:,} more" if len(lines) > 5 else ""
    return f"line{'s' * (len(lines) > 1)} {', '.join(map(str, lines[:5]))}{more}"
