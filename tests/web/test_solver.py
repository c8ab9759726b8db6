import time

import pytest
from fastapi.testclient import TestClient

from tellwise import Library
from tellwise.web.server import create_app

POLAR = {"board": "2c2d7h8s3s", "oop": "AA,54s", "ip": "KK", "pot": 100, "stack": 100, "bets": "100%"}
POLAR |= {"accuracy": 0.0001}
TURN = {"board": "Td9d6hQc", "oop": "88+,AJs+", "ip": "JJ-55,KQs", "pot": 20, "stack": 40}


def ended(client, response):
    assert response.status_code in (200, 202), response.text
    address = f"/api/solves/{response.json()['id']}"
    while (solve := client.get(address).json())["state"] in ("waiting", "running"):
        time.sleep(0.02)
    return solve


def solved(client, spot):
    return ended(client, client.post("/api/solves", json=spot))


def node(client, solve, line=""):
    return client.get(f"/api/solves/{solve['id']}/node", params={"line": line}).json()


def test_a_node_has_each_combos_strategy_values_and_equity(empty_client):
    solve = solved(empty_client, POLAR)
    assert solve["ev"] == pytest.approx([90, 10], abs=0.02)
    root = node(empty_client, solve)
    aces = root["oop"]["combos"]["AsAh"]
    assert (aces["kind"], aces["equity"], root["oop"]["equity"]) == ("overpair", 1, pytest.approx(0.6))
    assert aces["strategy"] == pytest.approx([0, 1], abs=0.01)
    assert aces["values"][1] == pytest.approx(150, abs=1)
    assert root["value"] == pytest.approx(90, abs=0.02)
    assert "Bet 100, all-in" in empty_client.get(f"/solver/{solve['id']}").text


def test_a_lock_meets_the_frequencies_with_the_hands_that_lose_least(empty_client):
    solve = solved(empty_client, POLAR | {"ip": "KK,88"})
    lock = {"line": "b100", "frequencies": [0.6, 0.4]}
    locked = ended(empty_client, empty_client.post(f"/api/solves/{solve['id']}/lock", json=lock))
    facing = node(empty_client, locked, "bet 100")
    assert locked["locks"] == ["bet 100"]
    assert facing["actions"][0]["frequency"] == pytest.approx(0.6, abs=0.002)
    assert facing["ip"]["combos"]["8h8d"]["strategy"] == pytest.approx([0, 1], abs=0.001)
    assert node(empty_client, locked)["oop"]["combos"]["5s4s"]["strategy"][1] > 0.99
    freed = empty_client.post(f"/api/solves/{locked['id']}/lock", json={"line": "bet 100"})
    assert ended(empty_client, freed)["ev"] == pytest.approx(solve["ev"])


def test_a_lock_on_some_hands_leaves_the_others_free(empty_client):
    address = f"/api/solves/{solved(empty_client, POLAR)['id']}/lock"
    locked = ended(empty_client, empty_client.post(address, json={"frequencies": [1, 0], "hands": "Nothing"}))
    combos = node(empty_client, locked)["oop"]["combos"]
    assert combos["5s4s"]["strategy"] == [1, 0]
    assert combos["AsAh"]["strategy"][1] > 0
    assert "100%" in empty_client.post(address, json={"frequencies": [0.5, 0.2]}).json()["detail"]
    assert "none of" in empty_client.post(address, json={"frequencies": [1, 0], "hands": "QQ"}).text


def test_a_lock_keeps_suits_alike(empty_client):
    solve = solved(empty_client, TURN | {"board": "Td9d6d2d"})
    locked = empty_client.post(f"/api/solves/{solve['id']}/lock", json={"frequencies": [0.3, 0.7]})
    assert locked.json()["memory"] == solve["memory"]


def test_a_stopped_solve_keeps_its_result(empty_client):
    run = empty_client.post("/api/solves", json=TURN | {"accuracy": 1e-12}).json()
    while not empty_client.get(f"/api/solves/{run['id']}").json()["iterations"]:
        time.sleep(0.01)
    solve = ended(empty_client, empty_client.post(f"/api/solves/{run['id']}/stop"))
    assert (solve["state"], sum(solve["ev"])) == ("stopped", pytest.approx(20, abs=0.01))
    assert "Stopped early" in empty_client.get(f"/solver/{run['id']}").text


def test_a_saved_solution_opens_again_with_its_spot(empty_client):
    solve = solved(empty_client, TURN | {"sizes": {"ip river": "75%, all-in", "leads": "none"}})
    file = empty_client.get(f"/api/solves/{solve['id']}/file").content
    assert empty_client.delete(f"/api/solves/{solve['id']}").status_code == 204
    assert empty_client.get(f"/solver/{solve['id']}").status_code == 404
    opened = empty_client.post("/api/solves/open", content=file).json()
    assert opened["ev"] == solve["ev"]
    form = empty_client.get(f"/solver/{opened['id']}/spot").text
    assert 'id="sizes-ip-river-bets" data-sizes value="75%, all-in"' in form
    assert 'id="sizes-oop-river-leads" data-sizes value="none"' in form
    refused = empty_client.post("/api/solves/open", content=file[:-9])
    assert (refused.status_code, refused.json()["detail"][:9]) == (422, "That file")


