"""Predicting without a classifier: the most-chosen action, and the two older methods of section 4.3."""

import numpy as np

from tellwise.features.thesis import Patterns, earlier_totals
from tellwise.models.classic import meta
from tellwise.models.classic.trial import Answers, Trial, labels


def majority(trial: Trial) -> Answers:
    """Predict what each player chose most often on that street in the training part."""
    train, test = trial.train, trial.test
    counts = np.zeros((max(train.player.max(initial=0), test.player.max()) + 1, 4, 3))
    np.add.at(counts, (train.player, train.street, labels(train)), 1)
    # Everybody's shares, worth one decision, break ties and speak for a player who is new.
    everybody = meta.normalise(counts.sum(axis=0) + 1)
    return Answers.of(meta.normalise(counts + everybody)[test.player, test.street])


def generic(trial: Trial) -> Answers:
    """Assume that everybody follows the same rules of thumb. The first rule that applies gives the triple.

    The thesis gives no rules, so these are ours. They are not fitted to any hands.
    """
    test = trial.test
    preflop, free, bets = test.street == 0, ~test.facing, test.bets
    led, late = test.input("BetLastRound") == 1, test.input("Position") > 0.5
    crowded = test.input("PCActive") > 0.35
    rules = (
        (preflop & free, (0.01, 0.84, 0.15)),
        (preflop & (bets == 0), (0.60, 0.25, 0.15)),
        (preflop, (0.65, 0.29, 0.06)),
        (free & led & crowded, (0.01, 0.44, 0.55)),
        (free & led, (0.01, 0.34, 0.65)),
        (free & late, (0.01, 0.59, 0.40)),
        (free, (0.01, 0.74, 0.25)),
        (led, (0.25, 0.55, 0.20)),
        (bets >= 2, (0.55, 0.37, 0.08)),
    )
    triples = np.select([when[:, None] for when, _ in rules], [then for _, then in rules], (0.42, 0.47, 0.11))
    return Answers.of(triples)


def specific(trial: Trial) -> Answers:
    """Count each player's actions in twelve situations: four streets, after no, one, or more bets.

    The counts grow with every finished hand, scored ones too.
    """
    both = Patterns.joined([trial.train, trial.test])
    situation = 3 * both.street + both.bets
    chosen = np.eye(3)[labels(both)]
    own = earlier_totals(chosen, groups=12 * both.player.astype(np.int64) + situation, hands=both.hand)
    everybody = meta.normalise(earlier_totals(chosen, groups=situation, hands=both.hand) + 1)
    return Answers.of(meta.normalise(own + everybody)[len(trial.train) :])
