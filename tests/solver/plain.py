"""A slow referee: every pair of hands, every card and every payoff, worked out from what a user can see."""

import functools

import numpy as np

from tellwise.cards.card import CARD_NAMES, parse_cards
from tellwise.cards.combos import COMBO_CARDS
from tellwise.cards.evaluator import hand_rank
from tellwise.cards.range import Range


class Referee:
    def __init__(self, solution):
        self.solution, self.spot = solution, solution.spot
        ranges = [Range(each).without(self.spot.board).weights for each in (self.spot.oop, self.spot.ip)]
        self.combos = [np.flatnonzero(each) for each in ranges]
        self.cards = [[set(COMBO_CARDS[combo].tolist()) for combo in each] for each in self.combos]
        apart = np.array([[not one & other for other in self.cards[1]] for one in self.cards[0]])
        self.joint = np.outer(*(ranges[each][self.combos[each]] for each in (0, 1))) * apart
        self.node = functools.cache(solution.node)
        self._shares, self._without = functools.cache(self._shares), functools.cache(self._without)

    def value(self, player, *, best=False):
        """The player's mean gain, by their own strategy or by the best response."""
        board = parse_cards(self.spot.board)
        return self._values((), board, self.joint / self.joint.sum(), player, best).sum()

    def action_values(self, line):
        """For the actor after a line: what each action gains from then on, for each of their hands."""
        joint = self.joint
        for count, step in enumerate(line):
            node = self.node(line[:count])
            if node.player is None:
                joint = joint * self._without(parse_cards(step)[0])
            elif node.player != self.node(line).player:
                joint = joint * self._chances(node, [each.step for each in node.actions].index(step))
        node = self.node(line)
        player = int(node.player == "ip")
        totals = [self._values((*line, each.step), node.board, joint, player, False) for each in node.actions]
        with np.errstate(invalid="ignore"):
            return np.array(totals) / joint.sum(axis=1 - player) + self.spot.stack - node.stacks[player]

    def _without(self, card):
        return np.outer(*([card not in hand for hand in hands] for hands in self.cards))

    def _chances(self, node, action):
        player = int(node.player == "ip")
        return np.expand_dims(node.strategy[action, self.combos[player]], 1 - player)

    def _values(self, line, board, joint, player, best):
        node = self.node(line)
        if len(board) == 4 and node.next_cards and self.spot.sizes.get("river bets") == "none":
            return self._paid(node, self._shares(board), joint, player)
        if node.next_cards:
            return sum(
                self._values(
                    (*line, CARD_NAMES[card]), (*board, card), joint * self._without(card), player, best
                )
                for card in node.next_cards
            ) / (len(node.next_cards) - 4)
        if node.player is None:
            shares = self._shares(board) if line[-1] != "fold" else float(self.node(line[:-1]).player == "ip")
            return self._paid(node, shares, joint, player)
        lines = [(*line, each.step) for each in node.actions]
        if best and node.player == ("oop", "ip")[player]:
            return np.max([self._values(each, board, joint, player, best) for each in lines], axis=0)
        return sum(
            self._values(each, board, joint * self._chances(node, index), player, best)
            for index, each in enumerate(lines)
        )

    def _paid(self, node, shares, joint, player):
        pot = node.pot - min(self.spot.rake * node.pot, self.spot.rake_cap)
        gains = pot * (1 - shares if player else shares) - (self.spot.stack - node.stacks[player])
        return (joint * gains).sum(axis=1 - player)

    def _shares(self, board):
        """OOP's share of the pot for each pair of hands, over all the cards to come."""
        if len(board) < 5:
            deck = [card for card in range(52) if card not in board]
            later = (self._shares(tuple(sorted((*board, card)))) * self._without(card) for card in deck)
            return sum(later) / (len(deck) - 4)
        oop, ip = (
            np.array([0 if hand & set(board) else hand_rank((*hand, *board)) for hand in hands])
            for hands in self.cards
        )
        return (np.sign(oop[:, None] - ip) + 1) / 2
