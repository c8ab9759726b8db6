"""Deciders over the thesis's 32 classifiers (sections 5.7.2, 5.7.3 and 6.2).

Sixteen of them answer for any one pattern: 4 methods, 3 or 4 classes, fitted on all streets or on the
pattern's own. Each run of the networks gives a run of the decider.
"""

import numpy as np
from numpy.typing import NDArray

from tellwise.features.thesis import earlier_totals
from tellwise.models.classic import meta
from tellwise.models.classic.learners import THESIS_LEARNERS
from tellwise.models.classic.meta import Triples
from tellwise.models.classic.trial import Answers, Trial, labels

# A member whose hit rate has been 0.05 higher gets e times the weight.
_SHARPNESS = 20.0
# Hit rates start as if this many patterns had been missed by all, so that the first few do not decide.
_PRIOR_PATTERNS = 50


def _members(trial: Trial) -> list[Answers]:
    return [
        trial.classify(learner, classes=classes, per_street=per_street)
        for learner in THESIS_LEARNERS
        for classes in (3, 4)
        for per_street in (False, True)
    ]


def _triples(trial: Trial) -> Triples:
    """Return the triples by member, run and pattern."""
    return np.stack(np.broadcast_arrays(*(member.triples for member in _members(trial))))


def _hits(trial: Trial) -> NDArray[np.bool_]:
    """Return whether the first run was right, by pattern and member."""
    return np.column_stack([member.choices[0] == labels(trial.test) for member in _members(trial)])


def meta0(trial: Trial) -> Answers:
    return Answers.of(meta.meta0(_triples(trial)))


def meta1(trial: Trial) -> Answers:
    return Answers.of(meta.meta1(_triples(trial)))


def reliability(trial: Trial) -> Answers:
    """Meta 0 over triples weighed by how reliable each member was on the last 30% of the training part."""
    actual = labels(trial.rehearsal.test)
    matrices = [meta.confusion_matrix(actual, member.choices[0]) for member in _members(trial.rehearsal)]
    weights = np.stack([meta.reliabilities(matrix, prior=1) for matrix in matrices])
    return Answers.of(meta.meta0(meta.weigh(_triples(trial), weights[:, None, None])))


def vote(trial: Trial) -> Answers:
    """Weigh the members by their hit rate on the last 30% of the training part and the hands since."""
    hands = np.concatenate([trial.rehearsal.test.hand, trial.test.hand])
    hits = np.concatenate([_hits(trial.rehearsal), _hits(trial)])
    rates = earlier_totals(hits, groups=np.zeros_like(hands), hands=hands)
    rates /= np.searchsorted(hands, hands)[:, None] + _PRIOR_PATTERNS
    weights = np.exp(_SHARPNESS * rates[-len(trial.test) :])
    return Answers.of(meta.meta0(_triples(trial) * weights.T[:, None, :, None]))
