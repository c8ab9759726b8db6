"""``tellwise solve``: sound play for two or three players after the flop."""

import dataclasses
import math
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tellwise.cli import terminal
from tellwise.errors import InputError

if TYPE_CHECKING:
    from tellwise.cards.range import Range
    from tellwise.solver import PostflopSpot, Progress, Solution, SolvedNode

_DOUBTFUL = 0.1  # an accuracy from here up was probably meant in percent, and a rake up to here as a share


class Limit(StrEnum):
    NO_LIMIT = "no-limit"
    POT_LIMIT = "pot-limit"
    FIXED_LIMIT = "fixed-limit"


def _option(panel: str, text: str, **settings: Any) -> Any:
    return typer.Option(help=text, rich_help_panel=panel, **settings)


def run(
    board: Annotated[
        str | None, _option("Spot", "Three to five cards, like Ks7d2c.", metavar="CARDS")
    ] = None,
    oop: Annotated[
        str | None, _option("Spot", "The range that acts first, or a .txt file of it.", metavar="RANGE")
    ] = None,
    ip: Annotated[str | None, _option("Spot", "The range in position, likewise.", metavar="RANGE")] = None,
    mid: Annotated[
        str | None, _option("Spot", "A third player's range, who acts between the two.", metavar="RANGE")
    ] = None,
    pot: Annotated[float | None, _option("Spot", "In any unit.")] = None,
    stack: Annotated[float | None, _option("Spot", "The smaller stack, in the pot's unit.")] = None,
    game: Annotated[Limit, _option("Spot", "The betting limit.", case_sensitive=False)] = Limit.NO_LIMIT,
    min_bet: Annotated[float | None, _option("Spot", "The big blind; in fixed limit the flop's bet.")] = None,
    chip: Annotated[
        float | None, _option("Spot", "Round to this; 1, or 0.01 if amounts have decimals.")
    ] = None,
    rake: Annotated[float, _option("Spot", "Of the final pot.", min=0, max=50, metavar="PERCENT")] = 0,
    rake_cap: Annotated[float | None, _option("Spot", "In the pot's unit.", min=0, metavar="CHIPS")] = None,
    payouts: Annotated[
        str, _option("Spot", "Value by ICM: the prizes left, like 50,30,20.", metavar="LIST")
    ] = "",
    stacks: Annotated[
        str, _option("Spot", "Each stack, in the order of acting; for ICM, then all others.", metavar="LIST")
    ] = "",
    bounties: Annotated[
        str, _option("Spot", "For ICM: those on the players in the pot.", metavar="LIST")
    ] = "",
    bets: Annotated[str, _option("Tree", "Shares of the pot: 0.33,0.75,all-in.", metavar="SIZES")] = "0.5",
    raises: Annotated[str, _option("Tree", "Of the pot after calling, or like 3x.", metavar="SIZES")] = "1",
    size: Annotated[
        list[str] | None,
        _option("Tree", 'An exception, like "ip river bets=0.75,all-in"; repeatable.', metavar="WHERE=SIZES"),
    ] = None,
    all_in_above: Annotated[float, _option("Tree", "A bet past this share of the stack is all-in.")] = 1,
    add_all_in_below: Annotated[float, _option("Tree", "Offer all-in up to this share of the pot.")] = 0,
    max_raises: Annotated[int | None, _option("Tree", "On each street.", min=0)] = None,
    lock: Annotated[
        list[str] | None,
        _option(
            "Tree", 'Fix the chances of all hands after a line: "bet 500=0.6,0.4,0".', metavar="LINE=CHANCES"
        ),
    ] = None,
    accuracy: Annotated[
        float, _option("Solving", "Stop at this exploitability, a share of the pot.")
    ] = 0.005,
    seconds: Annotated[float | None, _option("Solving", "Or after about this long.")] = None,
    iterations: Annotated[int, _option("Solving", "Or after so many.", min=1, max=10**6)] = 10_000,
    quick: Annotated[bool, typer.Option("--quick", help="Solve a flop on a sample of boards.")] = False,
    threads: Annotated[int | None, _option("Solving", "By default one a core.", min=1)] = None,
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
    from tellwise.formats.number_list import read_numbers
    from tellwise.game.hand import Structure
    from tellwise.solver import PostflopSpot, Solution

    # A slip in these two must not cost a solve.
    listed = None if hands is None else Range(hands)
    if save and (save.is_dir() or not save.parent.is_dir()):
        raise InputError(f"--save needs the name of a file in a folder that exists, not {save}.")
    behind = read_numbers(stacks, "stacks")
    if stack is None and behind:
        stack = min(behind[:2]) if mid is None else max(behind[:3])
    if load:
        if any(each is not None for each in (board, oop, mid, ip, pot, stack, size, lock)):
            raise InputError("A kept solution brings its own spot: give --load or a spot, not both.")
        solution = Solution.load(load)
    elif board is None or oop is None or ip is None or pot is None or stack is None:
        raise InputError("Give --board, --oop, --ip, --pot and --stack, or --load FILE.")
    else:
        spot = PostflopSpot(
            board=board,
            oop=_range_text(oop),
            ip=_range_text(ip),
            mid=None if mid is None else _range_text(mid),
            pot=pot,
            stack=stack,
            bets=bets,
            raises=raises,
            sizes=dict(_halves(each, "--size") for each in size or ()),
            all_in_above=all_in_above,
            add_all_in_below=add_all_in_below,
            max_raises=max_raises,
            structure=Structure[game.name],
            min_bet=min_bet,
            chip=chip,
            rake=rake / 100,
            rake_cap=math.inf if rake_cap is None else rake_cap,
            payouts=read_numbers(payouts, "payouts"),
            stacks=behind,
            bounties=read_numbers(bounties, "bounties"),
        )
        _warn_of_units(accuracy, rake)
        tree = {"quick": quick, "locks": dict(map(_lock, lock or ()))}
        limits = {"seconds": math.inf if seconds is None else seconds, "iterations": iterations}
        solution = _solve(spot, line, tree, accuracy, threads=threads, **limits)
    if save:
        solution.save(save)
    if as_json:
        terminal.print_json(_document(solution, solution.node(line)))
    else:
        _show(solution, solution.node(line), listed)


def _range_text(given: str) -> str:
    """A range with a weight for each combo is too long for a command on Windows, so it may be a file."""
    from tellwise.formats.readers import decode

    if not given.lower().endswith(".txt"):
        return given
    if not Path(given).is_file():
        raise InputError(f"There is no range file {given}.")
    return decode(Path(given).read_bytes())


def _warn_of_units(accuracy: float, rake: float) -> None:
    if accuracy >= _DOUBTFUL:
        meant = f"For {accuracy:g}% write {accuracy / 100:g}."
        terminal.note(f"--accuracy {accuracy:g} is {accuracy:.0%} of the pot. {meant}", style="yellow")
    if 0 < rake <= _DOUBTFUL:
        terminal.note(f"--rake {rake:g} is {rake:g}%. For {rake:.1%} write {100 * rake:g}.", style="yellow")


def _halves(text: str, flag: str) -> tuple[str, str]:
    before, sign, after = text.partition("=")
    if not sign:
        raise InputError(f"{flag} {text!r} lacks its = sign. See tellwise solve --help.")
    return before, after


def _lock(text: str) -> tuple[str, list[float]]:
    line, chances = _halves(text, "--lock")
    try:
        words = chances.replace(",", " ").split()
        return line, [float(word[:-1]) / 100 if word.endswith("%") else float(word) for word in words]
    except ValueError as error:
        raise InputError(
            f"A lock's chances are numbers such as 0.6,0.4 or 60%,40%, not {chances!r}."
        ) from error


def _solve(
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
