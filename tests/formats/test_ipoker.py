from datetime import UTC, datetime

import pytest

from tellwise.game.hand import Structure
from tests.formats.open_formats import RECORDS, boards, edited, line_of
from tests.formats.transcripts import cards, hands_of, load, nets

SESSION = RECORDS["ipoker"]


def test_a_hand():
    hand = hands_of(SESSION)[0]
    assert (hand.site, hand.hand_id, hand.table, hand.currency) == (
        "ipoker",
        "5000000001",
        "Oak & Elm, 77",
        "EUR",
    )
    assert (hand.small_blind, hand.big_blind, hand.rake, hand.table_size) == (25, 50, 16, 6)
    assert hand.time == datetime(2022, 3, 4, 20, 15, tzinfo=UTC)
    assert [(seat.name, seat.stack, seat.hero, seat.anonymous) for seat in hand.seats] == [
        ("Birch", 104010, False, False),
        ("Player 5", 2000, False, True),
        ("Aspen", 5000, True, False),
    ]
    assert line_of(hand) == [
        *("Aspen raise 150", "Birch fold", "Player 5 call 150"),
        *("Player 5 check", "Aspen bet 200", "Player 5 fold"),
    ]
    assert cards(hand) == {"Aspen": ("TcAh", False)}
    assert nets(hand) == {"Aspen": 159, "Birch": -25, "Player 5": -150}


def test_an_all_in_run_twice():
    hand = hands_of(SESSION)[1]
    assert boards(hand) == ["2c7d9h4sJc", "Ac3d8h5sTd"]
    assert cards(hand) == {"Aspen": ("AsKd", True), "Player 5": ("QsQh", True)}
    assert nets(hand) == {"Aspen": -50, "Player 5": -50}


def test_older_clients_count_the_uncalled_bet_as_won():
    old = edited(SESSION, 'win="€3,09"', 'win="€5,09"', 'win="€18" bet="€51,59"', 'win="€51,09" bet="€51,59"')
    assert hands_of(old) == hands_of(SESSION)


def test_both_blinds_at_once_are_part_dead():
    text = edited(
        SESSION,
        *('bet="€0"/>', 'bet="€0,75"/>', 'win="€3,09"', 'win="€3,80"'),
        *("</round>", '<action no="2" player="Dogwood" type="2" sum="€0,75"/></round>'),
        *('<action no="3"', '<action no="3" player="Dogwood" type="4" sum="€0"/><action no="3"'),
        *('<action no="5"', '<action no="6" player="Dogwood" type="0" sum="€0"/><action no="5"'),
    )
    poster = hands_of(text)[0].seats[2]
    assert (poster.name, poster.blind, poster.dead_blind, poster.net) == ("Dogwood", 50, 25, -75)


def test_a_tournament_takes_its_blinds_from_the_posts():
    text = edited(SESSION, " €0,25/€0,50</gametype>", "</gametype><tournamentname>Cup</tournamentname>")
    hand = hands_of(text.replace("€", ""))[1]
    assert (hand.tournament, hand.currency, hand.small_blind, hand.big_blind) == (True, "", 25, 50)


@pytest.mark.parametrize(("name", "structure"), [("PL", Structure.POT_LIMIT), ("L", Structure.FIXED_LIMIT)])
def test_structures(name, structure):
    hand = hands_of(edited(SESSION, "Holdem NL", f"Holdem {name}"))[0]
    assert (hand.structure, hand.big_blind) == (structure, 50)


@pytest.mark.parametrize("game", ["Omaha PL", "Six Plus Holdem NL", "PL"])
def test_other_games(game):
    assert [skip.reason for skip in load(edited(SESSION, "Holdem NL", game))[1]] == ["not_holdem"] * 2


def test_a_damaged_game_costs_no_other():
    hands, skips = load(edited(SESSION, "<players>", "<players"))
    assert [hand.hand_id for hand in hands] == ["5000000002"]
    assert [(skip.reason, skip.line, skip.hand_id) for skip in skips] == [("malformed", 12, "5000000001")]


def test_entities_are_not_expanded(tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("S2 D7 HK", encoding="utf-8")
    doctype = f'<!DOCTYPE session [<!ENTITY flop SYSTEM "{secret.as_uri()}">]><session '
    hands, skips = load(edited(SESSION, "<session ", doctype, "S2 D7 HK", "&flop;"))
    assert (len(hands), [skip.reason for skip in skips]) == (1, ["malformed"])


def test_a_cash_out_is_side_money_and_the_site_keeps_the_share():
    hand = hands_of(
        edited(SESSION, 'win="€18" bet="€51,59"', 'win="€15" cashout="1" rakeamount="€1" bet="€51,59"')
    )[1]
    assert nets(hand) == {"Aspen": -350, "Player 5": -50}
    assert (hand.seats[0].side_money, hand.house_kept, hand.rake) == (1500, 1800, 100)


def test_a_currency_that_is_written_as_its_code():
    hand = hands_of(SESSION.replace("€", "RSD").replace("EUR", "RSD"))[0]
    assert (hand.currency, hand.big_blind, nets(hand)) == ("RSD", 50, nets(hands_of(SESSION)[0]))
