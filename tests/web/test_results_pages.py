import io
import json
import re
import zipfile

import pytest

from tellwise.play.simulated import FEATURED, HERO
from tellwise.web.queries import url
from tests.analysis.results.logs import OMAHA, walk, write_log
from tests.library import histories
from tests.web.test_pages import page

FILTER = {"position": "BTN,BB", "depth": "50+", "table_size": "6", "since": "2024-01"}


def counted_links(client, tree):
    """Each link to a list of hands whose text is a count, on the page and in its sections."""
    for part in (tree, *(page(client, each) for each in tree.xpath("//@data-load"))):
        for link in part.xpath("//a[starts-with(@href, '/hands')]"):
            text = link.text_content().replace(",", "").strip()
            if match := re.fullmatch(r"(?:\d+ of |(\d+) to )?(\d+)(?: (?:dealt )?hands?)?", text):
                yield link.get("href"), int(match[1] or 0) + int(match[2])


@pytest.mark.parametrize(
    ("path", "asked"),
    [
        ("/player", {"name": FEATURED}),
        ("/player", {"site": "simulated"}),
        ("/session", {}),
        *(("/me", {"by": by, "limit": 6}) for by in ("session", "month", "stake", "position", "hand")),
        ("/me", {"name": FEATURED, "by": "position"}),
    ],
)
def test_every_linked_count_under_a_filter_leads_to_that_many_hands(client, path, asked):
    links = dict(counted_links(client, page(client, url(path, **asked, **FILTER))))
    assert links and all(re.search("depth=[58]0", link) for link in links)  # rows by depth narrow it
    for link, count in links.items():
        last = client.get(f"/api{link}&offset={count - 1}").json()
        assert (len(last["hands"]), last["total"]) == (1, count), link
        assert last["hands"][0]["position"] in ("BTN", "BB")


def test_the_filter_is_shown_travels_and_is_cleared(client):
    tree = page(client, url("/player", name=FEATURED, **FILTER))
    onward = tree.xpath("//a[not(@id='clear')]/@href | //@data-load")
    assert all("depth=50" in link for link in onward if re.match("/(player|hand|me|research)", link))
    assert "depth" not in tree.xpath("string(//*[@id='clear']/@href)")
    hands = re.search(r"[\d,]+ hands", tree.xpath("string(//header/div/p)"))[0]
    [saved] = tree.xpath("//a[@download]/@href")
    for each in (tree, page(client, saved)):
        assert "BTN, BB · 50+ bb deep" in (text := each.text_content()) and hands in text
        assert text.count("does not follow the filter") == 2 and "follows only the kind" in text
    listed = client.get(url("/api/players", search=FEATURED, **FILTER)).json()["players"]
    assert f"{listed[0]['hands']:,} hands" == hands


def shown_kind(tree):
    return tree.xpath("string(//*[@id='kinds']/a[@aria-current])")


def test_a_players_cash_games_and_tournaments_are_never_added_up(empty_client):
    def name(kind):
        return lambda at, _: ("Both", kind)[at] if at < 2 else f"Other {at}"

    empty_client.app.state.workspace.library.add(
        histories.with_seats(
            histories.played(n, tournament=n < 9),
            name=name("Cash" if n >= 9 else "Cup"),
            hero=lambda at, _: at == 0,
        )
        for n in range(12)
    )
    first = page(empty_client, "/player?name=Both")
    other = page(empty_client, first.get_element_by_id("kind-cash").get("href"))
    assert [shown_kind(each) for each in (first, other)] == ["Tournaments 9 hands", "Cash 3 hands"]
    assert [each.xpath("string(//header/div/p/a)") for each in (first, other)] == ["9 hands", "3 hands"]
    assert "Only these hands: tournaments" in empty_client.get("/player/report?name=Both").text
    assert 'kind=tournament" aria-current' in empty_client.get("/leaks").text
    for search, hands in (("Both", "9"), ("Cash", "3")):
        assert page(empty_client, f"/players?search={search}").xpath("string(//tbody/tr/td[2])") == hands


def test_a_pool_is_of_one_kind_and_leads_to_your_game_on_its_own_site(client, library):
    hands = (histories.played(n, site="other", tournament=n < 9) for n in range(12))
    library.add(histories.with_seats(hand, hero=lambda at, _: at == 0) for hand in hands)
    pool = page(client, "/player?site=other")
    seats = sum(len(histories.played(n).seats) - 1 for n in range(9))
    assert f"{seats} dealt hands" in pool.text_content() and shown_kind(pool).startswith("Tournaments")
    (leaks,) = pool.xpath("//main//a[.='Leaks']/@href")
    assert page(client, leaks).xpath("//*[@id='review']")
    mine = page(client, leaks.replace("/leaks", "/me"))
    assert [count for _, count in counted_links(client, mine)][:1] == [3]


