"""The spots in which tendencies are looked for, what to call them, and what to do about them.

In a text, ``~`` is a verb's ending in the third person, and ``{}`` the street.
"""

from typing import NamedTuple

MORE, LESS = 1, -1
_LEAST_SHOWN = 0.05


class Adjustment(NamedTuple):
    """One piece of a counter-plan. A page never moves one ``lever`` both ways."""

    lever: str
    direction: int
    text: str


class Tip(NamedTuple):
    title: str
    fix: str
    """What the user should do, if the leak is their own."""
    steps: tuple[Adjustment, ...]


class Words(NamedTuple):
    spot: str
    """Statistics of one spot are views of one decision, so they share one note."""
    does: str
    more: Tip
    less: Tip | None
    """None where doing it less gives nothing to play against."""
    entry: str | None = None
    """The statistic that tells how wide a range gets here."""


def _tip(title: str, fix: str, *steps: tuple[str, int, str]) -> Tip:
    return Tip(title, fix, tuple(Adjustment(*step) for step in steps))


_PREFLOP = {
    "limp": Words(
        "Before anyone has raised",
        "limp~ into an unraised pot",
        _tip(
            "limp~ a lot",
            "Raise or fold when nobody has raised.",
            ("isolate", MORE, "raise their limps wider, best in position"),
        ),
        None,
    ),
    "open": Words(
        "Before anyone has raised",
        "raise~ first in before the cutoff",
        _tip(
            "open~ wide from early seats",
            "Fold the weakest hands that you open before the cutoff.",
            ("answer early opens", MORE, "play more hands in position against their early opens"),
            ("3-bet light", MORE, "3-bet those opens more often"),
        ),
        _tip(
            "open~ tight from early seats",
            "Open more hands before the cutoff, first suited aces and suited broadways.",
            ("answer early opens", LESS, "fold easily dominated hands to their early opens"),
        ),
    ),
    "steal": Words(
        "Before anyone has raised",
        "raise~ first in from the cutoff, button or small blind",
        _tip(
            "steal~ a lot",
            "Fold the weakest offsuit hands that you open from late seats.",
            ("defend the blinds", MORE, "defend your blinds wider against their steals"),
            ("3-bet light", MORE, "3-bet those steals more often"),
        ),
        _tip(
            "steal~ too little",
            "Open more hands from the cutoff, button and small blind.",
            ("defend the blinds", LESS, "fold your weakest defends to their steals"),
        ),
    ),
    "isolate": Words(
        "Before anyone has raised",
        "raise~ after limpers",
        _tip(
            "raise~ limpers very wide",
            "Raise limpers with fewer weak hands, above all out of position.",
            ("3-bet light", MORE, "3-bet wider when they raise a limper"),
        ),
        _tip(
            "let~ limpers in",
            "Raise limpers with more of your playable hands.",
            ("answer isolation", LESS, "give way when they do raise a limper"),
        ),
    ),
    "limp_fold": Words(
        "Raised after limping",
        "fold~ to a raise after limping",
        _tip(
            "limp~ and then fold~",
            "Limp only with hands that can call a raise.",
            ("isolate", MORE, "raise their limps with weak hands too"),
        ),
        _tip(
            "limp~ and then stay~ in",
            "Fold more of your limps to a raise.",
            ("isolate larger", MORE, "raise their limps larger, with hands that make a strong top pair"),
        ),
    ),
    "fold_to_steal": Words(
        "Facing an open",
        "fold~ a blind to a steal",
        _tip(
            "give~ up the blinds",
            "Defend more hands against late opens, above all in the big blind.",
            ("open", MORE, "open wider from late seats when they are in the blinds"),
        ),
        _tip(
            "defend~ the blinds wide",
            "Fold more offsuit hands in the blinds, above all in the small blind.",
            ("open", LESS, "drop your weakest steals when they are in the blinds"),
            ("open larger", MORE, "size up when you open into their big blind"),
        ),
    ),
    "call_open": Words(
        "Facing an open",
        "call~ an open (steals aside)",
        _tip(
            "call~ opens wide",
            "Call fewer opens: 3-bet the best of those hands and fold the worst.",
            ("squeeze", MORE, "squeeze wider for value when they have called an open"),
        ),
        None,
    ),
    "three_bet": Words(
        "Facing an open",
        "3-bet~",
        _tip(
            "3-bet~ a lot",
            "Drop your weakest 3-bets.",
            ("answer 3-bets", MORE, "4-bet and call their 3-bets wider"),
            ("open", LESS, "open tighter in front of them"),
        ),
        _tip(
            "3-bet~ tight",
            "3-bet more hands, first strong broadways and suited aces.",
            ("answer 3-bets", LESS, "fold more to their 3-bets"),
            ("open", MORE, "open wider in front of them"),
        ),
    ),
    "fold_to_three_bet": Words(
        "Facing a 3-bet",
        "fold~ an open to a 3-bet",
        _tip(
            "over-fold~ to 3-bets",
            "Go on with more of your opens against a 3-bet, above all in position.",
            ("3-bet light", MORE, "3-bet their opens as a bluff more often"),
        ),
        _tip(
            "stay~ in against 3-bets",
            "Fold more dominated hands to a 3-bet, above all out of position.",
            ("3-bet for value", MORE, "3-bet them wider for value"),
            ("3-bet light", LESS, "drop your 3-bet bluffs"),
        ),
        "pfr",
    ),
    "four_bet_after_open": Words(
        "Facing a 3-bet",
        "4-bet~ after opening",
        _tip(
            "4-bet~ a lot",
            "Call 3-bets with some of the hands that you 4-bet, and bluff less.",
            ("answer 4-bets", MORE, "call and shove lighter against their 4-bets"),
            ("3-bet light", LESS, "drop the 3-bets that cannot stand one"),
        ),
        _tip(
            "4-bet~ tight",
            "4-bet more, with some suited aces as bluffs.",
            ("answer 4-bets", LESS, "fold all but the best hands to their 4-bets"),
        ),
        "pfr",
    ),
    "fold_to_four_bet": Words(
        "Facing a 4-bet",
        "fold~ a 3-bet to a 4-bet",
        _tip(
            "over-fold~ to 4-bets",
            "Go on with more hands against a 4-bet, or 3-bet fewer that cannot.",
            ("4-bet light", MORE, "4-bet them as a bluff, best with an ace or a king in your hand"),
        ),
        _tip(
            "stay~ in against 4-bets",
            "Fold more of your 3-bets to a 4-bet.",
            ("4-bet light", LESS, "4-bet them for value only"),
        ),
        "three_bet",
    ),
}

