import dataclasses

import pytest

from tellwise.errors import InputError, NotFoundError
from tellwise.game.hand import Player
from tellwise.library.library import segments_of
from tests.library import histories
from tests.library.histories import START, ids, played, with_seats


def between(number, site, *names, anonymous=False):
    hand = next(hand for seed in range(99) if len((hand := played(seed)).seats) == len(names))
    hand = with_seats(
        hand,
        name=lambda index, seat: names[index],
        hero=lambda index, seat: names[index] == "Me",
        anonymous=lambda index, seat: anonymous,
    )
    return dataclasses.replace(hand, site=site, hand_id=str(number))


@pytest.fixture
def library(library):
    library.add(
        [
            between(1, "north", "Me", "Marmot"),
            between(2, "north", "Me", "Marmot"),
            between(3, "north", "Me", "a:b"),
            between(4, "south", "Marmot", "Lynx @ x1"),
            between(5, "south", "Marmot", "Lynx @ x2"),
            between(6, "south", "Marmot", "Dealer", anonymous=True),
        ]
    )
    return library


def counts(library, **options):
    return [(each.player.site, each.player.name, each.hands) for each in library.players(**options)]


def test_a_player_is_a_site_and_a_name_and_never_an_anonymous_seat(library):
    assert counts(library, min_hands=2) == [
        ("north", "Me", 3),
        ("north", "Marmot", 2),
        ("south", "Marmot", 2),
    ]
    assert counts(library, site="south", search="MAR") == [("south", "Marmot", 2)]
    assert ids(library, player="south:Marmot") == ["4", "5"]
    [me] = [each for each in library.players() if each.hero]
    assert me.player.name == "Me" and me.last_seen >= START
    with pytest.raises(NotFoundError):
        library.player("Dealer")


def test_names_are_found_as_people_type_them(library):
    assert library.player("ME") == Player("north", "Me")
    assert library.player("a:b") == library.player("north:a:b") == Player("north", "a:b")
    with pytest.raises(NotFoundError, match="Write it as north:Marmot"):
        library.player("Marmot")
    with pytest.raises(NotFoundError, match=r"Lynx @ x1.*Lynx @ x2"):
        library.player("lynx")
    with pytest.raises(NotFoundError, match="Did you mean Marmot"):
        library.player("Marmto")


def test_a_merge_holds_everywhere_and_a_split_undoes_it(library):
    before = counts(library), list(library.hands()), segments_of(library)[0].fingerprint
    lynx = library.merge_players("Lynx @ x1", "Lynx @ x2")
    library.merge_players(lynx, "a:b")
    assert library.player("lynx") == library.player("a:b") == lynx
    assert ("south", "Lynx @ x1", 3) in counts(library)
    assert ids(library, player="a:b") == ["3", "4", "5"]
    assert library.hand("3").seats[1].name == "Lynx @ x1"
    assert segments_of(library)[0].fingerprint != before[2]

    library.split_player("a:b")
    assert ids(library, player=lynx) == ["4", "5"]
    library.split_player(lynx)
    assert (counts(library), list(library.hands()), segments_of(library)[0].fingerprint) == before


def test_merging_merged_players_leaves_no_chain(library):
    library.merge_players("Lynx @ x1", "Lynx @ x2")
    library.merge_players("a:b", "Lynx @ x2")
    assert {alias.name: to.name for alias, to in library.aliases().items()} == {
        "Lynx @ x1": "a:b",
        "Lynx @ x2": "a:b",
    }


def test_separating_a_name_gives_it_back_the_names_that_it_brought(library):
    library.merge_players("Lynx @ x1", "Lynx @ x2")
    before = library.aliases()
    library.merge_players("a:b", "Lynx @ x1")
    assert [each.player.name for each in library.players(search="LYNX @ x2")] == ["a:b"]
    library.split_player("Lynx @ x1")
    assert library.aliases() == before


def test_a_merged_name_can_become_the_one_that_stands_for_all(library):
    library.merge_players("Lynx @ x1", "Lynx @ x2")
    library.merge_players("a:b", "Lynx @ x1")
    library.merge_players("Lynx @ x2", "a:b")
    assert {alias.name: to.name for alias, to in library.aliases().items()} == dict.fromkeys(
        ("a:b", "Lynx @ x1"), "Lynx @ x2"
    )


def test_an_import_warns_of_merged_names_that_meet(library, tmp_path):
    library.import_paths(
        histories.write(tmp_path / "a.txt", 1, histories.text(2, names=histories.NAMES[3:6]))
    )
    library.merge_players("Aardvark", "Dugong")
    met = histories.write(tmp_path / "b.txt", histories.text(33, names=("Aardvark", "Dugong", "Fossa")))
    [warning] = library.import_paths(met).warnings
    assert "Aardvark and Dugong are merged, but both play in hand 33" in warning


def test_an_alias_leaves_the_fingerprints_of_other_segments_alone(library, small_parts):
    library.add([played(number) for number in range(100, 130)])
    before = [segment.fingerprint for segment in segments_of(library)]
    library.merge_players("north:Marmot", "south:Marmot")
    same = [segment.fingerprint in before for segment in segments_of(library)]
    assert same == [False, True, True, True]


def test_names_that_share_a_nickname_or_an_id_are_suggested_unless_they_met(library):
    library.add([between(7, "south", "Cat @ x2", "Vole @ y1"), between(8, "south", "Vole @ y1", "Vole @ y2")])
    [group] = library.likely_aliases()
    assert [player.name for player in group] == ["Cat @ x2", "Lynx @ x1", "Lynx @ x2"]
    library.merge_players(*group)
    assert library.likely_aliases() == []


def test_a_name_that_is_not_valid_unicode_can_be_stored_and_found(library):
    library.add([between(7, "north", "Me", "odd\udcff")])
    assert ids(library, player="odd\udcff") == ["7"]


def test_senseless_merges_and_splits_are_refused(library):
    with pytest.raises(InputError, match="both play in hand 1"):
        library.merge_players("Me", "north:Marmot")
    with pytest.raises(InputError, match="someone other"):
        library.merge_players("Me", "me")
    with pytest.raises(InputError, match="not merged"):
        library.split_player("Me")
    assert not library.aliases()
