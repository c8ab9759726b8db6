import io
import zipfile

import numpy as np
import polars as pl
import pytest

from tellwise.analysis.spots.lookup import find_spot
from tellwise.analysis.stats.groups import find_group, player_groups, player_labels, set_labels
from tellwise.analysis.stats.history import stat_hands
from tellwise.analysis.stats.player_kinds import kinds_of
from tellwise.analysis.stats.summary import player_stats
from tellwise.errors import InputError, NotFoundError
from tellwise.game.hand import Player
from tellwise.game.table import Table
from tellwise.library.backup import write_backup
from tellwise.library.filter import StatFilter
from tellwise.library.library import Library
from tests.analysis.stats.scripted import scripted, with_seat

NAMES = ("me", "Ann", "Bob", "Cy", "Limper", "Caller")


@pytest.fixture(scope="module")
def hands():
    """Seats go round. Under the gun the first four raise, and the other two limp from any seat."""
    played = []
    for number in range(120):
        names = NAMES[number % 6 :] + NAMES[: number % 6]
        loose = [name in NAMES[4:] for name in names]
        if loose[2]:
            before_flop = ["c" if each else "f" for each in (*loose[2:], loose[0])] + ["c"]
        else:
            before_flop = ["r6"] + ["c" if each else "f" for each in (*loose[3:], *loose[:2])]
        left = sum(move != "f" for move in before_flop)
        line = " ".join([*before_flop, "r10", *["f"] * (left - 1)])
        played.append(with_seat(scripted(line, names=names), "me", hero=True))
    return played


@pytest.fixture
def library(tmp_path, hands):
    library = Library(tmp_path / "library")
    library.add(hands)
    return library


def names(library, group, **where):
    return sorted(each.name for each in find_group(library, group, where=StatFilter(**where)).members)


def test_players_are_grouped_by_style_and_the_user_is_in_no_group(library):
    assert names(library, "Regs") == ["Ann", "Bob", "Cy"]
    assert names(library, "group: Recreational") == ["Caller", "Limper"]
    assert names(library, "winners") == []
    assert "me" not in names(library, "pool")
    assert names(library, "regulars", positions=("UTG",)) == ["Ann", "Bob", "Cy"]
    assert names(library, "regulars", site="other") == []
    with pytest.raises(NotFoundError, match="There are: pool, regulars"):
        find_group(library, "sharks")


def test_a_group_counts_its_members_hands_and_can_be_the_baseline(library):
    group = find_group(library, "recreational")
    limps = [player_stats(library, name).stats["limp"] for name in ("Limper", "Caller")]
    together = player_stats(library, group, against="regulars").stats["limp"]
    assert (together.count, together.chances) == (sum(s.count for s in limps), sum(s.chances for s in limps))
    assert together.pool == 0
    assert len(stat_hands(library, group, "limp", counted=True, limit=1000)) == together.count
    set_labels(library, "Limper", "solo")
    assert player_stats(library, "Limper", against="solo").stats["limp"].pool is None


def test_labels_make_groups_and_overrule_the_hands(library):
    assert set_labels(library, "ann", " Tilts ;#Friday,tilts, REC") == ("tilts", "friday", "recreational")
    set_labels(library, "Limper", ["winner", "Friday"])
    assert [group.name for group in player_groups(library)][4:] == ["friday", "tilts"]
    assert names(library, "FRIDAY") == ["Ann", "Limper"]
    assert names(library, "regulars") == ["Bob", "Cy", "Limper"]
    assert names(library, "recreational") == ["Ann", "Caller"]
    assert names(library, "winners") == ["Limper"]
    for refused in ("pool", "reg, rec", "x" * 41):
        with pytest.raises(InputError):
            set_labels(library, "Ann", refused)
    write_backup(library.path, backup := io.BytesIO())
    assert b"tilts" in zipfile.ZipFile(backup).read("labels.json")


def test_labels_outlast_a_merge_and_a_split(library):
    library.add([scripted("f", names=("Ann2", "Stranger"))])
    set_labels(library, "Ann2", "old")
    library.merge_players("Ann", "Ann2")
    set_labels(library, "Ann", "old, new")
    library.split_player("Ann2")
    assert player_labels(library) == {Player("test", "Ann"): ("new",), Player("test", "Ann2"): ("old",)}


def test_a_group_takes_a_seat(library):
    def limps(name):
        table = Table.deal([200] * 6, small_blind=1, big_blind=2, names=["a", "b", name, "d", "e", "f"])
        return find_spot(library, table.spot()).predict().call

    assert limps("Group:Recreational") > 0.5 > 0.2 > limps("group:regulars")
    with pytest.raises(NotFoundError, match="no winners"):
        limps("group:winners")


def test_luck_makes_no_winner_and_a_winning_style_does():
    rng, size, hands = np.random.default_rng(0), 400, 2000.0
    passive = np.arange(size) % 2 == 1
    won = np.where(passive, -0.06, 0.04) * hands + rng.normal(0, 9 * hands**0.5, size)
    rates = {"players": 6, "vpip": 0.25, "pfr": np.where(passive, 0.14, 0.21), "squared": 81}
    rates |= {"limp": 0.01, "three_bet": 0.08, "afq": 0.4, "adjusted": won / hands}
    columns = {f"{key}_count": np.broadcast_to(rate * hands, size) for key, rate in rates.items()}
    kinds = kinds_of(pl.DataFrame(columns | {f"{key}_chances": np.full(size, hands) for key in rates}))
    winner = kinds["winner"].to_numpy()
    assert kinds["regular"].all()
    assert (won[passive] > 0).mean() > 0.3 > 0.02 > winner[passive].mean()
    assert winner[~passive].mean() > 0.9
