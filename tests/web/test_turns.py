import asyncio
import threading

import pytest

from tellwise.library.library import Library
from tellwise.web.players import lists
from tellwise.web.server import create_app
from tellwise.web.turns import AbandonedError
from tellwise.web.workspace import Workspace


async def ask(app, query, gone):
    """Call the app as a server does, and return the status."""
    sent = []

    async def receive():
        await gone.wait()
        return {"type": "http.disconnect"}

    async def send(message):
        sent.append(message)

    scope = {
        "type": "http",
        "method": "GET",
        "scheme": "http",
        "path": "/players",
        "query_string": query.encode(),
    }
    await app(scope | {"headers": [(b"host", b"localhost")]}, receive, send)
    return sent[0]["status"]


def test_pages_that_were_left_are_not_worked_out(library, monkeypatch):
    app, counted, go_on, count = create_app(library), [], threading.Event(), lists.players_table

    def slow(library, *, where):
        counted.append(where)
        go_on.wait(60)
        return count(library, where=where)

    async def visit():
        left = asyncio.Event()
        earlier = [asyncio.create_task(ask(app, f"depth={depth}-200", left)) for depth in range(20)]
        last = asyncio.create_task(ask(app, "position=BTN", asyncio.Event()))
        while len(counted) < 2:
            await asyncio.sleep(0.01)
        left.set()
        go_on.set()
        return await asyncio.gather(*earlier, last)

    monkeypatch.setattr(lists, "players_table", slow)
    assert asyncio.run(visit()) == [408] * 20 + [200]
    assert len(counted) == 3


def test_work_that_one_request_drops_is_taken_up_by_another_that_waits_for_it(tmp_path):
    work, found = Workspace(Library(tmp_path)), []
    other = threading.Thread(target=lambda: found.append(work.kept("key", lambda: "answer")))

    def dropped():
        other.start()
        other.join(0.2)
        raise AbandonedError

    with pytest.raises(AbandonedError):
        work.kept("key", dropped)
    other.join()
    assert found == ["answer"]
