import pytest

from tellwise.errors import InputError
from tellwise.formats.number_list import read_numbers, write_numbers


@pytest.mark.parametrize(
    "text",
    [
        "5000,3000,12.5",
        "5000, 3000, 12.5,",
        "5000,3000, 12.5",
        "5,000 3,000 12.5",
        "5,000, 3,000, 12.5",
        "5k/3K/12.5",
        "$5,000; $3,000; $12.50",
        "5 000 €; 3.000,00 €; 12,5 €",
        "5000 €, 3000 €, 12.5 €",
        "\ufeff5000\r\n\r\n3000\r\n12,5\r\n",
        "5000\t3000\t12.5",
        "[5000bb, 3000 BB, 12.5bb]",
        "5000%,3000%,12.5%",
    ],
)
def test_a_list_is_read_however_it_is_typed(text):
    assert read_numbers(text, "stacks") == [5000, 3000, 12.5]


@pytest.mark.parametrize(
    "text", ["1000,2x40.5", "$1,000, 2 x $40.50", "1 000 €\r\n2 × 40,50 €\r\n", "1x1,000 2X40.5"]
)
def test_a_repeated_prize_is_written_once(text):
    assert read_numbers(text, "payouts") == [1000, 40.5, 40.5]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("5,000,3,000", "thousands separators"),
        ("5 000 3 000", "thousands separators"),
        ("12,5 7,5", "decimal mark or a separator"),
        ("10,ten", "'ten' in the stacks is not a number"),
        ("999999x1", "10,000 places"),
        ("nan,inf", "not a number"),
    ],
)
def test_a_doubtful_list_names_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        read_numbers(text, "stacks")


@pytest.mark.parametrize(
    "text",
    [
        "14.500; 7.200; 900",
        "14.500 7.200 900",
        "14.500, 7.200, 900",
        "14 500, 7 200, 900",
        "14.500,00/7.200/900",
    ],
)
def test_thousands_as_europeans_group_them(text):
    assert read_numbers(text, "stacks") == [14500, 7200, 900]


def test_three_decimals_are_told_from_thousands_or_refused():
    assert read_numbers("9.875, 10.5", "stacks") == [9.875, 10.5]
    assert read_numbers("1.234.567; 9.875", "stacks") == [1234567, 9875]
    with pytest.raises(InputError, match=r"Write 9875 or 9\.8750"):
        read_numbers("9.875; 12", "stacks")


@pytest.mark.parametrize("numbers", [[5.625, 5.625], [24, 31, *[25.125] * 900], [1e-9, 12e9], []])
def test_a_written_list_is_short_and_reads_back(numbers):
    text = write_numbers(numbers)
    assert read_numbers(text, "stacks") == numbers and len(text) < 40
