"""The numbers of a report across boards, as the command and the page write them."""

from tellwise.analysis.flops.records import FlopFigures, FlopReport
from tellwise.analysis.flops.report import columns_of
from tellwise.report.strategy import value_digits
from tellwise.report.words import number, percent


def cells_of(report: FlopReport, figures: FlopFigures) -> dict[str, str]:
    """Write ``columns_of``."""
    steps, digits = [each.step for each in figures.actions], value_digits(report.pot)
    return {
        name: percent(value, 1) if name in steps or name.endswith("equity") else number(value, digits)
        for name, value in columns_of(report, figures).items()
    }
