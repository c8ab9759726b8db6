"""The grade of what was played, in words."""

from tellwise.analysis.advice.records import Advice
from tellwise.analysis.review.grader import grade
from tellwise.report import words


def loss_words(loss_bb: float) -> str:
    return f"{words.number(loss_bb, 2 if loss_bb < 1 else 1)} bb"


def played_words(advice: Advice) -> str:
    """Say how the option that was taken at the table did; nothing if none was."""
    if advice.played is None:
        return ""
    graded, played = grade(advice, advice.played), f'"{advice.options[advice.played].label.capitalize()}"'
    if graded.kind:
        return (
            f"{played} was played: a {graded.kind.replace('_', ' ')} that costs {loss_words(graded.loss_bb)}."
        )
    return f"{played} was played, " + (
        "as the plan does." if graded.verdict == "right" else "which is close."
    )
