"""Whether a review's total is what a player really loses to sound play.

python benchmarks/review_matches.py FOLDER [--play-only] [--rough]

Three styles each play the sound bot `plan:0` heads-up, with no rake, and both seats are reviewed. Lengths and
the seed were fixed beforehand. The matches are kept in FOLDER, so a second run only reviews them.
"""

import argparse
import json
import tempfile
from pathlib import Path

from tellwise.analysis.review import judging
from tellwise.analysis.review.review import review
from tellwise.library.library import Library
from tellwise.play.arena import play_match

SEED = 28
SOUND = "plan:0"
HANDS = {"nit": 600, "fit-or-fold": 400, "station": 120}


def played(bot: str, folder: Path) -> tuple[Path, float, float]:
    """Return the match's hands, what the bot lost in bb/100, and the margin of that."""
    hands, score = (folder / f"{bot}.{kind}" for kind in ("phhs", "json"))
    if not score.exists():
        seat = play_match([bot, SOUND], hands=HANDS[bot], seed=SEED, out=hands).seats[0]
        score.write_text(json.dumps([-seat.bb_per_100, seat.ci95[1] - seat.bb_per_100]))
    return hands, *json.loads(score.read_text())


def reviewed(bot: str, hands: Path) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        library = Library(folder)
        library.import_paths([hands])
        found = [review(library, name, last=None, trust=0) for name in (bot, SOUND)]
    return [f"{each.loss_bb_per_100:.1f} ±{each.margin_bb_per_100:.1f}" for each in found]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--play-only", action="store_true")
    parser.add_argument("--rough", action="store_true", help="confirm nothing by full plans, to save time")
    given = parser.parse_args()
    judging.CONFIRMED *= not given.rough
    given.folder.mkdir(parents=True, exist_ok=True)
    print("| bot | hands | lost in the match | by review | the sound bot, by review |\n|---|--:|--:|--:|--:|")
    for bot, count in HANDS.items():
        hands, lost, margin = played(bot, given.folder)
        totals = "" if given.play_only else " | ".join(reviewed(bot, hands))
        print(f"| `{bot}` | {count} | {lost:.0f} ±{margin:.0f} | {totals} |", flush=True)