_RAISES_A_LOT = (
    ("{} thin value", LESS, "check more middling hands on the {}"),
    ("answer {} raises", MORE, "go on wider against their {} raises if the hands show bluffs"),
)
_SELDOM_RAISES = (
    ("answer {} raises", LESS, "fold your bluff-catchers to their {} raises"),
    ("{} thin value", MORE, "bet the {} thinner for value"),
)
_POSTFLOP = {
    "cbet": Words(
        "With the lead on the {}",
        "c-bet~ the {}",
        _tip(
            "c-bet~ the {} a lot",
            "Check more weak and middling hands on the {} when you have the lead.",
            ("answer {} c-bets", MORE, "call and raise their {} c-bets wider"),
        ),
        _tip(
            "c-bet~ the {} too little",
            "Keep betting on the {} with more bluffs and thinner value.",
            ("answer {} c-bets", LESS, "fold your weakest calls to their {} c-bets"),
        ),
        "pfr",
    ),
    "donk": Words(
        "Before the aggressor on the {}",
        "lead~ the {} into the aggressor",
        _tip(
            "lead~ the {} a lot",
            "Check to the aggressor on the {}, unless the board favours your range.",
            ("answer {} leads", MORE, "call and raise their {} leads wider"),
        ),
        None,
    ),
    "stab": Words(
        "When nobody has the lead on the {}",
        "bet~ the {} when nobody has the lead",
        _tip(
            "stab~ at the {}",
            "Give up more weak hands on the {} when nobody has the lead.",
            ("answer {} stabs", MORE, "check good hands to them on the {}, and call their stabs wider"),
        ),
        _tip(
            "let~ the {} check through",
            "Bet the {} more often when nobody has the lead, as a bluff and for thin value.",
            (
                "answer {} stabs",
                LESS,
                "believe their {} bets after a check, and bet your good hands yourself",
            ),
        ),
    ),
    "fold_to_cbet": Words(
        "Facing a {} bet",
        "fold~ to a {} c-bet",
        _tip(
            "over-fold~ to {} c-bets",
            "Go on with more hands against {} c-bets, above all small ones.",
            ("{} bluffs", MORE, "c-bet the {} with more bluffs"),
        ),
        _tip(
            "stay~ in against {} c-bets",
            "Fold your weakest calls to {} c-bets.",
            ("{} thin value", MORE, "c-bet the {} thinner for value"),
            ("{} bluffs", LESS, "bluff the {} less"),
        ),
        "vpip",
    ),
    "fold_to_bet": Words(
        "Facing a {} bet",
        "fold~ to a {} bet that is no c-bet",
        _tip(
            "give~ up on the {}",
            "Call more {} bets that are not c-bets, and check some good hands to make that easier.",
            ("{} bluffs", MORE, "bluff the {} more often when nobody has the lead"),
        ),
        _tip(
            "call~ too many {} bets",
            "Fold your weakest calls to {} bets that are not c-bets.",
            ("{} thin value", MORE, "bet the {} thinner for value"),
            ("{} bluffs", LESS, "bluff the {} less"),
        ),
        "vpip",
    ),
    "check_raise": Words(
        "Facing a {} bet",
        "check-raise~ the {}",
        _tip("check-raise~ the {} a lot", "Drop your weakest check-raises on the {}.", *_RAISES_A_LOT),
        _tip("seldom check-raise~ the {}", "Check-raise the {} more, with bluffs as well.", *_SELDOM_RAISES),
    ),
    "raise": Words(
        "Facing a {} bet",
        "raise~ a {} bet without having checked",
        _tip("raise~ the {} a lot", "Drop your weakest raises of {} bets.", *_RAISES_A_LOT),
        _tip("seldom raise~ the {}", "Raise {} bets more, with bluffs as well.", *_SELDOM_RAISES),
    ),
    "fold_to_raise": Words(
        "Facing a {} raise",
        "fold~ a {} bet to a raise",
        _tip(
            "over-fold~ to {} raises",
            "Go on with more hands when your {} bet is raised, or bet fewer that cannot.",
            ("{} bluff raises", MORE, "raise their {} bets as a bluff more often"),
        ),
        _tip(
            "stay~ in against {} raises",
            "Fold more when your {} bet is raised.",
            ("{} bluff raises", LESS, "raise their {} bets for value, and not as a bluff"),
        ),
    ),
}


