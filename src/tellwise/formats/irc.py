"""Michael Maurer's IRC Poker Database: a month of one channel is a list of hands and a file per player.

``read`` takes the files of a month joined into one text, ``hdb`` first.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import lru_cache
from itertools import zip_longest
from operator import attrgetter

from tellwise.cards.card import CARD_BY_NAME
from tellwise.formats.irc_amounts import estimate_amounts
from tellwise.game.draft import UNKNOWN, Draft, SeatDraft, Skip
from tellwise.game.hand import BOARD_SIZE, MAX_SEATS, Move, Street, Structure

_MEMBER = re.compile(r"(?:(.*?)[/\\])??(?:hdb|hroster|pdb/pdb\.[^/]*|pdb\\pdb\..*|pdb\.[^/\\]*)")
_FIRST_LINE = re.compile(
    r"\s*(?:\d{9,10}(?:\s+\d+){3}\s+\d+/\d+\s"  # hdb
    r"|\d{9,10} +\d\d?(?: +[^\s\d]\S*){2,}\s*$"  # hroster
    r"|\S+\s+\d{9,10}\s+\d+\s+\d+\s+[-BfkbcrAQK]+\s)",  # pdb
    re.MULTILINE,
)
_CHANNEL = re.compile(r"([a-z0-9-]+)[/\\.](?:199|200)\d{3}\b", re.IGNORECASE)
_OTHER_GAMES = ("7stud", "ohl", "omaha", "ptourney")
_BIG_BLINDS = {"holdem2": 20, "holdem3": 50}
_MOVES = {"f": Move.FOLD, "k": Move.CHECK, "c": Move.CALL, "b": Move.BET, "r": Move.RAISE}
_MOVES["Q"] = Move.LEAVE
_LEAVE = int(Move.LEAVE)

_BLIND_ONLY = re.compile(r"\s([12])\s+Bf?\s+-\s+-\s+-\s+\d+\s+(\d+)\s")
_LIMP_AND_BET = re.compile(r"\s(?:c|Bk)\s+b\s+-\s+-\s+\d+\s+(\d+)\s")
_THREE_CARDS = re.compile(r"\d(?: +[2-9TJQKA][cdhs]){3}")


def month_of(path: str) -> str | None:
    """Return the folder of the month to which a file belongs by its name; None for any other file."""
    member = _MEMBER.fullmatch(path)
    return member and (member[1] or "")


def recognises(text: str) -> bool:
    return _FIRST_LINE.match(text[:1000]) is not None


def read(text: str, *, file_name: str) -> Iterator[Draft | Skip]:
    """Read a month. ``file_name`` tells the channel, as in ``holdempot/200009/hdb``."""
    summaries, records = _sort_lines(text)
    if not summaries or not records:
        yield Skip("incomplete", "An IRC month needs its hdb file and its pdb folder: import them together.")
        return
    channel = ["", *_CHANNEL.findall(file_name)][-1].lower()
    sample = "\n".join(line for lines in list(records.values())[:2000] for line in lines) + "\n"
    holdem = not channel.startswith(_OTHER_GAMES) and not _THREE_CARDS.search(sample)
    hands = [(line, fields, records[fields[0]][: 2 * MAX_SEATS]) for line, fields in summaries]
    for timestamp in sorted(records.keys() - {fields[0] for _, fields in summaries}):
        yield Skip("incomplete", "The players' files hold a hand that hdb lacks.", hand_id=timestamp[:40])
    stated = (_big_blind_of(lines) for _, _, lines in hands)
    big_blind = next(filter(None, stated), _BIG_BLINDS.get(channel, 10))
    structure = _structure(channel, sample, big_blind)
    for line, fields, lines in hands:
        # Two channels can deal in the same second.
        hand_id = fields[0] if channel in ("", "holdem") else f"{fields[0]}-{channel}"
        if not holdem:
            yield Skip("not_holdem", "This IRC channel plays another game.", line=line, hand_id=hand_id)
            continue
        big_blind = _big_blind_of(lines) or big_blind
        draft = Draft(
            site="irc",
            hand_id=hand_id,
            line=line,
            time=datetime.fromtimestamp(int(fields[0]), UTC),
            table=channel,
            tournament=channel == "tourney",
            structure=structure,
            small_blind=big_blind // 2,
            big_blind=big_blind,
            decimals=0,
            rake=0,
            won_includes_uncalled=True,
        )
        try:
            problem = _fill(draft, fields, lines)
        except (ValueError, LookupError, OverflowError):
            problem = "malformed", "A line of this hand, in hdb or in a player's file, is damaged."
        yield Skip(*problem, line=line, hand_id=hand_id) if problem else draft


def _sort_lines(text: str) -> tuple[list[tuple[int, list[str]]], dict[str, list[str]]]:
    """Return the lines of ``hdb`` with their numbers, and the players' lines by timestamp."""
    summaries, records = [], defaultdict(list)
    for number, line in enumerate(text.split("\n"), 1):
        fields = line.split(None, 2)
        if len(fields) < 3:
            continue
        if len(fields[1]) >= 9 and fields[1].isdecimal():
            records[fields[1]].append(line)
        elif "/" in line and fields[0].isdecimal() and len(fields[0]) <= 10:
            summaries.append((number, line.split()))
    return summaries, records


