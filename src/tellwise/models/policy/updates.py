"""What a decision teaches the corrections.

The pool's follows it by an extended Kalman filter. Most players are just as the network reads them and a few
are far off, so a player's prior is narrow, and widens to fit evidence that chance cannot explain. Where many
are far off it is wide for all. Otherwise the errors on a calling station would be taken to hold for a nit.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tellwise.features.habits import N_TERMS
from tellwise.features.spots import N_SPOTS
from tellwise.game.batch import Record
from tellwise.jit import kernel
from tellwise.models.policy.correction import FIRST_INPUT, FIRST_SPOT, shift_rows

_VARIETY_RATE = 0.01
_LEAST_INFORMATION = 1.0  # so that one freak decision is not taken for proof


class Prior(NamedTuple):
    """What is expected of the corrections before any hand, in logits."""

    variances: NDArray[np.float32]
    """``[phase, term]``, of the pool's weights."""
    drift: float
    """The share of that variance by which a pool changes with each decision."""
    player_variance: float
    threshold: float
    """The square of the standard errors beyond which a player's prior widens."""
    fade: float
    """Of a player's evidence, with each new decision of its kind."""


def prior_of(hidden: float, inputs: float, spots: float, postflop: float, **others: float) -> Prior:
    """Take a variance for each kind of term before the flop, and the factor on them after it."""
    widths = FIRST_INPUT, FIRST_SPOT - FIRST_INPUT, N_TERMS - FIRST_SPOT
    variances = np.outer([1, postflop], np.repeat([hidden, inputs, spots], widths))
    return Prior(variances.astype(np.float32), **others)


LESSON = np.dtype(
    [
        ("terms", "f4", (N_TERMS,)),
        ("gradient", "f8", (2,)),  # of the log likelihood in the shift
        ("information", "f8", (2, 2)),
        ("rows", "i8", (2,)),  # of the player's shifts
        ("shifts", "f4", (2, 2)),  # what those were
        ("phase", "i8"),
    ],
    align=True,
)
"""What one decision teaches. It is kept until its hand is over."""


@kernel(fastmath=True)
def note_lesson(
    lesson: Record, activations: Record, player: Record, strategy: Record, weights: NDArray[np.float64]
) -> None:
    """Fill a ``LESSON`` from a corrected ``STRATEGY``, the range's ``weights``, and the options' choice.

    A shift moves a range's frequencies by less than a single combo's, as most combos are far from in doubt.
    With that slope J, and the covariance R of the choice, the gradient is J R⁻¹ error, and the information
    J R⁻¹ J.
    """
    options, chances = activations.options, strategy.choices
    total = by_fold = by_raise = across = 0.0
    for combo in range(len(weights)):
        if weights[combo] > 0:
            total += weights[combo]
            by_fold += weights[combo] * chances[combo, 0] * (1 - chances[combo, 0])
            by_raise += weights[combo] * chances[combo, 2] * (1 - chances[combo, 2])
            across -= weights[combo] * chances[combo, 0] * chances[combo, 2]
    # For each output, how the frequencies of fold, call and raise move with it.
    folding, raising = options.facing / total, options.can_raise / total
    slopes = (
        (folding * by_fold, -folding * (by_fold + across), folding * across),
        (raising * across, -raising * (by_raise + across), raising * by_raise),
    )
    frequencies = strategy.choice_frequencies
    for output in range(2):
        lesson.gradient[output] = slopes[output][options.choice] / frequencies[options.choice]
        for other in range(2):
            information = 0.0
            for choice in range(3):
                information += slopes[output][choice] * slopes[other][choice] / frequencies[choice]
            lesson.information[output, other] = information
    for level, row in enumerate(shift_rows(options)):
        lesson.rows[level] = row
        for output in range(2):
            lesson.shifts[level, output] = player.shifts[row, output]
    for term in range(N_TERMS):
        lesson.terms[term] = activations.terms[term]
    lesson.phase = min(1, options.street)


@kernel(fastmath=True)
def teach_player(player: Record, pool: Record, lesson: Record, prior: Prior) -> None:
    """Add a ``LESSON`` to the evidence, and set the shifts to their means under the prior that it allows."""
    for level in range(2):
        row = lesson.rows[level]
        for output in range(2):
            added = lesson.information[output, output]
            information = prior.fade * player.evidence[row, output] + added
            score = prior.fade * player.evidence[row, 2 + output] + lesson.gradient[output]
            score += added * lesson.shifts[level, output]
            player.evidence[row, output], player.evidence[row, 2 + output] = information, score
            least = information + _LEAST_INFORMATION
            variance = max(0.0, score * score - prior.threshold * least) / (least * least)
            if row >= N_SPOTS:
                usual = pool.variety[row - N_SPOTS, output]
                pool.variety[row - N_SPOTS, output] = usual = usual + _VARIETY_RATE * (variance - usual)
                variance = max(variance, usual)
            variance = max(variance, prior.player_variance)
            player.shifts[row, output] = score * variance / (1 + information * variance)


@kernel(fastmath=True)
def teach_pool(pool: Record, lesson: Record, prior: Prior, spread: NDArray[np.float32]) -> None:
    """Make one step of the Kalman filter. ``spread`` is scratch, of shape (2, 2 * N_TERMS)."""
    weights, covariance, terms, phase = pool.correction, pool.covariance, lesson.terms, lesson.phase
    width, fresh = 2 * N_TERMS, covariance[phase, 0, 0] == 0
    for index in range(width):
        lost = prior.variances[phase, index % N_TERMS] - covariance[phase, index, index]
        covariance[phase, index, index] += lost if fresh else prior.drift * lost
        spread[0, index] = spread[1, index] = 0
    for output in range(2):
        for term in range(N_TERMS):
            value = terms[term]
            if value != 0:
                for index in range(width):
                    spread[output, index] += value * covariance[phase, output * N_TERMS + term, index]
    # The covariance S of the two shifts, and with the information H, the gain (1 + H S)⁻¹.
    s00 = s01 = s11 = 0.0
    for term in range(N_TERMS):
        s00 += spread[0, term] * terms[term]
        s01 += spread[1, term] * terms[term]
        s11 += spread[1, N_TERMS + term] * terms[term]
    h00, h01, h11 = lesson.information[0, 0], lesson.information[0, 1], lesson.information[1, 1]
    m00, m01 = 1 + h00 * s00 + h01 * s01, h00 * s01 + h01 * s11
    m10, m11 = h01 * s00 + h11 * s01, 1 + h01 * s01 + h11 * s11
    scale, to_fold, to_raise = 1 / (m00 * m11 - m01 * m10), lesson.gradient[0], lesson.gradient[1]
    steps = scale * (m11 * to_fold - m01 * to_raise), scale * (m00 * to_raise - m10 * to_fold)
    g00, g01, g11 = m11 * h00 - m01 * h01, m11 * h01 - m01 * h11, m00 * h11 - m10 * h01
    for row in range(width):
        weights[phase, row] += steps[0] * spread[0, row] + steps[1] * spread[1, row]
        first = np.float32(scale * (g00 * spread[0, row] + g01 * spread[1, row]))
        second = np.float32(scale * (g01 * spread[0, row] + g11 * spread[1, row]))
        for index in range(width):
            covariance[phase, row, index] -= first * spread[0, index] + second * spread[1, index]