def test_the_app_opens_on_the_latest_session_and_reviews_just_that(client, library, finished, tmp_path):
    late = (histories.text(n, minute=10**6 + n, dealt="Capybara [Ah Kd]") for n in (1, 2))
    library.import_paths(histories.write(tmp_path / "a.txt", *late))
    tree = page(client, "/")
    assert tree.xpath("string(//h1)") == "Your latest session" and "+$3.20" in tree.text_content()
    assert tree.xpath("//td/a/bdi/text()") == ["Aardvark", "Bittern"]
    job = finished(client, client.post(tree.xpath("string(//button[.='Review this session']/@data-send)")))
    assert job["result"]["hands"] == 2 and "in 2 hands, reviewed" in client.get("/session").text


def test_hands_are_found_by_star_tag_and_note(client):
    client.put("/api/hand/note?id=3", json={"starred": True})
    client.put("/api/hand/note?id=3", json={"tags": "Bluff, #river", "note": "Too THIN"})
    client.put("/api/hand/note?id=%235", json={"tags": ["bluff"]})

    def found(asked):
        return [row["hand_id"] for row in client.get(f"/api/hands?{asked}").json()["hands"]]

    assert found("starred=1") == found("note=thin") == found("tag=river&own=1") == ["3"]
    assert (found("tag=BLUFF"), found("tag=bluff&until=2001")) == (["5", "3"], [])
    assert client.put("/api/hand/note?id=0", json={"starred": True}).status_code == 404


def test_a_saved_replay_loads_nothing_and_can_hide_the_names(client, library):
    hand = next(hand for hand in library.hands() if hand.board)
    named, hidden = (
        page(client, url("/hand/replay", id=hand.hand_id, hide_names=hide)) for hide in (False, True)
    )
    assert HERO in named.text_content() and not named.xpath("//script | //a | //link[@rel='stylesheet']")
    assert len(hidden.xpath("//input")) == len(hand.decisions) + 1
    assert "Sim" not in client.get(url("/hand/replay", id=hand.hand_id, hide_names=True)).text
    assert len(hidden.xpath("(//div[contains(@class, 'felt')])[1]//span[@role='img']")) == 2


def test_a_host_merges_all_names_and_shares_a_night(empty_client, tmp_path):
    hands = walk(1, "Ibex @ a", "<b>Oryx @ b"), walk(2, "ibex @ c", "<b>Oryx @ b", game=OMAHA)
    empty_client.app.state.workspace.library.import_paths(write_log(tmp_path, "one", *hands))
    assert empty_client.post(
        page(empty_client, "/").xpath("string(//*[@id='merge-all']/@data-send)")
    ).is_success
    night = page(empty_client, page(empty_client, "/home").xpath("string(//*[@id='nights']//a/@href)"))
    recap = page(empty_client, night.xpath("string(//a[@download]/@href)"))
    assert recap.xpath("//*[@id='payments']//td//text()") == [
        "Ibex",
        " @ a",
        "pays",
        "<b>Oryx",
        " @ b",
        "0.50",
    ]


def test_a_removal_says_how_many_first_and_a_backup_has_the_manifest(client, library, tmp_path):
    library.import_paths(histories.write(tmp_path / "a.txt", 1, 2))
    asking = page(client, page(client, "/library").xpath("string(//*[@id='imports']//a/@href)"))
    assert (asking.xpath("string(//h1)"), len(library)) == ("Remove 2 hands?", 902)
    assert client.post(asking.xpath("string(//button/@data-send)")).json()["hands"] == 2
    assert (client.post("/api/removal").status_code, len(library)) == (422, 900)
    manifest = json.loads(
        zipfile.ZipFile(io.BytesIO(client.get("/api/backup").content)).read("manifest.json")
    )
    assert sum(part["hands"] for part in manifest["parts"]) == 900


def test_a_late_page_of_hands_makes_no_records_of_the_earlier_ones(client, monkeypatch):
    made, make = [], histories.HandBatch.__getitem__
    monkeypatch.setattr(histories.HandBatch, "__getitem__", lambda *given: made.append(1) or make(*given))
    found = client.get("/api/hands?offset=800&limit=5&position=BB").json()
    assert ([row["hand_id"] for row in found["hands"]], len(made)) == (["100", "99", "98", "97", "96"], 6)
