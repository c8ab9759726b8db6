"""The links by which a question is clicked together, and those that lead from its numbers to hands."""

from collections.abc import Iterator
from dataclasses import dataclass

from tellwise.game.hand import Move, Street
from tellwise.library.questions.lines import (
    BANDS,
    LINES,
    MAX_MOVES,
    NO_BAND,
    Line,
    LineStep,
    next_steps,
    write_line,
)
from tellwise.library.questions.question import LineQuestion, fields_of, line_of, split_line, street_of
from tellwise.library.questions.textures import TEXTURES
from tellwise.report.line_words import BAND_MEANINGS, ending_words, line_words, size_words, step_words
from tellwise.web.queries import PlayerQuery, url
from tellwise.web.research.api import QUESTION_FIELDS, LineQuery

_RAISER = {"pot": "single-raised", "role": "raiser", "opponents": "one"}
_CALLER = _RAISER | {"role": "caller"}
EXAMPLES = {
    "River bet after a checked-through turn": LineQuestion(turn="check", river="bet"),
    "Delayed c-bet": LineQuestion(**_RAISER, flop="check", turn="bet"),
    "Triple barrel": LineQuestion(**_RAISER, flop="bet", turn="bet", river="bet"),
    "Turn probe": LineQuestion(**_CALLER, order="out-of-position", flop="check", turn="bet"),
    "Flop check-raise": LineQuestion(**_CALLER, flop="check, opp bet, raise"),
    "Fold to a third barrel": LineQuestion(
        **_CALLER, flop="…, call", turn="…, call", river="…, opp bet, fold"
    ),
    "Blind 3-bet against the button": LineQuestion(
        position="SB,BB", against="BTN", preflop="opp raise, raise"
    ),
}


@dataclass(frozen=True, slots=True)
class Link:
    text: str
    href: str
    kind: str = ""
    current: bool = False


@dataclass(frozen=True, slots=True)
class Chip:
    """A move of the line. Its ``href`` takes it and the later ones away."""

    link: Link
    sizes: list[Link]


@dataclass(frozen=True, slots=True)
class StreetRow:
    name: str
    chips: list[Chip]
    ending: str
    additions: list[Link]


class Builder:
    def __init__(self, query: LineQuery) -> None:
        self.question = query.question()
        self.who = query.model_dump(
            include=set(PlayerQuery.model_fields) - {"position"}, exclude_defaults=True
        )
        self._street = street_of(self.question)
        self._before, self.move = split_line(self.question)

    def link(
        self, path: str = "/research", question: LineQuestion | None = None, /, **changes: object
    ) -> str:
        fields = dict.fromkeys(QUESTION_FIELDS) | fields_of(question or self.question)
        return url(path, **self.who | fields | changes)

    def fields(self, **changes: object) -> dict[str, object]:
        """The query of this question, for a form."""
        return {**self.who, **fields_of(self.question), **changes}

    def hands(self, **changes: object) -> str:
        return self.link("/research/hands", **changes)

    def with_move(self, move: str = "", size: str = "", *, faced: str = "") -> dict[str, str]:
        """The change that asks about another move, or about none, or about another size ``faced``."""
        before = self._before
        if faced and (last := before[-1]):
            before = (*before[:-1], last._replace(band=BANDS.index(faced)))
        asked = [LineStep(Move[move.upper()], band=BANDS.index(size) if size else NO_BAND)] if move else []
        return {self.question.street: write_line((*before, *asked))}

    def streets(self) -> list[Link]:
        """Ask about another street. What was said of later ones goes."""
        links = []
        for street in Street:
            later = {name for its_street, names in TEXTURES.values() if its_street > street for name in names}
            board = ",".join(name for name in self.question.board.split(",") if name not in later)
            changes: dict[str, str | None] = dict.fromkeys(LINES[street + 1 :])
            changes |= {"street": LINES[street], "board": board} | ({} if street else {"holding": None})
            if street > self._street and self.move == LineStep(Move.FOLD):
                changes |= self.with_move()
            links.append(Link(street.name.capitalize(), self.link(**changes), current=street == self._street))
        return links

    def rows(self) -> list[StreetRow]:
        rows = []
        for street in list(Street)[: self._street + 1]:
            line, whole = line_of(self.question, street), street < self._street
            chips = [self._chip(line, index, street) for index in range(len(line))]
            additions = [
                Link(
                    line_words(line + more, street).split(", ", len(line))[-1].capitalize(),
                    self._to(line + more, street),
                    _kind(more[-1]),
                )
                for more in _additions(line, street, whole=whole)
            ]
            rows.append(
                StreetRow(LINES[street], chips, ending_words(line, street) if whole else "", additions)
            )
        return rows

    def _chip(self, line: Line, index: int, street: Street) -> Chip:
        step, kept = line[index], line[:index]
        while street < self._street and kept and not (kept[-1] and kept[-1].own):
            kept = kept[:-1]
        sizes = [
            Link(
                f"{size_words(name)} {BAND_MEANINGS.get(name, '')}",
                self._to((*line[:index], step._replace(band=band), *line[index + 1 :]), street),
                current=band == step.band,
            )
            for band, name in ((NO_BAND, "any size"), *enumerate(BANDS))
            if step and step.aggressive
        ]
        return Chip(Link(step_words(step, street, line[:index]), self._to(kept, street), _kind(step)), sizes)

    def _to(self, line: Line, street: Street) -> str:
        return self.link(**{LINES[street]: write_line(line)})


def _additions(line: Line, street: Street, *, whole: bool) -> Iterator[Line]:
    """On a street that the player got through, an opponent's move comes with the player's reply."""
    if len(line) + 2 > MAX_MOVES:
        return
    for step in next_steps(line, street):
        if not whole or (step.own and step.move != Move.FOLD):
            yield (step,)
        elif not step.own and step.move != Move.CHECK:
            replies = next_steps((*line, step), street)
            yield from ((step, reply) for reply in replies if reply.own and reply.move != Move.FOLD)
    if not line:
        yield (None, LineStep(Move.CALL)) if whole else (None,)


def _kind(step: LineStep | None) -> str:
    return "post" if step is None else step.move.name.lower() + " theirs" * (not step.own)
