"""The Poker Hand History format: TOML, one hand in a ``.phh`` file and a table for each in a ``.phhs``."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator
from datetime import UTC, date, datetime, time
from decimal import Decimal
from functools import partial
from itertools import pairwise
from typing import Any

from tellwise.cards.card import Card
from tellwise.errors import IllegalActionError, InputError
from tellwise.formats import structured
from tellwise.formats.amounts import AMOUNT, find_currency, parse_amount
from tellwise.formats.card_text import add_cards, read_cards
from tellwise.formats.limits import LONGEST_HAND, OPENING
from tellwise.formats.phh_extras import EXTRAS, apply_extras
from tellwise.formats.phh_typed import as_toml
from tellwise.formats.sites.keys import SITES, site_key
from tellwise.formats.skips import UnreadableError
from tellwise.formats.times import find_time, find_zone
from tellwise.formats.wagers import trim_antes
from tellwise.game.draft import UNKNOWN, Draft, SeatDraft, Skip
from tellwise.game.hand import BOARD_SIZE, MAX_CHIPS, MAX_SEATS, Hand, Move, Street, Structure

_FIELD = re.compile(r"""^[ \t]*["']?(?:variant|starting_stacks)["']?[ \t]*=""", re.MULTILINE)
_TABLE = re.compile(r"""^[ \t]*\[ ?(?:[\w-]+|"[^"\n]*"|'[^'\n]*') ?\][ \t]*(?:#.*)?$""", re.MULTILINE)
_ERROR_PLACE = re.compile(r" \(at line (\d+), column \d+\)")
_LEAVES = re.compile(r"# (p\d+) leaves")
_REALLY = re.compile(r"(p\d+) cbr \S+ # really (\S+)")
_PLAIN_NUMBER = re.compile(r"[0-9.]+")
_VARIANTS = {"NT": Structure.NO_LIMIT, "FT": Structure.FIXED_LIMIT, "PT": Structure.POT_LIMIT}
_MOVES = {"f": Move.FOLD, "cc": Move.CALL}

Fields = dict[str, Any]
Number = Decimal | int


def recognises(text: str) -> bool:
    return _FIELD.search(text, 0, OPENING) is not None


def read(text: str, *, file_name: str = "") -> Iterator[Draft | Skip]:
    """Read each hand on its own, so that a damaged one costs no other."""
    return _read(text, finished=True)


def parse_spot(text: str) -> Hand:
    """Read one hand that stops at a player's turn, or raise ``InputError`` with what is wrong."""
    from tellwise.game.table import Table  # loads Numba, which reading alone does not need
    from tellwise.game.verify import verify_one

    found = list(_read(as_toml(text), finished=False))
    if len(found) > 1:
        raise InputError(f"A spot is one hand, but this text holds {len(found)}.")
    if isinstance(found[0], Skip):
        raise InputError(f"This is no PHH spot (line {found[0].line}). {found[0].detail}")
    try:
        hand = verify_one(found[0])
    except IllegalActionError as error:
        raise InputError(f"This spot cannot arise. {error}") from None
    table = Table(hand)
    if table.actor is None:
        raise InputError("The betting in this hand is over. End its actions just before the decision.")
    if len(hand.board) != BOARD_SIZE[table.street]:
        raise InputError(
            f"The next decision ({table.street.name.lower()}) needs {BOARD_SIZE[table.street]} board cards, "
            f"but the 'd db' actions deal {len(hand.board)}."
        )
    return hand


def _read(text: str, *, finished: bool) -> Iterator[Draft | Skip]:
    tables = list(_TABLE.finditer(text))
    if not tables or _FIELD.search(text, 0, tables[0].start()):
        yield _read_hand(text, 1, finished)
        return
    line, counted = 1, 0
    for table, end in zip(tables, [*(each.start() for each in tables[1:]), len(text)], strict=True):
        line += text.count("\n", counted, table.start())
        counted = table.start()
        yield _read_hand(text[table.end() : end], line, finished)


def _read_hand(text: str, line: int, finished: bool) -> Draft | Skip:
    if len(text) > LONGEST_HAND:
        return Skip("past_limit", f"A hand may take {LONGEST_HAND:,} characters.", line=line)
    try:
        fields = tomllib.loads(text, parse_float=Decimal)
    except (ValueError, RecursionError, ArithmeticError) as error:
        place = _ERROR_PLACE.search(str(error))
        detail = f"This is not valid TOML: {_ERROR_PLACE.sub('', str(error))[:120]}."
        return Skip("malformed", detail, line=line + (int(place[1]) - 1 if place else 0))
    return structured.draft_or_skip(partial(_draft, fields, finished), line)


def _draft(fields: Fields, finished: bool) -> Draft:
    variant = unicodedata.normalize("NFKC", str(fields["variant"])).strip(" .").upper()
    if variant not in _VARIANTS:
        reason = "not_holdem" if re.fullmatch(r"[FNP][A-Z0-9/]{1,5}", variant) else "malformed"
        raise UnreadableError(reason, f"The variant is {variant[:20]!r}. Texas hold'em is NT or FT.")
    n_seats = len(fields["starting_stacks"])
    if not 2 <= n_seats <= MAX_SEATS:
        raise UnreadableError("past_limit", f"A hand has 2 to {MAX_SEATS} starting stacks, not {n_seats}.")
    steps = [_split(action) for action in fields["actions"]]
    stacks, ends = (_stacks(fields, name, n_seats) for name in ("starting_stacks", "finishing_stacks"))
    antes, blinds, winnings = (
        _per_seat(fields, name, n_seats) for name in ("antes", "blinds_or_straddles", "winnings")
    )
    bets = [structured.as_number(fields.get(name, 0), name) for name in ("min_bet", "small_bet", "big_bet")]
    raises = [_raise_amount(words) for words in steps if words[1:2] == ["cbr"]]
    currency = str(fields.get("currency") or find_currency(str(fields.get("currency_symbol", ""))))
    amounts = [*filter(None, stacks), *antes, *blinds, *bets, *raises]
    decimals = max(
        structured.decimals_of(amounts, money=bool(currency)),
        structured.result_decimals([*filter(None, ends), *winnings]),
    )
    extras = fields.get(EXTRAS)
    draft = Draft(
        site=site_key(str(fields.get("venue", ""))) or "phh",
        hand_id=str(fields.get("hand", "")),
        structure=_VARIANTS[variant],
        time=_start(fields),
        table=str(fields.get("table", "")),
        table_size=int(structured.as_number(fields.get("seat_count", 0), "seat_count")),
        tournament="level" in fields,
        currency=currency,
        decimals=decimals
        if extras is None
        else min(max(0, int(extras["decimals"])), structured.MAX_DECIMALS),
        finished=finished,
    )
    scale = 10**draft.decimals
    _seat_players(draft, fields, [MAX_CHIPS if stack is None else int(stack * scale) for stack in stacks])
    _post(draft, *([int(each * scale) for each in group] for group in (antes, blinds, bets)))
    draft.whole_antes = fields.get("ante_trimming_status") is not True
    if not draft.whole_antes and extras is None:
        trim_antes(draft)
    mucked = _follow(draft, steps, scale)
    if extras is not None:
        apply_extras(draft, extras, structured.whole_chips(winnings, draft.decimals))
        return draft
    for seat, blind in zip(draft.seats[2:], blinds[2:], strict=True):
        if 0 < -blind * scale < min(draft.big_blind, seat.stack):  # a missed small blind
            seat.blind, seat.dead_blind = 0, seat.blind
    if finished:
        _settle(draft, stacks, ends, winnings, mucked)
    # An online site's hand number is unique. Any other counts from 1 in each event.
    if draft.site not in SITES.values() or len(draft.hand_id) < 6:
        names = [seat.name for seat in draft.seats]
        chips = [seat.stack for seat in draft.seats]
        place = [str(each) for each in (_time_in_id(fields, draft.time), draft.table, fields.get("event"))]
        draft.hand_id = structured.content_id(draft.hand_id, names, chips, steps, place)
    return draft


def _split(action: str) -> list[str]:
    """Return the words of an action. Of the commentary, only the two notes of ``format_phh`` count."""
    if really := _REALLY.fullmatch(action):
        return [really[1], "cbr", really[2]]
    if leaves := _LEAVES.fullmatch(action):
        return [leaves[1], "leaves"]
    words = action.partition("#")[0].split()
    return [word.lower() for word in words[:2]] + words[2:]


def _raise_amount(words: list[str]) -> Number:
    text = "".join(words[2:])
    typed = not _PLAIN_NUMBER.fullmatch(text) and re.fullmatch(AMOUNT, text)  # such as $6, 2,5 or 1,200
    return structured.as_number(
        parse_amount(text) if typed else text, f"The amount in {' '.join(words)[:40]!r}"
    )


def _listed(fields: Fields, name: str, n_seats: int) -> list[Any]:
    values = fields.get(name, [])
    if not isinstance(values, list) or len(values) > n_seats:
        raise InputError(f"{name} must be a list with one entry for each of the {n_seats} players.")
    return values


def _per_seat(fields: Fields, name: str, n_seats: int) -> list[Number]:
    numbers = [structured.as_number(value, name) for value in _listed(fields, name, n_seats)]
    return numbers + [0] * (n_seats - len(numbers))


def _stacks(fields: Fields, name: str, n_seats: int) -> list[Number | None]:
    """None stands for an unknown stack, which the format writes as ``inf``."""
    values = _listed(fields, name, n_seats)
    return [None if str(value) == "Infinity" else structured.as_number(value, name) for value in values]


def _start(fields: Fields) -> datetime | None:
    """An abbreviation that is not known counts as UTC, since many are ambiguous. A name must be known."""
    if (local := _local_time(fields)) is None:
        return None
    name = str(fields.get("time_zone") or "")
    zone = find_zone(name or str(fields.get("time_zone_abbreviation", "")))
    if name and zone is None:
        raise InputError(f"{name[:60]!r} is not a known time zone.")
    return local.replace(tzinfo=zone or UTC).astimezone(UTC)


def _time_in_id(fields: Fields, start: datetime | None) -> datetime | None:
    """Ids must never change, and the first release made them taking a name such as Japan for UTC."""
    name = str(fields.get("time_zone") or fields.get("time_zone_abbreviation") or "UTC")
    if "/" in name or (local := _local_time(fields)) is None:
        return start
    return find_time(f"{local.date()} {local:%H:%M:%S} {name}").replace(microsecond=local.microsecond)


def _local_time(fields: Fields) -> datetime | None:
    if not {"year", "month", "day"} <= fields.keys():
        return None
    clock = fields.get("time", time())
    day = date(*(int(structured.as_number(fields[part], part)) for part in ("year", "month", "day")))
    return datetime.combine(day, time.fromisoformat(clock) if isinstance(clock, str) else clock, UTC)


def _seat_players(draft: Draft, fields: Fields, stacks: list[int]) -> None:
    names, numbers = _listed(fields, "players", len(stacks)), _per_seat(fields, "seats", len(stacks))
    for index, stack in enumerate(stacks):
        name = str(names[index]) if index < len(names) else ""
        draft.seats.append(SeatDraft(name or f"p{index + 1}", stack, int(numbers[index]), anonymous=not name))


def _post(draft: Draft, antes: list[int], blinds: list[int], bets: list[int]) -> None:
    """Post what each stack can. PokerKit marks a post to come in, which is no straddle, by a minus sign."""
    posted = sorted(blind for blind in blinds[:2] if blind > 0)
    draft.min_bet = bets[0] or bets[1] or max(posted, default=0)
    draft.big_bet = bets[2] or draft.min_bet * (2 if draft.structure == Structure.FIXED_LIMIT else 1)
    draft.big_blind = posted[-1] if posted else draft.min_bet
    draft.small_blind = posted[0] if len(posted) == 2 else draft.big_blind // 2
    if len(draft.seats) == 2:
        antes, blinds = antes[::-1], blinds[::-1]
    for seat, ante, blind in zip(draft.seats, antes, blinds, strict=True):
        seat.ante = min(ante, seat.stack)
        seat.blind = min(abs(blind), seat.stack - seat.ante)
    draft.bring_in = max(seat.blind for seat in draft.seats)


def _follow(draft: Draft, steps: list[list[str]], scale: int) -> list[SeatDraft]:
    """Fill in the cards and the decisions. Return the players who muck."""
    seats = {f"p{index}": seat for index, seat in enumerate(draft.seats, 1)}
    board: list[Card] = []
    street, shared, mucked = 0, 0, []
    for words in steps:
        match words:
            case []:
                continue
            case ["d", "db", *cards]:
                board += _cards(cards)
                street = min(max(0, len(board) - 2), int(Street.RIVER))
            case ["d", "dh", player, *cards] if player.lower() in seats:
                seats[player.lower()].cards = [*seats[player.lower()].cards, *_cards(cards)]
            case [player, "f" | "cc" as move] if player in seats:
                draft.actions.append((seats[player], street, _MOVES[move], UNKNOWN, UNKNOWN))
                shared = len(board)
            case [player, "cbr", *_] if player in seats:
                draft.actions.append(
                    (seats[player], street, Move.RAISE, int(_raise_amount(words) * scale), UNKNOWN)
                )
            case [player, "leaves"] if player in seats:
                draft.actions.append((seats[player], street, Move.LEAVE, UNKNOWN, UNKNOWN))
            case [player, "sm"] if player in seats:
                mucked.append(seats[player])
            case [player, "sm", *cards] if player in seats:
                shown = list(seats[player].cards) if cards == ["-"] else _cards(cards)
                add_cards(seats[player], shown)
                seats[player].shown |= bool(shown)
            case _:
                raise InputError(
                    f"{' '.join(words)[:60]!r} is no action of this hand. Write them like 'd dh p1 AsKd', "
                    f"'d db 7h8h2c', 'p1 f', 'p1 cc' or 'p1 cbr 300', for p1 to p{len(seats)}."
                )
    draft.boards = [board[:5]]
    if shared < 5 < len(board):  # the rest of the board was run again
        cuts = [*range(5, len(board), 5 - shared), len(board)]
        draft.boards += [board[:shared] + board[start:end] for start, end in pairwise(cuts)]
    elif len(board) > 5:
        raise UnreadableError("bad_cards", f"The board has {len(board)} cards.")
    return mucked


def _cards(words: list[str]) -> list[Card]:
    """A card whose rank or suit is unknown counts as unknown."""
    return read_cards(re.sub(r"\?[cdhs?]|[2-9TJQKA]\?", "", "".join(words)))


def _settle(
    draft: Draft,
    starts: list[Number | None],
    ends: list[Number | None],
    winnings: list[Number],
    mucked: list[SeatDraft],
) -> None:
    """State the results from the finishing stacks, else from the winnings, else leave them to the cards."""
    nets = [
        end - start for start, end in zip(starts, ends, strict=False) if start is not None and end is not None
    ]
    if len(nets) == len(starts):
        structured.set_nets(draft, structured.whole_chips(nets, draft.decimals))
    elif any(winnings):
        draft.won_includes_uncalled = UNKNOWN
        for seat, won in zip(draft.seats, structured.whole_chips(winnings, draft.decimals), strict=True):
            seat.won = won
    else:
        structured.add_up_wagers(draft)
        out = {*mucked, *(seat for seat, _, move, _, _ in draft.actions if move == Move.FOLD)}
        left = [seat for seat in draft.seats if seat not in out]
        if mucked and len(left) == 1 and left[0].put_in < left[0].stack:  # whatever the others threw away
            left[0].won = sum(seat.put_in for seat in draft.seats)
        else:
            draft.seats[0].won = UNKNOWN
        draft.rake = 0
