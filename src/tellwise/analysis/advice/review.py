"""Going through a player's own decisions for those that cost the most."""

import dataclasses
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tellwise.analysis.advice.best_response import is_heads_up_river, river_values
from tellwise.analysis.advice.options import label, usual_plays
from tellwise.analysis.advice.simulation import Simulation, Values
from tellwise.analysis.spots.spot import Spot
from tellwise.analysis.spots.usual_rake import RECENT_HANDS, rake_among
from tellwise.cards.card import format_cards
from tellwise.cards.combos import COMBO_INDEX
from tellwise.errors import InputError, NotFoundError
from tellwise.features.timeline import history_at
from tellwise.game.batch import HandBatch
from tellwise.game.hand import BOARD_SIZE, Player
from tellwise.game.play import action_of, play_of
from tellwise.library.filter import EVERY_HAND, HandFilter
from tellwise.library.library import Library, segments_of
from tellwise.library.matching import matching_seats
from tellwise.library.search import players_in
from tellwise.library.segments import Segment
from tellwise.library.selection import passing_rows
from tellwise.models.model import Model

LEAST_LOSS = 0.25
"""In big blinds. Smaller losses are within the model's own error, and are not listed."""
_SCREENING_DEALS, _MEASURING_DEALS = (40, 120), 1000


@dataclass(frozen=True, slots=True, kw_only=True)
class Mistake:
    """A decision at which another option was worth more, by what was known then."""

    site: str
    hand_id: str
    step: int
    street: str
    cards: str
    board: str
    pot_bb: float
    taken: str
    best: str
    loss_bb: float
    error_bb: float
    """Half the width of a 95% interval for the sampling error of the loss."""


@dataclass(frozen=True, slots=True)
class Review:
    """How many hands and decisions were weighed, and which of them cost the most."""

    hands: int
    decisions: int
    mistakes: tuple[Mistake, ...]
    """The costliest first."""


def review(
    library: Library,
    player: Player | str | None = None,
    *,
    site: str | None = None,
    where: HandFilter = EVERY_HAND,
    last: int = 200,
    limit: int = 20,
    model: Model | None = None,
    seed: int = 0,
    progress: Callable[[int, int], None] | None = None,
) -> Review:
    """Weigh every decision in the ``last`` hands whose cards are on record for a player, by default the hero.

    Each is judged by what was known at the time, never by how the hand ended. Only losses beyond their
    error are listed, at most ``limit`` of them.
    """
    if last < 1 or limit < 1:
        raise InputError("The number of hands and the length of the list must be 1 or more.")
    player = None if player is None else library.player(player, site=site)
    where = dataclasses.replace(where, site=site) if site and player is None else where
    chosen, model = _latest_seats(library, player, where, last), model or Model.of(library)
    total = sum(len(seats) for _, seats in chosen)
    if not total:
        whose = f"the cards of {player.name}" if player else "a hero. Name a player whose cards are on record"
        raise NotFoundError(f"No hand in the library has {whose}.")
    mistakes: list[Mistake] = []
    decisions = 0
    for done, (spot, seat) in enumerate(_spots(library, chosen, model), 1):
        steps = [step for step, action in enumerate(spot.hand.decisions) if action.seat == seat]
        decisions += len(steps)
        mistakes += filter(None, (_mistake(spot, step, seed) for step in steps))
        if progress:
            progress(done, total)
    return Review(total, decisions, tuple(sorted(mistakes, key=lambda each: -each.loss_bb)[:limit]))


def _latest_seats(
    library: Library, player: Player | None, where: HandFilter, wanted: int
) -> list[tuple[Segment, NDArray[np.intp]]]:
    chosen = []
    for segment in reversed(segments_of(library)):
        if wanted and len(passing_rows(segment, where, player)):
            batch = segment.load()
            if len(seats := np.flatnonzero(_own_seats(batch, player, where))[-wanted:]):
                chosen.append((segment, seats))
                wanted -= len(seats)
    return chosen[::-1]


def _own_seats(batch: HandBatch, player: Player | None, where: HandFilter) -> NDArray[np.bool_]:
    own = matching_seats(batch, where, player) & (batch.seats["hero"] | (player is not None))
    return own & (batch.seats["cards"][:, 1] >= 0)


def _spots(
    library: Library, chosen: list[tuple[Segment, NDArray[np.intp]]], model: Model
) -> Iterator[tuple[Spot, int]]:
    for segment, seats in chosen:
        batch = segment.load()
        history, learned = history_at(library, segment.start, players=batch.players), 0
        for seat, row in zip(seats.tolist(), batch.hand_of_seats()[seats].tolist(), strict=True):
            history.learn(batch.take(slice(learned, row)))
            hand, learned = batch[row], row
            earlier = batch.take(slice(max(0, row - RECENT_HANDS), row))
            spot = Spot.of(hand, history, model, players=players_in(batch, row), position=segment.start + row)
            yield spot.with_rake(rake_among(earlier, hand)), seat - batch.hands["first_seat"][row]


def _mistake(spot: Spot, step: int, seed: int) -> Mistake | None:
    hand, action = spot.hand, spot.hand.decisions[step]
    node, payoff = spot.at(step).node, spot.payoff(whole_chips=True)
    cards, others = hand.seats[action.seat].cards, usual_plays(spot.at(step).like_the_pool().node)
    plays = [play_of(action.move, action.to), *others]
    if is_heads_up_river(node):
        exact = river_values(node, plays, payoff)[:, COMBO_INDEX[cards]]
        values = Values(exact, np.zeros((len(plays), len(plays))))
    else:
        screening = Simulation(node, cards, plays, payoff=payoff, seed=2 * seed)
        for deals in _SCREENING_DEALS:
            values = screening.run(deals)
            if (values.means + values.errors_against(0) / 2).max() - values.means[0] < LEAST_LOSS:
                return None
        # Fresh deals for the likeliest two, so that picking them out does not inflate the loss.
        plays = [plays[0], *(others[index] for index in np.argsort(-values.means[1:])[:2])]
        values = Simulation(node, cards, plays, payoff=payoff, seed=2 * seed + 1).run(_MEASURING_DEALS)
    best = int(values.means.argmax())
    loss, error = float(values.means[best] - values.means[0]), float(values.errors_against(0)[best])
    if loss < max(LEAST_LOSS, error):
        return None
    return Mistake(
        site=hand.site,
        hand_id=hand.hand_id,
        step=step,
        street=action.street.name.lower(),
        cards=format_cards(cards),
        board=format_cards(hand.board[: BOARD_SIZE[action.street]]),
        pot_bb=node.pot_bb,
        taken=label(hand, action, in_bb=True),
        best=label(hand, action_of(node.state, plays[best]), in_bb=True),
        loss_bb=loss,
        error_bb=error,
    )
