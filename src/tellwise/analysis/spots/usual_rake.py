"""What the house will take from a pot, judged from earlier hands."""

import numpy as np

from tellwise.game.batch import HandBatch
from tellwise.game.hand import Hand
from tellwise.game.payoff import NO_RAKE, Rake
from tellwise.library.filter import StatFilter
from tellwise.library.library import Library, load_batch

RECENT_HANDS = 3000
_ENOUGH = 20  # raked pots, to go by the hand's own stakes alone


def usual_rake(library: Library, hand: Hand, *, position: int | None = None) -> Rake:
    """Estimate the rake of a hand or spot from the site's latest hands before ``position``."""
    return rake_among(load_batch(library, StatFilter(site=hand.site), stop=position, last=RECENT_HANDS), hand)


def rake_among(earlier: HandBatch, hand: Hand) -> Rake:
    """Estimate the rake from other hands. The hand's own is not looked at: it would tell the final pot."""
    rows = earlier.hands
    taken = (rows["rake"] + rows["fees"]) / rows["big_blind"]
    raked = (taken > 0) & (earlier.texts["site"] == hand.site)
    if hand.tournament or not raked.any():
        return NO_RAKE
    alike = raked & (rows["big_blind"] == hand.big_blind) & (rows["structure"] == hand.structure)
    raked = alike if alike.sum() >= _ENOUGH else raked
    pots = (np.add.reduceat(earlier.seats["put_in"], rows["first_seat"]) / rows["big_blind"])[raked]
    taken = taken[raked]
    uncapped = pots <= np.median(pots)
    share = taken[uncapped].sum() / pots[uncapped].sum()
    capped = taken < 0.8 * share * pots
    capped &= taken > 0.5 * taken.max()  # in small pots, rounding alone can take a fifth off
    cap = np.median(taken[capped]) if capped.any() else np.inf
    return Rake(float(share), float(cap), bool((rows["boards"][raked, 0, 0] < 0).mean() > 0.02))
