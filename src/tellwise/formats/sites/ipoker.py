"""The XML that the iPoker network's clients write: a ``<session>`` of ``<game>`` elements.

Each game is parsed alone, without any document type, so a damaged one costs no other and no entity expands.
"""

import contextlib
import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from operator import itemgetter
from typing import Any

from lxml import etree

from tellwise.cards.card import Card
from tellwise.errors import InputError
from tellwise.formats.amounts import AMOUNT, FractionError, find_currency, parse_chips
from tellwise.formats.card_text import read_suit_first
from tellwise.formats.events import BUY_IN, EventDraft, describe_event, read_count, read_prize
from tellwise.formats.games import find_structure, find_variant
from tellwise.formats.grammar import Memo
from tellwise.formats.limits import OPENING
from tellwise.formats.skips import UnreadableError, not_holdem, other_game, skip_for
from tellwise.formats.times import find_time
from tellwise.formats.wagers import settle_by_antes
from tellwise.game.draft import ALL_IN, UNKNOWN, Draft, SeatDraft, Skip
from tellwise.game.hand import MAX_BOARDS, Move, Structure

_START = re.compile(r"""<(?:session\s+sessioncode|game\s+gamecode)\s*=\s*["']([^"'<>]{0,40})""")
_FIELD = re.compile(r"<(\w{1,40})>([^<]{0,400})</\1>")
_STAKES = re.compile(rf"({AMOUNT})/({AMOUNT})$")
_SHORT_STRUCTURES = {"L": Structure.FIXED_LIMIT, "LP": Structure.POT_LIMIT}
_CHIPS = {decimals: Memo(partial(parse_chips, decimals=decimals)) for decimals in (0, 2)}

_SMALL_BLIND, _BIG_BLIND, _ALL_IN, _ANTE, _RAISE_TO = "1", "2", "7", "15", "23"
_FREE = {"0": int(Move.FOLD), "4": int(Move.CHECK)}
_PAID = {"3": int(Move.CALL), "5": int(Move.BET), "6": int(Move.RAISE), _ALL_IN: ALL_IN}
_SITS_OUT = ("8", "9")


@dataclass(slots=True)
class _Session:
    """What the games below one header share."""

    fields: dict[str, str]
    wins_include_uncalled: bool
    """Clients differ in this and do not say. Each hand whose sums show it settles it for the next."""

    @classmethod
    def parse(cls, header: str) -> "_Session":
        fields = {name: html.unescape(value).strip() for name, value in _FIELD.findall(header)}
        return cls(fields, "client_version" not in fields)


def recognises(text: str) -> bool:
    return _START.search(text, 0, OPENING) is not None


