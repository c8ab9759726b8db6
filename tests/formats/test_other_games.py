"""Of games other than hold'em, the money is read. Play money is marked."""

import pytest

from tellwise.formats.games import find_variant
from tellwise.formats.parsing import parse
from tellwise.formats.sources import Document
from tellwise.game.verify import verify
from tests.formats.test_cases import case
from tests.formats.transcripts import HISTORIES, hands_of, nets


@pytest.mark.parametrize(
    ("description", "variant"),
    [
        ("Mixed NLH/PLO (Hold'em No Limit", ""),
        ("Pot Limit Omaha Hi", "omaha"),
        ("5 Card Omaha Hi/Lo Pot Limit", "omaha hi/lo"),
        ("Hi-Lo Special Omaha Pot Limit", "omaha"),
        ("6+ Hold'em No Limit", "short deck"),
        ("7 Card Stud Limit", None),
    ],
)
def test_variants(description, variant):
    assert find_variant(description) == variant


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        (case("betclic-2026.txt"), "NL Texas Hold'em", "PL Omaha"),
        (case("ipoker-raise-as-added.xml"), "Holdem NL", "Omaha PL"),
        (HISTORIES["unibet"].replace("Ts Td", "Ts Td 5c 6c"), "No Limit Hold'Em", "Pot Limit Omaha"),
    ],
)
def test_omaha_keeps_its_money_and_stays_a_skip(text, old, new):
    parsed = parse([Document("hands", text.replace(old, new).encode())], encoding="utf-8")
    batch, failed = verify(*parsed.other_games)
    holdem = hands_of(text.replace(" 5c 6c", ""))
    assert ([nets(hand) for hand in batch], failed, parsed.staged) == (list(map(nets, holdem)), [], [])
    assert set(batch.texts["variant"]) == {"omaha"}
    assert [skip.reason for skip in parsed.skips] == ["not_holdem"] * len(holdem)


def test_play_money():
    real = case("stars-mixed-game-cash.txt")
    bare = real.replace("$", "").replace(" USD", "")
    assert not hands_of(real)[0].play_money
    assert not hands_of(bare)[0].play_money  # as converters write chips of any kind
    assert hands_of(bare.replace("6-max", "6-max (Play Money)"))[0].play_money
    assert hands_of(bare.replace("PokerStars Hand", "PokerStars Zoom Hand"))[0].play_money
