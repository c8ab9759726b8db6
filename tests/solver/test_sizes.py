"""Sizes as people type them."""

import pytest

from tellwise.errors import InputError
from tellwise.solver.sizes import read_sizes, restated, write_sizes


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("20", "20%"),
        ("33,75", "33%, 75%"),
        ("33 75 150", "33%, 75%, 150%"),
        ("2,5x", "2.5x"),
        ("2,25x; 3 x", "2.25x, 3x"),
        ("0,33; 1,5", "33%, 150%"),
        ("0,5, 1", "50%, 100%"),
        ("33,3%", "33.3%"),
        ("50%,100%,all in", "50%, 100%, all-in"),
        ("0.5,1,2", "50%, 100%, 200%"),
        ("2.5x,3x", "2.5x, 3x"),
    ],
)
def test_a_size_is_read_as_it_was_meant(text, meant):
    assert write_sizes(read_sizes(text, raising=True)) == meant


@pytest.mark.parametrize("text", ["1,5", "7", "2,5x,3x", "0,5,1"])
def test_what_could_mean_two_things_is_refused(text):
    with pytest.raises(InputError, match=r"could be|decimal comma"):
        read_sizes(text, raising=True)


def test_sizes_of_the_first_solution_format_keep_their_meaning():
    assert write_sizes(read_sizes(restated("20, 2,5x"), raising=True)) == "2000%, 200%, 5x"
