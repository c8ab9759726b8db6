"""What the readers of TOML, JSON, CSV and logs share: numbers as chips, results as nets, and ids."""

import hashlib
import re
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal

from tellwise.errors import InputError
from tellwise.formats.skips import UnreadableError, other_game, skip_for
from tellwise.game.draft import Draft, Skip
from tellwise.game.hand import MAX_CHIPS, Move

MAX_DECIMALS = 8


def content_id(number: object, *content: object) -> str:
    """Make an id for a hand whose number restarts in every file. The content must have a stable ``repr``."""
    digest = hashlib.sha256(ascii(content).encode()).hexdigest()[:10]
    return f"{number}-{digest}" if number != "" else digest


def as_number(value: object, name: str) -> Decimal | int:
    """Check a number of a record. Binary noise, as in 0.30000000000000004, is rounded off."""
    if isinstance(value, str) and re.fullmatch(r"-?[0-9]{1,18}(\.[0-9]{1,30})?", value):
        value = Decimal(value)
    if not isinstance(value, int | Decimal) or isinstance(value, bool) or not Decimal(value).is_finite():
        raise InputError(f"{name} must be a number, not {str(value)[:40]!r}.")
    if not -MAX_CHIPS <= value <= MAX_CHIPS:
        raise UnreadableError("past_limit", f"{name} is above {MAX_CHIPS:,}.")
    return value if isinstance(value, int) else round(value, MAX_DECIMALS)


def decimals_of(numbers: Iterable[Decimal | int], *, money: bool = False) -> int:
    """Return the decimal places that hold all the numbers: none, or at least two."""
    places = (-int(each.normalize().as_tuple().exponent) for each in numbers if isinstance(each, Decimal))
    needed = max(places, default=0)
    return max(needed, 2) if needed > 0 or money else 0


def result_decimals(results: Iterable[Decimal | int]) -> int:
    """Return the decimal places that results call for. A pot split in thirds is kept to hundredths."""
    return min(decimals_of(results), 2)


def whole_chips(results: Sequence[Decimal | int], decimals: int) -> list[int]:
    """Convert results to chips without changing their sum: the largest remainders get the odd chips."""
    exact = [result * 10**decimals for result in results]
    chips = [int(Decimal(each).to_integral_value("ROUND_FLOOR")) for each in exact]
    by_remainder = sorted(range(len(chips)), key=lambda at: chips[at] - exact[at])
    for index in by_remainder[: round(sum(exact)) - sum(chips)]:
        chips[index] += 1
    return chips


def add_up_wagers(draft: Draft) -> None:
    """Fill in each ``put_in`` from raises *to* an amount and calls of no stated amount.

    A record that gives only nets needs these to tell what was won. The engine checks them.
    """
    wagers = {seat: seat.blind for seat in draft.seats}
    level, floor, current = draft.bring_in, 0, 0
    for seat, street, move, to, _ in draft.actions:
        if street != current:
            floor = level = min(level, sorted(wagers.values())[-2])
            current = street
        if move == Move.RAISE:
            level = floor + to if to >= 0 else level + (draft.big_bet if street >= 2 else draft.min_bet)
        if move in (Move.CALL, Move.RAISE):
            wagers[seat] = min(level, seat.stack - seat.ante - seat.dead_blind)
            level = wagers[seat] if move == Move.RAISE else level
    matched = sorted(wagers.values())[-2]
    for seat, wager in wagers.items():
        seat.put_in = seat.ante + seat.dead_blind + min(wager, matched)


def set_nets(draft: Draft, nets: Sequence[int]) -> None:
    """State the results of a draft from what each seat gained or lost."""
    add_up_wagers(draft)
    for seat, net in zip(draft.seats, nets, strict=True):
        seat.won = max(0, net + seat.put_in)
        seat.put_in = seat.won - net


def draft_or_skip(build: Callable[[], Draft], line: int) -> Draft | Skip:
    """Build a draft from a parsed record, in which anything may be missing or of another type."""
    try:
        draft = build()
    except InputError as error:
        return skip_for(error, line=line)
    except KeyError as error:
        return Skip("malformed", f"{str(error)[:60]} is missing or unknown.", line=line)
    except (TypeError, AttributeError, ValueError, IndexError, ArithmeticError, RecursionError) as error:
        return Skip("malformed", f"A field has the wrong type, size or value: {str(error)[:120]}", line=line)
    draft.line = line
    return other_game(draft) if draft.variant else draft
