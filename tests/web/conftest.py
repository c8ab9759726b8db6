import shutil
import time

import pytest
from fastapi.testclient import TestClient

from tellwise.library.library import Library
from tellwise.web.server import create_app


@pytest.fixture
def library(_simulated_folder, tmp_path):
    return Library(shutil.copytree(_simulated_folder, tmp_path / "library"))


@pytest.fixture
def client(library):
    with TestClient(create_app(library), base_url="http://localhost") as client:
        yield client


@pytest.fixture
def empty_client(tmp_path):
    with TestClient(create_app(Library(tmp_path / "empty")), base_url="http://localhost") as client:
        yield client


@pytest.fixture
def finished():
    def wait(client, response):
        """Return the job that a response started, once it has ended."""
        assert response.status_code == 202, response.text
        while (job := client.get(f"/api/jobs/{response.json()['id']}").json())["state"] in (
            "waiting",
            "running",
        ):
            time.sleep(0.1)
        return job

    return wait
