import dataclasses
import random
import shutil
from datetime import timedelta

import polars as pl
import pytest

from tellwise.errors import IllegalActionError, InputError, NotFoundError
from tellwise.library import replayed, writer
from tellwise.library.library import Library, batches_of, position_of, segments_of
from tests.library.histories import START, ids, played, store, with_seats


@pytest.fixture(scope="module")
def hands():
    return [played(number, site="other" if number % 5 == 0 else "simulated") for number in range(60)]


def test_a_new_library_is_empty_and_reading_it_makes_no_folder(library):
    assert not (len(library) or list(library.hands()) or library.players() or library.check().problems)
    assert not library.path.exists()
    assert Library().path.name == "default-library"


@pytest.mark.parametrize("seed", range(3))
def test_hands_come_back_whole_and_in_order_however_they_went_in(library, hands, small_parts, seed):
    shuffled = random.Random(seed).sample(hands, len(hands))
    added = [library.add(shuffled[start : start + 9]) for start in range(0, 60, 7)]
    assert sum(added) == 60 and list(library.hands()) == hands
    assert all(5 <= len(segment) <= 10 for segment in segments_of(library)[:-1])


def test_without_a_time_the_numbers_in_the_id_decide(library, small_parts):
    names = [f"{session}/{hand}" for session in ("9", "9b", "10") for hand in (1, 2, 10, 11, 100)]
    library.add([played(0)])
    for share in (names[::-2], names[1::2]):
        library.add([played(1, hand_id=name, time=None) for name in share])
    assert ids(library) == [*names, "0"]
    assert ids(library, until=START + timedelta(days=1)) == ["0"]


def test_filters(library, hands, small_parts):
    library.add(hands)
    fossa = library.player("Fossa", site="simulated")
    hers = [hand.hand_id for hand in hands if hand.site == "simulated" and "Fossa" in str(hand.seats)]
    assert ids(library, player=fossa) == ids(library, player="simulated:fossa") == hers
    assert ids(library, player=fossa, last=12) == hers[-12:]
    assert ids(library, player=fossa, stop=position_of(library, hers[9]), last=3) == hers[6:9]
    assert ids(library, start=8, stop=12) == ["8", "9", "10", "11"]
    assert ids(library, site="Other", since=hands[10].time, until=hands[25].time) == ["10", "15", "20"]
    assert ids(library, since=hands[58].time.replace(tzinfo=None)) == ["58", "59"]
    assert ids(library, last=0) == ids(library, site="nowhere") == []
    assert list(library.hands(since=START.date(), site="other", last=2)) == [hands[50], hands[55]]
    assert not list(library.hands(until=START.date()))


def test_a_hand_is_found_by_its_id_even_if_others_share_it(library, hands, small_parts):
    twins = [played(70, hand_id="7"), played(71, hand_id="7", site="other")]
    library.add(hands + twins)
    assert library.hand("#42") == hands[42] and position_of(library, "42") == 42
    assert library.hand("7", site="other") == library.hand("7~3") == twins[1]
    with pytest.raises(NotFoundError, match="7~1 to 7~2"):
        library.hand("7", site="simulated")
    with pytest.raises(NotFoundError, match="no hand 7~4"):
        library.hand("7~4")


def test_later_hands_read_and_change_only_the_last_part(library, hands, small_parts, monkeypatch):
    library.add(hands[:45])
    before, read, read_part = segments_of(library), [], writer.read_part
    monkeypatch.setattr(writer, "read_part", lambda root, part: read.append(part) or read_part(root, part))
    library.add(hands[45:])
    assert read == [before[-1].part]
    assert [each.fingerprint for each in segments_of(library)[:4]] == [
        each.fingerprint for each in before[:4]
    ]


def test_a_reader_keeps_its_view_while_parts_are_replaced(library, hands, small_parts, monkeypatch):
    library.add(hands[::2])
    batches = batches_of(library)
    first = next(batches)
    library.add(hands[1::2])
    assert [hand for batch in (first, *batches) for hand in batch] == hands[::2]
    assert len(pl.read_parquet(library.path / "hands" / "*.parquet")) == 60

    later = writer.time.time() + 2 * 3600
    monkeypatch.setattr(writer.time, "time", lambda: later)
    library.add([])
    assert not list(library.path.rglob("*.old"))


def test_the_cache_is_used_until_its_key_or_its_hands_change(library, hands):
    calls = []

    def count(key="1"):
        [segment] = segments_of(library)
        table = segment.cached("n", lambda: calls.append(key) or pl.DataFrame({"n": [len(segment)]}), key=key)
        return table.item(), len(calls)

    library.add(hands[:5])
    assert [count(), count(), count("2"), count("2")] == [(5, 1), (5, 1), (5, 2), (5, 2)]
    library.add(hands[5:9])
    assert count("2") == (9, 3)
    [kept] = library.path.glob("cache/*/*")
    kept.write_bytes(b"x" + kept.read_bytes()[1:])
    assert count("2") == (9, 4)
    shutil.rmtree(library.path / "cache")
    (library.path / "cache").touch()  # so that nothing can be written there
    assert [count(), count()] == [(9, 5), (9, 6)]


def test_every_field_is_stored(library):
    hand = played(3, table="Zoë's", currency="EUR", decimals=2, tournament=True, exact=False, fees=1, cap=9)
    hand = dataclasses.replace(hand, boards=((1, 2, 3, 4, 5), (1, 2, 3, 6, 7)), actions=())
    store(library, [hand])
    assert list(library.hands()) == [hand]


@pytest.mark.parametrize(
    ("changes", "error", "message"),
    [
        ({"opener": 1}, IllegalActionError, "Hand 3 does not replay. .* acts when it is the turn of"),
        ({"rake": 1}, IllegalActionError, "is to be paid out"),
        ({"big_blind": 2**70}, IllegalActionError, "out of range"),
        ({"seats": ()}, InputError, "no known seat"),
        ({"boards": ((52, 53, 54),)}, InputError, "from 0 to 51"),
        ({"boards": ()}, InputError, "needs a board"),
        ({"site": "MySite"}, InputError, "lower case"),
        ({"hand_id": ""}, InputError, "an id"),
        ({"time": START.replace(tzinfo=None)}, InputError, "time zone"),
    ],
)
def test_an_illegal_hand_is_named_and_none_is_stored(library, hands, monkeypatch, changes, error, message):
    monkeypatch.setattr(replayed, "_HANDS_AT_ONCE", 2)
    with pytest.raises(error, match=message):
        library.add([*hands[10:15], played(3, **changes)])
    assert not len(library) and not list(library.path.rglob("*.parquet"))


def test_a_card_cannot_be_dealt_twice(library):
    with pytest.raises(IllegalActionError, match="dealt twice"):
        library.add([with_seats(played(3), cards=lambda *_: (0, 1))])


def test_hands_of_every_format_pass_from_one_library_to_another_unchanged(library, tmp_path, real_data):
    library.import_paths(real_data / "samples.tar.xz")
    other = Library(tmp_path / "other")
    assert other.add(library.hands()) == len(library) > 0
    assert list(other.hands()) == list(library.hands())
