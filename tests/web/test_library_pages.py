"""What the pages say of imports, removals and several sites."""

import dataclasses
import html
import re

import pytest

from tellwise.analysis.stats.groups import set_labels
from tellwise.library.filter import HandFilter
from tellwise.play.simulated import FEATURED, simulated_hands
from tests.library import spins
from tests.library.histories import text, with_seats, write


def add_a_second_site(library):
    hands = (with_seats(hand, name=lambda _, seat: f"Other {seat.name}") for hand in simulated_hands(60))
    library.add(dataclasses.replace(hand, site="winamax") for hand in hands)


def test_a_file_dropped_alone_keeps_its_name_and_its_outcome_is_true(empty_client, finished):
    def drop(content, **query):
        finished(empty_client, empty_client.post("/api/jobs/import", content=content, params=query))
        return re.search("<h2>(.*)</h2>", empty_client.get("/import").text.partition("outcome")[2])[1]

    name = "HH20240301 Zoë's [Fast] table + " + "No Limit Hold'em " * 4 + ".txt"
    assert drop(text(1), file_name=name) == "Imported 1 hand"
    assert empty_client.get("/api/removal", params={"file": name}).json()["hands"] == 1
    assert drop(text(1), file_name=name, encoding="cp1252", replace=True) == "Read 1 stored hand again"
    assert drop(spins.summary(), file_name="../summary.txt") == "Read 1 tournament summary"


def test_a_failure_is_not_shown_once_the_hands_have_changed(client, library, tmp_path):
    jobs = client.app.state.workspace.jobs
    client.get("/model")
    jobs.stop(job := jobs.start("train", print))
    job.state, job.error = "failed", "Import more hands."
    assert "Import more hands" in client.get("/model").text
    library.import_paths(write(tmp_path / "a.txt", 1))
    assert "Import more hands" not in client.get("/model").text


@pytest.mark.parametrize("gone", ["simulated", "winamax"])
def test_a_merged_player_keeps_their_page_when_one_name_loses_its_hands(client, library, gone):
    add_a_second_site(library)
    library.merge_players(FEATURED, f"Other {FEATURED}")
    library.remove(where=HandFilter(site=gone))
    who = {"site": "simulated", "name": FEATURED}
    assert library.player(FEATURED) == library.player(f"Other {FEATURED}")
    page = client.get("/player", params=who)
    assert page.status_code == 200
    links = re.findall(r'(?:data-load|href)="(/(?:player|lab|drills|research|hands)[^"]*)"', page.text)
    for link in {link.partition("?")[0]: link for link in reversed(links)}.values():
        assert client.get(html.unescape(link)).status_code == 200, link
    assert client.put("/api/player/labels", params=who, json={"labels": "tilts"}).status_code == 204


def test_the_groups_of_every_site_are_offered(client, library):
    add_a_second_site(library)
    set_labels(library, FEATURED, "here")
    set_labels(library, f"Other {FEATURED}", "there")
    page = client.get("/players").text
    rows = {(row["site"], row["name"]) for row in client.get("/api/groups").json()}
    for site, label in (("simulated", "here"), ("winamax", "there")):
        assert f'<option value="{label}">' in page and (site, label) in rows
        assert client.get("/api/player", params={"name": f"group:{label}"}).json()["stats"]["hands"]
