"""Whether hands exported as PokerStars text import again as themselves, and whether PokerKit reads them.

Usage: python benchmarks/export_round_trip.py PATH ... [--every N] [--peer N]

Every Nth hand of the files is written and read again. Of each site's plain cash hands (no limit, with just
the two blinds, one board and no money from or to the house but rake), so many are also given to PokerKit,
which must replay the same wagers.
"""

import argparse
import tempfile
import warnings
from collections import Counter, defaultdict
from itertools import islice

from pokerkit import HandHistory

from tellwise import Hand, Library, Move, Structure
from tellwise.formats.readers import read_text
from tellwise.formats.stars_writer import format_pokerstars
from tellwise.game.draft import Draft, stage
from tellwise.game.verify import verify


def essence(hand: Hand) -> object:
    actions = [
        (each.seat, each.street, each.move, hand.amount(each.to), each.all_in) for each in hand.actions
    ]
    seats = [(seat.name, hand.amount(seat.stack), hand.amount(seat.net), seat.cards) for seat in hand.seats]
    terms = hand.site, hand.hand_id, hand.currency, hand.structure, hand.tournament, hand.play_money
    return terms, hand.amount(hand.big_blind), hand.positions, actions, seats, hand.boards


def comes_back(hand: Hand) -> bool:
    found = read_text(format_pokerstars(hand), file_name="export.txt")
    batch, _ = verify(stage(item for item in found if isinstance(item, Draft)))
    return list(map(essence, batch)) == [essence(hand)]


def is_plain(hand: Hand) -> bool:
    posts = sorted(seat.blind for seat in hand.seats if seat.blind)
    extras = any(seat.ante or seat.dead_blind or seat.side_money for seat in hand.seats)
    odd = hand.tournament or hand.cap or hand.house_added or len(hand.boards) > 1 or not hand.exact
    in_turn = len(hand.decisions) == len(hand.actions)
    blinds = posts == [hand.small_blind, hand.big_blind]
    return hand.structure == Structure.NO_LIMIT and blinds and in_turn and not (extras or odd)


def peer_reads(hand: Hand) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            [history] = HandHistory.from_pokerstars(format_pokerstars(hand), error_status=True)
    except ValueError:
        return False
    theirs = [float(words[2]) for words in map(str.split, history.actions) if words[1] == "cbr"]
    return theirs == [
        float(hand.amount(each.to)) for each in hand.actions if each.move in (Move.BET, Move.RAISE)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+")
    parser.add_argument("--every", type=int, default=1)
    parser.add_argument("--peer", type=int, default=200)
    arguments = parser.parse_args()
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    with tempfile.TemporaryDirectory() as folder:
        library = Library(folder)
        library.import_paths(arguments.paths)
        for hand in islice(library.hands(), 0, None, arguments.every):
            count = counts[hand.site]
            count.update(hands=1, same=comes_back(hand))
            if count["plain"] < arguments.peer and is_plain(hand):
                count.update(plain=1, peer=peer_reads(hand))
    print(f"{'site':16} {'hands':>8} {'the same':>9} {'plain':>6} {'PokerKit':>9}")
    for site, count in [*sorted(counts.items()), ("all", sum(counts.values(), Counter[str]()))]:
        print(f"{site:16} {count['hands']:8,} {count['same']:9,} {count['plain']:6,} {count['peer']:9,}")


if __name__ == "__main__":
    main()
