"""A question: a line over one to four streets, and the conditions on the decision that it ends in."""

import dataclasses
from dataclasses import dataclass

from tellwise.cards.classes import DRAWS, GROUPS, MADE_HANDS
from tellwise.cards.range import Range
from tellwise.errors import InputError
from tellwise.game.hand import POSITIONS, Move, Street
from tellwise.library.filter_text import read_positions
from tellwise.library.questions.lines import (
    LINES,
    Line,
    LineStep,
    read_line,
    write_line,
)
from tellwise.library.questions.textures import TEXTURES, read_textures

POTS = ("unraised", "single-raised", "3-bet", "4-bet")
HOLDINGS = (*GROUPS, *MADE_HANDS, *DRAWS)
HERO = "me"
CHOICES = {
    "pot": POTS,
    "role": ("raiser", "caller"),
    "order": ("in-position", "out-of-position"),
    "opponents": ("one", "several"),
    "holding": HOLDINGS,
}
"""The fields that take one of a few words."""

_SYNONYMS = {
    "limped": "unraised",
    "srp": "single-raised",
    "pfr": "raiser",
    "ip": "in-position",
    "oop": "out-of-position",
    "headsup": "one",
    "1": "one",
    "multiway": "several",
}


@dataclass(frozen=True, slots=True, kw_only=True)
class LineQuestion:
    """A decision of a player, and how they got there. What is left empty may be anything.

    Each street's line is written from the player's side, as in ``check, opp bet small, call``. If that of
    ``street`` ends in a move of the player, the question is how often they make it.
    """

    preflop: str = ""
    flop: str = ""
    turn: str = ""
    river: str = ""
    street: str = ""
    """Of the decision. By default the last that has a line. There, no line means that no bet is faced."""
    position: str = ""
    """The player's, such as ``CO,BTN``."""
    against: str = ""
    """The chief opponent's position, or ``me`` for the hero. That is the last to bet or raise, if any."""
    pot: str = ""
    """``unraised``, ``single-raised``, ``3-bet``, or ``4-bet`` for that and more."""
    role: str = ""
    """``raiser``, who made the last raise before the flop, or ``caller`` of a raise."""
    order: str = ""
    """``in-position`` or ``out-of-position``."""
    opponents: str = ""
    """``one`` or ``several`` still in. Before the flop, those who have called or raised count."""
    board: str = ""
    """Textures, such as ``ace-high, rainbow, turn-blank``."""
    cards: str = ""
    """A range, such as ``QQ+, AKs``."""
    holding: str = ""
    """A class of hand at the decision, such as ``value``, ``top pair`` or ``flush draw``."""

    def __post_init__(self) -> None:
        """Check every field, and spell it in the one way that pages and saved questions use."""
        spelt = {name: _choose(name, getattr(self, name), words) for name, words in CHOICES.items()}
        lines = [read_line(getattr(self, name), street) for street, name in zip(Street, LINES, strict=True)]
        last = max((street for street in Street if lines[street]), default=Street.PREFLOP)
        spelt["street"] = _choose("street", self.street, LINES) or LINES[last]
        asked = Street(LINES.index(spelt["street"]))
        if last > asked:
            raise InputError(f"The {LINES[last]} has a line, but the question is about the {LINES[asked]}.")
        for street, line in zip(Street, lines, strict=True):
            spelt[LINES[street]] = write_line(line if street == asked else _completed(line, street))
        textures = read_textures(self.board)
        for street, names in TEXTURES.values():
            if street > asked and set(names).intersection(textures):
                raise InputError(f"The {LINES[street]} is not out yet at a decision on the {LINES[asked]}.")
        if spelt["holding"] and not asked:
            raise InputError("Classes of hands begin on the flop. Before it, ask for cards, like QQ+.")
        if self.cards.strip():
            Range(self.cards)
        against = HERO if self.against.strip().lower() in (HERO, "hero") else _positions(self.against)
        spelt |= {"board": ",".join(textures), "position": _positions(self.position), "against": against}
        for name, value in (spelt | {"cards": self.cards.strip()}).items():
            object.__setattr__(self, name, value)


def _choose(field: str, typed: str, words: tuple[str, ...]) -> str:
    def bare(text: str) -> str:
        return "".join(filter(str.isalnum, text.lower()))

    wanted = bare(_SYNONYMS.get(bare(typed), typed))
    if found := [word for word in ("", *words) if bare(word) == wanted]:
        return found[0]
    raise InputError(f"{typed!r} is not a choice for the {field}. Use {', '.join(words)}.")


def _positions(text: str) -> str:
    names = read_positions(text)
    if unknown := [name for name in names if name not in POSITIONS]:
        raise InputError(f"{unknown[0]!r} is not a position. Use SB, BB, UTG, UTG+1, LJ, HJ, CO or BTN.")
    return ",".join(dict.fromkeys(names))


def _completed(line: Line, street: Street) -> Line:
    """Return the line of a street that the player got through."""
    if line == (None,):
        return ()
    if not line or not (last := line[-1]):
        return line
    if last == LineStep(Move.FOLD):
        raise InputError(f"After a fold ({LINES[street]}) there is no later decision to ask about.")
    if not street and line == (LineStep(Move.CHECK),):
        return LineStep(Move.CALL, own=False), last
    if last.own:
        return line
    return *line, LineStep(Move.CHECK if last.move == Move.CHECK else Move.CALL)


def fields_of(question: LineQuestion) -> dict[str, str]:
    """Return those that are set."""
    return {name: value for name, value in dataclasses.asdict(question).items() if value}


def street_of(question: LineQuestion) -> Street:
    return Street(LINES.index(question.street))


def line_of(question: LineQuestion, street: Street) -> Line:
    return read_line(getattr(question, LINES[street]), street)


def split_line(question: LineQuestion) -> tuple[Line, LineStep | None]:
    """Return the moves that lead to the decision on its street, and the move that is asked about, if any."""
    line = line_of(question, street_of(question))
    return (line[:-1], line[-1]) if line and line[-1] and line[-1].own else (line, None)


def without_move(question: LineQuestion) -> LineQuestion:
    """Return the question about all that is done at the decision."""
    return dataclasses.replace(question, **{question.street: write_line(split_line(question)[0])})
