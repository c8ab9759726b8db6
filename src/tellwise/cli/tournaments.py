"""``tellwise tournaments``"""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tellwise.cli import filter_options as filters, terminal
from tellwise.errors import InputError

if TYPE_CHECKING:
    from collections.abc import Sequence

    from tellwise.analysis.results.tournaments import TournamentResult
    from tellwise.library.tournaments.course import Stage
    from tellwise.library.tournaments.tournament import Tournament


_SHAPE = "Correct what its hands are valued by"


class By(StrEnum):
    BUY_IN = "buy-in"
    KIND = "kind"
    MONTH = "month"
    PLAYER = "player"


def _typed(text: str, metavar: str = "AMOUNT") -> Any:
    return typer.Option(help=text, metavar=metavar, rich_help_panel="Correct one tournament")


def _shape(text: str, metavar: str = "N") -> Any:
    return typer.Option(help=text, metavar=metavar, rich_help_panel=_SHAPE)


def run(
    ctx: typer.Context,
    number: Annotated[str | None, typer.Argument(help="One tournament, by the site's number.")] = None,
    by: Annotated[By | None, typer.Option(case_sensitive=False, help="Split the totals.")] = None,
    last: Annotated[int, typer.Option(min=0, help="How many of the latest to list.")] = 10,
    unknown: Annotated[bool, typer.Option("--unknown", help="Only those with no known result.")] = False,
    player: Annotated[str | None, typer.Option(help="Only under this name.")] = None,
    site: terminal.Site = None,
    currency: filters.Currency = "",
    since: filters.Since = "",
    until: filters.Until = "",
    place: Annotated[int | None, _typed("Where you finished.", "N")] = None,
    prize: Annotated[str | None, _typed("What you won for the place.")] = None,
    bounties: Annotated[str | None, _typed("What you won for knockouts.")] = None,
    buy_in: Annotated[str | None, _typed("The price of one entry, with its fee.")] = None,
    rebuys: Annotated[str | None, _typed("All that you paid for rebuys and add-ons.")] = None,
    payouts: Annotated[str | None, _shape("The prizes from the first down, like 50,30,20.", "LIST")] = None,
    entrants: Annotated[str | None, _shape("How many entered, with re-entries.")] = None,
    paid: Annotated[str | None, _shape("How many places are paid.")] = None,
    prize_pool: Annotated[str | None, _shape("The prizes together, without bounties.", "AMOUNT")] = None,
    starting_stack: Annotated[str | None, _shape("The chips that each entry gets.")] = None,
    starting_bounty: Annotated[
        str | None, _shape("The bounty that each entry starts with.", "AMOUNT")
    ] = None,
    bounty_kind: Annotated[str | None, _shape("Fixed, progressive, mystery or none.", "KIND")] = None,
    left: Annotated[str | None, _shape("How many players were left at --hand.")] = None,
    hand: Annotated[str | None, _shape("One of its hands.", "ID")] = None,
    all_of_name: Annotated[
        bool, typer.Option("--all-of-name", help="For every event of this name.", rich_help_panel=_SHAPE)
    ] = False,
    reset: Annotated[
        bool, typer.Option("--reset", help="Forget what was typed.", rich_help_panel="Correct one tournament")
    ] = False,
    as_json: terminal.JsonFlag = False,
) -> None:
    """Show your tournaments with profit and ROI, or show or correct one of them."""
    from tellwise.analysis.results.tournaments import list_tournaments, tournament_results
    from tellwise.library.tournaments.listing import correct_tournament, find_tournament
    from tellwise.library.tournaments.stage import opening_stage

    library = terminal.open_library(ctx)
    typed: dict[str, Any] = {"place": place, "prize": prize, "bounties": bounties, "buy_in": buy_in}
    typed |= {"rebuys": rebuys, "payouts": payouts, "reset": reset or None}
    typed |= {"entrants": entrants, "paid": paid, "prize_pool": prize_pool, "starting_stack": starting_stack}
    typed |= {"starting_bounty": starting_bounty, "bounty_kind": bounty_kind, "left": left, "hand": hand}
    typed |= {"all_of_name": all_of_name or None}
    typed = {name: value for name, value in typed.items() if value is not None}
    if number is not None:
        typed |= {"currency": currency} if currency else {}
        act = correct_tournament if typed else find_tournament
        one = act(library, number, site=site, player=player, **typed)
        stage = opening_stage(library, one)
        if as_json:
            terminal.print_json(terminal.document(one) | {"stage": stage and terminal.document(stage)})
        else:
            _print_one(one, stage)
        return
    if typed:
        raise InputError("Give the number of the tournament to correct.")
    found = list_tournaments(library, player, where=filters.chosen(ctx))
    found = [each for each in found if each.profit is None or not unknown]
    totals = tournament_results(library, found, by=by.value if by else None)
    if as_json:
        terminal.print_json(
            {
                "totals": list(map(terminal.document, totals)),
                "tournaments": list(map(terminal.document, found)),
            }
        )
    elif not found:
        terminal.say("No tournament that you played passes these filters.")
    else:
        print_totals(totals)
        _print_list(found[::-1][:last])


