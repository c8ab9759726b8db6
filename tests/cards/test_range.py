import numpy as np
import pytest
from hypothesis import given, strategies as st

from tellwise.cards.card import parse_cards
from tellwise.cards.combos import CLASS_NAMES, COMBO_CLASS, COMBO_INDEX, COMBO_NAMES
from tellwise.cards.range import Range
from tellwise.errors import InputError


def test_combo_tables_agree():
    for combo, name in enumerate(COMBO_NAMES):
        high, low = parse_cards(name)
        assert high > low
        assert COMBO_INDEX[high, low] == COMBO_INDEX[low, high] == combo
        kind = "" if name[0] == name[2] else "s" if name[1] == name[3] else "o"
        assert CLASS_NAMES[COMBO_CLASS[combo]] == name[0] + name[2] + kind


@pytest.mark.parametrize(
    ("text", "size"),
    [("AA", 6), ("AKs", 4), ("AKo", 12), ("AK", 16), ("AhKd", 1), ("22+", 78), ("random", 1326), ("", 0)],
)
def test_sizes(text, size):
    assert Range(text).size == size


@pytest.mark.parametrize(
    ("clean", "spellings"),
    [
        ("QQ,KK,AA", ["QQ+", "qq+", "AA-QQ", "QQ - AA", "QQ–AA", "AA KK QQ", "AA;KK;QQ;", "{QQ+}", "QQ +"]),
        ("22,33,44", ["44-", "22-44", "\ufeff44,\r\n33,\r\n\r\n22\r\n", "'44, 33, 22'"]),
        ("A2s,A3s,A4s", ["A4s-A2s", "a2s-a4s", "A4s-", "4As-2As"]),
        ("KTo,KJo,KQo", ["KTo+", "K10o+", "KT offsuit+"]),
        ("AQs,AKs,AQo,AKo", ["AQ+", "AK AQ", "QA, KA"]),
        ("T9s,98s,87s", ["T9s-87s", "87s-109s"]),
        ("QJs,KQs,AKs", ["QJs+"]),
        ("J9s,T8s,97s", ["J9s-97s"]),
        ("AhKd", ["KdAh", "ahkd", "Ah Kd", "A♥K♦", "A♥ K♦", "[Ah Kd]", "AHKD"]),
        ("ThTc", ["TcTh", "10h 10c"]),
        ("AhQh,AhKh", ["AhQh+", "AhKh-AhQh"]),
        ("A2s+", ["Axs", "AXs"]),
        ("random", ["any two", "Any", "100%", "xx", "ATC", "any two cards"]),
        (
            "AA,AKs:0.5",
            ["AA, AKs: .5", "AA AKs:50%", "AA,AKs@50", "AA,[50]AKs[/50]", "AA; AKs:0,5", "AKs:0,5,AA"],
        ),
        ("AA:0.75,KK:0.75", ["[75.0]AA,KK[/75.0]", "[75,0]KK+[/75,0]", "AA:0,75; KK:0,75", "KK+:75,0%"]),
        ("AA:1,55", ["AA:1,0, 55", "AA:1.0,55", "55,AA"]),
        ("AA,QQ", ["QQ+,KK:0", "QQ+,KK:0,AA"]),
        ("2d2c:1,2h2c:0.0001", ["2d2c: 1,2h2c: 1e-4"]),
        ("77+,A7s+,K9s+,QTs+,JTs,ATo+,KTo+,QJo", ["15%", "top 15 %", "Top15%", "15,1%", "0-15%"]),
        ("88,ATs-A9s,KJs-KTs,QTs+,AQo-AJo,KQo", ["5%-10%"]),
    ],
)
def test_spellings(clean, spellings):
    for spelling in spellings:
        assert Range(spelling) == Range(clean), spelling


@pytest.mark.parametrize(
    "text",
    [
        *(
            "A",
            "As",
            "AKx",
            "AAs",
            "AhAh",
            "AhK",
            "AKh",
            "A1",
            "AKs-AQo",
            "AKs-T7s",
            "AA-AK",
            "AA+-",
            "A2s-AAs",
        ),
        *("AK:50", "AK:", "AK:-1", "AK:nan", "AK:150%", "101%", "[50]AA", "AA[/50]", "[150]AA[/150]"),
        *("AK:0,75", "AA;" * 40_000, "1" * 90_000),
    ],
    ids=lambda text: text[:12],
)
def test_malformed_and_ambiguous_text_is_refused(text):
    with pytest.raises(InputError):
        Range(text)


@pytest.mark.parametrize("weights", [[1, 2], np.full(1326, -1), np.full(1326, np.nan)])
def test_bad_weights_are_refused(weights):
    with pytest.raises(InputError):
        Range(weights)


def test_text_is_compact():
    hands = Range("AA KK QQ 99 AKs A5s A4s A3s A2s KQo:.5 KJo:.5 7h6h:.25")
    assert hands.to_text() == "QQ+,99,AKs,A5s-A2s,7h6h:0.25,KJo+:0.5"
    assert hands.to_text(style="gto+") == "QQ+,99,AKs,A5s-A2s,[50]KJo+[/50],[25]7h6h[/25]"


@given(st.integers(0, 2**32), st.sampled_from(["pio", "gto+"]), st.sampled_from([1, 0.004]))
def test_text_round_trips(seed, style, scale):
    rng = np.random.default_rng(seed)
    weights = rng.choice([0, 0, 1, 1, 1, 0.5], 169)[COMBO_CLASS]
    weights[rng.integers(1326, size=20)] = rng.random(20)
    again = Range(Range(weights * scale).to_text(style=style))
    assert np.abs(again.weights - weights * scale).max() <= scale * 0.005


def test_grid_removal_and_scaling():
    hands = Range("AKs:0.5, AKo:0.25, 22:0.5")
    assert (hands.grid()[0, 1], hands.grid()[1, 0], hands.grid()[12, 12]) == (0.5, 0.25, 0.5)
    assert Range("AA").without("As Ah").as_dict() == {"AdAc": 1}
    assert hands.normalized().size == pytest.approx(1)
    assert hands.normalized().scaled().to_text() == "22,AKs,AKo:0.5"
    with pytest.raises(ValueError, match="read-only"):
        hands.weights[0] = 1


@pytest.mark.parametrize("text", ["QQ+ and AKs.", "QQ+/AKs", "QQ+ | AKs", "`QQ+,\u200bAKs`", "‘QQ+, AKs’"])
def test_a_range_from_a_forum(text):
    assert Range(text) == Range("QQ+, AKs")


@pytest.mark.parametrize("text", ["Kh-7c-2d 5s", "Kh7c2d/5s", "(K♥ 7♣ 2♦) | 5♠.", "'kh – 7c – 2d – 5s'"])
def test_a_board_from_a_forum(text):
    assert parse_cards(text) == parse_cards("Kh7c2d5s")


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("Qx+", "A2+, K2+, Q2+"),
        ("Kxs+", "A2s+, K2s+"),
        ("Axo-Kxo", "A2o+, K2o+"),
        (
            "20.7%, 22+ A2s+ A7o+ K9s+ KQo Q9s+ J9s+ T8s+ 98s 87s",
            "22+ A2s+ A7o+ K9s+ KQo Q9s+ J9s+ T8s+ 98s 87s",
        ),
        ("22+ (5,9%)", "22+"),
        ("1%, 72o, 32o", "AA KK 72o 32o"),
    ],
)
def test_any_kicker_runs_and_a_share_that_is_only_a_label(text, same):
    assert np.array_equal(Range(text).weights, Range(same).weights)
