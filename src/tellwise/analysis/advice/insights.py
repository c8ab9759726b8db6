"""Why this hand and this size, between two players after the flop.

Each sentence is said only where its figures are large enough to matter, and point the way of the advice.
"""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from tellwise.analysis.advice.records import Option
from tellwise.analysis.spots.spot import Spot
from tellwise.analysis.spots.stand_ins import spoken_name
from tellwise.analysis.strategy.sound import SoundPlay
from tellwise.cards.card import CARD_NAMES, Card
from tellwise.cards.classes import range_classes
from tellwise.cards.combos import COMBO_INDEX, N_COMBOS, Weights
from tellwise.cards.evaluator import card_mask
from tellwise.cards.range import Range, live_weights
from tellwise.cards.showdown import BEATEN, MET, TIED, order_combos, sweep
from tellwise.game.play import FOLD, RAISE, Play

_BLOCKING = 0.03  # the least change in a share of their range that is worth naming
_HABIT = 0.05  # the least gap between the read and sound play
_ADVANTAGE = 0.08  # the least gap between two ranges' shares of value hands
_SWING = 0.25  # of their range, that a card must move a hand past
_SUITS = ("clubs", "diamonds", "hearts", "spades")
_COMBOS = np.arange(N_COMBOS, dtype=np.uint16)


def insights(
    spot: Spot, sound: SoundPlay, cards: tuple[Card, ...], options: Sequence[Option], best: int
) -> list[str]:
    node = spot.node
    if not node.street or len(node.rivals) != 1:
        return []
    chosen = options[best]
    said = (
        _habit(spot, sound, cards, options, chosen),
        _size(options, chosen),
        _blockers(spot, cards, chosen),
        _stronger_range(spot, sound, chosen),
        _later_cards(spot, cards) if chosen.action != "fold" else "",
    )
    return [each for each in said if each]


def _habit(
    spot: Spot, sound: SoundPlay, cards: tuple[Card, ...], options: Sequence[Option], chosen: Option
) -> str:
    """Name the departure from sound play that pays, where the plan leaves sound play for it."""
    shares = {
        one.action: sum(each.sound_frequency for each in options if each.action == one.action)
        for one in options
    }
    usual = max(options, key=lambda each: (shares[each.action], each.sound_frequency))
    if usual.action == chosen.action or chosen.ev_bb <= usual.ev_bb:
        return ""
    node, habit = spot.node, ""
    (rival,) = node.rivals
    read, if_sound = (_ahead(cards, node.board.cards, each[rival]) for each in (node.ranges, sound.ranges))
    bet = next((each for each in (chosen, usual) if each.fold_chance is not None), None)
    if chosen.action in ("fold", "call") and chosen.to < usual.to and if_sound - read > _HABIT:
        habit = "bets stronger hands"
    elif bet is None and chosen.action == "call" and read - if_sound > _HABIT:
        habit = "bets weaker hands"
    elif bet and (folds := sound.folds(sound.plays.index(Play(RAISE, bet.to)))) is not None:
        # A bluff likes folds and a value bet likes calls. The plan may be making the bet, or giving it up.
        extra, for_value = (bet.fold_chance or 0) - folds, (bet.equity_when_called or 0) > 0.5
        if abs(extra) > _HABIT and ((extra > 0) != for_value) == (bet is chosen):
            habit = "folds more" if extra > 0 else "calls more"
    if not habit:
        return ""
    name = spoken_name(spot.hand.seats[rival].name)
    return (
        f'Sound play prefers "{usual.label}". The plan departs because {name} {habit} than sound play does.'
    )


def _size(options: Sequence[Option], chosen: Option) -> str:
    others = [
        each for each in options if each.action == chosen.action and each is not chosen and each.familiar
    ]
    other = max(others, key=lambda each: abs(each.to_bb - chosen.to_bb), default=None)
    if other is None or chosen.fold_chance is None or other.fold_chance is None:
        return ""
    lead, more_folds = chosen.ev_bb - other.ev_bb, chosen.fold_chance - other.fold_chance
    for_value, larger = (chosen.equity_when_called or 0) > 0.5, chosen.to > other.to
    if lead < 0.1 or (more_folds > 0) != larger:
        return ""
    why = {
        (True, True): "the calls that it loses cost less than the larger ones pay",
        (True, False): "more hands pay it off",
        (False, True): "the extra folds are worth the extra chips",
        (False, False): "the extra folds of the larger size are not worth their price",
    }[for_value, larger]
    return (
        f'This size earns {lead:.1f} bb more than "{other.label}": {why}. They go on '
        f"{1 - chosen.fold_chance:.0%} of the time, against {1 - other.fold_chance:.0%}."
    )


