"""A line through a tree as text: ``check, bet 330, call, Qh``."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from tellwise.cards.card import CARD_NAMES, Card
from tellwise.errors import InputError
from tellwise.game.notation import MOVE_WORDS, Token, read_tokens
from tellwise.game.play import RAISE, action_of
from tellwise.game.rules import NOBODY
from tellwise.solver.tree import DEAL, TreeNode, all_in_total

Line: TypeAlias = str | Sequence[str]


def amount(chips: float, chip: float) -> float:
    """Return chips in the spot's unit, without the dust of binary fractions."""
    return round(chips * chip, 10)


def moves_at(node: TreeNode, chip: float) -> list[tuple[str, float]]:
    """List each play's name, and the actor's total on the street after it."""
    actions = (action_of(node.state, play) for play in node.plays)
    return [(action.move.name.lower(), amount(action.to, chip)) for action in actions]


def steps_at(node: TreeNode, chip: float) -> list[str]:
    """Write each play as a step of a line."""
    return [f"{name} {to:.12g}" if name in ("bet", "raise") else name for name, to in moves_at(node, chip)]


def follow_line(
    root: TreeNode,
    board: Sequence[Card],
    line: Line,
    chip: float,
    after_card: Callable[[TreeNode], TreeNode] = lambda deal: deal.children[0],
) -> list[tuple[TreeNode, int]]:
    """Return each node that the line leaves, with the index of the play or with the card."""
    text = line if isinstance(line, str) else ", ".join(line)
    node, cards, path = root, list(board), []
    for token in read_tokens(text):
        if node.state["actor"] == NOBODY:
            raise InputError(f"The betting is over before {token.text!r} in {text!r}.")
        if node.turn == DEAL:
            if (choice := token.card) is None:
                raise InputError(f"The next card has to come before {token.text!r} in {text!r}.")
            if choice in cards:
                raise InputError(f"{CARD_NAMES[choice]} is already on the board.")
            cards.append(choice)
        else:
            choice = _play_named(node, token, chip)
        path.append((node, choice))
        node = after_card(node) if node.turn == DEAL else node.children[choice]
    return path


def _play_named(node: TreeNode, token: Token, chip: float) -> int:
    if token.all_in:
        everything = all_in_total(node.state)
        fitting = [i for i, play in enumerate(node.plays) if play.choice == RAISE and play.to >= everything]
    else:
        fitting = [
            index
            for index, (name, to) in enumerate(moves_at(node, chip))
            if MOVE_WORDS[name] == token.move
            and (token.amount is None or abs(float(token.amount) - to) < chip / 2)
        ]
    if len(fitting) != 1:
        raise InputError(f"{token.text!r} is not one of: {', '.join(steps_at(node, chip))}.")
    return fitting[0]
