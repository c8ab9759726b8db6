"""The verdicts on one seat's decisions in one hand: what each loses, and whether it is a mistake."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tellwise.analysis.advice.advise import most_played, weigh
from tellwise.analysis.advice.options import play_fields
from tellwise.analysis.advice.planning import Planning
from tellwise.analysis.advice.reasons import CLEAR
from tellwise.analysis.advice.records import Option
from tellwise.analysis.advice.trust import Dial
from tellwise.analysis.review.grader import grade_among, sound_loss, soundest
from tellwise.analysis.review.labels import CHOICES, Setting, error_of, setting_of
from tellwise.analysis.review.screen import is_worth_a_closer_look, screen
from tellwise.analysis.spots.spot import Spot
from tellwise.analysis.strategy.menu import legal_play
from tellwise.analysis.strategy.sketch import Sketch
from tellwise.analysis.strategy.sound import SoundPlay
from tellwise.cards.combos import COMBO_CLASS, COMBO_INDEX
from tellwise.game.batch import Record
from tellwise.game.hand import Move
from tellwise.game.play import CALL, FOLD, RAISE, Play, play_of

LEAST_LOSS = 0.25
"""In big blinds. A smaller loss counts in the totals, but is no mistake."""
NOISE = (0.01, 0.03, 0.03, 0.03)
"""By street, the share of the pot within which a loss against sound play is not told from none."""
_ROUGH_MARGIN = (0.05, 0.06, 0.05, 0.04)  # what a mistake must clear in a rough solve
_ROUTINE = 0.1  # of the pot: before the flop, no read is asked to make up for more


class Verdict(NamedTuple):
    """On one decision. Amounts are in big blinds. It names no hand, player or card."""

    step: int
    spot: str
    street: str
    position: str
    pot: str
    depth: str
    holding: str
    pot_bb: float
    money_per_bb: float | None
    taken: str
    choice: int
    sound_fold: float
    sound_call: float
    sound_raise: float
    soundest: str
    loss: float
    """Against sound play."""
    error: str
    """A key of ``ERRORS``, if there is a loss."""
    weight: float = 1.0
    """1 over the chance that it was solved; 0 if it was not, and is taken to be sound."""
    kind: str = ""
    """From here on, the grade by the plan, if it is a mistake or a missed exploit."""
    best: str = ""
    plan_error: str = ""
    cost: float = 0.0
    margin: float = 0.0
    chance: float = 1.0
    """That this was found. The read is asked at fewer decisions than are solved."""
    read: str = ""
    """If the full plan gave the verdict, a digest of what it knew of the players."""


class Weighed(NamedTuple):
    state: Record
    options: list[Option]
    taken: int

    @property
    def pot_bb(self) -> float:
        return int(self.state["pot"]) / int(self.state["big_blind"])

    @property
    def behind_bb(self) -> float:
        """What the option taken loses beside the best other one. It is below 0 if it is the best."""
        values = [each.sound_ev_bb for each in self.options]
        taken = values.pop(self.taken)
        return max(values, default=-math.inf) - taken

    @property
    def is_routine(self) -> bool:
        return self.behind_bb < -_ROUTINE * self.pot_bb


def judge_hand(
    spot: Spot, seat: int, *, trust: float | None = None, thinning: float = 1, seed: int = 0
) -> list[Verdict]:
    """Weigh a seat's decisions against sound play by rough solves, and some against the read too.

    The ``screen`` says which, and with more ``thinning`` they are fewer.
    """
    hand, cards = spot.hand, spot.hand.seats[seat].cards
    if not (steps := [step for step, each in enumerate(hand.decisions) if each.seat == seat]):
        return []
    sketch = Sketch(spot, steps[-1])
    if is_plain_fold(spot, sketch, steps[0]):
        return [_unsolved(spot, steps[0], sketch.preflop.state(steps[0]))]
    # One draw serves the whole hand, since its decisions share the solves of earlier streets.
    draw, verdicts = np.random.default_rng(seed).random(), []
    for step in steps:
        chances = screen(sketch.steps[step], int(COMBO_INDEX[cards]), thinning)
        if draw >= chances.solved:
            verdicts.append(_unsolved(spot, step, sketch.steps[step].node.state)._replace(weight=0))
            continue
        verdict = judge_roughly(spot, sketch, step, trust if draw < chances.read else 0, thinning)
        found = chances.read if verdict.kind == "missed_exploit" else chances.solved
        verdicts.append(verdict._replace(weight=1 / chances.solved, chance=found))
    return verdicts


def judge_roughly(spot: Spot, sketch: Sketch, step: int, trust: float | None, thinning: float) -> Verdict:
    street, cards = spot.hand.decisions[step].street, spot.hand.seats[spot.hand.decisions[step].seat].cards
    sound = sketch.sound(step, cards) if street else None
    weighed = _by_solve(spot, sketch, step, sound) if sound else _before_flop(spot, sketch, step)
    if is_worth_a_closer_look(sketch.steps[: step + 1], weighed.behind_bb, thinning):
        sound = sketch.closely(step, cards)
        weighed = _by_solve(spot, sketch, step, sound)
    verdict, setting = verdict_on(spot, step, weighed), 0.0
    if trust != 0 and (street or not weighed.is_routine):
        setting, weighed = _with_the_read(spot, sketch, step, sound or sketch.sound(step, cards), trust)
    return _graded(verdict, weighed, setting, _ROUGH_MARGIN[street])


def judge_in_full(spot: Spot, trust: float | None = None) -> Verdict:
    """Judge a spot's decision by the full plan, so that the cost is the one that the advice shows."""
    state = spot.node.state
    cards = spot.hand.seats[int(state["actor"])].cards
    planning = Planning(spot, cards=cards)
    assert planning.played is not None and spot.step is not None
    setting = planning.dial.setting(trust)
    weighed = Weighed(state, weigh(planning, setting, cards), planning.plays.index(planning.played))
    return _graded(verdict_on(spot, spot.step, weighed), weighed, setting, CLEAR)


