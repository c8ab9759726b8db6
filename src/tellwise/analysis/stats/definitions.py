"""What each statistic is called and what it counts."""

from dataclasses import dataclass
from typing import Literal

from tellwise.errors import NotFoundError

Choice = Literal["fold", "call", "raise"]


@dataclass(frozen=True, slots=True)
class Definition:
    label: str
    group: str
    """Preflop, Flop, Turn, River, Postflop or Results."""
    meaning: str
    counts: Choice | None = None
    """The decision that it counts, given a chance; None where a size or the whole hand decides."""
    unit: Literal["share", "ratio", "bb/100"] = "share"
    main: bool = False
    """Belongs in a short table."""

    def format(self, value: float | None) -> str:
        """Write a value of this statistic: ``23%``, ``4.5%``, ``2.1`` or ``+3.2``."""
        if value is None:
            return "–"
        if self.unit == "share":
            return f"{value:.1%}" if 0 < value < 0.0995 else f"{value:.0%}"
        return f"{value:.1f}" if self.unit == "ratio" else f"{value:+.1f}"


def _preflop(label: str, counts: Choice | None, meaning: str, *, main: bool = False) -> Definition:
    return Definition(label, "Preflop", meaning, counts, main=main)


def _street(street: str, cbettor: str) -> dict[str, Definition]:
    rows: dict[str, tuple[str, Choice, str]] = {
        "cbet": ("C-bet {}", "raise", f"Bet the {{}} {cbettor}, when nobody had bet yet."),
        "fold_to_cbet": ("Fold to {} c-bet", "fold", "Folded to a {} c-bet that nobody had raised."),
        "donk": (
            "Donk {}",
            "raise",
            "Bet the {} ahead of the player who bet or raised last a street before.",
        ),
        "stab": ("Stab {}", "raise", "Bet the {} when that was neither a c-bet nor a donk bet."),
        "fold_to_bet": ("Fold to other {} bet", "fold", "Folded to an unraised {} bet that was no c-bet."),
        "check_raise": ("Check-raise {}", "raise", "Raised after checking the {} and facing a bet."),
        "raise": ("Raise {} bet", "raise", "Raised a {} bet without having checked first."),
        "fold_to_raise": ("Fold to {} raise", "fold", "Folded when their own {} bet or raise was raised."),
    }
    return {
        f"{name}_{street}": Definition(
            label.format(street), street.title(), meaning.format(street), counts, main="cbet" in name
        )
        for name, (label, counts, meaning) in rows.items()
    }


STATS = {
    "vpip": _preflop("VPIP", None, "Called or raised before the flop. A walk is no chance.", main=True),
    "pfr": _preflop("PFR", None, "Raised before the flop, in hands where they could.", main=True),
    "limp": _preflop("Limp", "call", "Called in an unraised pot; completing a blind counts.", main=True),
    "open": _preflop("Early open", "raise", "Raised first in from a seat before the cutoff."),
    "steal": _preflop("Steal", "raise", "Raised first in from the cutoff, the button or a blind.", main=True),
    "isolate": _preflop("Raise limpers", "raise", "Raised after one or more players had limped."),
    "limp_fold": _preflop("Limp-fold", "fold", "Folded to a single raise after limping."),
    "fold_to_steal": _preflop(
        "Fold to steal",
        "fold",
        "Folded a blind or straddle to a steal that nobody had called or raised.",
        main=True,
    ),
    "call_open": _preflop(
        "Call open", "call", "Called a single raise as their first action, blinds against steals aside."
    ),
    "three_bet": _preflop("3-bet", "raise", "Re-raised a single raise before the flop.", main=True),
    "squeeze": _preflop("Squeeze", "raise", "3-bet after someone had called the raise.", main=True),
    "fold_to_three_bet": _preflop(
        "Fold to 3-bet", "fold", "Folded to a 3-bet after making the first raise.", main=True
    ),
    "fold_to_any_three_bet": _preflop(
        "Fold to any 3-bet", "fold", "Folded to a 3-bet, whether or not they had raised."
    ),
    "four_bet": _preflop("4-bet", "raise", "Re-raised a 3-bet, whether or not they had raised.", main=True),
    "four_bet_after_open": _preflop("4-bet after open", "raise", "4-bet after making the first raise."),
    "four_bet_plus": _preflop("4-bet+", "raise", "Re-raised a 3-bet or any later raise."),
    "fold_to_four_bet": _preflop("Fold to 4-bet", "fold", "Folded to a 4-bet after making the 3-bet."),
    "fold_to_any_four_bet": _preflop(
        "Fold to any 4-bet", "fold", "Folded to a 4-bet, whether or not they had made the 3-bet."
    ),
    "open_shove": _preflop("Open shove", None, "Went all-in first in, or put everyone left all-in."),
    "reshove": _preflop("Reshove", None, "Went all-in over a single raise that was no shove."),
    "call_shove": _preflop(
        "Call shove", None, "Did not fold to a preflop raise that was all-in, or would put them all-in."
    ),
    **_street("flop", "as the last preflop raiser"),
    **_street("turn", "after an unraised flop c-bet"),
    **_street("river", "after an unraised turn c-bet"),
    "check_raise": Definition(
        "Check-raise",
        "Postflop",
        "Raised after checking and facing a bet, on any street.",
        "raise",
        main=True,
    ),
    "donk": Definition(
        "Donk bet",
        "Postflop",
        "Bet ahead of the previous street's aggressor, on any street.",
        "raise",
        main=True,
    ),
    "af": Definition(
        "AF",
        "Postflop",
        "Aggression factor: bets and raises for each call.",
        "raise",
        unit="ratio",
        main=True,
    ),
    "afq": Definition(
        "AFq",
        "Postflop",
        "Aggression frequency: bets and raises among all actions but checks.",
        "raise",
        main=True,
    ),
    "wtsd": Definition("WTSD", "Results", "Went to showdown after seeing the flop.", main=True),
    "wsd": Definition("W$SD", "Results", "Won some of the pot at showdown.", main=True),
    "wwsf": Definition("WWSF", "Results", "Won some of the pot after seeing the flop.", main=True),
    "bb_per_100": Definition("bb/100", "Results", "Big blinds won in 100 hands.", unit="bb/100", main=True),
    "adjusted_bb_per_100": Definition(
        "All-in adjusted bb/100",
        "Results",
        "The same, with each all-in before the river paid by equity and not by the cards that came.",
        unit="bb/100",
        main=True,
    ),
}
INDEX = {key: index for index, key in enumerate(STATS)}
"""Each statistic's bit in a decision's flags, and its column in a table of totals."""


def index_of(stat: str) -> int:
    if stat not in INDEX:
        raise NotFoundError(f"There is no statistic {stat!r}. There are: {', '.join(STATS)}.")
    return INDEX[stat]
