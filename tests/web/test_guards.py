"""The guards, on an app that is called in this process and listens nowhere."""

import os

import pytest
from fastapi.testclient import TestClient
from typer.testing import CliRunner

from tellwise.cli.app import app as command_line
from tellwise.errors import InputError
from tellwise.library.library import Library
from tellwise.web import guards, server
from tellwise.web.server import create_app

NOTE = "/api/player/note?name=Sim Nit"


@pytest.mark.parametrize(
    ("host", "status"),
    [
        *((host, 200) for host in ("localhost", "LOCALHOST:8642", "127.0.0.1:1", "[::1]:8642", "[::1]")),
        *(
            (host, 400)
            for host in ("poker.example", "localhost.example", "127.0.0.1.example:80", "192.0.2.7", "")
        ),
    ],
)
def test_only_loopback_names_are_answered(empty_client, host, status):
    assert empty_client.get("/api/library", headers={"host": host}).status_code == status


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 204),
        ({"origin": "http://localhost", "sec-fetch-site": "same-origin"}, 204),
        ({"origin": "https://poker.example"}, 403),
        ({"origin": "http://localhost:9000"}, 403),
        ({"origin": "null"}, 403),
        ({"sec-fetch-site": "cross-site"}, 403),
        ({"sec-fetch-site": "same-site"}, 403),
    ],
)
def test_only_the_apps_own_pages_and_scripts_may_write(client, library, headers, status):
    assert client.put(NOTE, json={"note": "limps aces"}, headers=headers).status_code == status
    assert bool(library.notes()) == (status == 204)


def test_an_address_that_others_can_reach_needs_a_token(tmp_path):
    with pytest.raises(InputError, match="needs a token"):
        create_app(Library(tmp_path), host="0.0.0.0")
    client = TestClient(
        create_app(Library(tmp_path), host="0.0.0.0", token="sesame"), base_url="http://192.0.2.7"
    )
    for path in ("/import", "/api/library", "/static/app.js", "/import?token=wrong", "/import?token=é"):
        assert client.get(path).status_code == 401
    bearer = {"authorization": "Bearer sesame"}
    assert client.get("/api/library", headers=bearer).status_code == 200
    assert client.get("/api/library", headers=bearer | {"host": "poker.example"}).status_code == 400

    first = client.get("/players?token=sesame&search=a")
    assert (first.status_code, str(first.url)) == (200, "http://192.0.2.7/players?search=a")
    assert "HttpOnly" in first.history[0].headers["set-cookie"]
    assert client.get("/api/library").status_code == 200


@pytest.mark.parametrize("announced", [True, False])
def test_an_upload_past_the_limit_is_refused_and_leaves_nothing(
    empty_client, monkeypatch, tmp_path, announced
):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    monkeypatch.setattr(guards, "MAX_UPLOAD_BYTES", 1000)
    body = b"x" * 1001
    response = empty_client.post(guards.UPLOAD_PATH, content=body if announced else iter([body]))
    assert response.status_code == 413
    assert not list(scratch.iterdir())
    assert empty_client.get("/api/jobs/1").status_code == 404


def test_other_bodies_have_a_small_limit(client):
    assert client.put(NOTE, json={"note": "x" * guards.MAX_BODY_BYTES}).status_code == 413


def test_pages_may_load_from_the_app_alone(empty_client):
    policy = empty_client.get("/import").headers["content-security-policy"]
    assert "default-src 'self'" in policy
    assert "frame-ancestors 'none'" in policy


@pytest.fixture
def served(tmp_path, monkeypatch):
    """Run ``serve`` up to the point where it would answer, and give its app and the two addresses."""
    monkeypatch.delenv("TELLWISE_TOKEN")
    monkeypatch.setattr("platformdirs.user_data_path", lambda *_, **__: tmp_path / "data")
    monkeypatch.setattr(server, "keep_warm", lambda work: None)
    monkeypatch.setattr("webbrowser.get", object)

    def start():
        seen = []
        monkeypatch.setattr("webbrowser.open", seen.append)
        monkeypatch.setattr("uvicorn.Server.run", lambda self, sockets: seen.append(self.config.app))
        server.serve(Library(tmp_path / "library"), port=0, on_ready=seen.append, browser=True)
        return seen

    return start


def test_on_loopback_another_account_gets_nothing_and_a_script_has_a_way(served, tmp_path):
    printed, _, app = served()
    client = TestClient(app, base_url=printed.partition("?")[0])
    assert client.get("/api/backup").status_code == client.post("/api/removal?kind=cash").status_code == 401
    assert "with its shortcut" in client.get("/players").text

    token = CliRunner().invoke(command_line, ["token"]).stdout.strip()
    assert printed.endswith(f"?token={token}") and served()[0].endswith(token)
    assert client.get("/api/library", headers={"authorization": f"Bearer {token}"}).status_code == 200
    assert client.post(f"/api/removal?kind=cash&token={token}").status_code == 200
    assert os.name == "nt" or (tmp_path / "data" / "token").stat().st_mode & 0o077 == 0


def test_the_address_that_starts_the_browser_works_once(served):
    printed, opened, app = served()
    assert opened != printed
    user, other = TestClient(app), TestClient(app)
    assert [each.get(opened).status_code for each in (user, other, user)] == [200, 401, 200]