def _blockers(spot: Spot, cards: tuple[Card, ...], chosen: Option) -> str:
    node = spot.node
    theirs = node.ranges[node.rivals[0]]
    if chosen.fold_chance is not None and (chosen.equity_when_called or 0) <= 0.5:
        usual = float(node.after(Play(RAISE, chosen.to), narrowing=False).strategy.frequencies[FOLD])
        if chosen.fold_chance - usual >= _BLOCKING:
            folds = f"{chosen.fold_chance:.0%} of the time, and {usual:.0%} without blockers"
            return f"Your cards block their calls: they fold {folds}."
    elif chosen.action in ("call", "fold"):
        board = node.board.cards
        ranks = np.zeros(N_COMBOS, np.uint16)
        order_combos(card_mask(board), _COMBOS, ranks)
        better = ranks > ranks[COMBO_INDEX[cards]]
        held, usual = (
            np.average(better, weights=each) for each in (live_weights(Range(theirs), cards), theirs)
        )
        if (usual - held if chosen.action == "call" else held - usual) >= _BLOCKING:
            blocked = "better hands" if chosen.action == "call" else "weaker hands"
            return (
                f"Your cards block their {blocked}: {held:.0%} of their range beats you, "
                f"and {usual:.0%} would without blockers."
            )
    return ""


def _stronger_range(spot: Spot, sound: SoundPlay, chosen: Option) -> str:
    node = spot.node
    own = _value_share(sound.ranges[int(node.state["actor"])], spot)
    theirs = _value_share(node.ranges[node.rivals[0]], spot)
    if chosen.action == "bet" and own - theirs >= _ADVANTAGE:
        return (
            f"Your range is the stronger: {own:.0%} of it is top pair or better, and {theirs:.0%} of theirs."
        )
    if chosen.action == "check" and theirs - own >= _ADVANTAGE:
        return (
            f"Their range is the stronger: {theirs:.0%} of it is top pair or better, and {own:.0%} of yours."
        )
    return ""


def _later_cards(spot: Spot, cards: tuple[Card, ...]) -> str:
    board, theirs = spot.node.board.cards, spot.node.ranges[spot.node.rivals[0]]
    if len(board) == 5:
        return ""
    now, street = _ahead(cards, board, theirs), "turn" if len(board) == 3 else "river"
    after = {
        card: _ahead(cards, (*board, card), theirs) for card in range(52) if card not in (*cards, *board)
    }
    good, bad = (
        [card for card, share in after.items() if sign * (share - now) >= _SWING] for sign in (1, -1)
    )
    changes = [
        f"{len(some)} {street} card{'s' * (len(some) > 1)} ({_named(some, after)}) "
        f"{verb}{'s' * (len(some) == 1)} that to "
        f"about {np.mean([after[card] for card in some]):.0%}"
        for some, verb in ((good, "lift"), (bad, "cut"))
        if some
    ]
    return f"This hand is ahead of {now:.0%} of their range now; {', and '.join(changes)}." * bool(changes)


def _named(cards: Sequence[Card], deck: Collection[Card]) -> str:
    """Name a suit of which most cards are there, a rank of which all are, and the rest one by one."""
    suits = [suit for suit, count in Counter(card % 4 for card in cards).items() if count >= 7]
    rest = sorted((card for card in cards if card % 4 not in suits), reverse=True)
    partly = {card // 4 for card in deck if card not in cards}
    names = (CARD_NAMES[card] if card // 4 in partly else f"any {CARD_NAMES[card][0]}" for card in rest)
    return ", ".join([*(_SUITS[suit] for suit in suits), *dict.fromkeys(names)])


def _ahead(cards: tuple[Card, ...], board: tuple[Card, ...], against: Weights) -> float:
    levels, totals = np.zeros(N_COMBOS, np.uint16), np.zeros((N_COMBOS, 3))
    sweep(_COMBOS, levels, order_combos(card_mask(board), _COMBOS, levels), against, 1.0, totals)
    beaten, tied, met = totals[COMBO_INDEX[cards], [BEATEN, TIED, MET]]
    return float((beaten + tied / 2) / max(met, 1e-30))


def _value_share(weights: Weights, spot: Spot) -> float:
    return range_classes(Range(weights), spot.node.board.cards).groups["value"]
