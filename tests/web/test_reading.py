"""Pages do not wait while the model reads a large library."""

import threading

from tellwise.web import workspace
from tests.web.test_pages import page

LAB = "/lab?seats=2&player=Sim Station&player=&cards=AsKd&hero=1"


def test_pages_show_strangers_until_the_players_have_been_read(client, monkeypatch):
    go_on, read = threading.Event(), workspace.history_at
    monkeypatch.setattr(workspace, "_READ_AT_ONCE", 0)
    monkeypatch.setattr(workspace, "_PATIENCE", 0.01)
    monkeypatch.setattr(workspace, "history_at", lambda *given, **more: go_on.wait() and read(*given, **more))
    try:
        for address in ("/hand?id=800&step=2", "/preflop", LAB):
            early = page(client, address)
            assert "still reading the players in your 900 hands" in early.xpath("string(//*[@id='reading'])")
    finally:
        go_on.set()
    assert client.get("/reading").is_success
    late = page(client, LAB)
    assert not late.xpath("//*[@id='reading']")
    assert [tree.get_element_by_id("read-0").text for tree in (early, late)] == ["0", "600"]
