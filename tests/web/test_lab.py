"""The spot lab and the replayer tell what happened, and only that."""

import dataclasses
import re

import pytest

from tellwise.game.hand import Structure
from tellwise.game.table import Table
from tellwise.web.queries import url
from tests.library import histories
from tests.web.test_pages import page

THREE_WAY = "/lab?seats=3&cards=AsKd&board=2c7dJh9s&line=r3,c,c,c,r5,c,f,c"


def text(tree, path):
    return [" ".join(each.text_content().split()) for each in tree.xpath(path)]


def moves(client, address):
    steps = client.get(f"/api/spot?{str(address).partition('?')[2]}").json()["steps"]
    return [(step["seat"], step["text"]) for step in steps]


def submitted(form, **changes):
    """Send a form as a browser does, with other values in the fields of these ids."""
    for field in form.xpath(".//input[@id]"):
        if (value := changes.get(field.get("id").replace("-", "_"))) is not None:
            field.value = value
    return url("/lab", **_grouped(form.form_values()))


def _grouped(pairs):
    return {name: [value for other, value in pairs if other == name] for name, _ in pairs}


def seating(tree):
    return tree.xpath("//form[.//*[@class='seating']]")[0]


def stored(library, table, cards, boards, rake=0, **changes):
    hand = table.finish(cards, boards, rake=rake)
    library.add([dataclasses.replace(hand, site="made", hand_id="1", time=histories.START, **changes)])
    return url("/hand", site="made", id="1", step=len(hand.decisions))


def test_a_slip_in_a_size_is_told_and_loses_nothing(client):
    slipped = client.get(f"{THREE_WAY}&at=0&size=300").url
    assert moves(client, slipped) == [
        (2, "raises to 100, all-in"),
        (0, "calls 99.5, all-in"),
        (1, "calls 99, all-in"),
    ]
    assert text(page(client, slipped), "//*[contains(@class, 'adjustment')]") == [
        "BTN raises to 100 (preflop), not 300: that is all-in.",
        "Left out, until the line and the board allow it: 5 moves.",
    ]
    assert client.get(f"{slipped}&at=0&size=3").url.params["line"] == "r3,c,c,c,r5,c,f,c"


def test_later_moves_stay_with_their_players_once_someone_is_all_in(client):
    address = client.get(f"{THREE_WAY}&stacks=10&stacks=100&stacks=100&at=0&size=10").url
    assert moves(client, address)[3:] == [(1, "bets 5"), (2, "calls 5"), (1, "checks")]


def test_a_shorter_stack_keeps_the_moves_with_their_players_too(client):
    address = submitted(seating(page(client, THREE_WAY)), stack_0="3")
    assert moves(client, address)[3:] == [(1, "bets 5"), (2, "calls 5"), (1, "checks")]


@pytest.mark.parametrize(
    ("query", "told"),
    [
        ("line=r1.2", "BTN raises to 2 (preflop), not 1.2: that is the least allowed."),
        ("line=r9&game=pot-limit", "BTN raises to 3 (preflop), not 9: that is the most allowed."),
        ("line=r100,r200", "BB calls (preflop): no raise is possible there."),
        ("line=c,f", "BB checks (preflop): there is no bet to fold to."),
    ],
)
def test_a_move_that_the_rules_change_is_told(client, query, told):
    assert text(page(client, f"/lab?seats=2&{query}"), "//*[contains(@class, 'adjustment')]") == [told]


@pytest.mark.parametrize(("query", "pot"), [("ante=0.1", 2.1), ("ante=1&bb_ante=1", 2.5)])
def test_the_lab_takes_antes(client, query, pot):
    assert client.get(f"/api/spot?{query}").json()["pot_bb"] == pytest.approx(pot)


def test_payouts_turn_a_call_that_wins_chips_into_a_fold(client):
    bubble = "seats=4&stacks=10&stacks=10&stacks=1&stacks=30&hero=1&cards=AsKd&line=f,r30,f"
    advice = [client.get(f"/api/spot/advice?{bubble}&payouts={each}").json() for each in ("", "1,1,1")]
    assert [each["options"][each["best"]]["action"] for each in advice] == ["call", "fold"]
    typed = submitted(seating(page(client, f"/lab?{bubble}")), field_payouts="50 / 30 / 20")
    assert "in prizes" in text(page(client, typed), "//*[@id='stakes-1']")[0]
    assert client.get(f"/api/spot?{bubble}&payouts=20,80").status_code == 422


