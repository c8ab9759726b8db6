"""``tellwise study``."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from tellwise.cli import terminal
from tellwise.errors import InputError

_MOST_COLUMNS = 6


class Splits(StrEnum):
    ALL = "all"
    CHRONOLOGICAL = "chronological"


def run(
    ctx: typer.Context,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the results and the page.")],
    players: Annotated[
        str | None,
        typer.Option(metavar="A,B", help="By default the thesis's players, with its numbers of hands."),
    ] = None,
    site: terminal.Site = None,
    max_hands: Annotated[
        str | None, typer.Option(metavar="N", help="Use each player's first N hands; or N,N… for one each.")
    ] = None,
    splits: Annotated[
        Splits, typer.Option(case_sensitive=False, help="All are the chronological one and ten random ones.")
    ] = Splits.ALL,
    methods: Annotated[
        str | None, typer.Option(metavar="A,B", help="Only these, such as majority,meta0,tellwise.")
    ] = None,
    runs: Annotated[int, typer.Option(min=1, help="Fit each network so many times.")] = 5,
    tune: Annotated[
        bool, typer.Option("--tune", help="Search for the classifiers' settings instead.")
    ] = False,
    seed: terminal.Seed = 0,
    jobs: terminal.Jobs = None,
    scheduler: terminal.Scheduler = None,
    as_json: terminal.JsonFlag = False,
) -> None:
    """Rerun Goebels's study of networks and SVMs, and compare Tellwise's model. Run it again to resume."""
    from tellwise.files import write_whole
    from tellwise.report.study import study_page
    from tellwise.report.study_tuning import tuning_page
    from tellwise.study import tables
    from tellwise.study.experiment import run_study
    from tellwise.study.tuning import run_tuning, settings_table

    if tune and methods:
        raise InputError("--tune always covers the thesis's four methods. Leave out --methods.")
    library, names = terminal.open_library(ctx), _items(players)
    options: dict[str, Any] = {"out": out, "site": site, "max_hands": _counts(max_hands), "runs": runs}
    options |= {"seed": seed, "jobs": jobs, "scheduler": scheduler}
    with terminal.progress("Tuning" if tune else "Studying") as progress:
        if tune:
            tuning = run_tuning(library, names, progress=progress, **options)
            html, table = tuning_page(tuning), settings_table(tuning)
            results, page = out / "tuning.csv", out / "tuning.html"
        else:
            options |= {"splits": splits.value, "methods": _items(methods and methods.lower())}
            study = run_study(library, names, progress=progress, **options)
            html, table = study_page(study), tables.overview(study.results)
            results, page = out / "results.csv", out / "study.html"
    write_whole(page, html.encode())
    if as_json:
        summary = {"columns": table.header, "rows": table.rows}
        terminal.print_json({"results": str(results), "page": str(page), "summary": summary})
    else:
        header, *rows = table.header, *table.texts(digits=3)
        if len(header) > _MOST_COLUMNS:  # each player's column is on the page
            header, *rows = ([row[0], row[-1]] for row in (header, *rows))
        terminal.print_table(header, rows, title=table.title)
        terminal.say(f"Wrote {results} and {page}.")


def _items(text: str | None) -> list[str] | None:
    return None if text is None else [item.strip() for item in text.split(",") if item.strip()]


def _counts(text: str | None) -> int | list[int] | None:
    items = _items(text)
    if items is None:
        return None
    if not all(item.isdecimal() and not item.startswith("0") for item in items):
        raise InputError(f"--max-hands takes whole numbers from 1, like 2000 or 2000,500, not {text!r}.")
    return int(items[0]) if len(items) == 1 else list(map(int, items))
