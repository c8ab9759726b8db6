"""The app in Chromium, served on loopback by the test itself."""

import json
import re
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

from tellwise.cards.range import Range
from tellwise.formats.phh_writer import format_phhs
from tellwise.play.simulated import FEATURED, simulated_hands
from tests.library import histories

PATIENCE = 240_000  # milliseconds: a first run compiles
ODD_NAME = "<script>alert(1)</script>/a?b"


@pytest.fixture
def address(tmp_path):
    command = [
        sys.executable,
        "-m",
        "tellwise",
        "--library",
        tmp_path / "served",
        "serve",
        "--port",
        "0",
        "--json",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            yield json.loads(server.stdout.readline())["url"].partition("?")[0]
        finally:
            server.terminate()


@pytest.fixture
def page(address):
    """Fails the test on a console error, a dialog, or a request to anywhere but the app."""
    trouble = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        context = browser.new_context(base_url=address, permissions=["clipboard-read", "clipboard-write"])
        context.set_default_timeout(PATIENCE)
        expect.set_options(timeout=PATIENCE)
        context.request.get("/import?token=sesame")
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: request.url.startswith(address) or trouble.append(request.url))
        page.trouble = trouble
        yield page
        browser.close()
    assert not trouble


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "my hands"
    histories.write(
        folder / ("é" * 60) / "today.txt", histories.text(1, names=(ODD_NAME, "Bittern", "Capybara"))
    )
    (folder / "simulated.phhs").write_text("".join(format_phhs(simulated_hands(900))), encoding="utf-8")
    (folder / "shopping.txt").write_text("milk", encoding="utf-8")
    return folder


def settled(page):
    page.wait_for_load_state()
    expect(page.locator("[data-load], body.busy")).to_have_count(0)


def fits_a_phone(page):
    settled(page)
    page.set_viewport_size({"width": 360, "height": 740})
    assert page.evaluate("document.documentElement.scrollWidth") == 360, page.url
    page.set_viewport_size({"width": 1280, "height": 720})


def test_from_an_empty_library_to_the_spot_lab(page, folder):
    upload(page, folder)
    open_a_player_with_an_odd_name(page)
    study_the_opponent(page)
    replay(page)
    branch(page)
    turn_the_dial(page)
    solve_the_spot(page)
    for tab in ("My game", "Sessions", "Library", "Model"):
        page.get_by_role("banner").get_by_role("link", name=tab, exact=True).click()
        fits_a_phone(page)
    page.get_by_role("button", name="light and dark").click()
    page.reload()
    expect(page.locator("html")).to_have_css("color-scheme", "dark")


def upload(page, folder):
    page.goto("/")
    expect(page.get_by_text("Where each site keeps its histories")).to_be_visible()
    fits_a_phone(page)
    page.locator("#folder").set_input_files(folder)
    expect(page.get_by_role("heading", name="Imported 901 hands")).to_be_visible()
    page.get_by_text("1 file not a hand history that Tellwise reads").click()
    expect(page.get_by_text("my hands/shopping.txt")).to_be_visible()

    drop = "text => { const d = new DataTransfer(); d.items.add(new File([text], 'more.txt')); return d; }"
    page.dispatch_event("#drop", "drop", {"dataTransfer": page.evaluate_handle(drop, histories.text(2))})
    expect(page.get_by_role("heading", name="Imported 1 hand", exact=True)).to_be_visible()
    expect(page.get_by_role("heading", name="Imported 901 hands")).to_be_visible()
    expect(page.locator("#next a")).to_have_count(4)
    fits_a_phone(page)
    page.get_by_role("link", name="Opponents").click()
    fits_a_phone(page)


def open_a_player_with_an_odd_name(page):
    page.get_by_role("link", name=ODD_NAME).click()
    expect(page.locator("h1")).to_have_text(ODD_NAME)
    settled(page)
    page.go_back()


