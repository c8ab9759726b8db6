"""What hands and summaries say about tournaments."""

from datetime import UTC, datetime
from pathlib import Path

import pytest

from tellwise.formats.events import read_buy_in
from tellwise.formats.parsing import parse
from tellwise.formats.sources import Document
from tests.formats.test_cases import case
from tests.formats.test_transcript import SAVED_AS
from tests.formats.transcripts import HISTORIES, hands_of

SUMMARIES = {path.stem: path.read_text("utf-8") for path in Path(__file__).with_name("summaries").iterdir()}


def parsed(text):
    return parse([Document("file", text.encode())], encoding="utf-8")


def told(fact, names):
    return tuple(getattr(fact, name) for name in names.split())


def summary(site, *edits):
    text = SUMMARIES[site]
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    [fact] = parsed(text).events
    return fact


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$4.50+$4.50+$1 USD", ("USD", 1000, 100, 450)),
        ("0,09 € + 0,01 €", ("EUR", 10, 1, None)),
        ("€0.00/€0.90/€0.10 EUR", ("EUR", 100, 10, 90)),
        ("2000+110", ("play", 211000, 11000, None)),
        ("Freeroll", (None, 0, 0, None)),
        ("250 SC", (None, 0, 0, None)),
    ],
)
def test_buy_ins(text, expected):
    assert tuple(map(read_buy_in(text).get, ("currency", "buy_in", "fee", "bounty"))) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (HISTORIES["pokerstars_spanish"], ("4400123", 2, None, "EUR", 100, 10)),
        (HISTORIES["betclic"], ("01GAME", 0, "Spin & Rush 2€", "EUR", 200, None)),
        (HISTORIES["pokertracker"], ("7002", 0, "Larch KO", "EUR", 500, 50)),
        (case("unibet-2026.txt"), ("5501239", 0, None, "EUR", 500, 35)),
        (case("weplay-tournament.txt"), ("5501234", 8, "Larch Open", "USD", 2200, 200)),
        (case("coinpoker-tournament-as-cash.txt"), ("55012", 0, "₮5.50 Larch Turbo", "USDT", 550, None)),
        (case("888-blast-forced-allin.txt"), ("5501236", 0, "BLAST", "USD", 500, 35)),
        (case("wpn-side-pot-in-uncalled.txt"), ("5501235", 9, None, None, None, None)),
    ],
)
def test_the_event_of_a_hand(text, expected):
    [hand], [fact] = hands_of(text), [each for each in parsed(text).events if each.source == "hands"]
    assert (hand.tournament_id, hand.level, *told(fact, "name currency buy_in fee")) == expected


def test_finishes_bounties_and_rebuys_in_a_hand():
    lines = """Alder wins $2.50 for eliminating Birch and their own bounty increases by $2.50 to $7.50
Alder, Cedar split the $5 bounty for eliminating Doum
Birch finished the tournament in 3rd place and received $12.40.
Cedar re-buys and receives 3000 chips for $20.00
Cedar said, "Alder finished the tournament in 9th place"
*** SUMMARY"""
    text = case("weplay-tournament.txt", "*** SUMMARY", lines, "9400 in chips", "9400 in chips, $5 bounty")
    facts = {each.player: each for each in parsed(text).events if each.source == "outcome"}
    assert {name: told(fact, "place prize bounties rebuys") for name, fact in facts.items()} == {
        "Alder": (None, None, 500, None),
        "Birch": (3, 1240, None, None),
        "Cedar": (None, None, 250, 2000),
    }
    assert [seat.bounty for seat in hands_of(text)[0].seats] == [0, 0, 500]


def with_controls(text):
    return "\x10" + "\n".join(f"\x1b[31m{line}\x1b[0m" for line in text.split("\n"))


FIELDS = "player currency buy_in fee bounty entries entrants place prize bounties"


@pytest.mark.parametrize(
    ("site", "expected"),
    [
        ("pokerstars", ("Apple, Jr.", "USD", 1000, 100, 450, 2, 6, 2, 2700, 900)),
        ("winamax", ("Apple", "EUR", 200, 20, 100, 2, 1200, 7, 2115, 622)),
        ("ggpoker", ("Hero", "USD", 250, 20, 118, 3, 2245, 16, 103140, 0)),
    ],
)
def test_summaries_however_they_were_saved(site, expected):
    assert parsed(SUMMARIES[site]).skips == []
    for save in (str, lambda text: f"{text}\n{text}", with_controls, *SAVED_AS.values()):
        [fact] = parsed(save(SUMMARIES[site])).events
        assert told(fact, FIELDS) == expected


def test_pokerstars_gives_payouts_only_when_it_is_over():
    assert told(summary("pokerstars"), "payouts time") == (
        [100000, 2700],
        datetime(2026, 2, 2, 23, 5, tzinfo=UTC),
    )
    early = summary("pokerstars", "$1,000.00 (97.37%)", "still playing")
    assert told(early, "payouts place prize") == (None, 2, 2700)


@pytest.mark.parametrize(("pool", "bounty"), [("27.00", 450), ("54.00", None), ("60.00", None)])
def test_a_bounty_that_the_buy_in_does_not_name_shows_in_the_pool(pool, bounty):
    assert summary("pokerstars", "$4.50/$4.50", "$9.00", "1,027.00", pool).bounty == bounty


def test_unfinished_summaries_leave_the_prize_open():
    playing = summary("pokerstars", "$27.00 (2.63%)", "still playing", "You finished in 2nd place", "")
    assert told(playing, "place prize") == (None, None)
    assert told(summary("winamax", "in 7th place", "in ... place"), "entries place prize") == (2, None, None)


def test_out_before_registration_closed():
    assert told(summary("pokerstars", "in 2nd place", "the tournament"), "place prize") == (None, 0)


@pytest.mark.parametrize(
    ("site", "edits", "expected"),
    [
        ("winamax", ("21.15€", "Ticket 20€"), (2000, "Ticket 20€")),
        ("winamax", ("21.15€", "Super Freeroll 100K Stade 2"), (0, "Super Freeroll 100K Stade 2")),
        ("ggpoker", ("$1,031.4", "$10 Entry"), (1000, "$10 Entry")),
        ("pokerstars", ("$27.00 (2.63%)", "$1.50 Step 2 Ticket"), (150, "$1.50 Step 2 Ticket")),
        ("pokerstars", ("$27.00 (2.63%)", "25,750 FPP"), (0, "25,750 FPP")),
        (
            "pokerstars",
            ("$27.00 (2.63%)", "(qualified for the target tournament)", "6 players\n", "6 players\n{target}"),
            (1100, "Seat in the target tournament"),
        ),
    ],
)
def test_tickets(site, edits, expected):
    edits = [each.format(target="Target Tournament #9 Buy-In: $10.00/1.00 USD\n") for each in edits]
    assert told(summary(site, *edits), "prize ticket") == expected


def test_winamax_rebuys():
    extra = (
        "Rebuy cost : 1.80€ + 0.20€\nAddon cost : 4€ + 1€\nYour rebuys : 3\nYour addons : 1\nPrizepool : 1160"
    )
    assert summary("winamax", "Prizepool : 1160", extra).rebuys == 1100


@pytest.mark.parametrize("site", SUMMARIES)
def test_a_summary_cut_anywhere_gives_a_result_or_a_reason(site):
    text = SUMMARIES[site]
    for end in range(1, len(text), 7):
        found = parsed(text[:end])
        assert found.events or found.skips
        assert "reader_error" not in [skip.reason for skip in found.skips]
