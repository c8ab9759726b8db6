"""Tournament results against a separate sum over the summaries' text, and finishes told from the hands alone.

Usage: python benchmarks/tournament_sums.py FOLDER

Each folder inside FOLDER is imported into a library of its own. The separate sum shares no code with the
readers, and knows only the wordings of the public set. Play money is left out of it.
"""

import re
import sys
import tempfile
from decimal import Decimal
from pathlib import Path

from tellwise import Library, Tournament
from tellwise.library.tournaments.event import Event
from tellwise.library.tournaments.listing import events_of, tournaments_of

Sums = dict[str, tuple[Decimal, Decimal]]
"""What was paid and what was won, by tournament."""


def money(text: str) -> Decimal:
    amounts = re.findall(r"\$([\d,]+\.?\d*)|([\d.]+)€", text)
    return sum((Decimal("".join(each).replace(",", "").rstrip(".")) for each in amounts), Decimal(0))


def line(start: str, text: str) -> str:
    return "".join(re.findall(f"(?m)^{start}(.*)", text)[:1])


def winamax(text: str) -> tuple[Decimal, Decimal] | None:
    # One file holds the same entry twice, to the second of its duration.
    blocks = list(dict.fromkeys(map(str.strip, text.split("Winamax Poker - Tournament summary")[1:])))
    if "€" not in text or "in ... place" in blocks[-1]:
        return None
    paid = sum(
        money(line("Buy-In", each))
        + int(line("Your rebuys :", each) or 0) * money(line("Rebuy cost", each))
        + int(line("Your addons :", each) or 0) * money(line("Addon cost", each))
        for each in blocks
    )
    return Decimal(paid), sum((money(line("You won", each)) for each in blocks), Decimal(0))


def pokerstars(text: str) -> tuple[Decimal, Decimal] | None:
    if "You finished" not in text or ("Buy-In" in text and "$" not in line("Buy-In", text)):
        return None
    place = re.sub(r"\D.*", "", line("You finished in ", text))
    won = money(line(rf" *{place}: .*\),", text)) if place else Decimal(0)
    return money(line("Buy-In", text)) + money(line("You made", text)), won


def ggpoker(text: str) -> tuple[Decimal, Decimal]:
    return money(line("Buy-in", text)), money(line(r"\d+\w\w : Hero", text))


def from_text(folder: Path) -> Sums:
    sums: Sums = {}
    for path in sorted(each for each in folder.rglob("*") if each.is_file()):
        text = path.read_bytes().decode("utf-8-sig", "replace").replace("\r", "")
        for head, add_up in (
            (r"Winamax Poker - Tournament summary.*\((\d+)\)", winamax),
            (r"PokerStars Tournament #(\d+)", pokerstars),
            (r"Tournament #(\d+),", ggpoker),
        ):
            if (found := re.match(head, text)) and (result := add_up(text)):
                sums[found[1]] = result
    return sums


def _has_no_price(result: Tournament) -> bool:
    return bool(result.ticket) and not re.search(r"[$€]", result.ticket or "")


def main() -> None:
    titles = (f"{title:>9}" for title in ("buy-ins", "in text", "prizes", "in text"))
    print(f"{'folder':28} {'finished':>8} {'equal':>6}", *titles)
    told = right = 0
    for folder in sorted(Path(sys.argv[1]).iterdir()):
        expected = from_text(folder)
        with tempfile.TemporaryDirectory() as place:
            library = Library(place)
            library.import_paths(folder)
            results, events = tournaments_of(library), events_of(library)
        summarised = [each for each in results if each.source == "summary" and each.currency != "play"]
        lacking = {each.tournament_id for each in summarised if each.notes or _has_no_price(each)}
        expected = {number: result for number, result in expected.items() if number not in lacking}
        ours = {
            each.tournament_id: (Decimal(f"{each.cost:.2f}"), Decimal(f"{each.prize:.2f}"))
            for each in summarised
            if each.tournament_id not in lacking
        }
        equal = sum(ours.get(number) == result for number, result in expected.items())
        totals = [sum(each[part] for each in sums.values()) for part in (0, 1) for sums in (ours, expected)]
        print(f"{folder.name:28} {len(expected):8} {equal:6}", *(f"{total:9,.2f}" for total in totals))
        for result in (each for each in results if each.source == "summary" and each.place):
            event = events[result.site, result.tournament_id]
            alone = Event(event.site, event.tournament_id, [*event.headers, *event.outcomes], event.hands)
            if place_from_hands := alone.result_of(result.player).place:
                told, right = told + 1, right + (place_from_hands == result.place)
    print(
        f"Without their summaries, the hands give a place in {told} of those events, and the same in {right}."
    )


if __name__ == "__main__":
    main()
