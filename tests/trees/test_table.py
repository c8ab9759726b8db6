from datetime import datetime

import pytest

from tellwise.errors import InputError
from tellwise.trees import read_table

CLEAN = "kind,range,damage\nlight,40.5,5\nheavy,1200,10\nlight,-25,4\nhuge,200,13.5\n"
EXPECTED = {
    "kind": ["light", "heavy", "light", "huge"],
    "range": [40.5, 1200, -25, 200],
    "damage": [5, 10, 4, 13.5],
}


@pytest.fixture
def read(tmp_path):
    def read(content, target="damage", **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        X, y = read_table(path, target=target, **options)
        return X.with_columns(y).to_dict(as_series=False)

    return read


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", " | "),
        CLEAN.replace("\n", ",\n\n,,,\n"),
        "Weapons, by damage\ndamage\n,,\n" + CLEAN,
        "sep=;\n" + CLEAN.replace(",", ";").replace(".", ","),
        "kind;range;damage\nlight;40,5 m;5%\nheavy;1.200 m;10 %\nLight;−25 m;4%\nhuge;200m;13,5%\n",
        CLEAN.replace("1200", '"$1,200"').replace("-25", "($25)"),
        CLEAN.replace("1200", "1.2E+3").replace("-25", "25-"),
        CLEAN.replace("damage\n", "damage\n,m,%\n"),
        CLEAN + "Total,1415.5,32.5\nSource: made up\n",
        CLEAN + "kind,range,damage\n",
        "".join(f"{index or ''},{line}\n" for index, line in enumerate(CLEAN.splitlines())),
    ],
)
def test_ways_of_saving_one_table(read, content):
    assert read(content, target="Damage") == EXPECTED


@pytest.mark.parametrize(
    ("cells", "options", "values"),
    [
        ("1,234 2,500", {}, [1.234, 2.5]),
        ("1.234 2.5", {}, [1.234, 2.5]),
        ("1.234 2.500", {"decimal": ","}, [1234, 2500]),
        ("1 n/a #DIV/0! -", {}, [1, None, None, None]),
        ("NA EU None", {}, ["NA", "EU", "None"]),
        ("3-bet 4-bet", {}, ["3-bet", "4-bet"]),
        ("6max 9max", {}, ["6max", "9max"]),
        ("3rd 3rd 1st", {}, ["3rd", "3rd", "1st"]),
        ("2 3 4 5+ 5+", {}, ["2", "3", "4", "5+", "5+"]),
        ("007 Aa aa", {"symbolic": ["X"]}, ["007", "Aa", "aa"]),
        ("31/01/2024 01/02/2024", {}, [datetime(2024, 1, 31), datetime(2024, 2, 1)]),  # noqa: DTZ001
        ("1/2/24", {"day_first": False}, [datetime(2024, 1, 2)]),  # noqa: DTZ001
        ("1.2.2024 2024-02-01 1-Feb-24 2024-02-01T01:00+01:00", {}, [datetime(2024, 2, 1)] * 4),  # noqa: DTZ001
    ],
)
def test_what_a_column_holds(read, cells, options, values):
    assert read("x;damage\n" + "".join(f"{cell};a\n" for cell in cells.split()), **options)["x"] == values


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("kind,damage\n", "no rows"),
        ("damage\n1\n2\n", "no column to learn from"),
        ("A title\nkind,harm\na,1\n", "no column 'damage'. Its columns: kind, harm"),
        ("kind,kind,damage\na,b,1\n", "line 1: two columns"),
        ("kind;damage\na;1.234\nb;2.500\n", "line 2: '1.234' .* `decimal`"),
        ("day,damage\n01/02/2024,1\n03/02/2024,2\n", "line 2: .* `day_first`"),
        (CLEAN.replace("40.5", "40,5"), "line 2: 4 cells"),
        (CLEAN.replace("1200", "about 1200"), "line 3: 'about 1200' in column 'range'"),
        (CLEAN.replace("1200", "1.2 km"), "line 3: '1.2 km'"),
        (CLEAN.replace("1200", "1e999"), "line 3: .* too large"),
        ("kind,damage\na,5%\nb,7%\nc,0.1\n", "line 4: '0.1'"),
        (CLEAN.replace("heavy", '"heavy'), "line 3: .* quotation mark"),
        (CLEAN.replace("heavy", "mäßig").encode("cp1252"), "line 3: .* `encoding`"),
        (b"PK\x03\x04", "Save the sheet as CSV"),
        ("x,damage\n" + "".join(f"1,c{row}\n" for row in range(1001)), "limit is 1,000"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_doubt_is_an_error_that_names_the_cause(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_row_names_are_left_out_with_a_note(read, caplog):
    content = "day,x,damage\n" + "".join(f"D{row},{row % 3},a\n" for row in range(14))
    assert list(read(content)) == ["x", "damage"]
    assert "'day'" in caplog.text
    assert "day" in read(content, symbolic=["day"])


def test_a_target_of_small_codes_is_classified_unless_told(read):
    content = "x,damage\na,0\nb,1\nc,1\n"
    assert read(content)["damage"] == ["0", "1", "1"]
    assert read(content, numeric=["damage"])["damage"] == [0, 1, 1]


def test_a_value_that_equals_the_targets_name_does_not_make_its_row_the_header(read):
    assert read(",2024,damage\nx,up,damage\ny,down,none\n") == {
        "2024": ["up", "down"],
        "damage": ["damage", "none"],
    }
