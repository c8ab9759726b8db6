"""The page of ``evaluate``."""

from tellwise.models.scoring.evaluation import Evaluation
from tellwise.report.page import render_page


def evaluation_page(evaluation: Evaluation) -> str:
    """Return an evaluation as one self-contained HTML page."""
    return render_page("evaluation.html", evaluation=evaluation)
