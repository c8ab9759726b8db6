"""The arena's published table: adaptive and static against each sparring partner, then the other matches.

pip install rlcard; python benchmarks/arena.py [nolimit] [limit] [--scale 1] [--jobs N]
"""

import argparse

import numpy as np

from tellwise.cards.card import CARD_NAMES
from tellwise.play.arena import Match, per_100, play_match
from tellwise.play.bot import Decision, View

SEED = 1
# More hands go where results vary more.
HANDS = {
    "nolimit": {"station": 2000, "maniac": 4000, "nit": 1000, "fit-or-fold": 2000, "rules": 3000},
    "limit": {"station": 1000, "maniac": 2000, "nit": 1000, "fit-or-fold": 1000, "rules": 1000},
}
TABLE_HANDS = 3000


class RLCardRules:
    """RLCard's fixed-limit rule agent, asked through its own interface."""

    def __init__(self) -> None:
        from rlcard.models.limitholdem_rule_models import LimitholdemRuleAgentV1

        self._agent = LimitholdemRuleAgentV1()

    def act(self, view: View) -> Decision:
        hand, board = (
            [CARD_NAMES[card][::-1].upper() for card in cards] for cards in (view.cards, view.board)
        )
        legal = ["fold", "call" if view.call_price else "check"] + ["raise"] * (view.raise_bounds is not None)
        action = self._agent.step(
            {"raw_legal_actions": legal, "raw_obs": {"hand": hand, "public_cards": board}}
        )
        return view.fold() if action == "fold" else view.raise_pot(1) if action == "raise" else view.call()


def cell(by_deal: np.ndarray) -> str:
    mean, (_, high) = per_100(by_deal)
    return f"{mean:+.0f} ±{high - mean:.0f}"


def run(game: str, scale: float, jobs: int) -> None:
    def play(bots: list, hands: int) -> Match:
        return play_match(bots, game=game, hands=round(hands * scale), seed=SEED, jobs=jobs)

    print(f"\n| {game} | hands | adaptive | static | difference | tree |\n|---|--:|--:|--:|--:|--:|")
    rows = []
    for rival, hands in HANDS[game].items():
        adaptive, static, tree = (
            play([bot, rival], hands).by_deal[:, 0] for bot in ("adaptive", "static", "tree")
        )
        rows.append((adaptive, static, adaptive - static, tree))
        print(f"| `{rival}` | {2 * len(adaptive):,} | {' | '.join(map(cell, rows[-1]))} |", flush=True)
    # The matches share their first deals, so the mean of the five is summed deal by deal.
    longest = max(len(row[0]) for row in rows)
    means = [
        np.mean(
            [
                np.pad(each - each.mean(), (0, longest - len(each))) * longest / len(each) + each.mean()
                for each in column
            ],
            axis=0,
        )
        for column in zip(*rows, strict=True)
    ]
    print(f"| mean of the five | | {' | '.join(map(cell, means))} |\n", flush=True)
    table = play(["adaptive", *HANDS[game]], TABLE_HANDS)
    seats = (f"{seat.bot} {cell(table.by_deal[:, index])}" for index, seat in enumerate(table.seats))
    print(f"six seats, {table.hands:,} hands: {', '.join(seats)}", flush=True)
    if game == "nolimit":  # the closest match again, longer and on other deals
        match = play_match(["adaptive", "rules"], hands=round(8000 * scale), seed=SEED + 1, jobs=jobs)
        print(f"adaptive against rules again, {match.hands:,} hands: {cell(match.by_deal[:, 0])}")
    else:
        match = play(["adaptive", RLCardRules], 1000)
        print(f"adaptive against RLCard's rule agent, {match.hands:,} hands: {cell(match.by_deal[:, 0])}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=list(HANDS))
    parser.add_argument("--scale", type=float, default=1, help="multiplies the number of hands")
    parser.add_argument("--jobs", type=int, default=1)
    given = parser.parse_args()
    if not set(given.games) <= set(HANDS):
        parser.error(f"the games are {' and '.join(HANDS)}")
    for name in given.games:
        run(name, given.scale, given.jobs)
