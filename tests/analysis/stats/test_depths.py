import dataclasses

from tellwise import Library, StatFilter, player_stats
from tellwise.analysis.stats.depths import stats_by_depth
from tests.analysis.stats.scripted import scripted


def test_each_hand_is_at_one_depth(tmp_path):
    library = Library(tmp_path)
    lines = {10: "f f f r10 f f", 20: "f f f r20 f f", 21: "f f f r5 f f", 30: "f f f f f", 200: "f f f f f"}
    library.add(
        dataclasses.replace(scripted(line, stacks=[200] * 5 + [stack]), hand_id=str(stack))
        for stack, line in lines.items()
    )
    depths = stats_by_depth(library, "btn")
    shoves = [(each.label, each.stats.hands, each.stats.stats["open_shove"].count) for each in depths]
    assert shoves == [("up to 10", 2, 2), ("10 to 15", 2, 0), ("over 80", 1, 0)]
    assert sum(each.stats.hands for each in depths) == player_stats(library, "btn").hands
    assert [
        each.stats.hands for each in stats_by_depth(library, "btn", where=StatFilter(stack_bb=(8, 12)))
    ] == [1, 1]
