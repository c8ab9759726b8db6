import numpy as np

from tellwise.trees.by_value import grow_by_value

GRID = np.indices((2, 2, 4)).reshape(3, -1).astype(float)


def choices(values, **limits):
    limits = {"max_leaves": 8, "max_depth": 4} | limits
    tree = grow_by_value("abc", GRID, np.column_stack(values), np.ones(GRID.shape[1]), **limits)
    return tree.predict(GRID).argmax(axis=1), int((tree.nodes["children"] == 0).sum())


def test_a_split_goes_where_a_wrong_choice_is_dear_and_not_where_it_is_common():
    a, _, c = GRID
    second = np.where(c == 3, 10, np.where(a == 1, 0.1, -0.2))
    chosen, _ = choices([0 * a, second], max_leaves=2)
    assert chosen.tolist() == (c == 3).tolist()


def test_two_splits_are_found_that_gain_nothing_alone():
    a, b, _ = GRID
    chosen, leaves = choices([a == b, a != b])
    assert (chosen.tolist(), leaves) == ((a != b).tolist(), 4)


def test_a_leaf_must_be_worth_its_cost():
    a, b, _ = GRID
    assert choices([1.0 * (a == b), a != b], leaf_cost=0.2)[1] == 1


def test_rows_that_are_all_alike_give_one_leaf():
    values = np.array([[1.0, 0], [0, 3]])
    tree = grow_by_value("a", np.zeros((1, 2)), values, np.ones(2), max_leaves=8, max_depth=4)
    assert tree.values.tolist() == [[0.5, 1.5]]
