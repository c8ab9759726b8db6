import os
import time
from pathlib import Path

import pytest
from hypothesis import settings

from tellwise.library.library import Library
from tellwise.play.simulated import simulated_hands

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def _set_zone(name):
    os.environ["TZ"] = name
    if hasattr(time, "tzset"):
        time.tzset()


_set_zone("UTC")


@pytest.fixture
def _in_new_york():
    if not hasattr(time, "tzset"):
        pytest.skip("the zone cannot be set for one process")
    _set_zone("EST5EDT,M3.2.0,M11.1.0")
    yield
    _set_zone("UTC")


@pytest.fixture(autouse=True)
def _keep_away_from_the_users_library(tmp_path, monkeypatch):
    monkeypatch.setenv("TELLWISE_LIBRARY", str(tmp_path / "default-library"))
    monkeypatch.setenv("TELLWISE_COMPILE_AHEAD", "0")
    monkeypatch.setenv("TELLWISE_TOKEN", "sesame")


@pytest.fixture(scope="session")
def real_data():
    """The folder of public hand sets that docs/benchmarks.md lists. They do not ship with the project."""
    folder = Path(os.environ.get("TELLWISE_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("the public hand sets are absent: set TELLWISE_DATA to their folder")
    return folder


@pytest.fixture(scope="session")
def _simulated_folder(tmp_path_factory):
    """Copy it before changing it."""
    library = Library(tmp_path_factory.mktemp("simulated"))
    library.add(simulated_hands(900))
    return library.path
