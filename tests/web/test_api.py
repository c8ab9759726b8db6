import io
import re
import zipfile
from pathlib import Path

import pytest

from tellwise.analysis.spots.tracker import track
from tellwise.cards.range import Range
from tellwise.library.library import Library
from tellwise.play.simulated import FEATURED, HERO
from tests.library import histories

FLOP = {"cards": "AhQd", "board": "Qs8h3c", "line": "f,f,f,r2.5,f,c,c"}


def get(client, path, **query):
    response = client.get(f"/api/{path}", params=query)
    assert response.status_code == 200, response.text
    return response.json()


def test_players_are_searched_filtered_sorted_and_paged(client):
    everyone = get(client, "players", sort="vpip")["players"]
    assert [row["vpip"] for row in everyone] == sorted((row["vpip"] for row in everyone), reverse=True)
    page = get(client, "players", sort="vpip", offset=2, limit=3)
    assert (page["total"], page["players"]) == (len(everyone), everyone[2:5])
    assert [row["name"] for row in get(client, "players", search=" NIT")["players"]] == ["Sim Nit"]
    regulars = {row["name"] for row in everyone if row["hands"] >= 600}
    assert {row["name"] for row in get(client, "players", min_hands=600)["players"]} == regulars
    assert HERO in regulars and len(regulars) < len(everyone)


def test_hands_are_found_by_positions_in_any_spelling(client):
    found = get(client, "hands", name=HERO, position="co, Button")["hands"]
    assert {hand["position"] for hand in found} == {"CO", "BTN"}
    assert client.get("/api/hands?position=dealer").status_code == 422


def test_a_note_is_kept_searched_and_removed(client, library):
    client.put("/api/player/note", params={"name": "sim nit"}, json={"note": " Tanks with the nuts\n"})
    assert list(Library(library.path).notes().values()) == ["Tanks with the nuts"]
    assert [row["name"] for row in get(client, "players", search="tanks")["players"]] == ["Sim Nit"]
    client.put("/api/player/note", params={"name": "Sim Nit"}, json={"note": ""})
    assert get(client, "player", name="Sim Nit")["note"] == ""


def test_names_are_merged_and_separated(client, library):
    library.add([histories.played(1, site="elsewhere")])
    other = library.players(site="elsewhere")[0].player
    before = get(client, "player", name=HERO)["stats"]["hands"]
    assert client.post("/api/player/aliases", params={"name": HERO}, json={"alias": other.name}).is_success
    assert get(client, "player", name=HERO)["stats"]["hands"] == before + 1
    assert [row["name"] for row in get(client, "players", search=other.name)["players"]] == [HERO]
    assert client.delete("/api/player/aliases", params={"name": other.name, "site": other.site}).is_success
    assert get(client, "player", name=HERO)["stats"]["hands"] == before
    assert (
        client.post("/api/player/aliases", params={"name": HERO}, json={"alias": FEATURED}).status_code == 422
    )


def test_a_statistic_leads_to_just_its_hands(client):
    stat = get(client, "player", name=FEATURED, position="BB")["stats"]["stats"]["fold_to_cbet_flop"]
    query = {"name": FEATURED, "position": "BB", "stat": "fold_to_cbet_flop", "limit": 1000}
    folds = get(client, "hands", **query, counted=True)["hands"]
    assert (len(folds), len(get(client, "hands", **query)["hands"])) == (stat["count"], stat["chances"])
    assert {(hand["position"], hand["line"][1].rpartition("-")[2]) for hand in folds} == {("BB", "fold")}
    step = get(client, "hand", id=folds[0]["hand_id"])["steps"][folds[0]["step"]]
    assert (step["street"], step["action"], step["seat"]) == ("flop", "fold", folds[0]["seat"])


def test_a_pools_statistic_leads_to_the_seats_that_it_counts(client):
    hands = get(client, "hands", site="simulated", stat="three_bet", counted=True)["hands"]
    assert hands
    assert all("raise" in hand["line"][0] and hand["name"] != HERO for hand in hands)


def test_the_replayer_agrees_with_the_tracker_and_shows_no_later_card(client, library):
    row = get(client, "hands", name=HERO, street="river", line="bet")["hands"][0]
    steps = get(client, "hand", id=row["hand_id"])["steps"]
    step = next(each["step"] for each in steps if each["street"] == "flop")
    now, expected = (
        get(client, "hand", id=row["hand_id"], step=step),
        track(library, row["hand_id"]).seek(step),
    )
    assert now["boards"] == [row["board"][:3]]
    assert now["forecast"]["p_raise"] == pytest.approx(expected.predict().raise_)
    branch = get(client, "spot", hand=row["hand_id"], step=step)
    assert branch["forecast"] == now["forecast"]
    end = get(client, "hand", id=row["hand_id"], step=len(steps))
    assert (end["forecast"], end["boards"], end["pot_bb"]) == (None, [row["board"]], row["pot_bb"])


