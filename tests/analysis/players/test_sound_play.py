import polars as pl
import pytest

from scripts.build_sound_rates import KEYS, rates_at
from tellwise.analysis.players.sound_play import RATES_FILE
from tellwise.analysis.players.tendencies import tendencies
from tellwise.game.payoff import NO_RAKE
from tellwise.library.library import Library
from tests.analysis.stats.scripted import scripted


def test_the_bundled_rates_are_the_solvers():
    bundled = pl.read_parquet(RATES_FILE).filter("antes", depth=25)
    for row in [*rates_at(2, 25, True, NO_RAKE), *rates_at(4, 25, True, NO_RAKE)]:
        kept = bundled.filter(players=row["players"], position=row["position"]).row(0, named=True)
        assert {key: kept[key] for key in KEYS[:3]} == pytest.approx(
            {key: row[key] for key in KEYS[:3]}, abs=0.03
        )


@pytest.mark.parametrize(("stack", "leak"), [(24, False), (400, True)])
def test_limping_half_the_hands_heads_up_is_a_leak_only_where_sound_play_does_not(tmp_path, stack, leak):
    table = {"names": ("bb", "btn"), "stacks": [stack] * 2, "tournament": not leak}
    library = Library(tmp_path)
    library.add([scripted(line, **table) for line in ["c c c c c c c c"] * 110 + ["r4 f"] * 60 + ["f"] * 30])
    found = tendencies(library, "btn", against="sound")
    assert found.baselines[0] == "sound play"
    assert (
        any(each.key == "limp" and each.more for note in found.found for each in (note, *note.also)) == leak
    )
