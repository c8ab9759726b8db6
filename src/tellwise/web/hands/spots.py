"""From a query to a spot, and the links that lead from one spot to the next."""

import dataclasses
import itertools
from dataclasses import dataclass
from typing import Any

from tellwise.analysis.spots.spot import Spot
from tellwise.analysis.spots.stakes import read_payouts, with_prizes
from tellwise.analysis.spots.what_if import LineFit, fit_of, pinned_line, what_if, write_line, write_raise
from tellwise.cards.card import CARD_NAMES, Card, format_cards, parse_cards
from tellwise.errors import NotFoundError
from tellwise.game.games import fresh_hand, game_name, read_game
from tellwise.game.hand import BOARD_SIZE, Hand, Move, Player, Structure
from tellwise.game.table import Table
from tellwise.library.filter import StatFilter
from tellwise.library.search import find_hands
from tellwise.report import words
from tellwise.report.moments import Moment, moment
from tellwise.web.hands.seating import with_money, with_players
from tellwise.web.queries import HandStepQuery, SpotQuery, url
from tellwise.web.workspace import Workspace

NO_CARDS = "none"
"""As a query's cards: leave those of the stored hand face down."""
_HOLE_CARDS = 2
_RARE = 0.02


@dataclass(frozen=True, slots=True)
class Button:
    label: str
    detail: str
    kind: str
    href: str


@dataclass(frozen=True, kw_only=True)
class Lab:
    """A spot as the lab shows it, and the links that change it."""

    query: SpotQuery
    """Complete. Its line is the one that was meant, so that it comes back when a slip is put right."""
    hand: Hand
    fit: LineFit
    players: list[Player]
    guests: tuple[int, ...]
    """The seats of the stored hand in which someone else now sits."""
    position: int | None
    """Of the stored hand that it starts from."""
    hero: int
    cards: tuple[Card, ...]
    board: tuple[Card, ...]
    """With the cards that are yet to come."""

    def spot(self, work: Workspace) -> Spot:
        """Those who played the hand are read as they were known then, and guests from all their hands."""
        spot = work.spot(self.hand, self.players, self.position)
        if self.guests:
            reads, latest = spot.reads, work.spot(self.hand, self.players, None).reads
            for seat in self.guests:
                reads = reads.with_habits(seat, latest.habits[latest.rows[seat]])
            spot = dataclasses.replace(spot, reads=reads)
        return with_prizes(work.library, spot, read_payouts(self.query.payouts))

    def link(self, path: str = "/lab", **changes: Any) -> str:
        return url(path, **self.query.given(**changes))

    def link_to(self, step: int, *moves: str) -> str:
        """Keep the first so many decisions, and go on with ``moves``."""
        return self.link(line=",".join([*write_line(self.hand)[:step], *moves]))

    def line_with_size(self, step: int, size_bb: float) -> str:
        move = write_raise(self.hand, round(size_bb * self.hand.big_blind))
        if step >= len(self.hand.decisions):
            return ",".join([*write_line(self.hand), move])
        return ",".join(self.fit.with_move(step, move))

    def adjustments(self) -> list[str]:
        """Tell where the line could not be played as it was meant."""
        told = [self._adjustment(step) for step in self.fit.changed]
        if count := self.fit.left_out:
            told.append(f"Left out, until the line and the board allow it: {words.count(count, 'move')}.")
        return told

    def _adjustment(self, step: int) -> str:
        hand, action = self.hand, self.hand.decisions[step]
        who, street = hand.positions[action.seat], action.street.name.lower()
        asked = self.fit.intents[self.fit.origins[step]].chips(hand)
        if asked is None:
            return f"{who} checks ({street}): there is no bet to fold to."
        if action.move not in (Move.BET, Move.RAISE):
            return f"{who} {action.move.name.lower()}s ({street}): no raise is possible there."
        limit = "all-in" if action.all_in else f"the {'most' if asked > action.to else 'least'} allowed"
        to, meant = (words.short(chips / hand.big_blind, 2) for chips in (action.to, asked))
        verb = "bets" if action.move == Move.BET else "raises to"
        return f"{who} {verb} {to} ({street}), not {meant}: that is {limit}."

    def buttons(self, now: Moment) -> list[Button]:
        """What the actor can do."""
        if now.forecast is None:
            return []
        table, step, hand = Table(self.hand), now.step, self.hand
        buttons = [Button("Check", "", "call", self.link_to(step, "c"))]
        if table.call_price:
            call = Button("Call", words.short(now.to_call_bb), "call", self.link_to(step, "c"))
            buttons = [Button("Fold", "", "fold", self.link_to(step, "f")), call]
        if bounds := table.raise_bounds:
            verb = "Raise" if any(table.bets) else "Bet"
            # Before the flop most shares of the pot are sizes that nobody uses.
            offered = [
                size
                for size in now.forecast.sizes
                if table.street or size.chance >= _RARE or size.name == "all-in"
            ]
            sizes = {round(size.to_bb * hand.big_blind): size.name for size in offered}
            for to, name in (sizes or {bounds[0]: verb}).items():
                label = verb if now.street == "preflop" and name != "all-in" else words.sentence(name)
                link = self.link_to(step, write_raise(hand, to))
                buttons.append(Button(label, words.short(to / hand.big_blind), "raise", link))
        return buttons

    def slots(self) -> list[str | None]:
        """The hero's two cards, then the board as far as it is due. None stands for a card not yet chosen."""
        table = Table(self.hand)
        due = BOARD_SIZE[table.street]
        cards = [*(*self.cards, None, None)[:_HOLE_CARDS], *(*self.board, *[None] * due)[:due]]
        return [None if card is None else CARD_NAMES[card] for card in cards]

    def link_with_card(self, slot: int, name: str) -> str:
        (card,) = parse_cards(name)
        cards, board = list(self.cards), list(self.board)
        if card in board:  # it was to come later, so the cards from there on are open again
            board = board[: board.index(card)]
        group, index = (cards, slot) if slot < _HOLE_CARDS else (board, slot - _HOLE_CARDS)
        group[index : index + 1] = [card]
        return self.link(cards=format_cards(cards) or self.query.cards, board=format_cards(board))