# A river lead can be common and still be all value, so the sure gain is against the checks that it leaves.
_AGAINST_RIVER_LEADS = (
    Adjustment("river thin value", MORE, "bet the river thinner when they check"),
    Adjustment("answer river leads", MORE, "call their leads wider only if the hands show bluffs"),
)


def _on(street: str, words: Words) -> Words:
    def fill(tip: Tip) -> Tip:
        steps = (Adjustment(lever.format(street), way, text.format(street)) for lever, way, text in tip.steps)
        return Tip(tip.title.format(street), tip.fix.format(street), tuple(steps))

    spot, does, more, less, entry = words
    return Words(spot.format(street), does.format(street), fill(more), less and fill(less), entry)


WORDS = _PREFLOP | {
    f"{name}_{street}": _on(street, words)
    for street in ("flop", "turn", "river")
    for name, words in _POSTFLOP.items()
}
"""By the keys of ``STATS``, in the order of play."""
WORDS["donk_river"] = WORDS["donk_river"]._replace(
    more=WORDS["donk_river"].more._replace(steps=_AGAINST_RIVER_LEADS)
)


def said_of(text: str, pronoun: str = "") -> str:
    """Begin a sentence with ``You`` or ``They``, or for one opponent with the verb."""
    return f"{pronoun} {text.replace('~', '')}" if pronoun else capitalised(text.replace("~", "s"))


def worth_text(bb_per_100: float) -> str:
    return f"about {bb_per_100:.1f} bb/100" if bb_per_100 >= _LEAST_SHOWN else "under 0.1 bb/100"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