def test_another_card_keeps_the_play_after_it_and_a_misfit_stops_the_line(empty_client):
    page = f"/solver/{solved(empty_client, TURN)['id']}"
    dealt = empty_client.get(page, params={"line": "x,x", "card": "2S", "then": "check"})
    assert dealt.url.params["line"] == "check, check, 2s, check"
    assert "is not one of: check, bet 10" in empty_client.get(page, params={"line": "check, bet 7"}).text


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"ip": "KK, foo"}, "In the IP range"),
        ({"sizes": {"ip river raises": "1x"}}, "In ip river raises"),
        ({"payouts": "50, 30"}, "ICM needs both"),
        ({"payouts": "50, 30", "stacks": "300, 90, 50"}, "smaller of the first two"),
        ({"board": "2c2c7h"}, "twice"),
        ({"oop": "KsKh", "ip": "KsKd"}, "cannot meet"),
    ],
)
def test_errors_say_where(empty_client, change, words):
    assert words in empty_client.post("/api/solver/memory", json=POLAR | change).json()["detail"]


def test_a_spot_of_the_lab_starts_with_its_street_and_has_the_sizes_played(client):
    spot = {"cards": "AhQd", "board": "Qs8h3c2d9s", "line": "f,f,f,r2.5,f,c,c,c,c,c,r3.1,r11"}
    found = client.get("/api/spot/solver", params=spot).json()
    form = found["form"]
    assert (form["pot"], form["stack"], form["cards"]) == (5.5, 97.5, "AhQd")
    assert found["line"] == ["bet 3.1", "raise 11"]
    assert node(client, solved(client, form), ", ".join(found["line"]))["pot"] == 19.6
    assert 'data-line="bet 3.1, raise 11"' in client.get("/solver", params=spot).text
    assert client.get("/solver", params=spot | {"line": "f,f,c,r2.5,c,c,c"}).status_code == 422


def test_a_three_way_spot_opens_at_its_step(client):
    spot = {"board": "Qs8h3c2d9s", "line": "f,f,f,r2,c,c,c,c,c,c,c,c,r3,r9,r20,f", "hero": 5}
    found = client.get("/api/spot/solver", params=spot).json()
    assert (found["crowded"], found["form"]["pot"], len(found["names"])) == (False, 6, 3)
    assert found["line"] == ["bet 3", "raise 9", "raise 20", "fold"]
    solve = solved(client, found["form"])
    now = node(client, solve, ", ".join(found["line"]))
    assert (now["player"], now["folded"], now["pot"], now["oop"]["equity"]) == ("mid", ["oop"], 38, None)
    assert max(solve["gains"]) <= 0.005
    page = client.get(f"/solver/{solve['id']}", params={"line": ", ".join(found["line"])}).text
    assert "MID to act" in page
    assert "OOP folded" in page


def test_a_fourth_players_chips_count_as_pot(client):
    spot = {"board": "Qs8h3c", "line": "f,f,r2,c,c,c,r3,r9,f,c,f", "hero": 5}
    assert client.get("/api/spot/solver", params=spot).status_code == 422  # the turn is not known
    found = client.get("/api/spot/solver", params=spot | {"line": "f,f,r2,c,c,c,r3,r9,f,r20,f"}).json()
    assert (found["crowded"], found["form"]["pot"], found["line"]) == (True, 11, ["bet 9", "raise 20"])


def test_solves_outlast_a_restart(tmp_path):
    def app():
        return TestClient(create_app(Library(tmp_path)), base_url="http://localhost")

    with app() as before:
        first = solved(before, POLAR)
        locked = ended(
            before, before.post(f"/api/solves/{first['id']}/lock", json={"frequencies": [0.5, 0.5]})
        )
        root = node(before, locked)
        before.delete(f"/api/solves/{first['id']}")
    with app() as after:
        assert after.get("/api/solves").json() == [locked | {"seconds": None}]
        assert node(after, locked) == root
        again = after.post(f"/api/solves/{locked['id']}/lock", json={"line": "b100", "frequencies": [1, 0]})
        assert ended(after, again)["locks"] == ["", "bet 100"]


def test_a_solve_that_cannot_be_written_says_so(tmp_path):
    (tmp_path / "solves").touch()
    with TestClient(create_app(Library(tmp_path)), base_url="http://localhost") as client:
        assert "ends when Tellwise closes" in client.get(f"/solver/{solved(client, POLAR)['id']}").text


def test_a_lock_keeps_its_frequencies_or_the_page_says_why_not(empty_client):
    spot = TURN | {"board": "Td9d6hQc2s", "oop": "22+,A2s+,KTs+", "ip": "22+,A8s+,KTs+", "max_raises": 0}
    address = f"/api/solves/{solved(empty_client, spot)['id']}/lock"
    lock = {"line": "check, bet 10", "frequencies": [0.8, 0.2]}
    free, held = (
        ended(empty_client, empty_client.post(address, json=lock | {"hold": each})) for each in (0, 1)
    )
    assert node(empty_client, held, lock["line"])["actions"][0]["frequency"] == pytest.approx(0.8, abs=0.015)
    pages = [
        empty_client.get(f"/solver/{each['id']}", params={"line": lock["line"]}).text for each in (free, held)
    ]
    assert ["You locked the range to Fold 80%, Call 20%" in page for page in pages] == [True, False]
    freed = empty_client.post(f"/api/solves/{held['id']}/lock", json={"line": lock["line"]})
    assert (held["locks"], freed.json()["locks"]) == (["", "check, bet 10"], [])