def print_totals(totals: "Sequence[TournamentResult]") -> None:
    """Print a table for each currency, and say what it leaves out."""
    from tellwise.report import words

    for currency, site in dict.fromkeys((each.currency, each.site) for each in totals):
        rows = [each for each in totals if (each.currency, each.site) == (currency, site)]
        lines = [
            [
                row.group or "All",
                words.number(row.count),
                *(words.money(amount, currency, sign="") for amount in (row.buy_ins, row.prizes)),
                words.money(row.profit, currency),
                words.roi(row.roi),
                "" if row.low is None else f"{words.roi(row.low)} to {words.roi(row.high)}",
                words.percent(row.in_the_money),
            ]
            for row in rows
            if row.count
        ]
        title = f"Tournaments, {words.account(currency, site)}"
        if lines:
            header = ["", "Count", "Buy-ins", "Prizes", "Profit", "ROI", "95%", "ITM"]
            terminal.print_table(header, lines, title=title)
        names = sorted({name for row in rows for name in row.players})
        if len(names) > 1 and any(len(row.players) > 1 for row in rows):
            terminal.say(f"This adds up {words.listed(names)}. --by player shows each.")
        for row in rows:
            if row.spins and row.adjusted_chips_per_spin is not None:
                margin = f" ±{row.chips_margin:.0f}" if row.chips_margin else ""
                group = "" if row.group in (None, "spin") else f" ({row.group})"
                terminal.say(
                    f"{words.count(row.spins, 'spin')}{group}: "
                    f"{words.signed(row.chips_per_spin)} chips each, "
                    f"{words.signed(row.adjusted_chips_per_spin)}{margin} all-in adjusted."
                )
        if unknown := sum(row.unknown for row in rows):
            cost = words.money(sum(row.unknown_buy_ins for row in rows), currency, sign="")
            terminal.say(
                f"{'' if lines else f'{title}. '}Not counted: {words.count(unknown, 'tournament')} whose "
                f"result is unknown, with {cost} of known buy-ins. Early busts are counted and these "
                "may hold prizes, so the totals may be too low. Import their summaries, or type the prizes. "
                "tellwise tournaments --unknown lists them."
            )


def _print_list(tournaments: "Sequence[Tournament]") -> None:
    from tellwise.report import words

    rows = [
        [
            words.day(each.start),
            each.tournament_id,
            each.name[:30],
            words.known_money(each.cost, each.currency, sign=""),
            words.finish(each.place, each.entrants),
            words.known_money(each.profit, each.currency) + " !" * bool(each.problems),
        ]
        for each in tournaments
    ]
    if rows:
        terminal.print_table(["Date", "Number", "Name", "Cost", "Place", "Profit"], rows, text_columns=3)


def _print_one(one: "Tournament", stage: "Stage | None") -> None:
    from tellwise.report import stage_words, words

    def money(amount: float | None) -> str:
        return words.known_money(amount, one.currency, sign="")

    rows = [
        ("Start", words.clock(one.start) if one.start else "unknown"),
        ("Kind", one.kind),
        ("Buy-in", money(one.buy_in) + (f" × {one.entries} entries" if one.entries > 1 else "")),
        *[("Rebuys", money(one.rebuys))] * bool(one.rebuys),
        ("Place", words.finish(one.place, one.entrants)),
        ("Prize", money(one.prize) + "".join(f" ({each})" for each in (one.ticket, one.source) if each)),
        *[("Bounties", money(one.bounties))] * (one.bounties != 0),
        ("Profit", words.known_money(one.profit, one.currency)),
        *(
            stage_words.outline(stage)
            if stage
            else [("Payouts", stage_words.payouts(one.payouts, one.currency))]
        ),
        ("Hands", words.number(one.hands)),
    ]
    terminal.print_table((words.site_name(one.site), one.name), rows, text_columns=2)
    for sentence in (*one.problems, *one.notes):
        terminal.say(sentence, style="yellow")
