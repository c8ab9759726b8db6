from fastapi.testclient import TestClient

from tellwise.play.simulated import FEATURED
from tellwise.web.server import create_app

OPENING = {"position": "BTN", "name": FEATURED}


def test_a_spot_hides_its_answer_counts_once_and_progress_outlasts_the_app(client, library):
    dealt = client.post("/api/drill/deal", params=OPENING).json()
    assert set(dealt) == {"deal", "phh", "seat", "options"}
    here = OPENING | {"deal": dealt["deal"]}
    asked = client.get("/drill", params=here).text
    assert "What do you do?" in asked
    assert "Plan" not in asked.split("<main")[1]
    assert client.post("/api/drill/answer", params=here, json={"option": 9}).status_code == 422

    first, second = (client.post("/api/drill/answer", params=here, json={"option": n}).json() for n in (0, 1))
    assert first == second
    assert 'id="verdict"' in client.get("/drill", params=here).text
    with TestClient(create_app(library), base_url="http://localhost") as later:
        [day] = later.get("/api/drill/progress").json()["days"]
        assert (day["answers"], day["loss_bb"]) == (1, first["grade"]["loss_bb"])
        assert "of 1 right" in later.get("/drills").text
        assert "gone" in later.post("/api/drill/answer", params=here, json={"option": 0}).json()["detail"]


def test_a_guess_is_placed_and_revealed(client):
    for drill in ("move", "range"):
        dealt = client.post("/api/drill/deal", params={"drill": drill}).json()
        here, chips = {"drill": drill, "deal": dealt["deal"]}, [1, 3, 0, 0][: len(dealt["options"])]
        assert "75%" in client.get("/drill", params=here | {"chips": chips}).text
        score = client.post("/api/drill/answer", params=here, json={"weights": chips}).json()["score"]
        assert f"You {score['points']:.0f}, the model" in client.get("/drill", params=here).text


def test_a_drill_without_spots_says_so(client, empty_client):
    assert "Nothing is due" in client.get("/drill/next", params={"drill": "missed"}).text
    assert "No hand fits" in client.get("/drill/next", params={"flop": "bet", "depth": "1-2"}).text
    assert "No hands yet" in empty_client.get("/drills").text


def test_the_lab_leads_to_the_question_of_its_spot(client):
    landed = client.get("/research/at", params={"line": "f,f,f,r2.5,f,c,c", "board": "Qs8h3c"})
    assert (landed.url.params["flop"], landed.url.params["position"]) == ("opp check", "BTN")