def study_the_opponent(page):
    settled(page)
    page.get_by_label("Search").press_sequentially("fit-or")
    expect(page.locator("table.players tbody tr")).to_have_count(1)
    page.locator("table.players").get_by_role("link", name=FEATURED).click()
    fits_a_phone(page)
    expect(page.locator("#ranges .range").first).to_be_visible()
    expect(page.locator("#tree tbody tr").first).to_be_visible()
    page.get_by_label("Your note").fill("Bets small when weak")
    page.get_by_role("button", name="Save the note").click()
    expect(page.locator("p.note")).to_have_text("Bets small when weak")
    settled(page)
    keep_the_notes_of_two_tabs(page)
    page.get_by_role("link", name="The hands:").first.click()
    fits_a_phone(page)


def keep_the_notes_of_two_tabs(page):
    page.get_by_label("Your note").fill("From this tab")
    assert page.request.put(f"/api/player/note?name={FEATURED}", data={"note": "From another"}).ok
    page.get_by_label("Name to merge").fill("Bittern")
    page.get_by_role("button", name="Merge", exact=True).click()
    expect(page.get_by_role("button", name="Separate")).to_be_visible()
    page.get_by_role("button", name="Save the note").click()
    expect(page.get_by_label("Your note")).to_have_value("From another\n\nFrom this tab")
    settled(page)


def search_without_losing_a_key(page):
    page.get_by_label("Pot from").press_sequentially("10")
    page.keyboard.press("Tab")
    page.keyboard.type("250", delay=150)
    page.keyboard.press("Enter")
    page.wait_for_url("**min_pot=10&max_pot=250")
    page.get_by_label("Player").fill(ODD_NAME)
    page.keyboard.press("Enter")
    expect(page.locator("#heading")).to_contain_text(ODD_NAME)
    expect(page.get_by_label("Site")).to_have_value("")
    page.get_by_label("Player").fill("Sim Statoin")
    page.keyboard.press("Tab")
    expect(page.locator("#results")).to_have_text(re.compile("^There is no player"))
    assert "404" in page.trouble.pop()
    page.get_by_role("link", name="Clear").click()
    expect(page.get_by_label("Pot to")).to_have_value("")


def replay(page):
    page.goto("/hands")
    search_without_losing_a_key(page)
    page.get_by_label("Street").select_option("river")
    settled(page)
    page.get_by_label("Mine").check()
    settled(page)
    page.get_by_label("Showdown").check()
    page.wait_for_url("**showdown=1*")
    page.locator("a.whole-row").first.click()
    expect(page.locator(".middle .card")).to_have_count(5)  # it opens on the street that was sought
    settled(page)
    page.keyboard.press("Home")
    expect(page.get_by_text("Decision 1 of")).to_be_visible()
    settled(page)
    for _ in range(3):
        page.keyboard.press("ArrowRight")
    expect(page.get_by_text("Decision 4 of")).to_be_visible()
    expect(page.locator("#prediction")).to_contain_text("In the hand:")
    keep_the_keys_after_a_click_on_the_dial(page)
    for key in ("End", "ArrowLeft", "r"):
        page.keyboard.press(key)
    expect(page.get_by_text("Hide the true cards")).to_be_visible()
    expect(page.locator(".range [data-true]").first).to_be_visible()
    fits_a_phone(page)
    page.get_by_role("link", name="Branch in the spot lab").click()
    expect(page.locator(".middle .card")).to_have_count(5)


def keep_the_keys_after_a_click_on_the_dial(page):
    page.keyboard.press("Home")
    expect(page.get_by_text("Decision 1 of")).to_be_visible()
    for number in range(2, 9):
        if page.locator("#trust").count():
            break
        page.keyboard.press("ArrowRight")
        expect(page.get_by_text(f"Decision {number} of")).to_be_visible()
    page.locator("#trust").click()
    page.keyboard.press("ArrowRight")
    expect(page.get_by_text(f"Decision {number} of")).to_be_visible()


