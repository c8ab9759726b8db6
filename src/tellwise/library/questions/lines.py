"""One street's betting from one player's side, as people write it: ``check, opp bet small, call``.

A line has all of the player's moves and every bet and raise. Of the opponents' other moves it has only
a check or limp before the player's first move, and only if nobody has bet or raised by then. Folds, and the
checks and calls that close a street, go without saying. So one line fits pots of two players and of five.
"""

import bisect
import re
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from tellwise.errors import InputError
from tellwise.game.hand import Move, Street
from tellwise.game.notation import MOVE_WORDS

LINES = tuple(street.name.lower() for street in Street)
"""The columns that hold each street's line. That of the decision's own street stops just before it."""
BANDS = ("small", "medium", "large", "overbet", "all-in")
BAND_OF_SIZE = (0, 0, 1, 1, 2, 2, 3, 3, 4)
"""For each of the model's classes of size."""
BAND_EDGES = (42, 70, 112)
"""The largest small, medium and large bet, in percent of the pot."""
NO_BAND = len(BANDS)
"""The band of a move without a size, as in fixed limit; in a question, any size."""
MAX_MOVES = 10
ANYTHING = "…"

# A stored line is a number with a digit for each move, the last move lowest. It keeps the last twelve.
DIGIT_BITS, KEPT_MOVES = 5, 12
N_BANDS = NO_BAND + 1
FIRST_BET = int(Move.BET) + 1
OPPONENT = FIRST_BET - 1 + 2 * N_BANDS
"""What an opponent's digit is above the player's own."""

_WORD = re.compile(
    r"(?P<rest>…|\.\.\.|\*|any(?:thing)?\b)|(?P<opponent>(?:opp(?:onent)?s?|villains?|vs)\b\.?)"
    r"|(?P<band>small|medium|large|big|over-?bet|all[ -]?in|pot)\b|(?P<share>\d+(?:[.,]\d+)?) ?%(?: pot)?"
    rf"|(?P<move>{'|'.join(MOVE_WORDS)})s?\b|(?P<other>[^\s,;/>→-]+)"
)
_BAND_WORDS = {"big": "large", "pot": "large", "over-bet": "overbet", "allin": "all-in", "all in": "all-in"}


class LineStep(NamedTuple):
    """One move of a line."""

    move: Move
    own: bool = True
    band: int = NO_BAND

    @property
    def aggressive(self) -> bool:
        return self.move >= Move.BET

    @property
    def digits(self) -> range:
        """Those that it matches in a stored line."""
        first = (0 if self.own else OPPONENT) + min(self.move + 1, FIRST_BET)
        first += N_BANDS * (self.move == Move.RAISE)
        if self.aggressive and self.band == NO_BAND:
            return range(first, first + N_BANDS)
        first += self.band * self.aggressive
        return range(first, first + 1)

    def __str__(self) -> str:
        size = "" if self.band == NO_BAND else f" {BANDS[self.band]}"
        return f"{'' if self.own else 'opp '}{self.move.name.lower()}{size}"


Line: TypeAlias = tuple[LineStep | None, ...]
"""None, in first place alone, stands for any moves."""

_STEPS = [
    LineStep(move, own, band)
    for own in (True, False)
    for move in list(Move)[: Move.LEAVE]
    for band in (range(N_BANDS) if move >= Move.BET else [NO_BAND])
]


def step_of(digit: int) -> LineStep:
    return _STEPS[digit - 1]


def stored_steps(number: int) -> list[LineStep]:
    """Return the moves of a stored line."""
    return [step_of(digit) for digit in _digits(number)]


def write_line(line: Line) -> str:
    return ", ".join(ANYTHING if step is None else str(step) for step in line)


def next_steps(line: Line, street: Street) -> list[LineStep]:
    """Return the moves that can follow, of any size."""
    fold, check, call, bet, raise_ = map(LineStep, list(Move)[: Move.LEAVE])
    their_check, their_call, their_bet, their_raise = (
        each._replace(own=False) for each in (check, call, bet, raise_)
    )
    if line == (None,):
        steps = [fold, check, call, bet, raise_, their_bet, their_raise]
        return [step for step in steps if street or step.move != Move.BET]
    if not line:
        return (
            [check, bet, their_check, their_bet] if street else [fold, call, raise_, their_call, their_raise]
        )
    last = line[-1]
    assert last is not None
    if last.own:
        return [] if last == fold else [their_bet] if last == check and street else [their_raise]
    if last.aggressive:
        return [fold, call, raise_, their_raise]
    return [check, bet] if street else [fold, check, call, raise_]


