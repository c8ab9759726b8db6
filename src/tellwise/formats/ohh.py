"""Open Hand History: one JSON object a hand, ``{"ohh": {...}}``, with a blank line between hands."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from functools import partial
from typing import Any

from tellwise.cards.card import Card
from tellwise.errors import InputError
from tellwise.formats import structured
from tellwise.formats.amounts import FractionError, find_currency
from tellwise.formats.card_text import add_cards, read_cards
from tellwise.formats.events import (
    FIXED,
    PLAY,
    PROGRESSIVE,
    EventDraft,
    describe_event,
    hundredths,
    outcome_of,
)
from tellwise.formats.games import find_variant
from tellwise.formats.limits import LONGEST_HAND, OPENING
from tellwise.formats.sites.keys import SITES, site_key
from tellwise.formats.skips import UnreadableError, not_holdem
from tellwise.formats.times import find_time
from tellwise.formats.wagers import settle_by_antes
from tellwise.game.draft import UNKNOWN, Draft, SeatDraft, Skip
from tellwise.game.hand import BOARD_SIZE, Move, Structure

_START = re.compile(r'"ohh"\s{0,99}:\s{0,99}(?=\{)')
_DECODER = json.JSONDecoder(parse_float=Decimal)
_STRUCTURES = {"NL": Structure.NO_LIMIT, "PL": Structure.POT_LIMIT, "FL": Structure.FIXED_LIMIT}
_STREETS = {"preflop": 0, "flop": 1, "turn": 2, "river": 3}
_MOVES = {"fold": Move.FOLD, "check": Move.CHECK, "call": Move.CALL, "bet": Move.BET, "raise": Move.RAISE}
_LIVE_POSTS = ("post sb", "post bb", "straddle", "post extra blind")
_BESIDE_THE_HAND = ("added chips", "sits down", "stands up")
_PLAY_MONEY = ("XPM", "PLAY")
_NO_CURRENCY = ("", "T$", "XSC", "PPC", "CHIPS", *_PLAY_MONEY)
_KINDS = {
    "sng": "sng",
    "don": "doubleornothing",
    "satellite": "satellite",
    "steps": "satellite",
    "lottery": "spin",
}

Fields = dict[str, Any]


def recognises(text: str) -> bool:
    return _START.search(text, 0, OPENING) is not None


def read(text: str, *, file_name: str = "") -> Iterator[Draft | Skip]:
    """Read each hand on its own, whatever stands between them, so a JSON array of hands does too."""
    starts = [start.end() for start in _START.finditer(text)]
    line, counted = 1, 0
    for start, end in zip(starts, [*starts, len(text)][1:], strict=True):
        line += text.count("\n", counted, start)
        counted = start
        try:
            fields, _ = _DECODER.raw_decode(text[start : min(end, start + LONGEST_HAND)])
        except json.JSONDecodeError as error:
            yield Skip(
                "malformed", f"The JSON is damaged or cut off: {error.msg}.", line=line + error.lineno - 1
            )
        except (ValueError, RecursionError, ArithmeticError):
            yield Skip("past_limit", "The JSON holds a huge number, or is nested too deeply.", line=line)
        else:
            yield structured.draft_or_skip(partial(_draft, fields), line)


def _draft(fields: Fields) -> Draft:
    game = _text(fields["game_type"])
    variant = "" if _word(game) == "holdem" else find_variant(game) or None
    if variant is None:
        raise not_holdem(game)
    try:
        draft = _in_fewest_decimals(fields)
    except InputError as error:
        raise (not_holdem(game) if variant else error) from None
    draft.variant = variant
    return draft


def _in_fewest_decimals(fields: Fields) -> Draft:
    tournament = bool(fields.get("tournament"))
    currency = "" if tournament else _text(fields.get("currency")).upper()
    currency = "" if currency in _NO_CURRENCY else currency
    for decimals in (2,) if currency else (0, 2):
        try:
            return _Reading(fields, currency, decimals).draft
        except FractionError:
            continue
    return _Reading(fields, currency, structured.MAX_DECIMALS).draft


def _text(value: object) -> str:
    """JSON can spell half a character, which no file could then store."""
    return "" if value is None else str(value).encode(errors="replace").decode()


def _word(value: object) -> str:
    return _text(value).lower().replace("'", "").strip()


def _cards(item: Fields) -> list[Card]:
    cards = item.get("cards") or ""
    return read_cards(cards if isinstance(cards, str) else " ".join(cards))


def _money(item: Fields, name: str) -> int:
    return hundredths(structured.as_number(item.get(name) or 0, name))


def _read_event(draft: EventDraft, event: Fields) -> None:
    flags = [_word(flag) for flag in event.get("flags") or ()]
    kinds = [_KINDS[flag] for flag in flags if flag in _KINDS]
    # ``player_bounty`` is what the eliminator gets. A progressive bounty adds as much again to their head.
    if any("progressive" in flag for flag in flags):
        kinds.append(PROGRESSIVE)
        for seat in draft.seats:
            seat.bounty *= 2
    elif "bounty" in flags or any(seat.bounty for seat in draft.seats):
        kinds.append(FIXED)
    number, name = _text(event.get("tournament_number")), _text(event.get("name"))
    describe_event(draft, {"id": number, "name": name, "kind": " ".join(kinds)})
    draft.terms = {**draft.terms, "starting_stack": _money(event, "initial_stack") // 100 or None}
    if event.get("buyin_amount") is not None:
        stake, fee, bounty = (_money(event, f"{part}_amount") for part in ("buyin", "fee", "bounty_fee"))
        code = _text(event.get("currency")).upper()
        currency = PLAY if code in _PLAY_MONEY else find_currency(code) or None
        price = {"buy_in": stake + fee + bounty, "fee": fee, "bounty": bounty or None, "currency": currency}
        draft.terms = {**draft.terms, **price}


class _Reading:
    """Turns the fields of one hand into ``draft``."""

    def __init__(self, fields: Fields, currency: str, decimals: int) -> None:
        self.scale = 10**decimals
        flags = {_word(flag) for flag in fields.get("flags") or ()}
        limit = fields["bet_limit"]
        sites = [site_key(_text(fields.get(name))) for name in ("network_name", "site_name")]
        known = [site for site in sites if site in SITES.values()]
        start = _text(fields.get("start_date_utc"))
        self.draft = draft = EventDraft(
            site=next(filter(None, [*known, *sites]), "ohh"),
            hand_id=_text(fields["game_number"]),
            button=int(structured.as_number(fields["dealer_seat"], "dealer_seat")),
            structure=_STRUCTURES[_text(limit["bet_type"]).upper()],
            small_blind=self.chips(fields, "small_blind_amount"),
            big_blind=self.chips(fields, "big_blind_amount"),
            cap=self.chips(limit, "bet_cap"),
            time=find_time(start) if start else None,
            table=_text(fields.get("table_name")),
            table_size=int(structured.as_number(fields.get("table_size") or 0, "table_size")),
            tournament=bool(fields.get("tournament")),
            fast_fold="fast" in flags,
            currency=currency,
            decimals=decimals,
            play_money=_text(fields.get("currency")).upper() in _PLAY_MONEY,
        )
        self.seats = {player["id"]: self.seat(player) for player in fields["players"]}
        draft.seats = sorted(self.seats.values(), key=lambda seat: seat.number)
        for key, seat in self.seats.items():
            seat.hero = key == fields.get("hero_player_id") and "observed" not in flags
            seat.anonymous = not seat.hero and (
                "anonymous" in flags or draft.site in ("ignition", "coinpoker")
            )
        if draft.tournament and (event := fields.get("tournament_info")):
            _read_event(draft, event)
            self.note_money(fields)
        self.cashed_out: set[SeatDraft] = set()
        self.follow(fields["rounds"])
        self.settle(fields["pots"])
        settle_by_antes(draft)
        if not known or len(draft.hand_id) < 6:  # a home game or a simulator counts from 1
            stacks = [(seat.name, seat.stack) for seat in draft.seats]
            draft.hand_id = structured.content_id(
                draft.hand_id, str(draft.time), draft.table, stacks, draft.boards
            )
            for outcome in draft.outcomes:
                outcome.hand_id = draft.hand_id

    def note_money(self, fields: Fields) -> None:
        """Note the bounties that were won in this hand, and the rebuys and add-ons that were paid for."""
        for bounty in fields.get("tournament_bounties") or ():
            fact = outcome_of(self.draft, self.player(bounty).name)
            fact.bounties = (fact.bounties or 0) + _money(bounty, "bounty_won")
        for rebuy in fields.get("tournament_rebuys") or ():
            if seat := self.seats.get(rebuy.get("player_id")):
                fact = outcome_of(self.draft, seat.name)
                fact.rebuys = (fact.rebuys or 0) + _money(rebuy, "amount")

    def chips(self, item: Fields, name: str) -> int:
        chips = structured.as_number(item.get(name) or 0, name) * self.scale
        if chips != int(chips):
            raise FractionError(f"{name} has too many decimal places.")
        if chips < 0:
            raise InputError(f"{name} is negative.")
        return int(chips)

    def seat(self, player: Fields) -> SeatDraft:
        number = int(structured.as_number(player["seat"], "seat"))
        stack, bounty = self.chips(player, "starting_stack"), _money(player, "player_bounty")
        return SeatDraft(_text(player["name"]), stack, number, bounty=bounty)

    def player(self, item: Fields) -> SeatDraft:
        if item["player_id"] not in self.seats:
            raise InputError(f"Player {_text(item['player_id'])[:40]} takes part but has no seat.")
        return self.seats[item["player_id"]]

    def follow(self, rounds: list[Fields]) -> None:
        draft, street = self.draft, 0
        for stage in rounds:
            if (name := _word(stage["street"]).replace("-", "").replace(" ", "")) != "showdown":
                street = _STREETS[name]
            if cards := _cards(stage):
                self.deal(street, cards)
            for action in stage.get("actions") or ():
                self.act(street, action)
        blinds = any(seat.blind for seat in draft.seats)
        draft.bomb_pot = not blinds and bool(draft.actions) and draft.actions[0][1] > 0

    def deal(self, street: int, cards: list[Card]) -> None:
        """Add a street's cards to the first run that lacks them, or start a new run with them."""
        boards, size = self.draft.boards, BOARD_SIZE[street]
        before = max(0, size - len(cards))
        if any(board[before:size] == cards for board in boards):  # some repeat the board at the showdown
            return
        short = [board for board in boards if len(board) < size]
        if not short:
            short.append(boards[0][:before])
            boards += short
        short[0][before:] = cards

    def act(self, street: int, action: Fields) -> None:
        kind, paid = _word(action["action"]), self.chips(action, "amount")
        if kind in ("add to pot", "added to pot"):
            self.draft.house_added += paid
            return
        if kind in _BESIDE_THE_HAND:
            return
        seat = self.player(action)
        if cards := _cards(action):
            add_cards(seat, cards)
            seat.shown |= kind == "shows cards"
        if kind in _MOVES:
            stated = action.get("amount") is not None
            self.draft.actions.append((seat, street, _MOVES[kind], UNKNOWN, paid if stated else UNKNOWN))
        elif kind in _LIVE_POSTS:
            seat.blind += paid
            if kind == "post sb":  # the stakes are optional
                self.draft.small_blind = self.draft.small_blind or paid
            elif kind == "post bb":
                self.draft.big_blind = self.draft.big_blind or paid
        elif kind == "post ante":
            seat.ante += paid
        elif kind == "post dead":
            seat.dead_blind += paid
        elif kind == "payout":  # a cash-out, before the pots had a field for it
            seat.side_money += paid
            self.cashed_out.add(seat)
        elif paid:
            raise UnreadableError("unknown_line", f"The unknown action {kind[:40]!r} moves money.")

    def settle(self, pots: list[Fields]) -> None:
        draft = self.draft
        if draft.tournament or any(pot.get("rake") is not None for pot in pots):
            draft.rake = sum(self.chips(pot, "rake") for pot in pots)
        draft.fees = sum(self.chips(pot, "jackpot") for pot in pots)
        draft.won_includes_uncalled = UNKNOWN
        for pot in pots:
            for win in pot.get("player_wins") or ():
                seat, cash_out = self.player(win), self.chips(win, "cashout_amount")
                seat.won += self.chips(win, "win_amount")
                seat.side_money += cash_out + self.chips(win, "bonus_amount")
                self.cashed_out |= {seat} if cash_out else set()
        for seat in self.cashed_out:  # sold their share of the pot
            seat.won, draft.house_kept = 0, UNKNOWN