def test_a_range_follows_the_opponent_and_is_written_for_solvers(client):
    def big_blind(name):
        return get(client, "spot/ranges/1", **FLOP, player=["", name])

    nit, station = big_blind("Sim Nit"), big_blind("Sim Station")
    assert sum(nit["weights"].values()) == pytest.approx(1)
    assert not any(card in combo for combo in nit["weights"] for card in ("Ah", "Qd", "Qs", "8h", "3c"))
    assert Range(station["pio"]).size > Range(nit["pio"]).size
    assert Range(nit["gto_plus"]).size == pytest.approx(Range(nit["pio"]).size)


def test_a_closing_call_with_the_nuts_is_worth_the_pot(client):
    line = "c,c,c,c,c,c,r10,r100"
    advice = get(client, "spot/advice", seats=2, hero=0, cards="AsKs", board="QsJsTs2d3c", line=line)
    assert {each["action"]: each["ev_bb"] for each in advice["options"]} == pytest.approx(
        {"fold": 0, "call": 111}
    )
    assert advice["options"][advice["best"]]["action"] == "call"


def test_advice_marks_what_was_played(client):
    row = get(client, "hands", name=HERO, stat="cbet_flop", counted=True)["hands"][0]
    played = get(client, "hand", id=row["hand_id"])["steps"][row["step"]]
    advice = get(client, "spot/advice", hand=row["hand_id"], step=row["step"], quick=True)
    taken = advice["options"][advice["played"]]
    assert (taken["action"], taken["to_bb"]) == ("bet", played["to_bb"])


@pytest.mark.parametrize(
    ("path", "status", "words"),
    [
        ("player?name=Sim Nti", 404, "Did you mean Sim Nit"),
        ("player?site=nowhere", 404, "no hands from nowhere"),
        ("player?since=tomorrow", 422, "not a date"),
        ("players?sort=luck", 422, "sort:"),
        ("hands?line=check-shove", 422, "'shove' is not a move"),
        ("hands?stat=luck", 404, "no statistic"),
        ("hand?id=0", 404, "no hand 0"),
        ("hand?id=1&step=99", 404, "not 99"),
        ("spot?cards=AsKd&board=As2c3c", 422, "As comes twice"),
        ("spot?line=f,x9", 422, "'x9' is not a move"),
        ("spot?seats=2&hero=4", 422, "seats 0 to 1"),
        ("spot?stack=nan", 422, "stack:"),
        ("spot?player=Sim Nit&player=sim nit", 422, "only one seat"),
        ("spot/advice?cards=AsKd", 422, "not the hero's turn"),
        ("spot/advice?seats=2", 422, "two cards"),
        ("spot/ranges/6", 404, "seats 0 to 5"),
        ("evaluation", 404, "No such job"),
    ],
)
def test_a_bad_request_is_told_why(client, path, status, words):
    response = client.get(f"/api/{path}")
    assert (response.status_code, words in response.json()["detail"]) == (status, True), response.text


def test_an_upload_is_imported_and_its_skips_name_the_users_files(empty_client, finished):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("march/a.txt", histories.text(1) + histories.text(2, won="9"))
    job = finished(
        empty_client,
        empty_client.post("/api/jobs/import?file_name=../my hands.zip", content=content.getvalue()),
    )
    assert (job["result"]["imported"], job["result"]["skipped"]) == (1, {"unbalanced": 1})
    assert job["result"]["examples"][0]["file"] == ".._my hands.zip/march/a.txt"
    assert get(empty_client, "library")["hands"] == 1


def test_the_usual_folders_are_found_and_imported(empty_client, finished, tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    histories.write(tmp_path / "AppData/Local/PokerStars.EU/HandHistory/Aardvark/today.txt", 1, 2)
    assert "Found on this computer" in empty_client.get("/import").text
    assert finished(empty_client, empty_client.post("/api/jobs/scan"))["result"]["imported"] == 2


def test_a_job_that_fails_says_why_and_one_can_be_stopped(empty_client, finished):
    first, second = empty_client.post("/api/jobs/evaluate"), empty_client.post("/api/jobs/train")
    assert empty_client.delete(f"/api/jobs/{first.json()['id']}").json()["state"] == "stopped"
    job = finished(empty_client, second)
    assert (job["state"], "Import more hands" in job["error"]) == ("failed", True)
    assert finished(empty_client, first)["state"] == "stopped"


def test_a_review_is_kept_and_shown(client, finished):
    job = finished(client, client.post("/api/jobs/review", params={"name": HERO, "last": 3}))
    assert get(client, "player/review", name=HERO)["result"] == job["result"]
    assert "in 3 hands, reviewed" in client.get("/leaks").text


def test_the_manual_lists_every_route(empty_client):
    manual = (Path(__file__).parents[2] / "docs" / "web-api.md").read_text(encoding="utf-8")
    paths = get(empty_client, "openapi.json")["paths"]
    routes = {f"{method.upper()} {path}" for path, methods in paths.items() for method in methods}
    assert set(re.findall(r"^\| `([A-Z]+ /api/\S*?)`", manual, re.MULTILINE)) == routes