def branch(page):
    page.get_by_role("link", name="Spot lab", exact=True).click()
    page.wait_for_url("**cards=AhQd*")
    expect(page.locator(".options .best")).to_be_visible()
    values, grid = page.locator(".options").inner_text(), page.locator(".range").inner_html()
    page.locator("#slot-1").click()
    page.locator("#card-2c").click()
    page.wait_for_url("**cards=Ah2c*")
    settled(page)
    expect(page.locator(".verdict").get_by_label("2 of clubs")).to_be_visible()
    assert page.locator(".options").inner_text() != values

    page.goto(page.url.replace("site=pokerstars", "site=simulated"))  # the site that has groups
    settled(page)
    page.get_by_label("BB", exact=True).fill("recreational (Group)")
    page.keyboard.press("Enter")
    page.wait_for_url("**player=group*recreational*")
    expect(page.get_by_label("BB", exact=True)).to_have_value("Recreational (group)")
    page.get_by_label("BB", exact=True).fill("Sim Station")
    page.keyboard.press("Enter")
    expect(page.locator(".holding h3")).to_contain_text("Sim Station")
    assert page.locator(".range").inner_html() != grid
    page.get_by_role("link", name="½ pot").click()
    expect(page.get_by_role("heading", name="What will Sim Station do?")).to_be_visible()
    page.get_by_role("button", name="PioSOLVER").click()
    expect(page.get_by_text("Copied")).to_be_visible()
    assert Range(page.evaluate("navigator.clipboard.readText()")).size > 50
    fits_a_phone(page)

    shown = page.locator("main").inner_text()
    page.reload()
    assert page.locator("main").inner_text() == shown
    page.go_back()
    expect(page.get_by_role("heading", name="Your move")).to_be_visible()
    mend_a_slip(page)


def mend_a_slip(page):
    page.goto("/lab?seats=3&hero=0&cards=AsKd&board=2c7dJh9s&line=r3,c,c,c,r5,c,f")
    size = page.locator(".log input[name=size]").first
    size.fill("300")
    size.press("Enter")
    expect(page.locator(".adjustment").first).to_contain_text("not 300: that is all-in")
    size.fill("3")
    size.press("Enter")
    expect(page.locator(".adjustment")).to_have_count(0)
    expect(page.locator(".log .move").last).to_contain_text("SB folds")
    page.get_by_label("Payouts").fill("65, 35")
    page.keyboard.press("Enter")
    expect(page.locator("#stakes-1")).to_contain_text("in prizes")


def turn_the_dial(page):
    page.goto("/lab?seats=2&stack=20&hero=0&cards=Jd3d&board=Qs8h3c9c2d&line=r2.5,c,c,c,c,c,c,r4")
    refined = page.locator("plan-panel[data-state=done]")
    expect(refined.locator("output")).to_contain_text("by the evidence")
    page.get_by_text("Whole range", exact=True).click()
    expect(refined.locator(".cells [data-true]")).to_have_text(["J3s", "J3s"])
    page.get_by_label("Trust in the read").press("Home")
    expect(refined.locator("[data-trust='0.0'] .stakes")).to_contain_text("gains 0.00 bb")
    planned, sound = (
        page.locator(f"#planned-{grid} i").evaluate_all("cells => cells.map(cell => cell.style.cssText)")
        for grid in ("cells", "sound")
    )
    assert planned == sound and len(set(sound)) > 9
    fits_a_phone(page)
    page.get_by_role("button", name="Reset").click()
    expect(refined.locator("output")).to_contain_text("by the evidence")


def solve_the_spot(page):
    page.get_by_role("link", name="Open in the solver").click()
    expect(page.locator("#need")).to_contain_text("This tree needs")
    fits_a_phone(page)
    page.get_by_role("button", name="Solve", exact=True).click()
    expect(page.locator(".taken")).to_have_text([re.compile("^Check"), re.compile("^Bet 4")])
    expect(page.locator(".own-combo")).to_be_visible()
    fits_a_phone(page)