def read_line(text: str, street: Street) -> Line:
    """Read a line. An opponent's bet that the next move implies may be left out, as in ``check-raise``."""
    line: Line = ()
    for step in _read_steps(text):
        if step is None and line:
            raise InputError(f"In {text!r}, {ANYTHING} can only stand at the start.")
        line = (None,) if step is None else _followed(line, step, street)
        if len(line) > MAX_MOVES:
            raise InputError(f"A street's line can have up to {MAX_MOVES} moves.")
    return line


def _read_steps(text: str) -> list[LineStep | None]:
    steps: list[LineStep | None] = []
    own, sizeable = True, False
    for word in _WORD.finditer(text.lower()):
        if word["other"]:
            raise InputError(
                f"{word[0]!r} in {text!r} is not a move. Write a line like: check, opp bet small, call."
            )
        if word["opponent"]:
            own, sizeable = False, False
        elif word["rest"]:
            steps.append(None)
            sizeable = False
        elif name := word["move"]:
            move = MOVE_WORDS[name]
            steps.append(LineStep(move, own))
            own, sizeable = True, move >= Move.BET
        else:
            band = _read_band(word)
            if sizeable and (sized := steps.pop()):
                steps.append(sized._replace(band=band))
            elif word["band"] and BANDS[band] in ("overbet", "all-in"):
                steps.append(LineStep(Move.BET, own, band))
            else:
                raise InputError(f"In {text!r}, put the size after a bet or raise, as in: bet {word[0]}.")
            own, sizeable = True, False
    return steps


def _read_band(word: re.Match[str]) -> int:
    if name := word["band"]:
        return BANDS.index(_BAND_WORDS.get(name, name))
    return bisect.bisect_left(BAND_EDGES, float(word["share"].replace(",", ".")))


def _followed(line: Line, step: LineStep, street: Street) -> Line:
    """Add a move, with the opponent's move that it implies."""
    last = line[-1] if line else None
    if last and last.own and not step.own and step.move in (Move.CHECK, Move.CALL):
        return line
    if last and not last.own and not last.aggressive and not step.own:
        return _followed(line[:-1], step, street)
    if not line and not street and step == LineStep(Move.CHECK):  # by someone who posted to come in
        return (step,)
    allowed = next_steps(line, street)
    if step.move == Move.BET and LineStep(Move.BET, step.own) not in allowed:
        step = step._replace(move=Move.RAISE)
    if step._replace(band=NO_BAND) in allowed:
        return *line, step
    implied = [each for each in allowed if each.aggressive and each.own != step.own]
    if implied and step._replace(band=NO_BAND) in next_steps((*line, implied[0]), street):
        return *line, implied[0], step
    where = f"follow {write_line(line)!r}" if line else "come first"
    raise InputError(
        f"{str(step)!r} cannot {where} {'on the ' + street.name.lower() if street else 'preflop'}."
    )


def matching(line: Line, stored: Sequence[int], street: Street, *, whole: bool) -> list[int]:
    """Return the stored lines that are this one. A ``whole`` street may have a closing check or call more."""

    def any_of(*steps: LineStep) -> str:
        return f"[{''.join(_letter(digit) for step in steps for digit in step.digits)}]"

    their_check, their_call = LineStep(Move.CHECK, own=False), LineStep(Move.CALL, own=False)
    pattern = "".join(".*" if step is None else any_of(step) for step in line)
    opening = f"{any_of(their_check)}?"
    closing = f"{any_of(their_check, their_call)}?" if whole else ""
    fits = re.compile(opening + pattern + closing).fullmatch
    return [number for number in stored if fits("".join(map(_letter, _digits(number))))]


def _letter(digit: int) -> str:
    return chr(ord("\u0100") + digit)


def _digits(number: int) -> list[int]:
    shifts = range((number.bit_length() - 1) // DIGIT_BITS * DIGIT_BITS, -1, -DIGIT_BITS)
    return [number >> shift & (1 << DIGIT_BITS) - 1 for shift in shifts]
