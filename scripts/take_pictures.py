"""Follow the guide in Chromium on simulated hands, and save its pictures in ``docs/pictures``.

python scripts/take_pictures.py
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Locator, Page, expect, sync_playwright

from tellwise.formats.phh_writer import format_phhs
from tellwise.play.simulated import FEATURED, simulated_hands

PICTURES = Path(__file__).parents[1] / "docs" / "pictures"
HANDS = 3000
WIDTH = 1100
PATIENCE = 900_000  # milliseconds: a first run compiles


def take(page: Page, name: str, top: Locator, height: int) -> None:
    page.mouse.move(0, 0)
    start = top.evaluate("each => each.getBoundingClientRect().top + scrollY")
    clip = {"x": 0, "y": max(0, start - 12), "width": WIDTH, "height": height}
    page.screenshot(path=PICTURES / f"{name}.png", full_page=True, clip=clip)
    print(name, flush=True)


def open_tab(page: Page, *names: str) -> None:
    for name in names:
        page.get_by_role("banner").get_by_role("link", name=name, exact=True).click()


def follow_the_guide(page: Page, histories: Path) -> None:
    page.locator("#folder").set_input_files(histories)
    expect(page.locator("#next")).to_be_visible()
    take(page, "import", page.locator("#drop"), 570)

    open_tab(page, "My game", "Leaks")
    expect(page.locator("#review")).to_be_visible()
    if (start := page.get_by_role("button", name="Review these hands")).count():
        start.click()
    expect(page.locator(".leak").first).to_be_visible()
    page.get_by_role("button", name="Stop").click()
    take(page, "leaks", page.locator("#leaks"), 560)

    page.locator(".leak:not(:has-text('preflop')) a.whole-row").first.click()
    expect(page.locator("plan-panel[data-state=done] .options")).to_be_visible()
    take(page, "replayer", page.locator("main header"), 900)

    open_tab(page, "Opponents")
    page.locator("table.players").get_by_role("link", name=FEATURED).click()
    page.get_by_role("button", name="Make a game plan").click()
    expect(page.locator("#gameplan").get_by_role("link", name=re.compile("Drill")).first).to_be_visible()
    take(page, "gameplan", page.locator("#gameplan"), 520)
    page.locator("#gameplan").get_by_role("button", name="Stop").click()

    open_tab(page, "Practise")
    page.get_by_role("link", name="Play them again").click()
    expect(page.locator("#ask")).to_be_visible()
    page.keyboard.press("1")
    expect(page.locator("#verdict")).to_be_visible()
    take(page, "drill", page.locator("main"), 560)


def main(folder: Path) -> None:
    (histories := folder / "histories").mkdir()
    (histories / "simulated.phhs").write_text("".join(format_phhs(simulated_hands(HANDS))), encoding="utf-8")
    command = [
        sys.executable,
        "-m",
        "tellwise",
        "--library",
        folder / "library",
        "serve",
        "--port",
        "0",
        "--json",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server, sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(viewport={"width": WIDTH, "height": 900})
            page.set_default_timeout(PATIENCE)
            expect.set_options(timeout=PATIENCE)
            page.goto(json.loads(server.stdout.readline())["url"])
            follow_the_guide(page, histories)
        finally:
            server.terminate()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
