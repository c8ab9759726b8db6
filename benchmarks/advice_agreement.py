"""Does sound advice agree with PokerBench's solver? python benchmarks/advice_agreement.py DATA [--quick]

It takes all spots before the flop and a seeded 1,000 after it. Nothing is fitted or tuned on them. The answer
is that of ``advise --trust 0``; the values against the read, which do not change it, are not worked out.
"""

import argparse
import json
import lzma
import random
from collections import defaultdict
from pathlib import Path

import numpy as np

from tellwise.analysis.advice.planning import Planning
from tellwise.analysis.spots.spot import Spot
from tellwise.cards.combos import COMBO_INDEX
from tellwise.features.history import History
from tellwise.formats.phh import parse_spot
from tellwise.game.play import CALL, FOLD, RAISE
from tellwise.models.model import Model

CHOICES = {"fold": FOLD, "check": CALL, "call": CALL, "bet": RAISE, "raise": RAISE}
SAMPLE, SEED = 1000, 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("--streets", default="preflop,flop,turn,river")
    arguments = parser.parse_args()
    with lzma.open(arguments.data / "pokerbench-half.jsonl.xz", "rt") as file:
        rows = [json.loads(line) for line in file]
    later = random.Random(SEED).sample([row for row in rows if row["street"] != "preflop"], SAMPLE)
    rows = [row for row in rows if row["street"] == "preflop"] + later
    agreed, model = defaultdict(list), Model.bundled()
    for row in sorted(rows, key=lambda row: row["spot"]):  # so that spots share their earlier streets
        if row["street"] in arguments.streets.split(","):
            spot = Spot.of(parse_spot(row["spot"]), History(), model)
            planning = Planning(spot, cards=row["cards"], quick=arguments.quick)
            plays, combo = planning.sound.plays, COMBO_INDEX[planning.question.cards]
            advised = np.bincount(
                [play.choice for play in plays], planning.sound.frequencies[:, combo]
            ).argmax()
            both = np.array([advised, spot.node.strategy.choices[combo].argmax()]) == CHOICES[row["answer"]]
            for group in {row["street"], "preflop" if row["street"] == "preflop" else "after the flop"}:
                agreed[group].append(both)
            if sum(map(len, agreed.values())) % 100 == 0:
                show(agreed)
    show(agreed)


def show(agreed: dict[str, list[np.ndarray]]) -> None:
    print("spots, the advice, the model's likeliest action:")
    for group, each in sorted(agreed.items()):
        advice, model = np.mean(each, axis=0)
        error = 1.96 * np.sqrt(advice * (1 - advice) / len(each))
        print(f"  {group:15} {len(each):5} {advice:.1%} ±{error:.1%} {model:.1%}", flush=True)


if __name__ == "__main__":
    main()
