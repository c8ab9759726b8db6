"""The spots in which tendencies are looked for, what to call them, and what to do about them."""

from typing import NamedTuple


class Tip(NamedTuple):
    title: str
    counter_play: str


class Words(NamedTuple):
    spot: str
    """Statistics of one spot are two views of the same decisions, so at most one of them is reported."""
    does: str
    more: Tip
    less: Tip | None
    """None where doing it less than the pool gives nothing to play against."""


_PREFLOP = {
    "limp": Words(
        "unraised",
        "Limps into an unraised pot",
        Tip("Limps a lot", "Raise their limps with good hands, larger than usual and best in position."),
        None,
    ),
    "open": Words(
        "unraised",
        "Raises first in before the cutoff",
        Tip("Opens wide from early seats", "3-bet their early opens more often, and call wider in position."),
        Tip(
            "Opens tight from early seats",
            "Respect their early raises: fold hands that are easily dominated.",
        ),
    ),
    "steal": Words(
        "steal",
        "Raises first in from the cutoff, button or small blind",
        Tip("Steals a lot", "Defend your blinds wider and 3-bet their late opens more."),
        Tip("Steals less than most", "Defend your blinds tighter when they do raise."),
    ),
    "isolate": Words(
        "limpers",
        "Raises after limpers",
        Tip("Attacks limpers", "Limp less in front of them, and re-raise their raises over limpers wider."),
        Tip("Lets limpers in", "See cheap flops in front of them, and give way when they do raise."),
    ),
    "limp_fold": Words(
        "limped",
        "Folds to a raise after limping",
        Tip("Limps and then folds", "Raise their limps with a wide range."),
        Tip("Limps and then stays in", "Raise their limps larger, with hands that make a strong top pair."),
    ),
    "fold_to_steal": Words(
        "defence",
        "Folds a blind to a steal",
        Tip("Gives up the blinds", "Open wider, and small, when they are in the blinds."),
        Tip("Defends the blinds wide", "Steal with fewer weak hands, and raise larger with good ones."),
    ),
    "call_open": Words(
        "facing an open",
        "Calls an opening raise",
        Tip("Calls raises wide", "Open larger with strong hands, and squeeze when they have called."),
        Tip("Calls few raises", "Open wider when they are still to act, and respect their calls."),
    ),
    "three_bet": Words(
        "3-bet",
        "3-bets",
        Tip("3-bets a lot", "Open tighter in front of them; 4-bet and call their 3-bets wider."),
        Tip("3-bets tight", "Open wider in front of them, and fold all but strong hands to their 3-bet."),
    ),
    "fold_to_three_bet": Words(
        "facing a 3-bet",
        "Folds an opening raise to a 3-bet",
        Tip("Folds to 3-bets", "3-bet their opens as a bluff more often."),
        Tip("Stays in against 3-bets", "3-bet them wider for value, and drop the bluffs."),
    ),
    "four_bet_after_open": Words(
        "facing a 3-bet",
        "4-bets after opening",
        Tip("4-bets a lot", "3-bet them with hands that can stand a 4-bet, and go all-in lighter."),
        Tip("4-bets tight", "3-bet them freely, and fold all but the best hands to their 4-bet."),
    ),
    "fold_to_four_bet": Words(
        "facing a 4-bet",
        "Folds a 3-bet to a 4-bet",
        Tip("Folds to 4-bets", "4-bet them as a bluff, best with an ace or a king in your hand."),
        Tip("Stays in against 4-bets", "4-bet them for value only."),
    ),
}

_POSTFLOP = {
    "cbet": Words(
        "{} c-bet",
        "C-bets the {}",
        Tip("C-bets the {} a lot", "Call and raise their {} c-bets wider, and check strong hands to them."),
        Tip("C-bets the {} less than most", "Respect their {} c-bet, and attack when they check."),
    ),
    "fold_to_cbet": Words(
        "facing a {} c-bet",
        "Folds to a {} c-bet",
        Tip("Folds to {} c-bets", "C-bet the {} with more bluffs; a small bet will do."),
        Tip("Stays in against {} c-bets", "C-bet the {} thinner and larger for value, and bluff less."),
    ),
    "donk": Words(
        "{} donk",
        "Leads the {} into the aggressor",
        Tip("Leads the {} a lot", "Call and raise their {} leads wider, and bet when they check."),
        None,
    ),
    "stab": Words(
        "{} stab",
        "Bets the {} when nobody has the lead",
        Tip("Stabs at the {}", "Check good hands to them on the {}, then call or raise."),
        Tip("Lets the {} check through", "Bet your good hands yourself on the {}, and believe their bets."),
    ),
    "fold_to_bet": Words(
        "facing a {} bet",
        "Folds to a {} bet other than a c-bet",
        Tip("Gives up on the {}", "Bluff the {} more often when nobody has shown strength."),
        Tip("Calls down on the {}", "Bet the {} thinner for value, and bluff less."),
    ),
    "check_raise": Words(
        "{} check-raise",
        "Check-raises the {}",
        Tip("Check-raises the {} a lot", "Check middling hands behind on the {}; go on wider if raised."),
        Tip("Seldom check-raises the {}", "Bet the {} thinly when they check, and fold to a check-raise."),
    ),
    "raise": Words(
        "{} raise",
        "Raises a {} bet",
        Tip("Raises the {} a lot", "Bet strong hands into them on the {}, and call their raises wider."),
        Tip("Seldom raises the {}", "Bet the {} thinly for value, and fold one pair to their raise."),
    ),
    "fold_to_raise": Words(
        "facing a {} raise",
        "Folds a {} bet to a raise",
        Tip("Folds to {} raises", "Raise their {} bets as a bluff more often."),
        Tip("Stays in against {} raises", "Raise their {} bets wider for value, and not as a bluff."),
    ),
}


def _on(street: str, words: Words) -> Words:
    def fill(advice: Tip) -> Tip:
        return Tip(advice.title.format(street), advice.counter_play.format(street))

    spot, does, more, less = words
    return Words(spot.format(street), does.format(street), fill(more), less and fill(less))


WORDS = _PREFLOP | {
    f"{name}_{street}": _on(street, words)
    for street in ("flop", "turn", "river")
    for name, words in _POSTFLOP.items()
}
"""By the keys of ``STATS``."""