def replay(work: Workspace, query: HandStepQuery) -> Moment:
    found = work.hand(query.id, query.site)
    return moment(work.spot(found.hand, found.players, found.position).at(query.step))


def resolve(work: Workspace, query: SpotQuery) -> Lab:
    position: int | None = None
    if query.hand:
        found = work.hand(query.hand, query.site)
        base, position, seated = found.hand, found.position, found.players
        if query.step > len(base.decisions):
            raise NotFoundError(f"Hand {base.hand_id} has only {len(base.decisions)} decisions.")
    else:
        site = (query.site or next(iter(work.sites), "")).lower()
        game = read_game(query.game) if query.game else _latest_game(work, site)
        base = fresh_hand([query.stack] * query.seats, game, site=site)
        seated = tuple(Player(site, seat.name) for seat in base.seats)
    hero = next((index for index, seat in enumerate(base.seats) if seat.hero), len(base.seats) - 1)
    hero = hero if query.hero is None else query.hero
    line = [query.line] if query.line else pinned_line(base)[: query.step]
    base, players = with_players(work, with_money(base, query), seated, query.player, hero)
    cards, board = _cards_of(query, base, hero)
    hand = what_if(base, line=line, hero=hero, cards=cards, board=board)
    fit = fit_of(hand, line)
    complete = {
        "site": base.site or None,
        "game": None if query.hand else game_name(base.structure),
        "step": 0,
        "hero": hero,
        "cards": format_cards(cards) or (NO_CARDS if query.hand else None),
        "board": format_cards(board) or None,
        "line": ",".join(fit.pinned() if fit.changed or fit.left_out else write_line(hand)) or None,
    }
    return Lab(
        query=query.model_copy(update=complete),
        hand=hand,
        fit=fit,
        players=players,
        guests=tuple(seat for seat, player in enumerate(players) if query.hand and player != seated[seat]),
        position=position,
        hero=hero,
        cards=cards,
        board=board,
    )


def _cards_of(query: SpotQuery, base: Hand, hero: int) -> tuple[tuple[Card, ...], tuple[Card, ...]]:
    """Return the hero's cards and the board. The record's give way to those that were chosen."""
    cards = parse_cards(query.cards) if query.cards and query.cards != NO_CARDS else ()
    recorded = itertools.takewhile(lambda card: card not in cards, base.board)
    board = parse_cards(query.board) if query.board else tuple(recorded)
    if not query.cards:
        cards = tuple(
            card for seat in base.seats[hero : hero + 1] for card in seat.cards if card not in board
        )
    return cards, board


def _latest_game(work: Workspace, site: str) -> Structure:
    found = work.kept(("latest", site), lambda: next(find_hands(work.library, StatFilter(site=site)), None))
    return found.hand.structure if found else Structure.NO_LIMIT
