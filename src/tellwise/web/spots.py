"""From a query to a spot, and the links that lead from one spot to the next."""

import dataclasses
import re
from dataclasses import dataclass
from typing import Any

from tellwise.analysis.spots.spot import Spot
from tellwise.analysis.spots.what_if import what_if, write_line, write_raise
from tellwise.cards.card import CARD_NAMES, Card, format_cards, parse_cards
from tellwise.errors import InputError, NotFoundError
from tellwise.game.games import fresh_hand, game_name, read_game
from tellwise.game.hand import BOARD_SIZE, Hand, Player, Structure
from tellwise.game.table import Table
from tellwise.library.filter import HandFilter
from tellwise.library.search import find_hands
from tellwise.report import words
from tellwise.report.moments import Moment, moment
from tellwise.web.queries import HandStepQuery, SpotQuery, url
from tellwise.web.workspace import Workspace

_HOLE_CARDS = 2
_RARE = 0.02


@dataclass(frozen=True, slots=True)
class Button:
    label: str
    detail: str
    kind: str
    href: str


@dataclass(frozen=True)
class Lab:
    """A spot as the lab shows it, and the links that change it."""

    query: SpotQuery
    """Complete, and with the line as it was really played."""
    hand: Hand
    players: list[Player]
    position: int | None
    """Of the stored hand that it starts from."""
    hero: int
    cards: tuple[Card, ...]
    board: tuple[Card, ...]
    """With the cards that are yet to come."""

    def spot(self, work: Workspace) -> Spot:
        return work.spot(self.hand, self.players, self.position)

    def link(self, path: str = "/lab", **changes: Any) -> str:
        return url(path, **self.query.given(**changes))

    def link_to(self, step: int, *moves: str) -> str:
        """Keep the first so many decisions, and go on with ``moves``."""
        return self.link(line=",".join([*write_line(self.hand)[:step], *moves]))

    def link_with_size(self, step: int, size_bb: float) -> str:
        line = write_line(self.hand)
        return self.link_to(
            step, write_raise(self.hand, round(size_bb * self.hand.big_blind)), *line[step + 1 :]
        )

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
        return self.link(cards=format_cards(cards), board=format_cards(board))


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
    base, players = _with_players(work, base, seated, query.player, hero)
    own_cards = [card for seat in base.seats[hero : hero + 1] for card in seat.cards]
    board = parse_cards(query.board) if query.board else base.board
    cards = (
        parse_cards(query.cards) if query.cards else tuple(card for card in own_cards if card not in board)
    )
    line = re.findall(r"[^\s,]+", query.line.lower()) if query.line else write_line(base)[: query.step]
    hand = what_if(base, line=line, hero=hero, cards=cards, board=board)
    complete = {
        "site": base.site or None,
        "game": None if query.hand else game_name(base.structure),
        "step": 0,
        "hero": hero,
        "cards": format_cards(cards) or None,
        "board": format_cards(board) or None,
        "line": ",".join(write_line(hand)) or None,
    }
    return Lab(query.model_copy(update=complete), hand, players, position, hero, cards, board)


def _latest_game(work: Workspace, site: str) -> Structure:
    found = work.kept(("latest", site), lambda: next(find_hands(work.library, HandFilter(site=site)), None))
    return found.hand.structure if found else Structure.NO_LIMIT


def _with_players(
    work: Workspace, hand: Hand, seated: tuple[Player, ...], names: tuple[str, ...], hero: int
) -> tuple[Hand, list[Player]]:
    seats, players = list(hand.seats), list(seated)
    if names or not hand.hand_id:
        for index, name in enumerate((*names, *[""] * len(seats))[: len(seats)]):
            if not name.strip():
                label = "You" if index == hero else f"Stranger {index + 1}"
                label += " " * (label in names)  # seats are told apart by name
                seats[index] = dataclasses.replace(seats[index], name=label, anonymous=True)
            elif name != seats[index].name or seats[index].anonymous or not hand.hand_id:
                players[index] = work.neighbour(name, hand.site)
                seats[index] = dataclasses.replace(seats[index], name=name, anonymous=False)
    named = [player for player, seat in zip(players, seats, strict=True) if not seat.anonymous]
    if len(set(named)) < len(named):
        raise InputError("A player can take only one seat.")
    return dataclasses.replace(hand, seats=tuple(seats)), players
