"""A tree as JSON and back. docs/trees.md describes the format."""

import json
import math
from typing import Any

import numpy as np

from tellwise.errors import StorageError
from tellwise.trees.columns import Attribute
from tellwise.trees.rules import Condition, LabelledTree
from tellwise.trees.structure import LEAF, NODE, Tree

_FORMAT = 1


def to_document(labelled: LabelledTree, *, named: bool) -> dict[str, Any]:
    """``named`` says whether new rows are matched to the attributes by name rather than by position."""
    return {
        "format": _FORMAT,
        "target": labelled.target,
        "classes": labelled.classes,
        "named": named,
        "attributes": [
            {"name": attribute.name, "kind": attribute.kind} for attribute in labelled.tree.attributes
        ],
        "root": _to_node(labelled, 0),
    }


def _key(condition: Condition) -> str:
    # No symbol is empty, so the empty key is free for missing values.
    return {"=": condition.value, "is missing": "", "is known": "known"}.get(
        condition.operator, condition.operator
    )


def _to_node(labelled: LabelledTree, node: int) -> dict[str, Any]:
    record, rule, branches = labelled.tree.nodes[node], labelled.rule(node), labelled.branches(node)
    document = {
        "attribute": branches[0][0].attribute if branches else None,
        "gain": _rounded(record["gain"]),
        "rows": rule.rows,
        "prediction": rule.prediction,
    }
    if labelled.classes is not None:
        document["shares"] = labelled.tree.values[node].tolist()
    if branches and math.isfinite(record["threshold"]):
        document["threshold"] = float(record["threshold"])
    if record["missing"] != LEAF:
        document["missing"] = _key(branches[record["missing"]][0])
    return document | {"branches": {_key(test): _to_node(labelled, child) for test, child in branches}}


def _rounded(gain: float) -> float:
    """Drop the last digits, which depend on the order of the rows."""
    return float(f"{gain:.10g}")


def from_json(text: str | bytes) -> tuple[LabelledTree, bool]:
    """Return the tree and whether its attributes are matched by name."""
    try:
        document = json.loads(text)
        if document["format"] != _FORMAT:
            raise StorageError(f"The tree has format {document['format']!r}: it needs a newer Tellwise.")
        labelled = LabelledTree(_to_tree(document), str(document["target"]), document["classes"])
        return labelled, bool(document["named"])
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, OverflowError) as error:
        raise StorageError(f"This is not a saved tree ({type(error).__name__}: {error}).") from None


def _to_tree(document: Any) -> Tree:
    """The kernels check no bounds, so every index is built here and none is taken from the file."""
    kinds = {entry["name"]: entry["kind"] for entry in document["attributes"]}
    if not kinds or not set(kinds.values()) <= {"number", "date", "symbol"}:
        raise ValueError("unknown kind of attribute")
    positions = {name: position for position, name in enumerate(kinds)}
    symbols: dict[str, set[str]] = {name: set() for name in kinds}
    queue, branch_keys = [document["root"]], []
    for entry in queue:
        keys = sorted(entry["branches"], key=lambda key: (not key, key))
        branch_keys.append(keys)
        queue += [entry["branches"][key] for key in keys]
        if keys and kinds[entry["attribute"]] == "symbol":
            symbols[entry["attribute"]].update(filter(None, keys))
    attributes = tuple(Attribute(name, kind, tuple(sorted(symbols[name]))) for name, kind in kinds.items())
    codes = {each.name: {value: code for code, value in enumerate(each.values)} for each in attributes}

    nodes, first = np.zeros(len(queue), NODE), 1
    for node, entry, keys in zip(nodes, queue, branch_keys, strict=True):
        node["attribute"], node["weight"], node["gain"] = LEAF, float(entry["rows"]), float(entry["gain"])
        node["missing"] = keys.index(entry["missing"]) if "missing" in entry else LEAF
        if not keys:
            continue
        name = entry["attribute"]
        node["attribute"], node["first_child"], node["children"] = positions[name], first, len(keys)
        if kinds[name] == "symbol":
            node["threshold"] = np.nan
            nodes["symbol"][first : first + len(keys)] = [codes[name].get(key, np.nan) for key in keys]
        elif keys == ["known", ""]:
            node["threshold"] = np.inf
        elif keys == ["<=", ">"] and math.isfinite(entry["threshold"]):
            node["threshold"] = entry["threshold"]
        else:
            raise ValueError(f"bad branches on {name!r}")
        first += len(keys)
    classes = document["classes"]
    values = np.array(
        [[entry["prediction"]] if classes is None else entry["shares"] for entry in queue], float
    )
    return Tree(attributes, nodes, values.reshape(len(nodes), 1 if classes is None else len(classes)))
