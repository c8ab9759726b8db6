import html
import io
import re
import zipfile

from tellwise import LineQuestion, player_stats, research_line, stat_hands
from tellwise.analysis.stats.groups import set_labels
from tellwise.play.simulated import FEATURED
from tests.library import spins

RIVER_BET = {"turn": "check", "river": "bet"}


def test_every_count_opens_just_so_many_hands(client):
    page = client.get("/research/counts", params={"flop": "check, opp bet, call", "name": FEATURED}).text
    counts = re.findall(r'<a href="(/research/hands[^"]*)"(?: title="([\d,]+) of [^"]*">|>([\d,]+)<)', page)
    assert len(counts) > 20
    for address, in_title, in_text in dict.fromkeys(counts):
        listed = client.get(f"/api{html.unescape(address)}&limit=1").json()
        assert listed["total"] == int((in_title or in_text).replace(",", "")), address


def test_every_link_of_the_builder_leads_to_a_question(client):
    start = {
        "preflop": "raise",
        "flop": "check-call",
        "turn": "bet-fold",
        "board": "turn-blank",
        "holding": "air",
    }
    links = set(re.findall(r'href="(/research\?[^"]*)"', client.get("/research", params=start).text))
    assert len(links) > 30
    for address in links:
        assert client.get(html.unescape(address)).status_code == 200, address


def test_a_saved_question_is_a_statistic_of_every_player_and_is_backed_up(client):
    title = "<b>River stab</b>"
    assert client.post("/api/research/saved", params=RIVER_BET, json={"title": title}).status_code == 204
    [stat] = client.get("/api/research/saved", params={"name": FEATURED}).json()
    assert stat["findings"] == client.get("/api/research", params=RIVER_BET | {"name": FEATURED}).json()
    assert html.escape(title) in client.get("/research/saved", params={"name": FEATURED}).text
    assert "questions.json" in zipfile.ZipFile(io.BytesIO(client.get("/api/backup").content)).namelist()

    for query, problem in (({"flop": "bet"}, "Another statistic"), ({"flop": "opp bet"}, "one move")):
        assert (
            problem
            in client.post("/api/research/saved", params=query, json={"title": title}).json()["detail"]
        )
    assert client.delete("/api/research/saved", params={"title": title}).status_code == 204
    assert client.get("/api/research/saved").json() == []


def test_a_group_is_the_sum_of_its_members(client, library):
    names = [each.player.name for each in library.players() if not each.hero][:2]
    for name in names:
        set_labels(library, name, "mine")
    counts = [
        client.get("/api/research", params={"flop": "bet", "name": name}).json()["count"]
        for name in (*names, "group:mine")
    ]
    assert counts[2] == counts[0] + counts[1] > 0


def test_real_hands_under_a_spot_card_are_of_that_spot(client):
    spots = {
        spot["title"]: spot for spot in client.get("/api/player/spots", params={"name": FEATURED}).json()
    }
    line = spots["Defended the big blind, facing a flop bet"]["line"]
    listed = client.get("/api/research/hands", params=line | {"name": FEATURED}).json()["hands"]
    assert listed
    assert all(hand["position"] == "BB" and hand["line"][1].startswith("check-") for hand in listed)
    assert "/research/hands?" in client.get("/player/spots", params={"name": FEATURED}).text


def test_pages_render_with_and_without_hands(client, empty_client):
    assert (
        "Model" in client.get("/research/holdings", params={"flop": "opp bet, fold", "name": FEATURED}).text
    )
    assert "On record" in client.get("/research/holdings", params={"preflop": "raise-raise"}).text
    assert "No hands yet" in empty_client.get("/research").text
    assert "not a move" in client.get("/research", params={"flop": "donk"}).text


def test_a_question_is_saved_under_each_name_with_its_whole_filter(client):
    for title, more in (("All", {}), ("Again", {}), ("High", {"site": "simulated", "stakes": "50/100"})):
        client.post("/api/research/saved", params=RIVER_BET | more, json={"title": title}).raise_for_status()
    saved = {each["saved"]["name"]: each for each in client.get("/api/research/saved").json()}
    assert [each["findings"]["chances"] > 0 for each in saved.values()] == [True, True, False]
    assert saved["High"]["saved"]["filters"] == {"played_on": "simulated", "stakes": "50/100"}
    link = re.search(r'href="([^"]*)">High', client.get("/research").text)[1]
    assert "stakes=50" in link and "played_on=simulated" in link


def test_the_position_of_a_question_is_no_filter_for_other_pages(client):
    page = client.get("/research", params={"position": "BTN", "game": "no-limit"}).text
    assert 'href="/players?game=no-limit"' in page


def test_the_page_counts_one_kind_of_game(client, library):
    spins.give(library, hands=spins.hands())
    for who, kind in (({}, "cash"), ({"name": "Apple", "kind": "tournament"}, "tournament")):
        counts = re.search(r'data-load="(/research/counts[^"]*)"', client.get("/research", params=who).text)[
            1
        ]
        assert f"kind={kind}" in counts


def test_python_and_the_api_count_one_kind_of_game(client, library):
    def figures():
        question = LineQuestion(street="preflop")
        return (
            client.get("/api/research").json()["chances"],
            client.get("/api/player").json()["stats"]["hands"],
            research_line(library, question).chances,
            player_stats(library, None).hands,
            len(stat_hands(library, None, "vpip", limit=10_000)),
        )

    cash = figures()
    spins.give(library, hands=spins.hands().replace("Birch", "Larch"))
    assert figures() == cash and player_stats(library, None).kind == "cash"
    assert player_stats(library, "Larch").kind == "tournament"
