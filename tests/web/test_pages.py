import functools
import json
import random
import re
from urllib.parse import urlsplit

import pytest
from lxml import html

from tellwise.models.model import Model
from tellwise.models.scoring import evaluation
from tellwise.web.background import tasks
from tellwise.web.queries import FilterQuery, url
from tests.library import histories

TABS = ("/import", "/players", "/hands", "/lab", "/me", "/leaks", "/model", "/api")
CONDITIONS = frozenset(FilterQuery.model_fields)
ODD_NAMES = (
    "<script>alert(1)</script>",
    "a/b?c&d=e#f",
    "..",
    '"><img src=x>',
    "{{ 7*7 }} 100%",
    "Ωμέγα + 牌",
)


def page(client, address):
    response = client.get(address)
    assert response.status_code == 200, (address, response.text[-600:])
    return html.fromstring(response.text)


def links(tree):
    found = tree.xpath("//a/@href | //@data-load | //@data-address | //@data-copy")
    return [address for address in found if address.startswith("/")]


@pytest.mark.parametrize("tab", TABS)
def test_every_tab_opens_on_an_empty_library(empty_client, tab):
    assert page(empty_client, tab).xpath("//h1")


def test_an_empty_library_starts_at_the_import(empty_client):
    assert "Where each site keeps its histories" in page(empty_client, "/").text_content()


def test_a_link_of_every_kind_leads_somewhere(client):
    waiting, seen = list(TABS), set()
    while waiting:
        address = urlsplit(link := waiting.pop())
        path = re.sub(r"\d", "", address.path)
        # The lab's links come in too many combinations of keys to follow one of each.
        keys = (
            {"hand", "pick"} if "lab" in path or "spot" in path else set(re.findall(r"(\w+)=", address.query))
        )
        if path.startswith(("/research", "/drill")):  # so do these, whose own tests follow them
            keys = set()
        keys = frozenset(key for key in keys if f"{key}=" in address.query)
        # A filter's conditions are read one by one, so each is followed to each page, in whatever company.
        kinds = {(path, keys - CONDITIONS), *((path, key) for key in keys & CONDITIONS)}
        if kinds - seen:
            seen |= kinds
            waiting += links(page(client, link)) if not path.startswith("/api/") else []
            assert not path.startswith("/api/") or client.get(link).is_success
    assert {"/player", "/player/rules", "/player/report", "/hand", "/lab/advice"} <= {
        path for path, _ in seen
    }


@pytest.mark.parametrize("game", ["no-limit", "pot-limit", "fixed-limit"])
def test_clicking_at_random_in_the_lab_never_fails(client, game):
    rng = random.Random(game)
    address = f"/lab?game={game}&seats={rng.randint(2, 4)}&stack=20"
    for _ in range(25):
        tree = page(client, address)
        onward = tree.xpath("//*[@class='deck']/a/@href") or tree.xpath(
            "//a[starts-with(@id, 'move-')]/@href"
        )
        address = rng.choice(
            onward if onward and rng.random() < 0.85 else tree.xpath("//a[@data-swap]/@href")
        )


def test_changing_an_earlier_size_keeps_the_rest_of_the_line(client):
    response = client.get("/lab?seats=2&cards=AsKd&board=2c7dJh&line=r2.5,c,c&at=0&size=4")
    assert response.url.params["line"] == "r4,c,c"
    assert "Pot 8 bb" in html.fromstring(response.text).text_content()


def test_true_cards_stay_hidden_until_revealed(client):
    row = client.get("/api/hands?name=Sim Station&showdown=1&street=river").json()["hands"][0]
    address = url(
        "/hand", id=row["hand_id"], step=len(client.get(f"/api/hand?id={row['hand_id']}").json()["steps"]) - 1
    )
    assert not page(client, address).xpath("//*[@data-true]")
    ringed = page(client, f"{address}&reveal=1").xpath("//*[@data-true]/text()")
    assert sorted(card[0] for card in row["cards"]) in [sorted(cell[:2]) for cell in ringed]


@pytest.mark.parametrize("name", ODD_NAMES)
def test_any_name_is_text_and_has_a_page(client, library, name):
    def named(index, seat):
        return name if index == 0 else seat.name

    library.add(histories.with_seats(histories.played(n, site="odd"), name=named) for n in range(40))
    client.put("/api/player/note", params={"name": name}, json={"note": f"</textarea>{name}"})
    (link,) = (a for a in page(client, "/players?site=odd").xpath("//td/a") if a.text_content() == name)
    player = page(client, link.get("href"))
    assert player.xpath("string(//h1/bdi)") == name
    others = [url(path, name=name) for path in ("/hands", "/me", "/leaks", "/player/report")]
    others += [url("/lab", site="odd", against=name), url("/hand", site="odd", id="3")]
    for tree in (player, *(page(client, address) for address in others)):
        assert name in tree.text_content()
        assert not tree.xpath("//body//script | //img")


def test_where_nobody_has_a_name_the_pool_is_the_opponent(empty_client):
    library = empty_client.app.state.workspace.library
    library.add(histories.with_seats(histories.played(n), anonymous=lambda *_: True) for n in range(40))
    (study,) = page(empty_client, "/players").xpath("//p[@class='notice']/a/@href")
    sections = page(empty_client, study).xpath("//@data-load[starts-with(., '/player')]")
    assert page(empty_client, sections[0]).xpath("//*[contains(@class, 'range')]")


def test_a_mistyped_name_gets_a_page_with_suggestions(client):
    response = client.get("/player?name=Sim Statoin")
    assert response.status_code == 404
    assert "Did you mean Sim Station" in html.fromstring(response.text).xpath("string(//*[@id='problem'])")


def test_names_that_share_a_name_or_an_id_are_offered_for_merging(empty_client, tmp_path):
    names = ("Ibex @ one", "ibex @ two", "Oryx @ one", "Ibis @ three")
    hands = (
        histories.text(number, names=(name, "Bittern", "Capybara")) for number, name in enumerate(names, 1)
    )
    empty_client.app.state.workspace.library.import_paths(histories.write(tmp_path / "a.txt", *hands))
    (button,) = page(empty_client, "/players").xpath("//*[@id='merges']//td/button")
    assert empty_client.post(button.get("data-send"), json=json.loads(button.get("data-body"))).is_success
    assert empty_client.get(url("/api/player", name=names[2])).json()["stats"]["hands"] == 3
    assert not page(empty_client, "/players").xpath("//*[@id='merges']")


def test_hands_that_share_a_number_can_each_be_opened(client, library):
    library.add([histories.played(7, hand_id="1")])
    choices = page(client, "/hand?site=simulated&id=1").xpath("//td/a/@href")
    assert len({page(client, address).find_class("log")[0].text_content() for address in choices}) == 2


def test_the_model_page_shows_the_latest_evaluation(client, library, monkeypatch):
    quick = functools.partial(evaluation.evaluate, model=Model.bundled(), methods=["counts"])
    monkeypatch.setattr(tasks, "evaluate", quick)
    assert "Not tested on your hands yet" in page(client, "/model").text_content()
    result = tasks.evaluate_model(library, lambda label: lambda done, total: None)
    assert f"{result['scores'][0]['log_loss']['value']:.4f}" in page(client, "/model").text_content()
