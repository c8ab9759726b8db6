"""The value of each option at a decision, by simulation."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.card import Card
from tellwise.cards.combos import COMBO_INDEX
from tellwise.features.betting import BETTING
from tellwise.features.board import BOARD
from tellwise.game.batch import Record
from tellwise.game.payoff import Payoff
from tellwise.game.play import Play
from tellwise.models.policy.network import ACTIVATIONS
from tellwise.models.policy.node import Node
from tellwise.play.playouts import N_CACHED, N_CONTROLS, WORK, Setting, play_options
from tellwise.play.sampling import MAX_SETS, draw_shares, new_deal

Z95 = 1.96
_SHARES_PER_DEAL = 10  # dealing costs about a hundredth of playing out
_DEALS_PER_CONTROL = 150
WHOLE_CHIPS = Payoff.chips(whole_chips=True)
_POWERS = np.array([1, 2, 6])


@dataclass(frozen=True, slots=True, eq=False)
class Values:
    """What each play gains from now on, in big blinds, and the covariance of those estimates."""

    means: NDArray[np.float64]
    covariance: NDArray[np.float64]

    @property
    def errors(self) -> NDArray[np.float64]:
        """Half the width of each 95% interval."""
        return Z95 * np.sqrt(self.covariance.diagonal().clip(0))

    def errors_against(self, index: int) -> NDArray[np.float64]:
        """The same for each play's difference from one of them. Shared deals make these the smaller."""
        variances = self.covariance.diagonal()
        return Z95 * np.sqrt((variances + variances[index] - 2 * self.covariance[index]).clip(0))


class _Stream:
    """One sequence of deals, with all the memory that playing them takes."""

    def __init__(self, node: Node, deal: Record, payoff: Payoff, random: np.random.Generator) -> None:
        bettings, boards = np.zeros(3, BETTING), np.empty(4, BOARD)
        bettings[0], boards[node.street] = node.betting, node.board.features
        scratch = bettings, boards, np.empty(N_CACHED + 1, ACTIVATIONS), np.empty(deal["n_sets"])
        self._setting = Setting(node.reads, payoff, *scratch)
        self._network, self._deal, self._random = node.policy.network, deal.copy(), random
        self._work = np.zeros(1, WORK)[0]

    def play(self, plays: NDArray[np.int64], deals: int) -> tuple[NDArray[np.float64], ...]:
        """Return the gains, shares and controls of so many deals, and the shares of many unplayed ones."""
        gains, controls = np.empty((deals, len(plays))), np.zeros((deals, len(plays), N_CONTROLS))
        shares, more = np.empty(deals), np.empty(_SHARES_PER_DEAL * deals)
        play_options(
            self._network,
            self._setting,
            self._deal,
            self._work,
            self._random,
            plays,
            gains,
            shares,
            controls,
        )
        draw_shares(self._deal, self._random, more)
        return gains, shares, controls, more


class Simulation:
    """Plays out each of the actor's ``plays`` on the same deals.

    Later the actor follows their own model.
    The node must be a decision with its board dealt. ``n_sets`` sets of hole cards share each line
    of play. ``streams`` run side by side in threads; the result depends on their number, not on the cores'.
    """

    def __init__(
        self,
        node: Node,
        cards: Sequence[Card],
        plays: Sequence[Play],
        *,
        payoff: Payoff = WHOLE_CHIPS,
        seed: int = 0,
        n_sets: int | None = None,
        streams: int = 1,
    ) -> None:
        assert node.actor is not None
        rivals = node.rivals
        deal = new_deal(
            node.ranges,
            hero=node.actor,
            combo=int(COMBO_INDEX[cards[0], cards[1]]),
            rivals=rivals,
            board=node.board.cards,
            # With many rivals, few sets stay likely along one line, and the rest are wasted work.
            n_sets=n_sets or MAX_SETS // len(rivals),
        )
        self._streams = [
            _Stream(node, deal, payoff, np.random.default_rng([seed, each])) for each in range(streams)
        ]
        self._plays, self._big_blind = np.array(plays, np.int64), int(node.state["big_blind"])
        self._results: list[tuple[NDArray[np.float64], ...]] = []
        self.deals = 0

    def run(self, deals: int) -> Values:
        """Play at least so many more deals, and return the estimates from all of them."""
        each = -(-deals // len(self._streams))
        if len(self._streams) == 1:
            self._results.append(self._streams[0].play(self._plays, each))
        else:
            with ThreadPoolExecutor(min(len(self._streams), os.cpu_count() or 1)) as threads:
                self._results += threads.map(lambda stream: stream.play(self._plays, each), self._streams)
        self.deals += each * len(self._streams)
        gains, shares, controls, more = map(np.concatenate, zip(*self._results, strict=True))
        return _estimate(gains / self._big_blind, shares, controls / self._big_blind, more)


def _estimate(
    gains: NDArray[np.float64],
    shares: NDArray[np.float64],
    controls: NDArray[np.float64],
    more: NDArray[np.float64],
) -> Values:
    """Reduce the variance of the mean gains by regressing them on control variates, whose means are known.

    Those of the cards are powers of the showdown share, with means from the ``more`` deals as well.
    """
    deals, n_plays = gains.shape
    usable = 1 + deals // _DEALS_PER_CONTROL
    powers, controls = _POWERS[:usable], controls[..., :usable].swapaxes(0, 1)
    dealt = np.concatenate([shares, more])[:, None] ** powers
    cards = np.broadcast_to(dealt[:deals] - dealt.mean(axis=0), (n_plays, deals, len(powers)))
    variates = np.concatenate([cards, controls], axis=2)
    centred, means = variates - variates.mean(axis=1, keepdims=True), gains.mean(axis=0)
    normal, spread = centred.mT @ centred, np.atleast_2d(np.cov(dealt.T))
    # A slight ridge keeps the slopes tame where a variate hardly varied among the deals played.
    normal[:, : len(powers), : len(powers)] += spread
    normal += np.eye(variates.shape[2]) * (normal / deals + 1e-9)
    varying = (gains - means).T[..., None]
    slopes = np.linalg.solve(normal, centred.mT @ varying)
    residuals, on_cards = (varying - centred @ slopes)[..., 0], slopes[:, : len(powers), 0]
    covariance = residuals @ residuals.T / (deals * max(1, deals - 1 - variates.shape[2]))
    covariance += on_cards @ spread @ on_cards.T / len(dealt)
    return Values(means - (variates.mean(axis=1, keepdims=True) @ slopes).ravel(), covariance)
