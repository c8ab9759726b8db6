"""A night is whole, however its log was named, cut or imported."""

from pathlib import Path

import pytest

from tellwise import Library
from tellwise.analysis.results.home_games import home_games
from tellwise.library.filter import EVERY_HAND
from tests.formats.test_cases import case

CASES = Path(__file__).parents[2] / "library" / "cases"
RISING = (CASES / "pokernow-blinds-rise-to-10.csv").read_text(encoding="utf-8")


def nights(tmp_path, **files):
    library = Library(tmp_path / "library")
    for name, text in files.items():
        (path := tmp_path / f"{name}.csv").write_text(text, encoding="utf-8")
        library.import_paths(path)
    return home_games(library, EVERY_HAND).nights


def nets(night):
    return {share.player.name.partition(" @")[0]: share.net for share in night.shares}


def halves():
    """The log up to the middle of its third hand, and from there on."""
    head, *rows = RISING.splitlines(keepends=True)
    cut = next(at for at, row in enumerate(rows) if "starting hand #3" in row) - 4
    return head + "".join(rows[cut:]), head + "".join(rows[:cut])


def test_a_night_goes_on_when_the_blinds_reach_10(tmp_path):
    [night] = nights(tmp_path, log=RISING)
    assert (nets(night), night.currency) == ({"Ann": -51, "Bob": 51}, "money")


@pytest.mark.parametrize("game", ["Pot Limit Omaha Hi", "No Limit Texas Hold'em"])
def test_a_bomb_pot_with_a_dead_button(tmp_path, game):
    text = (CASES / "pokernow-omaha-bomb-dead-button.csv").read_text(encoding="utf-8")
    [night] = nights(tmp_path, log=text.replace("Pot Limit Omaha Hi", game))
    assert (nets(night), night.lacking) == ({"Alder": -1, "Birch": -1.25, "Cedar": 2.25}, [])


@pytest.mark.parametrize(
    "names",
    [("early", "late"), ("poker_now_log_abc", "friday"), ("poker_now_log_abc_1", "poker_now_log_abc_2")],
)
def test_two_parts_of_a_log_are_one_night_that_lacks_the_hand_between_them(tmp_path, names):
    [night] = nights(tmp_path, **dict(zip(names, halves(), strict=True)))
    assert (night.hands, len(night.lacking)) == (7, 2)
    [night] = nights(tmp_path, whole=RISING)
    assert (night.hands, night.lacking, nets(night)) == (8, [], {"Ann": -51, "Bob": 51})


def test_two_tables_of_one_evening_are_two_nights(tmp_path):
    assert (
        len(nights(tmp_path, **dict(zip(("poker_now_log_abc", "poker_now_log_xyz"), halves(), strict=True))))
        == 2
    )


def test_pokerstars_home_games_have_nights_and_its_public_tables_none(tmp_path):
    public = case("converted-capital-chips.txt")
    home = public.replace("PokerStars Hand #900200023:", "PokerStars Home Game Hand #5: {Club #12}")
    [night] = nights(tmp_path, public=public, home=home)
    assert (night.hands, night.currency, nets(night)) == (
        1,
        "USD",
        {"Alder": 0.64, "Birch": -0.1, "Cedar": -0.6},
    )
