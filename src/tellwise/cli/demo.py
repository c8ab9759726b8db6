"""``tellwise demo``: the main job on simulated hands, in a library of its own."""

import tempfile
from pathlib import Path
from typing import Annotated

import typer

from tellwise.cli import terminal
from tellwise.errors import InputError


def run(
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where to write the report.")] = Path(
        "tellwise-demo.html"
    ),
    serve: Annotated[bool, typer.Option("--serve", help="Open the app on these hands instead.")] = False,
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="The app's port.")] = None,
    keep: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Keep the hands as a library, to try other commands on."),
    ] = None,
    hands: Annotated[int, typer.Option(min=100, max=100_000, help="How many hands to simulate.")] = 3000,
    seed: terminal.Seed = 0,
    as_json: terminal.JsonFlag = False,
) -> None:
    """Report on a made-up opponent, from simulated hands. Your own library is not touched."""
    from tellwise.library.library import Library
    from tellwise.play.simulated import FEATURED, simulated_hands

    with tempfile.TemporaryDirectory(prefix="tellwise-demo-", ignore_cleanup_errors=True) as folder:
        library = Library(keep or folder)
        if len(library):
            raise InputError(f"{keep} already holds hands. Give --keep a new folder.")
        with terminal.progress("Simulating hands") as progress:
            library.add(simulated_hands(hands, seed=seed, progress=progress))
        terminal.note(f"Simulated {hands:,} hands between {len(library.players())} made-up players.")
        if keep:
            terminal.note(f'They are kept. Try: tellwise --library "{keep}" players')
        if serve:
            from tellwise.cli.serve import launch

            if not keep:
                terminal.note("Whatever you import or note in this demo is gone when it ends.")
            launch(library, port=port, as_json=as_json)
            return
        from tellwise.report.opponent import write_report

        write_report(library, FEATURED, out)
    if as_json:
        terminal.print_json({"out": str(out), "player": FEATURED, "hands": hands, "simulated": True})
    else:
        terminal.say(f"Wrote the report on {FEATURED}, a simulated player, to {out.absolute()}")
        terminal.say("Open it in a browser. For your own hands: tellwise import FOLDER, then tellwise serve")
