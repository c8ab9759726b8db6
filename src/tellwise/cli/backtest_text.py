"""What ``evaluate --advice`` prints."""

from tellwise.analysis.backtest.backtest import Backtest
from tellwise.cli import terminal
from tellwise.report.backtest import findings
from tellwise.report.words import percent


def show_backtest(found: Backtest) -> None:
    terminal.say(f"The latest {found.scored_hands:,} hands. The model: {found.model}.")
    for each in findings(found):
        terminal.say(f"{each.title}: {each.verdict.lower()}.", style="bold")
        terminal.say(each.sentence)
    if not findings(found):
        terminal.say("They have no called bet between two players with the opponent's cards on record.")
    rows = [
        (
            each.size,
            f"{each.bets:,}",
            f"{each.predicted_folds:.0%} ±{100 * each.margin:.0f}",
            percent(each.real_folds),
            f"{each.called:,}",
            percent(each.predicted_wins) + f" ±{100 * (each.wins_margin or 0):.0f}" * bool(each.called),
            percent(each.real_wins),
        )
        for each in found.sizes
    ]
    header = ("size", "bets", "folds\nexpected", "real", "called on\nthe river", "wins\nexpected", "real")
    terminal.print_table(header, rows, title="How bets after the flop were answered")
