"""The user's labels on players. Each belongs to one name, so no merge or split moves or loses one."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from tellwise.errors import InputError
from tellwise.game.hand import Player
from tellwise.library.hand_notes import MAX_TAG_LENGTH, MAX_TAGS, read_tags, tags_of
from tellwise.library.json_files import editing, read_rows, site_of, text_of, write_rows
from tellwise.library.manifest import read_manifest

LABELS = "labels.json"

Labels = Mapping[Player, tuple[str, ...]]


def parse_labels(labels: str | Iterable[str]) -> tuple[str, ...]:
    """Read labels as typed: in any case, and separated by commas or semicolons."""
    try:
        return read_tags(labels if isinstance(labels, str) else ",".join(labels))
    except InputError:
        raise InputError(
            f"A player takes {MAX_TAGS} labels of {MAX_TAG_LENGTH} characters, separated by commas."
        ) from None


def read_labels(root: Path) -> dict[Player, tuple[str, ...]]:
    """Return each player's labels, with those of the names that were merged into theirs."""
    aliases, labels = read_manifest(root).aliases, dict[Player, tuple[str, ...]]()
    for name, own in _by_name(root).items():
        player = aliases.get(name, name)
        labels[player] = _union(labels.get(player, ()), own)
    return labels


def change_labels(
    root: Path, player: Player, change: Callable[[tuple[str, ...]], tuple[str, ...]]
) -> tuple[str, ...]:
    """Give a player ``change`` of the labels that they have, while nobody else can. Return the new ones.

    A label that a merged name brought stays with that name.
    """
    aliases = read_manifest(root).aliases
    with editing(root):
        labels = change(read_labels(root).get(player, ()))
        stored, missing = _by_name(root), set(labels)
        for name, own in stored.items():
            if aliases.get(name, name) == player:
                stored[name] = tuple(label for label in own if label in labels)
                missing -= set(own)
        added = [label for label in labels if label in missing]
        _write(root, stored | {player: _union(stored.get(player, ()), added)})
    return labels


def copy_labels(root: Path, respelt: Mapping[Player, Player]) -> None:
    """Give each name's labels to its new spelling as well."""
    with editing(root):
        stored = _by_name(root)
        if copies := {
            new: _union(stored.get(new, ()), stored[old]) for old, new in respelt.items() if old in stored
        }:
            _write(root, stored | copies)


def _union(one: Iterable[str], other: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys([*one, *other]))


def _by_name(root: Path) -> dict[Player, tuple[str, ...]]:
    labels: dict[Player, tuple[str, ...]] = {}
    for name, own in read_rows(root / LABELS, labels_from_row):
        labels[name] = _union(labels.get(name, ()), own)
    return labels


def labels_from_row(row: dict[str, Any]) -> tuple[Player, tuple[str, ...]]:
    return Player(site_of(row), text_of(row["name"])), tags_of(row["labels"])


def _write(root: Path, labels: Labels) -> None:
    rows = [
        {"site": name.site, "name": name.name, "labels": own} for name, own in sorted(labels.items()) if own
    ]
    write_rows(root / LABELS, rows)