def verdict_on(spot: Spot, step: int, weighed: Weighed) -> Verdict:
    """Return the part of a verdict that rests on sound play alone."""
    state, options, taken = weighed
    setting, best = setting_of(spot.hand, step, state), soundest(options)
    loss = sound_loss(options, taken, pot_bb=weighed.pot_bb, noise=NOISE[state["street"]])
    shares = np.bincount([CHOICES[each.action] for each in options], [e.sound_frequency for e in options], 3)
    return Verdict(
        step,
        *setting,
        pot_bb=weighed.pot_bb,
        money_per_bb=spot.money(),
        taken=options[taken].label,
        choice=CHOICES[options[taken].action],
        sound_fold=shares[FOLD],
        sound_call=shares[CALL],
        sound_raise=shares[RAISE],
        soundest=best.label,
        loss=loss,
        error=error_of(setting, options[taken], best) if loss else "",
    )


def _graded(verdict: Verdict, weighed: Weighed, trust: float, noise: float) -> Verdict:
    _, options, taken = weighed
    graded = grade_among(options, taken, trust=trust, pot_bb=weighed.pot_bb, noise=noise)
    if graded.kind is None or graded.loss_bb <= LEAST_LOSS:
        return verdict
    best = options[most_played(options)]
    return verdict._replace(
        kind=graded.kind,
        best=best.label,
        plan_error=error_of(Setting(*verdict[1:7]), options[taken], best),
        cost=graded.loss_bb,
        margin=graded.margin_bb,
    )


def is_plain_fold(spot: Spot, sketch: Sketch, step: int) -> bool:
    """Most hands end in a fold that needs no solve of its own."""
    action = spot.hand.decisions[step]
    if action.move != Move.FOLD or action.street:
        return False
    return sketch.preflop.is_plain_fold(step, COMBO_CLASS[_combo_at(spot, step)])


def _unsolved(spot: Spot, step: int, state: Record) -> Verdict:
    action = spot.hand.decisions[step]
    play = legal_play(state, play_of(action.move, action.to))
    return verdict_on(spot, step, _weighed(spot, step, state, [play], *np.array([[1.0], [0], [1], [0]])))


def _before_flop(spot: Spot, sketch: Sketch, step: int) -> Weighed:
    decision = sketch.preflop.decision(step, with_played=True, beside=True)
    own = COMBO_CLASS[COMBO_INDEX[spot.hand.seats[decision.seat].cards]]
    sound = decision.frequencies[:, own], decision.values[:, own]
    return _weighed(spot, step, sketch.preflop.state(step), decision.plays, *sound, *sound)


def _by_solve(spot: Spot, sketch: Sketch, step: int, sound: SoundPlay) -> Weighed:
    own = _combo_at(spot, step)
    figures = sound.frequencies[:, own], sound.values[:, own]
    return _weighed(spot, step, sketch.steps[step].node.state, sound.plays, *figures, *figures)


def _with_the_read(
    spot: Spot, sketch: Sketch, step: int, sound: SoundPlay, asked: float | None
) -> tuple[float, Weighed]:
    dial, own = Dial(spot.at(step), sketch.steps[:step], lambda: sound), _combo_at(spot, step)
    response = dial.respond(trust := dial.setting(asked))
    tables = sound.frequencies, sound.values, response.frequencies, response.values
    state = sketch.steps[step].node.state
    return trust, _weighed(spot, step, state, sound.plays, *(each[:, own] for each in tables))


def _combo_at(spot: Spot, step: int) -> int:
    return int(COMBO_INDEX[spot.hand.seats[spot.hand.decisions[step].seat].cards])


def _weighed(
    spot: Spot, step: int, state: Record, plays: Sequence[Play], *figures: NDArray[np.float64]
) -> Weighed:
    """``figures`` are each play's frequency and value in sound play, and then in the plan."""
    action, blind = spot.hand.decisions[step], spot.hand.big_blind
    played = legal_play(state, play_of(action.move, action.to))
    rows = dict(zip(plays, np.nan_to_num(figures).T.tolist(), strict=True))
    rows.setdefault(played, [0.0] * len(figures))  # a fold where checking is free
    options = [
        Option(
            **play_fields(state, play),
            familiar=True,
            sound_frequency=sound,
            sound_ev_bb=sound_value / blind,
            frequency=frequency,
            ev_bb=value / blind,
            ev_money=None,
            close=False,
        )
        for play, (sound, sound_value, frequency, value) in rows.items()
    ]
    return Weighed(state, options, list(rows).index(played))
