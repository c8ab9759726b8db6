import pytest

from tellwise.analysis.players.common_spots import common_spots
from tellwise.game.hand import Structure
from tellwise.game.table import Table
from tellwise.library.library import Library
from tellwise.play.simulated import simulated_hands
from tests.library.histories import store


def test_the_spots_follow_the_player_and_the_position(tmp_path):
    library = Library(tmp_path)
    library.add(simulated_hands(900))
    nit, maniac = (
        {spot.title: spot for spot in common_spots(library, name)} for name in ("Sim Nit", "Sim Maniac")
    )
    early, late = "First in, under the gun", "First in, on the button"
    assert nit[early].prediction.raise_ < nit[late].prediction.raise_ < nit[late].pool_prediction.raise_
    assert maniac[early].prediction.raise_ > maniac[early].pool_prediction.raise_


@pytest.mark.parametrize("structure", Structure)
@pytest.mark.parametrize(("seats", "spots"), [(2, 10), (3, 12), (9, 18)])
def test_every_table_gets_the_spots_that_it_has(tmp_path, structure, seats, spots):
    table = Table.deal([200] * seats, small_blind=1, big_blind=2, structure=structure)
    while table.actor is not None:
        table.fold()
    library = Library(tmp_path)
    store(library, [table.finish([()] * seats, [()])])
    found = common_spots(library, None)
    assert len(found) == spots
    assert all(spot.prediction.seat == spot.seat and spot.hand.structure == structure for spot in found)
