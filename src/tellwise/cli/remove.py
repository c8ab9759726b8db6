"""``tellwise remove``"""

from pathlib import Path
from typing import Annotated

import typer

from tellwise.cli import filter_options as filters, terminal
from tellwise.library.local_time import local


@filters.offered(but=("position", "stack"))
def run(
    ctx: typer.Context,
    file: Annotated[
        str, typer.Option(metavar="PATH", help="Hands that came from this file, folder or archive.")
    ] = "",
    number: Annotated[
        int | None, typer.Option("--import", min=0, metavar="N", help="Hands that this import brought.")
    ] = None,
    list_imports: Annotated[
        bool, typer.Option("--list", help="List the imports with their numbers.")
    ] = False,
    site: Annotated[str | None, typer.Option(help="Only this site.", rich_help_panel="Filters")] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    as_json: terminal.JsonFlag = False,
) -> None:
    """Take hands out of the library, after saying how many. Notes and aliases stay."""
    from tellwise.library.removal import Removal, count_removable, remove

    root = terminal.open_library(ctx).path
    if list_imports:
        _print_imports(root, as_json=as_json)
        return
    removal = Removal(where=filters.chosen(ctx), file=file, import_number=number)
    found = count_removable(root, removal)
    agreed = bool(found) and (
        yes or (not as_json and typer.confirm(f"Remove {found} from {root}?", err=True))
    )
    if agreed:
        remove(root, removal, expected=found)
    if as_json:
        counts = {"matching": found.hands, "other_games": found.other_games, "summaries": found.summaries}
        terminal.print_json({"removed": found.hands * agreed, **counts, "done": agreed})
    elif agreed:
        terminal.say(f"Removed {found}. Importing their files again brings them back.")
    else:
        terminal.say("Nothing was removed." if found else "No hand matches, so nothing was removed.")


def _print_imports(root: Path, *, as_json: bool) -> None:
    from tellwise.library.removal import stored_imports

    imports = stored_imports(root)
    if as_json:
        terminal.print_json(list(map(terminal.document, imports)))
        return
    rows = (
        (
            each.number,
            f"{local(each.time):%Y-%m-%d %H:%M}" if each.time else "not known",
            ", ".join(each.sites),
            "".join(each.files[:1]) + f" and {len(each.files) - 1:,} more" * (len(each.files) > 1),
            f"{each.hands:,}" + f" + {each.summaries:,} summaries" * bool(each.summaries),
        )
        for each in imports
    )
    terminal.print_table(("Import", "Time", "Sites", "Files", "Hands"), rows, text_columns=4)