def read(text: str, *, file_name: str = "") -> Iterator[Draft | Skip]:
    """Read one session, or several one after another."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True)
    starts = list(_START.finditer(text))
    session, line, counted = _Session.parse(""), 1, 0
    for start, end in zip(starts, [*(each.start() for each in starts), len(text)][1:], strict=True):
        part = text[start.start() : end]
        line += text.count("\n", counted, start.start())
        counted = start.start()
        if part.startswith("<session"):
            session = _Session.parse(part)
            continue
        body, closed, _ = part.partition("</game>")
        try:
            draft = _read_game(etree.fromstring(body + "</game>", parser), session, line)
        except etree.XMLSyntaxError as error:
            detail = f"The XML is damaged: {error.msg}" if closed else "The file ends inside the hand."
            yield Skip("malformed" if closed else "incomplete", detail, line=line, hand_id=start[1])
        except (InputError, ValueError, KeyError) as error:
            yield skip_for(_reason_for(error, session), line=line, hand_id=start[1])
        else:
            yield other_game(draft) if draft.variant else draft
    if not any(start[0].startswith("<game") for start in starts):
        yield Skip("no_hands", "This iPoker session holds no hands.", line=1)


def _reason_for(error: Exception, session: _Session) -> InputError:
    game = session.fields.get("gametype")
    if game is not None and _TERMS[game][0] != "":
        return not_holdem(game)
    if isinstance(error, InputError):
        return error
    return InputError(f"A seat, player or attribute is missing or unknown: {str(error)[-60:]}")


def _read_game(game: Any, session: _Session, line: int) -> Draft:
    fields = session.fields
    if "gametype" not in fields:
        raise UnreadableError("incomplete", "The session's header, which names the game, is missing.")
    if _TERMS[fields["gametype"]][0] is None:
        raise not_holdem(fields["gametype"])
    if not game.get("gamecode"):
        raise InputError("The hand has no gamecode.")
    try:
        return _draft(game, session, line, 0 if "tournamentname" in fields else 2)
    except FractionError:  # some tournaments split chips
        return _draft(game, session, line, 2)


def _draft(game: Any, session: _Session, line: int, decimals: int) -> Draft:
    fields, chips = session.fields, _CHIPS[decimals]
    variant, structure, currency, stakes = _TERMS[fields["gametype"]]
    tournament = "tournamentname" in fields
    real = fields.get("mode", "real").lower() == "real"
    for_money = real and not tournament
    draft = EventDraft(
        site="ipoker",
        hand_id=game.get("gamecode"),
        line=line,
        structure=structure,
        time=find_time(game.findtext("general/startdate") or fields.get("startdate", ""), zone=None),
        table=fields.get("tablename", ""),
        table_size=int(size) if (size := fields.get("tablesize", "")).isdecimal() else 0,
        tournament=tournament,
        fast_fold=not tournament and fields.get("tablename", "").lower().startswith("speed"),
        currency=(fields.get("tablecurrency") or currency or fields.get("currency", "")) if for_money else "",
        decimals=decimals,
        play_money=not real,
        variant=variant or "",
    )
    seats = _seat_players(draft, game, fields.get("nickname", ""))
    posts, sitting_out = _follow_rounds(draft, game, seats)
    if level := game.findtext("general/bigblind"):
        stakes = game.findtext("general/smallblind") or "0", level
    _post(draft, posts, [chips[stake] for stake in stakes])
    _reread_raises(draft)
    settle_by_antes(draft)
    for seat in sitting_out:  # paid the ante, then declined the blind
        if 0 < seat.put_in == seat.ante < seat.stack and all(each[0] is not seat for each in draft.actions):
            draft.actions.insert(0, (seat, 0, Move.LEAVE, UNKNOWN, UNKNOWN))
    _take_out_uncalled(draft, session)
    if tournament:
        with contextlib.suppress(InputError):
            _read_event(draft, fields)
    return draft


def _read_event(draft: EventDraft, fields: dict[str, str]) -> None:
    """The session's header tells of the event, and once it is over of the hero's place and prize."""
    number = fields.get("tournamentcode") or "".join(re.findall(r"\d{6,}", draft.table)[-1:])
    prices = (re.fullmatch(BUY_IN, fields.get(name, "")) for name in ("buyin", "totalbuyin"))
    price = next((found[0] for found in prices if found), "")
    describe_event(draft, {"id": number, "name": fields["tournamentname"], "buy_in": price})
    if (place := read_count(fields.get("place"))) and fields.get("win") and "buy_in" in draft.terms:
        prize, ticket = read_prize(fields["win"], draft.terms.get("currency"))
        paid = read_prize(fields.get("totalbuyin", ""), draft.terms.get("currency"))[0]
        rebuys = max(0, paid - draft.terms["buy_in"]) if draft.terms["buy_in"] else 0
        draft.terms = {
            **draft.terms,
            "place": place,
            "prize": prize,
            "ticket": ticket,
            "rebuys": rebuys or None,
        }


def _terms(game_type: str) -> tuple[str | None, Structure, str, tuple[str, ...]]:
    """Return the variant, structure, currency and stakes in a text such as ``Holdem NL €0,25/€0,50``."""
    short = [_SHORT_STRUCTURES[word] for word in game_type.split() if word in _SHORT_STRUCTURES]
    structure = short[0] if short else find_structure(game_type) or Structure.NO_LIMIT
    stakes = _STAKES.search(game_type)
    return find_variant(game_type), structure, find_currency(game_type), stakes.groups() if stakes else ()


_TERMS = Memo(_terms)


def _seat_players(draft: Draft, game: Any, hero: str) -> dict[str, SeatDraft]:
    chips = _CHIPS[draft.decimals]
    for player in game.iter("player"):
        given = dict(player.items())
        if name := given["name"]:
            number = int(given["seat"])
            seat = SeatDraft(name, chips[given["chips"]], number, won=chips[given["win"]])
            seat.put_in = chips[given["bet"]]
            seat.hero, seat.anonymous = name == hero, name == f"Player {number}"
            draft.seats.append(seat)
            if given.get("cashout") == "1":  # ``win`` is then what the site paid for the share of the pot
                seat.side_money, seat.won, draft.house_kept = seat.won, 0, UNKNOWN
            if given.get("dealer") == "1":
                draft.button = number
    if draft.house_kept:
        draft.rake = sum(chips[player.get("rakeamount") or "0"] for player in game.iter("player"))
    draft.seats.sort(key=lambda seat: seat.number)
    return {seat.name: seat for seat in draft.seats}


def _follow_rounds(
    draft: Draft, game: Any, seats: dict[str, SeatDraft]
) -> tuple[list[tuple[SeatDraft, str, int]], list[SeatDraft]]:
    """Fill in the cards and the decisions. Return the posts, and the players who sit out."""
    chips = _CHIPS[draft.decimals]
    steps = []
    for stage in game.iter("round"):
        street = int(stage.attrib["no"]) - 1
        for item in stage:
            given = dict(item.items())
            if item.tag == "action":
                steps.append((int(given["no"]), street, given["type"], given["player"], given["sum"]))
            elif item.tag != "cards":
                continue
            elif given["type"].lower() != "pocket":
                _deal(draft.boards, given.get("board", ""), read_suit_first(item.text or ""))
            elif cards := read_suit_first(item.text or ""):
                seats[given["player"]].cards = cards

    posts, sitting_out, folded = [], [], set()
    for _, street, kind, name, amount in sorted(steps, key=itemgetter(0)):  # older files go player by player
        if kind in _SITS_OUT:
            sitting_out += [seats[name]] if name in seats else []
        elif kind in _FREE:
            draft.actions.append((seats[name], max(0, street), _FREE[kind], UNKNOWN, UNKNOWN))
            folded |= {name} if _FREE[kind] == Move.FOLD else set()
        elif street < 0 or kind in (_SMALL_BLIND, _BIG_BLIND, _ANTE):
            posts.append((seats[name], kind, chips[amount]))
        elif kind in _PAID:
            draft.actions.append((seats[name], street, _PAID[kind], UNKNOWN, chips[amount]))
        elif kind == _RAISE_TO:
            draft.actions.append((seats[name], street, Move.RAISE, chips[amount], UNKNOWN))
        elif chips[amount]:
            raise UnreadableError("unknown_line", f"An action of the unknown type {kind[:9]} moves money.")

    left = [seat for name, seat in seats.items() if seat.put_in and name not in folded]
    for seat in draft.seats:
        seat.shown = bool(seat.cards) and (not seat.hero or (len(left) > 1 and seat in left))
    return posts, sitting_out


def _reread_raises(draft: Draft) -> None:
    """Some clients give a raise as what it adds. A player's ``bet`` is then the sum of the amounts."""
    raisers = {action[0] for action in draft.actions if action[3] != UNKNOWN}
    for raiser in raisers:
        amounts = [max(0, to, paid) for seat, _, _, to, paid in draft.actions if seat is raiser]
        if sum(amounts) != raiser.put_in - raiser.ante - raiser.dead_blind - raiser.blind:
            return
    if raisers:
        draft.actions = [(*action[:3], UNKNOWN, max(action[3:])) for action in draft.actions]


