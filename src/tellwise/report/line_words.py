"""A question of line research in words."""

from tellwise.game.hand import Move, Street
from tellwise.library.questions.lines import BAND_EDGES, BANDS, NO_BAND, Line, LineStep
from tellwise.library.questions.question import HERO, LineQuestion, line_of, split_line, street_of

POT_WORDS = {
    "unraised": "Unraised",
    "single-raised": "Single-raised",
    "3-bet": "3-bet",
    "4-bet": "4-bet or more",
}
_SMALL, _MEDIUM, _LARGE = BAND_EDGES
BAND_MEANINGS = dict(
    zip(
        BANDS,
        (f"to {_SMALL}%", f"{_SMALL}–{_MEDIUM}%", f"{_MEDIUM}–{_LARGE}%", f"over {_LARGE}%", ""),
        strict=True,
    )
)
"""Of the pot. A raise is measured by what it adds to a call, over the pot after that call."""


def step_words(step: LineStep | None, street: Street, before: Line = ()) -> str:
    """Name a move as a button does: ``Check``, ``Opp bets small``, ``3-bet``."""
    if step is None:
        return "Anything"
    verb = step.move.name.lower()
    if not street and None not in before:
        raises = sum(bool(each and each.aggressive) for each in before)
        if step.aggressive and raises:
            verb = f"{raises + 2}-bet"
        elif step.move == Move.CALL and not raises:
            verb = "limp"
    size = "" if step.band == NO_BAND else f" {BANDS[step.band]}"
    if size == " overbet":
        verb, size = ("overbet", "") if verb == "bet" else (verb, " over the pot")
    return f"{verb.capitalize()}{size}" if step.own else f"Opp {verb}s{size}"


def size_words(band: str) -> str:
    """Name a band so that it suits a raise too."""
    return "Over the pot" if band == "overbet" else band.capitalize()


def ending_words(line: Line, street: Street) -> str:
    """Tell how a street with this whole line was closed."""
    if not line or not (last := line[-1]):
        return ""
    return "called" if last.aggressive else "checked through" if last.move == Move.CHECK and street else ""


def line_words(line: Line, street: Street) -> str:
    return ", ".join(step_words(step, street, line[:index]) for index, step in enumerate(line)).lower()


def move_words(question: LineQuestion) -> str:
    """Name the move that is asked about; empty if there is none."""
    before, move = split_line(question)
    return step_words(move, street_of(question), before) if move else ""


def decision_words(question: LineQuestion) -> str:
    """Tell the decision on its own street: ``on the river, after check, opp bets``."""
    street, (before, _) = street_of(question), split_line(question)
    where = f"on the {question.street}" if street else "before the flop"
    if not before:
        return f"{where}, facing no bet" if street else f"{where}, first in"
    return (
        f"{where}, at any decision" if before == (None,) else f"{where}, after: {line_words(before, street)}"
    )


def condition_words(question: LineQuestion) -> list[str]:
    """Tell all that the question asks beyond its last street."""
    against = "you" if question.against == HERO else question.against.replace(",", ", ")
    told = [
        question.position.replace(",", ", "),
        against and f"against {against}",
        question.pot and f"{POT_WORDS[question.pot].lower()} pot",
        question.role and f"preflop {question.role}",
        question.order.replace("-", " "),
        {"": "", "one": "one opponent", "several": "several opponents"}[question.opponents],
    ]
    for street in list(Street)[: street_of(question)]:
        if line := line_of(question, street):
            words, ending = line_words(line, street), ending_words(line, street)
            words = ending if ending == "checked through" else f"{words} ({ending})" if ending else words
            told.append(f"{street.name.lower()}: {words}")
    told += [texture_words(name) for name in question.board.split(",") if name]
    return [each for each in (*told, question.cards, question.holding) if each]


def texture_words(name: str) -> str:
    street, _, card = name.partition("-")
    if street not in ("turn", "river"):
        return {"low": "ten-high or lower", "queen-or-jack-high": "queen- or jack-high"}.get(
            name, name
        ) + " flop"
    return {
        "pair": f"{street} pairs the board",
        "flush": f"flush card on the {street}",
        "straight": f"straight card on the {street}",
    }.get(card, f"{card} on the {street}")
