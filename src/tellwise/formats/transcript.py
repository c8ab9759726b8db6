"""What all readers of plain-text histories share: finding the hands, and following one line by line."""

import contextlib
import re
from collections.abc import Iterator
from functools import partial
from typing import ClassVar

from tellwise.errors import InputError
from tellwise.formats.amounts import NUMBER, UNIT, FractionError, find_currency, parse_chips
from tellwise.formats.card_text import add_cards, read_cards
from tellwise.formats.events import EventDraft, describe_event, note_outcome, outcome_lines, search_fields
from tellwise.formats.games import find_structure, find_variant
from tellwise.formats.grammar import Grammar, Memo
from tellwise.formats.limits import LONGEST_HAND, LONGEST_LINE, OPENING
from tellwise.formats.skips import IN_ENGLISH, UnreadableError, not_holdem, other_game, skip_for
from tellwise.formats.wagers import settle_by_antes
from tellwise.game.draft import ALL_IN, UNKNOWN, Draft, SeatDraft, Skip
from tellwise.game.hand import BOARD_SIZE, MAX_SEATS, Move, Structure

_FOLD, _CHECK, _CALL, _BET, _RAISE = map(int, (Move.FOLD, Move.CHECK, Move.CALL, Move.BET, Move.RAISE))
_STREETS = {"flop": 1, "turn": 2, "river": 3}
_CHIPS = {decimals: Memo(partial(parse_chips, decimals=decimals)) for decimals in (0, 2)}
_INDENT = re.compile(r"\n[ \0]+")
_QUOTED_LINES = re.compile(r"\n>.*(?:\n>.*){5}")
_QUOTE = re.compile(r"\n[ >]+")
_MONEY = re.compile(rf"{UNIT} ?\d|\d ?{UNIT}|\d[.,]\d\d?\b")
_WAGER = re.compile(
    rf"\b(?:posts?|ante|all-?in|bets|calls|raises|collect(?:s|ed)|pays|straddles?)\b.*{NUMBER}"
)


