"""Which options are worth weighing at a decision."""

from collections.abc import Sequence

from tellwise.features.habits import forget_leans
from tellwise.features.history import Game, History
from tellwise.features.scene import CALL, FOLD, RAISE
from tellwise.game.hand import Action, Hand, Move
from tellwise.game.play import Play, action_of
from tellwise.game.rules import call_price, can_raise, raise_bounds
from tellwise.models.model import Model
from tellwise.models.policy.follower import Follower, Prediction

FAMILIAR = 0.02
"""A size is familiar if at least this share of the bets or raises in the spot have it."""
MAX_SIZES = 4


def usual_sizes(chances: Sequence[float]) -> list[int]:
    """Pick among sizes in rising order: the likeliest, the largest and smallest familiar, then by chance."""
    familiar = [index for index, chance in enumerate(chances) if chance >= FAMILIAR]
    by_chance = sorted(familiar, key=lambda index: -chances[index])
    return sorted(list(dict.fromkeys([by_chance[0], familiar[-1], familiar[0], *by_chance]))[:MAX_SIZES])


def usual_plays(follower: Follower, prediction: Prediction) -> list[Play]:
    """List a fold unless checking is free, a check or call, and the sizes that ``prediction`` finds usual."""
    state = follower.scene["state"]
    plays = [Play(FOLD), Play(CALL)] if call_price(state) else [Play(CALL)]
    if not can_raise(state):
        return plays
    if not prediction.sizes:
        return [*plays, Play(RAISE, raise_bounds(state)[0])]
    chosen = usual_sizes([size.chance for size in prediction.sizes])
    return plays + [Play(RAISE, to) for to in sorted({prediction.sizes[index].to for index in chosen})]


def like_the_pool(follower: Follower, *, keep: int | None = None) -> Follower:
    """Follow the hand to the same step again, with every seat but ``keep`` playing just like the pool."""
    twin = Follower(Model(dict.fromkeys(Game, follower.policy)), follower.hand, History())
    twin.habits, twin.pool = follower.habits.copy(), follower.pool
    forget_leans(twin.habits)
    if keep is not None:
        twin.habits[keep] = follower.habits[keep]
    return twin.seek(follower.step)


def as_action(follower: Follower, play: Play) -> Action:
    """Spell out a play of the actor."""
    return action_of(follower.scene["state"], play)


def label(hand: Hand, action: Action, *, in_bb: bool = False) -> str:
    """Say an action, as in ``raise to 7.50`` in the table's own unit, or ``raise to 3.75 bb``."""
    words = "raise to" if action.move == Move.RAISE else action.move.name.lower()
    if action.paid:
        chips = action.paid if action.move == Move.CALL else action.to
        words += f" {round(chips / hand.big_blind, 2):g} bb" if in_bb else f" {hand.amount(chips)}"
    return words + ", all-in" * action.all_in
