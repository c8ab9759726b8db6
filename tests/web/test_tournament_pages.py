import pytest
from fastapi.testclient import TestClient

from tellwise import Library
from tellwise.web.server import create_app
from tests.formats.test_events import SUMMARIES
from tests.library.spins import give, hands, summary
from tests.web.test_pages import links, page

EVENT = "/tournaments/event?id=73"


@pytest.fixture
def client(tmp_path):
    library = Library(tmp_path / "library")
    named = SUMMARIES["winamax"].replace("Larch", "<script>Larch")
    give(library, a=hands(), b=summary(72, day=2, won=False), c=hands(73, day=8, silent=True), d=named)
    with TestClient(create_app(library), base_url="http://localhost") as client:
        yield client


def test_the_app_opens_on_tournaments_and_each_count_leads_to_so_many(client):
    tree = page(client, "/")
    assert "1 tournament whose result is unknown" in tree.get_element_by_id("unknown").text_content()
    counts = tree.xpath("//a[contains(@href, '#events')]")
    assert len(counts) == 3
    for link in counts:
        rows = page(client, link.get("href")).xpath("//*[@id='events']//tbody/tr")
        assert len(rows) == int(link.text_content().split()[0])
    for address in links(tree):
        if address.startswith("/tournaments"):
            assert not page(client, address).xpath("//main//script")


def test_a_filter_that_events_cannot_follow_is_named(client):
    assert "cannot follow" not in page(client, "/tournaments?kind=tournament&since=2026-03").text_content()
    assert (
        "cannot follow this part of the filter: BB" in page(client, "/tournaments?position=BB").text_content()
    )
    assert "None that you played" in page(client, "/tournaments?since=2027").text_content()


def test_an_event_shows_its_hands_and_takes_corrections(client):
    tree = page(client, EVENT)
    assert len(tree.xpath("//*[@id='key-hands']//tbody/tr")) == 2
    assert "not counted in your results" in tree.text_content()
    form = tree.get_element_by_id("correct")
    empty = dict.fromkeys(form.xpath(".//input/@name"), "")
    refused = client.put(form.get("data-send"), json=empty | {"payouts": "10, 20"})
    assert (refused.status_code, "cannot rise" in refused.text) == (422, True)
    assert (
        client.put(form.get("data-send"), json=empty | {"prize": "0", "place": "2nd"}).json()["profit"] == -10
    )
    assert client.get("/api/results").json()["tournaments"][0]["count"] == 3
    assert (
        client.delete(page(client, EVENT).get_element_by_id("reset").get("data-send")).json()["prize"] is None
    )
    assert client.get("/api/tournaments?unknown=1").json()["matching"] == 1
    assert client.get("/tournaments/event?id=9").status_code == 404


def test_statistics_by_depth(client):
    [row] = page(client, "/player/depths?name=Apple").xpath("//tbody/tr")
    assert row.text_content().split()[:4] == ["15", "to", "25", "4"]


def test_the_currency_of_the_latest_tournament_is_shown_first(client):
    library = client.app.state.workspace.library
    give(library, late=summary(74, day=9).replace("$", "£").replace("USD", "GBP"))
    assert "GBP" in page(client, "/tournaments").xpath("string(//*[@aria-label='Currency']/a[@aria-current])")
    assert "$" in page(client, "/tournaments?account=0").xpath("string(//*[@class='tile'])")


def test_the_plan_leads_to_its_tournament(client):
    (hand, *_) = page(client, EVENT).xpath("//*[@id='key-hands']//a/@href")
    panels = (page(client, f"{hand}&step={step}").xpath("//@data-address") for step in range(3))
    link = page(client, next(filter(None, panels))[0]).get_element_by_id("tournament").get("href")
    assert page(client, link).xpath("string(//h1)") == page(client, EVENT).xpath("string(//h1)")