class Transcript:
    """One hand being read. A site fills in the class variables and ``follow``.

    The methods from ``deal`` on are handlers for its grammars. They take amounts and cards as written.
    """

    SITE: ClassVar[str]
    START: ClassVar[re.Pattern[str]]
    """Matches where a hand starts. Its last group is the hand's id."""
    ONCE: ClassVar[str]
    """Text that a hand holds once. Where it comes again, there is a hand whose start was not found."""
    SEAT: ClassVar[re.Pattern[str]]
    """Matches a line, from the line break before it, that gives a seat's number, name and stack."""
    PHRASES: ClassVar[Grammar]
    """What may follow a player's name. Handlers get the transcript, the seat and the groups."""
    LINES: ClassVar[Grammar]
    """All other lines. Handlers get the transcript and the groups."""
    AFTER_NAME: ClassVar[str] = " "
    EVENT: ClassVar[tuple[str, ...]] = ()
    """Patterns for the head of a tournament's hand. Their groups are named as ``describe_event`` asks."""
    OUTCOMES: ClassVar[tuple[str, ...]] = ()
    """Patterns for the lines on a ``player``'s result. Other groups are as ``note_outcome`` asks."""
    cards_in = staticmethod(read_cards)

    def __init__(self, draft: Draft, *, fractions: bool) -> None:
        self.draft = draft
        self.seats: dict[str, SeatDraft] = {}
        self.street = 0
        self.dealt: list[SeatDraft] = []
        self.small_blind: SeatDraft | None = None
        self.big_blind: SeatDraft | None = None
        draft.decimals = 2 if fractions else 0
        self.chips = _CHIPS[draft.decimals]

    @classmethod
    def prepared(cls, text: str) -> str:
        """Return a file's text as ``START`` and ``follow`` expect it, with each line in its place."""
        return tidy(text)

    @classmethod
    def recognises(cls, text: str) -> bool:
        return cls.START.search(cls.prepared(text[:OPENING])) is not None

    @classmethod
    def read(cls, text: str, *, file_name: str = "") -> Iterator[Draft | Skip]:
        """Yield a draft or a skip for each hand of a file."""
        text = cls.prepared(text)
        starts = list(cls.START.finditer(text))
        ends = [*(start.start() for start in starts), len(text)]
        if cls.ONCE in text[: ends[0]]:
            yield Skip("incomplete", "The first line of the hand is missing.", line=1)
        line = 1 + text.count("\n", 0, ends[0])
        for start, end in zip(starts, ends[1:], strict=True):
            hand = text[start.start() : end]
            yield cls._read_hand(hand, start[cls.START.groups], line)
            if (stray := hand.find(cls.ONCE, hand.find(cls.ONCE) + 1)) > 0:
                detail = "A hand lacks its first line, or is from another site than the rest of the file."
                yield Skip("malformed", detail, line=line + hand.count("\n", 0, stray))
            line += hand.count("\n")

    @classmethod
    def _read_hand(cls, text: str, hand_id: str, line: int) -> Draft | Skip:
        fractions = False
        while True:
            transcript = cls(
                draft := EventDraft(site=cls.SITE, hand_id=hand_id, line=line), fractions=fractions
            )
            try:
                transcript.follow(text[:LONGEST_HAND])
                transcript.conclude(draft, text[:LONGEST_HAND])
            except InputError as error:
                if isinstance(error, FractionError) and not fractions:
                    fractions = True  # play money, and some tournaments, split chips
                    continue
                return skip_for(transcript.reason_for(error), line=line, hand_id=hand_id)
            return other_game(draft) if draft.variant else draft

    def reason_for(self, error: InputError) -> InputError:
        """A hand of another game is skipped as that, whatever else is wrong with it."""
        return not_holdem(self.draft.variant.capitalize()) if self.draft.variant else error

    def follow(self, text: str) -> None:
        """Fill in ``draft`` from the text of the hand, or raise ``InputError``."""
        raise NotImplementedError

    def conclude(self, draft: EventDraft, text: str) -> None:
        self.finish()
        if draft.tournament:
            self.read_event(draft, text)

    def finish(self) -> None:
        draft = self.draft
        if len(self.dealt) == 1:
            self.dealt[0].hero = True
        if draft.tournament:
            draft.rake = 0 if draft.rake == UNKNOWN else draft.rake
            self._correct_level()
        settle_by_antes(draft)
        if draft.actions and draft.actions[0][1] > 0:
            draft.bomb_pot = not any(seat.blind for seat in draft.seats)

    def read_event(self, draft: EventDraft, text: str) -> None:
        """Note what the hand says about its tournament. A sum that cannot be read does not cost the hand."""
        with contextlib.suppress(InputError):
            describe_event(draft, search_fields(self.EVENT, text[: 2 * LONGEST_LINE]))
            for found in outcome_lines(self.OUTCOMES, text):
                names = found.get("player", "")
                winners = names.split(", ") if "bounty" in found and names not in self.seats else [names]
                for seat in filter(None, map(self.seats.get, winners)):
                    note_outcome(draft, seat.name, found | {"winners": str(len(winners))})

    def _correct_level(self) -> None:
        """Some rooms head a hand with the level before. A big blind that is posted in full knows better."""
        big, draft = self.big_blind, self.draft
        if big and big.blind != draft.big_blind and 0 < big.blind < big.stack - big.ante:
            self.stakes_from_posts()
            draft.big_bet = UNKNOWN

    def set_game(self, description: str) -> None:
        self.draft.variant, self.draft.structure = _GAMES[description]

    def set_currency(self, text: str) -> None:
        """Take the currency from the text, unless this is a tournament. Comes before any amount is read."""
        if not self.draft.tournament and (currency := _CURRENCIES[text]):
            self.draft.currency, self.draft.decimals, self.chips = currency, 2, _CHIPS[2]

    def set_stakes(self, low: str, high: str, *, currency_in: str = "") -> None:
        self.set_currency(currency_in or high)
        self.draft.small_blind, self.draft.big_blind = self.chips[low], self.chips[high]

    def stakes_from_posts(self) -> None:
        """Work out the blinds where the site does not state them. Either may be missing or short."""
        draft = self.draft
        small, big = (
            seat.blind if seat and seat.ante + seat.blind < seat.stack else 0
            for seat in (self.small_blind, self.big_blind)
        )
        first = next((action for action in draft.actions if action[2] != _FOLD), None)
        if not big and first and first[2] == _CALL and first[4] + first[0].blind < first[0].stack:
            big = first[4] + first[0].blind
        draft.big_blind = big or max(2 * small, *(seat.blind for seat in draft.seats))
        # A big blind that cannot be halved, such as 5 or 25, goes with a small blind of 2 or 10.
        draft.small_blind = small or draft.big_blind * (4 if draft.big_blind % 2 else 5) // 10

    def stakes_are_bets(self) -> None:
        """In fixed limit, take the stakes as the small and the big bet. Comes after the posts."""
        draft = self.draft
        if draft.structure == Structure.FIXED_LIMIT:
            draft.big_blind, draft.big_bet = draft.small_blind, draft.big_blind
            whole = [seat.blind for seat in draft.seats if 0 < seat.blind < min(seat.stack, draft.big_blind)]
            draft.small_blind = min(whole, default=draft.big_blind // 2)

    def read_seats(self, text: str) -> str:
        """Seat the players, and return the text without their lines."""
        parts, chips = self.SEAT.split(text), self.chips
        numbers = list(map(int, parts[1::4]))
        seats = list(map(SeatDraft, parts[2::4], map(chips.__getitem__, parts[3::4]), numbers))
        if not seats:
            if "\nSeat " in text or text.count("\n") < 8:
                raise UnreadableError("incomplete", "No seats with stacks are listed.")
            raise UnreadableError("other_language", f"No seats are listed in English. {IN_ENGLISH}")
        if len(seats) > MAX_SEATS:
            raise UnreadableError("past_limit", f"A hand holds {MAX_SEATS} seats.")
        self.seats = dict(zip(parts[2::4], seats, strict=True))
        if len(self.seats) < len(seats):
            raise InputError("Two seats have the same name.")
        self.draft.seats = (
            seats if numbers == sorted(numbers) else sorted(seats, key=lambda seat: seat.number)
        )
        return "".join(parts[::4])

    def read_lines(self, text: str) -> None:
        """Carry out each line. One that is not understood stops the hand if it may move money.

        Cutting at the first separator is the quick way to a name. Names that hold one take the slow way.
        """
        phrases, lines, after_name = self.PHRASES, self.LINES, self.AFTER_NAME
        find_seat = self.seats.get
        for line in text.split("\n"):
            name, _, phrase = line.partition(after_name)
            if not (seat := find_seat(name)):
                name, _, phrase = line.partition(" ")
                seat = find_seat(name)
            if seat and (rule := phrases[phrase]):
                handler, groups = rule
                if groups:
                    handler(self, seat, *groups)
                else:  # a plain call is much the faster, and folds and checks are half of all lines
                    handler(self, seat)
            elif rule := lines[line]:
                rule[0](self, *rule[1])
            elif line:
                self._read_by_name(line)

    def _read_by_name(self, line: str) -> None:
        for name in sorted(filter(line.startswith, self.seats), key=len, reverse=True):
            if rule := self.PHRASES[line[len(name) :].removeprefix(self.AFTER_NAME)]:
                rule[0](self, self.seats[name], *rule[1])
                return
        if self._may_move_money(line) and not self.is_chatter(line):
            names = "|".join(map(re.escape, sorted(self.seats, key=len, reverse=True)))
            if self._may_move_money(re.sub(rf"(?<!\S)(?:{names})(?!\w)", "", line)):
                raise UnreadableError("unknown_line", f"This line may move money: {line.strip()[:120]}")

    def _may_move_money(self, line: str) -> bool:
        """In a tournament, sums of money are prizes and bounties, which are no chips."""
        return bool(_WAGER.search(line, 0, LONGEST_LINE) or (self.draft.currency and _MONEY.search(line)))

    def is_chatter(self, line: str) -> bool:
        """Tell whether a line that no grammar knows is talk or news, whatever amounts it holds."""
        return False

    def seat(self, name: str) -> SeatDraft:
        if name not in self.seats:
            raise InputError(f"{name[:40]} takes part but has no seat.")
        return self.seats[name]

    def paid_by(self, seat: SeatDraft) -> int:
        """Add up a player's posts and wagers so far, for a site that states what each one adds."""
        wagers = sum(max(0, paid) for who, _, _, _, paid in self.draft.actions if who is seat)
        return seat.ante + seat.dead_blind + seat.blind + wagers

    def deal(self, street: str, cards: str, run: int | None = None) -> None:
        """Start a street. Cards that are not repeated are those already out.

        Where the site does not number the runs of the board, a street that comes again starts the next.
        """
        boards, new = self.draft.boards, self.cards_in(cards.replace("[", " ").replace("]", " "))
        self.street = _STREETS[street.lower()]
        if run is None:
            run = len(boards) - (len(boards[-1]) < BOARD_SIZE[self.street])
        while len(boards) <= run:
            boards.append(boards[0])
        boards[run] = boards[run][: max(0, BOARD_SIZE[self.street] - len(new))] + new

    def deal_to(self, name: str, cards: str) -> None:
        """Note a player's own cards. If only one player's are given, that is the hero."""
        seat = self.seat(name)
        self.hold(seat, cards)
        if seat.cards and seat not in self.dealt:
            self.dealt.append(seat)

    def add_to_pot(self, amount: str) -> None:
        self.draft.house_added += self.chips[amount]

    def give_back_to(self, amount: str, name: str) -> None:
        self.give_back(self.seat(name), amount)

    def give_back(self, seat: SeatDraft, amount: str) -> None:
        """Count an uncalled bet as won, so that the engine checks the amount when it takes it out."""
        seat.won += self.chips[amount]
        self.draft.won_includes_uncalled = True

    def hold(self, seat: SeatDraft, cards: str | None) -> None:
        """Note cards that the record gives, though the table may not have seen them."""
        if cards and self.draft.variant:
            seat.cards = self.cards_in(cards)  # only to tell who the hero is
        elif cards:
            add_cards(seat, self.cards_in(cards))

    def show(self, seat: SeatDraft, cards: str) -> None:
        self.hold(seat, cards)
        seat.shown = bool(seat.cards)

    def post_ante(self, seat: SeatDraft, amount: str) -> None:
        seat.ante += self.chips[amount]

    def post_small_blind(self, seat: SeatDraft, amount: str) -> None:
        """Post the small blind. One that makes up for a missed turn comes later, and is dead."""
        if self.small_blind or self.big_blind:
            self.post_dead(seat, amount)
        else:
            self.small_blind = seat
            self.post_live(seat, amount)

    def post_big_blind(self, seat: SeatDraft, amount: str) -> None:
        self.big_blind = self.big_blind or seat
        self.post_live(seat, amount)

    def post_live(self, seat: SeatDraft, amount: str) -> None:
        """Some rooms list a blind in full although the ante has left less, or nothing."""
        chips = self.chips[amount]
        seat.blind += min(chips, max(0, seat.stack - seat.ante - seat.blind)) if seat.ante else chips

    def post_dead(self, seat: SeatDraft, amount: str) -> None:
        seat.dead_blind += self.chips[amount]

    def post_both(self, seat: SeatDraft, amount: str) -> None:
        """Post a live big blind and a dead small one, given as their sum, or the dead one alone."""
        total = self.chips[amount]
        stated = 0 if self.draft.structure == Structure.FIXED_LIMIT else self.draft.big_blind
        big = stated or (self.big_blind.blind if self.big_blind else total * 2 // 3)
        live = 0 if total < min(big, seat.stack - seat.ante) else min(total, big)
        seat.blind += live
        seat.dead_blind += total - live

    def straddle_to(self, seat: SeatDraft, amount: str) -> None:
        seat.blind = self.chips[amount]

    def fold(self, seat: SeatDraft) -> None:
        self.draft.actions.append((seat, self.street, _FOLD, UNKNOWN, UNKNOWN))

    def fold_showing(self, seat: SeatDraft, cards: str) -> None:
        self.fold(seat)
        self.show(seat, cards)

    def check(self, seat: SeatDraft) -> None:
        self.draft.actions.append((seat, self.street, _CHECK, UNKNOWN, UNKNOWN))

    def call(self, seat: SeatDraft, amount: str) -> None:
        self.draft.actions.append((seat, self.street, _CALL, UNKNOWN, self.chips[amount]))

    def bet(self, seat: SeatDraft, amount: str) -> None:
        """Bet or raise, by the chips that this action adds."""
        self.draft.actions.append((seat, self.street, _BET, UNKNOWN, self.chips[amount]))

    def raise_to(self, seat: SeatDraft, amount: str) -> None:
        self.draft.actions.append((seat, self.street, _RAISE, self.chips[amount], UNKNOWN))

    def go_all_in(self, seat: SeatDraft, amount: str) -> None:
        """Call, bet or raise, by the chips that this action adds."""
        self.draft.actions.append((seat, self.street, ALL_IN, UNKNOWN, self.chips[amount]))

    def shove(self, seat: SeatDraft) -> None:
        """Go all-in, where the amount is missing or may be either the total or what is added."""
        self.draft.actions.append((seat, self.street, ALL_IN, UNKNOWN, UNKNOWN))

    def collect(self, seat: SeatDraft, amount: str) -> None:
        seat.won += self.chips[amount]

    def receive(self, seat: SeatDraft, amount: str) -> None:
        seat.side_money += self.chips[amount]

    def cash_out(self, seat: SeatDraft, amount: str) -> None:
        """Sell a share of the pot to the site, which then keeps whatever the hand wins. The fee is off."""
        self.receive(seat, amount)
        self.draft.house_kept = UNKNOWN

    def pay(self, seat: SeatDraft, amount: str) -> None:
        seat.side_money -= self.chips[amount]

    def cancel(self) -> None:
        raise UnreadableError("cancelled", "The site cancelled the hand.")


def tidy(text: str) -> str:
    """Undo what mail programs, forums, spreadsheets and word processors do to pasted text."""
    text = text.replace("\xa0", " ").replace("\t", " ").replace(" – ", " - ")
    text = _INDENT.sub("\n", text.lstrip(" >"))
    return _QUOTE.sub("\n", text) if _QUOTED_LINES.search(text) else text  # else a name starts with >


def _game(description: str) -> tuple[str, Structure]:
    variant, structure = find_variant(description), find_structure(description)
    if variant is None:
        raise not_holdem(description)
    if structure is None:
        structure = Structure.POT_LIMIT if variant.startswith("omaha") else Structure.NO_LIMIT
    return variant, structure


_GAMES = Memo(_game)
_CURRENCIES = Memo(find_currency)
