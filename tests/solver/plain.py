"""A slow referee: every deal, every card and every payoff, worked out from what a user can see."""

import functools
import itertools

import numpy as np

from tellwise.cards.card import CARD_NAMES, parse_cards
from tellwise.cards.combos import COMBO_CARDS
from tellwise.cards.evaluator import hand_rank
from tellwise.cards.range import Range
from tellwise.game.prizes import icm


class Referee:
    """Arrays over deals have an axis for each player."""

    def __init__(self, solution):
        self.spot, self.node = solution.spot, functools.cache(solution.node)
        self.players, self.stacks = self.node(()).players, np.array(self.node(()).stacks, float)
        ranges = [Range(getattr(self.spot, each)).without(self.spot.board).weights for each in self.players]
        self.combos = [np.flatnonzero(each) for each in ranges]
        self.cards = [[set(COMBO_CARDS[combo].tolist()) for combo in each] for each in self.combos]
        apart = [len(set().union(*deal)) == 2 * len(deal) for deal in itertools.product(*self.cards)]
        joint = _outer(weights[combos] for weights, combos in zip(ranges, self.combos, strict=True))
        self.joint = joint * np.reshape(apart, joint.shape)
        for name in ("_orders", "_without", "_results"):
            setattr(self, name, functools.cache(getattr(self, name)))

    def value(self, player, *, best=False):
        """The player's mean gain, by their own strategy or by the best response."""
        board = self.node(()).board
        total = self._values((), board, self.joint / self.joint.sum(), player, best).sum()
        return total - self._giving_up(player)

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
        player = self.players.index(node.player)
        totals = [self._values((*line, each.step), node.board, joint, player, False) for each in node.actions]
        with np.errstate(invalid="ignore"):
            return np.array(totals) / self._by_hand(joint, player) - node.stacks[player]

    def _by_hand(self, deals, player):
        return deals.sum(axis=tuple(axis for axis in range(deals.ndim) if axis != player))

    def _without(self, card):
        return _outer([card not in hand for hand in hands] for hands in self.cards)

    def _chances(self, node, action):
        return _outer(
            node.strategy[action, combos] if player == node.player else np.ones(len(combos))
            for player, combos in zip(self.players, self.combos, strict=True)
        )

    def _values(self, line, board, joint, player, best):
        node = self.node(line)
        if len(board) == 4 and node.next_cards and self.spot.sizes.get("river bets") == "none":
            return self._paid(node, board, joint, player)
        if node.next_cards:
            return sum(
                self._values(
                    (*line, CARD_NAMES[card]), (*board, card), joint * self._without(card), player, best
                )
                for card in node.next_cards
            ) / (len(node.next_cards) - 2 * len(self.players))
        if node.player is None:
            return self._paid(node, board, joint, player)
        lines = [(*line, each.step) for each in node.actions]
        if best and node.player == self.players[player]:
            return np.max([self._values(each, board, joint, player, best) for each in lines], axis=0)
        return sum(
            self._values(each, board, joint * self._chances(node, index), player, best)
            for index, each in enumerate(lines)
        )

    def _paid(self, node, board, joint, player):
        results = self._results(node.stacks, node.folded)[..., player]
        if len(node.folded) == len(self.players) - 1:
            return self._by_hand(joint * results.flat[0], player)
        return self._by_hand(joint * (self._orders(board) @ results.ravel()), player)

    def _orders(self, board):
        """For each deal, the chance of each way that the hands can rank, over all the cards to come."""
        count = len(self.players)
        if len(board) < 5:
            deck = [card for card in range(52) if card not in board]
            later = (
                self._orders(tuple(sorted((*board, card)))) * self._without(card)[..., None] for card in deck
            )
            return sum(later) / (len(deck) - 2 * count)
        ranks = np.meshgrid(
            *(
                [0 if hand & set(board) else hand_rank((*hand, *board)) for hand in each]
                for each in self.cards
            ),
            indexing="ij",
        )
        beaten = [sum(own > other for other in ranks) for own in ranks]
        return np.eye(count**count)[np.ravel_multi_index(beaten, [count] * count)]

    def _results(self, behind, folded):
        """``[hands that each player beats..., player]``: the worth of each stack once the pots are paid."""
        count, paid = len(self.players), self.stacks - behind
        live = [player for player in range(count) if self.players[player] not in folded]
        pot = self.spot.pot + paid.sum()
        kept = 1 - min(self.spot.rake, self.spot.rake_cap / pot)
        results = np.zeros([count] * (count + 1))
        for ranks in itertools.product(range(count), repeat=count):
            stacks, given = np.array(behind, float), 0
            for level in sorted(set(paid[live])):
                chips = self.spot.pot + np.minimum(paid, level).sum() - given
                contenders = [player for player in live if paid[player] >= level]
                winners = [each for each in contenders if ranks[each] == max(ranks[i] for i in contenders)]
                stacks[winners] += kept * chips / len(winners)
                given += chips
            results[ranks] = self._worth(stacks)
        return results

    def _worth(self, stacks):
        """In chips, or in prizes counted as chips. Of two who are knocked out, the shorter finishes lower."""
        if not self.spot.payouts:
            return stacks
        prizes, left = np.zeros(len(stacks)), stacks > 0
        places = [*self.spot.payouts, 0]
        prizes[left] = icm(stacks[left], places[: left.sum()]).values if left.sum() > 1 else places[0]
        prizes[sorted(np.flatnonzero(~left), key=lambda out: -self.stacks[out])] = places[left.sum() :]
        return prizes * stacks.sum() / sum(places)

    def _giving_up(self, player):
        takers = np.delete(np.eye(len(self.players)), player, axis=0)
        return np.mean([self._worth(self.stacks + self.spot.pot * taker)[player] for taker in takers])


def _outer(factors):
    return functools.reduce(np.multiply.outer, map(np.array, factors))
