"""Reports in the library's ``flops`` folder. Each is a file of what was asked, and one of rows so far.

Rows are added a line at a time, so a report that is stopped, however, loses only the boards under way.
"""

import contextlib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from pydantic import TypeAdapter, ValidationError

from tellwise.analysis.flops.boards import Board, chance_of
from tellwise.analysis.flops.study import SolvedBoard, Study
from tellwise.cards.card import format_cards
from tellwise.errors import InputError, NotFoundError
from tellwise.files import digest, write_whole
from tellwise.library.library import Library

_FOLDER = "flops"
_ID = re.compile(r"[0-9a-f]{12}-[0-9a-f]{6}")


@dataclass(frozen=True, slots=True, kw_only=True)
class ReportOrder:
    id: str
    """The key of its study, and that of its boards."""
    title: str
    started: datetime
    recipe: dict[str, Any]
    boards: dict[str, float]
    """Each with its weight."""
    format: Literal[1] = 1


_ORDERS, _ROWS = TypeAdapter(ReportOrder), TypeAdapter(SolvedBoard)


class KeptReports:
    def __init__(self, library: Library) -> None:
        self._folder = library.path / _FOLDER

    def open(self, study: Study, boards: Iterable[Board]) -> ReportOrder:
        """Keep a new report, or find the same one. Boards on which the ranges cannot meet are left out."""
        ranges = study.ranges
        weights = {format_cards(board): chance_of(board, ranges) for board in boards}
        weights = {board: weight for board, weight in weights.items() if weight}
        if not weights:
            raise InputError("The ranges cannot be dealt on any of these boards.")
        order = ReportOrder(
            id=f"{study.key[:12]}-{digest(' '.join(weights).encode())[:6]}",
            title=study.title,
            started=datetime.now(UTC),
            recipe=study.recipe,
            boards=weights,
        )
        write_whole(self._folder / f"{order.id}.json", _ORDERS.dump_json(order), durable=False)
        return order

    def orders(self) -> list[ReportOrder]:
        """The latest first. One that cannot be read is left out."""
        found = []
        for path in self._folder.glob("*.json"):
            with contextlib.suppress(NotFoundError):
                found.append(self.order(path.stem))
        return sorted(found, key=lambda order: order.started, reverse=True)

    def order(self, report_id: str) -> ReportOrder:
        with contextlib.suppress(OSError, ValidationError):
            if _ID.fullmatch(report_id):
                return _ORDERS.validate_json((self._folder / f"{report_id}.json").read_bytes())
        raise NotFoundError("The library has no such report.")

    def rows(self, order: ReportOrder) -> dict[str, SolvedBoard]:
        """Return the boards that are solved, in the order's order. Reports of one study share them."""
        found = {row.board: row for row in self._read(self._rows_path(order))}
        return {board: found[board] for board in order.boards if board in found}

    def add(self, order: ReportOrder, row: SolvedBoard) -> None:
        with self._rows_path(order).open("ab") as file:
            file.write(b"\n" + _ROWS.dump_json(row, exclude_none=True))  # a line that was cut stays alone

    def remove(self, order: ReportOrder) -> None:
        (self._folder / f"{order.id}.json").unlink(missing_ok=True)
        if not any(self._folder.glob(f"{self._rows_path(order).stem}-*.json")):
            self._rows_path(order).unlink(missing_ok=True)

    def _rows_path(self, order: ReportOrder) -> Path:
        return self._folder / f"{order.id.partition('-')[0]}.jsonl"

    @staticmethod
    def _read(path: Path) -> Iterator[SolvedBoard]:
        for line in path.read_bytes().splitlines() if path.exists() else ():
            with contextlib.suppress(ValidationError):
                yield _ROWS.validate_json(line)