def _big_blind_of(lines: list[str]) -> int:
    """Tell the big blind from a player who paid nothing but a blind; 0 if there is none.

    No file states the stakes. They differ by channel, and rise in a tournament.
    """
    blinds = [line for line in lines if " B" in line]
    if len(blinds) == 2:
        for line in blinds:
            if found := _BLIND_ONLY.search(line):
                return int(found[2][:15]) * (2 if found[1] == "1" else 1)
    return 0


def _structure(channel: str, sample: str, big_blind: int) -> Structure:
    if "pot" in channel:
        return Structure.POT_LIMIT
    if channel in ("nolimit", "tourney"):
        return Structure.NO_LIMIT
    # A renamed folder hides the channel. In fixed limit a limp and a bet on the flop cost two blinds.
    totals = _LIMP_AND_BET.findall(sample)
    return (
        Structure.FIXED_LIMIT if 2 * totals.count(str(2 * big_blind)) >= len(totals) else Structure.NO_LIMIT
    )


def _fill(draft: Draft, summary: list[str], lines: list[str]) -> tuple[str, str] | None:
    """Add the seats, actions and board, or return why not."""
    n_players = int(summary[3])
    rows = sorted([line.split() for line in lines], key=lambda row: int(row[3]))
    if len(rows) < n_players or not rows:
        return "missing_player_file", f"The player files hold {len(rows)} of this hand's {n_players} players."
    if len(rows) > n_players:
        return "malformed", "Two hands have this timestamp, or a player's line is there twice."
    seats = draft.seats
    for name, _, _, _, _, _, _, _, stack, put_in, won, *cards in rows:
        seat = SeatDraft(name, int(stack), put_in=int(put_in), won=int(won))
        if cards:
            seat.cards, seat.shown = [CARD_BY_NAME[card] for card in cards], True
        seats.append(seat)
    draft.boards = [[CARD_BY_NAME[card] for card in summary[8:]]]

    streets = list(zip(*rows, strict=False))[4:8]
    posters = [seat for seat, letters in zip(seats, streets[0][:3], strict=False) if letters[0] == "B"]
    for seat, blind in zip(reversed(posters), (draft.big_blind, draft.small_blind), strict=False):
        seat.blind = min(blind, seat.stack)
    if len(posters) == 1 or n_players == len(posters):  # alone or heads-up, a short blind sets the price
        draft.bring_in = max(seat.blind for seat in posters)
    for street, letters in enumerate(streets):
        draft.actions += [
            (seats[at], street, move, UNKNOWN, UNKNOWN)
            for at, move in _interleave(letters)
            if move != _LEAVE or not seats[at].won  # a winner quit only after the hand
        ]
    if draft.actions and draft.actions[-1][2] == _LEAVE:
        _quit_before_last_fold(draft)
        _forfeit_uncalled(seats)
    if draft.structure != Structure.FIXED_LIMIT:
        draft.exact = False
        estimate_amounts(draft, [int(field.partition("/")[2]) for field in summary[4:7]])
    return None


def _quit_before_last_fold(draft: Draft) -> None:
    """Mend the order where a fold would close a street and quits follow, yet no further card was dealt."""
    actions = draft.actions
    decisions = [action for action in actions if action[2] != _LEAVE]
    if not decisions:
        return
    _, street, move, _, _ = last = decisions[-1]
    at = actions.index(last)
    gone = {action[0] for action in actions[: at + 1] if action[2] in (Move.FOLD, _LEAVE)}
    left = set(draft.seats) - gone
    acted = {action[0] for action in decisions if action[1] == street}
    closed = move == Move.FOLD and left <= acted and len({seat.put_in for seat in left}) == 1
    if closed and len(left) > 1 and street < Street.RIVER and len(draft.boards[0]) == BOARD_SIZE[street]:
        actions.append(actions.pop(at))


def _forfeit_uncalled(seats: list[SeatDraft]) -> None:
    """The dealer gave a quitter's uncalled bet to the winner. That counts as paid outside the pot."""
    *_, second, bettor = sorted(seats, key=attrgetter("put_in"))
    if not bettor.won:
        winner, uncalled = max(seats, key=attrgetter("won")), bettor.put_in - second.put_in
        bettor.won, bettor.side_money = uncalled, -uncalled
        winner.won, winner.side_money = winner.won - uncalled, uncalled


def _turns(letters: str) -> str:
    """Leave out the blind, the mark of an all-in, and all after a quit or a kick."""
    before, quit_, _ = letters.replace("K", "Q").partition("Q")
    return before.strip("-B").replace("A", "") + quit_


@lru_cache(maxsize=1 << 15)
def _interleave(letters: tuple[str, ...]) -> tuple[tuple[int, int], ...]:
    """Merge the players' letters for one street into ``(position, move)``: each has one turn an orbit."""
    first = max((at + 1 for at, own in enumerate(letters) if own[0] == "B"), default=0)
    order = [*range(first, len(letters)), *range(first)]
    turns = [[(at, int(_MOVES[letter])) for letter in _turns(letters[at])] for at in order]
    merged = [turn for orbit in zip_longest(*turns) for turn in orbit if turn]
    # Whoever is due leaves last, so that a run of quits ends the hand and does not first close the street.
    decided = max((count for count, (_, move) in enumerate(merged, 1) if move != Move.LEAVE), default=0)
    return (*merged[:decided], *reversed(merged[decided:]))
