"""``tellwise results``"""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from tellwise.cli import filter_options as filters, terminal
from tellwise.cli.tournaments import print_totals

if TYPE_CHECKING:
    from tellwise.analysis.results.cash import CashResult


class By(StrEnum):
    SESSION = "session"
    MONTH = "month"
    STAKE = "stake"
    POSITION = "position"
    HAND = "hand"
    PLAYER = "player"


def run(
    ctx: typer.Context,
    player: Annotated[
        str | None, typer.Argument(help="Leave out for yourself, under all your names.")
    ] = None,
    by: Annotated[
        By | None, typer.Option(case_sensitive=False, help="Split the totals. By player lists everyone.")
    ] = None,
    site: terminal.Site = None,
    position: filters.Position = "",
    stakes: filters.Stakes = "",
    table_size: filters.TableSize = "",
    players: filters.Players = "",
    game: filters.Game = "",
    tournament: filters.Tournament = None,
    currency: filters.Currency = "",
    since: filters.Since = "",
    until: filters.Until = "",
    stack: filters.Stack = "",
    as_json: terminal.JsonFlag = False,
) -> None:
    """Show what was won in money and in big blinds, with rake, hours and all-in luck."""
    from tellwise.analysis.results.summary import results
    from tellwise.report.words import count, listed

    library = terminal.open_library(ctx)
    who = None if player is None else library.player(player, site=site)
    with terminal.progress("Adding up"):
        found = results(
            library, who, by=by.value if by else None, where=filters.chosen(ctx, of_player=bool(who))
        )
    if as_json:
        terminal.print_json(terminal.document(found))
        return
    for account in dict.fromkeys((each.currency, each.site) for each in found.cash):
        rows = [each for each in found.cash if (each.currency, each.site) == account]
        _print_groups(rows, by.value) if by else _print_total(rows[0])
    if len(found.players) > 1:
        terminal.say(f"This adds up {listed([each.name for each in found.players])}. Give a name for one.")
    print_totals(found.tournaments)
    if found.tournaments:
        terminal.say("tellwise tournaments lists the tournaments, and corrects them.", style="dim")
    elif found.tournament_hands:
        terminal.say(f"Left out: {count(found.tournament_hands, 'tournament hand')}, as chips are not money.")
    elif not found.cash and (who or by == By.PLAYER or results(library).cash):
        terminal.say("No hand passes these filters." if len(library) else "The library has no hands.")
    elif not found.cash:
        terminal.say("No hand was recorded from your own seat. Name a player, or give --by player.")


def _won(rows: "list[CashResult]") -> str:
    return "Won" + " before rake" * any(row.rake is None for row in rows)


def _print_total(result: "CashResult") -> None:
    from tellwise.report import words

    def money(amount: float | None) -> str:
        return words.money(amount, result.currency)

    other = f", {result.other_hands:,} of them not hold'em" if result.other_hands else ""
    interval = "" if result.low is None else f"95%: {words.signed(result.low)} to {words.signed(result.high)}"
    hours = "" if result.hours is None else f"in {words.number(result.hours, 1)} hours"
    rows = [
        (_won([result]), money(result.net), f"{words.signed(result.net_bb, 0)} bb"),
        ("  at showdown", money(result.showdown), ""),
        ("  without", money(result.non_showdown), ""),
        ("All-in adjusted", money(result.adjusted), f"{words.signed(result.adjusted_bb, 0)} bb"),
        ("Rake paid", words.known_money(result.rake, result.currency, sign=""), ""),
        ("bb/100", words.signed(result.bb_per_100), interval),
        ("An hour", money(result.per_hour), hours),
    ]
    title = f"{words.count(result.hands, 'hand')}{other}"
    terminal.print_table(
        (words.account(result.currency, result.site), title, words.days([result.first, result.last])), rows
    )


def _print_groups(rows: "list[CashResult]", by: str) -> None:
    from tellwise.report import words

    currency, timed = rows[0].currency, any(row.hours for row in rows)
    lines = [
        [
            row.group,
            words.number(row.hands),
            *(words.money(amount, currency) for amount in (row.net, row.adjusted)),
            words.signed(row.bb_per_100),
            *[words.number(row.hours, 1)] * timed,
        ]
        for row in rows
    ]
    title = f"{words.account(currency, rows[0].site)}: {words.money(sum(row.net for row in rows), currency)}"
    header = [
        by.title(),
        "Hands",
        _won(rows),
        "Adjusted",
        "bb/100",
        *["Hours"] * timed,
    ]
    terminal.print_table(header, lines, title=title)
