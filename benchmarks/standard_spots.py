"""Sixty spots on which strong players agree: python benchmarks/standard_spots.py DATA [--quick]

Six seats, 100 big blinds, no rake. The answers are model-labelled, and were written before any was run. Each
spot is advised at the default trust against strangers, and against the most-met players of ``ipoker-2022``.
Then come the whole range's frequencies against strangers.
"""

import argparse
from collections.abc import Callable

from public_sets import add_arguments, open_set

from tellwise.analysis.advice.advise import advice_from
from tellwise.analysis.advice.planning import Planning
from tellwise.analysis.spots.lookup import find_spot
from tellwise.analysis.spots.spot import Spot
from tellwise.analysis.spots.what_if import what_if
from tellwise.cards.card import parse_cards
from tellwise.features.history import History
from tellwise.game.hand import Hand
from tellwise.game.table import Table
from tellwise.models.model import Model

BUTTON_OPENS = "f f f r2.5 f"
SINGLE_RAISED = f"{BUTTON_OPENS} c"
EARLY_RAISED = "r2.5 f f f f c"
THREE_BET = "f f f r2.5 r11 f c"
THREE_WAY = "f f r2.5 c f c"
BARRELLED = f"{SINGLE_RAISED} c r1.8 c c r6.5"

# A line, a board, and the right choices with each hand: f folds, c checks or calls, r bets or raises.
SPOTS = {
    ("", ""): {"AsAh": "r", "AsKd": "r", "KsQs": "r", "7s2d": "f", "Kd8c": "f"},
    ("f f f", ""): {"As5d": "r", "7s6s": "r", "3s3d": "r", "9c3d": "f"},
    ("r2.5", ""): {"KsKd": "r", "Kd9c": "f", "Ad7c": "f"},
    ("r2.5 f f f f", ""): {"7s7d": "c", "Qd6c": "f"},
    (BUTTON_OPENS, ""): {"7s2d": "f", "QsQd": "r", "9s7s": "cr", "KdTc": "cr"},
    ("r2.5 r7.5 f f f f", ""): {"AsAd": "r", "Kd9c": "f", "JsJd": "cr", "AdTc": "f"},
    ("c f f", ""): {"AsQd": "r", "8c3d": "f"},
    ("f f f r2.5 r11 f r24 r100", ""): {"KsKd": "c", "As5s": "f"},
    (f"{SINGLE_RAISED} c r1.8", "Ks7d2c"): {
        "9h3h": "f",
        "Jh8c": "f",
        "5h4h": "f",
        "KdTh": "cr",
        "7h6h": "cr",
    },
    (f"{EARLY_RAISED} c", "AsKd5c"): {"AhKh": "r", "5s5h": "r"},
    (f"{THREE_BET} r7.5", "Kh7d5s"): {"KsQs": "c", "7s7h": "cr"},
    (f"{SINGLE_RAISED} c r4", "Jh9h4c"): {"AhTh": "cr", "4s4d": "r", "Ks6d": "f"},
    (f"{THREE_WAY} c r4 r13", "QsJs8d"): {"Th9h": "cr", "5c5h": "f"},
    (BARRELLED, "Ks7d2c9h"): {"KdJh": "c", "9s7s": "cr", "4s4h": "f", "Ah5h": "f"},
    (f"{SINGLE_RAISED} c r1.8 c c", "Ks7d2c4h"): {"AhKh": "r", "7s7h": "r", "Ah7h": "c"},
    (f"{BARRELLED} c c", "Ks7d2c9h3s"): {"9s9d": "r", "AhKd": "r", "Td9d": "c"},
    (f"{BARRELLED} c c r17", "Ks7d2c9h3s"): {"Kh9d": "cr", "Th8h": "fr"},
    (f"{SINGLE_RAISED} c c c c r4", "Jh8h3c2hTd"): {"Ah5h": "r", "5s4s": "f", "KsJd": "c"},
    (f"{SINGLE_RAISED} c r1.8 c c r6.5 c c r15 r88.2", "Qh9h4c2s6h"): {"AhKh": "cr"},
    ("f f r2.5 c f", ""): {"AsKs": "r", "Jd4c": "f"},
    (f"{THREE_BET} r7.5 c r22", "Kh7d5s2c"): {"AsKd": "cr", "Tc9c": "f"},
}
# A line, a board, and the share of its range with which a strong player raises there.
FREQUENCIES = {
    "open under the gun": ("", "", 0.14, 0.21),
    "open the cutoff": ("f f", "", 0.24, 0.33),
    "open the button": ("f f f", "", 0.38, 0.52),
    "3-bet the button against the cutoff": ("f f r2.5", "", 0.08, 0.16),
    "3-bet the big blind against the button": (BUTTON_OPENS, "", 0.10, 0.17),
    "check-raise K72": (f"{SINGLE_RAISED} c r1.8", "Ks7d2c", 0.06, 0.20),
    "check-raise J94": (f"{SINGLE_RAISED} c r4", "Jh9h4c", 0.04, 0.16),
}


def hand_of(line: str, board: str, names: list[str] | None = None) -> Hand:
    table = Table.deal([10_000] * 6, small_blind=50, big_blind=100, names=names)
    return what_if(table.spot(), line=line.split(), hero=0, cards=(), board=board)


def run(title: str, spot_for: Callable[[int, str, str], Spot], quick: bool) -> None:
    passed = 0
    for number, ((line, board), hands) in enumerate(SPOTS.items()):
        planning = Planning(spot_for(number, line, board), quick=quick)
        for cards, right in hands.items():
            advice = advice_from(planning, cards=parse_cards(cards))
            choice = {"fold": "f", "check": "c", "call": "c"}.get(advice.options[advice.best].action, "r")
            passed += choice in right
            if choice not in right:
                print(f"  {cards} after {line!r} on {board or 'no board'}: {choice}, not {right}", flush=True)
    print(f"{title}: {passed} of {sum(map(len, SPOTS.values()))}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    parser.add_argument("--quick", action="store_true")
    arguments = parser.parse_args()
    library = open_set("ipoker-2022", arguments)
    regulars = [each.player.name for each in library.players() if not each.hero][:20]

    def stranger(_number: int, line: str, board: str) -> Spot:
        return Spot.of(hand_of(line, board), History(), Model.bundled())

    def regular(number: int, line: str, board: str) -> Spot:
        return find_spot(library, hand_of(line, board, [regulars[(number + seat) % 20] for seat in range(6)]))

    run("against strangers", stranger, arguments.quick)
    run("against regulars", regular, arguments.quick)
    for name, (line, board, low, high) in FREQUENCIES.items():
        plan = Planning(stranger(0, line, board), quick=arguments.quick).plan()
        share = sum(each.frequency for each in plan.actions if each.action == "raise")
        print(
            f"{name}: {share:.1%}, {'within' if low <= share <= high else 'OUTSIDE'} {low:.0%} to {high:.0%}"
        )


if __name__ == "__main__":
    main()
