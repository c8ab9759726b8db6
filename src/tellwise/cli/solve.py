"""``tellwise solve``: sound play for two or three players after the flop."""

import dataclasses
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tellwise.cli import terminal
from tellwise.cli.spot_options import SpotOptions, offered, option
from tellwise.errors import InputError

if TYPE_CHECKING:
    from tellwise.cards.range import Range
    from tellwise.solver import PostflopSpot, Progress, Solution, SolvedNode


@offered
def run(
    *,
    board: Annotated[str | None, option("Spot", "Three to five cards, like Ks7d2c.", metavar="CARDS")] = None,
    options: SpotOptions,
    quick: Annotated[bool, typer.Option("--quick", help="Solve a flop on a sample of boards.")] = False,
    threads: Annotated[int | None, option("Solving", "By default one a core.", min=1)] = None,
    line: Annotated[
        str, typer.Option(help='Show the node after this, like "check, bet 330, call, Qh".')
    ] = "",
    hands: Annotated[
        str | None, typer.Option(metavar="RANGE", help="List these combos, with equity and values.")
    ] = None,
    save: Annotated[Path | None, typer.Option(metavar="FILE", help="Keep the solution.")] = None,
    load: Annotated[Path | None, typer.Option(metavar="FILE", help="Open a kept solution instead.")] = None,
    as_json: terminal.JsonFlag = False,
) -> None:
    """Solve a flop, turn or river for two or three. Ctrl-C stops, and keeps the result so far."""
    from tellwise.cards.range import Range
    from tellwise.solver import Solution

    # A slip in these two must not cost a solve.
    listed = None if hands is None else Range(hands)
    if save and (save.is_dir() or not save.parent.is_dir()):
        raise InputError(f"--save needs the name of a file in a folder that exists, not {save}.")
    if load:
        if board or {"oop", "mid", "ip", "pot", "stack", "stacks", "size", "lock"} & set(options.given()):
            raise InputError("A kept solution brings its own spot: give --load or a spot, not both.")
        solution = Solution.load(load)
    elif board is None or (spot := options.spot(board)) is None:
        raise InputError("Give --board, --oop, --ip, --pot and --stack, or --load FILE.")
    else:
        tree = {"quick": quick, "locks": options.locks()}
        solution = solve_showing(spot, line, tree, threads=threads, **options.goal()._asdict())
    if save:
        solution.save(save)
    if as_json:
        terminal.print_json(_document(solution, solution.node(line)))
    else:
        _show(solution, solution.node(line), listed)


def solve_showing(
    spot: "PostflopSpot", line: str, tree: dict[str, Any], accuracy: float, **limits: Any
) -> "Solution":
    from tellwise.solver import memory_needed, solve
    from tellwise.solver.layout import in_bytes
    from tellwise.solver.solution import distance_of
    from tellwise.solver.solving import check_line

    check_line(spot, line, quick=tree["quick"])
    terminal.note(f"This tree needs {in_bytes(memory_needed(spot, **tree))} of memory.", style="dim")
    with terminal.status("Solving") as show:

        def report(so_far: "Progress") -> None:
            name = "exploitability" if spot.mid is None else "largest gain"
            measured = "" if so_far.exploitability is None else f", {name} {so_far.exploitability:.2%}"
            show(f"Solving: iteration {so_far.iterations}{measured}. Ctrl-C stops.")

        solution = solve(spot, accuracy=accuracy, progress=report, **tree, **limits)
    if accuracy and distance_of(solution) > accuracy:
        terminal.note("Stopped before it reached the accuracy asked for.", style="yellow")
    return solution


def _document(solution: "Solution", node: "SolvedNode") -> dict[str, Any]:
    import numpy as np

    from tellwise.cards.card import format_cards
    from tellwise.cli.strategy_text import by_combo

    document = {
        name: getattr(solution, name)
        for name in ("ev", "exploitability", "iterations", "approximate", "money_per_chip")
    }
    document["best_response"] = solution.best_response()
    document |= {"line": node.line, "board": format_cards(node.board), "pot": node.pot, "player": node.player}
    document |= {"actions": list(map(dataclasses.asdict, node.actions)), "strategy": {}, "values": {}}
    document["equities"] = {
        player: {name: equity for name, (equity,) in by_combo(each[None], np.isfinite(each)).items()}
        for player, each in zip(node.players, node.equities, strict=True)
    }
    if node.player:
        held = node.ranges[node.players.index(node.player)].weights
        document["strategy"] = by_combo(node.strategy, held)
        document["values"] = by_combo(node.values, held * np.isfinite(node.values[0]))
    return document


def _show(solution: "Solution", node: "SolvedNode", listed: "Range | None") -> None:
    from tellwise.cards.card import format_cards
    from tellwise.cli.strategy_text import show_strategy
    from tellwise.report.strategy import value_digits
    from tellwise.report.words import short
    from tellwise.solver.solution import gains_of

    pot = solution.spot.pot
    oop, *mid, ip = (short(value, value_digits(pot)) for value in solution.ev)
    terminal.say(
        f"OOP gets {oop}{''.join(f', MID {each}' for each in mid)} and IP {ip} of a pot of {short(pot, 6)}. "
        f"Exploitability {solution.exploitability / pot:.2%} of the pot, "
        f"after {solution.iterations} iterations."
    )
    if mid:
        gains = zip(node.players, gains_of(solution), strict=True)
        each = ", ".join(f"{name.upper()} {gain:.2%}" for name, gain in gains)
        terminal.say(f"By a best response each would gain, of the pot: {each}.")
    if solution.money_per_chip is not None:
        terminal.say(
            f"Values are by ICM: each 1 stands for {solution.money_per_chip:.4g} of the prize money."
        )
    if solution.approximate:
        sample = "boards, with one bet and no raise after the flop" if mid else "rivers"
        terminal.say(f"Approximate: these figures hold for a sample of {sample}.", style="yellow")
    where = f"On {format_cards(node.board, separator=' ')}"
    if node.line:
        where += f", after {', '.join(node.line)}"
    if node.player is None:
        terminal.say(
            f"{where}: " + ("add the next card to --line." if node.next_cards else "betting is over.")
        )
        return
    terminal.say(f"{where}: {node.player.upper()} to act, pot {short(node.pot, 6)}.", style="bold")
    terminal.print_table(
        ["action", "frequency"], [(each.step, f"{each.frequency:.1%}") for each in node.actions]
    )
    actor = node.players.index(node.player)
    held = node.ranges[actor].weights
    if listed is None:
        show_strategy([each.step for each in node.actions], node.strategy, held, node.board)
    else:
        _show_combos(node, actor, listed, value_digits(pot))


def _show_combos(node: "SolvedNode", actor: int, listed: "Range", digits: int) -> None:
    import numpy as np

    from tellwise.cards.combos import COMBO_NAMES

    weights, equities = node.ranges[actor].weights, node.equities[actor]
    rows = [
        (
            COMBO_NAMES[combo],
            f"{weights[combo] / weights.max():.0%}",
            f"{equities[combo]:.0%}",
            *(
                f"{chance:.0%} ({value:z.{digits}f})"
                for chance, value in zip(node.strategy[:, combo], node.values[:, combo], strict=True)
            ),
        )
        for combo in np.flatnonzero(listed.weights * np.isfinite(equities))[::-1]
    ]
    if not rows:
        terminal.say("None of those hands is in this range.")
        return
    terminal.say("How often each combo takes each action, and what that gains from here on:")
    terminal.print_table(["combo", "weight", "equity", *(each.step for each in node.actions)], rows)
