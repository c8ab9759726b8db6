"""Made-up records with a quirk of a real room, and the results that they must give."""

import json
from pathlib import Path

import pytest

from tellwise import InputError, correct_tournament, list_tournaments, results
from tellwise.library.tournaments.stage import stage_of
from tests.formats.open_formats import RECORDS
from tests.library.spins import give, hands, summary
from tests.library.test_tournaments import only

CASES = Path(__file__).with_name("cases")


def case(name):
    return (CASES / f"{name}.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "fields", "expected"),
    [
        ("gg-satellite-price-of-target", "kind buy_in cost", ("satellite", None, None)),
        ("gg-summary-day-1-advanced", "buy_in entries cost bounties profit", (10, 3, 30, 11.25, -18.75)),
        ("stars-ticket-won-in-hand", "place prize ticket profit", (1, 11, "$11 Harbour Step 3 Ticket", 9.5)),
        ("winamax-buy-in-with-dash", "buy_in fee", (5, 0.35)),
        ("winamax-private-three-is-no-spin", "kind buy_in prize", ("sit and go", 10, 17.55)),
        ("winamax-summary-one-entry-twice", "entries cost place profit", (1, 5, 17, -5)),
    ],
)
def test_each_case_gives_its_result(library, name, fields, expected):
    assert give(library, file=case(name)).skipped == {}
    assert only(library, fields) == expected


def test_three_players_whose_stakes_are_the_pool_play_no_spin(library):
    give(library, summary=summary().replace("$30.00", "$27.60"))
    assert only(library, "kind") == ("sit and go",)


def test_rebuys_without_a_price_leave_the_cost_unknown_until_it_is_typed(library):
    give(library, file=case("ignition-rebuy-and-add-on"))
    found = correct_tournament(library, "5500101", buy_in="3.30", prize=0)
    assert (found.cost, found.profit) == (None, None) and "2 rebuys or add-ons" in found.notes[0]
    found = correct_tournament(library, "5500101", rebuys="6")
    assert (found.cost, found.entries, found.notes) == (9.3, 1, ())


def test_a_typed_place_and_payouts_replace_the_summarys_prize(library):
    give(library, summary=summary())
    assert correct_tournament(library, "71", place=2, payouts="20, 10").prize == 10
    assert correct_tournament(library, "71", place=3).prize == 0
    assert correct_tournament(library, "71", payouts="25, 5", reset=True).prize == 25


@pytest.mark.parametrize("place", [0, -1, 4])
def test_an_impossible_place_is_refused(library, place):
    give(library, summary=summary())
    with pytest.raises(InputError, match="from 1 to 3"):
        correct_tournament(library, "71", place=place)


def test_a_total_names_everyone_whom_it_adds_up(library):
    give(library, mine=hands(), theirs=hands(72).replace("Apple", "Quince"))
    assert [total.players for total in results(library).tournaments] == [("Apple", "Quince")]


@pytest.mark.parametrize(("flag", "head"), [("Bounty", 2.5), ("Progressive-Bounty", 5)])
def test_open_hand_historys_bounty_is_what_the_eliminator_gets(library, flag, head):
    hand = json.loads(RECORDS["ohh"].split("\n\n")[0])["ohh"]
    event = {"tournament_number": "9", "currency": "EUR", "buyin_amount": 5, "bounty_fee_amount": 5}
    hero, rival = hand["hero_player_id"], hand["players"][1]["id"]
    hand |= {
        "tournament": True,
        "tournament_info": event | {"flags": [flag]},
        "players": [player | {"player_bounty": 2.5} for player in hand["players"]],
        "tournament_bounties": [{"player_id": hero, "bounty_won": 2.5, "defeated_player_id": rival}],
    }
    give(library, file=json.dumps({"ohh": hand}))
    stage = stage_of(library, next(iter(library.hands())))
    assert (stage.bounties[0], stage.bounties[0] * stage.bounty_share) == (head, 2.5)
    assert list_tournaments(library)[0].bounties == 2.5


def test_a_new_reading_of_a_summary_replaces_a_wrong_one_wherever_the_file_now_is(library, tmp_path):
    text = case("winamax-summary-one-entry-twice")
    give(library, event=text.replace("17th", "30th", 1))  # two entries, as the true text was once read
    (moved := tmp_path / "moved").mkdir()
    (moved / "event.txt").write_text(text, encoding="utf-8")
    library.import_paths(moved)
    assert only(library, "entries cost") == (1, 5)
