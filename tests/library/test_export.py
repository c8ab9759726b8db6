import csv
import tomllib

import pytest

from tellwise.errors import NotFoundError
from tellwise.library.library import Library
from tests.library.histories import played, text, with_seats, write


def rows(library, path):
    library.export(path, format="csv")
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_csv_has_a_row_for_each_seat_with_exact_amounts(library, tmp_path):
    library.import_paths(write(tmp_path / "a.txt", text(1, dealt="Aardvark [As Kd]")))
    assert library.export(tmp_path / "out.csv", format="csv") == 1
    assert (tmp_path / "out.csv").read_text(encoding="utf-8").splitlines() == [
        "site,hand_id,time,player,position,cards,put_in,won,net",
        "pokerstars,1,2024-03-01T12:01:00Z,Aardvark,SB,AsKd,0.25,0.00,-0.25",
        "pokerstars,1,2024-03-01T12:01:00Z,Bittern,BB,,1.50,0.00,-1.50",
        "pokerstars,1,2024-03-01T12:01:00Z,Capybara,BTN,,1.50,3.10,1.60",
    ]


def test_csv_agrees_with_the_hands(library, tmp_path, small_parts):
    hands = [played(number, decimals=number % 4, time=None) for number in range(25)]
    hands = [with_seats(hand, side_money=lambda index, seat: 7 * index - 7) for hand in hands]
    library.add(hands)
    expected = [
        (seat.name, position, str(hand.amount(seat.won + seat.side_money)), str(hand.amount(seat.net)), "")
        for hand in hands
        for seat, position in zip(hand.seats, hand.positions, strict=True)
    ]
    found = rows(library, tmp_path / "out.csv")
    assert [
        (row["player"], row["position"], row["won"], row["net"], row["time"]) for row in found
    ] == expected


@pytest.mark.parametrize(
    ("name", "cell"),
    [(name, f"'{name}") for name in ("=1+1", "+EV", "-Bob-", "@home", " =A1", "\tx")]
    + [(name, name) for name in ("a=b", 'O\'Neil, "Jo"', "-12", "Жук 🃏")],
)
def test_no_cell_is_a_formula_and_other_names_are_left_alone(library, tmp_path, name, cell):
    library.add([with_seats(played(1, hand_id=name), name=lambda index, seat: seat.name if index else name)])
    first = rows(library, tmp_path / "out.csv")[0]
    assert first["player"] == first["hand_id"] == cell


def test_phh_comes_back_as_the_same_hands(library, tmp_path):
    library.add([played(number) for number in range(30)])
    assert library.export(tmp_path / "all.phhs", format="phh") == 30
    assert library.import_paths(tmp_path / "all.phhs").duplicates == 30
    (other := Library(tmp_path / "other")).import_paths(tmp_path / "all.phhs")
    assert rows(other, tmp_path / "other.csv") == rows(library, tmp_path / "out.csv")
    library.export(tmp_path / "one.phh", hand="7")
    assert tomllib.loads((tmp_path / "one.phh").read_text(encoding="utf-8"))["variant"] == "NT"


def test_a_failed_export_leaves_the_old_file(library, tmp_path):
    out = write(tmp_path / "out" / "out.csv", "old")
    with pytest.raises(NotFoundError):
        library.export(out, format="csv", player="Nobody")
    assert [path.read_text(encoding="utf-8") for path in out.parent.iterdir()] == ["old"]
