"""The turns of a quick flop solution, each of which is solved in full when it is asked for."""

from tellwise.cards.card import Card
from tellwise.game.hand import Street
from tellwise.solver.cfr import Goal
from tellwise.solver.layout import lay_out
from tellwise.solver.stages import solve_in_stages
from tellwise.solver.tree import Totals, Tree, TreeNode
from tellwise.solver.walk import Place

_KEPT = 4
_GOALS = {2: Goal(0.005), 3: Goal(0.01)}  # by the number of players


class Turns:
    """``sizes`` are all of the spot's, which the flop's tree may lack. None is for an exact solution."""

    def __init__(self, flop: Tree, sizes: Totals | None) -> None:
        self._flop, self._sizes = flop, sizes
        self._trees: dict[TreeNode, Tree] = {}
        self._places: dict[tuple[TreeNode, Card], Place] = {}

    def after_card(self, deal: TreeNode) -> TreeNode:
        """Return the node at which a line goes on after a card."""
        if self._sizes is None or deal.state["street"] != Street.TURN:
            return deal.children[0]
        return self._tree(deal).root

    def solved(self, before: Place, card: Card) -> Place:
        """Solve a turn from the ranges that get there."""
        if (before.node, card) not in self._places:
            layout = lay_out(self._tree(before.node), (*before.cards, card), before.reach)
            engine = solve_in_stages(layout, _GOALS[len(before.reach)]).engine
            if len(self._places) == _KEPT:
                del self._places[next(iter(self._places))]
            self._places[before.node, card] = Place.root(engine)
        return self._places[before.node, card]

    def _tree(self, deal: TreeNode) -> Tree:
        if deal not in self._trees:
            self._trees[deal] = Tree.from_node(self._flop, deal.children[0], self._sizes)
        return self._trees[deal]