def test_a_stack_may_be_shorter_than_its_posts(client):
    address = "seats=3&stacks=0.2&stacks=1.5&stacks=20&ante=1&bb_ante=1"
    assert text(page(client, f"/lab?{address}"), "//*[@id='posts']/*") == [
        "BB antes 0.5",
        "SB posts 0.2",
        "BB posts 1",
    ]
    assert "each of the 3 seats" in client.get("/api/spot?seats=3&stacks=5").json()["detail"]


def test_sending_the_seating_unchanged_changes_nothing(client):
    address = "/lab?hand=500&step=4"
    again = submitted(seating(page(client, address)))
    spots = [client.get(f"/api/spot{each.removeprefix('/lab')}").json() for each in (address, again)]
    assert spots[0] == spots[1]


def test_a_player_seated_into_an_old_hand_is_read_from_all_their_hands(client):
    seats = client.get("/api/hand?id=1").json()["seats"]
    assert {seat["hands_read"] for seat in seats} == {0}
    (hands,) = (each["hands"] for each in client.get("/api/players?search=Sim Station").json()["players"])
    at = next(seat["seat"] for seat in seats if seat["name"] != "Sim Station" and not seat["hero"])
    names = ["Sim Station" if seat["seat"] == at else "" for seat in seats]
    tree = page(client, url("/lab", hand="1", player=names))
    assert text(tree, f"//*[@id='read-{at}']") == [f"{hands:,}"]


def test_every_card_that_the_deck_offers_in_a_preflop_branch_can_be_chosen(client):
    row = client.get("/api/hands?street=river").json()["hands"][0]
    deck = page(client, url("/lab", hand=row["hand_id"], pick=0))
    for card in row["board"]:
        (address,) = deck.xpath(f"//*[@id='card-{card}']/@href")
        page(client, address)
        assert client.get(address).url.params["cards"].startswith(card)


@pytest.mark.parametrize("reveal", [False, True])
def test_a_branch_shows_only_the_cards_that_were_face_up(client, library, reveal):
    library.add([histories.played(3, site="watched")])
    replay = page(client, url("/hand", site="watched", id="3", reveal=reveal))
    (address,) = replay.xpath("//a[.='Branch in the spot lab']/@href")
    lab = page(client, address)
    for tree in (lab, page(client, lab.xpath("//*[@id='move-0']/@href")[0])):
        assert len(tree.xpath("//*[contains(@class, 'slots')]//*[@class='card blank']")) == 2 * (not reveal)


def test_a_fixed_limit_branch_says_so(client, library):
    table = Table.deal([40, 40], small_blind=1, big_blind=2, structure=Structure.FIXED_LIMIT)
    table.fold()
    stored(library, table, ["AsAh", "2c2d"], [""])
    assert text(page(client, "/lab?site=made&hand=1"), "//select[@name='game']/*[@selected]") == [
        "Fixed-limit"
    ]


def test_the_replayer_shows_posts_side_pots_their_winners_and_the_rake(client, library):
    names = ["Short", "Middle", "Deep", "Deeper"]
    table = Table.deal(
        [110, 510, 1010, 2010], small_blind=5, big_blind=10, ante=10, straddles=[20], names=names
    )
    table.bet_or_raise(2000)
    for _ in range(3):
        table.check_or_call()
    end = page(client, stored(library, table, ["AsAh", "QsQh", "KsKh", "KdKc"], ["2c7d9hJs3s"], rake=30))
    assert text(end, "//*[@id='posts']/*") == ["All ante 1", "SB posts 0.5", "BB posts 1", "CO straddles 2"]
    assert [text(row, "*") for row in end.xpath("//*[@id='payout']//tr")][:4] == [
        ["Main pot", "44", "Short with a pair of aces"],
        ["Side pot 1", "120", "Deep and Deeper with a pair of kings"],
        ["Side pot 2", "100", "Deep and Deeper with a pair of kings"],
        ["Rake", "3", "Comes out of the pot, with any fees"],
    ]
    before = page(client, "/hand?site=made&id=1&step=2")
    assert not before.xpath("//*[@id='payout']")
    assert text(before, "//*[@class='pot sides']") == ["Main 27 · side 190"]


def test_a_found_hand_opens_at_the_move(client):
    rows = client.get("/api/hands?line=check-call&limit=5").json()["hands"]
    assert rows
    for row in rows:
        step = client.get(f"/api/hand?id={row['hand_id']}").json()["steps"][row["step"]]
        assert (step["seat"], step["action"]) == (row["seat"], "call")
    controls = text(page(client, "/hand?id=1&step=2"), "//*[@aria-live]")[0]
    assert re.fullmatch(r"Decision 3 of \d+", controls)
