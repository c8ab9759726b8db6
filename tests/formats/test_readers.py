import codecs
import importlib

import pytest

from tellwise.errors import InputError
from tellwise.formats import readers
from tellwise.formats.readers import check_encoding, decode, read_text
from tellwise.formats.sites import pokerstars
from tellwise.game.draft import Skip
from tests.library.histories import text


def outcome(content):
    found = read_text(content, file_name="hands")
    return [item.reason if isinstance(item, Skip) else item.hand_id for item in found]


@pytest.mark.parametrize("name", readers.READERS)
def test_no_reader_claims_ordinary_text(name):
    assert not importlib.import_module(f"tellwise.formats.{name}").recognises("Milk, eggs\nand bread.\n")


@pytest.mark.parametrize(
    "content",
    [
        "Zoë\n€\n".encode(),
        "Zoë\r\n€\r\n".encode("utf-8-sig"),
        "Zoë\r€\r".encode("utf-16"),
        codecs.BOM_UTF16_BE + "Zoë\n€\n".encode("utf-16-be"),
    ],
)
def test_marks_and_line_ends_make_no_difference(content):
    assert decode(content) == "Zoë\n€\n"


def test_an_encoding_can_be_named():
    assert decode("Жук".encode("cp1251"), encoding="cp1251") == "Жук"
    with pytest.raises(InputError, match="klingon"):
        check_encoding("klingon")


def test_a_file_without_hands_says_why():
    assert outcome(" \n") == ["no_hands"]
    assert outcome("Milk, eggs\n") == ["unknown_format"]
    [skip] = read_text(decode(text(1).encode("utf-16-le")), file_name="hands")
    assert "choose the encoding utf-16" in skip.detail


def test_a_long_line_costs_only_itself():
    assert outcome(text(1) + "x" * readers.MAX_LINE_LENGTH + "\n" + text(2)) == ["1", "2"]
    content = text(1) + "x" * (readers.MAX_LINE_LENGTH + 1) + "\n" + text(2)
    assert outcome(content) == ["past_limit", "1", "2"]
    assert next(read_text(content, file_name="hands")).line == text(1).count("\n") + 1


def test_a_fault_in_a_reader_costs_only_the_rest_of_the_file(monkeypatch):
    def read(content, *, file_name, sound=pokerstars.read):
        yield next(sound(content, file_name=file_name))
        raise ZeroDivisionError

    monkeypatch.setattr(pokerstars, "read", read)
    assert outcome(text(1) + text(2)) == ["1", "reader_error"]
