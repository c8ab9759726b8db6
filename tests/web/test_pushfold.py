import pytest

from tellwise.solver import push_fold

BUBBLE = {"stacks": "3; 10; 30; 10", "payouts": "$50 $30 $20"}


def test_the_routes_give_the_solvers_figures(empty_client):
    values = empty_client.get("/api/icm", params={"stacks": "5k,3k,2k", "payouts": "50,30,20"}).json()
    assert values["values"] == pytest.approx([38.392857, 32.75, 28.857143])
    found = empty_client.get("/api/pushfold", params=BUBBLE).json()
    expected = push_fold([3, 10, 30, 10], payouts=[50, 30, 20])
    assert found["unit"] == "prizes"
    assert [each["share"] for each in found["decisions"]] == [each.share for each in expected.decisions]


def test_the_plan_runs_from_the_equilibrium_to_the_best_response(empty_client):
    query = {"stacks": "10,10", "position": "BB", "after": "SB"}
    sound, half, best = (
        empty_client.get("/api/pushfold/plan", params=query | {"trust": trust}).json()
        for trust in (0, 0.5, 1)
    )
    assert sound["all_in"] == pytest.approx(push_fold([10, 10]).decisions[1].all_in, abs=0.02)
    assert sound["gain_bb"] == sound["risk_bb"] == 0 < half["gain_bb"] < best["gain_bb"]
    assert best["gain_bb"] == pytest.approx(best["max_gain_bb"], rel=0.05)
    assert all(best["all_in"][hand] == (bb > 0) for hand, bb in best["margin_bb"].items() if abs(bb) > 0.1)
    assert half["risk_bb"] < best["risk_bb"]


def test_the_page_shows_the_decision_asked_for_and_its_unit(empty_client):
    query = BUBBLE | {"position": "BB", "after": "SB"}
    page = empty_client.get("/pushfold", params=query).text
    assert "BB after all-in by SB" in page and "In prizes" in page
    assert "Is all-in" in empty_client.get("/pushfold/plan", params=query).text


@pytest.mark.parametrize(
    ("payouts", "message"),
    [("20,30", "more than place 1"), ("5x10", "only 4 players"), ("a", "not a number")],
)
def test_bad_payouts_get_a_plain_message(empty_client, payouts, message):
    response = empty_client.get("/pushfold", params=BUBBLE | {"payouts": payouts})
    assert response.status_code == 422 and message in response.text
