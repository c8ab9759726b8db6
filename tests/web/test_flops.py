import re
import time

import pytest

from tellwise.web.flops import api

SPOT = {"oop": "QQ+,AKs,87s", "ip": "JJ-99,AQs", "pot": 20, "stack": 10, "bets": "all-in"}


@pytest.fixture(autouse=True)
def _in_this_process(client, monkeypatch):
    """A job's own process would take longer to start than these reports take."""

    def start(kind, task, subject):
        library, study, order = task.args
        api.finish(library, study, order)

    monkeypatch.setattr(client.app.state.workspace.studies, "start", start)


def solved(client, page):
    while client.get(f"/api/solves/{re.search(r'solver/([0-9a-f]+)', page)[1]}").json()["state"] != "done":
        time.sleep(0.02)
    return client.get(page)


def test_a_report_is_sorted_filtered_walked_saved_and_removed(client):
    state = client.post("/api/flops", json=SPOT | {"boards": "Ad9d5s, 8h7h6c, KsKd2c"}).json()
    page, address = state["page"], f"/api/flops/{state['id']}"
    rows = client.get(address).json()["flops"]

    def listed(query):
        return re.findall(r'id="board-(\w+)"', client.get(f"{page}?{query}").text)

    assert listed("sort=OOP value") == [row["board"] for row in sorted(rows, key=lambda row: -row["ev"][0])]
    assert listed("textures=two-tone&ascending=1") == ["8h7h6c", "Ad9d5s"]
    assert listed("textures=two-tone,low") == ["8h7h6c"]
    assert "No board of this report has those textures" in client.get(f"{page}?textures=monotone").text
    assert "What IP does" in client.get(f"{page}/part?line=check").text
    assert len(client.get(f"{address}/csv?textures=paired&line=x").text.splitlines()) == 2
    assert state["title"] in client.get("/flops").text
    assert client.delete(address).status_code == 204
    assert client.get(page).status_code == 404
    assert not list(client.app.state.workspace.library.path.glob("flops/*"))


def test_a_row_opens_its_solve_once_and_that_leads_to_the_turn_cards(client):
    state = client.post("/api/flops", json=SPOT | {"flops": 1}).json()
    larger = client.post(f"/api/flops/{state['id']}/resume?flops=2").json()
    assert (larger["done"], larger["id"][:12]) == (2, state["id"][:12])
    board = client.get(f"/api/flops/{state['id']}").json()["flops"][0]["board"]
    opening = f"/api/flops/{state['id']}/open?board={board}&line=check"
    page = client.post(opening).json()["page"]
    assert f"Solution on {board}" in solved(client, page).text
    assert client.post(opening).json()["page"] == page
    (solve,) = client.get("/api/solves").json()
    turns = client.post(f"/api/solves/{solve['id']}/cards?line=check,check").json()
    assert "Across 49 cards" in client.get(turns["page"]).text
    row = client.post(f"/api/flops/{turns['id']}/open?board={board}2c").json()["page"]
    assert row == f"/solver/{solve['id']}?line=check,%20check,%202c"


def test_the_lab_starts_a_report_on_the_plan_and_a_row_leads_back(client):
    query = "seats=2&stack=10&line=r2,c,c&board=Ks7d2c&hero=1&player=Sim Station&player="
    assert "Across flops" in client.get(f"/lab?{query}").text
    state = client.post(f"/api/flops/plan?{query}&flops=1").json()
    assert "against Sim Station (BB)" in state["title"]
    (row,) = client.get(f"/api/flops/{state['id']}").json()["flops"]
    assert row["gain"] > 0
    assert "sound " in client.get(state["page"]).text
    assert client.post(f"/api/flops/{state['id']}/resume").json()["id"] == state["id"]
    lab = client.post(f"/api/flops/{state['id']}/open?board={row['board']}").json()["page"]
    assert f"board={row['board']}" in lab
    assert client.get(lab).status_code == 200
    assert "decision on the flop" in client.post("/api/flops/plan?seats=2").json()["detail"]


def test_a_preflop_line_fills_in_the_solver(client):
    query = "stacks=2x30&line=r2.5,c"
    assert "/solver/after-preflop?" in client.get(f"/preflop?{query}").text
    assert (
        'id="field-pot" type="number" min="0" step="any" value="5"'
        in client.get(f"/solver/after-preflop?{query}").text
    )
    assert "/solver/after-preflop?" not in client.get("/preflop?stacks=2x30&line=r30,c").text


def test_the_page_of_an_opponent_offers_a_game_plan(client):
    assert "/gameplan/part" in client.get("/player?name=Sim Station").text
    assert "/gameplan/part" not in client.get("/player?name=Sim Hero").text
    for query in "name=Sim Station", "site=simulated", "name=group:recreational":
        assert "Make a game plan" in client.get(f"/gameplan/part?{query}").text
