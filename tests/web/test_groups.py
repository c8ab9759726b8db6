import json

from typer.testing import CliRunner

from tellwise.cli.app import app
from tellwise.play.simulated import FEATURED, HERO
from tellwise.web.queries import url
from tests.web.test_pages import page


def label(client, name, labels):
    return client.put(url("/api/player/labels", name=name), json={"labels": labels})


def test_a_label_makes_a_group_with_a_page_a_plan_and_hands(client):
    assert client.get(url("/player", name="group:sticky")).status_code == 404
    assert label(client, FEATURED, "Sticky, <b>").status_code == 204
    own, group = (client.get(url("/api/player", name=name)).json() for name in (FEATURED, "Group:Sticky"))
    assert own["labels"] == ["sticky", "<b>"]
    assert group["stats"]["stats"]["vpip"]["count"] == own["stats"]["stats"]["vpip"]["count"]
    assert group["tendencies"]["found"][0]["title"].startswith("They ")

    tree = page(client, url("/player", name="group:<b>"))
    assert tree.xpath("string(//h1)").startswith("Players labelled “<b>”")
    for section in tree.xpath("//@data-load"):
        assert client.get(section).status_code == 200, section
    vpip = group["stats"]["stats"]["vpip"]
    [link] = tree.xpath(f"//a[. = '{vpip['count']:,.0f} of {vpip['chances']:,}']/@href")
    assert page(client, link).xpath("string(//*[@id='total'])") == f"{vpip['chances']:,} chances"
    assert [row["name"] for row in client.get("/api/players?group=sticky").json()["players"]] == [FEATURED]
    assert "sticky" in [row["name"] for row in client.get("/api/groups").json()]
    assert label(client, FEATURED, "pool").status_code == 422


def test_the_baseline_can_be_chosen_and_follows_the_labels(client):
    def beside(group):
        return client.get(url("/api/player", name=HERO, against=group)).json()["stats"]["stats"]["vpip"][
            "pool"
        ]

    label(client, FEATURED, "rivals")
    loose = beside("rivals")
    label(client, "Sim Regular", "rivals")
    assert beside("rivals") < loose > beside("pool")
    tree = page(client, url("/player", name=HERO, against="rivals"))
    assert tree.xpath("//select[@name='against']/option[@selected]/@value") == ["rivals"]
    assert "“rivals”" in tree.xpath("string(//table[@class='stats']/thead)")


def test_a_group_takes_several_seats_in_the_lab(client):
    label(client, FEATURED, "sticky")

    def limps(*names):
        return client.get(url("/api/spot", seats=4, hero=0, player=["", *names])).json()["forecast"]["p_call"]

    assert abs(limps("group:sticky", "GROUP:sticky ") - limps("group:sticky", FEATURED)) < 1e-4
    assert "Sticky (group)" in page(client, "/lab?seats=4").xpath("//datalist/option/@value")


def test_the_commands(library):
    def run(*arguments):
        return json.loads(
            CliRunner().invoke(app, ["--library", str(library.path), *arguments, "--json"]).stdout
        )

    assert run("label", FEATURED, "A", "b,c")[0]["labels"] == ["a", "b", "c"]
    assert run("label", FEATURED, "B", "--remove")[0]["labels"] == ["a", "c"]
    [group] = run("groups", "a")
    assert [each["player"] for each in group["members"]] == [FEATURED]
    assert run("stats", "group:a")["hands"] == run("stats", FEATURED)["hands"] == group["hands"]
    assert run("stats", HERO, "--against", "a")["against"] == "a"
    assert run("label", FEATURED, "--remove") == []
