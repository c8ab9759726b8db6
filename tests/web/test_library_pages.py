"""What the pages say of imports, removals and several sites."""

import dataclasses
import html
import re

import lxml.html
import pytest

from tellwise.analysis.stats.groups import set_labels
from tellwise.formats.phh_writer import format_phhs
from tellwise.library.filter import StatFilter
from tellwise.library.library import Library
from tellwise.play.simulated import FEATURED, simulated_hands
from tellwise.web.navigation import SECTIONS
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
    library.remove(where=StatFilter(site=gone))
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


def test_after_an_import_each_job_has_a_page_to_start_from(client, finished):
    hands = "".join(format_phhs(simulated_hands(5, seed=3)))
    finished(client, client.post("/api/jobs/import", content=hands, params={"file_name": "a.phhs"}))
    links = lxml.html.fromstring(client.get("/import").text).xpath("//*[@id='next']//a/@href")
    assert len(links) == 4 and "name=Sim" in links[1]
    assert {client.get(link).status_code for link in links} == {200}


def test_every_page_of_the_navigation_marks_itself_and_its_section(client):
    for section, pages in SECTIONS.items():
        for page in pages:
            marked = lxml.html.fromstring(client.get(page.path).text).xpath(
                "//body/header//a[@aria-current]/text()"
            )
            assert marked == [section, page.label]


@pytest.mark.parametrize(
    ("address", "words"),
    [
        ("/hands?name=group:recreational&stat=vpip", "Recreational players ·"),
        ("/lab?against=group:recreational", "Recreational BB"),
        (
            "/lab/advice?seats=2&player=group:recreational&player=&cards=AsKd&quick=1",
            "average recreational player",
        ),
        ("/hands?min_pot=abc", "The smallest pot must be a number."),
        ("/lab?seats=99", "The number of seats must be at most 12."),
        ("/research?pot=x", "not a choice for the pot."),
        ("/hands?stat=foo", "no statistic 'foo'."),
    ],
)
def test_no_sentence_has_a_name_from_the_code(client, address, words):
    text = " ".join(lxml.html.fromstring(client.get(address).text).text_content().split())
    assert words in text and not re.findall(r"group:|`|[a-z]_[a-z]", text)


@pytest.mark.usefixtures("_in_new_york")
def test_times_are_shown_typed_and_grouped_by_the_users_clock(empty_client, tmp_path):
    minutes = (-9 * 60, 0, 30 * 24 * 60)  # 03:00 and 12:00 UTC on 1 March, and in summer time on the 31st
    hands = (text(number, minute=minute, dealt="Capybara [Ah Kh]") for number, minute in enumerate(minutes))
    Library(tmp_path / "empty").import_paths(write(tmp_path / "a.txt", *hands))

    def total(**query):
        return empty_client.get("/api/hands", params=query).json()["total"]

    assert "29 Feb 2024, 22:00" in empty_client.get("/hand?id=0").text
    assert "31 Mar 2024, 08:00 UTC-4" in empty_client.get("/hand/replay?id=2").text
    assert [total(until=each) for each in ("2024-02-29", "2024-02-29Z", "2024-03-01 07:00")] == [1, 0, 2]
    assert "from 1 Mar 2024</span>" in empty_client.get("/players?since=2024-03-01").text
    months = empty_client.get("/api/results?by=month").json()["cash"]
    assert [(each["group"], each["hands"]) for each in months] == [("2024-03", 2), ("2024-02", 1)]
    links = lxml.html.fromstring(empty_client.get("/me").text).xpath("//a[contains(@href, 'since=')]/@href")
    assert [empty_client.get(f"/api{link}").json()["total"] for link in links] == [1, 1, 1]


def test_the_search_takes_hole_cards_as_players_write_them(empty_client, tmp_path):
    dealt = enumerate(("Ah Kh", "Ks As", "Ad Kc", "8d 8c"))
    hands = (text(number, dealt=f"Capybara [{cards}]") for number, cards in dealt)
    Library(tmp_path / "empty").import_paths(write(tmp_path / "a.txt", *hands))
    wanted = {"AK": 3, "ka": 3, "AKs": 2, "AhKh": 1, "kh ah": 1, "A♠K♠": 1, "AhKd": 0, "66+": 1}
    for more in ({}, {"own": 1}):
        found = {
            cards: empty_client.get("/api/hands", params=more | {"cards": cards}).json() for cards in wanted
        }
        assert {cards: each["total"] for cards, each in found.items()} == wanted
