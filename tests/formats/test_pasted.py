"""Histories as they come back from a forum, a spreadsheet or an editor."""

import pytest

from tellwise.formats.readers import decode
from tests.formats.open_formats import RECORDS
from tests.formats.transcripts import HISTORIES, load


@pytest.mark.parametrize("text", [*HISTORIES.values(), *RECORDS.values()], ids=[*HISTORIES, *RECORDS])
@pytest.mark.parametrize("wrapping", ["[code]{}[/code]", "```text\n{}\n```\n", "\n\ufeff{}"])
def test_what_a_forum_or_a_join_puts_around_the_text_is_left_out(text, wrapping):
    assert load(wrapping.format(text.rstrip()))[0] == load(text)[0]


@pytest.mark.parametrize("text", HISTORIES.values(), ids=HISTORIES)
def test_tabs_at_the_ends_of_lines_are_left_out(text):
    assert load(text.replace("\n", "\t\n")) == load(text)


def test_winamax_saved_as_ansi_keeps_its_currency():
    text = HISTORIES["winamax"]
    assert load(decode(text.encode("cp1252")))[0] == load(text)[0]
