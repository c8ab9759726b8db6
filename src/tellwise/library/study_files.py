"""The files in which a library keeps saved questions and progress in drills. ``analysis`` reads them."""

from operator import itemgetter

QUESTIONS, DRILL_SPOTS, DRILL_DAYS = "questions.json", "drill-spots.json", "drill-days.json"

STUDY_FILES = {
    QUESTIONS: itemgetter("name", "question", "depth"),
    DRILL_SPOTS: itemgetter("source", "topic", "cards", "streak", "due"),
    DRILL_DAYS: itemgetter("day", "kind", "street", "answers", "right", "loss_bb", "points", "model_points"),
}
"""Each with a function that fails on a row that is not whole."""
