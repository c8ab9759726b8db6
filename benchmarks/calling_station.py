"""How often the demo's calling station folds to a bet after the flop, and what the bundled model expects.

Usage: python benchmarks/calling_station.py
"""

from tellwise.features.decisions import describe
from tellwise.features.history import History
from tellwise.game.batch import HandBatch
from tellwise.game.hand import Street
from tellwise.game.play import FOLD
from tellwise.models.model import Model, forecast_all
from tellwise.play.simulated import simulated_hands

STATION, HANDS = "Sim Station", 3000


def main() -> None:
    batch = HandBatch.of(simulated_hands(HANDS))
    decisions = describe(batch, History())
    rows, station = decisions.rows, [player.name for player in batch.players].index(STATION)
    own = batch.seats["player"][rows["seat"]] == station
    bets = own & rows["facing"] & (rows["street"] > Street.PREFLOP)
    folded = (rows["choice"][bets] == FOLD).mean()
    expected = forecast_all(Model.bundled(), decisions)["triple"][bets, FOLD].mean()
    print(f"{STATION} folds to {folded:.0%} of {bets.sum():,} bets; the model expects {expected:.0%}")


if __name__ == "__main__":
    main()