def _deal(boards: list[list[Card]], label: str, cards: list[Card]) -> None:
    """Add cards to the run that ``label`` names, such as ``board2``; without a label, to every run."""
    if not label:
        for board in boards:
            board += cards
        return
    run = min(int(label[-1]), MAX_BOARDS + 1) - 1
    while len(boards) <= run:  # it shares what came before this street
        boards.append(boards[0][: max(0, len(boards[0]) - len(cards))])
    boards[run] += cards


def _post(draft: Draft, posts: list[tuple[SeatDraft, str, int]], stakes: list[int]) -> None:
    """Set the blinds, and sort the posts into antes, live blinds and dead ones."""
    antes = [amount for _, kind, amount in posts if kind == _ANTE]
    first: dict[str, tuple[SeatDraft, int]] = {}
    for seat, kind, amount in posts:
        if kind == _ANTE or (kind == _ALL_IN and antes and not seat.ante):
            seat.ante += amount
        else:
            seat.blind += amount
            first.setdefault(kind, (seat, amount))
    small, big = (first[kind][1] if kind in first else 0 for kind in (_SMALL_BLIND, _BIG_BLIND))
    if stakes and draft.structure != Structure.FIXED_LIMIT:
        small, big = stakes
    elif not big or first[_BIG_BLIND][0].stack == first[_BIG_BLIND][0].ante + big:  # a short big blind
        big = max(big, stakes[0] if stakes else 2 * small, *(seat.blind for seat in draft.seats))
    draft.small_blind, draft.big_blind = small or big // 2, big
    for seat in draft.seats:
        if big < seat.blind < 2 * big:  # both blinds, to come back in
            seat.dead_blind += seat.blind - big
            seat.blind = big
    if draft.button is None and posts:  # a dead button is on no player
        blinds = [seat for seat, kind, _ in posts if kind != _ANTE]
        draft.button = blinds[0].number - 1 if blinds else None


def _take_out_uncalled(draft: Draft, session: _Session) -> None:
    """Bring ``put_in`` and ``won`` to the engine's terms: ``bet`` counts an uncalled bet, ``win`` may."""
    wagers = sorted(
        (seat.put_in - seat.ante - seat.dead_blind, index) for index, seat in enumerate(draft.seats)
    )
    uncalled = wagers[-1][0] - wagers[-2][0] if len(wagers) > 1 else 0
    if not uncalled:
        return
    bettor = draft.seats[wagers[-1][1]]
    bettor.put_in -= uncalled
    if draft.house_kept:  # the sums tell nothing, but clients that offer a cash-out leave the bet out
        return
    pot = sum(seat.put_in for seat in draft.seats)
    unpaid = pot - sum(seat.won for seat in draft.seats)
    most_rake = 0 if draft.tournament else pot // 12
    if unpaid < 0:
        session.wins_include_uncalled = True
    elif bettor.won < uncalled or unpaid + uncalled > most_rake:
        session.wins_include_uncalled = False
    if session.wins_include_uncalled:
        bettor.won = max(0, bettor.won - uncalled)
