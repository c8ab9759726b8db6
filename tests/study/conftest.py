import pytest

from tellwise.library.library import Library
from tests.library.histories import store
from tests.models.classic.simulated import habitual_hands


@pytest.fixture(scope="session")
def library(tmp_path_factory):
    library = Library(tmp_path_factory.mktemp("library"))
    store(library, habitual_hands(240))
    return library
