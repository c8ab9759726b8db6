"""What a drill's spot costs to prepare, how long the next one keeps a user waiting, and how its grades hold.

python benchmarks/drills.py DATA_FOLDER [--spots 2]

Each option of each spot is graded as the drill does, and again from ``advise``.
"""

import argparse
import statistics
import time
from collections import Counter

from fastapi.testclient import TestClient
from public_sets import add_arguments, open_set

from tellwise import Drill, Library, LineQuestion, advise
from tellwise.analysis.review.grader import grade
from tellwise.library.questions.question import fields_of
from tellwise.web.drills.desk import AHEAD
from tellwise.web.server import create_app

QUESTIONS = {
    "preflop": LineQuestion(preflop="opp raise", opponents="one"),
    "flop": LineQuestion(flop="…, opp bet", pot="single-raised", opponents="one"),
    "turn": LineQuestion(street="turn", pot="single-raised", opponents="one"),
    "river": LineQuestion(river="…, opp bet", pot="single-raised", opponents="one"),
}


def grades(library: Library, opponent: str, spots: int) -> None:
    for name, question in QUESTIONS.items():
        drill, seconds, counts = Drill(library, question, against=opponent, seed=0), [], Counter[str]()
        gap = 0.0
        for _ in range(spots):
            start = time.process_time()
            spot = drill.deal()
            seconds.append(time.process_time() - start)
            assert spot
            advice = advise(library, spot.hand)
            for index in range(len(advice.options)):
                own, other = grade(spot.advice, index), grade(advice, index)
                counts.update(options=1, same=own.verdict == other.verdict)
                gap = max(gap, abs(own.loss_bb - other.loss_bb))
        print(
            f"{name:8} {statistics.median(seconds):.1f} CPU s a spot. {counts['same']} of "
            f"{counts['options']} options have the grade of advise; losses differ by {gap:.3f} bb"
        )


def waiting(library: Library, opponent: str) -> None:
    query = fields_of(QUESTIONS["preflop"]) | {"name": opponent}
    with TestClient(create_app(library), base_url="http://localhost") as client:
        client.get("/drill/next", params=query)
        seconds = []
        for _ in range(AHEAD):
            settle()
            start = time.perf_counter()
            assert "What do you do?" in client.get("/drill", params=query).text
            seconds.append(time.perf_counter() - start)
    print(f"From Next to the page, by the clock: {1000 * statistics.median(seconds):.0f} ms")


def settle() -> None:
    """Think for as long as spots are being prepared."""
    while True:
        start = time.process_time()
        time.sleep(1)
        if time.process_time() - start < 0.01:
            return


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    parser.add_argument("--spots", type=int, default=2, help="for each street")
    arguments = parser.parse_args()
    library = open_set("pokerstars-2021", arguments)
    opponent = next(each.player.name for each in library.players() if not each.hero)
    grades(library, opponent, arguments.spots)
    waiting(library, opponent)


if __name__ == "__main__":
    main()
